// What is under the pointer, or inside a box on the screen.
#pragma once

#include <optional>
#include <vector>

#include "projection.hpp"
#include "stage.hpp"

namespace keel::detail::panel {

/// How near the pointer must be to a grip or a mark, in pixels.
inline constexpr float kPickRadius = 7;

struct Pick {
  PanelSelection object{};
  Vec3 point{};
};

/// Returns the body under a pixel: a solid one if there is any, and otherwise a sensor.
std::optional<Pick> pickSurface(PhysicsWorld& world, const Projection& view, Vec3 pixel);

/// Returns a joint or a field whose place is at the pixel, or else the body under it, or else a
/// body that no query finds, such as a disabled one, whose origin is there.
std::optional<Pick> pick(const Stage& stage, const Projection& view, Vec3 pixel);

/// Returns the bodies and fields whose places are between two corners.
std::vector<PanelSelection> pickWithin(const Stage& stage, const Projection& view, Vec3 a, Vec3 b);

}  // namespace keel::detail::panel
