// A Box2D adapter with no core above it, and a seeded stream of every edit that a core could make.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>
#include <optional>
#include <random>
#include <utility>
#include <vector>

#include "keel/box2d.hpp"

namespace keel::conformance {

/// The records that a core gave the adapter, which it would save. Each is at its id's slot, and the
/// colliders of the body in slot `n` are in `2n` and `2n + 1`.
struct Ledger {
  static constexpr std::uint32_t kBodies = 24, kJoints = 8;

  std::array<SolverBody, kBodies> bodies{};
  std::array<std::array<SolverCollider, 2>, kBodies> colliders{};
  std::array<SolverJoint, kJoints> joints{};
  std::minstd_rand random;
};

class Playground final : private ContactRules {
 public:
  /// A bowl and a floor, which stay, and then whatever `edit` brings.
  explicit Playground(std::uint32_t seed) {
    ledger_.random.seed(seed + 1);
    adapter_->initialize({Dimension::Two, {0, -10}, true, 0.3F, 0.5F, 0.1F, 1, 8}, *this);
    addScenery(0, Polyline{{{-16, 9}, {-15, 0}, {0, -0.5F}, {1, 0}, {15, 0}, {16, 9}}}, {});
    addScenery(1, Rectangle{{50, 1}}, {0, -2});
  }

  const Ledger& ledger() const { return ledger_; }
  SolverStateAccess* state() { return adapter_->stateAccess(); }
  SolverAdapter& adapter() const { return *adapter_; }
  const StepOutput& output() const { return output_; }

  std::vector<std::byte> save() {
    std::vector<std::byte> bytes;
    state()->saveState(bytes);
    return bytes;
  }

