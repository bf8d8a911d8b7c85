#include "contacts/lifting.hpp"

#include <algorithm>
#include <optional>

#include "contacts/neighbours.hpp"
#include "contacts/rules.hpp"
#include "contacts/sleep.hpp"
#include "core/activity.hpp"
#include "support/map.hpp"

namespace keel::detail {
namespace {

// A surface whose normal is closer than this to level is a wall, and neither floor nor roof.
constexpr float kLeastNormalUp = 0.05F;

// A collider that was over the ground before the edit. Lengths are in metres, along `up`.
struct Rider {
  ColliderId collider{}, ground{};
  Vec3 up{};
  float headroom{};  // How far it could rise before it met a roof of the same ground.
  float sunk{};      // How deep it rested in the ground; negative across a solver's skin.
};

struct Riders {
  Vector<Rider> all;
};

bool canBeLifted(const State& state, const ColliderRecord& own, const ColliderRecord& other) {
  const BodyRecord& body = state.bodies[other.body];
  return body.yields() && !body.carries(other.id) && mayBlock(state, own, other);
}

// Passes each hit of a cast to a function.
template <class Accepts, class Add>
class EachHit final : public HitSink {
 public:
  EachHit(Accepts accepts, Add add) : accepts_(accepts), add_(add) {}

  bool accepts(ColliderId collider) override { return accepts_(collider); }
  float add(const SolverHit& hit) override {
    add_(hit);
    return kInfinity;
  }

 private:
  Accepts accepts_;
  Add add_;
};

// Casts a rider at its ground alone, from `height` above where it is.
template <class Add>
void castAtGround(const World& world, const Rider& rider, float height, Vec3 direction,
                  float distance, Add add) {
  const ColliderRecord& collider = world.state.colliders[rider.collider];
  Pose start = world.state.poseOf(collider);
  start.position += rider.up * height;
  EachHit sink([&rider](ColliderId other) { return other == rider.ground; }, add);
  world.adapter->shapeCast({collider.spec->shape.solver, start, direction, distance, rider.ground},
                           sink);
}

// Lowers a rider from `height` to `reach` below where it is. Returns the height at which it lands,
// or nothing if it meets no floor, or begins inside the ground.
std::optional<float> landingFrom(const World& world, const Rider& rider, float height,
                                 float reach) {
  const float thickness = world.state.colliders[rider.collider].spec->shape.thickness;
  float nearest = kInfinity;
  castAtGround(world, rider, height, -rider.up, height + reach, [&](const SolverHit& hit) {
    if (dot(hit.normal, rider.up) > kLeastNormalUp ||
        hit.depth > std::min(kRestingOverlap, thickness / 4))
      nearest = std::min(nearest, hit.distance);
  });
  if (nearest == 0 || nearest == kInfinity) return std::nullopt;
  return height - nearest;
}

// Returns a height from which a rider that rests in the ground is clear of it.
float firstTrialHeight(const World& world, const Rider& rider) {
  return std::min(world.state.colliders[rider.collider].spec->shape.thickness / 2,
                  rider.headroom / 2);
}

// Returns how far apart any two points of two boxes can be.
float spanOf(const Bounds& a, const Bounds& b) { return 2 * length(merged(a, b).halfExtents()); }

Bounds worldBoundsOf(const State& state, const ColliderRecord& collider) {
  return transformed(collider.spec->shape.bounds, state.poseOf(collider));
}

// A height field has an up of its own, which differs from the world's on a small planet.
Vec3 upOfGround(const State& state, const ColliderRecord& ground) {
  const SolverShape& shape = ground.spec->shape.solver;
  if (shape.geometry.type() != ShapeType::HeightField) return state.up;
  return state.poseOf(ground).rotation * Vec3{0, shape.scale.y < 0 ? -1.0F : 1.0F};
}

// Returns how far the rider must rise. Trying low heights first finds the floor, not a new roof.
float riseOf(const World& world, const Rider& rider) {
  const State& state = world.state;
  const float highest = std::min(rider.headroom * 0.99F,
                                 spanOf(worldBoundsOf(state, state.colliders[rider.ground]),
                                        worldBoundsOf(state, state.colliders[rider.collider])));
  for (float height = firstTrialHeight(world, rider);; height = std::min(2 * height, highest)) {
    if (const std::optional<float> landing = landingFrom(world, rider, height, kTouchingMargin))
      return *landing - rider.sunk;
    if (height >= highest) return 0;
  }
}

// Spreads the rises of the bodies on the ground to those that they carry.
class Rises {
 public:
  Rises(World& world, Vec3 up) : world_(world), state_(world.state), up_(up) {}

