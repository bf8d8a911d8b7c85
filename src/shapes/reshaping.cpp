#include "shapes/reshaping.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

#include "shapes/tile_array.hpp"
#include "shapes/tile_geometry.hpp"

namespace keel::detail {
namespace {

// Calls `visit` with the bounds of each segment that is in only one of two polylines. With unequal
// numbers of points, that is taken to be everything between their common start and common end.
template <class Visit>
void forEachChangedSegment(std::span<const Vec3> a, std::span<const Vec3> b, const Visit& visit) {
  const auto visitSegment = [&visit](std::span<const Vec3> points, std::size_t end) {
    visit(merged(Bounds{points[end - 1], points[end - 1]}, points[end]));
  };
  if (a.size() == b.size()) {
    for (std::size_t end = 1; end < a.size(); ++end) {
      if (a[end - 1] == b[end - 1] && a[end] == b[end]) continue;
      visitSegment(a, end);
      visitSegment(b, end);
    }
    return;
  }

  const std::size_t most = std::min(a.size(), b.size());
  std::size_t head = 0;
  while (head < most && a[head] == b[head]) ++head;
  std::size_t tail = 0;
  while (head + tail < most && a[a.size() - 1 - tail] == b[b.size() - 1 - tail]) ++tail;
  for (const std::span<const Vec3> points : {a, b}) {
    const std::size_t last = std::min(points.size() - tail, points.size() - 1);
    for (std::size_t end = std::max<std::size_t>(head, 1); end <= last; ++end) {
      visitSegment(points, end);
    }
  }
}

// One axis of a height field's grid. The span is negative if the axis is mirrored.
struct GridAxis {
  std::size_t samples;
  float span;

  struct Samples {
    std::size_t first, last;
  };

  double cells() const { return static_cast<double>(samples - 1); }

  float placeOf(double sample) const { return static_cast<float>((sample / cells() - 0.5) * span); }

  // Returns the range of samples at the corners of the cells between two coordinates.
  Samples around(double low, double high) const {
    const double a = std::clamp((low / span + 0.5) * cells(), 0.0, cells());
    const double b = std::clamp((high / span + 0.5) * cells(), 0.0, cells());
    return {static_cast<std::size_t>(std::floor(std::min(a, b))),
            static_cast<std::size_t>(std::ceil(std::max(a, b)))};
  }
};

struct FieldPair {
  FieldPair(const SolverShape& before, const SolverShape& after)
      : a(*before.geometry.as<HeightField>()),
        b(*after.geometry.as<HeightField>()),
        x{a.columns, a.scale.x * before.scale.x},
        z{a.rows, a.scale.z * before.scale.z} {}

  // A cell's material counts as part of its first sample.
  bool differAt(std::size_t sample) const {
    if (a.heights[sample] != b.heights[sample]) return true;
    if (a.materials.empty() && b.materials.empty()) return false;
    const auto materialIn = [cell = sample - sample / a.columns](const HeightField& field) {
      return cell < field.materials.size() ? field.materials[cell] : std::uint8_t{};
    };
    return sample % a.columns + 1 < a.columns && materialIn(a) != materialIn(b);
  }

  // Returns the XZ bounds of the cells that have a changed corner.
  Bounds footprint() const {
    Bounds bounds;
    for (std::size_t at = 0; at < a.heights.size(); ++at) {
      if (!differAt(at)) continue;
      const std::size_t row = at / a.columns;
      for (const double side : {-1.0, 1.0}) {
        bounds = merged(bounds, Vec3{x.placeOf(static_cast<double>(at % a.columns) + side), 0,
                                     z.placeOf(static_cast<double>(row) + side)});
      }
    }
    return bounds;
  }

  bool differUnder(const Bounds& box) const {
    const GridAxis::Samples columns = x.around(box.low.x, box.high.x);
    const GridAxis::Samples rows = z.around(box.low.z, box.high.z);
    for (std::size_t row = rows.first; row <= rows.last; ++row) {
      for (std::size_t column = columns.first; column <= columns.last; ++column) {
        if (differAt(row * a.columns + column)) return true;
      }
    }
    return false;
  }

  const HeightField &a, &b;
  GridAxis x, z;
};

bool shareAGrid(const SolverShape& before, const SolverShape& after) {
  const auto* a = before.geometry.as<HeightField>();
  const auto* b = after.geometry.as<HeightField>();
  return a != nullptr && b != nullptr && a->columns == b->columns && a->rows == b->rows &&
         a->scale == b->scale && before.scale == after.scale;
}

Bounds boundsOfTile(const TileMap& map, std::uint32_t tile) {
  const TileCell cell{tile % map.columns, tile / map.columns};
  return boundsOfCells(map, cell, cell);
}

}  // namespace

std::optional<Reshaping> Reshaping::between(const PreparedShape& before,
                                            const PreparedShape& after) {
  const auto* oldLine = before.solver.geometry.as<Polyline>();
  const auto* newLine = after.solver.geometry.as<Polyline>();
  const auto* oldMap = before.solver.geometry.as<TileMap>();
  const auto* newMap = after.solver.geometry.as<TileMap>();
  Reshaping reshaping(before, after);
  Bounds bounds;
  if (oldMap != nullptr && newMap != nullptr && shareALayout(*oldMap, *newMap)) {
    findDifferences(oldMap->tiles, newMap->tiles, reshaping.tiles_);
    for (const std::uint32_t tile : reshaping.tiles_)
      bounds = merged(bounds, boundsOfTile(*newMap, tile));
  } else if (oldLine != nullptr && newLine != nullptr) {
    forEachChangedSegment(oldLine->points, newLine->points,
                          [&bounds](const Bounds& segment) { bounds = merged(bounds, segment); });
  } else if (shareAGrid(before.solver, after.solver)) {
    const Bounds whole = merged(before.bounds, after.bounds);
    bounds = FieldPair(before.solver, after.solver).footprint();
    bounds.low.y = whole.low.y;
    bounds.high.y = whole.high.y;
  } else {
    return std::nullopt;
  }
  if (bounds.low.x <= bounds.high.x) reshaping.bounds_ = bounds;
  return reshaping;
}

bool Reshaping::onlyHeightsDiffer() const {
  if (before_.geometry.type() == ShapeType::TileMap) return false;
  const auto* oldLine = before_.geometry.as<Polyline>();
  return oldLine == nullptr ||
         std::ranges::equal(oldLine->points, after_.geometry.as<Polyline>()->points, {}, &Vec3::x,
                            &Vec3::x);
}

bool Reshaping::reaches(const Bounds& box) const {
  if (const auto* map = after_.geometry.as<TileMap>()) {
    return std::ranges::any_of(
        tiles_, [&](std::uint32_t tile) { return overlaps(boundsOfTile(*map, tile), box); });
  }
  const auto* oldLine = before_.geometry.as<Polyline>();
  if (oldLine == nullptr) return FieldPair(before_, after_).differUnder(box);
  bool reached = false;
  forEachChangedSegment(
      oldLine->points, after_.geometry.as<Polyline>()->points,
      [&](const Bounds& segment) { reached = reached || overlaps(segment, box); });
  return reached;
}

}  // namespace keel::detail
