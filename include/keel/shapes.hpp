// The geometry of colliders and queries. Sizes are half measures, in the world's units, and shapes
// with an axis lie along +Y.
//
// Polyline, Chain, TileMap, TriangleMesh and HeightField are hollow: they have no interior and no
// mass, and cannot be on a dynamic body or be the shape of a cast or an overlap. A body sliding
// along one meets no seams. Each piece of one may have its own material: `materials` is then a list
// of indices into `ColliderDesc::materials`, and is otherwise empty.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string_view>
#include <type_traits>
#include <vector>

#include "keel/math.hpp"
#include "keel/tile_map.hpp"

namespace keel {

/// 2D.
struct Circle {
  float radius{};

  bool operator==(const Circle&) const = default;
};

/// 2D. `halfExtents.z` is ignored.
struct Rectangle {
  Vec3 halfExtents{};

  bool operator==(const Rectangle&) const = default;
};

/// 2D. A solid with an outline of three or more points, wound either way. The outline may be
/// concave, but must not cross or touch itself.
struct Polygon {
  std::vector<Vec3> points{};

  bool operator==(const Polygon&) const = default;
};

/// 2D. An open run of segments, solid from both sides.
struct Polyline {
  std::vector<Vec3> points{};
  std::vector<std::uint8_t> materials{};  ///< One for each segment.

  bool operator==(const Polyline&) const = default;
};

/// 2D. A closed loop of segments, solid from both sides. The last point joins the first.
struct Chain {
  std::vector<Vec3> points{};
  std::vector<std::uint8_t> materials{};  ///< One for each segment.

  bool operator==(const Chain&) const = default;
};

/// 2D or 3D. `halfHeight` is half of the straight part, and may be 0.
struct Capsule {
  float radius{}, halfHeight{};

  bool operator==(const Capsule&) const = default;
};

/// 3D.
struct Sphere {
  float radius{};

  bool operator==(const Sphere&) const = default;
};

/// 3D.
struct Box {
  Vec3 halfExtents{};

  bool operator==(const Box&) const = default;
};

/// 3D.
struct Cylinder {
  float radius{}, halfHeight{};

  bool operator==(const Cylinder&) const = default;
};

/// 3D. The base is at `-halfHeight` and the apex at `+halfHeight`.
struct Cone {
  float radius{}, halfHeight{};

  bool operator==(const Cone&) const = default;
};

/// 3D. The smallest convex solid around the points, which must not all lie in one plane.
struct ConvexHull {
  std::vector<Vec3> points{};

  bool operator==(const ConvexHull&) const = default;
};

/// 3D. One solid made of convex parts, which is how a concave prop goes on a dynamic body. The
/// parts should meet without overlapping, since the mass is their sum. `keel cook` makes them from
/// a mesh.
struct ConvexParts {
  std::vector<ConvexHull> parts{};

  bool operator==(const ConvexParts&) const = default;
};

/// 3D. Three indices to a triangle, each solid from its counter-clockwise side.
struct TriangleMesh {
  std::vector<Vec3> vertices{};
  std::vector<std::uint32_t> indices{};
  std::vector<std::uint8_t> materials{};  ///< One for each triangle.

  bool operator==(const TriangleMesh&) const = default;
};

/// A height that makes a hole: the triangles that meet at that sample are left out.
inline constexpr float kHole = (std::numeric_limits<float>::max)();

/// 3D. A grid of at least 2 by 2 heights, centred on the origin and solid from above.
struct HeightField {
  std::uint32_t columns{}, rows{};  ///< Samples along X, and along Z.
  std::vector<float> heights{};     ///< `heights[row * columns + column]`, or `kHole`.
  Vec3 scale{1, 1, 1};              ///< `x` and `z` are the full spans; `y` multiplies heights.

  /// One for each cell: `materials[row * (columns - 1) + column]`.
  std::vector<std::uint8_t> materials{};

