// The distance between two convex pieces, or how deep they are in each other. Nothing here
// allocates.
#pragma once

#include "keel/detail/simplex.hpp"
#include "proximity/frame.hpp"
#include "shapes/piece.hpp"

namespace keel::detail {

/// How two pieces stand to each other, in the frame of the first.
struct PieceGap {
  double distance{};  ///< Negative where they overlap.
  Precise normal{};   ///< The direction in which the second moves away from the first.
  Precise onA{}, onB{};
};

struct ConvexPair {
  using Corner = Simplex<Precise>::Corner;

  /// Returns the nearest points. If the pieces overlap, they are one point that both have, and the
  /// distance is only known to be 0 or less.
  PieceGap nearest() const;

  /// Works as `nearest` does, but for pieces that overlap finds the shortest move that parts them.
  /// It leaves out the points.
  PieceGap separation() const;

  /// Returns the farthest point of the second core minus the first.
  Corner support(const Precise& direction) const;

  const Piece &a, &b;
  const PreciseFrame& frame;  ///< The second piece's.
  bool planar;
};

}  // namespace keel::detail
