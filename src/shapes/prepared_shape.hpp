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

/// Everything here is in SI units, in the frame of `solver`.
struct PreparedShape {
  SolverShape solver;

  /// Turns that frame into the authored shape's. A cone mirrored in Y is a cone turned over.
  Quat turn;

  Bounds bounds;  ///< With no depth in 2D.
};

/// What a world asks of shapes. Its dimension is the checker's.
struct ShapeRules {
  float metersPerLength{1};
  float smallestFeature{};  ///< In metres.
};

/// Checks the fields `shape` and `scale`, and applies the scale and the units. Empty if `check`
/// failed. It depends on nothing but its arguments, is safe on any thread, and allocates only the
/// first time that it sees a shape with points at a scale.
std::optional<PreparedShape> prepareShape(const Shape& shape, Vec3 scale, const ShapeRules& rules,
                                          Checker& check);

/// The authored index of what a solver hit. It differs for an outline with repeated points.
std::uint32_t authoredPiece(const Shape& authored, const PreparedShape& prepared,
                            std::uint32_t piece);

/// The greatest `dot(point, direction)` over the points of a shape that is not hollow.
float extentAlong(const SolverShape& shape, Vec3 direction);

}  // namespace keel::detail
