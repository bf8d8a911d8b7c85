// A terrain's samples, read in place from its first collider, the same way in 2D and 3D.
//
// Grid space has a sample's column as X, its value as Y and its row as Z.
#pragma once

#include <cstdint>
#include <optional>

#include "keel/terrain.hpp"

namespace keel::detail {

class Grid {
 public:
  /// Returns the collider's grid, or nothing if the collider cannot be the first of a terrain.
  static std::optional<Grid> of(const ColliderDesc& first);

  const ColliderDesc& collider() const { return collider_; }
  std::uint32_t columns() const { return columns_; }
  std::uint32_t rows() const { return rows_; }

  float sample(std::uint32_t column, std::uint32_t row) const;
  HeightField field() const;

  /// Returns the ground above or below `point`, for a terrain body at `pose`.
  std::optional<TerrainSurface> surfaceAt(const Pose& pose, Vec3 point) const;

 private:
  // A triangle's height and slope in grid space. `slope.x` is the height gained over one column,
  // and `slope.z` over one row.
  struct Facet {
    float height{};
    Vec3 slope{};
  };

  Grid() = default;

  std::optional<Facet> facetIn(std::uint32_t column, std::uint32_t row, double x, double z) const;

  ColliderDesc collider_;
  std::uint32_t columns_{}, rows_{};
  // In the collider's frame: the grid's size in X and Z, and the height of a value of 1 in Y.
  Vec3 span_;
};

}  // namespace keel::detail
