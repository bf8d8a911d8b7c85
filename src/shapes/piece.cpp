#include "shapes/piece.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "keel/solver/tile_edges.hpp"
#include "shapes/prepared_shape.hpp"

namespace keel::detail {
namespace {

// A facet's corners are the farthest points in directions that are tilted this much all round.
constexpr float kFacetTilt = 0.05F;

Vec3 farthestOf(std::span<const Vec3> points, Vec3 direction) {
  return *std::ranges::max_element(points, {}, [direction](Vec3 at) { return dot(at, direction); });
}

Vec3 sampleOf(const HeightField& field, std::uint32_t row, std::uint32_t column) {
  const auto across = [](std::uint32_t at, std::uint32_t count) {
    return static_cast<float>(at) / static_cast<float>(count - 1) - 0.5F;
  };
  const float height = field.heights[std::size_t{row} * field.columns + column];
  return times({across(column, field.columns), height, across(row, field.rows)}, field.scale);
}

std::array<Vec3, 3> cornersOfPiece(const Shape& shape, std::uint32_t index) {
  if (const auto* mesh = shape.as<TriangleMesh>()) {
    const std::span at = std::span(mesh->indices).subspan(std::size_t{3} * index);
    return {mesh->vertices[at[0]], mesh->vertices[at[1]], mesh->vertices[at[2]]};
  }
  if (const auto* field = shape.as<HeightField>()) {
    const std::uint32_t row = index / 2 / (field->columns - 1);
    const std::uint32_t column = index / 2 % (field->columns - 1);
    const std::uint32_t half = index % 2;
    return {sampleOf(*field, row, column), sampleOf(*field, row + 1, column + 1),
            sampleOf(*field, row + 1 - half, column + half)};
  }
  if (const auto* map = shape.as<TileMap>()) {
    const auto [from, to] = tileSegment(*map, index);
    return {from, from, to};
  }
  const auto* open = shape.as<Polyline>();
  const std::vector<Vec3>& points = open != nullptr ? open->points : shape.as<Chain>()->points;
  return {points[index], points[index], points[(index + 1) % points.size()]};
}

}  // namespace

Piece::Piece(const SolverShape& shape, std::uint32_t index) : shape_(&shape.geometry) {
  if (!isHollow(shape_->type())) {
    if (isConcave(*shape_)) shape_ = &convexPartsOf(*shape_)[index];
    return;
  }
  corners_ = cornersOfPiece(shape.geometry, index);
  for (Vec3& corner : corners_) corner = times(corner, shape.scale);
  frontSign_ = shape.scale.x * shape.scale.y * shape.scale.z < 0 ? -1 : 1;
  if (shape_->type() == ShapeType::HeightField && index % 2 == 0) frontSign_ = -frontSign_;
}

float Piece::rounding() const {
  if (const auto* sphere = shape_->as<Sphere>()) return sphere->radius;
  if (const auto* circle = shape_->as<Circle>()) return circle->radius;
  const auto* capsule = shape_->as<Capsule>();
  return capsule != nullptr ? capsule->radius : 0;
}

Precise Piece::support(const Precise& direction) const {
  const auto along = [&direction](Vec3 point) { return direction.dot(toPrecise(point)); };
  const auto farthest = [&along](std::span<const Vec3> points) {
    return toPrecise(*std::ranges::max_element(points, {}, along));
  };
  const Precise across = unitOf({direction.x, 0, direction.z});
  if (isHollow(shape_->type())) return farthest(corners_);
  if (const auto* polygon = shape_->as<Polygon>()) return farthest(polygon->points);
  if (const auto* hull = shape_->as<ConvexHull>()) return farthest(hull->points);
  if (const auto* drum = shape_->as<Cylinder>())
    return across * drum->radius + Precise{0, std::copysign(drum->halfHeight, direction.y)};
  if (const auto* cone = shape_->as<Cone>()) {
    const Precise apex{0, cone->halfHeight};
    const Precise rim = across * cone->radius - apex;
    return direction.dot(apex) > direction.dot(rim) ? apex : rim;
  }
  return toPrecise(farthestCorner(toFloats(unitOf(direction)), {}));
}

Bounds Piece::bounds() const {
  if (isHollow(shape_->type())) return boundsOf(corners_);
  const auto reach = [this](float sign) {
    return Vec3{extentAlong(*shape_, {sign, 0, 0}), extentAlong(*shape_, {0, sign, 0}),
                extentAlong(*shape_, {0, 0, sign})} *
           sign;
  };
  return {reach(-1), reach(1)};
}

Vec3 Piece::front() const {
  const ShapeType type = shape_->type();
  if (type == ShapeType::TileMap) return -acrossOf(normalized(corners_[2] - corners_[0]));
  if (type != ShapeType::TriangleMesh && type != ShapeType::HeightField) return {};
  return toFloats(unitOf(areaNormal(corners_[0], corners_[1], corners_[2]))) * frontSign_;
}

float Piece::extent(const Pose& pose, Vec3 direction) const {
  const Vec3 local = inverse(pose.rotation) * direction;
  return isHollow(shape_->type()) ? dot(farthestOf(corners_, local), local)
                                  : extentAlong(*shape_, local);
}

// On a curved side the tilt must not move the point round the rim, or a wheel would have a flat.
Vec3 Piece::farthestCorner(Vec3 direction, Vec3 untilted) const {
  const Shape& shape = *shape_;
  const auto cornerOf = [direction](Vec3 half) {
    return Vec3{direction.x < 0 ? -half.x : half.x, direction.y < 0 ? -half.y : half.y,
                direction.z < 0 ? -half.z : half.z};
  };
  const auto rim = [&](float radius) {
    const Vec3 from = std::abs(untilted.y) < 1 - kFacetTilt * kFacetTilt / 2 ? untilted : direction;
    return normalized(Vec3{from.x, 0, from.z}) * radius;
  };
  if (isHollow(shape.type())) return farthestOf(corners_, direction);
  if (const auto* box = shape.as<Box>()) return cornerOf(box->halfExtents);
  if (const auto* rectangle = shape.as<Rectangle>()) return cornerOf(rectangle->halfExtents);
  if (const auto* capsule = shape.as<Capsule>()) return cornerOf({0, capsule->halfHeight});
  if (const auto* polygon = shape.as<Polygon>()) return farthestOf(polygon->points, direction);
  if (const auto* hull = shape.as<ConvexHull>()) return farthestOf(hull->points, direction);
  if (const auto* cylinder = shape.as<Cylinder>())
    return rim(cylinder->radius) + cornerOf({0, cylinder->halfHeight});
  if (const auto* cone = shape.as<Cone>()) {
    const Vec3 apex{0, cone->halfHeight};
    return farthestOf(std::array{apex, rim(cone->radius) - apex}, direction);
  }
  return {};
}

Facet Piece::facet(const Pose& pose, Vec3 direction, Dimension dimension, float tilt) const {
  constexpr float kDiagonal = 0.70710678F;
  constexpr std::array<float, 8> kCosines{1,  kDiagonal,  0, -kDiagonal,
                                          -1, -kDiagonal, 0, kDiagonal};
  const Vec3 local = inverse(pose.rotation) * direction;
  const bool hasRim = shape_->type() == ShapeType::Cylinder || shape_->type() == ShapeType::Cone;
  const Vec3 first = acrossOf(local) * (hasRim ? kFacetTilt : std::max(tilt, kFacetTilt));
  const Vec3 second = cross(local, first);

  Facet facet{.radius = rounding()};
  for (std::size_t turn = 0; turn < kCosines.size(); turn += dimension == Dimension::Two ? 4 : 1) {
    const Vec3 tilted = local + first * kCosines[turn] + second * kCosines[(turn + 6) % 8];
    const Vec3 corner = farthestCorner(tilted, local);
    const std::span found = std::span(facet.corners).first(facet.count);
    if (std::ranges::find(found, corner) == found.end()) facet.corners[facet.count++] = corner;
  }
  for (Vec3& corner : std::span(facet.corners).first(facet.count)) corner = pose * corner;
  return facet;
}

Vec3 acrossOf(Vec3 unit) {
  return normalized(std::abs(unit.z) < 0.7F ? Vec3{-unit.y, unit.x} : Vec3{0, -unit.z, unit.y});
}

}  // namespace keel::detail
