// A toy solver, which stands in for a real one: balls that hit each other and immovable boxes.
// It tests every pair, so it suits a few hundred bodies. To be short, it borrows Keel's types.
#pragma once

#include <keel/solver/adapter.hpp>
#include <map>
#include <vector>

namespace toy {

/// Every point within `radius` of a box. A ball has only the radius, and a box only the extents.
struct Part {
  keel::ColliderId id{};
  keel::Pose offset{};
  keel::Vec3 halfExtents{};
  float radius{};
};

struct Body : keel::SolverBody {
  std::vector<Part> parts{};
  keel::Vec3 force{}, torque{};

  bool dynamic() const { return type == keel::BodyType::Dynamic; }
  keel::Vec3 center() const { return pose * mass.center; }
};

/// A place on a part's surface, and how far away it is. All in world space.
struct Probe {
  keel::Vec3 point{}, normal{};
  float distance{};
};

/// The nearest to `point`. The distance is negative from inside.
Probe nearest(const Body& body, const Part& part, keel::Vec3 point);

/// The first along the ray, however far. The distance is infinite for a miss, and 0 from inside.
Probe firstAlong(const Body& body, const Part& part, const keel::SolverRay& ray);

struct Contact {
  Body *a{}, *b{};
  keel::ContactSite site{};
  keel::ContactResponse response{};
  float separation{}, bounce{}, impulse{};
  keel::Vec3 frictionImpulse{};
};

struct Solver {
  void step(float dt);

  keel::SolverSettings settings{};
  const keel::ContactRules* rules{};
  std::map<keel::BodyId, Body> bodies{};  ///< Ordered by id, so that every run gives the same bits.
  std::vector<Contact> contacts{};        ///< Those of the last step.
};

}  // namespace toy
