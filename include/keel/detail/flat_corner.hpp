// The corners of a polygon that a solver cannot be given.
#pragma once

#include "keel/detail/inline.hpp"

namespace keel::detail {

/// Returns whether two faces are so nearly in line that a solver cannot tell which a body is on.
/// `before` and `after` are their lengths in metres, and `product` is their dot product.
KEEL_INLINE bool isFlatCorner(double before, double after, double product) {
  constexpr double kFlat = 0.9995;     // a cosine
  constexpr double kShortFace = 0.04;  // the margin of a solver's clipping covers a shorter face
  return (before > kShortFace || after > kShortFace) && product > kFlat * before * after;
}

}  // namespace keel::detail
