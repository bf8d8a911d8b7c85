// How large things are, and how they are made larger along one axis.
#pragma once

#include <array>

#include "keel/world.hpp"
#include "math/bounds.hpp"

namespace keel::detail::panel {

inline constexpr std::array<Vec3, 3> kAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

Bounds extentOf(const Shape& shape);

/// Returns the bounds of a body's colliders in its own frame, or without any its origin.
Bounds extentOf(const PhysicsWorld& world, BodyId body);

/// Returns the vector with its part along a coordinate axis multiplied by `factor`.
Vec3 stretched(Vec3 vector, Vec3 axis, float factor);

/// Returns the collider made `factor` times as long along a coordinate axis of its body. A simple
/// shape gets new sizes and stays round, and any other a new scale.
ColliderDesc stretched(ColliderDesc collider, Vec3 axis, float factor);

}  // namespace keel::detail::panel
