// A floor and a heap of unit boxes that fall onto it, for tests, benchmarks and examples alike.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "keel/body_desc.hpp"
#include "keel/options.hpp"

namespace keel::scenes {

/// A `Box` in 3D and a `Rectangle` in 2D.
inline Shape block(Dimension dimension, Vec3 halfExtents) {
  if (dimension == Dimension::Three) return Box{halfExtents};
  return Rectangle{{halfExtents.x, halfExtents.y}};
}

/// A static slab whose top is at y = 0.
inline BodyDesc floorSlab(Dimension dimension, float halfWidth) {
  return {.name = "floor",
          .position = {0, -1, 0},
          .colliders = {{.shape = block(dimension, {halfWidth, 1, halfWidth})}}};
}

/// `count` static unit boxes, 3 m apart in rows of 200, beneath the floor and out of its reach.
inline std::vector<BodyDesc> scenery(Dimension dimension, int count) {
  std::vector<BodyDesc> bodies;
  const Shape box = block(dimension, {0.5F, 0.5F, 0.5F});
  for (int index = 0; index < count; ++index) {
    const int row = index / 200;
    const Vec3 place{static_cast<float>(index % 200 - 100) * 3, -10 - static_cast<float>(row) * 3};
    bodies.push_back({.position = place, .colliders = {{.shape = box}}});
  }
  return bodies;
}

/// The floor, then `count` unit boxes, 1.4 m apart in layers that are 2.4 m apart. A layer is a
/// square of √(count / 8) a side in 3D, and a row of √(2 count) in 2D. Each body's `userData` is
/// its index.
inline std::vector<BodyDesc> pile(Dimension dimension, int count) {
  constexpr float kSpacing = 1.4F;
  constexpr float kLayerSpacing = 2.4F;

  const bool is3d = dimension == Dimension::Three;
  const auto columns = static_cast<int>(std::ceil(std::sqrt(is3d ? count / 8.0 : count * 2.0)));
  const int rows = is3d ? columns : 1;
  const auto centered = [](int index, int of) {
    return static_cast<float>(2 * index + 1 - of) * kSpacing / 2;
  };

  // Wide enough to catch a column that topples.
  std::vector<BodyDesc> bodies{floorSlab(dimension, 4 * kSpacing * static_cast<float>(columns))};
  const Shape box = block(dimension, {0.5F, 0.5F, 0.5F});
  for (int index = 0; index < count; ++index) {
    const int layer = index / (columns * rows);
    bodies.push_back({.type = BodyType::Dynamic,
                      .position = {centered(index % columns, columns),
                                   1 + kLayerSpacing * static_cast<float>(layer),
                                   centered(index / columns % rows, rows)},
                      .userData = static_cast<std::uint64_t>(index) + 1,
                      .colliders = {{.shape = box}}});
  }
  return bodies;
}

}  // namespace keel::scenes