  /// Makes the objects match, keeping those that already do and making the rest in a shuffled
  /// order. After a step that failed, a core keeps none.
  void match(const Ledger& wanted) {
    std::array<std::uint32_t, Ledger::kBodies> order{};
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), ledger_.random);
    const bool keepsAny = !std::exchange(failed_, false);
    for (const std::uint32_t slot : order) {
      const auto same = [&](std::size_t i) {
        return ledger_.colliders[slot][i].id == wanted.colliders[slot][i].id;
      };
      if (keepsAny && ledger_.bodies[slot].id == wanted.bodies[slot].id && same(0) && same(1) &&
          slot % 5 != 0) {
        const Pose& pose = wanted.bodies[slot].pose;
        if (ledger_.bodies[slot].id && ledger_.bodies[slot].pose != pose) place(slot, pose);
        continue;
      }
      removeBody(slot);
      ledger_.bodies[slot] = wanted.bodies[slot];
      ledger_.colliders[slot] = wanted.colliders[slot];
      if (ledger_.bodies[slot].id) submitBody(slot);
    }
    for (const std::uint32_t slot : order) {
      if (slot >= Ledger::kJoints) continue;
      const SolverJoint& held = ledger_.joints[slot];
      if (held.id == wanted.joints[slot].id && held.frameA == wanted.joints[slot].frameA &&
          held.bodyA == wanted.joints[slot].bodyA && held.bodyB == wanted.joints[slot].bodyB)
        continue;
      removeJoint(slot);
      if (wanted.joints[slot].id) joints().createJoint(wanted.joints[slot]);
    }
    ledger_ = wanted;
  }

  void edit() {
    const std::uint32_t slot = 2 + pick(Ledger::kBodies - 2);
    const SolverBody& body = ledger_.bodies[slot];
    if (!body.id) return addBody(slot);
    const bool dynamic = body.type == BodyType::Dynamic;
    SolverBodyAccess& access = adapter_->bodyAccess();
    switch (pick(10)) {
      case 0: return removeBody(slot);
      case 1: return place(slot, somewhere());
      case 2: return rebuildCollider(slot, pick(2));
      case 3:
        return adapter_->tuningAccess()->setColliderFilter(ledger_.colliders[slot][0].id, false,
                                                           {});
      case 4:
        return adapter_->tuningAccess()->setColliderMaterial(ledger_.colliders[slot][1].id, {});
      case 5: return steerMotor();
      case 6: return dynamic ? access.setSleeping(body.id, pick(2) == 0) : void();
      case 7: return dynamic ? push(body.id) : void();
      default: return dynamic ? addJoint(body.id) : void();
    }
  }

  Result<> step() {
    output_ = {};
    Result<> stepped = adapter_->step(pick(8) == 0 ? 0.01F : 0.02F, output_);
    failed_ = failed_ || !stepped;
    return stepped;
  }

  /// Returns all that the last step tells a core.
  std::vector<float> report() {
    std::vector<float> values;
    const auto add = [&values](Vec3 v) { values.insert(values.end(), {v.x, v.y, v.z}); };
    for (const BodyMotion& motion : output_.moved) {
      add({static_cast<float>(slotOf(motion.body)), motion.pose.rotation.z,
           motion.sleeping ? 1.0F : 0});
      for (const Vec3 v : {motion.pose.position, motion.linearVelocity, motion.angularVelocity})
        add(v);
    }
    for (std::size_t i = 0; i < output_.touching.size(); ++i) {
      std::vector<ContactPoint> points;
      adapter_->describeContact(i, ContactPhase::Stay, points);
      for (const ContactPoint& point : points) add(point.pointOnA + point.normal * point.impulse);
    }
    for (const Waypoint& waypoint : output_.waypoints) add(waypoint.pose.position);
    for (const SolverJoint& joint : ledger_.joints) {
      if (joint.id) add(joints().reaction(joint.id).force + joints().reaction(joint.id).torque);
    }
    return values;
  }

 private:
  bool shouldCollide(ColliderId a, ColliderId b) const override {
    return (serialOf(a) + serialOf(b)) % 11 != 0;
  }

  ContactResponse surface(ColliderId a, ColliderId b) const override {
    const std::uint64_t kind = (serialOf(a) + serialOf(b)) % 7;
    return {.friction = 0.6F, .restitution = kind == 0 ? 0.5F : 0, .needsResolve = kind == 1};
  }

  ContactResponse resolve(const ContactSite& site) const override {
    return {.friction = 0.3F, .surfaceVelocity = {1, 0}, .enabled = site.pointOnA.x < 8};
  }

  SolverJointAccess& joints() { return *adapter_->jointAccess(); }
  std::uint32_t pick(std::uint32_t count) {
    return static_cast<std::uint32_t>(ledger_.random() / 7 % count);
  }
  float within(float most) { return most * (static_cast<float>(pick(2001)) / 1000 - 1); }
  Pose somewhere() { return {{within(12), 2 + within(1.5F)}, Quat::fromAngle(within(3))}; }

  Pose poseOf(BodyId body) {
    return body ? adapter_->bodyAccess().readBody(body).motion.pose : Pose{};
  }

  // Draws an id from the same stream as its record, so that histories which diverge do not share
  // ids.
  template <class AnyId>
  AnyId newId(std::uint32_t slot) {
    return AnyId::fromBits(std::uint64_t{ledger_.random()} << kSlotBits | slot);
  }

  SolverCollider newCollider(std::uint32_t slot) {
    const std::array<Shape, 3> shapes{Circle{0.4F}, Rectangle{{0.5F, 0.3F}}, Capsule{0.2F, 0.3F}};
    return {
        .id = newId<ColliderId>(slot), .shape = {shapes[pick(3)]}, .offset = {{within(0.3F), 0}}};
  }

  void submitBody(std::uint32_t slot) {
    SolverBody body = ledger_.bodies[slot];
    std::array<SolverCollider, 2> colliders = ledger_.colliders[slot];
    std::ranges::sort(colliders, {}, &SolverCollider::id);
    body.colliders = colliders;
    adapter_->createBodies({&body, 1});
  }

  void addScenery(std::uint32_t slot, const Shape& shape, Vec3 position) {
    ledger_.bodies[slot] = {.id = BodyId::fromBits(std::uint64_t{1} << kSlotBits | slot),
                            .pose = {position}};
    for (std::uint32_t i = 0; i < 2; ++i) {
      ledger_.colliders[slot][i] = {
          .id = ColliderId::fromBits(std::uint64_t{1} << kSlotBits | (2 * slot + i)),
          .shape = {i == 0 ? shape : Circle{0.5F}}};
    }
    submitBody(slot);
  }

  void addBody(std::uint32_t slot) {
    SolverBody& body = ledger_.bodies[slot];
    body = {.id = newId<BodyId>(slot), .type = BodyType::Dynamic, .pose = somewhere()};
    const std::uint32_t kind = pick(12);
    if (kind < 2) {
      body.type = kind == 0 ? BodyType::Static : BodyType::KinematicVelocity;
      if (kind == 1 && pick(2) == 0) body.angularVelocity.z = 1;
    } else {
      body.mass = {.mass = 2 + within(1), .center = {within(0.2F), 0}, .moments = {0, 0, 0.3F}};
      body.lockTranslation = {.x = kind == 2 || kind == 3, .y = kind == 3 || kind == 4};
      body.lockRotation.z = kind == 5;
      body.sleeping = kind == 6;
      if (kind == 7) body.ccd = CcdMode::Swept;
      if (kind == 7) body.linearVelocity = {within(60), -60};
    }
    ledger_.colliders[slot] = {newCollider(2 * slot), newCollider(2 * slot + 1)};
    submitBody(slot);
  }

  void removeBody(std::uint32_t slot) {
    const BodyId id = std::exchange(ledger_.bodies[slot], {}).id;
    if (!id) return;
    for (std::uint32_t joint = 0; joint < Ledger::kJoints; ++joint) {
      if (ledger_.joints[joint].bodyA == id || ledger_.joints[joint].bodyB == id)
        removeJoint(joint);
    }
    adapter_->destroyBodies({&id, 1});
  }

  void place(std::uint32_t slot, const Pose& pose) {
    ledger_.bodies[slot].pose = pose;
    adapter_->bodyAccess().setPose(ledger_.bodies[slot].id, pose);
  }

  void rebuildCollider(std::uint32_t slot, std::uint32_t index) {
    SolverCollider& collider = ledger_.colliders[slot][index];
    const ColliderId old = std::exchange(collider, newCollider(2 * slot + index)).id;
    const SolverBody& body = ledger_.bodies[slot];
    adapter_->changeColliders({body.id, {&old, 1}, {&collider, 1}, body.mass});
  }

  void push(BodyId body) {
    adapter_->bodyAccess().setSleeping(body, false);
    adapter_->bodyAccess().applyForce(body, {within(300), 300}, {0, 0, within(50)});
  }

  void addJoint(BodyId body) {
    const std::uint32_t slot = pick(Ledger::kJoints);
    const BodyId other = ledger_.bodies[pick(Ledger::kBodies)].id;
    if (other == body) return;
    removeJoint(slot);
    SolverJoint& joint = ledger_.joints[slot];
    joint = {.id = newId<JointId>(slot),
             .type = static_cast<JointType>(pick(5)),
             .bodyA = other,
             .bodyB = body,
             .frameA = inverse(poseOf(other)) * poseOf(body) * Pose{{within(0.2F), 0}},
             .length = 2,
             .stiffness = 40,
             .damping = 3};
    if (joint.type == JointType::Hinge || joint.type == JointType::Slider) {
      if (pick(2) == 0) joint.limits = Limits{-0.5F, 0.25F};
      if (pick(2) == 0) joint.motor = SolverMotor{0, 30};
    }
    joints().createJoint(joint);
  }

  void removeJoint(std::uint32_t slot) {
    if (const JointId id = std::exchange(ledger_.joints[slot], {}).id) joints().destroyJoint(id);
  }

  // Changes a motor's speed as the core does for a position motor, whose speed is in no record.
  void steerMotor() {
    for (const SolverJoint& joint : ledger_.joints) {
      if (joint.motor) joints().setMotor(joint.id, SolverMotor{within(2), joint.motor->maxEffort});
    }
  }

  std::unique_ptr<SolverAdapter> adapter_{makeBox2dAdapter()};
  Ledger ledger_;
  StepOutput output_;
  bool failed_{};
};

}  // namespace keel::conformance
