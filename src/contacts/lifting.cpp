#include "contacts/lifting.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "contacts/each_hit.hpp"
#include "contacts/neighbours.hpp"
#include "contacts/rises.hpp"
#include "contacts/rules.hpp"
#include "contacts/sleep.hpp"
#include "core/activity.hpp"
#include "core/solver_link.hpp"

namespace keel::detail {
namespace {

// A collider that was over the ground before the edit. Lengths are in metres, along `up`.
struct Rider {
  ColliderId collider{}, ground{};
  Vec3 up{};
  bool climbsCliffs{};        // Ground of any steepness counts as floor.
  float headroom{kInfinity};  // How far it could rise before it met a roof of the same ground.
  float sunk{};               // How deep it was in the ground; negative across a solver's skin.
};

struct Riders {
  Vector<Rider> all;
};

Bounds worldBoundsOf(const State& state, ColliderId id) {
  const ColliderRecord& collider = state.colliders[id];
  return transformed(collider.spec->shape.bounds, state.poseOf(collider));
}

// Returns how far apart a point of the rider and a point of its ground can be.
float spanOf(const State& state, const Rider& rider) {
  return 2 * length(merged(worldBoundsOf(state, rider.collider), worldBoundsOf(state, rider.ground))
                        .halfExtents());
}

float halfHeightOf(const State& state, const Rider& rider) {
  return dot(worldBoundsOf(state, rider.collider).halfExtents(), absolute(rider.up));
}

// A height field has an up of its own, which differs from the world's on a small planet.
Vec3 upOfGround(const State& state, const ColliderRecord& ground) {
  const SolverShape& shape = ground.spec->shape.solver;
  if (shape.geometry.type() != ShapeType::HeightField) return state.up;
  return state.poseOf(ground).rotation * Vec3{0, shape.scale.y < 0 ? -1.0F : 1.0F};
}

// Casts a rider at its ground alone, from `height` above where it is.
template <class Add>
void castAtGround(const World& world, const Rider& rider, float height, Vec3 direction,
                  float distance, Add add) {
  const ColliderRecord& collider = world.state.colliders[rider.collider];
  Pose start = world.state.poseOf(collider);
  start.position += rider.up * height;
  const auto addSolid = [&](const SolverHit& hit) {
    const auto side = solidSideOf(world, world.state.colliders[rider.ground], hit.triangle);
    if (!side || dot(*side, hit.normal) > 0) add(hit);
  };
  EachHit sink([&rider](ColliderId other) { return other == rider.ground; }, addSolid);
  askSolver(world,
            SolverShapeCast{collider.spec->shape.solver, start, direction, distance, rider.ground},
            sink);
}

// Lowers a rider from `height` to `reach` below where it is. Returns the height at which it lands,
// or nothing if it meets no floor, or begins inside the ground.
std::optional<float> landingFrom(const World& world, const Rider& rider, float height,
                                 float reach) {
  constexpr float kCliffNormalUp = 1e-4F;
  const float leastUp = rider.climbsCliffs ? kCliffNormalUp : kLeastNormalUp;
  const float thickness = world.state.colliders[rider.collider].spec->shape.thickness;
  float nearest = kInfinity;
  castAtGround(world, rider, height, -rider.up, height + reach, [&](const SolverHit& hit) {
    const float facesUp = dot(hit.normal, rider.up);
    const bool isInside = hit.depth > std::min(kRestingOverlap, thickness / 4) &&
                          (rider.climbsCliffs || facesUp < -leastUp);
    if (facesUp > leastUp || isInside) nearest = std::min(nearest, hit.distance);
  });
  if (nearest == 0 || nearest == kInfinity) return std::nullopt;
  return height - nearest;
}

// Returns the lowest landing up to `highest`. Trying low heights first finds a floor, not its roof.
std::optional<float> lowestLanding(const World& world, const Rider& rider, float highest,
                                   float reach) {
  highest = std::min(highest, rider.headroom * 0.99F);
  const float thickness = world.state.colliders[rider.collider].spec->shape.thickness;
  for (float height = thickness / 2;; height *= 2) {
    const std::optional<float> landing =
        landingFrom(world, rider, std::min(height, highest), reach);
    if (landing || height >= highest) return landing;
  }
}

// Returns whether another part of the level is between the rider and its ground, `gap` below it.
bool hasNearerSupport(const World& world, const Rider& rider, float gap) {
  const State& state = world.state;
  const ColliderRecord& own = state.colliders[rider.collider];
  bool found = false;
  EachHit sink(
      [&](ColliderId id) {
        const ColliderRecord& other = state.colliders[id];
        return !state.bodies[other.body].yields() && mayBlock(state, own, other) &&
               other.body != state.colliders[rider.ground].body;
      },
      [&](const SolverHit& hit) { found = found || dot(hit.normal, rider.up) > kLeastNormalUp; });
  askSolver(world, SolverShapeCast{own.spec->shape.solver, state.poseOf(own), -rider.up, gap},
            sink);
  return found;
}

// Fills in the rider's headroom and depth. Returns false if the edit is not to lift it.
bool measure(const World& world, Rider& rider, GroundEdit edit) {
  const State& state = world.state;
  castAtGround(world, rider, 0, rider.up, spanOf(state, rider), [&rider](const SolverHit& hit) {
    if (dot(hit.normal, rider.up) < -kLeastNormalUp)
      rider.headroom = std::min(rider.headroom, hit.distance);
  });
  if (rider.headroom == 0) return false;

  // A body that has just landed may be sunk to its middle. Ground bears one that is in a jump too.
  constexpr float kJumpInHalfHeights = 4;
  const float halfHeight = halfHeightOf(state, rider);
  const float reach = edit == GroundEdit::Heights
                          ? spanOf(state, rider)
                          : kJumpInHalfHeights * halfHeight + kTouchingMargin;
  rider.climbsCliffs = edit == GroundEdit::Heights;
  std::optional<float> landing = lowestLanding(world, rider, halfHeight, reach);
  if (!landing && std::exchange(rider.climbsCliffs, false))  // it may be leaning on a cliff
    landing = lowestLanding(world, rider, halfHeight, reach);
  if (!landing) return false;

  const bool rests = *landing >= -kTouchingMargin;
  rider.sunk = rests ? *landing : 0;
  return rests || edit == GroundEdit::Heights || !hasNearerSupport(world, rider, -*landing);
}

}  // namespace

void beginLift(World& world) { world.scratch.otherKinds.edit<Riders>().all.clear(); }

void noteWhatLiesOn(World& world, const ColliderRecord& ground, const Bounds& changed,
                    GroundEdit edit) {
  const State& state = world.state;
  const BodyRecord& body = state.bodies[ground.body];
  if (state.characterMode == CharacterMode::TopDown && edit != GroundEdit::Heights) return;
  if (body.yields() || !body.settings->enabled || ground.desc().sensor ||
      !world.capabilities.queries.contains(QueryType::Overlap) ||
      !world.capabilities.queries.contains(QueryType::ShapeCast)) {
    return;
  }
  findInBounds(world, ground, changed, kTouchingMargin, canBeLifted, world.scratch.neighbours);
  for (const ColliderId id : world.scratch.neighbours) {
    Rider rider{id, ground.id, upOfGround(state, ground)};
    if (measure(world, rider, edit)) world.scratch.otherKinds.edit<Riders>().all.push_back(rider);
  }
}

void liftOntoGround(World& world, Checker& check) {
  const Vector<Rider>& riders = world.scratch.otherKinds.edit<Riders>().all;
  if (riders.empty()) return;
  const Vec3 up = riders.front().up;
  Rises rises(world, up);
  for (const Rider& rider : riders) {
    const std::optional<float> landing =
        lowestLanding(world, rider, spanOf(world.state, rider), kTouchingMargin);
    if (landing) rises.raise(rider.collider, *landing - rider.sunk);
  }
  for (const auto& [body, rise] : rises.spread()) moveBodyBy(world, check, body, up * rise);
}

void moveBodyBy(World& world, Checker& check, BodyId body, Vec3 shift) {
  State& state = world.state;
  wakeNeighbours(world, body);
  announce(world, check, body, BodyChange::Lifting);
  ActiveBody& entry = activate(state, body);
  entry.mustPublish = entry.teleported = true;
  entry.motion.pose.position += shift;
  entry.motion.gamePosition = entry.motion.pose.position / world.si.length;
  world.bodyAccess->setPose(body, entry.motion.frame());
  markEdited(state, state.bodies[body]);
  wakeBody(world, body);
}

}  // namespace keel::detail
