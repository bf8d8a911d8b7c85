// Where two versions of one surface differ, so that an edit disturbs nothing far from there.
#pragma once

#include <optional>

#include "math/bounds.hpp"
#include "shapes/prepared_shape.hpp"

namespace keel::detail {

/// Everything here is in SI units, in the frame of the prepared shapes.
class Reshaping {
 public:
  /// Empty unless both are polylines, or height fields of one grid and scale.
  static std::optional<Reshaping> between(const PreparedShape& before, const PreparedShape& after);

  /// Around every triangle or segment that is in only one of the two. Empty if there is none.
  const std::optional<Bounds>& bounds() const { return bounds_; }

  /// Whether one of those may be in `box`. Of a height field, above or below it counts too.
  bool reaches(const Bounds& box) const;

 private:
  Reshaping(const PreparedShape& before, const PreparedShape& after)
      : before_(before.solver), after_(after.solver) {}

  SolverShape before_, after_;
  std::optional<Bounds> bounds_;
};

}  // namespace keel::detail
