// The outline is cut into triangles by clipping ears. Lawson's flips then get rid of slivers, and
// neighbours are merged while they stay convex (S. Hertel and K. Mehlhorn, 1983).
#include "shapes/concave_polygon.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>
#include <utility>

#include "keel/detail/flat_corner.hpp"
#include "math/bounds.hpp"
#include "shapes/precise.hpp"

namespace keel::detail {
namespace {

// Positive if the path through the three points turns left.
double turnAt(Vec3 a, Vec3 b, Vec3 c) { return areaNormal(a, b, c).z; }

bool segmentsMeet(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  const auto straddles = [](double one, double other) {
    return std::min(one, other) <= 0 && std::max(one, other) >= 0;
  };
  return overlaps(merged({a, a}, b), merged({c, c}, d)) &&
         straddles(turnAt(a, b, c), turnAt(a, b, d)) && straddles(turnAt(c, d, a), turnAt(c, d, b));
}

// Convex cells that tile the outline. A cell lists indices of corners, counter-clockwise.
class Tiling {
 public:
  explicit Tiling(std::span<const Vec3> ring) : ring_(ring) {}

  bool clipEars() {
    Cell left(ring_.size());
    std::iota(left.begin(), left.end(), 0U);
    for (std::size_t at = 0, failures = 0; left.size() > 2; at = (at + 1) % left.size()) {
      const Cell ear{left[(at + left.size() - 1) % left.size()], left[at],
                     left[(at + 1) % left.size()]};
      if (!isEar(ear, left)) {
        if (++failures > left.size()) return false;
        continue;
      }
      failures = 0;
      cells_.emplace_back();
      assign(cells_.size() - 1, ear);
      left.erase(left.begin() + static_cast<std::ptrdiff_t>(at));
    }
    return true;
  }

  // The number of flips is bounded, since rounding could otherwise undo one for ever.
  void flipSlivers() {
    std::vector<Side> waiting = diagonals();
    for (std::size_t flips = 0; !waiting.empty() && flips < 32 * ring_.size();) {
      const Side side = waiting.back();
      waiting.pop_back();
      const Cell quad = unionAcross(side);
      if (quad.empty() || !isConvex(quad) || !isInCircle(quad)) continue;
      const std::array old{take(side), take({side.second, side.first})};
      assign(old[0], {quad[1], quad[2], quad[3]});
      assign(old[1], {quad[3], quad[0], quad[1]});
      for (std::size_t at = 0; at < 4; ++at) waiting.emplace_back(quad[at], quad[(at + 1) % 4]);
      ++flips;
    }
  }

  void mergeCells() {
    constexpr std::size_t kMostCorners = 8;
    std::vector<Side> longestFirst = diagonals();
    std::ranges::stable_sort(longestFirst, {}, [this](Side side) {
      return -between(ring_[side.first], ring_[side.second]).length();
    });
    for (const Side& side : longestFirst) {
      const Cell both = unionAcross(side);
      if (both.size() > kMostCorners || !isConvex(both) || isFlatAt(both, side.first) ||
          isFlatAt(both, side.second))
        continue;
      cells_[take(side)].clear();
      assign(take({side.second, side.first}), both);
    }
  }

  std::vector<Shape> parts() const {
    std::vector<Shape> shapes;
    for (const Cell& cell : cells_) {
      Polygon part;
      for (const std::uint32_t corner : cell) part.points.push_back(ring_[corner]);
      if (!cell.empty()) shapes.emplace_back(std::move(part));
    }
    return shapes;
  }

 private:
  using Cell = std::vector<std::uint32_t>;
  using Side = std::pair<std::uint32_t, std::uint32_t>;

  double turn(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    return turnAt(ring_[a], ring_[b], ring_[c]);
  }

