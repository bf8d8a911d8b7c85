// The exact triangles of the ground in each column of a tile's voxels, which tell a step from a
// slope. Places are in cells, and heights in voxels.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "planar.hpp"

namespace keel::nav::detail {

class GroundPlanes {
 public:
  /// A floor: its cell, and the voxel that is its top.
  struct Place {
    int x, z, top;
  };

  void reset(int side) {
    side_ = side;
    lastCovers_.assign(static_cast<std::size_t>(side) * static_cast<std::size_t>(side), kNone);
    covers_.reserve(2 * lastCovers_.size());
  }

  /// Starts a triangle that faces up.
  void begin(const std::array<Vec3, 3>& corners, Vec2 slope) {
    planes_.push_back(
        {{planOf(corners[0]), planOf(corners[1]), planOf(corners[2])}, corners[0].y, slope});
  }

  /// Notes the triangle's heights in a column, the higher of which is in the voxel `top`.
  void cover(int column, int top, float low, float high) {
    std::uint32_t& last = lastCovers_[static_cast<std::size_t>(column)];
    covers_.push_back({last, static_cast<std::uint32_t>(planes_.size() - 1), top, low, high});
    last = static_cast<std::uint32_t>(covers_.size() - 1);
  }

  /// Returns the height of the step between two floors that are side by side: the sum of the breaks
  /// in the ground from the middle of one to the middle of the other. Unbroken ground has none,
  /// however steep or rough it is.
  float stepBetween(Place a, Place b);

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Plane {
    std::array<Vec2, 3> corners;
    float height;  // at the first corner
    Vec2 slope;
  };

  struct Cover {
    std::uint32_t earlier, plane;
    int top;
    float low, high;
  };

  // Where a triangle is under the line between two floors, which runs from 0 to 1.
  struct Span {
    float heightAt(float place) const { return height + rise * place; }

    float from, to, height, rise;
  };

  Cover surfaceAt(Place place) const;
  void addSpans(Place place, Vec2 start, Vec2 direction, float from);
  const Span* highestAt(float place, float from, float to) const;

  int side_{};
  std::vector<Plane> planes_;
  std::vector<Cover> covers_;
  std::vector<std::uint32_t> lastCovers_;  // by column
  std::vector<Span> spans_;
  std::vector<float> ends_;
};

}  // namespace keel::nav::detail