  void raise(BodyId body, float rise) {
    constexpr float kLeastRise = 1e-3F;  // of the body's thickness
    const ColliderId first = *state_.bodies[body].colliders.begin();
    const auto known = rises_.find(body);
    if (rise - (known != rises_.end() ? known->second : 0) <=
        kLeastRise * state_.colliders[first].spec->shape.thickness)
      return;
    rises_[body] = rise;
    pending_.insert(body);
  }

  const Map<BodyId, float>& spread() {
    while (!pending_.empty()) {
      const BodyId body = pending_.extract(pending_.begin()).value();
      raiseJointed(body);
      for (const ColliderId collider : state_.bodies[body].colliders)
        raiseStacked(state_.colliders[collider], rises_[body]);
    }
    return rises_;
  }

 private:
  void raiseStacked(const ColliderRecord& under, float rise) {
    if (!isQueryable(world_, under) || state_.bodies[under.body].carries(under.id)) return;
    EachHit sink([&](ColliderId id) { return canBeLifted(state_, under, state_.colliders[id]); },
                 [&](const SolverHit& hit) {
                   if (dot(hit.normal, up_) >= -kLeastNormalUp) return;
                   const float gap = hit.distance > kTouchingMargin ? hit.distance : 0;
                   raise(state_.colliders[hit.collider].body, rise - gap);
                 });
    world_.adapter->shapeCast(
        {under.spec->shape.solver, state_.poseOf(under), up_, rise + kTouchingMargin}, sink);
  }

  // Jointed bodies rise as one, such as a car's. Those that hang from the level cannot.
  void raiseJointed(BodyId body) {
    if (state_.bodies[body].joints.empty()) return;
    if (const auto done = jointedRises_.find(body);
        done != jointedRises_.end() && done->second >= rises_[body])
      return;
    Vector<BodyId> group{body};
    Set<BodyId> members{body};
    bool anchored = false;
    for (std::size_t next = 0; next < group.size(); ++next) {
      for (const JointId id : state_.bodies[group[next]].joints) {
        const JointDesc& joint = state_.joints[id].spec->desc;
        const BodyId other = joint.bodyA == group[next] ? joint.bodyB : joint.bodyA;
        if (other && !state_.bodies[other].settings->enabled) continue;
        const bool yields = other && state_.bodies[other].yields();
        anchored = anchored || !yields;
        if (yields && members.insert(other).second) group.push_back(other);
      }
    }
    const float rise = rises_[body];
    for (const BodyId member : group) {
      jointedRises_[member] = anchored ? kInfinity : rise;
      if (anchored || rises_[member] >= rise) continue;
      rises_[member] = rise;
      pending_.insert(member);
    }
  }

  World& world_;
  const State& state_;
  Vec3 up_;
  Map<BodyId, float> rises_;
  Map<BodyId, float>
      jointedRises_;  // The greatest rise that has been spread through each's joints.
  Set<BodyId> pending_;
};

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

}  // namespace

void beginLift(World& world) { world.scratch.otherKinds.edit<Riders>().all.clear(); }

void noteWhatLiesOn(World& world, const ColliderRecord& ground, const Bounds& changed) {
  const State& state = world.state;
  const BodyRecord& body = state.bodies[ground.body];
  if (body.yields() || !body.settings->enabled || ground.desc().sensor ||
      !world.capabilities.queries.contains(QueryType::Overlap) ||
      !world.capabilities.queries.contains(QueryType::ShapeCast)) {
    return;
  }
  findInBounds(world, ground, changed, kTouchingMargin, canBeLifted, world.scratch.neighbours);
  for (const ColliderId id : world.scratch.neighbours) {
    Rider rider{id, ground.id, upOfGround(state, ground), kInfinity};
    const float span =
        spanOf(worldBoundsOf(state, ground), worldBoundsOf(state, state.colliders[id]));
    castAtGround(world, rider, 0, rider.up, span, [&rider](const SolverHit& hit) {
      if (dot(hit.normal, rider.up) < -kLeastNormalUp)
        rider.headroom = std::min(rider.headroom, hit.distance);
    });
    const std::optional<float> landing =
        landingFrom(world, rider, firstTrialHeight(world, rider), span);
    if (!landing || rider.headroom == 0) continue;
    rider.sunk = *landing >= -kTouchingMargin ? *landing : 0;
    world.scratch.otherKinds.edit<Riders>().all.push_back(rider);
  }
}

void liftOntoGround(World& world, Checker& check) {
  const Vector<Rider>& riders = world.scratch.otherKinds.edit<Riders>().all;
  if (riders.empty()) return;
  const Vec3 up = riders.front().up;
  Rises rises(world, up);
  for (const Rider& rider : riders)
    rises.raise(world.state.colliders[rider.collider].body, riseOf(world, rider));
  for (const auto& [body, rise] : rises.spread()) moveBodyBy(world, check, body, up * rise);
}

}  // namespace keel::detail
