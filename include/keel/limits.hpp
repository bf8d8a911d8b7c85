// The bounds on every input, in SI units. Within them nothing overflows inside a solver, where one
// NaN would spread to its neighbours within the step. A value past them is an InvalidArgument.
#pragma once

#include <cstddef>
#include <cstdint>

namespace keel::limits {

inline constexpr float kMaxCoordinate = 1e7F;    ///< m, on each axis of a position.
inline constexpr float kMaxSize = 1e6F;          ///< m, of a shape, an offset or a joint.
inline constexpr float kMaxSpeed = 1e6F;         ///< m/s or rad/s, on each axis.
inline constexpr float kMaxAcceleration = 1e6F;  ///< m/s², on each axis of gravity.
inline constexpr float kMaxEffort = 1e18F;       ///< A force, torque or impulse, on each axis.
inline constexpr float kMinMass = 1e-12F;        ///< kg, authored or derived.
inline constexpr float kMaxMass = 1e15F;         ///< kg, authored or derived.
inline constexpr float kMinInertia = 1e-20F;     ///< kg·m², of each principal moment.
inline constexpr float kMaxInertia = 1e27F;      ///< kg·m², of each principal moment.
inline constexpr float kMaxDensity = 1e12F;      ///< kg/m³, or kg/m² in 2D.
inline constexpr float kMaxFactor = 1e6F;        ///< Friction, damping, a gravity scale, a scale.
inline constexpr float kMinStep = 1e-7F;         ///< s.
inline constexpr float kMaxStep = 60;            ///< s.

/// The greatest distance from the origin, in metres. A step may carry a body past `kMaxCoordinate`,
/// but a body that passes this distance is put back and disabled. An adapter must be able to save
/// and restore any body within twice this distance.
inline constexpr float kMaxDistance = 10 * kMaxCoordinate;

/// The most pairs that a step takes on among solid colliders that were added or moved into a crowd,
/// where each overlaps more than 64 others. About 320 bodies on one spot make this many. A step
/// with more fails with `LimitExceeded`.
inline constexpr unsigned kMaxCrowdedPairs = 50'000;

/// The most corners of a concave `Polygon`, and the most parts of a `ConvexParts`.
inline constexpr unsigned kMaxConcaveCorners = 4096;
inline constexpr unsigned kMaxConvexParts = 1024;

/// The most entries of `ColliderDesc::materials`.
inline constexpr unsigned kMaxColliderMaterials = 256;

/// The most tiles in a `TileMap` or a `TileGrid`, solid or not.
inline constexpr unsigned kMaxTiles = 4096 * 4096;

/// The default of a reader's limit, such as `RestoreOptions::maxPoints`. The limit then grows with
/// the size of the input, so that whatever Keel wrote is within it and a small file still cannot
/// ask for a vast world. Any other value is a fixed limit.
inline constexpr std::size_t kInProportion = SIZE_MAX - 1;

}  // namespace keel::limits
