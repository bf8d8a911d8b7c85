#include "retake/group_characters.hpp"

#include <algorithm>

#include "kinds/characters/characters.hpp"
#include "kinds/characters/pushers.hpp"
#include "kinds/characters/riding.hpp"
#include "shapes/piece.hpp"

namespace keel::detail {
namespace {

// Returns the point at which a character bears on a body. A foot is broad and grips, so it does not
// tip a small, loose and light one, which would shoot out from under it.
Vec3 footOn(const Participant& ground, Vec3 feet, const CharacterRecord& character) {
  constexpr float kSmall = 3;  // half widths of the character
  const bool isRubble = isLightFor(*character.spec, *ground.record) &&
                        ground.record->joints.empty() &&
                        ground.reach <= kSmall * character.spec->halfWidth;
  return isRubble ? ground.flight.center() : feet + character.groundState.toPoint;
}

}  // namespace

GroupCharacters::Member GroupCharacters::describe(Group& group, std::size_t index) {
  World& world = group.step().world();
  const State& state = world.state;
  const BodyId id = group[index].id;
  const CharacterRecord& character = *findCharacter(state, id);
  const Momentum& momentum = character.momentum;
  const bool walks = momentum.movedUntil > state.time + state.lastDt / 100;  // less is rounding
  Member member{index,
                &character,
                upOf(state, character),
                targetOf(world, id),
                {},
                walks ? momentum.velocity : Vec3{}};
  if (const Pushed* pushed = pushedOf(world).find(id)) member.stride += pushed->velocity;
  member.drive = member.stride + momentum.knockback + momentum.carried;

  const ColliderRecord* ground = state.colliders.find(character.groundState.ground);
  member.stands = ground != nullptr;
  if (!member.stands) return member;
  const Vec3 ride =
      rides(*character.spec, state.bodies[ground->body]) ? character.groundState.velocity : Vec3{};
  member.drive += ride;
  if (character.spec->weighs && group.isMember(ground->body)) {
    member.ground = group.meet(ground->body);
    member.stride += beltVelocity(world, *ground, character.groundState.normal);
  } else {
    member.stride += ride;
  }

  const Vec3 plane = character.groundState.groundPlane;
  const bool isOnPlane = member.up.heightOf(plane) > kMinGroundNormalUp &&
                         group.memberCount() > 1 && !state.bodies[ground->body].controller;
  member.plane = isOnPlane ? plane : member.up.axis;

  // Its move has climbed the slope, whatever was overhead. So the climb is among what it does here.
  const float uphill = -dot(member.up.horizontal(momentum.knockback), plane);
  if (isOnPlane && uphill > kStill)
    member.drive += member.up.axis * (uphill / member.up.heightOf(plane));
  return member;
}

// Returns the vertical speed with which a character meets dynamic ground, over that of its moves.
// It has the speed of a landing. A light body does not carry it, but it still goes down with that.
float GroupCharacters::sinkingOf(Group& group, const Member& member) {
  const CharacterRecord& character = *member.record;
  const Participant& ground = group[member.ground];
  const TickMove* move = charactersOf(group.world().state).tickMoves.find(character.body);
  const float landing = move != nullptr ? -move->landing : 0;
  const float under =
      member.up.heightOf(ground.flight.velocityAt(footOn(ground, member.target, character)));
  const float carried = member.up.heightOf(character.momentum.carried);
  if (!rides(*character.spec, *ground.record))
    return std::min(under, landing < 0 ? landing : carried) - carried;
  return landing < 0 ? std::min(landing - under, 0.0F) : 0;
}

// A character's own path may climb a step or go round a corner, so it is given the straight one
// that ends at the same place.
void GroupCharacters::begin(Group& group, std::span<const Wall> walls,
                            std::span<Acceleration> pulls) {
  SolvedStep& step = group.step();
  members_.clear();
  walls_ = walls;
  for (std::size_t index = 0; index < group.memberCount(); ++index) {
    if (!group[index].record->controller) continue;
    const Member& member = members_.emplace_back(describe(group, index));
    const CharacterRecord& character = *member.record;
    Participant& body = group[index];
    const Shove* earlier = shovesOf(step.world()).find(body.id);
    Shove start = earlier != nullptr ? *earlier : Shove{};
    if (member.ground != Group::kWorld) {
      // The side of a wedge is a wall too, so it keeps its contact.
      if (!character.groundState.wedged) body.ground = character.groundState.ground;
      if (earlier == nullptr) start.change = member.up.axis * sinkingOf(group, member);
    }
    body.flight.pose.position = member.target - member.drive * step.secondsLeft() + start.shift;
    body.flight.linear = member.drive + start.change;
    body.shoves = sizeOf(slipOf(group, member)) > kShovingSpeed;
    if (member.stands && character.spec->weighs)
      pulls[index].linear =
          member.up.axis * std::min(member.up.heightOf(group.world().state.gravity), 0.0F);
  }
}

Vec3 GroupCharacters::shiftOf(Group& group, const Member& member) {
  return group[member.index].flight.pose.position - member.target +
         member.drive * (group.step().secondsLeft() - group.time());
}

// Returns how much faster the character goes over its ground than it walks.
Vec3 GroupCharacters::slipOf(Group& group, const Member& member) {
  Vec3 slip = group[member.index].flight.linear - member.stride;
  if (member.ground != Group::kWorld)
    slip -= group[member.ground].flight.velocityAt(
        footOn(group[member.ground], group[member.index].flight.pose.position, *member.record));
  return slip;
}

ExactSolver::Row GroupCharacters::rowOnGround(Group& group, const Member& member, Vec3 direction,
                                              float target) {
  Vec3 arm;
  if (member.ground != Group::kWorld)
    arm = footOn(group[member.ground], group[member.index].flight.pose.position, *member.record) -
          group[member.ground].flight.center();
  return group.toRow(member.ground, member.index, {direction, cross(arm, direction), {}}, target);
}

// The first direction is that of the slip, so that a slide is braked straight back.
template <class Add>
void GroupCharacters::forEachWayToBrake(Group& group, const Member& member, Add add) {
  const bool topDown = member.record->spec->topDown;
  if (!member.stands && !topDown) return;
  const Vec3 slip = member.up.horizontal(slipOf(group, member));
  const Vec3 first = sizeOf(slip) > kStill ? normalized(slip)
                     : topDown             ? Vec3{1, 0}
                                           : acrossOf(member.up.axis);
  const Vec3 normal = topDown ? acrossOf(first) : member.up.axis;
  add(first);
  if (topDown) add(normal);
  if (group.world().dimension == Dimension::Three) add(cross(first, normal));
}

void GroupCharacters::addVelocityRows(Group& group, ExactSolver& solver, float seconds,
                                      bool driven) {
  supports_.clear();
  for (std::size_t at = 0; at < members_.size(); ++at) {
    const Member& member = members_[at];
    const auto support = [&](ExactSolver::Row row) {
      row.least = 0;
      supports_.push_back({at, solver.rowCount(), row.linear});
      solver.addRow(row);
    };
    const auto brake = [&](Vec3 way) {
      ExactSolver::Row row = rowOnGround(group, member, way, dot(member.stride, way));
      row.most = member.record->spec->brakingForce * seconds;
      row.least = -row.most;
      solver.addRow(row);
    };
    if (member.stands)
      support(rowOnGround(group, member, member.up.axis, member.up.heightOf(member.stride)));
    if (member.stands && member.plane != member.up.axis)
      support(rowOnGround(group, member, member.plane, dot(member.stride, member.plane)));
    if (driven) forEachWayToBrake(group, member, brake);
    for (const Wall& wall : walls_) {
      if (wall.character != member.record->body) continue;
      const float gap = std::max(wall.room + dot(shiftOf(group, member), wall.normal), 0.0F);
      const float target = dot(member.drive, wall.normal) - gap / seconds;
      support(group.toRow(Group::kWorld, member.index, {wall.normal, {}, {}}, target));
    }
  }
}

void GroupCharacters::accept(Group& group, const ExactSolver& solver) {
  for (const Support& each : supports_)
    members_[each.member].pressure.add(each.direction * solver.impulseOf(each.row));
  for (Member& member : members_) {
    const Vec3 slip = slipOf(group, member);
    member.holds = sizeOf(member.up.horizontal(slip)) < kStill;
    group[member.index].shoves = sizeOf(slip) > kShovingSpeed;
  }
}

void GroupCharacters::addPositionRows(Group& group, ExactSolver& solver) {
  for (const Member& member : members_) {
    const auto keepAbove = [&](Vec3 normal) {
      ExactSolver::Row row = rowOnGround(group, member, normal, 0);
      row.least = 0;
      solver.addRow(row);
    };
    if (member.stands) keepAbove(member.up.axis);
    if (member.stands && member.plane != member.up.axis) keepAbove(member.plane);
    if (member.holds)
      forEachWayToBrake(group, member,
                        [&](Vec3 way) { solver.addRow(rowOnGround(group, member, way, 0)); });
    for (const Wall& wall : walls_) {
      if (wall.character != member.record->body) continue;
      const float gap = wall.room + dot(shiftOf(group, member), wall.normal);
      ExactSolver::Row row = group.toRow(Group::kWorld, member.index, {wall.normal, {}, {}}, -gap);
      row.least = 0;
      solver.addRow(row);
    }
  }
}

}  // namespace keel::detail
