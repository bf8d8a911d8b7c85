#include "retake/movers.hpp"

#include <numeric>

namespace keel::detail {

// The axes are the two along which the paths overlap least.
void PathList::sort() {
  Bounds all;
  Vec3 covered;
  Vec3 widest;
  for (const Path& path : paths_) {
    all = merged(all, path.bounds);
    covered += path.bounds.halfExtents();
    widest = greater(widest, path.bounds.high - path.bounds.low);
  }
  std::array axes{&Vec3::x, &Vec3::y, &Vec3::z};
  const auto spreadOn = [&](float Vec3::*axis) { return all.halfExtents().*axis / covered.*axis; };
  std::swap(axes[0], *std::ranges::max_element(axes, {}, spreadOn));
  along_ = axes[0];
  across_ = spreadOn(axes[2]) > spreadOn(axes[1]) ? axes[2] : axes[1];
  origin_ = all.low.*across_;
  widest_ = widest.*across_ * 1.001F + 0.01F;
  stripsPerMetre_ = 1 / std::max(2 * widest_, (all.high.*across_ - origin_) / kMostStrips);

  starts_ = {};
  for (const Path& path : paths_) ++starts_[stripAt(path.bounds.low.*across_) + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::array next = starts_;
  sorted_.reserve(paths_.capacity());
  sorted_.resize(paths_.size());
  for (Path& path : paths_) {
    path.start = path.bounds.low.*along_;
    sorted_[next[stripAt(path.bounds.low.*across_)]++] = path;
  }
  for (std::size_t strip = 0; strip < kMostStrips; ++strip) {
    std::ranges::sort(pathsOf(strip), {},
                      [](const Path& path) { return std::pair(path.start, path.body); });
    float farthest = -kInfinity;
    for (Path& path : pathsOf(strip))
      path.farthestSoFar = farthest = std::max(farthest, path.bounds.high.*along_);
  }
}

}  // namespace keel::detail
