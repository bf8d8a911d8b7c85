#include "outlines.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

namespace keel::nav::detail {
namespace {

constexpr int kTileSteps = kTileCells * kCellSteps;

// How far an outline may stray, in cells: towards an exact wall, away from one, and either way from
// a ledge, whose cells make a staircase of any straight line.
constexpr float kErrorTowardsWall = 0.2F;
constexpr float kErrorFromWall = 0.4F;
constexpr float kErrorAtLedge = 1;

// In a tight passage, each side of the outline is moved out by this many cells, so that the two
// stay apart. Detour joins tiles only by an edge that is 0.16 cells long or more.
constexpr float kWidening = 0.04F;
constexpr float kWideningAtTileEdge = 0.2F;

// One corner of a cell on a region's boundary.
struct TracePoint {
  Corner corner{};
  Brink brink{};
  bool shared{};  // What lies beyond the boundary changes here, so the corner must be kept.
  bool onWall{};  // The boundary from here to the next point has no floor beyond it.
};

Vec2 inCells(Corner corner) {
  return Vec2{static_cast<float>(corner.x), static_cast<float>(corner.z)} * (1.0F / kCellSteps);
}

int signOf(std::int64_t value) { return (value > 0 ? 1 : 0) - (value < 0 ? 1 : 0); }

bool isOnEdge(Corner point, Corner a, Corner b) {
  return doubledArea(a, b, point) == 0 &&
         (point.x - a.x) * (point.x - b.x) + (point.z - a.z) * (point.z - b.z) <= 0;
}

// Returns whether the edge from one corner to the next touches no other, but at its two ends.
bool isEdgeClear(const Outline& outline, std::size_t edge) {
  const std::size_t count = outline.size();
  const std::size_t end = (edge + 1) % count;
  const Corner a = outline[edge];
  const Corner b = outline[end];
  for (std::size_t at = 0; at < count; ++at) {
    const std::size_t next = at + 1 < count ? at + 1 : 0;
    const Corner c = outline[at];
    const Corner d = outline[next];
    if (at == edge) continue;
    if ((at != end && isOnEdge(c, a, b)) || (at != end && isOnEdge(b, c, d)) ||
        (signOf(doubledArea(a, b, c)) * signOf(doubledArea(a, b, d)) < 0 &&
         signOf(doubledArea(c, d, a)) * signOf(doubledArea(c, d, b)) < 0)) {
      return false;
    }
  }
  return true;
}

bool isSimple(const Outline& outline) {
  if (doubledArea(outline) <= 0) return false;
  for (std::size_t edge = 0; edge < outline.size(); ++edge) {
    if (!isEdgeClear(outline, edge)) return false;
  }
  return true;
}

// Douglas and Peucker's simplification, of the points between two that are kept. `errorOf` gives a
// point's distance from a chord as a fraction of what is allowed.
template <class ErrorOf>
void simplify(std::span<const TracePoint> points, const ErrorOf& errorOf,
              std::vector<TracePoint>& kept) {
  std::size_t worst = 0;
  float worstError = 1;
  for (std::size_t at = 1; at + 1 < points.size(); ++at) {
    const float error = errorOf(points[at], points.front(), points.back());
    if (error > worstError) std::tie(worst, worstError) = std::pair(at, error);
  }
  if (worst == 0) return kept.push_back(points.front());
  simplify(points.first(worst + 1), errorOf, kept);
  simplify(points.subspan(worst), errorOf, kept);
}

float errorAtBrink(const TracePoint& point, const TracePoint& first, const TracePoint& last) {
  const Vec2 a = first.brink.point;
  const Vec2 b = last.brink.point;
  const Vec2 offset = point.brink.point - closestOnSegment(point.brink.point, a, b);
  if (!point.brink.exact) return norm(offset) / kErrorAtLedge;
  return norm(offset) / (turn(b - a, offset) > 0 ? kErrorTowardsWall : kErrorFromWall);
}

class Outliner {
 public:
  Outliner(const Floors& floors, const Regions& regions, Walls& walls)
      : floors_(floors), regions_(regions), walls_(walls) {}

  std::vector<Outline> run() && {
    for (RegionId region = 0; region < regions_.count(); ++region) add(trace(region));

    // A corner's way may be barred by one that has yet to move.
    for (int pass = 0; pass < 3; ++pass) {
      for (auto& [key, move] : moves_) advance(move);
    }
    return std::move(outlines_);
  }

 private:
  struct Use {
    std::size_t outline{}, index{};
  };

  struct Move {
    Corner target{};
    std::vector<Use> uses{};
  };

  // Returns a number for what is beyond a side of a floor: a region, a side of the tile, or a wall.
  RegionId beyond(const Floor& floor, std::size_t side) const {
    const FloorId next = floor.next[side];
    if (next == kNoFloor || floors_.all[next].inTile()) return regions_.regionOf(next);
    return kNoRegion - 1 - static_cast<RegionId>(side);
  }

  // Returns the corner at which a side of a floor ends. It is as high as the highest of the tile's
  // floors round it, so that all of those agree.
  Corner cornerAfter(const Floor& floor, std::size_t side) const {
    const std::size_t other = (side + 1) % 4;
    Corner corner{(floor.x + (side == 1 || side == 2 ? 1 : 0)) * kCellSteps,
                  (floor.z + (side < 2 ? 1 : 0)) * kCellSteps, floor.y};
    for (const FloorId id :
         {floor.next[side], floor.next[other], floors_.diagonal(floor, side, other)}) {
      if (id == kNoFloor || !floors_.all[id].inTile()) continue;
      corner.y = std::max<int>(corner.y, floors_.all[id].y);
    }
    return corner;
  }

