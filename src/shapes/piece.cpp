#include "shapes/piece.hpp"

#include <algorithm>
#include <cmath>
#include <span>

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
  const auto* open = shape.as<Polyline>();
  const std::vector<Vec3>& points = open != nullptr ? open->points : shape.as<Chain>()->points;
  return {points[index], points[index], points[(index + 1) % points.size()]};
}

float roundingOf(const Shape& shape) {
  if (const auto* sphere = shape.as<Sphere>()) return sphere->radius;
  if (const auto* circle = shape.as<Circle>()) return circle->radius;
  const auto* capsule = shape.as<Capsule>();
  return capsule != nullptr ? capsule->radius : 0;
}

}  // namespace

Piece::Piece(const SolverShape& shape, std::uint32_t index) : shape_(&shape) {
  if (!isHollow(shape.geometry.type())) return;
  corners_ = cornersOfPiece(shape.geometry, index);
  for (Vec3& corner : corners_) corner = times(corner, shape.scale);
}

float Piece::extent(const Pose& pose, Vec3 direction) const {
  const Vec3 local = inverse(pose.rotation) * direction;
  return isHollow(shape_->geometry.type()) ? dot(farthestOf(corners_, local), local)
                                           : extentAlong(*shape_, local);
}

// On a curved side the tilt must not move the point round the rim, or a wheel would have a flat.
Vec3 Piece::farthestCorner(Vec3 direction, Vec3 untilted) const {
  const Shape& shape = shape_->geometry;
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

Facet Piece::facet(const Pose& pose, Vec3 direction, Dimension dimension) const {
  constexpr float kDiagonal = 0.70710678F;
  constexpr std::array<float, 8> kCosines{1,  kDiagonal,  0, -kDiagonal,
                                          -1, -kDiagonal, 0, kDiagonal};
  const Vec3 local = inverse(pose.rotation) * direction;
  const Vec3 first = acrossOf(local) * kFacetTilt;
  const Vec3 second = cross(local, first);

  Facet facet{.radius = roundingOf(shape_->geometry)};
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
