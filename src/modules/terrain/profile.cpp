#include "modules/terrain/profile.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace keel::detail {
namespace {

constexpr Vec3 kStartMark{-1, 0};

Polyline recordOf(std::span<const float> heights) {
  Polyline record{{kStartMark}};
  record.points.reserve(heights.size() + 2);
  for (std::size_t column = 0; column < heights.size(); ++column) {
    if (heights[column] == kHole) continue;
    record.points.push_back({static_cast<float>(column), heights[column]});
  }
  record.points.push_back({static_cast<float>(heights.size()), 0});
  return record;
}

std::vector<Polyline> runsOf(std::span<const float> heights) {
  std::vector<Polyline> runs(1);
  for (std::size_t column = 0; column < heights.size(); ++column) {
    if (heights[column] != kHole) {
      runs.back().points.push_back({static_cast<float>(column), heights[column]});
    } else if (!runs.back().points.empty()) {
      runs.emplace_back();
    }
  }
  std::erase_if(runs, [](const Polyline& run) { return run.points.size() < 2; });
  return runs;
}

struct OldRun {
  Collider collider;
  Shape shape;
  bool kept{};

  const Polyline& line() const { return *shape.as<Polyline>(); }
};

// Returns the terrain's existing runs, from left to right.
std::vector<OldRun> oldRunsOf(PhysicsWorld& world, RigidBody terrain) {
  std::vector<OldRun> runs;
  for (const ColliderId id : terrain.colliders().subspan(1)) {
    const Collider collider = world.collider(id);
    const Shape shape = collider.desc().shape;
    if (shape.type() == ShapeType::Polyline) runs.push_back({collider, shape});
  }
  std::ranges::stable_sort(runs, {}, [](const OldRun& run) { return run.line().points.front().x; });
  return runs;
}

// Returns, for each new run, the old run whose collider it takes, or null. Runs that share the most
// ground are paired first, so that as little as possible changes collider.
std::vector<OldRun*> pairRuns(std::vector<OldRun>& before, const std::vector<Polyline>& after) {
  struct Overlap {
    float length;
    std::size_t before, after;
  };
  std::vector<Overlap> overlaps;
  for (std::size_t a = 0, b = 0; a < before.size() && b < after.size();) {
    const std::vector<Vec3>& old = before[a].line().points;
    const std::vector<Vec3>& now = after[b].points;
    const float length =
        std::min(old.back().x, now.back().x) - std::max(old.front().x, now.front().x);
    if (length > 0) overlaps.push_back({length, a, b});
    ++(old.back().x < now.back().x ? a : b);
  }
  std::ranges::stable_sort(overlaps, std::ranges::greater{}, &Overlap::length);

  std::vector<OldRun*> paired(after.size());
  for (const Overlap& overlap : overlaps) {
    if (before[overlap.before].kept || paired[overlap.after] != nullptr) continue;
    before[overlap.before].kept = true;
    paired[overlap.after] = &before[overlap.before];
  }
  return paired;
}

ColliderDesc groundOf(ColliderDesc record) {
  record.filter.groups = std::exchange(record.userData, 0);
  return record;
}

bool sameColumns(const Polyline& a, const Polyline& b) {
  return a.points.front().x == b.points.front().x && a.points.back().x == b.points.back().x;
}

// Ground lifts what lies on it only if it keeps its collider. So a run first takes its new heights
// where it is, and only then gives any part of itself to another.
Result<> raiseInPlace(const OldRun& run, std::span<const float> heights) {
  Polyline line = run.line();
  for (Vec3& point : line.points) {
    const bool onGrid = point.x >= 0 && point.x < static_cast<float>(heights.size());
    const float height = onGrid ? heights[static_cast<std::size_t>(point.x)] : kHole;
    if (height != kHole) point.y = height;
  }
  return line == run.line() ? Result<>() : run.collider.setShape(std::move(line));
}

}  // namespace

