// One shape of each type, for the tests that go through them all.
#pragma once

#include <vector>

#include "keel/capabilities.hpp"
#include "keel/shapes.hpp"

namespace keel::conformance {

/// A shape with its bottom 0.5 below its origin and, unless it is a cone, its top 0.5 above.
/// Hollow ones have only the top.
inline Shape specimen(ShapeType type) {
  switch (type) {
    case ShapeType::Circle: return Circle{0.5F};
    case ShapeType::Rectangle: return Rectangle{{1, 0.5F}};
    case ShapeType::Polygon: return Polygon{{{-1, -0.5F}, {-0.8F, 0.5F}, {0.8F, 0.5F}, {1, -0.5F}}};
    case ShapeType::Polyline: return Polyline{{{-2, 0.5F}, {1, 0.5F}, {2, 0}}};
    case ShapeType::Chain: return Chain{{{-2, 0.5F}, {2, 0.5F}, {0, -0.5F}}};
    case ShapeType::Capsule: return Capsule{0.3F, 0.2F};
    case ShapeType::Sphere: return Sphere{0.5F};
    case ShapeType::Box: return Box{{1, 0.5F, 0.7F}};
    case ShapeType::Cylinder: return Cylinder{1, 0.5F};
    case ShapeType::Cone: return Cone{1, 0.5F};
    case ShapeType::ConvexHull:
      return ConvexHull{{{-1, -0.5F, -1},
                         {1, -0.5F, -1},
                         {1, -0.5F, 1},
                         {-1, -0.5F, 1},
                         {0, 0, 0},
                         {-1, 0.5F, -1},
                         {1, 0.5F, -1},
                         {1, 0.5F, 1},
                         {-1, 0.5F, 1}}};
    case ShapeType::TriangleMesh:
      return TriangleMesh{{{-2, 0.5F, -2}, {-2, 0.5F, 2}, {2, 0.5F, 2}, {2, 0.5F, -2}},
                          {0, 1, 2, 0, 2, 3}};
    case ShapeType::HeightField: return HeightField{3, 3, std::vector<float>(9, 0.25F), {4, 2, 4}};
    default: return {};
  }
}

/// Whether a world of this dimension can have the shape.
inline bool fits(ShapeType type, bool planar) {
  return type == ShapeType::Capsule ||
         (type < ShapeType::Capsule || type == ShapeType::TileMap) == planar;
}

/// Those of `types` that have a specimen, and fit this dimension.
inline std::vector<ShapeType> typesIn(EnumSet<ShapeType> types, bool planar) {
  std::vector<ShapeType> found;
  for (int index = 1; index <= static_cast<int>(ShapeType::HeightField); ++index) {
    const auto type = static_cast<ShapeType>(index);
    if (fits(type, planar) && types.contains(type)) found.push_back(type);
  }
  return found;
}

}  // namespace keel::conformance
