// The checks that every shape gets, before those of its own kind.
#include "shapes/prepared_shape.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <variant>

#include "keel/limits.hpp"
#include "schema/tables/shapes.hpp"
#include "shapes/preparation.hpp"
#include "shapes/tile_geometry.hpp"

namespace keel::detail {
namespace {

// Factors that were taken out of a transform matrix are equal only up to rounding.
constexpr float kScaleTolerance = 1e-4F;

// Keeps every size positive under an adapter that declares no smallest feature.
constexpr float kSmallestFeatureFloor = 1e-9F;

constexpr Range kAnyFinite = within(std::numeric_limits<float>::max());

bool isPlanarShape(ShapeType type) {
  return type == ShapeType::Circle || type == ShapeType::Rectangle || type == ShapeType::Polygon ||
         type == ShapeType::Polyline || type == ShapeType::Chain || type == ShapeType::TileMap;
}

bool checkKind(ShapeType type, Checker& check) {
  if (type == ShapeType::Empty) {
    return check.invalid("shape", "is empty; it must hold a geometry, such as a {}",
                         check.planar() ? "Circle" : "Sphere");
  }
  if (type == ShapeType::Capsule || isPlanarShape(type) == check.planar()) return true;
  return check.invalid("shape", "is a {0}, which is {1}D; it must be a {2}D shape in a {2}D world",
                       toString(type), check.planar() ? 3 : 2, check.planar() ? 2 : 3);
}

bool checkFactors(Vec3 scale, Checker& check) {
  const Checker::Scope scope(check, "scale");
  const auto factor = [&check](const char* axis, float value) {
    return check.number(axis, value, within(limits::kMaxFactor)) &&
           (value != 0 || check.invalid(axis, "is 0; it must not be zero"));
  };
  return factor("x", scale.x) && factor("y", scale.y) &&
         (check.planar() ? check.number("z", scale.z, kAnyFinite) : factor("z", scale.z));
}

bool checkStaysRound(ShapeType type, Vec3 scale, Checker& check) {
  const bool ball =
      type == ShapeType::Circle || type == ShapeType::Sphere || type == ShapeType::Capsule;
  if (!ball && type != ShapeType::Cylinder && type != ShapeType::Cone) return true;

  const Vec3 size = absolute(scale);
  const auto matches = [&size](float other) {
    return std::abs(other - size.x) <= kScaleTolerance * size.x;
  };
  if ((!ball || matches(size.y)) && (check.planar() || matches(size.z))) return true;

  const char* ballAxes = check.planar() ? "x and y" : "x, y and z";
  return check.invalid("scale", "is {}; it must be the same size in {} for a {} to stay round",
                       show(scale), ball ? ballAxes : "x and z", toString(type));
}

Prepared prepare(std::monostate /*empty*/, const Preparation& /*job*/) { return std::nullopt; }

float farthest(std::span<const Vec3> points, Vec3 direction) {
  float extent = -kInfinity;
  for (const Vec3 point : points) extent = std::max(extent, dot(point, direction));
  return extent;
}

}  // namespace

bool Preparation::checkPoints(const char* name, std::span<const Vec3> points) const {
  const Vec3 size = absolute(factor);
  const Range reach = within(limits::kMaxSize);
  for (std::size_t index = 0; index < points.size(); ++index) {
    const Vec3 point = points[index];
    const Vec3 extent = absolute(times(point, size));
    const bool isPlainlyValid =
        extent.x + extent.y + extent.z < limits::kMaxSize / 2 && (!check.planar() || point.z == 0);
    if (isPlainlyValid) continue;
    const Checker::Scope scope(check, {name, index});
    const bool valid = check.number("x", point.x, reach, size.x) &&
                       check.number("y", point.y, reach, size.y) &&
                       (check.planar() ? check.linear("", point, kAnyFinite.high, size.z)
                                       : check.number("z", point.z, reach, size.z));
    if (!valid) return false;
  }
  return true;
}

bool Preparation::checkCount(const char* name, std::size_t count, std::size_t least) const {
  return count >= least || check.invalid(name, "holds {}; a {} must have at least {}", count,
                                         toString(shape.type()), least);
}

bool Preparation::checkMaterials(std::span<const std::uint8_t> materials, std::size_t pieces,
                                 const char* piece) const {
  return materials.empty() || materials.size() == pieces ||
         check.invalid("materials", "holds {}; it must be empty, or hold {}, one for each {}",
                       materials.size(), pieces, piece);
}

bool Preparation::checkThickness(double meters) const {
  return static_cast<float>(meters) >= rules.smallestFeature ||
         check.invalid("points",
                       "make a {} {:g} thick; it must be at least {:g}, the solver's smallest "
                       "feature",
                       toString(shape.type()), inUnits(meters), inUnits(rules.smallestFeature));
}

std::optional<PreparedShape> prepareShape(const Shape& shape, Vec3 scale, const ShapeRules& rules,
                                          Checker& check) {
  if (!checkKind(shape.type(), check)) return std::nullopt;
  if (scale != Vec3{1, 1, 1} &&
      !(checkFactors(scale, check) && checkStaysRound(shape.type(), scale, check))) {
    return std::nullopt;
  }
  if (check.planar()) scale.z = 1;

  const Checker::Scope scope(check, "shape");
  const Preparation job{
      shape,
      scale * rules.metersPerLength,
      {rules.metersPerLength, std::max(rules.smallestFeature, kSmallestFeatureFloor)},
      check};
  return visitHeld(shape, [&job](const auto& geometry) { return prepare(geometry, job); });
}

std::uint8_t materialIndexOf(const Shape& authored, std::uint32_t piece) {
  if (const auto* map = authored.as<TileMap>()) {
    const TileKind* kind = kindOfTile(*map, piece);
    return kind != nullptr ? kind->material : std::uint8_t{};
  }
  if (authored.type() == ShapeType::HeightField) piece /= 2;
  return visitHeld(authored, [piece](const auto& geometry) {
    if constexpr (requires { geometry.materials; }) {
      if (piece < geometry.materials.size()) return geometry.materials[piece];
    }
    return std::uint8_t{};
  });
}

float extentAlong(const Shape& geometry, Vec3 direction) {
  const Vec3 size = absolute(direction);
  if (const auto* box = geometry.as<Box>()) return dot(box->halfExtents, size);
  if (const auto* sphere = geometry.as<Sphere>()) return sphere->radius * length(direction);
  if (const auto* rectangle = geometry.as<Rectangle>()) return dot(rectangle->halfExtents, size);
  if (const auto* circle = geometry.as<Circle>()) return circle->radius * length({size.x, size.y});
  if (const auto* polygon = geometry.as<Polygon>()) return farthest(polygon->points, direction);
  if (const auto* hull = geometry.as<ConvexHull>()) return farthest(hull->points, direction);
  if (const auto* capsule = geometry.as<Capsule>()) {
    return capsule->halfHeight * size.y + capsule->radius * length(direction);
  }

  const float across = length({size.x, 0, size.z});
  if (const auto* cylinder = geometry.as<Cylinder>()) {
    return cylinder->halfHeight * size.y + cylinder->radius * across;
  }
  if (const auto* cone = geometry.as<Cone>()) {
    const float apex = cone->halfHeight * direction.y;
    return std::max(apex, cone->radius * across - apex);
  }
  float extent = convexPartsOf(geometry).empty() ? 0 : -kInfinity;
  for (const Shape& part : convexPartsOf(geometry))
    extent = std::max(extent, extentAlong(part, direction));
  return extent;
}

}  // namespace keel::detail