  bool isEar(const Cell& ear, const Cell& corners) const {
    if (turn(ear[0], ear[1], ear[2]) <= 0) return false;
    const Bounds box = boundsOf(std::array{ring_[ear[0]], ring_[ear[1]], ring_[ear[2]]});
    return std::ranges::none_of(corners, [&](std::uint32_t at) {
      return overlaps(box, {ring_[at], ring_[at]}) && std::ranges::find(ear, at) == ear.end() &&
             turn(ear[0], ear[1], at) >= 0 && turn(ear[1], ear[2], at) >= 0 &&
             turn(ear[2], ear[0], at) >= 0;
    });
  }

  bool isConvex(const Cell& cell) const {
    for (std::size_t at = 0; at < cell.size(); ++at) {
      if (turn(cell[at], cell[(at + 1) % cell.size()], cell[(at + 2) % cell.size()]) <= 0)
        return false;
    }
    return true;
  }

  bool isFlatAt(const Cell& cell, std::uint32_t corner) const {
    const auto at = static_cast<std::size_t>(std::ranges::find(cell, corner) - cell.begin());
    const Precise before =
        between(ring_[cell[(at + cell.size() - 1) % cell.size()]], ring_[corner]);
    const Precise after = between(ring_[corner], ring_[cell[(at + 1) % cell.size()]]);
    return isFlatCorner(before.length(), after.length(), before.dot(after));
  }

  // Whether the last of four corners is inside the circle through the others.
  bool isInCircle(const Cell& quad) const {
    const auto lifted = [&](std::size_t at) {
      const Precise arm = between(ring_[quad[3]], ring_[quad[at]]);
      return Precise{arm.x, arm.y, arm.dot(arm)};
    };
    return lifted(0).dot(lifted(1).cross(lifted(2))) > 0;
  }

  std::vector<Side> diagonals() const {
    std::vector<Side> sides;
    for (const auto& [side, cell] : owners_) {
      if (side.first < side.second && owners_.contains({side.second, side.first}))
        sides.push_back(side);
    }
    return sides;
  }

  // Returns the outline of the cells on both sides, from one of the side's ends. It is empty if the
  // side is not between two cells.
  Cell unionAcross(Side side) const {
    Cell both;
    for (const Side& each : {side, Side{side.second, side.first}}) {
      const auto owner = owners_.find(each);
      if (owner == owners_.end()) return {};
      Cell cell = cells_[owner->second];
      std::rotate(cell.begin(), std::ranges::find(cell, each.second), cell.end());
      both.insert(both.end(), cell.begin(), cell.end() - 1);
    }
    return both;
  }

  // Forgets a side, and returns the cell that had it.
  std::size_t take(Side side) { return owners_.extract(side).mapped(); }

  void assign(std::size_t index, const Cell& cell) {
    cells_[index] = cell;
    for (std::size_t at = 0; at < cell.size(); ++at)
      owners_[{cell[at], cell[(at + 1) % cell.size()]}] = index;
  }

  std::span<const Vec3> ring_;
  std::vector<Cell> cells_;
  std::map<Side, std::size_t> owners_;
};

}  // namespace

std::optional<std::array<std::size_t, 2>> findCrossing(std::span<const Vec3> ring) {
  const std::size_t count = ring.size();
  for (std::size_t first = 0; first < count; ++first) {
    const Vec3 from = ring[first];
    const Vec3 to = ring[(first + 1) % count];
    const Vec3 next = ring[(first + 2) % count];
    if (turnAt(from, to, next) == 0 && between(from, to).dot(between(to, next)) < 0)
      return std::array{first, (first + 1) % count};
    for (std::size_t second = first + 2; second < count - (first == 0 ? 1 : 0); ++second) {
      if (segmentsMeet(from, to, ring[second], ring[second + 1 == count ? 0 : second + 1]))
        return std::array{first, second};
    }
  }
  return std::nullopt;
}

std::vector<Shape> cutIntoConvexParts(std::span<const Vec3> ring) {
  Tiling tiling(ring);
  if (!tiling.clipEars()) return {};
  tiling.flipSlivers();
  tiling.mergeCells();
  return tiling.parts();
}

}  // namespace keel::detail
