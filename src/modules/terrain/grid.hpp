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
  /// Empty unless the collider can be the first of a terrain.
  static std::optional<Grid> of(const ColliderDesc& first);

  const ColliderDesc& collider() const { return collider_; }
  std::uint32_t columns() const { return columns_; }
  std::uint32_t rows() const { return rows_; }

  float sample(std::uint32_t column, std::uint32_t row) const;
  HeightField field() const;

  /// For a body at `pose`.
  std::optional<TerrainSurface> surfaceAt(const Pose& pose, Vec3 point) const;

 private:
  // In grid space, with the height gained over one column in `slope.x` and one row in `slope.z`.
  struct Facet {
    float height{};
    Vec3 slope{};
  };

  Grid() = default;

  std::optional<Facet> facetIn(std::uint32_t column, std::uint32_t row, double x, double z) const;

  ColliderDesc collider_;
  std::uint32_t columns_{}, rows_{};
  Vec3 span_;  // in the collider's frame: across the grid in X and Z, and of a value of 1 in Y
};

}  // namespace keel::detail
