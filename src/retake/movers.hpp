// The bodies that went far in a step, found by the whole of their paths. The solver's queries know
// only where each ended.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "keel/ids.hpp"
#include "math/bounds.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// Paths in strips across one axis, and within each strip in order along another.
class PathList {
 public:
  void clear() {
    paths_.clear();
    along_ = nullptr;
  }

  void add(BodyId body, const Bounds& bounds) { paths_.push_back({bounds, 0, 0, body}); }

  /// Calls `visit` with each body whose path may pass through `bounds`.
  template <class Visit>
  void forEachNear(const Bounds& bounds, Visit visit) {
    if (paths_.empty()) return;
    if (along_ == nullptr) sort();
    const float from = bounds.low.*along_;
    const std::size_t last = stripAt(bounds.high.*across_);
    for (std::size_t strip = stripAt(bounds.low.*across_ - widest_); strip <= last; ++strip) {
      const std::span paths = pathsOf(strip);
      auto path = std::ranges::upper_bound(paths, bounds.high.*along_, {}, &Path::start);
      while (path != paths.begin() && path[-1].farthestSoFar >= from) {
        --path;
        if (overlaps(path->bounds, bounds)) visit(path->body);
      }
    }
  }

 private:
  static constexpr std::size_t kMostStrips = 32;

  struct Path {
    Bounds bounds;
    float start;
    float farthestSoFar;  // the end of this path, or of one before it in its strip
    BodyId body;
  };

  std::size_t stripAt(float place) const {
    const float strip = (place - origin_) * stripsPerMetre_;
    return strip > 0 ? static_cast<std::size_t>(std::min(strip, float{kMostStrips - 1})) : 0;
  }

  std::span<Path> pathsOf(std::size_t strip) {
    return std::span(sorted_).first(starts_[strip + 1]).subspan(starts_[strip]);
  }

  void sort();

  Vector<Path> paths_, sorted_;
  std::array<std::size_t, kMostStrips + 1> starts_{};
  float Vec3::*along_{};
  float Vec3::*across_{};
  float origin_{}, stripsPerMetre_{};
  float widest_{};  // A path is in the strip where it begins, and reaches no further than this.
};

struct Movers {
  PathList forAll;   ///< Kinematic and swept bodies, which no body may pass.
  PathList forFast;  ///< The rest, which only a fast or a swept body looks for.
};

}  // namespace keel::detail
