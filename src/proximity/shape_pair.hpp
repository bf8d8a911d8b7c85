// Two prepared shapes of any kind, and the questions about how they stand to each other. The
// answers are in SI units and in the frame of the first shape, and depend on no solver.
#pragma once

#include <optional>

#include "proximity/convex_pair.hpp"
#include "proximity/piece_tree.hpp"

namespace keel::detail {

/// The gap between one piece of each shape.
struct ShapeGap : PieceGap {
  std::uint32_t pieceA{}, pieceB{};
};

class ShapePair {
 public:
  /// The shapes must outlive the pair.
  ShapePair(const PreparedShape& a, const Pose& poseOfA, const PreparedShape& b,
            const Pose& poseOfB, bool planar)
      : a_(a),
        b_(b),
        outer_(PreciseFrame::of(poseOfA)),
        frame_(outer_.toInner(PreciseFrame::of(poseOfB))),
        planar_(planar) {}

  /// The first shape's frame, in the space of the two poses.
  const PreciseFrame& outer() const { return outer_; }
  bool planar() const { return planar_; }

  /// The size of the smaller shape, and the most that the second need move to clear the first.
  double smallerSize() const;
  double span() const;

  /// Returns the nearest pieces within `reach`, with the second shape moved by `shift`. The search
  /// ends at any two that overlap.
  std::optional<ShapeGap> nearest(double reach, const Precise& shift = {}) const;

  /// Calls `visit(ConvexPair, pieceA, pieceB)` for at least every two pieces within `reach`,
  /// roughly nearest first. It may lessen `reach`, and a negative one ends the search.
  template <class Visit>
  void search(const double& reach, const Precise& shift, const Visit& visit) const {
    const PreciseFrame frame = frame_.movedBy(shift);
    descend({a_.root(), b_.root(), frame.place(b_.root().bounds)}, frame, reach, visit);
  }

 private:
  struct Nodes {
    PieceTree::Node a, b;
    Bounds placedB;

    double gap() const { return gapBetweenBounds(a.bounds, placedB); }
  };

  static double gapBetweenBounds(const Bounds& a, const Bounds& b) {
    return toPrecise(greater(greater(a.low - b.high, b.low - a.high), {})).length() * (1 - 1e-6);
  }

  std::array<Nodes, 2> halvesOf(const Nodes& nodes, const PreciseFrame& frame) const;

  template <class Visit>
  void descend(const Nodes& nodes, const PreciseFrame& frame, const double& reach,
               const Visit& visit) const {
    if (nodes.gap() > reach) return;
    if (!a_.isLeaf(nodes.a) || !b_.isLeaf(nodes.b)) {
      for (const Nodes& half : halvesOf(nodes, frame)) descend(half, frame, reach, visit);
      return;
    }
    std::array<PieceTree::PieceBuffer, 2> buffers{};
    const std::span piecesOfB = b_.piecesOf(nodes.b, buffers[1]);
    for (const std::uint32_t first : a_.piecesOf(nodes.a, buffers[0])) {
      const Piece a(a_.shape(), first);
      for (const std::uint32_t second : piecesOfB) {
        const Piece b(b_.shape(), second);
        if (gapBetweenBounds(a.bounds(), frame.place(b.bounds())) <= reach)
          visit(ConvexPair{a, b, frame, planar_}, first, second);
      }
    }
  }

  PieceTree a_, b_;
  PreciseFrame outer_, frame_;
  bool planar_;
};

/// Returns a move of the second shape that parts the two, or nothing if they do not overlap. It
/// goes a hair further than touching. Between convex solids it is the shortest. Otherwise it is the
/// shortest that a search finds, and it leaves one-sided pieces on their solid side.
std::optional<Precise> findWayOut(const ShapePair& pair);

}  // namespace keel::detail
