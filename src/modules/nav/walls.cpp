#include "walls.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

namespace keel::nav::detail {
namespace {

// A cell is grown by this much where rounding could put a thing on either side of its edge.
constexpr float kSeam = 0.01F;

// Half a cell's diagonal, and a little more.
constexpr float kHalfDiagonal = 0.73F;

// A blocked column beside a floor, in which to look for what blocks it.
struct Probe {
  FloorId floor{};
  int x{}, z{};
  bool diagonal{};
  bool found{};
};

struct OwnedWall {
  FloorId floor{};
  Wall wall{};
};

// Finds the walls that border each floor.
class WallFinder {
 public:
  WallFinder(const Floors& floors, const Walker& walker)
      : floors_(floors), climb_(walker.climb / kCell), height_(walker.height / kCell) {
    for (FloorId id = 0; id < floors.count(); ++id) {
      const auto& next = floors.all[id].next;
      if (std::max({next[0], next[1], next[2], next[3]}) != kNoFloor) continue;
      for (std::size_t side = 0; side < 4; ++side) {
        if (next[side] == kNoFloor) addProbes(id, side);
      }
    }
    std::ranges::stable_sort(probes_, {}, columnOf);
  }

  std::vector<OwnedWall> find(const TilePlan& tile) && {
    if (probes_.empty()) return {};
    for (const TriangleRef triangle : tile.triangles) {
      Triangle corners = triangle.corners();
      for (Vec3& corner : corners) corner = tile.key.toTile(corner);
      probeWith(corners);
    }
    for (const Probe& probe : probes_) {
      if (!probe.found && !probe.diagonal) addCellSide(probe);
    }
    std::ranges::stable_sort(walls_, {}, &OwnedWall::floor);
    return std::move(walls_);
  }

 private:
  static std::pair<int, int> columnOf(const Probe& probe) { return {probe.z, probe.x}; }

  // A wall at an angle also passes through columns that touch a floor only at a corner.
  void addProbes(FloorId id, std::size_t side) {
    const Floor& floor = floors_.all[id];
    const int x = floor.x + kSideX[side];
    const int z = floor.z + kSideZ[side];
    if (std::min(x, z) < -floors_.border || std::max(x, z) >= kTileCells + floors_.border) return;
    probes_.push_back({id, x, z});
    const std::size_t beside = (side + 1) % 4;
    if (floor.next[beside] == kNoFloor) {
      probes_.push_back({id, x + kSideX[beside], z + kSideZ[beside], true});
    }
  }

  void probeWith(const Triangle& triangle) {
    const Bounds extent = grown(boundsOf(triangle), kSeam);
    const auto cell = [this](float place) {
      const auto border = static_cast<float>(floors_.border);
      return static_cast<int>(std::floor(std::clamp(place, -border - 1, kTileCells + border)));
    };
    const int firstX = cell(extent.low.x);
    const int lastX = cell(extent.high.x);
    for (int z = cell(extent.low.z), lastZ = cell(extent.high.z); z <= lastZ; ++z) {
      auto probe = std::ranges::lower_bound(probes_, std::pair(z, firstX), {}, columnOf);
      for (; probe != probes_.end() && probe->z == z && probe->x <= lastX; ++probe) {
        const float ground = floors_.heightOf(floors_.all[probe->floor].y);
        const float low = ground + climb_ + 2 * kSeam;
        const float high = ground + height_;
        if (extent.high.y > low && extent.low.y < high) addPart(triangle, *probe, low, high);
      }
    }
  }

  // Adds the part of a triangle that is in a probe's column, and between two heights.
  void addPart(const Triangle& triangle, Probe& probe, float low, float high) {
    const auto x = static_cast<float>(probe.x);
    const auto z = static_cast<float>(probe.z);
    part_.assign(triangle.begin(), triangle.end());
    clip(part_, [x](Vec3 v) { return x - kSeam - v.x; });
    clip(part_, [x](Vec3 v) { return v.x - (x + 1 + kSeam); });
    clip(part_, [z](Vec3 v) { return z - kSeam - v.z; });
    clip(part_, [z](Vec3 v) { return v.z - (z + 1 + kSeam); });
    clip(part_, [low](Vec3 v) { return low - v.y; });
    clip(part_, [high](Vec3 v) { return v.y - high; });
    if (part_.empty()) return;
    probe.found = true;

    // Most walls are upright, and so are one segment from above.
    const auto farthestFrom = [this](Vec2 from) {
      return planOf(std::ranges::max(part_, {}, [from](Vec3 v) { return norm(planOf(v) - from); }));
    };
    const Vec2 a = farthestFrom(planOf(part_.front()));
    const Vec2 b = farthestFrom(a);
    if (std::ranges::all_of(part_,
                            [&](Vec3 v) { return std::abs(turn(b - a, planOf(v) - a)) < kSeam; })) {
      walls_.push_back({probe.floor, {a, b, true}});
      return;
    }
    for (std::size_t at = 0; at < part_.size(); ++at) {
      walls_.push_back(
          {probe.floor, {planOf(part_[at]), planOf(part_[(at + 1) % part_.size()]), true}});
    }
  }

  void addCellSide(const Probe& probe) {
    const Floor& floor = floors_.all[probe.floor];
    const Vec2 half =
        Vec2{static_cast<float>(probe.x - floor.x), static_cast<float>(probe.z - floor.z)} * 0.5F;
    const Vec2 middle = floor.center() + half;
    walls_.push_back({probe.floor, {middle - leftOf(half), middle + leftOf(half), false}});
  }

