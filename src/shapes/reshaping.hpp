// Where two versions of one surface differ, so that an edit disturbs nothing far from there.
#pragma once

#include <optional>

#include "keel/solver/memory.hpp"
#include "math/bounds.hpp"
#include "shapes/prepared_shape.hpp"

namespace keel::detail {

/// The difference between two versions of a surface, in SI units and in the frame of the prepared
/// shapes.
class Reshaping {
 public:
  /// Compares two shapes. Returns nothing unless both are polylines, or are height fields or tile
  /// maps of one grid and scale.
  static std::optional<Reshaping> between(const PreparedShape& before, const PreparedShape& after);

  /// The bounds of every triangle or segment that is in only one version, or nothing if there is
  /// none.
  const std::optional<Bounds>& bounds() const { return bounds_; }

  /// Whether a changed triangle or segment may be in `box`. For a height field, one above or below
  /// the box counts too.
  bool reaches(const Bounds& box) const;

  /// Whether each sample or point has moved only along the shape's own Y, as a terrain's do.
  bool onlyHeightsDiffer() const;

 private:
  Reshaping(const PreparedShape& before, const PreparedShape& after)
      : before_(before.solver), after_(after.solver) {}

  SolverShape before_, after_;
  std::optional<Bounds> bounds_;
  Vector<std::uint32_t> tiles_;  // those of a tile map that differ
};

}  // namespace keel::detail
