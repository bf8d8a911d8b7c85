// Prepares triangle meshes and height fields for a solver.
#pragma once

#include <algorithm>
#include <numeric>
#include <tuple>
#include <vector>

#include "keel/shapes.hpp"

namespace keel::kit {

/// Returns, for each vertex, the index of the first vertex that is at the same place.
inline std::vector<std::uint32_t> weld(const std::vector<Vec3>& vertices) {
  std::vector<std::uint32_t> order(vertices.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::sort(order, {}, [&](std::uint32_t i) {
    return std::tuple(vertices[i].x, vertices[i].y, vertices[i].z, i);
  });

  std::vector<std::uint32_t> first(vertices.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    const bool repeats = i > 0 && vertices[order[i]] == vertices[order[i - 1]];
    first[order[i]] = repeats ? first[order[i - 1]] : order[i];
  }
  return first;
}

/// Where the field's first sample lies, at height 0.
inline Vec3 cornerOf(const HeightField& field) {
  return {-field.scale.x / 2, 0, -field.scale.z / 2};
}

/// The distance between samples along X and Z.
inline Vec3 cellOf(const HeightField& field) {
  return {field.scale.x / static_cast<float>(field.columns - 1), 1,
          field.scale.z / static_cast<float>(field.rows - 1)};
}

/// A sample's scaled height, or `kHole`.
inline float heightAt(const HeightField& field, std::uint32_t row, std::uint32_t column) {
  const float height = field.heights[std::size_t{row} * field.columns + column];
  return height == kHole ? kHole : height * field.scale.y;
}

/// Triangles are numbered as `SolverHit::triangle` says. A triangle at a hole is given one corner
/// three times, so that the others keep their numbers.
inline TriangleMesh toMesh(const HeightField& field) {
  const Vec3 corner = cornerOf(field);
  const Vec3 cell = cellOf(field);
  TriangleMesh mesh;
  const auto addTriangle = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    if (std::max({field.heights[a], field.heights[b], field.heights[c]}) == kHole) b = c = a;
    mesh.indices.insert(mesh.indices.end(), {a, b, c});
  };
  for (std::uint32_t row = 0; row < field.rows; ++row) {
    for (std::uint32_t column = 0; column < field.columns; ++column) {
      const float height = heightAt(field, row, column);
      mesh.vertices.push_back(corner + Vec3{static_cast<float>(column) * cell.x,
                                            height == kHole ? 0 : height,
                                            static_cast<float>(row) * cell.z});
      if (row + 1 == field.rows || column + 1 == field.columns) continue;
      const std::uint32_t here = row * field.columns + column;
      const std::uint32_t next = here + field.columns;
      addTriangle(here, next, next + 1);
      addTriangle(here, next + 1, here + 1);
    }
  }
  return mesh;
}

}  // namespace keel::kit
