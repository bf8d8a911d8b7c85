#include "retake/movers.hpp"

#include <array>

namespace keel::detail {

// The axis is the one along which the paths overlap least.
void PathList::sort() {
  Bounds all;
  Vec3 covered;
  for (const Path& path : paths_) {
    all = merged(all, path.bounds);
    covered += path.bounds.halfExtents();
  }
  const std::array axes{&Vec3::x, &Vec3::y, &Vec3::z};
  axis_ = *std::ranges::max_element(
      axes, {}, [&](float Vec3::*axis) { return all.halfExtents().*axis / covered.*axis; });
  for (Path& path : paths_) path.start = path.bounds.low.*axis_;
  std::ranges::sort(paths_, {}, [](const Path& path) { return std::pair(path.start, path.body); });
  float farthest = -kInfinity;
  for (Path& path : paths_)
    path.farthestSoFar = farthest = std::max(farthest, path.bounds.high.*axis_);
}

}  // namespace keel::detail
