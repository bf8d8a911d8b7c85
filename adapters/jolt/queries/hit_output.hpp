// Hands a query's hits to the core's sink, and keeps Jolt's search to what the sink still wants.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>

#include "jolt/common/solver.hpp"
#include "keel/solver/queries.hpp"

namespace keel::jolt {

// Jolt leaves out what lies exactly at the end of a search, so each goes this much further.
inline constexpr float kOvershoot = 1e-3F;
inline float justPast(float distance) { return distance * (1 + 1e-5F) + kOvershoot; }

// Wraps the core's sink, and tracks the distance within which it still wants hits.
class HitOutput {
 public:
  HitOutput(HitSink& sink, float maxDistance) : sink_(sink), most_(maxDistance), wanted_(most_) {}

  bool done() const { return wanted_ < 0; }
  float wanted() const { return wanted_; }
  bool accepts(ColliderId collider) { return !done() && sink_.accepts(collider); }

  void add(SolverHit hit) {
    // A hit at the very end of a cast must not be lost to rounding.
    if (hit.distance <= most_ * (1 + 4e-7F)) hit.distance = std::min(hit.distance, most_);
    if (hit.distance <= wanted_) wanted_ = std::min(wanted_, sink_.add(hit));
  }

  // Shortens a Jolt search to the hits that are still wanted. The search's fractions run over
  // `length` from `start`.
  template <class Search>
  void limit(Search& search, float start, float length) const {
    const float fraction = (justPast(wanted_) - start) / length;
    if (done() || fraction <= 0) {
      search.ForceEarlyOut();
    } else if (fraction < search.GetEarlyOutFraction()) {
      search.UpdateEarlyOutFraction(fraction);
    }
  }

 private:
  HitSink& sink_;
  float most_, wanted_;
};

// The part of a cast that one body needs. Jolt 5.5 measures in fractions of a vector and squares
// it, so it misses or blurs what is small beside the cast.
struct CastInterval {
  float start, length;
};

inline std::optional<CastInterval> intervalThrough(JPH::AABox bounds, JPH::Vec3Arg origin,
                                                   JPH::Vec3Arg direction, float maxDistance) {
  bounds.ExpandBy(JPH::Vec3::sReplicate(kOvershoot));
  float entry{};
  float exit{};
  JPH::RayAABox(origin, JPH::RayInvDirection(direction), bounds.mMin, bounds.mMax, entry, exit);
  if (entry > exit || exit < 0 || entry > justPast(maxDistance)) return std::nullopt;

  // Whole metres and a power of two add no rounding, so that equal distances stay equal.
  constexpr float kFar = 16;
  const float size = bounds.GetSize().ReduceMax();
  const float start = entry > kFar * size ? std::floor(entry * (1 - 1e-5F) - size) : 0;
  const float needed = justPast(std::min(exit, maxDistance)) - start;
  constexpr std::uint32_t kMantissa = (1U << 23) - 1;
  return CastInterval{
      start, std::bit_cast<float>((std::bit_cast<std::uint32_t>(needed) + kMantissa) & ~kMantissa)};
}

// The length of a cast in the broad phase. Nothing is further away than this.
inline float broadPhaseLength(float maxDistance) { return justPast(std::min(maxDistance, 1e12F)); }

}  // namespace keel::jolt
