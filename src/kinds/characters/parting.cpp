#include "kinds/characters/parting.hpp"

#include <algorithm>

#include "kinds/characters/characters.hpp"
#include "kinds/characters/walker.hpp"
#include "shapes/piece.hpp"

namespace keel::detail {
namespace {

constexpr float kGoldenAngle = 2.3999632F;  // turning by this again and again spreads most evenly
constexpr float kPartingSpeed = 60;         // half widths a second

// A character that has been turned back this often has no room, and waits for some.
constexpr std::uint32_t kMostTurns = 8;

// A character as an upright capsule. One begins to part where the capsules inside the shapes meet,
// and goes on until those around them do not.
struct Core {
  Core(const CharacterSpec& spec, Vec3 feet, Vec3 axis, bool outer)
      : center(feet + axis * spec.halfHeight),
        radius(outer ? spec.outerRadius : std::min(spec.halfWidth, spec.halfHeight)),
        straight(std::max(spec.halfHeight - radius, 0.0F)) {}

  Vec3 center;
  float radius, straight;
};

// Returns `direction`, turned by a number of golden angles within the ways that the character can
// go.
Vec3 turned(const World& world, const CharacterRecord& character, Vec3 direction,
            std::uint64_t turns) {
  const bool planar = world.dimension == Dimension::Two;
  if (planar && !character.spec->topDown) return turns % 2 == 0 ? direction : -direction;
  const Vec3 axis = planar ? Vec3{0, 0, 1} : axisOf(world.state, character.bearing);
  return Quat::fromAxisAngle(axis, kGoldenAngle * static_cast<float>(turns % 1024)) * direction;
}

}  // namespace

Vec3 crowdingOf(const State& state, const CharacterRecord& character, Vec3 feet,
                const CharacterRecord& other, Vec3 otherFeet) {
  const Vec3 axis = axisOf(state, character.bearing);
  const Core own(*character.spec, feet, axis, isParting(character));
  const Core met(*other.spec, otherFeet, axisOf(state, other.bearing), isParting(character));
  const float straight = own.straight + met.straight;
  Vec3 apart = own.center - met.center;
  apart -= axis * std::clamp(dot(apart, axis), -straight, straight);
  const float touching = own.radius + met.radius;
  if (lengthSquared(apart) >= touching * touching) return {};
  return (apart != Vec3{} ? normalized(apart) : axis) * (touching - length(apart));
}

Parting part(const World& world, const CharacterRecord& character, const Probe& probe, float dt,
             Walker& walker) {
  const State& state = world.state;
  const CharacterSpec& spec = *character.spec;
  const Vec3 axis = axisOf(state, character.bearing);
  const Vector<BodyId>& crowd = probe.buffers().crowd;
  const auto wayOutOf = [&](BodyId other) {
    return probe.wayOutOf(*findCharacter(state, other), walker.feet());
  };

  Parting parting = character.parting;
  if (parting.direction == Vec3{}) {
    const bool isFree = spec.topDown && world.dimension == Dimension::Two;
    const Vec3 away = Up{isFree ? Vec3{} : axis}.horizontal(wayOutOf(std::ranges::min(crowd)));
    const bool hasSide = length(away) > spec.skin / 10 && length(away) < 1.9F * spec.halfWidth;
    parting.direction = hasSide
                            ? normalized(away)
                            : turned(world, character, acrossOf(axis), serialOf(character.body));
  }
  float distance = 0;
  for (const BodyId other : crowd) {
    const Vec3 way = wayOutOf(other);
    const float along = dot(normalized(way), parting.direction);
    if (way != Vec3{})
      distance = std::max(distance, along > 0.1F ? length(way) / along + spec.skin : kInfinity);
  }
  distance = std::min(distance, kPartingSpeed * spec.halfWidth * dt);
  if (distance == 0 || parting.turns == kMostTurns) return parting;

  const Vec3 from = walker.feet();
  walker.shove(parting.direction * distance);
  if (dot(walker.feet() - from, parting.direction) < distance / 2)
    parting = {turned(world, character, parting.direction, 1), parting.turns + 1};
  return parting;
}

}  // namespace keel::detail
