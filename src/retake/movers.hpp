// The bodies that went far in a step, found by the whole of their paths. The solver's queries know
// only where each ended.
#pragma once

#include <algorithm>

#include "keel/ids.hpp"
#include "math/bounds.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// Paths in order along one axis.
class PathList {
 public:
  void clear() {
    paths_.clear();
    axis_ = nullptr;
  }

  void add(BodyId body, const Bounds& bounds) { paths_.push_back({bounds, 0, 0, body}); }

  /// Calls `visit` with each body whose path may pass through `bounds`.
  template <class Visit>
  void forEachNear(const Bounds& bounds, Visit visit) {
    if (paths_.empty()) return;
    if (axis_ == nullptr) sort();
    const float from = bounds.low.*axis_;
    auto path = std::ranges::upper_bound(paths_, bounds.high.*axis_, {}, &Path::start);
    while (path != paths_.begin() && path[-1].farthestSoFar >= from) {
      --path;
      const Vec3 apart = greater(path->bounds.low - bounds.high, bounds.low - path->bounds.high);
      if (std::max({apart.x, apart.y, apart.z}) <= 0) visit(path->body);
    }
  }

 private:
  struct Path {
    Bounds bounds;
    float start;
    float farthestSoFar;  // the end of this path, or of one before it
    BodyId body;
  };

  void sort();

  Vector<Path> paths_;
  float Vec3::*axis_{};
};

struct Movers {
  PathList forAll;   ///< Kinematic and swept bodies, which no body may pass.
  PathList forFast;  ///< The rest, which only a fast or a swept body looks for.
};

}  // namespace keel::detail
