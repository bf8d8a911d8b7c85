// Prepares triangle meshes for a solver.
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

}  // namespace keel::kit
