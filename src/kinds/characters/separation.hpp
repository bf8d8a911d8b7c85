// Depenetration: moves a character out of what it overlaps, and back to a skin width from what it
// is too near.
#pragma once

#include <algorithm>
#include <span>

#include "kinds/characters/probe.hpp"

namespace keel::detail {

/// The margin of a character's overlap query, in skin widths.
inline constexpr float kNearbySkins = 4;

struct Surroundings {
  Vec3 feet{};
  std::span<Touch> touches{};  ///< The nearby pieces, with their gaps measured at `feet`.
};

/// Finds the pieces within `margin` of the character, or within `kNearbySkins` if that is more.
inline Surroundings findNearby(Probe& probe, Vec3 feet, float margin = 0) {
  return {feet, probe.overlap(feet, std::max(margin, kNearbySkins * probe.spec().skin))};
}

/// Depenetrates the character, unless no gap is too small by more than `tolerance`. The pieces that
/// it had to back away from are added to the move's hits, with no distance.
Surroundings depenetrate(Probe& probe, Surroundings around, float tolerance);

}  // namespace keel::detail
