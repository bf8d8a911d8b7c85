// Turns a shape as authored into what solvers and the core work with.
#pragma once

#include <cstdint>
#include <optional>

#include "keel/math.hpp"
#include "keel/shapes.hpp"
#include "keel/solver/records.hpp"
#include "math/bounds.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// A checked and scaled shape, in SI units and in the frame of `solver`.
struct PreparedShape {
  SolverShape solver;

  /// The rotation from the frame of `solver` to the authored shape's. A cone mirrored in Y becomes
  /// a cone turned upside down.
  Quat turn;

  Bounds bounds;  ///< The bounds have no depth in 2D.

  /// About how far a solid's surface is from its centre, where that is least. 0 if it is hollow.
  float thickness{};

  std::uint8_t highestMaterial{};  ///< The greatest index that its pieces have into `materials`.
};

/// A world's units and size limit for shapes. The dimension comes from the checker.
struct ShapeRules {
  float metersPerLength{1};
  float smallestFeature{};  ///< In metres.
};

/// Checks the fields `shape` and `scale`, and applies the scale and the units. Returns nothing if a
/// check fails. The function depends only on its arguments, is safe on any thread, and allocates
/// only the first time that it sees a shape with points at a scale.
std::optional<PreparedShape> prepareShape(const Shape& shape, Vec3 scale, const ShapeRules& rules,
                                          Checker& check);

/// Maps the index of a piece that a solver hit to its authored index. The two differ for an outline
/// with repeated points, for a tile map and for a concave polygon.
std::uint32_t authoredPiece(const Shape& authored, const PreparedShape& prepared,
                            std::uint32_t piece);

/// Returns the index into `ColliderDesc::materials` of an authored shape's piece. It is 0 for a
/// piece that the shape lacks.
std::uint8_t materialIndexOf(const Shape& authored, std::uint32_t piece);

/// The greatest `dot(point, direction)` over the points of a shape that is not hollow.
float extentAlong(const Shape& geometry, Vec3 direction);

/// Returns the convex solids that make up a canonical solid: its parts, or else itself.
inline std::span<const Shape> solidsIn(const Shape& geometry) {
  const bool mayHaveParts =
      geometry.type() == ShapeType::Polygon || geometry.type() == ShapeType::ConvexParts;
  return mayHaveParts && !convexPartsOf(geometry).empty() ? convexPartsOf(geometry)
                                                          : std::span(&geometry, 1);
}

inline bool isConcave(const Shape& geometry) { return solidsIn(geometry).data() != &geometry; }

}  // namespace keel::detail
