#include "kinds/characters/move.hpp"
#include "core/surfaces.hpp"

#include <algorithm>
#include <cmath>

#include "contacts/rules.hpp"
#include "contacts/sleep.hpp"
#include "core/activity.hpp"
#include "core/warnings.hpp"
#include "kinds/bodies/motion.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/characters/interaction.hpp"
#include "kinds/characters/kind.hpp"
#include "kinds/characters/parting.hpp"
#include "kinds/characters/riding.hpp"
#include "kinds/characters/touch.hpp"
#include "kinds/characters/transit.hpp"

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

// What each character's last move hit, by its slot. The game is given spans of these.
struct ReportedHits {
  Vector<Vector<CastHit>> bySlot;
};

std::span<const CastHit> reportHits(World& world, CharacterId id, std::span<const Touch> touches) {
  constexpr std::size_t kUsualMost = 8;
  Vector<CastHit>& hits = slotFor(world.scratch.otherKinds.edit<ReportedHits>().bySlot, id);
  hits.clear();
  hits.reserve(kUsualMost);
  for (const Touch& touch : touches) {
    const auto isSame = [&](const CastHit& hit) { return hit.target.collider == touch.collider; };
    if (std::ranges::any_of(hits, isSame)) continue;
    const ColliderRecord& collider = world.state.colliders[touch.collider];
    hits.push_back({world.state.partyOf(collider), touch.point / world.si.length, touch.normal,
                    touch.distance / world.si.length,
                    authoredPiece(collider.desc().shape, collider.spec->shape, touch.triangle),
                    materialOfPiece(*collider.spec, touch.triangle)});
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

// Knockback that only holds a character against its own walk, as a taut rope does, ends with that
// walk. Otherwise the character would slide backwards when the player let go.
Vec3 released(Vec3 knockback, Vec3 walkBefore, Vec3 walk) {
  if (knockback == Vec3{}) return knockback;
  const Vec3 along = normalized(walkBefore);
  const float held = std::clamp(-dot(knockback, along), 0.0F, length(walkBefore));
  return knockback + along * std::clamp(dot(walkBefore - walk, along), 0.0F, held);
}

// Returns whether the one-way collider that a character dropped from could still catch it.
bool isStillOver(const World& world, const GroundState& standing, Vec3 feet, Up up, float tick) {
  const State& state = world.state;
  const ColliderRecord* deck = state.colliders.find(standing.droppedFrom);
  if (deck == nullptr) return false;
  const Vec3 stood = state.motionOf(state.bodies[deck->body]).frame() * standing.anchor;
  const Vec3 next = predictedStepOf(world, deck->body, tick).value_or(Pose{}) * stood;
  return std::min(up.heightOf(stood - feet), up.heightOf(next - feet)) < 4 * kRestingOverlap;
}

TickMove movesSoFar(const State& state, const BodyRecord& body) {
  if (const TickMove* tickMove = charactersOf(state).tickMoves.find(body.id)) return *tickMove;
  const Motion& motion = state.motionOf(body);
  return {body.id, motion.pose.position, motion.gamePosition};
}

// One move. Its calls come in the order in which they are declared.
class Move {
 public:
  // A move may be only part of a tick, so the last step is the better guess at the next.
  Move(World& world, const CharacterRecord& character, float dt, bool drops)
      : world_(world),
        state_(world.state),
        character_(character),
        gait_(character.gait()),
        dt_(dt),
        tick_(state_.lastDt > 0 ? state_.lastDt : dt),
        isFirst_(charactersOf(state_).tickMoves.find(character.body) == nullptr),
        tickMove_(movesSoFar(state_, state_.bodies[character.body])),
        from_(state_.motionOf(state_.bodies[character.body]).pose),
        probe_(world, character, colliderOf(state_, character), from_.position),
        walker_(probe_, from_.position, beginDropping(drops)) {}

  /// Returns the velocity that the game asks for, with what the character has to add to it.
  Vec3 takeVelocity(Vec3 asked) {
    const Up up = probe_.up();
    Momentum& momentum = gait_.momentum;
    const Vec3 velocity = asked + up.axis * (up.heightOf(momentum.knockback) + sinking_);
    if (!character_.groundState.ground) walker_.resumeFall(momentum.velocity, momentum.knockback);
    momentum.knockback = released(up.horizontal(momentum.knockback),
                                  up.horizontal(momentum.velocity), up.horizontal(asked));
    if (!isFirst_) elapsed_ = static_cast<float>(momentum.movedUntil - state_.time);
    momentum.movedUntil = (isFirst_ ? state_.time : momentum.movedUntil) + dt_;
    jumps_ = up.heightOf(asked) > 0 && walker_.isJump(velocity);
    return velocity;
  }

  /// Returns what is left of `velocity`. A tick's first move also covers its ride and knockback.
  Vec3 walk(Vec3 velocity, bool snap) {
    Vec3& carried = gait_.momentum.carried;
    Transit transit(world_, character_, {dt_, tick_, elapsed_}, tickMove_, probe_, walker_);
    transit.begin(jumps_ || (!walker_.groundPlane() && carried == Vec3{}), carried);

    Vec3& knockback = gait_.momentum.knockback;
    const bool shoves = knockback != Vec3{} || isJammed(state_, character_);
    probe_.setBlockers(shoves ? Blockers::LevelAndGround : Blockers::AllButImpacts);
    gait_.momentum.pushed = {};
    gait_.momentum.pushedTo = {};
    const float share = isFirst_ ? tick_ / dt_ : 0;
    const Vec3 whole = velocity + knockback * share;
    const Vec3 kept = transit.walk(whole, snap);
    gait_.parting =
        probe_.buffers().crowd.empty() ? Parting{} : part(world_, character_, probe_, dt_, walker_);
    if (knockback == Vec3{} || share == 0) return kept;

    const Vec3 blocked = whole - kept;
    const Vec3 along = normalized(blocked);
    knockback -= along * std::clamp(dot(knockback, along), 0.0F, length(blocked) / share);
    const Vec3 left = kept - knockback * share;
    if (walker_.groundPlane()) knockback = climbed(knockback, *walker_.groundPlane());
    return left;
  }

  /// Puts the character where the walk ended. `strides` says that it shifts its weight.
  void finish(const Checker& call, bool strides, bool falls) {
    const Pose lead = walker_.ground() ? probe_.leadOf(probe_.bodyOf(*walker_.ground())) : Pose{};
    const bool moved = place(world_, call, character_.body, {walker_.feet(), from_.rotation});
    const Vec3 feet = state_.motionOf(state_.bodies[character_.body]).pose.position;
    const ColliderId before = gait_.groundState.ground;
    const Vec3 carried = carriedVelocity(state_, *character_.spec, gait_);
    gait_.groundState = walker_.ground() ? standingAt(feet, lead) : airborneAt(feet, falls);
    passOn(carried);
    if (gait_.groundState.ground != before || (moved && strides)) {
      wakeBodyOf(state_, before);
      wakeBodyOf(state_, gait_.groundState.ground);
    }

    // The last tremor of ground that has just fallen asleep must not wake it again.
    constexpr float kTremor = 1e-4F;
    const float travel = length(feet - from_.position);
    if (!moved || (!strides && travel < kTremor)) return;
    for (const ColliderId passed : probe_.buffers().passed) {
      if (strides || !isNudge(travel, tick_) || state_.bodies[state_.colliders[passed].body].asleep)
        wakeBodyOf(state_, passed);
    }
  }

  /// Gives what the walk met its share of `wanted`, and returns what the character keeps.
  Vec3 push(Vec3 wanted, Vec3 left) {
    gait_.momentum.velocity = left;
    const ColliderRecord* ground = state_.colliders.find(gait_.groundState.ground);
    if (ground != nullptr && !character_.groundState.ground &&
        state_.bodies[ground->body].dynamic()) {
      // The game has added this tick's gravity, and so will the step.
      const Vec3 fall = wanted + character_.momentum.carried - state_.gravity * dt_;
      tickMove_.landing = std::clamp(-probe_.up().heightOf(fall), 0.0F, limits::kMaxSpeed);
    }
    const ActiveBody* entry = state_.active.find(character_.body);
    if (entry != nullptr && entry->teleported) return left;
    pushGround(world_, character_, dt_, gait_);
    return pushObstacles(world_, character_, probe_, wanted, dt_, gait_);
  }

  void store() const {
    storeGait(state_, character_, gait_);
    tickMoveOf(state_, state_.bodies[character_.body]) = tickMove_;
  }

  std::span<const Touch> hits() const { return probe_.buffers().hits; }

 private:
  // Returns the plane that the character starts on. It leaves a deck that sinks at that speed.
  std::optional<Vec3> beginDropping(bool drops) {
    GroundState& standing = gait_.groundState;
    const ColliderRecord* ground = state_.colliders.find(standing.ground);
    if (drops && ground != nullptr && solidSideOf(world_, *ground, standing.piece)) {
      standing.droppedFrom = ground->id;
      if (gait_.momentum.carried == Vec3{})
        sinking_ = std::min(probe_.up().heightOf(standing.velocity), 0.0F);
    }
    probe_.setDropping(drops               ? Dropping::ThroughAll
                       : standing.dropping ? Dropping::ThroughNearby
                                           : Dropping::No,
                       standing.droppedFrom);
    return standing.droppedFrom ? std::nullopt : groundPlaneOf(state_, probe_, standing);
  }

  // A walk keeps its level speed uphill, but knockback has no legs to pay for the climb.
  Vec3 climbed(Vec3 knockback, Vec3 plane) const {
    const Up up = probe_.up();
    const auto gradientOf = [&](Vec3 normal) {
      const float rise = up.heightOf(normal);
      return rise > kMinGroundNormalUp ? std::max(-dot(normalized(knockback), normal) / rise, 0.0F)
                                       : 0;
    };
    const float now = gradientOf(plane);
    if (now == 0) return knockback;
    const float before = std::min(gradientOf(character_.groundState.groundPlane), now);
    const float fall = std::max(-up.heightOf(state_.gravity), 0.0F) * tick_;
    const float speed = length(knockback) * std::sqrt((1 + before * before) / (1 + now * now)) -
                        fall * now / (1 + now * now);
    return normalized(knockback) * std::max(speed, 0.0F);
  }

  // Light ground takes over the velocity at which the character was carried. One that loses such
  // ground keeps it, but as from any ground, a jump has only the velocity that the game gives it.
  void passOn(Vec3 carried) {
    Momentum& momentum = gait_.momentum;
    const ColliderRecord* ground = state_.colliders.find(gait_.groundState.ground);
    if (ground == nullptr && !jumps_)
      momentum.knockback = atMost(momentum.knockback + momentum.carried, limits::kMaxSpeed / 2);
    const bool isLight =
        ground != nullptr && isLightFor(*character_.spec, state_.bodies[ground->body]);
    momentum.carried = isLight ? atMost(carried, limits::kMaxSpeed / 2) : Vec3{};
  }

  // The walk saw the ground moved on by `lead`.
  GroundState standingAt(Vec3 feet, const Pose& lead) const {
    const Touch& touch = *walker_.ground();
    const ColliderRecord& ground = state_.colliders[touch.collider];
    const Pose& pose = state_.motionOf(state_.bodies[ground.body]).pose;
    GroundState standing = groundStateOf(world_, walker_, feet, lead * pose);
    if (standing.carries) {
      const Vec3 point = inverse(lead) * touch.point;
      standing.velocity =
          flatLinear(groundVelocity(world_, ground, point, touch.face, tick_), world_.dimension);
    }
    return standing;
  }

  GroundState airborneAt(Vec3 feet, bool falls) const {
    const GroundState& before = gait_.groundState;
    GroundState air{.dropping = falls && probe_.droppedThroughOneWay()};
    if (falls && isStillOver(world_, before, feet, probe_.up(), tick_)) {
      air.anchor = before.anchor;
      air.droppedFrom = before.droppedFrom;
    }
    return air;
  }

  World& world_;
  State& state_;
  const CharacterRecord& character_;
  Gait gait_;
  float dt_, tick_;
  float sinking_{};
  float elapsed_{};  // The seconds of this tick that earlier moves have covered.
  bool jumps_{};
  bool isFirst_;
  TickMove tickMove_;  // Until this is stored, other characters are told that it has yet to move.
  Pose from_;
  Probe probe_;
  Walker walker_;
};

}  // namespace

TickMove& tickMoveOf(State& state, const BodyRecord& body) {
  if (TickMove* tickMove = editCharacters(state).tickMoves.find(body.id)) return *tickMove;
  return editCharacters(state).tickMoves.insert(movesSoFar(state, body));
}

bool place(World& world, const Checker& call, BodyId body, const Pose& pose) {
  const Motion& old = world.state.motionOf(world.state.bodies[body]);
  const Vec3 gameFeet = pose.position == old.pose.position
                            ? old.gamePosition
                            : flatLinear(pose.position, world.dimension) / world.si.length;
  return placeInGameUnits(world, call, body, {gameFeet, pose.rotation});
}

bool placeInGameUnits(World& world, const Checker& call, BodyId body, const Pose& pose) {
  State& state = world.state;
  if (pose == state.motionOf(state.bodies[body]).gamePose()) return false;
  ActiveBody& entry = activate(state, body);
  entry.mustPublish = true;
  writePose(world, entry.motion, pose);
  warnIfFar(world, call, entry.motion.pose.position);
  world.bodyAccess->setPose(body, entry.motion.pose);
  return true;
}

std::optional<Vec3> groundPlaneOf(const State& state, const Probe& probe,
                                  const GroundState& standing) {
  const ColliderRecord* ground = state.colliders.find(standing.ground);
  if (ground == nullptr || !probe.isObstacle(*ground)) return {};
  return standing.groundPlane;
}

GroundState groundStateOf(const World& world, const Walker& walker, Vec3 feet,
                          const Pose& groundPose) {
  const Touch& touch = *walker.ground();
  const ColliderRecord& ground = world.state.colliders[touch.collider];
  const auto flat = [&world](Vec3 v) { return flatLinear(v, world.dimension); };
  Vec3 anchor = feet - groundPose.position;
  if (groundPose.rotation != Quat{}) anchor = inverse(normalized(groundPose.rotation)) * anchor;
  const bool piecesDiffer =
      !ground.desc().materials.empty() || ground.desc().shape.type() == ShapeType::TileMap;
  return {.ground = ground.id,
          .toPoint = flat(touch.point - feet),
          .normal = flat(touch.face),
          .groundPlane = flat(*walker.groundPlane()),
          .anchor = flat(anchor),
          .carries = canCarry(world.state.bodies[ground.body], ground),
          .piece = piecesDiffer ? touch.triangle : 0,
          .wedged = touch.wedged};
}

std::optional<Ground> groundOf(const World& world, const CharacterRecord& character) {
  const State& state = world.state;
  const GroundState& groundState = character.groundState;
  const ColliderRecord* ground = state.colliders.find(groundState.ground);
  if (ground == nullptr) return {};
  const Vec3 feet = state.motionOf(state.bodies[character.body]).gamePosition;
  return Ground{state.partyOf(*ground), feet + groundState.toPoint / world.si.length,
                groundState.normal, groundState.velocity / world.si.length,
                materialOfPiece(*ground->spec, groundState.piece)};
}

void coast(World& world, const CharacterRecord& character) {
  Move move(world, character, world.state.lastDt, false);
  move.walk({}, true);
  move.finish(Checker("step"), false, true);
  move.store();
}

MoveResult MoveCharacter::run(World& world, Checker& check) const {
  State& state = world.state;
  const CharacterRecord* found = requireCharacter(world, id, check);
  if (found == nullptr || !checkMove(world, state.bodies[id], velocity, dt, check)) return {};
  const CharacterRecord& character = Characters::editTable(state).edit(found->id);
  const Up up = upOf(state, character);
  const Vec3 asked = flatLinear(velocity, world.dimension);

  Move move(world, character, dt, options.dropThroughOneWay);
  const Vec3 wanted = move.takeVelocity(asked * world.si.length);
  Vec3 left = move.walk(wanted, options.snapToGround);
  move.finish(check, lengthSquared(up.horizontal(wanted)) > 1e-10F, up.heightOf(asked) <= 0);
  left = move.push(wanted, left);
  move.store();

  const std::optional<Ground> ground = groundOf(world, character);
  return {.position = state.motionOf(state.bodies[id]).gamePosition,
          .velocity = gameVelocity(left, asked, world.si.length),
          .grounded = ground.has_value(),
          .ground = ground.value_or(Ground{}),
          .hits = reportHits(world, character.id, move.hits()),
          .geometryRevision = state.geometryRevision};
}

}  // namespace keel::detail