  // Walks round a region. The result begins and ends with the same point.
  std::vector<TracePoint> trace(RegionId region) {
    std::vector<TracePoint> points;
    const FloorId start = regions_.firstFloorOf(region);
    FloorId id = start;
    std::size_t side = 0;
    std::vector<std::pair<FloorId, RegionId>> edges;
    do {
      const Floor& floor = floors_.all[id];
      if (const RegionId other = beyond(floor, side); other == region) {
        id = floor.next[side];
        side = (side + 3) % 4;
      } else {
        points.push_back({cornerAfter(floor, side)});
        edges.emplace_back(id, other);
        side = (side + 1) % 4;
      }
    } while (id != start || side != 0);

    for (std::size_t at = 0; at < points.size(); ++at) {
      TracePoint& point = points[at];
      const auto [floor, before] = edges[at];
      const RegionId after = edges[(at + 1) % edges.size()].second;
      point.shared = before != after;
      point.onWall = after == kNoRegion;
      point.brink = {inCells(point.corner)};
      if (before != kNoRegion && !point.onWall) continue;
      const bool atTileEdge = point.corner.x % kTileSteps == 0 || point.corner.z % kTileSteps == 0;
      point.brink =
          walls_.brinkNear(floor, point.brink.point, atTileEdge ? kWideningAtTileEdge : kWidening);
    }
    const auto first = std::ranges::find(points, true, &TracePoint::shared);
    std::rotate(points.begin(), first, points.end());
    points.push_back(points.front());
    return points;
  }

  template <class ErrorOf>
  static std::vector<TracePoint> simplified(std::span<const TracePoint> points,
                                            const ErrorOf& errorOf) {
    std::vector<TracePoint> kept;
    for (std::size_t first = 0, last = 1; last < points.size(); ++last) {
      if (!points[last].shared && last + 1 < points.size()) continue;
      if (points[first].onWall) {
        simplify(points.subspan(first, last - first + 1), errorOf, kept);
      } else {
        kept.push_back(points[first]);
      }
      first = last;
    }
    return kept;
  }

  // If the outline crosses itself, it is made to follow the cells ever more closely. At the last
  // tolerance it is their boundary, which cannot.
  void add(const std::vector<TracePoint>& points) {
    std::vector<TracePoint> kept;
    Outline outline;
    for (const float tolerance : {kInfinity, 1.0F, 0.5F, 1e-3F}) {
      kept =
          simplified(points, [tolerance](const auto& point, const auto& first, const auto& last) {
            const Vec2 at = inCells(point.corner);
            const Vec2 closest = closestOnSegment(at, inCells(first.corner), inCells(last.corner));
            return std::max(errorAtBrink(point, first, last), norm(at - closest) / tolerance);
          });
      outline.resize(kept.size());
      std::ranges::transform(kept, outline.begin(), &TracePoint::corner);
      if (isSimple(outline)) break;
    }
    for (std::size_t at = 0; at < kept.size(); ++at) {
      const Corner corner = outline[at];
      Move& move = moves_[{corner.z, corner.x, corner.y}];
      if (move.uses.empty() || kept[at].brink.point != inCells(corner))
        move.target = targetOf(kept[at]);
      move.uses.push_back({outlines_.size(), at});
    }
    outlines_.push_back(std::move(outline));
  }

  // A corner on the edge of the tile stays on it, and any other stays off it.
  static Corner targetOf(const TracePoint& point) {
    const auto axis = [](int from, float to) {
      if (from == 0 || from == kTileSteps) return from;
      return std::clamp(static_cast<int>(std::lround(to * kCellSteps)), 2, kTileSteps - 2);
    };
    return {axis(point.corner.x, point.brink.point.x), axis(point.corner.z, point.brink.point.z),
            point.corner.y};
  }

  // Moves a corner to its target, or failing that half of the way.
  void advance(const Move& move) {
    const Corner from = outlines_[move.uses.front().outline][move.uses.front().index];
    if (from == move.target) return;
    const Corner halfway{(from.x + move.target.x) / 2, (from.z + move.target.z) / 2, from.y};
    const auto staysSimple = [this](Use use) {
      const Outline& outline = outlines_[use.outline];
      return isEdgeClear(outline, use.index) &&
             isEdgeClear(outline, (use.index + outline.size() - 1) % outline.size()) &&
             doubledArea(outline) > 0;
    };
    for (const Corner to : {move.target, halfway, from}) {
      for (const Use use : move.uses) outlines_[use.outline][use.index] = to;
      if (std::ranges::all_of(move.uses, staysSimple)) return;
    }
  }

  const Floors& floors_;
  const Regions& regions_;
  Walls& walls_;
  std::vector<Outline> outlines_;
  std::map<std::tuple<int, int, int>, Move> moves_;  // By where each corner began.
};

}  // namespace

std::int64_t doubledArea(const Outline& outline) {
  std::int64_t sum = 0;
  for (std::size_t at = 2; at < outline.size(); ++at) {
    sum += doubledArea(outline[0], outline[at - 1], outline[at]);
  }
  return sum;
}

std::vector<Outline> outlineRegions(const Floors& floors, const Regions& regions, Walls& walls) {
  return Outliner(floors, regions, walls).run();
}

}  // namespace keel::nav::detail
