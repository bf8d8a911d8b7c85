// Each piece is convex, so the plane between it and the character has all of it behind. A shift
// that honours the plane of every piece within its length therefore needs no sweep.
#include "kinds/characters/separation.hpp"

#include <algorithm>

#include "kinds/characters/half_spaces.hpp"

namespace keel::detail {
namespace {

constexpr int kMostRounds = 8;

// How many times as far as it is in that it may go to get out. Two walls that need more are as good
// as parallel.
constexpr float kMostLeverage = 30;

// What it settles for, in this order, when there is no room for more. So whatever crushes a
// character passes through it, and does not push it through the level.
enum class Aim { SkinInPlace, Skin, Clear, ClearOfUnyielding, ClearOfStatic };

bool counts(const BodyRecord& body, Aim aim) {
  if (aim == Aim::ClearOfStatic) return body.settings->type == BodyType::Static;
  return aim != Aim::ClearOfUnyielding || !(body.dynamic() || body.character);
}

// Leaving along a slope's normal would drift down a gentle one, and climb a steep one.
HalfSpace inPlace(const Probe& probe, const Touch& touch, float need) {
  if (probe.isWalkable(touch.normal)) return {kUp, need / touch.normal.y};
  const float across = length(level(touch.normal));
  return {level(touch.normal) / across, need / across};
}

std::optional<Vec3> wayOut(const Probe& probe, std::span<const Touch> touches, Aim aim) {
  std::vector<HalfSpace>& bounds = probe.buffers().bounds;
  bounds.clear();
  float most = 0;
  for (const Touch& touch : touches) {
    if (!counts(probe.bodyOf(touch), aim)) continue;
    float clearance = probe.clearanceOf(touch);
    if (aim >= Aim::Clear) clearance = std::min(clearance, probe.spec().skin / 10);
    const float need = clearance - touch.gap;
    most = std::max(most, need);
    bounds.push_back({touch.normal, need});
    if (aim == Aim::SkinInPlace && need > 0 && touch.normal.y >= kMinGroundNormalUp)
      bounds.push_back(inPlace(probe, touch, need));
  }
  const std::optional<Vec3> way = nearestWithin(bounds, {});
  return way && length(*way) <= kMostLeverage * most ? way : std::nullopt;
}

std::optional<Vec3> wayOut(const Probe& probe, std::span<const Touch> touches) {
  for (const Aim aim :
       {Aim::SkinInPlace, Aim::Skin, Aim::Clear, Aim::ClearOfUnyielding, Aim::ClearOfStatic}) {
    if (const std::optional<Vec3> way = wayOut(probe, touches, aim)) return way;
  }
  return {};
}

// For one that is buried where pieces meet, each of which would push it into the next.
Vec3 riseClear(Probe& probe, Vec3 feet, std::span<const Touch> touches) {
  const auto isInside = [](const Touch& touch) { return touch.gap < 0; };
  const auto isCeiling = [&](const Touch& touch) {
    return isInside(touch) && probe.isWalkable(-touch.normal);
  };
  if (std::ranges::none_of(touches, isInside) || std::ranges::any_of(touches, isCeiling))
    return feet;

  constexpr int kTries = 4;
  const float height = probe.bounds().high.y - probe.bounds().low.y;
  for (int tried = 1; tried <= kTries; ++tried) {
    const float rise = height * static_cast<float>(tried) / kTries;
    if (std::ranges::any_of(probe.around(feet + kUp * rise, 0), isInside)) continue;
    const std::optional<Touch> below = probe.sweep(feet + kUp * rise, -kUp, rise);
    return feet + kUp * (rise - (below ? below->distance : 0));
  }
  return feet;
}

}  // namespace

Surroundings separate(Probe& probe, Surroundings around, float tolerance) {
  auto& [feet, touches] = around;
  const float skin = probe.spec().skin;
  const auto isShort = [&](const Touch& touch) {
    return probe.clearanceOf(touch) - touch.gap > tolerance;
  };
  float margin = kNearbySkins * skin;
  for (int round = 1;; ++round) {
    if (round > 1) touches = probe.around(feet, margin);
    if (round == kMostRounds || std::ranges::none_of(touches, isShort)) return around;

    const std::optional<Vec3> way = wayOut(probe, touches);
    if (!way) return lookAround(probe, riseClear(probe, feet, touches));
    const float distance = length(*way);
    if (distance > margin - skin) {
      margin = distance + kNearbySkins * skin;
      continue;
    }

    feet += *way;
    for (Touch& touch : touches) {
      if (!touch.ground && isShort(touch)) probe.buffers().hits.push_back(touch);
      touch.gap += dot(*way, touch.normal);
    }

    // Planes stand in well for their pieces only near where they were found.
    if (distance <= skin) return around;
    margin = kNearbySkins * skin;
  }
}

}  // namespace keel::detail
