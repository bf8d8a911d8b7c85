// Closed forms for the primitives. Polygons and hulls are sums of triangles and tetrahedra.
#include "shapes/mass_distribution.hpp"

#include <array>
#include <cstddef>
#include <memory>
#include <numbers>

#include "keel/solver/shape_cache.hpp"
#include "shapes/hull.hpp"
#include "shapes/precise.hpp"

namespace keel::detail {
namespace {

using Eigen::Vector3d;
using std::numbers::pi;

constexpr char kDistributionOwner{};

// Returns a distribution that is mirror-symmetric in X and Z, with its centre at `height` on the Y
// axis.
MassDistribution onYAxis(double mass, const Vector3d& spread, double height = 0) {
  return {mass, {0, height, 0}, spread.asDiagonal()};
}

MassDistribution ofRectangle(double x, double y) {
  return onYAxis(4 * x * y, {x * x / 3, y * y / 3, 0});
}

MassDistribution ofBox(const Vector3d& half) {
  return onYAxis(8 * half.prod(), half.cwiseAbs2() / 3);
}

MassDistribution ofDisc(double r) { return onYAxis(pi * r * r, {r * r / 4, r * r / 4, 0}); }

MassDistribution ofBall(double r) {
  return onYAxis(4 * pi * r * r * r / 3, Vector3d::Constant(r * r / 5));
}

MassDistribution ofCylinder(double r, double h) {
  return onYAxis(2 * pi * r * r * h, {r * r / 4, h * h / 3, r * r / 4});
}

MassDistribution ofCone(double r, double h) {
  return onYAxis(2 * pi * r * r * h / 3, Vector3d{r * r, h * h, r * r} * 3 / 20, -h / 2);
}

// Combines a capsule's middle with its two caps. The halves of `ends` move `h` apart each way, and
// each has its centre `lever` from its flat side.
MassDistribution capped(MassDistribution middle, MassDistribution ends, double h, double lever) {
  ends.spread(1, 1) += h * (h + 2 * lever);
  middle.add(ends);
  return middle;
}

MassDistribution ofCapsule(double r, double h, bool planar) {
  return planar ? capped(ofRectangle(r, h), ofDisc(r), h, 4 * r / (3 * pi))
                : capped(ofCylinder(r, h), ofBall(r), h, 3 * r / 8);
}

// Sums simplices of `N` corners that all have one corner at `origin`, a point of the solid.
template <std::size_t N>
class SimplexSum {
 public:
  explicit SimplexSum(Vec3 origin) : origin_(widen(origin)) {}

  void add(double size, const std::array<Vec3, N - 1>& corners) {
    Vector3d sum = Vector3d::Zero();
    for (const Vec3 corner : corners) {
      const Vector3d arm = widen(corner) - origin_;
      sum += arm;
      second_ += size * arm * arm.transpose();
    }
    size_ += size;
    first_ += size * sum;
    second_ += size * sum * sum.transpose();
  }

  MassDistribution total() const {
    if (size_ <= 0) return {};
    const Vector3d center = first_ / (size_ * N);
    return {size_, origin_ + center, second_ / (size_ * N * (N + 1)) - center * center.transpose()};
  }

 private:
  Vector3d origin_;
  double size_{};
  Vector3d first_{Vector3d::Zero()};
  Eigen::Matrix3d second_{Eigen::Matrix3d::Zero()};
};

MassDistribution integrate(const Polygon& polygon) {
  const std::vector<Vec3>& points = polygon.points;
  SimplexSum<3> sum(points[0]);
  for (std::size_t at = 2; at < points.size(); ++at) {
    sum.add(areaNormal(points[0], points[at - 1], points[at]).z / 2, {points[at - 1], points[at]});
  }
  return sum.total();
}

MassDistribution integrate(const ConvexHull& hull) {
  const std::vector<Vec3>& points = hull.points;
  SimplexSum<4> sum(points[0]);
  for (const auto& [a, b, c] : buildHull(points).triangles) {
    const Precise normal = areaNormal(points[a], points[b], points[c]);
    sum.add(normal.dot(between(points[0], points[a])) / 6, {points[a], points[b], points[c]});
  }
  return sum.total();
}

MassDistribution integrate(const ConvexParts& solid) {
  MassDistribution sum;
  for (const ConvexHull& part : solid.parts) sum.add(integrate(part));
  return sum;
}

template <class Geometry>
MassDistribution integrateOnce(const Shape& shape) {
  return *cooked<MassDistribution>(shape, {&kDistributionOwner}, [&shape] {
    return std::make_shared<MassDistribution>(integrate(*shape.as<Geometry>()));
  });
}

}  // namespace

void MassDistribution::add(const MassDistribution& other) {
  if (other.mass <= 0) return;
  if (mass <= 0) {
    *this = other;
    return;
  }
  const double total = mass + other.mass;
  const double mine = mass / total;
  const double theirs = other.mass / total;
  const Vector3d apart = other.center - center;
  spread = mine * spread + theirs * other.spread + mine * theirs * apart * apart.transpose();
  center = mine * center + theirs * other.center;
  mass = total;
}

MassDistribution distributionOf(const Shape& geometry, bool planar) {
  if (const auto* box = geometry.as<Box>()) return ofBox(widen(box->halfExtents));
  if (const auto* sphere = geometry.as<Sphere>()) return ofBall(sphere->radius);
  if (const auto* circle = geometry.as<Circle>()) return ofDisc(circle->radius);
  if (const auto* cone = geometry.as<Cone>()) return ofCone(cone->radius, cone->halfHeight);
  if (const auto* rectangle = geometry.as<Rectangle>()) {
    return ofRectangle(rectangle->halfExtents.x, rectangle->halfExtents.y);
  }
  if (const auto* capsule = geometry.as<Capsule>()) {
    return ofCapsule(capsule->radius, capsule->halfHeight, planar);
  }
  if (const auto* cylinder = geometry.as<Cylinder>()) {
    return ofCylinder(cylinder->radius, cylinder->halfHeight);
  }
  if (geometry.type() == ShapeType::Polygon) return integrateOnce<Polygon>(geometry);
  if (geometry.type() == ShapeType::ConvexHull) return integrateOnce<ConvexHull>(geometry);
  if (geometry.type() == ShapeType::ConvexParts) return integrateOnce<ConvexParts>(geometry);
  return {};
}

}  // namespace keel::detail
