// Getting a character out of what it overlaps, and back to a skin's width from what it is too near.
#pragma once

#include <algorithm>
#include <span>

#include "kinds/characters/probe.hpp"

namespace keel::detail {

/// How far a character looks around itself, in skins.
inline constexpr float kNearbySkins = 4;

struct Surroundings {
  Vec3 feet{};
  std::span<Touch> touches{};  ///< With the gaps that they have at `feet`.
};

/// At least as far as `kNearbySkins`.
inline Surroundings lookAround(Probe& probe, Vec3 feet, float margin = 0) {
  return {feet, probe.around(feet, std::max(margin, kNearbySkins * probe.spec().skin))};
}

/// It leaves the character alone if no gap is short by more than `tolerance`. What it had to back
/// away from is added to the move's hits, with no distance.
Surroundings separate(Probe& probe, Surroundings around, float tolerance);

}  // namespace keel::detail
