#include "modules/terrain/grid.hpp"

#include <algorithm>
#include <cstddef>

#include "math/bounds.hpp"
#include "math/unit_pose.hpp"
#include "modules/terrain/profile.hpp"

namespace keel::detail {
namespace {

// A tolerance in cells, which keeps a point that was meant to be on a cell's edge from being
// rounded off it.
constexpr double kEdgeTolerance = 1e-4;

struct Cells {
  std::uint32_t first{}, end{};
};

// Returns the one or two cells that contain a coordinate along an axis, or none.
Cells cellsAt(double place, std::uint32_t count) {
  if (place < -kEdgeTolerance || place > count + kEdgeTolerance) return {};
  return {static_cast<std::uint32_t>(std::max(0.0, place - kEdgeTolerance)),
          std::min(count, static_cast<std::uint32_t>(place + kEdgeTolerance) + 1)};
}

}  // namespace

std::optional<Grid> Grid::of(const ColliderDesc& first) {
  Grid grid;
  grid.collider_ = first;
  if (const auto* field = first.shape.as<HeightField>()) {
    grid.columns_ = field->columns;
    grid.rows_ = field->rows;
    grid.span_ = times(field->scale, first.scale);
    return grid;
  }
  grid.columns_ = profileColumns(first);
  grid.rows_ = 1;
  grid.span_ = {-2 * first.offset.position.x, first.scale.y, 1};
  if (grid.columns_ == 0) return std::nullopt;
  return grid;
}

float Grid::sample(std::uint32_t column, std::uint32_t row) const {
  const auto* field = collider_.shape.as<HeightField>();
  return field != nullptr ? field->heights[std::size_t{row} * columns_ + column]
                          : profileSample(collider_, column);
}

HeightField Grid::field() const {
  if (const auto* field = collider_.shape.as<HeightField>()) return *field;
  return {columns_, 1, profileHeights(collider_), span_, profileMaterials(collider_)};
}

// Returns the triangle at `x` and `z`, which are relative to the cell. A cell's triangles meet on
// the diagonal from its first sample.
std::optional<Grid::Facet> Grid::facetIn(std::uint32_t column, std::uint32_t row, double x,
                                         double z) const {
  const std::uint32_t nextRow = std::min(row + 1, rows_ - 1);
  const float first = sample(column, row);
  const float last = sample(column + 1, nextRow);
  if (first == kHole || last == kHole) return std::nullopt;

  const auto facet = [&](float perColumn, float perRow) {
    return Facet{static_cast<float>(first + perColumn * x + perRow * z), {perColumn, 0, perRow}};
  };
  if (const float corner = sample(column + 1, row); corner != kHole && x >= z - kEdgeTolerance) {
    return facet(corner - first, last - corner);
  }
  if (const float corner = sample(column, nextRow); corner != kHole && z >= x - kEdgeTolerance) {
    return facet(last - corner, corner - first);
  }
  return std::nullopt;
}

std::optional<TerrainSurface> Grid::surfaceAt(const Pose& pose, Vec3 point) const {
  const bool planar = rows_ == 1;
  const Pose offset = planar ? Pose{} : collider_.offset;
  const Pose frame = unitPose(pose) * unitPose(offset);
  const Vec3 local = inverse(frame.rotation) * (point - frame.position);
  const std::uint32_t across = columns_ - 1;
  const std::uint32_t along = rows_ - 1;
  const double x = (double{local.x} / span_.x + 0.5) * across;
  const double z = (double{local.z} / span_.z + 0.5) * along;

  const Cells columns = cellsAt(x, across);
  const Cells rows = cellsAt(z, std::max(along, 1U));
  for (std::uint32_t row = rows.first; row < rows.end; ++row) {
    for (std::uint32_t column = columns.first; column < columns.end; ++column) {
      const std::optional<Facet> facet = facetIn(column, row, x - column, z - row);
      if (!facet) continue;
      const Vec3 normal{-facet->slope.x * static_cast<float>(across) / span_.x, 1 / span_.y,
                        -facet->slope.z * static_cast<float>(along) / span_.z};
      return TerrainSurface{frame * Vec3{local.x, facet->height * span_.y, planar ? 0 : local.z},
                            frame.rotation * normalized(normal)};
    }
  }
  return std::nullopt;
}

}  // namespace keel::detail
