// Water's lift and drag, in SI units. What `addBuoyancy` works out is kept until the next step
// begins.
#pragma once

#include <array>
#include <optional>

#include "core/world.hpp"

namespace keel::detail {

void forgetBuoyancy(World& world);

/// Adds the water's force to each awake body's command. It comes after every other force.
void addBuoyancy(World& world);

/// Returns whether water pushes any body in this step.
bool anyBuoyancy(const World& world);

/// Returns about how many times more of a sudden push the water takes than the body's mass does.
double gripOfWater(const World& world, BodyId body);

/// One way in which water resists a body that does not move as was foreseen. On top of the force in
/// its command, it gives `resistance * (foreseen - rate)`, where the rate is along the two vectors.
struct WaterRow {
  Vec3 linear{}, angular{};
  double foreseen{}, resistance{};
};
using WaterRows = std::array<WaterRow, 6>;

// These two return nothing for a body that water does not push.

std::optional<WaterRows> waterRowsOf(const World& world, BodyId body);
std::optional<Vec3> velocityBeforeWater(const World& world, BodyId body);

}  // namespace keel::detail
