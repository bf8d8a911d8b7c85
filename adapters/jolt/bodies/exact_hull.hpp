// A convex hull that keeps all of its corners, for when Jolt's own would not.
#pragma once

#include <span>

#include "jolt/common/solver.hpp"

namespace keel::jolt {

/// How far a face may be from flat, as a fraction of the hull's size.
inline constexpr float kHullTolerance = 1e-5F;

/// Jolt collides the convex shapes that it leaves to its users through their support functions.
inline constexpr JPH::EShapeSubType kExactHull = JPH::EShapeSubType::UserConvex8;

JPH::Shape::ShapeResult makeExactHull(const JPH::Array<JPH::Vec3>& points);

/// The faces of a shape of type `kExactHull`, relative to its centre of mass.
std::span<const JPH::Plane> planesOfExactHull(const JPH::Shape& hull);

}  // namespace keel::jolt