  bool operator==(const HeightField&) const = default;
};

enum class ShapeType {
  Empty,  ///< A default-constructed `Shape`, which every call refuses.
  Circle,
  Rectangle,
  Polygon,
  Polyline,
  Chain,
  Capsule,
  Sphere,
  Box,
  Cylinder,
  Cone,
  ConvexHull,
  TriangleMesh,
  HeightField,
  ConvexParts,
  TileMap,
};

/// The geometry's name as C++ spells it, such as "ConvexHull".
std::string_view toString(ShapeType type);

/// Whether the shape is a surface with no interior.
constexpr bool isHollow(ShapeType type) {
  return type == ShapeType::Polyline || type == ShapeType::Chain ||
         type == ShapeType::TriangleMesh || type == ShapeType::HeightField ||
         type == ShapeType::TileMap;
}

namespace detail {
struct SharedGeometry;
struct ShapeAccess;

template <class Geometry>
inline constexpr ShapeType kShapeType = ShapeType::Empty;
template <>
inline constexpr ShapeType kShapeType<Circle> = ShapeType::Circle;
template <>
inline constexpr ShapeType kShapeType<Rectangle> = ShapeType::Rectangle;
template <>
inline constexpr ShapeType kShapeType<Polygon> = ShapeType::Polygon;
template <>
inline constexpr ShapeType kShapeType<Polyline> = ShapeType::Polyline;
template <>
inline constexpr ShapeType kShapeType<Chain> = ShapeType::Chain;
template <>
inline constexpr ShapeType kShapeType<Capsule> = ShapeType::Capsule;
template <>
inline constexpr ShapeType kShapeType<Sphere> = ShapeType::Sphere;
template <>
inline constexpr ShapeType kShapeType<Box> = ShapeType::Box;
template <>
inline constexpr ShapeType kShapeType<Cylinder> = ShapeType::Cylinder;
template <>
inline constexpr ShapeType kShapeType<Cone> = ShapeType::Cone;
template <>
inline constexpr ShapeType kShapeType<ConvexHull> = ShapeType::ConvexHull;
template <>
inline constexpr ShapeType kShapeType<TriangleMesh> = ShapeType::TriangleMesh;
template <>
inline constexpr ShapeType kShapeType<HeightField> = ShapeType::HeightField;
template <>
inline constexpr ShapeType kShapeType<ConvexParts> = ShapeType::ConvexParts;
template <>
inline constexpr ShapeType kShapeType<TileMap> = ShapeType::TileMap;
}  // namespace detail

/// Any one of the geometries above. Immutable, cheap to copy, and safe to share between threads.
///
/// Copies share their points and the solver's cooked form of them, so make one `Shape` for a mesh
/// and use it on every collider. Geometries without points never allocate. A shape is checked when
/// it is used, not when it is made.
class Shape {
 public:
  Shape() = default;
  Shape(Circle circle) : type_(ShapeType::Circle), inline_{.circle = circle} {}
  Shape(Rectangle rectangle) : type_(ShapeType::Rectangle), inline_{.rectangle = rectangle} {}
  Shape(Capsule capsule) : type_(ShapeType::Capsule), inline_{.capsule = capsule} {}
  Shape(Sphere sphere) : type_(ShapeType::Sphere), inline_{.sphere = sphere} {}
  Shape(Box box) : type_(ShapeType::Box), inline_{.box = box} {}
  Shape(Cylinder cylinder) : type_(ShapeType::Cylinder), inline_{.cylinder = cylinder} {}
  Shape(Cone cone) : type_(ShapeType::Cone), inline_{.cone = cone} {}
  Shape(Polygon polygon);
  Shape(Polyline polyline);
  Shape(Chain chain);
  Shape(ConvexHull hull);
  Shape(TriangleMesh mesh);
  Shape(HeightField field);
  Shape(ConvexParts solid);
  Shape(TileMap map);

  /// A shape has no moved-from state: moving one copies it.
  Shape(const Shape&) = default;
  Shape& operator=(const Shape&) = default;
  ~Shape() = default;

  ShapeType type() const { return type_; }

  /// Returns the geometry, or null if the shape holds another kind. The pointer is valid until this
  /// shape is destroyed or assigned to.
  template <class Geometry>
  const Geometry* as() const {
    static_assert(detail::kShapeType<Geometry> != ShapeType::Empty, "not one of Keel's geometries");
    if (type_ != detail::kShapeType<Geometry>) return nullptr;
    if constexpr (std::is_trivially_copyable_v<Geometry>) {
      return static_cast<const Geometry*>(static_cast<const void*>(&inline_));
    } else {
      return static_cast<const Geometry*>(sharedGeometry());
    }
  }

  /// Compares the geometries, not their addresses.
  bool operator==(const Shape& other) const;

 private:
  friend struct detail::ShapeAccess;

  union Inline {
    Box box;
    Circle circle;
    Rectangle rectangle;
    Capsule capsule;
    Sphere sphere;
    Cylinder cylinder;
    Cone cone;
  };

  const void* sharedGeometry() const;

  ShapeType type_{ShapeType::Empty};
  Inline inline_{.box = {}};
  std::shared_ptr<const detail::SharedGeometry> shared_;
};

}  // namespace keel
