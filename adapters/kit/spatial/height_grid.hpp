// A height field's triangles at their exact heights, and a tree of boxes that finds them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "keel/shapes.hpp"

namespace keel::kit {

/// Triangles are numbered as `SolverHit::triangle` says, and wound counter-clockwise from above.
class HeightGrid {
 public:
  using Triangle = std::array<Vec3, 3>;

  explicit HeightGrid(const HeightField& field);

  std::uint32_t triangleCount() const { return 2 * (columns_ - 1) * (rows_ - 1); }
  Aabb bounds() const;

  /// Returns nothing for a triangle at a hole.
  std::optional<Triangle> triangle(std::uint32_t index) const;

  /// Returns the triangle across the edge that begins at one of a triangle's corners, if there is
  /// one.
  std::optional<Triangle> neighbour(std::uint32_t index, std::size_t corner) const;

  /// Calls `visit(index, triangle)` for the triangles of each box for which `rank` is below
  /// `limit()`, the boxes with the lower ranks first.
  template <class Rank, class Limit, class Visit>
  void search(const Rank& rank, const Limit& limit, const Visit& visit) const;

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
    std::vector<Range> ranges;  // none in the first level, whose nodes are cells
  };

  Vec3 sample(std::uint32_t row, std::uint32_t column) const {
    return {corner_.x + static_cast<float>(column) * cell_.x,
            heights_[std::size_t{row} * columns_ + column],
            corner_.z + static_cast<float>(row) * cell_.z};
  }
  Range rangeOf(Node node) const;
  Aabb boundsOf(Node node, Range range) const;

  std::uint32_t columns_, rows_;
  Vec3 corner_, cell_;
  std::vector<float> heights_;
  std::vector<Level> levels_;
};

template <class Rank, class Limit, class Visit>
void HeightGrid::search(const Rank& rank, const Limit& limit, const Visit& visit) const {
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
  offer({static_cast<std::uint32_t>(levels_.size() - 1), 0, 0}, 0);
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

}  // namespace keel::kit
