// One move: its checks, its walk, and what that leaves in the world.
#include <algorithm>

#include "core/activity.hpp"
#include "core/warnings.hpp"
#include "kinds/bodies/motion.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/characters/interaction.hpp"
#include "kinds/characters/kind.hpp"
#include "kinds/characters/touch.hpp"
#include "kinds/characters/walker.hpp"
#include "schema/same_bits.hpp"

namespace keel::detail {
namespace {

bool checkMove(const World& world, const BodyRecord& body, Vec3 velocity, float dt,
               Checker& check) {
  using namespace limits;
  const Vec3 end =
      world.state.motionOf(body).gamePosition + flatLinear(velocity, world.dimension) * dt;
  return check.linear("velocity", velocity, kMaxSpeed, world.si.length) &&
         check.number("dt", dt, {kMinStep, kMaxStep}) &&
         check.axes("the end of the move", end, within(kMaxCoordinate), world.si.length) &&
         (body.settings->enabled ||
          check.refuse(ErrorCode::InvalidState, "enabled", "is false; it must be true to move"));
}

TickMove& tickMoveOf(State& state, const BodyRecord& body) {
  if (TickMove* tickMove = editCharacters(state).tickMoves.find(body.id)) return *tickMove;
  const Motion& motion = state.motionOf(body);
  return editCharacters(state).tickMoves.insert(
      {body.id, motion.pose.position, motion.gamePosition});
}

bool standsOnAnything(const State& state, const Probe& probe, const GroundState& groundState) {
  const ColliderRecord* ground = state.colliders.find(groundState.ground);
  return ground != nullptr && probe.isObstacle(*ground);
}

bool canCarry(const BodyRecord& body, const ColliderRecord& surface) {
  return body.settings->type != BodyType::Static || surface.desc().surfaceVelocity != Vec3{};
}

void ride(const World& world, const GroundState& groundState, float tick, Probe& probe,
          Walker& walker, TickMove& tickMove) {
  const ColliderRecord& surface = world.state.colliders[groundState.ground];
  const BodyRecord& ground = world.state.bodies[surface.body];
  if (!canCarry(ground, surface)) return;
  const std::optional<Vec3> shift =
      rideDisplacementOf(world, groundState, walker.feet(), probe.spec().skin, tick);
  if (!shift) return;
  tickMove.carrier = ground.id;
  if (*shift == Vec3{}) return;

  // A conveyor may be one collider of a whole level, which must go on blocking.
  if (world.state.isAwake(ground.id) || predictedStepOf(world, ground.id, tick))
    probe.ignoreBody(ground.id);
  walker.ride(flatLinear(*shift, world.dimension));
}

// Puts the character's feet at `feet`, and returns whether that moved it.
bool place(World& world, const Checker& call, BodyId body, Vec3 feet) {
  State& state = world.state;
  const Motion& old = state.motionOf(state.bodies[body]);
  const Vec3 gameFeet = flatLinear(feet, world.dimension) / world.si.length;
  if (feet == old.pose.position || gameFeet == old.gamePosition) return false;
  ActiveBody& entry = activate(state, body);
  entry.mustPublish = true;
  writePose(world, entry.motion, {gameFeet});
  warnIfFar(world, call, feet);
  world.bodyAccess->setPose(body, entry.motion.pose);
  return true;
}

// `ahead` is the predicted step of the carrier, which the move saw already applied.
GroundState groundStateOn(const World& world, const Walker& walker, Vec3 feet, BodyId carrier,
                          const std::optional<Pose>& ahead, float tick) {
  const Touch& touch = *walker.ground();
  const ColliderRecord& ground = world.state.colliders[touch.collider];
  const BodyRecord& body = world.state.bodies[ground.body];
  const auto flat = [&world](Vec3 v) { return flatLinear(v, world.dimension); };
  const auto back = [&](Vec3 point) {
    return ahead && body.id == carrier ? inverse(*ahead) * point : point;
  };
  GroundState groundState{.ground = ground.id,
                          .toPoint = flat(touch.point - feet),
                          .normal = flat(touch.face),
                          .groundPlane = flat(*walker.groundPlane())};
  const Pose& pose = world.state.motionOf(body).pose;
  groundState.anchor = flat(back(feet) - pose.position);
  if (pose.rotation != Quat{})
    groundState.anchor = flat(inverse(normalized(pose.rotation)) * groundState.anchor);
  if (canCarry(body, ground))
    groundState.velocity = flat(groundVelocity(world, ground, back(touch.point), touch.face, tick));
  return groundState;
}

// What each character's last move hit, by its slot. The game is given spans of these.
struct ReportedHits {
  std::vector<std::vector<CastHit>> bySlot;
};

std::span<const CastHit> reportHits(World& world, CharacterId id, std::span<const Touch> touches) {
  constexpr std::size_t kUsualMost = 8;
  std::vector<CastHit>& hits = slotFor(world.scratch.otherKinds.edit<ReportedHits>().bySlot, id);
  hits.clear();
  hits.reserve(kUsualMost);
  for (const Touch& touch : touches) {
    const auto isSame = [&](const CastHit& hit) { return hit.target.collider == touch.collider; };
    if (std::ranges::any_of(hits, isSame)) continue;
    const ColliderRecord& collider = world.state.colliders[touch.collider];
    hits.push_back({world.state.partyOf(collider), touch.point / world.si.length, touch.normal,
                    touch.distance / world.si.length,
                    authoredPiece(collider.desc().shape, collider.spec->shape, touch.triangle)});
  }
  return hits;
}

// Converts the remaining velocity to game units. A component that was not blocked comes back
// exactly as it was given.
Vec3 gameVelocity(Vec3 left, Vec3 asked, float toSi) {
  const auto axis = [toSi](float si, float given) {
    return si == given * toSi ? given : si / toSi;
  };
  return {axis(left.x, asked.x), axis(left.y, asked.y), axis(left.z, asked.z)};
}

}  // namespace

std::optional<Ground> groundOf(const World& world, const CharacterRecord& character) {
  const State& state = world.state;
  const GroundState& groundState = character.groundState;
  const ColliderRecord* ground = state.colliders.find(groundState.ground);
  if (ground == nullptr) return {};
  const Vec3 feet = state.motionOf(state.bodies[character.body]).gamePosition;
  return Ground{state.partyOf(*ground), feet + groundState.toPoint / world.si.length,
                groundState.normal, groundState.velocity / world.si.length};
}

MoveResult MoveCharacter::run(World& world, Checker& check) const {
  State& state = world.state;
  const CharacterRecord* found = requireCharacter(world, id, check);
  if (found == nullptr || !checkMove(world, state.bodies[id], velocity, dt, check)) return {};
  const CharacterRecord& character = *found;
  const GroundState old = character.groundState;
  const Vec3 asked = flatLinear(velocity, world.dimension);
  TickMove& tickMove = tickMoveOf(state, state.bodies[id]);

  // A move may be only part of a tick, so the last step is the better guess at the next.
  const float tick = state.lastDt > 0 ? state.lastDt : dt;

  Probe probe(world, *character.spec, colliderOf(state, character));
  if (old.dropping) probe.setDropping(Dropping::ThroughNearby);
  if (options.dropThroughOneWay) probe.setDropping(Dropping::ThroughAll);
  const bool stands = standsOnAnything(state, probe, old);
  Walker walker(probe, state.motionOf(state.bodies[id]).pose.position,
                stands ? std::optional(old.groundPlane) : std::nullopt);
  if (stands && !tickMove.carrier && character.spec->desc.ridePlatforms)
    ride(world, old, tick, probe, walker, tickMove);
  const std::optional<Pose> ahead = predictedStepOf(world, tickMove.carrier, tick);
  probe.lookAhead(tickMove.carrier, ahead);
  walker.walk(asked * world.si.length, dt, options.snapToGround);

  const bool moved = place(world, check, id, walker.feet());
  const Motion& motion = state.motionOf(state.bodies[id]);
  const GroundState groundState =
      walker.ground()
          ? groundStateOn(world, walker, motion.pose.position, tickMove.carrier, ahead, tick)
          : GroundState{.dropping = probe.droppedThroughOneWay() && asked.y <= 0};
  if (!sameBits(groundState, old))
    Characters::editTable(state).edit(character.id).groundState = groundState;

  if (groundState.ground != old.ground || (moved && horizontal(asked) != Vec3{})) {
    wakeGround(state, old.ground);
    wakeGround(state, groundState.ground);
  }
  const ActiveBody* entry = state.active.find(id);
  if (entry == nullptr || !entry->teleported)
    pushObstacles(world, character, probe.buffers().hits, asked * world.si.length, dt);

  const std::optional<Ground> ground = groundOf(world, Characters::table(state)[character.id]);
  return {.position = motion.gamePosition,
          .velocity = gameVelocity(walker.velocity(), asked, world.si.length),
          .grounded = ground.has_value(),
          .ground = ground.value_or(Ground{}),
          .hits = reportHits(world, character.id, probe.buffers().hits),
          .geometryRevision = state.geometryRevision};
}

}  // namespace keel::detail
