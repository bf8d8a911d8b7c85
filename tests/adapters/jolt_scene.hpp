// A Jolt adapter driven through the seam, with no world above it.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "conformance/fixture.hpp"
#include "keel/jolt.hpp"

namespace keel::jolt_scene {

using conformance::kDt;

inline const Shape kCrate = Box{{0.5F, 0.5F, 0.5F}};
inline constexpr Vec3 kUp{0, 1, 0};

struct Hits final : HitSink {
  bool accepts(ColliderId /*collider*/) override { return true; }
  float add(const SolverHit& hit) override {
    if (count++ == 0 || hit.distance < nearest.distance) nearest = hit;
    return kInfinity;
  }

  int count{};
  SolverHit nearest{};
};

class Scene final : ContactRules {
 public:
  explicit Scene(int threads = 1) {
    const SolverSettings settings{Dimension::Three, {0, -9.81F, 0}, true, 0.05F, 0.1F, 0.5F, 1, 10,
                                  threads};
    EXPECT_TRUE(jolt->initialize(settings, *this));
  }

  // Each shape is one collider, in a row along X.
  BodyId add(SolverBody body, std::initializer_list<SolverShape> shapes) {
    body.id = next<BodyId>(bodies_);
    if (body.type == BodyType::Dynamic) body.mass = {1, {}, Vec3{1, 1, 1} / 6};
    std::vector<SolverCollider> colliders;
    for (const SolverShape& shape : shapes) {
      const Pose offset{{static_cast<float>(colliders.size()), 0, 0}};
      colliders.push_back({next<ColliderId>(colliders_), shape, offset});
    }
    body.colliders = colliders;
    const Result<> made = jolt->createBodies({&body, 1});
    EXPECT_TRUE(made) << made.error().message;
    madeBodies_.emplace_back(body, colliders);
    return body.id;
  }

  JointId join(SolverJoint joint) {
    joint.id = next<JointId>(jointCount_);
    EXPECT_TRUE(jolt->jointAccess()->createJoint(joint));
    joints_.push_back(joint);
    return joint.id;
  }

  // Makes all that `other` has ever made, last first, and steps after each.
  void copyBackwards(const Scene& other) {
    StepOutput ignored;
    std::for_each(other.madeBodies_.rbegin(), other.madeBodies_.rend(), [&](auto made) {
      made.first.colliders = made.second;
      EXPECT_TRUE(jolt->createBodies({&made.first, 1}) && jolt->step(kDt / 3, ignored));
    });
    std::for_each(other.joints_.rbegin(), other.joints_.rend(), [&](const SolverJoint& joint) {
      EXPECT_TRUE(jolt->jointAccess()->createJoint(joint) && jolt->step(kDt / 3, ignored));
    });
    joints_ = other.joints_;
  }

  BodyId fixed(const SolverShape& shape, Vec3 at = {}) { return add({.pose = {at}}, {shape}); }

  Hits ray(Vec3 origin, Vec3 direction = -kUp, float distance = 100) const {
    Hits hits;
    jolt->raycast({origin, direction, distance}, hits);
    return hits;
  }

  Hits cast(const Shape& shape, Vec3 from, Vec3 direction, bool skipReceding = false) const {
    Hits hits;
    jolt->shapeCast({{shape}, {from}, direction, 100, {}, skipReceding}, hits);
    return hits;
  }

  Hits overlap(const Shape& shape, Vec3 at, float margin = 0, bool detailed = true) const {
    Hits hits;
    jolt->overlap({{shape}, {at}, margin, {}, detailed}, hits);
    return hits;
  }

  Hits point(Vec3 at) const {
    Hits hits;
    jolt->pointQuery(at, hits);
    return hits;
  }

  // Everything that the step reports, in an order that does not depend on the solver's.
  std::vector<std::vector<float>> step(float dt = kDt) {
    StepOutput output;
    EXPECT_TRUE(jolt->step(dt, output));
    const auto number = [](auto id) { return static_cast<float>(serialOf(id)); };
    std::vector<std::vector<float>> rows;
    rows.reserve(output.moved.size());
    for (const auto& [id, pose, v, w, sleeping] : output.moved) {
      rows.push_back({0, number(id), pose.position.x, pose.position.y, pose.position.z,
                      pose.rotation.x, pose.rotation.y, pose.rotation.z, v.x, v.y, v.z, w.x, w.y,
                      w.z, sleeping ? 1.0F : 0.0F});
    }
    for (std::size_t i = 0; i < output.touching.size(); ++i) {
      std::vector<ContactPoint> points;
      jolt->describeContact(i, ContactPhase::Start, points);
      jolt->describeContact(i, ContactPhase::Stay, points);
      rows.push_back({1, number(output.touching[i].a), number(output.touching[i].b)});
      for (const ContactPoint& p : points) {
        rows.back().insert(rows.back().end(), {p.pointOnA.x, p.separation, p.impulse});
      }
    }
    for (const SolverJoint& joint : joints_) {
      const auto [force, torque] = jolt->jointAccess()->reaction(joint.id);
      rows.push_back(
          {2, number(joint.id), force.x, force.y, force.z, torque.x, torque.y, torque.z});
    }
    touching = output.touching.size();
    std::ranges::sort(rows);
    return rows;
  }

  std::unique_ptr<SolverAdapter> jolt = makeJoltAdapter();
  std::size_t touching{};

 private:
  template <class IdType>
  static IdType next(std::uint64_t& count) {
    ++count;
    return IdType::fromBits(count << kSlotBits | (count - 1));
  }

  bool shouldCollide(ColliderId /*a*/, ColliderId /*b*/) const override { return true; }
  ContactResponse surface(ColliderId /*a*/, ColliderId /*b*/) const override {
    return {0.5F, 0.2F};
  }
  ContactResponse resolve(const ContactSite& site) const override {
    return surface(site.a, site.b);
  }

  std::uint64_t bodies_{}, colliders_{}, jointCount_{};
  std::vector<std::pair<SolverBody, std::vector<SolverCollider>>> madeBodies_;
  std::vector<SolverJoint> joints_;
};

inline float real(int i) { return static_cast<float>(i); }

}  // namespace keel::jolt_scene
