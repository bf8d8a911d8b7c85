// A crowd's members, and the order of its tick.
#include "keel/nav/crowd.hpp"

#include <algorithm>

#include "keel/limits.hpp"
#include "traffic.hpp"

namespace keel::nav {
namespace detail {
namespace {

// A member is delayed while it makes less than this share of its speed along its path. The delay is
// forgotten at half the rate at which it grows.
constexpr float kSlowHeadway = 0.3F;
constexpr float kMaxDelay = 1;

auto positionOf(std::vector<Member>& members, BodyId character) {
  return std::ranges::lower_bound(members, character, {}, &Member::character);
}

Member* findMember(std::vector<Member>& members, BodyId character, Checks& check) {
  const auto member = positionOf(members, character);
  if (member != members.end() && member->character == character) return &*member;
  check.fail(ErrorCode::StaleHandle,
             fmt::format("character #{} is not in the crowd", serialOf(character)));
  return nullptr;
}

Pedestrian beginTick(Member& member, Vec3 feet, const Baked& baked, const Tolerances& tolerances,
                     float dt) {
  const Pedestrian self{&member, guide(member.progress, baked, feet, tolerances),
                        std::min(baked.space.length(member.speed), kTileSide / dt)};
  const float headway = along(planOf(feet - member.feet), self.guidance.direction);
  const bool delayed = self.guidance.distance > 0 && headway < kSlowHeadway * self.speed * dt;
  member.delay = std::clamp(member.delay + (delayed ? dt : -dt / 2), 0.0F, kMaxDelay);
  member.feet = feet;
  return self;
}

CrowdMove endTick(const Pedestrian& self, const NavMesh& mesh) {
  Member& member = *self.member;
  member.velocity = atHeight(self.velocity, 0);
  member.arrived = self.guidance.arrived;
  member.settled = member.settled || member.arrived;
  return {member.character, Access::bakedOf(mesh).space.worldVector(member.velocity),
          steeringOf(self.guidance, member.progress, mesh)};
}

void retarget(Member& member, const std::optional<FixedPoint>& goal) {
  changeGoal(member.progress, goal);
  member.arrived = member.settled = false;
  member.demotions = 0;
}

}  // namespace
}  // namespace detail

Result<> Crowd::add(BodyId character, float speed) {
  detail::Checks check("add");
  const auto at = detail::positionOf(members_, character);
  if (!character) {
    check.invalid("character is null; it must be the id of a character");
  } else if (at != members_.end() && at->character == character) {
    check.invalid(fmt::format("character #{} is in the crowd already", serialOf(character)));
  } else if (members_.size() == kMaxCrowdSize) {
    check.fail(ErrorCode::LimitExceeded,
               fmt::format("the crowd has {} characters, which is the most", kMaxCrowdSize));
  } else if (check.number("speed", speed, 0)) {
    members_.insert(at, {character, speed});
    return {};
  }
  return check.error();
}

Result<> Crowd::remove(BodyId character) {
  detail::Checks check("remove");
  if (detail::findMember(members_, character, check) == nullptr) return check.error();
  members_.erase(detail::positionOf(members_, character));
  return {};
}

Result<> Crowd::setSpeed(BodyId character, float speed) {
  detail::Checks check("setSpeed");
  detail::Member* member = detail::findMember(members_, character, check);
  if (member == nullptr || !check.number("speed", speed, 0)) return check.error();
  member->speed = speed;
  return {};
}

Result<> Crowd::setGoal(const NavMesh& mesh, BodyId character, Vec3 goal) {
  detail::Checks check("setGoal");
  detail::Member* member = detail::findMember(members_, character, check);
  if (member == nullptr || !check.point("goal", goal)) return check.error();
  detail::retarget(*member, detail::toFixed(goal, detail::Access::originOf(mesh)));
  return {};
}

Result<> Crowd::clearGoal(BodyId character) {
  detail::Checks check("clearGoal");
  detail::Member* member = detail::findMember(members_, character, check);
  if (member == nullptr) return check.error();
  detail::retarget(*member, std::nullopt);
  return {};
}

Result<> Crowd::leaveLink(BodyId character) {
  detail::Checks check("leaveLink");
  detail::Member* member = detail::findMember(members_, character, check);
  if (member == nullptr) return check.error();
  endCrossing(member->progress);
  return {};
}

Result<std::span<const CrowdMove>> Crowd::steer(const PhysicsWorld& world, const NavMesh& mesh,
                                                float dt, const SteerOptions& options) {
  detail::Checks check("steer");
  if (!check.world(world, detail::Access::dataOf(mesh.level()).settings) ||
      !check.number("dt", dt, 1e-6F, limits::kMaxStep) || !checkOptions(options, check)) {
    return check.error();
  }
  std::erase_if(members_, [&world](const detail::Member& member) {
    return !world.character(member.character).valid();
  });

  thread_local std::vector<detail::Pedestrian> pedestrians;
  thread_local std::vector<detail::Crate> crates;
  const detail::Baked& baked = detail::Access::bakedOf(mesh);
  const detail::Tolerances tolerances(baked, options);
  detail::Bounds occupied;
  pedestrians.clear();
  for (detail::Member& member : members_) {
    const CharacterView character = world.character(member.character);
    if (!character.body().enabled()) continue;
    const Vec3 feet = baked.space.fromWorld(character.position(), detail::Access::originOf(mesh));
    pedestrians.push_back(detail::beginTick(member, feet, baked, tolerances, dt));
    occupied = merged(occupied, feet);
  }

  moves_.clear();
  if (!pedestrians.empty()) {
    findCrates(
        world, mesh, members_,
        grown(occupied, std::max(detail::kFarSight * sightOf(baked.walker), baked.walker.height)),
        crates);
    avoid(pedestrians, crates, baked, dt);
    giveWay(pedestrians, baked, dt);
    for (const detail::Pedestrian& pedestrian : pedestrians)
      moves_.push_back(detail::endTick(pedestrian, mesh));
  }
  return std::span<const CrowdMove>(moves_);
}

}  // namespace keel::nav
