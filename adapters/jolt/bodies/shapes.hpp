// Keel's geometries as Jolt shapes. Each is a function of its description alone, so sharing one
// changes no result.
#pragma once

#include <array>
#include <span>
#include <variant>
#include <vector>

#include "jolt/common/solver.hpp"
#include "keel/ids.hpp"
#include "keel/result.hpp"
#include "keel/solver/records.hpp"

namespace keel::jolt {

using ShapeRef = JPH::RefConst<JPH::Shape>;

/// Returns Jolt's shape, or an error with Jolt's reason for refusing to make `what`.
Result<ShapeRef> toResult(const JPH::Shape::ShapeResult& result, std::string_view what);

/// Makes the shapes of colliders. Equal primitives that are made close together share one.
class ShapeMaker {
 public:
  Result<ShapeRef> make(const SolverShape& shape);

 private:
  struct Recent {
    Shape geometry;
    ShapeRef shape;
  };

  std::array<Recent, 8> recent_{};
  std::size_t oldest_{};
};

/// Appends the cooked form of a mesh, and nothing for any other geometry.
Result<> saveCooked(const Shape& geometry, std::vector<std::byte>& bytes);

/// Returns `SolverHit::triangle` for a piece of a body's shape. The id may be anything.
std::uint32_t pieceNumberIn(const JPH::Shape& whole, JPH::SubShapeID piece);

/// Returns the shape that is inside any offsets and scales.
const JPH::Shape& undecorated(const JPH::Shape& shape);

/// One collider of a body.
struct Part {
  ColliderId collider{};
  ShapeRef shape{};
  Pose offset{};
};

/// Combines one or more parts into a single shape. A compound's children carry their colliders'
/// slots.
Result<ShapeRef> combine(std::span<const Part> parts);

/// Returns `shape` with its centre of mass at `center`, which is the point that Jolt turns it
/// about.
ShapeRef centeredAt(const JPH::Shape& shape, Vec3 center);

/// Undoes `centeredAt`.
const JPH::Shape& uncentered(const JPH::Shape& shape);

/// A convex shape with its true corners, for a query. A primitive lives inside this object.
class UnroundedShape {
 public:
  explicit UnroundedShape(const Shape& geometry);

  /// A collider's shape, without the rounding that it has for contacts.
  explicit UnroundedShape(const JPH::Shape& rounded);

  /// Returns null only for a hull that Jolt cannot build.
  const JPH::Shape* get() const { return shape_; }

  template <class Primitive, class... Arguments>
  ShapeRef make(Arguments&&... arguments) {
    Primitive& primitive = storage_.emplace<Primitive>(std::forward<Arguments>(arguments)...);
    primitive.SetEmbedded();
    return &primitive;
  }

 private:
  std::variant<std::monostate, JPH::SphereShape, JPH::BoxShape, JPH::CapsuleShape,
               JPH::CylinderShape, JPH::TaperedCylinderShape>
      storage_;
  ShapeRef owned_;
  const JPH::Shape* shape_{};
};

}  // namespace keel::jolt
