#include "kit/spatial/height_grid.hpp"

#include <algorithm>
#include <cmath>

namespace keel::kit {

HeightGrid::HeightGrid(const HeightField& field)
    : columns_(field.columns),
      rows_(field.rows),
      corner_{-field.scale.x / 2, 0, -field.scale.z / 2},
      cell_{field.scale.x / static_cast<float>(columns_ - 1), 0,
            field.scale.z / static_cast<float>(rows_ - 1)},
      heights_(field.heights.begin(), field.heights.end()),
      levels_{{rows_ - 1, columns_ - 1, {}}} {
  for (float& height : heights_) height = height == kHole ? kHole : height * field.scale.y;
  while (levels_.back().rows > 1 || levels_.back().columns > 1) {
    const auto below = static_cast<std::uint32_t>(levels_.size() - 1);
    Level level{(levels_.back().rows + 1) / 2, (levels_.back().columns + 1) / 2, {}};
    level.ranges.reserve(std::size_t{level.rows} * level.columns);
    for (std::uint32_t at = 0; at < level.rows * level.columns; ++at) {
      Range& whole = level.ranges.emplace_back();
      for (std::uint32_t part = 0; part < 4; ++part) {
        const Range range = rangeOf(
            {below, 2 * (at / level.columns) + part / 2, 2 * (at % level.columns) + part % 2});
        whole = {std::min(whole.low, range.low), std::max(whole.high, range.high)};
      }
    }
    levels_.push_back(std::move(level));
  }
}

std::pair<HeightGrid::Node, HeightGrid::Node> HeightGrid::cellsUnder(const Aabb& box) const {
  const auto cellAt = [this](Vec3 point, double rounding) {
    const auto along = [rounding](double offset, double cell, std::uint32_t samples) {
      const double place = offset / cell + rounding * (1 + samples / 1000.0);
      return place > 0 ? static_cast<std::uint32_t>(std::min(place, samples - 2.0)) : 0;
    };
    return Node{0, along(double{point.z} - corner_.z, cell_.z, rows_),
                along(double{point.x} - corner_.x, cell_.x, columns_)};
  };
  return {cellAt(box.low, -1e-3), cellAt(box.high, 1e-3)};
}

HeightGrid::Range HeightGrid::rangeOf(Node node) const {
  const Level& level = levels_[node.level];
  if (node.row >= level.rows || node.column >= level.columns) return {};
  if (node.level > 0) return level.ranges[std::size_t{node.row} * level.columns + node.column];
  Range range;
  for (std::uint32_t corner = 0; corner < 4; ++corner) {
    const float height =
        heights_[std::size_t{node.row + corner / 2} * columns_ + node.column + corner % 2];
    if (height != kHole) range = {std::min(range.low, height), std::max(range.high, height)};
  }
  return range;
}

Aabb HeightGrid::boundsOf(Node node, Range range) const {
  const auto placeOf = [&](std::uint32_t row, std::uint32_t column, float height) {
    return Vec3{
        corner_.x + static_cast<float>(std::min(column << node.level, columns_ - 1)) * cell_.x,
        height, corner_.z + static_cast<float>(std::min(row << node.level, rows_ - 1)) * cell_.z};
  };
  return {placeOf(node.row, node.column, range.low),
          placeOf(node.row + 1, node.column + 1, range.high)};
}

Aabb HeightGrid::bounds() const {
  const Node root{static_cast<std::uint32_t>(levels_.size() - 1), 0, 0};
  const Range range = rangeOf(root);
  return boundsOf(root, range.low <= range.high ? range : Range{0, 0});
}

// Returns the rise along X and along Z. It is vast at a hole.
std::array<float, 2> HeightGrid::gradientOf(std::uint32_t row, std::uint32_t column,
                                            std::uint32_t half) const {
  const float* near = &heights_[std::size_t{row} * columns_ + column];
  const float* far = near + columns_;
  if (half == 0) return {(far[1] - far[0]) / cell_.x, (far[0] - near[0]) / cell_.z};
  return {(near[1] - near[0]) / cell_.x, (far[1] - near[1]) / cell_.z};
}

unsigned HeightGrid::sharpEdges(std::uint32_t index) const {
  constexpr float kGradientAtHole = 1e20F;
  constexpr float kCosFiveDegreesSquared = 0.992404F;
  struct Edge {
    int down, along;  // to the cell across it
    float x, z;       // a direction that crosses it
  };

  // The edges of a cell's first triangle, and then of its second.
  constexpr std::array<Edge, 6> kEdges{
      {{0, -1, -1, 0}, {1, 0, 0, 1}, {0, 0, 1, 0}, {0, 0, -1, 0}, {0, 1, 1, 0}, {-1, 0, 0, -1}}};
  const std::uint32_t row = index / 2 / (columns_ - 1);
  const std::uint32_t column = index / 2 % (columns_ - 1);
  const auto [x, z] = gradientOf(row, column, index % 2);
  const auto isSharp = [&, x = x, z = z](const Edge& edge) {
    const std::uint32_t otherRow = row + static_cast<std::uint32_t>(edge.down);
    const std::uint32_t otherColumn = column + static_cast<std::uint32_t>(edge.along);
    if (otherRow >= rows_ - 1 || otherColumn >= columns_ - 1) return true;
    const auto [otherX, otherZ] = gradientOf(otherRow, otherColumn, 1 - index % 2);
    if (!(std::abs(otherX) + std::abs(otherZ) < kGradientAtHole)) return true;
    const float agreement = 1 + x * otherX + z * otherZ;
    const float most = (1 + x * x + z * z) * (1 + otherX * otherX + otherZ * otherZ);
    return (otherX - x) * edge.x + (otherZ - z) * edge.z < 0 &&
           agreement * std::abs(agreement) < kCosFiveDegreesSquared * most;
  };
  unsigned sharp = 0;
  for (unsigned edge = 0; edge < 3; ++edge)
    sharp |= isSharp(kEdges[3 * (index % 2) + edge]) ? 1U << edge : 0;
  return sharp;
}

}  // namespace keel::kit
