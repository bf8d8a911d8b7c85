// A seeded generator of the scenes that games have, with every option left at its default.
#pragma once

#include <cstdint>
#include <vector>

#include "keel/keel.hpp"

namespace keel::physics {

/// A walled arena of flat or hilly ground. In it are props from 2 cm to 20 m across and from 1 to
/// 1,000 kg, and perhaps loaded chains, characters and a car. Nothing overlaps at the start.
struct OrdinaryScene {
  float dt{};
  BodyId ground;
  std::vector<BodyId> props;  ///< Every dynamic body.
  std::vector<Vec3> walks;    ///< The velocity of each of the world's characters.
  VehicleInput driving;
};

/// Fills an empty world in SI units.
OrdinaryScene buildOrdinaryScene(PhysicsWorld& world, std::uint64_t seed);

/// Returns the height of the ground at a point, or nothing outside the arena.
std::optional<float> groundHeight(const PhysicsWorld& world, BodyId ground, Vec3 point);

}  // namespace keel::physics
