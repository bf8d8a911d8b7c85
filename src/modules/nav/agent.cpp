// A lone agent, which learns of what is in its way only by being held up.
#include "keel/nav/agent.hpp"

#include <algorithm>

#include "guide.hpp"

namespace keel::nav {
namespace detail {
namespace {

// An agent knows neither its speed nor the time. It counts as free if this share of its last move
// was along its heading, and as still if that move was no longer than `kStill`. Less is asked on
// its path, where it may be sliding round a corner.
constexpr float kLeastHeadway = 0.4F;
constexpr float kLeastHeadwayInSidestep = 0.7F;
constexpr float kStill = kCell / 1000;

constexpr int kCallsBeforeTurning = 4;
constexpr int kCallsPerTurn = 18;
constexpr float kTurnPerCall = 2 * kPi / kCallsPerTurn;

// A character that no heading moves is taken to be held by the game, for this many calls.
constexpr int kCallsBetweenTries = 120;

// The angle is given back at this rate for each radius walked, which curves round another
// character.
constexpr float kReturnPerRadius = kPi / 5;

// A heading is taken only if the mesh goes on that way for this share of a radius.
constexpr float kLeastRoom = 0.25F;

// Turns further to the right while the character is blocked, and back while it is free. One that is
// gaining speed along its heading is not blocked: the game is easing it round.
void judgeMove(Sidestep& memory, Vec2 move, float radius) {
  const Vec2 heading = planOf(memory.heading);
  const float headway = along(move, heading);
  const float share = memory.angle > 0 ? kLeastHeadwayInSidestep : kLeastHeadway;
  memory.stillCalls = norm(move) > kStill ? 0 : (memory.stillCalls + 1) % kCallsBetweenTries;
  if (memory.stillCalls > kCallsBeforeTurning + kCallsPerTurn) {
    memory.blockedCalls = 0;
    memory.angle = 0;
  } else if (headway > std::max(share * norm(move), kStill)) {
    memory.blockedCalls = 0;
    memory.angle = std::max(0.0F, memory.angle - kReturnPerRadius * norm(move) / radius);
  } else if (headway <= along(planOf(memory.move), heading) + kStill) {
    memory.blockedCalls = std::min(memory.blockedCalls + 1, kCallsBeforeTurning);
    if (memory.blockedCalls == kCallsBeforeTurning) memory.angle += kTurnPerCall;
  }
}

// Turns the guidance so that a blocked character feels its way round what is there. Two that meet
// both bear right, and so pass.
void sidestep(Sidestep& memory, Guidance& guidance, const Progress& progress, const Baked& baked,
              Vec3 feet) {
  const Vec2 move = planOf(feet - memory.feet);
  const float radius = baked.walker.radius;
  if (guidance.distance == 0 || memory.heading == Vec3{} || norm(move) > baked.walker.height) {
    memory = {};
  } else {
    judgeMove(memory, move, radius);
    memory.move = atHeight(move, 0);
  }

  // The way must stay on the mesh, since there may be a drop. A blocked character turns on past an
  // edge of the mesh, and a free one goes back to its path.
  while (!guidance.returning && memory.angle > 0 && memory.angle < 2 * kPi) {
    const Place from = inset(baked, placeOf(progress));
    const Vec2 stride = turnedLeft(guidance.direction, -memory.angle) * radius;
    const float room = castRay(baked, from, from.point + atHeight(stride, 0)).fraction;
    if (room > kLeastRoom) {
      const Vec2 way = planOf(from.point - feet) + stride * room;
      guidance.direction = unit(way);
      guidance.distance = norm(way);
      break;
    }
    memory.angle = memory.blockedCalls > 0 ? memory.angle + kTurnPerCall : 0;
  }
  if (memory.angle >= 2 * kPi) memory.angle = 0;
  memory.feet = feet;
  memory.heading = atHeight(guidance.direction, 0);
}

}  // namespace
}  // namespace detail

Result<> Agent::setGoal(const NavMesh& mesh, Vec3 goal) {
  detail::Checks check("setGoal");
  if (!check.point("goal", goal)) return check.error();
  changeGoal(progress_, detail::toFixed(goal, detail::Access::originOf(mesh)));
  return {};
}

void Agent::clearGoal() { changeGoal(progress_, std::nullopt); }

void Agent::leaveLink() { endCrossing(progress_); }

Result<Steering> Agent::steer(const NavMesh& mesh, Vec3 position, const SteerOptions& options) {
  detail::Checks check("steer");
  if (!check.point("position", position) || !checkOptions(options, check)) return check.error();
  const detail::Baked& baked = detail::Access::bakedOf(mesh);
  const Vec3 feet = baked.space.fromWorld(position, detail::Access::originOf(mesh));
  detail::Guidance guidance = guide(progress_, baked, feet, {baked, options});
  detail::sidestep(sidestep_, guidance, progress_, baked, feet);
  return steeringOf(guidance, progress_, mesh);
}

}  // namespace keel::nav
