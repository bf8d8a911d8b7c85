// A height field's triangles at their exact heights, and a tree of boxes that finds them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "keel/shapes.hpp"
#include "keel/solver/memory.hpp"

namespace keel::kit {

/// Triangles are numbered as `SolverHit::triangle` says, and wound counter-clockwise from above.
class HeightGrid {
 public:
  using Triangle = std::array<Vec3, 3>;

  explicit HeightGrid(const HeightField& field);

  std::uint32_t triangleCount() const { return 2 * (columns_ - 1) * (rows_ - 1); }
  Aabb bounds() const;

  /// Returns nothing for a triangle at a hole.
  std::optional<Triangle> triangle(std::uint32_t index) const {
    const std::uint32_t row = index / 2 / (columns_ - 1);
    const std::uint32_t column = index / 2 % (columns_ - 1);
    const Vec3 first = sample(row, column);
    const Vec3 across = sample(row + 1, column + 1);
    const Vec3 side = index % 2 == 0 ? sample(row + 1, column) : sample(row, column + 1);
    if (std::max({first.y, across.y, side.y}) == kHole) return std::nullopt;
    return index % 2 == 0 ? Triangle{first, side, across} : Triangle{first, across, side};
  }

  /// Returns a bit for each edge of a triangle that is a rim, or a ridge of over 5 degrees.
  unsigned sharpEdges(std::uint32_t index) const;

  /// Calls `visit(index, triangle)` for the triangles of each box for which `rank` is below
  /// `limit()`, the boxes with the lower ranks first. No box that is clear of `within` may have
  /// such a rank, so a short search can start near the leaves.
  template <class Rank, class Limit, class Visit>
  void search(const Aabb& within, const Rank& rank, const Limit& limit, const Visit& visit) const;

  /// Calls `visit(index, triangle)` for each triangle whose bounds meet the box, until `isDone()`.
  template <class IsDone, class Visit>
  void forEachIn(const Aabb& box, const IsDone& isDone, const Visit& visit) const;

 private:
  struct Range {
    float low{kInfinity}, high{-kInfinity};
  };

  // A square of cells that is two to the power of `level` across.
  struct Node {
    std::uint32_t level, row, column;
  };

  struct Level {
    std::uint32_t rows, columns;
    detail::Vector<Range> ranges;  // none in the first level, whose nodes are cells
  };

  Vec3 sample(std::uint32_t row, std::uint32_t column) const {
    return {corner_.x + static_cast<float>(column) * cell_.x,
            heights_[std::size_t{row} * columns_ + column],
            corner_.z + static_cast<float>(row) * cell_.z};
  }
  /// Returns the first and the last cell under the box.
  std::pair<Node, Node> cellsUnder(const Aabb& box) const;
  std::array<float, 2> gradientOf(std::uint32_t row, std::uint32_t column,
                                  std::uint32_t half) const;
  Range rangeOf(Node node) const;
  Aabb boundsOf(Node node, Range range) const;

  std::uint32_t columns_, rows_;
  Vec3 corner_, cell_;
  detail::Vector<float> heights_;
  detail::Vector<Level> levels_;
};

template <class Rank, class Limit, class Visit>
void HeightGrid::search(const Aabb& within, const Rank& rank, const Limit& limit,
                        const Visit& visit) const {
  std::array<std::pair<float, Node>, 100> waiting;  // three for each level, and one more
  std::size_t count = 0;
  const auto offer = [&](Node node, std::size_t firstSibling) {
    const Range range = rangeOf(node);
    if (range.low > range.high) return;
    const float own = rank(boundsOf(node, range));
    if (!(own < limit())) return;
    std::size_t place = count++;
    for (; place > firstSibling && waiting[place - 1].first < own; --place)
      waiting[place] = waiting[place - 1];
    waiting[place] = {own, node};
  };
  auto [first, last] = cellsUnder(within);
  while (last.row - first.row > 1 || last.column - first.column > 1) {
    first = {first.level + 1, first.row / 2, first.column / 2};
    last = {first.level, last.row / 2, last.column / 2};
  }
  for (std::uint32_t row = first.row; row <= last.row; ++row) {
    for (std::uint32_t column = first.column; column <= last.column; ++column)
      offer({first.level, row, column}, 0);
  }
  while (count > 0) {
    const auto [own, node] = waiting[--count];
    if (!(own < limit())) continue;
    const std::size_t firstChild = count;
    for (std::uint32_t part = 0; part < 4 && node.level > 0; ++part)
      offer({node.level - 1, 2 * node.row + part / 2, 2 * node.column + part % 2}, firstChild);
    for (std::uint32_t half = 0; half < 2 && node.level == 0 && own < limit(); ++half) {
      const std::uint32_t index = 2 * (node.row * (columns_ - 1) + node.column) + half;
      if (const std::optional<Triangle> corners = triangle(index)) visit(index, *corners);
    }
  }
}

// Most boxes cover a few cells, which are quicker to visit than to find through the tree.
template <class IsDone, class Visit>
void HeightGrid::forEachIn(const Aabb& box, const IsDone& isDone, const Visit& visit) const {
  constexpr std::uint32_t kFewCells = 8;
  const auto offer = [&](std::uint32_t index, const Triangle& at) {
    if (std::max({at[0].y, at[1].y, at[2].y}) >= box.low.y &&
        std::min({at[0].y, at[1].y, at[2].y}) <= box.high.y && !isDone())
      visit(index, at);
  };
  const auto [first, last] = cellsUnder(box);
  if (last.row - first.row >= kFewCells || last.column - first.column >= kFewCells) {
    const auto misses = [&box](const Aabb& node) {
      const bool meets = node.low.x <= box.high.x && node.low.y <= box.high.y &&
                         node.low.z <= box.high.z && box.low.x <= node.high.x &&
                         box.low.y <= node.high.y && box.low.z <= node.high.z;
      return meets ? 0.0F : 1.0F;
    };
    return search(
        box, misses, [&isDone] { return isDone() ? 0.0F : 1.0F; }, offer);
  }
  for (std::uint32_t row = first.row; row <= last.row; ++row) {
    const std::uint32_t start = row * (columns_ - 1);
    for (std::uint32_t index = 2 * (start + first.column); index < 2 * (start + last.column + 1);
         ++index) {
      if (const std::optional<Triangle> corners = triangle(index)) offer(index, *corners);
    }
  }
}

}  // namespace keel::kit
