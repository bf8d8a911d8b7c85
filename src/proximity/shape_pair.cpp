#include "proximity/shape_pair.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace keel::detail {
namespace {

float diagonalOf(const Bounds& bounds) { return 2 * length(bounds.halfExtents()); }

}  // namespace

double ShapePair::smallerSize() const {
  return std::min(diagonalOf(a_.root().bounds), diagonalOf(b_.root().bounds));
}

double ShapePair::span() const {
  return double{diagonalOf(a_.root().bounds)} + diagonalOf(b_.root().bounds);
}

std::array<ShapePair::Nodes, 2> ShapePair::halvesOf(const Nodes& nodes,
                                                    const PreciseFrame& frame) const {
  const bool splitsA =
      b_.isLeaf(nodes.b) ||
      (!a_.isLeaf(nodes.a) && diagonalOf(nodes.a.bounds) > diagonalOf(nodes.b.bounds));
  const std::array<PieceTree::Node, 2> halves =
      splitsA ? a_.halvesOf(nodes.a) : b_.halvesOf(nodes.b);
  const auto with = [&](const PieceTree::Node& half) {
    return splitsA ? Nodes{half, nodes.b, nodes.placedB}
                   : Nodes{nodes.a, half, frame.place(half.bounds)};
  };
  std::array both{with(halves[0]), with(halves[1])};
  if (both[1].gap() < both[0].gap()) std::swap(both[0], both[1]);
  return both;
}

std::optional<ShapeGap> ShapePair::nearest(double reach, const Precise& shift) const {
  std::optional<ShapeGap> best;
  search(reach, shift, [&](const ConvexPair& pieces, std::uint32_t first, std::uint32_t second) {
    const PieceGap gap = pieces.nearest();
    if (gap.distance > reach ||
        (best && std::tuple(gap.distance, first, second) >
                     std::tuple(best->distance, best->pieceA, best->pieceB)))
      return;
    best = {gap, first, second};
    reach = gap.distance > 0 ? gap.distance : -1;
  });
  return best;
}

}  // namespace keel::detail
