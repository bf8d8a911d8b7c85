// When a one-way collider is solid.
//
// Deciding whether a one-way collider is solid needs no state of its own: a pair that touched in
// the last step is already held, and any other is judged by where the body was when this step
// began.
#include "contacts/rules.hpp"

#include <algorithm>

#include "shapes/tile_geometry.hpp"

namespace keel::detail {
namespace {

// The least cosine between the normal and the solid side at which an existing contact is kept. It
// is below `kLandingCosine`, so a body may roll further round an edge than one can land.
constexpr float kHoldingCosine = 0.1F;

// Above this cosine a contact is on the deck's face, and not on its edge.
constexpr float kSquareCosine = 0.99F;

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
                                extentAlong(shape.geometry, inverse(pose.rotation) * -normal));
  }
  return depth;
}

bool areTouching(const State& state, const BodyRecord& a, const BodyRecord& b) {
  return std::ranges::any_of(a.colliders, [&](ColliderId own) {
    return std::ranges::any_of(b.colliders, [&](ColliderId other) {
      return state.contacts.contains(lowerFirst(own, other));
    });
  });
}

// Returns whether an awake body that is no lighter touches this one from the side of `normal`.
bool isUnderLoad(const State& state, const BodyRecord& body, Vec3 normal) {
  const Vec3 center = centerOf(body, state.motionOf(body));
  return std::ranges::any_of(state.active, [&](const ActiveBody& entry) {
    if (!entry.id || !entry.awake || entry.mass < body.mass->mass) return false;
    const BodyRecord& load = state.bodies[entry.id];
    return load.dynamic() && dot(centerOf(load, entry.motion) - center, normal) > 0 &&
           areTouching(state, body, load);
  });
}

bool deckBlocks(const World& world, const ColliderRecord& deck, Vec3 side,
                const ColliderRecord& other, Vec3 point, Vec3 normal) {
  const State& state = world.state;
  const float facing = dot(normal, side);
  const bool touched = state.contacts.contains(lowerFirst(deck.id, other.id));
  const bool isTile = deck.desc().shape.type() == ShapeType::TileMap;
  if (touched && !isTile) return facing > kHoldingCosine;
  if (facing < (touched ? kHoldingCosine : kLandingCosine)) return false;

  // A solver finds a landing up to one step late, by when the body has sunk in that far. One that
  // was struck in that step may have moved faster than it does now. A body may have touched a map
  // anywhere, so it counts as held only if it is no deeper than a blow leaves it.
  const float approach =
      dot(solverVelocityAt(state, deck.body, point) - solverVelocityAt(state, other.body, point),
          normal);
  const float depth = depthBehind(state, other.body, point, normal) - kRestingOverlap;
  const float thickness = other.spec->shape.thickness;
  const float steps = facing > kSquareCosine ? 2 : 1;
  if ((touched || approach > -kLeavingSpeed) &&
      depth <= steps * std::max(approach, 0.0F) * state.lastDt + (touched ? thickness / 2 : 0))
    return true;

  // A solver parts two bodies that overlap without changing their velocities. So a load can push a
  // body into the deck, though that body has bounced clear and is still on its way up.
  const BodyRecord& body = state.bodies[other.body];
  return depth <= thickness && body.dynamic() && isUnderLoad(state, body, normal);
}

}  // namespace

std::optional<Vec3> solidSideOf(const World& world, const ColliderRecord& collider,
                                std::uint32_t piece) {
  if (!collider.spec->hasDecks) return std::nullopt;
  std::optional<Vec3> side = collider.desc().oneWay;
  if (side) {
    side = normalized(flatLinear(*side, world.dimension));
  } else {
    side = solidSideOfTile(*collider.spec->shape.solver.geometry.as<TileMap>(),
                           piece / kPiecesPerTile);
  }
  return side ? std::optional(toWorldAxes(world, collider, *side)) : std::nullopt;
}

bool oneWayBlocks(const World& world, const ColliderRecord& deck, std::uint32_t piece,
                  const ColliderRecord& other, Vec3 point, Vec3 normal) {
  if (const std::optional<Vec3> side = solidSideOf(world, deck, piece))
    return deckBlocks(world, deck, *side, other, point, normal);

  // A wall that ends flush with a deck would trip what that deck holds.
  const std::optional<DeckEnd> end =
      deckOverWall(*deck.spec->shape.solver.geometry.as<TileMap>(), piece);
  if (!end) return true;
  const Pose pose = world.state.poseOf(deck);
  const Vec3 up = pose.rotation * end->normal;
  const Vec3 corner = pose * end->point;
  return depthBehind(world.state, other.body, corner, up) > other.spec->shape.thickness ||
         !deckBlocks(world, deck, up, other, corner, up);
}

}  // namespace keel::detail
