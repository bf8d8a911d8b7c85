#include "kit/spatial/height_grid.hpp"

#include <algorithm>

namespace keel::kit {

HeightGrid::HeightGrid(const HeightField& field)
    : columns_(field.columns),
      rows_(field.rows),
      corner_{-field.scale.x / 2, 0, -field.scale.z / 2},
      cell_{field.scale.x / static_cast<float>(columns_ - 1), 0,
            field.scale.z / static_cast<float>(rows_ - 1)},
      heights_(field.heights),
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

std::optional<HeightGrid::Triangle> HeightGrid::triangle(std::uint32_t index) const {
  const std::uint32_t row = index / 2 / (columns_ - 1);
  const std::uint32_t column = index / 2 % (columns_ - 1);
  const Vec3 first = sample(row, column);
  const Vec3 across = sample(row + 1, column + 1);
  const Triangle corners = index % 2 == 0 ? Triangle{first, sample(row + 1, column), across}
                                          : Triangle{first, across, sample(row, column + 1)};
  if (std::max({corners[0].y, corners[1].y, corners[2].y}) == kHole) return std::nullopt;
  return corners;
}

std::optional<HeightGrid::Triangle> HeightGrid::neighbour(std::uint32_t index,
                                                          std::size_t corner) const {
  // The rows and columns to the cell across each edge, of a cell's first triangle and of its
  // second.
  constexpr std::array<std::pair<int, int>, 6> kSteps{
      {{0, -1}, {1, 0}, {0, 0}, {0, 0}, {0, 1}, {-1, 0}}};
  const auto [down, along] = kSteps[std::size_t{3} * (index % 2) + corner];
  const std::uint32_t row = index / 2 / (columns_ - 1) + static_cast<std::uint32_t>(down);
  const std::uint32_t column = index / 2 % (columns_ - 1) + static_cast<std::uint32_t>(along);
  if (row >= rows_ - 1 || column >= columns_ - 1) return std::nullopt;
  return triangle(2 * (row * (columns_ - 1) + column) + 1 - index % 2);
}

}  // namespace keel::kit
