#include "modules/terrain/profile.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

namespace keel::detail {
namespace {

constexpr Vec3 kStartMark{-1, 0};

// A segment of the record has the material of the cell that it begins in. So that every cell keeps
// one, a record with materials has a point halfway across each cell that begins with a hole.
Polyline recordOf(const HeightField& field) {
  Polyline record{{kStartMark}};
  record.points.reserve(field.columns + 2);
  for (std::size_t column = 0; column < field.columns; ++column) {
    if (field.heights[column] != kHole) {
      record.points.push_back({static_cast<float>(column), field.heights[column]});
    } else if (!field.materials.empty()) {
      record.points.push_back({static_cast<float>(column) + 0.5F, 0});
    }
  }
  record.points.push_back({static_cast<float>(field.columns), 0});
  if (field.materials.empty()) return record;
  record.materials.resize(field.columns + 1);
  std::ranges::copy(field.materials, record.materials.begin() + 1);
  return record;
}

void paint(Polyline& run, const HeightField& field) {
  run.materials.clear();
  for (std::size_t at = 0; !field.materials.empty() && at + 1 < run.points.size(); ++at) {
    const auto cell = static_cast<std::size_t>(std::max(run.points[at].x, 0.0F));
    run.materials.push_back(field.materials[std::min(cell, field.materials.size() - 1)]);
  }
}

std::vector<Polyline> runsOf(const HeightField& field) {
  std::vector<Polyline> runs(1);
  for (std::size_t column = 0; column < field.columns; ++column) {
    if (field.heights[column] != kHole) {
      runs.back().points.push_back({static_cast<float>(column), field.heights[column]});
    } else if (!runs.back().points.empty()) {
      runs.emplace_back();
    }
  }
  std::erase_if(runs, [](const Polyline& run) { return run.points.size() < 2; });
  for (Polyline& run : runs) paint(run, field);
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
Result<> raiseInPlace(const OldRun& run, const HeightField& field) {
  const std::span<const float> heights = field.heights;
  Polyline line = run.line();
  paint(line, field);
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
  record.shape = recordOf(field);
  record.userData = std::exchange(record.filter.groups, 0);
  for (Polyline& run : runsOf(field)) {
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
    if (point.x >= 0 && point.x < points.back().x && point.x == std::floor(point.x))
      heights[std::min(static_cast<std::size_t>(point.x), heights.size() - 1)] = point.y;
  }
  return heights;
}

std::vector<std::uint8_t> profileMaterials(const ColliderDesc& record) {
  const std::vector<std::uint8_t>& all = record.shape.as<Polyline>()->materials;
  if (all.size() != profileColumns(record) + 1) return {};
  return {all.begin() + 1, all.end() - 1};
}

// The record is written first. It disturbs nothing, and a world that accepts it has checked every
// value and is open to writes, so only the solver can refuse what follows.
Result<> writeProfile(PhysicsWorld& world, RigidBody terrain, const HeightField& field) {
  const Collider record = world.collider(terrain.colliders().front());
  std::vector<OldRun> before = oldRunsOf(world, terrain);
  const std::vector<Polyline> after = runsOf(field);
  const std::vector<OldRun*> paired = pairRuns(before, after);

  const ColliderDesc oldRecord = record.desc();
  if (Result<> written = record.setShape(recordOf(field)); !written) return written;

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
    outcome = raiseInPlace(before[run], field);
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
