// The exact planes of the ground in each column of a tile's voxels. Places are in cells, and
// heights in voxels.
#pragma once

#include <cmath>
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

  /// Starts a triangle, whose plane has this height at the origin.
  void begin(float height, Vec2 slope) { planes_.push_back({height, slope}); }

  /// Notes that the triangle reaches `high` in a column, which is in the voxel `top`.
  void cover(int column, int top, float high) {
    std::uint32_t& last = lastCovers_[static_cast<std::size_t>(column)];
    covers_.push_back({last, static_cast<std::uint32_t>(planes_.size() - 1), top, high});
    last = static_cast<std::uint32_t>(covers_.size() - 1);
  }

  /// Returns the height of the step between two floors that are side by side. There is none if
  /// their planes meet within those cells, as at a crease.
  float stepBetween(Place a, Place b) const {
    const Plane& first = planeAt(a);
    const Plane& second = planeAt(b);
    const Vec2 between{static_cast<float>(a.x + b.x + 1) / 2,
                       static_cast<float>(a.z + b.z + 1) / 2};
    const Vec2 bend = first.slope - second.slope;
    const float step = std::abs(first.height - second.height + along(bend, between));
    const float crease =
        std::abs(bend.x) * (a.x == b.x ? 0.5F : 1) + std::abs(bend.z) * (a.z == b.z ? 0.5F : 1);
    constexpr float kSeam = 0.1F;
    return step <= crease + kSeam ? 0 : step;
  }

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Plane {
    float height;
    Vec2 slope;
  };

  struct Cover {
    std::uint32_t earlier, plane;
    int top;
    float high;
  };

  const Plane& planeAt(Place place) const {
    const Cover* highest = nullptr;
    const int column = place.z * side_ + place.x;
    for (std::uint32_t at = lastCovers_[static_cast<std::size_t>(column)]; at != kNone;
         at = covers_[at].earlier) {
      const Cover& each = covers_[at];
      if (highest == nullptr || (highest->top > place.top && each.top <= place.top) ||
          (each.top <= place.top && each.high > highest->high))
        highest = &each;
    }
    return planes_[highest->plane];
  }

  int side_{};
  std::vector<Plane> planes_;
  std::vector<Cover> covers_;
  std::vector<std::uint32_t> lastCovers_;  // by column
};

}  // namespace keel::nav::detail