  const Floors& floors_;
  float climb_, height_;
  std::vector<Probe> probes_;  // Row by row.
  std::vector<Vec3> part_;
  std::vector<OwnedWall> walls_;
};

}  // namespace

// The radius is at least a cell, so that two floors with a ledge between them are never both kept.
Walls::Walls(const Floors& floors, const Walker& walker, const TilePlan& tile)
    : floors_(floors),
      radius_(std::max(walker.radius / kCell, 1.05F)),
      reach_(floors.border - 2),
      starts_(floors.all.size() + 1),
      near_(floors.all.size()),
      visits_(static_cast<std::size_t>((2 * reach_ + 1) * (2 * reach_ + 1))) {
  for (const auto& [floor, wall] : WallFinder(floors, walker).find(tile)) {
    walls_.push_back(wall);
    ++starts_[floor + 1];
    if (!near_[floor]) queue_.push_back(floor);
    near_[floor] = true;
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  markNear();
}

// Spreads `near_` from the floors in the queue. A way of steps is up to √2 of the straight one.
void Walls::markNear() {
  std::size_t next = 0;
  for (int steps = 0; steps < reach_ * 3 / 2; ++steps) {
    for (const std::size_t end = queue_.size(); next < end; ++next) {
      for (const FloorId id : floors_.all[queue_[next]].next) {
        if (id == kNoFloor || near_[id]) continue;
        near_[id] = true;
        queue_.push_back(id);
      }
    }
  }
}

// Follows links from the floor, so that the walls of other storeys are left out.
void Walls::gather(FloorId floor) {
  const Floor& middle = floors_.all[floor];
  const auto visit = [&](FloorId id) {
    const int x = floors_.all[id].x - middle.x;
    const int z = floors_.all[id].z - middle.z;
    if (std::max(std::abs(x), std::abs(z)) > reach_) return;
    const int cell = (z + reach_) * (2 * reach_ + 1) + x + reach_;
    if (std::exchange(visits_[static_cast<std::size_t>(cell)], search_) != search_)
      queue_.push_back(id);
  };
  ++search_;
  gathered_.clear();
  queue_.clear();
  visit(floor);
  for (std::size_t next = 0; next < queue_.size();) {
    const FloorId id = queue_[next++];
    for (std::uint32_t at = starts_[id]; at < starts_[id + 1]; ++at)
      gathered_.push_back(walls_[at]);
    for (const FloorId beside : floors_.all[id].next) {
      if (beside != kNoFloor) visit(beside);
    }
  }
}

Walls::Clearance Walls::clearanceAt(Vec2 point) const {
  Clearance nearest;
  for (const Wall& wall : gathered_) {
    const Vec2 away = point - closestOnSegment(point, wall.a, wall.b);
    const float square = along(away, away);
    if (square < nearest.distance) nearest = {away, square, wall.exact};
  }
  return {unit(nearest.away), std::sqrt(nearest.distance), nearest.exact};
}

// Bisects for the point at which the nearest wall changes sides.
Vec2 Walls::centerLineBetween(Vec2 a, Vec2 awayAtA, Vec2 b) const {
  const Vec2 across = awayAtA - clearanceAt(b).away;
  for (int round = 0; round < 7; ++round) {
    const Vec2 middle = (a + b) * 0.5F;
    (along(clearanceAt(middle).away, across) > 0 ? a : b) = middle;
  }
  return (a + b) * 0.5F;
}

// The centre line of a passage crosses each side of the cell at whose ends the nearest walls face
// each other. The character must fit at each crossing, and between them.
bool Walls::isInPassage(Vec2 center) const {
  constexpr float kHalf = 0.5F + kSeam;
  const std::array corners{center + Vec2{-kHalf, -kHalf}, center + Vec2{-kHalf, kHalf},
                           center + Vec2{kHalf, kHalf}, center + Vec2{kHalf, -kHalf}};
  std::array<Vec2, 4> away;
  std::ranges::transform(corners, away.begin(), [this](Vec2 at) { return clearanceAt(at).away; });

  const auto isClear = [this](Vec2 point) {
    return clearanceAt(point).distance >= radius_ - kSeam;
  };
  std::optional<Vec2> previous;
  for (std::size_t at = 0; at < 4; ++at) {
    const std::size_t next = (at + 1) % 4;
    if (along(away[at], away[next]) > -0.05F) continue;
    const Vec2 crossing = centerLineBetween(corners[at], away[at], corners[next]);
    if (!isClear(crossing) || (previous && !isClear((*previous + crossing) * 0.5F))) return false;
    previous = crossing;
  }
  return previous.has_value();
}

bool Walls::fits(FloorId floor) {
  if (!near_[floor]) return true;
  gather(floor);
  const Vec2 center = floors_.all[floor].center();
  const float spare = clearanceAt(center).distance - radius_;
  return spare >= 0 || (spare >= -kHalfDiagonal && isInPassage(center));
}

// After the first move, the point is pushed out of the other wall of a corner.
Brink Walls::brinkNear(FloorId floor, Vec2 corner, float widening) {
  if (!near_[floor]) return {corner};
  gather(floor);

  Clearance clearance = clearanceAt(corner);
  if (clearance.distance > radius_ + 1) return {corner};
  Brink brink{corner, clearance.exact};
  for (int round = 0; round < 4; ++round) {
    brink.point = brink.point + clearance.away * (radius_ - clearance.distance);
    clearance = clearanceAt(brink.point);
    if (clearance.distance > radius_ - kSeam) break;
  }
  const Clearance opposite = clearanceAt(brink.point + clearance.away * 0.5F);
  if (along(opposite.away, clearance.away) < -0.5F)
    brink.point = brink.point - clearance.away * widening;
  return brink;
}

}  // namespace keel::nav::detail
