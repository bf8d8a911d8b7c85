// What the copies of a Shape with points share.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <variant>
#include <vector>

#include "keel/shapes.hpp"
#include "keel/solver/shape_cache.hpp"

namespace keel::detail {

/// A 128-bit hash of a geometry's bits.
using Digest = std::array<std::uint64_t, 2>;

struct SharedGeometry {
  using Geometry = std::variant<Polygon, Polyline, Chain, ConvexHull, TriangleMesh, HeightField>;

  struct Cooked {
    CookedKey key;
    std::shared_ptr<const void> form;
  };

  explicit SharedGeometry(Geometry authored) : geometry(std::move(authored)) {}

  const Geometry geometry;
  mutable std::mutex mutex;            // guards `cooked`
  mutable std::vector<Cooked> cooked;  // Ordered from most to least recently used.
  mutable std::once_flag digested;
  mutable Digest digest{};
};

struct ShapeAccess {
  /// Returns the shared data, or null for a shape without points.
  static const SharedGeometry* shared(const Shape& shape) { return shape.shared_.get(); }
};

/// Calls `visit` with the shape's geometry, or with `std::monostate` if it is empty.
template <class Visitor>
decltype(auto) visitGeometry(const Shape& shape, Visitor&& visit) {
  switch (shape.type()) {
    case ShapeType::Empty: break;
    case ShapeType::Circle: return visit(*shape.as<Circle>());
    case ShapeType::Rectangle: return visit(*shape.as<Rectangle>());
    case ShapeType::Polygon: return visit(*shape.as<Polygon>());
    case ShapeType::Polyline: return visit(*shape.as<Polyline>());
    case ShapeType::Chain: return visit(*shape.as<Chain>());
    case ShapeType::Capsule: return visit(*shape.as<Capsule>());
    case ShapeType::Sphere: return visit(*shape.as<Sphere>());
    case ShapeType::Box: return visit(*shape.as<Box>());
    case ShapeType::Cylinder: return visit(*shape.as<Cylinder>());
    case ShapeType::Cone: return visit(*shape.as<Cone>());
    case ShapeType::ConvexHull: return visit(*shape.as<ConvexHull>());
    case ShapeType::TriangleMesh: return visit(*shape.as<TriangleMesh>());
    case ShapeType::HeightField: return visit(*shape.as<HeightField>());
  }
  return visit(std::monostate{});
}

}  // namespace keel::detail