std::vector<ColliderDesc> profileColliders(const HeightField& field, ColliderDesc ground) {
  ground.offset.position.x = -field.scale.x / 2;
  ground.scale = {field.scale.x / static_cast<float>(field.columns - 1), field.scale.y, 1};
  std::vector<ColliderDesc> colliders{ground};
  ColliderDesc& record = colliders.front();
  record.shape = recordOf(field.heights);
  record.userData = std::exchange(record.filter.groups, 0);
  for (Polyline& run : runsOf(field.heights)) {
    ground.shape = std::move(run);
    colliders.push_back(ground);
  }
  return colliders;
}

std::uint32_t profileColumns(const ColliderDesc& record) {
  const auto* line = record.shape.as<Polyline>();
  if (line == nullptr || record.filter.groups != 0 || record.offset.position.x >= 0 ||
      line->points.front() != kStartMark) {
    return 0;
  }
  const float columns = line->points.back().x;
  return columns >= 2 && columns <= 0x1p24F ? static_cast<std::uint32_t>(columns) : 0;
}

float profileSample(const ColliderDesc& record, std::uint32_t column) {
  const std::vector<Vec3>& points = record.shape.as<Polyline>()->points;
  const auto x = static_cast<float>(column);
  const auto found = std::partition_point(points.begin(), points.end() - 1,
                                          [x](Vec3 point) { return point.x < x; });
  return found->x == x ? found->y : kHole;
}

std::vector<float> profileHeights(const ColliderDesc& record) {
  const std::vector<Vec3>& points = record.shape.as<Polyline>()->points;
  std::vector<float> heights(profileColumns(record), kHole);
  for (const Vec3 point : points) {
    if (point.x >= 0 && point.x < points.back().x)
      heights[std::min(static_cast<std::size_t>(point.x), heights.size() - 1)] = point.y;
  }
  return heights;
}

// The record is written first. It disturbs nothing, and a world that accepts it has checked every
// value and is open to writes, so only the solver can refuse what follows.
Result<> writeProfile(PhysicsWorld& world, RigidBody terrain, std::span<const float> heights) {
  const Collider record = world.collider(terrain.colliders().front());
  std::vector<OldRun> before = oldRunsOf(world, terrain);
  const std::vector<Polyline> after = runsOf(heights);
  const std::vector<OldRun*> paired = pairRuns(before, after);

  const ColliderDesc oldRecord = record.desc();
  if (Result<> written = record.setShape(recordOf(heights)); !written) return written;

  // A new run copies the settings of an existing one, which the game may have tuned.
  ColliderDesc ground = before.empty() ? groundOf(oldRecord) : before.front().collider.desc();
  std::vector<ColliderDesc> fresh;
  for (std::size_t run = 0; run < after.size(); ++run) {
    if (paired[run] != nullptr) continue;
    ground.shape = after[run];
    fresh.push_back(ground);
  }
  Result<> outcome;
  for (std::size_t run = 0; outcome && run < before.size(); ++run)
    outcome = raiseInPlace(before[run], heights);
  const Result<std::vector<ColliderId>> added =
      outcome ? world.addColliders(terrain, fresh) : outcome.error();
  if (!added) outcome = added.error();
  for (std::size_t run = 0; outcome && run < after.size(); ++run) {
    if (paired[run] == nullptr || sameColumns(paired[run]->line(), after[run])) continue;
    outcome = paired[run]->collider.setShape(after[run]);
  }
  if (!outcome) {
    record.setShape(oldRecord.shape);
    for (const OldRun& run : before) run.collider.setShape(run.shape);
    if (added) world.removeColliders(*added);
    return outcome;
  }

  std::vector<ColliderId> gone;
  for (const OldRun& run : before) {
    if (!run.kept) gone.push_back(run.collider);
  }
  world.removeColliders(gone);
  return {};
}

}  // namespace keel::detail
