// A seeded game: a busy scene, and edits of every kind that the adapter declares. What an edit does
// depends only on its seed and the world, so it can be made again after a rollback.
#pragma once

#include <cstdint>

#include "keel/keel.hpp"

namespace keel::conformance {

inline constexpr float kDt = 1.0F / 60;
inline constexpr float kG = 9.81F;

/// Some edits are refused, or warned of, so these worlds drop their diagnostics.
WorldOptions playOptions(Dimension dimension);

/// A floor, a stack that is asleep, loose bodies, a chain, a sensor, a lift and characters.
void buildPlayground(PhysicsWorld& world);

/// Makes up to three edits, and moves the characters.
void playInput(PhysicsWorld& world, std::uint64_t seed);

}  // namespace keel::conformance
