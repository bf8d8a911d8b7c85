// A toy solver, which stands in for a real one: balls that hit each other and immovable boxes.
// It tests every pair, so it suits a few hundred bodies. To be short, it borrows Keel's types.
#pragma once

#include <keel/solver/adapter.hpp>
#include <map>
#include <vector>

namespace toy {

using namespace keel;

/// Every point within `radius` of a box. A ball has only the radius, and a box only the extents.
struct Part {
  ColliderId id{};
  Pose offset{};
  Vec3 halfExtents{};
  float radius{};
};

struct Body : SolverBody {
  std::vector<Part> parts{};
  Vec3 force{}, torque{};

  bool dynamic() const { return type == BodyType::Dynamic; }
  Vec3 center() const { return pose * mass.center; }
};

/// A place on a part's surface, and how far away it is. All in world space.
struct Probe {
  Vec3 point{}, normal{};
  float distance{};
};

/// The nearest to `point`. The distance is negative from inside.
Probe nearest(const Body& body, const Part& part, Vec3 point);

/// The first along the ray, however far. The distance is infinite for a miss, and 0 from inside.
Probe firstAlong(const Body& body, const Part& part, const SolverRay& ray);

struct Contact {
  Body *a{}, *b{};
  ContactSite site{};
  ContactResponse response{};
  float separation{}, bounce{}, impulse{};
  Vec3 frictionImpulse{};
};

struct Solver {
  void step(float dt);

  SolverSettings settings{};
  const ContactRules* rules{};
  std::map<BodyId, Body> bodies{};  ///< Ordered by id, so that every run gives the same bits.
  std::vector<Contact> contacts{};  ///< Those of the last step.
};

}  // namespace toy
