// Each piece is convex, so it lies wholly behind its separating plane. A depenetration that
// respects the plane of every piece within its length therefore needs no sweep.
#include "kinds/characters/separation.hpp"

#include "kinds/characters/touch.hpp"

namespace keel::detail {
namespace {

constexpr int kMaxIterations = 8;

// A depenetration may be at most this many times the penetration depth. Two walls that need more
// are as good as parallel.
constexpr float kMaxPushPerDepth = 30;

// The goals of depenetration, tried in this order until there is room for one. The last ones ignore
// moving bodies, so whatever crushes a character passes through it, and does not push it through
// the level.
enum class Goal { SkinInPlace, Skin, Clear, ClearOfUnyielding, ClearOfStatic };

bool isConsidered(const BodyRecord& body, Goal goal) {
  if (goal == Goal::ClearOfStatic) return body.settings->type == BodyType::Static;
  return goal != Goal::ClearOfUnyielding || !body.yields();
}

// Returns a bound that pushes straight up from a walkable slope, and horizontally from a steep one.
// Pushing along the normal would drift down a gentle slope, and climb a steep one.
HalfSpace driftFreeBound(const Probe& probe, const Touch& touch, float depth) {
  const Up up = probe.up();
  if (probe.isWalkable(touch.normal)) return {up.axis, depth / up.heightOf(touch.normal)};
  const float horizontalLength = length(up.horizontal(touch.normal));
  return {up.horizontal(touch.normal) / horizontalLength, depth / horizontalLength};
}

std::optional<Vec3> depenetration(const Probe& probe, std::span<const Touch> touches, Goal goal) {
  Vector<HalfSpace>& bounds = probe.buffers().bounds;
  bounds.clear();
  float maxDepth = 0;
  for (const Touch& touch : touches) {
    if (!isConsidered(probe.bodyOf(touch), goal)) continue;
    float clearance = probe.clearanceOf(touch);
    if (goal >= Goal::Clear) clearance = std::min(clearance, probe.spec().skin / 10);
    const float depth = clearance - touch.gap;
    maxDepth = std::max(maxDepth, depth);
    bounds.push_back({touch.normal, depth});
    if (goal == Goal::SkinInPlace && depth > 0 &&
        probe.up().heightOf(touch.normal) >= kMinGroundNormalUp)
      bounds.push_back(driftFreeBound(probe, touch, depth));
  }
  const std::optional<Vec3> push = nearestWithin(bounds, {});
  return push && length(*push) <= kMaxPushPerDepth * maxDepth ? push : std::nullopt;
}

std::optional<Vec3> depenetration(const Probe& probe, std::span<const Touch> touches) {
  for (const Goal goal :
       {Goal::SkinInPlace, Goal::Skin, Goal::Clear, Goal::ClearOfUnyielding, Goal::ClearOfStatic}) {
    if (const std::optional<Vec3> push = depenetration(probe, touches, goal)) return push;
  }
  return {};
}

// Lifts a character that is buried where pieces meet, each of which would push it into the next.
Vec3 riseClear(Probe& probe, Vec3 feet, std::span<const Touch> touches) {
  const auto isInside = [](const Touch& touch) { return touch.gap < 0; };
  const auto isCeiling = [&](const Touch& touch) {
    return isInside(touch) && probe.isWalkable(-touch.normal);
  };
  if (probe.spec().topDown || std::ranges::none_of(touches, isInside) ||
      std::ranges::any_of(touches, isCeiling))
    return feet;

  constexpr int kTries = 4;
  const Vec3 up = probe.up().axis;
  const float height = 2 * probe.spec().halfHeight;
  for (int tried = 1; tried <= kTries; ++tried) {
    const float rise = height * static_cast<float>(tried) / kTries;
    if (std::ranges::any_of(probe.overlap(feet + up * rise, 0), isInside)) continue;
    const std::optional<Touch> below = probe.sweep(feet + up * rise, -up, rise);
    return feet + up * (rise - (below ? below->distance : 0));
  }
  return feet;
}

}  // namespace

Surroundings depenetrate(Probe& probe, Surroundings around, float tolerance) {
  auto& [feet, touches] = around;
  const float skin = probe.spec().skin;
  const auto isTooClose = [&](const Touch& touch) {
    return probe.clearanceOf(touch) - touch.gap > tolerance;
  };
  float margin = kNearbySkins * skin;
  for (int round = 1;; ++round) {
    if (round > 1) touches = probe.overlap(feet, margin);
    if (round == kMaxIterations || std::ranges::none_of(touches, isTooClose)) return around;

    const std::optional<Vec3> push = depenetration(probe, touches);
    if (!push) return findNearby(probe, riseClear(probe, feet, touches));
    const float distance = length(*push);
    if (distance > margin - skin) {
      margin = distance + kNearbySkins * skin;
      continue;
    }

    feet += *push;
    for (Touch& touch : touches) {
      if (!touch.ground && isTooClose(touch)) probe.buffers().hits.push_back(touch);
      touch.gap += dot(*push, touch.normal);
    }

    // A plane approximates its piece only near where it was found, so a long push needs a new
    // query.
    if (distance <= skin) return around;
    margin = kNearbySkins * skin;
  }
}

}  // namespace keel::detail
