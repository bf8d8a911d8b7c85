// The parts that the course and the crowds' levels are made of.
#include <cmath>
#include <cstdint>

#include "arena.hpp"

namespace keel::bench {

BodyDesc block(Vec3 low, Vec3 high) {
  return {.position = (low + high) / 2, .colliders = {{.shape = Box{(high - low) / 2}}}};
}

HeightField hills(float span, float cell, float height) {
  const auto side = static_cast<std::uint32_t>(span / cell) + 1;
  HeightField field{.columns = side, .rows = side, .scale = {span, 1, span}};
  for (std::uint32_t row = 0; row < side; ++row) {
    for (std::uint32_t column = 0; column < side; ++column) {
      const float x = static_cast<float>(column) * cell;
      const float z = static_cast<float>(row) * cell;
      field.heights.push_back(height * std::sin(0.7F * x) * std::cos(0.5F * z));
    }
  }
  return field;
}

TriangleMesh meshOf(const HeightField& field) {
  const std::uint32_t side = field.columns;
  const auto along = [&](std::uint32_t sample) {
    return (static_cast<float>(sample) / static_cast<float>(side - 1) - 0.5F) * field.scale.x;
  };
  TriangleMesh mesh;
  for (std::uint32_t at = 0; at < side * side; ++at) {
    mesh.vertices.push_back({along(at % side), field.heights[at], along(at / side)});
    if (at < side || at % side == 0) continue;
    mesh.indices.insert(mesh.indices.end(),
                        {at - side - 1, at - 1, at, at - side - 1, at, at - side});
  }
  return mesh;
}

}  // namespace keel::bench
