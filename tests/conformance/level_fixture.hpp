// What the suites about bodies on a level share: each kind of ground and of solid, at any size.
#pragma once

#include <cmath>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "conformance/fixture.hpp"

namespace keel::conformance {

class LevelTest : public WorldTest {
 protected:
  using Relief = std::function<float(float x, float z)>;

  /// The same numbers with every standard library.
  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(random_() % 100'000) / 100'000;
  }

  Vec3 anyAxis() {
    return planar() ? Vec3{0, 0, between(-1, 1) < 0 ? -1.0F : 1.0F}
                    : normalized(Vec3{between(-1, 1), between(-1, 1), between(-1, 1)});
  }

  Quat anyTurn() { return Quat::fromAxisAngle(anyAxis(), between(0, kPi)); }

  static Shape block(Vec3 half) {
    return planar() ? Shape(Rectangle{{half.x, half.y}}) : Shape(Box{half});
  }

  /// Each solid that the adapter can move, `size` thick: compact ones, a plate and a rod.
  std::vector<Shape> solids(float size) const {
    const float r = size / 2;
    std::vector<Shape> shapes{round(r),
                              block({r, r, r}),
                              block({6 * r, r, 4 * r}),
                              Capsule{r, 20 * r},
                              Cylinder{4 * r, r},
                              Cone{2 * r, 2 * r},
                              ConvexHull{{{r, r, r}, {r, -r, -r}, {-r, r, -r}, {-r, -r, r}}},
                              Polygon{{{-r, -r}, {2 * r, -r}, {-r, 2 * r}}}};
    std::erase_if(shapes, [this](const Shape& shape) {
      return !missing(shape.type()).empty() || !capabilities().dynamicShapes.contains(shape.type());
    });
    return shapes;
  }

  /// Each hollow ground that the adapter has, `cells` cells across and centred on the origin.
  std::vector<Shape> surfaces(std::uint32_t cells, float cell, const Relief& relief = {}) const {
    const float span = static_cast<float>(cells) * cell;
    HeightField field{cells + 1, cells + 1, {}, {span, 1, span}};
    TriangleMesh mesh;
    Polyline outline;
    for (std::uint32_t at = 0; at < (cells + 1) * (cells + 1); ++at) {
      const std::uint32_t row = at / (cells + 1);
      const float x = static_cast<float>(at % (cells + 1)) * cell - span / 2;
      const float z = static_cast<float>(row) * cell - span / 2;
      field.heights.push_back(relief ? relief(x, z) : 0);
      mesh.vertices.push_back({x, field.heights.back(), z});
      if (row == 0) outline.points.push_back({x, relief ? relief(x, 0) : 0});
      if (row == cells || at % (cells + 1) == cells) continue;
      mesh.indices.insert(mesh.indices.end(),
                          {at, at + cells + 1, at + cells + 2, at, at + cells + 2, at + 1});
    }
    std::vector<Shape> shapes{field, mesh, outline};
    std::erase_if(shapes, [this](const Shape& shape) { return !missing(shape.type()).empty(); });
    return shapes;
  }

  /// A slab whose top is at y = 0, and each flat surface.
  std::vector<Sketch> floors(std::uint32_t cells, float cell, float halfThickness = 0.5F) const {
    const float half = static_cast<float>(cells) * cell / 2;
    std::vector<Sketch> all{fixed(block({half, halfThickness, half}), {0, -halfThickness})};
    for (const Shape& shape : surfaces(cells, cell)) all.push_back(fixed(shape));
    return all;
  }

  static std::string nameOf(const Shape& shape) { return std::string(toString(shape.type())); }
  static std::string nameOf(const BodyDesc& body) { return nameOf(body.colliders[0].shape); }

  /// Bodies with this filter meet the level, and not each other.
  static constexpr Filter kAlone{.groups = 2, .mask = 1};

 private:
  std::mt19937 random_{1};
};

}  // namespace keel::conformance
