// When a one-way collider is solid.
//
// Deciding whether a one-way collider is solid needs no state of its own: a pair that touched in
// the last step is already held, and any other is judged by where the body was when this step
// began.
#include "contacts/rules.hpp"

#include <algorithm>

namespace keel::detail {
namespace {

// The least cosine between the normal and the solid side at which an existing contact is kept. It
// is below `kLandingCosine`, so a body may roll further round an edge than one can land.
constexpr float kHoldingCosine = 0.1F;

// A body that separates faster than this, in metres a second, is on its way up through the deck.
constexpr float kLeavingSpeed = 0.1F;

// Returns how far the body's solid colliders reach behind the plane through `point`.
float depthBehind(const State& state, BodyId body, Vec3 point, Vec3 normal) {
  float depth = -kInfinity;
  for (const ColliderId id : state.bodies[body].colliders) {
    const ColliderRecord& collider = state.colliders[id];
    const SolverShape& shape = collider.spec->shape.solver;
    if (collider.desc().sensor || isHollow(shape.geometry.type())) continue;
    const Pose pose = state.poseOf(collider);
    depth = std::max(depth, dot(point - pose.position, normal) +
                                extentAlong(shape, inverse(pose.rotation) * -normal));
  }
  return depth;
}

}  // namespace

Vec3 solidSideOf(const World& world, const ColliderRecord& deck) {
  return toWorldAxes(world, deck, normalized(flatLinear(*deck.desc().oneWay, world.dimension)));
}

bool oneWayBlocks(const World& world, const ColliderRecord& deck, const ColliderRecord& other,
                  Vec3 point, Vec3 normal) {
  const State& state = world.state;
  const float facing = dot(normal, solidSideOf(world, deck));
  if (state.contacts.contains(lowerFirst(deck.id, other.id))) return facing > kHoldingCosine;
  if (facing < kLandingCosine) return false;

  // A solver finds a landing up to one step late, by when the body has sunk in that far.
  const float approach =
      dot(solverVelocityAt(state, deck.body, point) - solverVelocityAt(state, other.body, point),
          normal);
  return approach > -kLeavingSpeed && depthBehind(state, other.body, point, normal) <=
                                          kRestingOverlap + std::max(approach, 0.0F) * state.lastDt;
}

}  // namespace keel::detail
