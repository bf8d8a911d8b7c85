// The exact planes of the ground in each column of a tile's voxels. Places are in cells, and
// heights in voxels.
#pragma once

#include <algorithm>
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

  /// Notes the triangle's heights in a column, the higher of which is in the voxel `top`.
  void cover(int column, int top, float low, float high) {
    std::uint32_t& last = lastCovers_[static_cast<std::size_t>(column)];
    covers_.push_back({last, static_cast<std::uint32_t>(planes_.size() - 1), top, low, high});
    last = static_cast<std::uint32_t>(covers_.size() - 1);
  }

  /// Returns the height of the step between two floors that are side by side. There is none if
  /// their heights overlap, as on any ground that is unbroken, however rough.
  float stepBetween(Place a, Place b) const {
    const Cover first = surfaceAt(a);
    const Cover second = surfaceAt(b);
    if (first.low <= second.high + kSeam && second.low <= first.high + kSeam) return 0;
    const Vec2 between{static_cast<float>(a.x + b.x + 1) / 2,
                       static_cast<float>(a.z + b.z + 1) / 2};
    const auto heightOf = [&](const Cover& surface) {
      const Plane& plane = planes_[surface.plane];
      return std::clamp(plane.height + along(plane.slope, between), surface.low, surface.high);
    };
    return std::abs(heightOf(first) - heightOf(second));
  }

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;
  static constexpr float kSeam = 0.1F;

  struct Plane {
    float height;
    Vec2 slope;
  };

  struct Cover {
    std::uint32_t earlier, plane;
    int top;
    float low, high;
  };

  // Returns the floor's highest triangle, with the lowest height of those that join on to it.
  Cover surfaceAt(Place place) const {
    const int column = place.z * side_ + place.x;
    const std::uint32_t last = lastCovers_[static_cast<std::size_t>(column)];
    Cover surface = covers_[last];
    for (std::uint32_t at = last; at != kNone; at = covers_[at].earlier) {
      const Cover& each = covers_[at];
      if (each.top <= place.top && (surface.top > place.top || each.high > surface.high))
        surface = each;
    }
    for (float before = kInfinity; surface.low < before;) {
      before = surface.low;
      for (std::uint32_t at = last; at != kNone; at = covers_[at].earlier) {
        if (covers_[at].high + kSeam >= surface.low)
          surface.low = std::min(surface.low, covers_[at].low);
      }
    }
    return surface;
  }

  int side_{};
  std::vector<Plane> planes_;
  std::vector<Cover> covers_;
  std::vector<std::uint32_t> lastCovers_;  // by column
};

}  // namespace keel::nav::detail
