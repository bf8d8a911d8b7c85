// The context and checks that the preparation of every kind of shape shares.
//
// A cooked form depends only on the shape and its key, and a failure is never cached. So a rule
// that varies between worlds, such as the smallest feature, is checked on a measurement stored in
// the form.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "keel/shapes.hpp"
#include "math/bounds.hpp"
#include "shapes/prepared_shape.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// The context of one `prepareShape` call. `check` is already scoped to the field `shape`.
struct Preparation {
  const Shape& shape;
  Vec3 factor;  ///< Scales authored coordinates to metres. In 2D `z` holds the units alone.
  ShapeRules rules;
  Checker& check;

  /// Converts a length from metres to the world's units, for a message.
  double inUnits(double meters) const { return meters / rules.metersPerLength; }

  /// Checks that each point is finite, within `limits::kMaxSize` once scaled, and in 2D on the
  /// plane.
  bool checkPoints(const char* name, std::span<const Vec3> points) const;

  bool checkCount(const char* name, std::size_t count, std::size_t least) const;

  /// Checks the length of a list that has a material for each `piece`.
  bool checkMaterials(std::span<const std::uint8_t> materials, std::size_t pieces,
                      const char* piece) const;

  /// Checks that the solid that `points` make is no thinner than the smallest feature.
  bool checkThickness(double meters) const;
};

/// A canonical shape made of points. The authored shape owns this form, so the two never share
/// their points.
struct PointForm {
  Shape geometry;
  Bounds bounds;
  double feature{};         ///< A solid's thickness, or the length of the shortest segment.
  std::size_t featureAt{};  ///< The authored point at the end of that segment.
  std::uint8_t highestMaterial{};

  PreparedShape prepared() const {
    const float thickness = isHollow(geometry.type()) ? 0 : static_cast<float>(feature / 3);
    return {{geometry}, {}, bounds, thickness, highestMaterial};
  }
};

inline std::uint8_t highestIndexIn(std::span<const std::uint8_t> materials) {
  return materials.empty() ? std::uint8_t{} : std::ranges::max(materials);
}

using Prepared = std::optional<PreparedShape>;

Prepared prepare(const Circle& circle, const Preparation& job);
Prepared prepare(const Rectangle& rectangle, const Preparation& job);
Prepared prepare(const Polygon& polygon, const Preparation& job);
Prepared prepare(const Polyline& polyline, const Preparation& job);
Prepared prepare(const Chain& chain, const Preparation& job);
Prepared prepare(const Capsule& capsule, const Preparation& job);
Prepared prepare(const Sphere& sphere, const Preparation& job);
Prepared prepare(const Box& box, const Preparation& job);
Prepared prepare(const Cylinder& cylinder, const Preparation& job);
Prepared prepare(const Cone& cone, const Preparation& job);
Prepared prepare(const ConvexHull& hull, const Preparation& job);
Prepared prepare(const TriangleMesh& mesh, const Preparation& job);
Prepared prepare(const HeightField& field, const Preparation& job);
Prepared prepare(const ConvexParts& solid, const Preparation& job);
Prepared prepare(const TileMap& map, const Preparation& job);

}  // namespace keel::detail
