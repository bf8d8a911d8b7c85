// A solid is cut into triangles or tetrahedra, and each of those by the sides of the box.
//
// A round solid has flat faces here. They are turned to be symmetric about the vertical, so that
// the water cannot roll it from one to the next, and weighted to have its true volume.
#include "shapes/submerged.hpp"

#include <Eigen/Geometry>
#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "keel/portable_math.hpp"
#include "keel/solver/shape_cache.hpp"
#include "schema/tables/shapes.hpp"
#include "shapes/hull.hpp"
#include "shapes/mass_distribution.hpp"
#include "shapes/prepared_shape.hpp"

namespace keel::detail {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;

constexpr std::size_t kSidesOfRound = 16;
constexpr std::size_t kQuarter = kSidesOfRound / 4;

// A corner of a solid of revolution's outline.
struct Ring {
  double radius, height;
};

// Returns a point of the unit circle, counted from the bottom. The four quarters mirror each other
// exactly.
Ring onCircle(std::size_t index) {
  static const auto kSines = [] {
    std::array<double, kQuarter + 1> sines{};
    for (std::size_t at = 0; at <= kQuarter; ++at)
      sines[at] = portable::sin(kPi / 2 * static_cast<float>(at) / kQuarter);
    return sines;
  }();
  const std::size_t rest = index % kQuarter;
  Ring point{kSines[rest], -kSines[kQuarter - rest]};
  for (std::size_t turns = index / kQuarter; turns > 0; --turns)
    point = {-point.height, point.radius};
  return point;
}

class Cutter {
 public:
  Cutter(double reach, const Matrix3d& turn, const Vector3d& origin, const WaterBox& box,
         std::span<const WaterBox> others)
      : turn_(turn),
        origin_(origin),
        box_(box),
        others_(others),
        rounding_(1e-9 * (origin.norm() + reach)),
        count_(box.planar ? 3 : 4) {}

  const Submerged& found() const { return found_; }

  void cut(const Circle& circle) { cutRound(circle.radius, 0); }
  void cut(const Sphere& sphere) { cutRound(sphere.radius, 0); }
  void cut(const Capsule& capsule) { cutRound(capsule.radius, capsule.halfHeight); }
  void cut(const Rectangle& flat) { cutDrum(flat.halfExtents.x, flat.halfExtents.y); }
  void cut(const Cylinder& cylinder) { cutDrum(cylinder.radius, cylinder.halfHeight); }

  void cut(const Cone& cone) {
    const double half = cone.halfHeight;
    revolve(std::array<Ring, 3>{{{0, -half}, {cone.radius, -half}, {0, half}}});
  }

  void cut(const Polygon& polygon) {
    const std::vector<Vec3>& points = polygon.points;
    for (std::size_t at = 2; at < points.size(); ++at)
      add({place(points[0]), place(points[at - 1]), place(points[at]), origin_});
  }

  // Each tetrahedron is one way along three edges, from a corner to the opposite one.
  void cut(const Box& solid) {
    const Vec3 half = solid.halfExtents;
    std::array<int, 3> axes{0, 1, 2};
    do {
      Simplex corners{place(-half)};
      for (std::size_t at = 0; at < 3; ++at)
        corners[at + 1] = corners[at] + turn_.col(axes[at]) * (2 * widen(half)[axes[at]]);
      add(corners);
    } while (std::ranges::next_permutation(axes).found);
  }

  void cutHull(const Shape& geometry, const std::vector<Vec3>& points) {
    static constexpr char kOwner{};
    const auto hull = cooked<Hull>(geometry, {&kOwner},
                                   [&] { return std::make_shared<Hull>(buildHull(points)); });
    for (const auto& [a, b, c] : hull->triangles)
      add({place(points[0]), place(points[a]), place(points[b]), place(points[c])});
  }

 private:
  using Simplex = std::array<Vector3d, 4>;  // a triangle leaves the last unused

  Vector3d place(Vec3 point) const { return origin_ + turn_ * widen(point); }

  void cutDrum(double radius, double half) {
    revolve(std::array<Ring, 4>{{{0, -half}, {radius, -half}, {radius, half}, {0, half}}});
  }

  void cutRound(double radius, double half) {
    if (half == 0) turn_.setIdentity();
    std::array<Ring, 2 * kQuarter + 2> outline{};
    for (std::size_t at = 0; at <= kQuarter; ++at) {
      const Ring point = onCircle(at);
      outline[at] = {radius * point.radius, radius * point.height - half};
      outline[outline.size() - 1 - at] = {outline[at].radius, -outline[at].height};
    }
    revolve(outline);
  }

  void revolve(std::span<const Ring> outline) {
    const Vector3d axis = turn_.col(1);
    const Vector3d level = axis.cross(Vector3d::UnitY());
    const bool upright = level.squaredNorm() < 1e-12;
    const Vector3d across = upright ? Vector3d(turn_.col(2)) : level.normalized();
    const Vector3d steepest = across.cross(axis);
    for (std::size_t at = 1; at < outline.size(); ++at) {
      const Ring low = outline[at - 1];
      const Ring high = outline[at];
      if (low.radius == high.radius && low.height == high.height) continue;
      const auto corner = [&](Ring ring, std::size_t side) -> Vector3d {
        const Ring way = onCircle(side);
        return origin_ + axis * ring.height +
               (steepest * way.height + across * way.radius) * ring.radius;
      };
      if (box_.planar) {
        for (const std::size_t side : {std::size_t{0}, 2 * kQuarter})
          add({origin_, corner(low, side), corner(high, side), origin_});
        continue;
      }
      for (std::size_t side = 0; side < kSidesOfRound; ++side) {
        const Vector3d from = corner(low, side);
        const Vector3d to = corner(high, side + 1);
        if (low.radius > 0) add({origin_, from, corner(low, side + 1), to});
        if (high.radius > 0) add({origin_, from, to, corner(high, side)});
      }
    }
  }

  double sizeOf(const Simplex& corners) const {
    const Vector3d base = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
    return box_.planar ? std::abs(base.z()) / 2 : std::abs(base.dot(corners[3] - corners[0])) / 6;
  }

  void add(const Simplex& corners) {
    const double size = sizeOf(corners);
    found_.whole += size;
    if (size > 0) clip(corners, 0);
  }

  // The last corners that are inside and outside a plane, or `count_` for none.
  struct Straddle {
    std::size_t inside, outside;
  };

  Straddle straddleOf(const Simplex& corners, const auto& beyond) const {
    Straddle found{count_, count_};
    for (std::size_t at = 0; at < count_; ++at) {
      if (const double by = beyond(corners[at]); by != 0)
        (by > 0 ? found.outside : found.inside) = at;
    }
    return found;
  }

  // An edge that crosses a plane is split there, which makes two simplices.
  static std::array<Simplex, 2> halvesOf(const Simplex& corners, Straddle edge,
                                         const Vector3d& split) {
    std::array halves{corners, corners};
    halves[0][edge.inside] = halves[1][edge.outside] = split;
    return halves;
  }

  int sideCount() const { return box_.planar ? 4 : 6; }

  // Keeps what is inside this side of the box and the later ones.
  void clip(const Simplex& corners, int side) {
    for (; side < sideCount(); ++side) {
      const int axis = side / 2;
      const double limit = side % 2 == 0 ? box_.high[axis] : box_.low[axis];
      const double outward = side % 2 == 0 ? 1 : -1;
      const Straddle ends = straddleOf(
          corners, [&](const Vector3d& corner) { return (corner[axis] - limit) * outward; });
      if (ends.inside == count_) return;
      if (ends.outside == count_) continue;

      const Vector3d& from = corners[ends.inside];
      const Vector3d edge = corners[ends.outside] - from;
      Vector3d split = from + edge * ((limit - from[axis]) / edge[axis]);
      split[axis] = limit;
      for (const Simplex& half : halvesOf(corners, ends, split)) clip(half, side);
      return;
    }
    leaveOut(corners, others_, 0);
  }

  // Keeps what is in none of `others`. It is inside the first one's sides before `side`.
  void leaveOut(const Simplex& corners, std::span<const WaterBox> others, int side) {
    if (others.empty()) return keep(corners);
    const WaterBox& other = others.front();
    for (; side < sideCount(); ++side) {
      const Vector3d normal = box_.axes.transpose() * other.axes.col(side / 2);
      const auto beyond = [&](const Vector3d& corner) {
        const double by = side % 2 == 0 ? normal.dot(corner) - other.high[side / 2]
                                        : other.low[side / 2] - normal.dot(corner);
        return std::abs(by) > rounding_ ? by : 0;
      };
      const Straddle ends = straddleOf(corners, beyond);
      if (ends.outside == count_) continue;
      if (ends.inside == count_) return leaveOut(corners, others.subspan(1), 0);

      const Vector3d& from = corners[ends.inside];
      const Vector3d& to = corners[ends.outside];
      const Vector3d split = from + (to - from) * (beyond(from) / (beyond(from) - beyond(to)));
      for (const Simplex& half : halvesOf(corners, ends, split)) leaveOut(half, others, side);
      return;
    }
  }

  void keep(const Simplex& corners) {
    found_.solid.addSimplex(std::span(corners).first(count_), sizeOf(corners));
    Simplex face;
    std::size_t onTop = 0;
    for (const Vector3d& corner : std::span(corners).first(count_)) {
      found_.lowest = std::min(found_.lowest, corner.y());
      if (corner.y() == box_.high.y()) face[onTop++] = corner;
    }
    if (onTop + 1 != count_) return;
    const Vector3d edge = face[1] - face[0];
    found_.waterline.addSimplex(
        std::span(face).first(onTop),
        box_.planar ? edge.norm() : edge.cross(face[2] - face[0]).norm() / 2);
  }

  Matrix3d turn_;
  const Vector3d& origin_;
  const WaterBox& box_;
  std::span<const WaterBox> others_;
  double rounding_;  // A point this near another box's side is on it.
  std::size_t count_;
  Submerged found_;
};

}  // namespace

void Moments::addSimplex(std::span<const Vector3d> corners, double itsSize) {
  const auto count = static_cast<double>(corners.size());
  Vector3d sum = Vector3d::Zero();
  Matrix3d products = Matrix3d::Zero();
  for (const Vector3d& corner : corners) {
    sum += corner;
    products += corner * corner.transpose();
  }
  add({1, sum / count, (products + sum * sum.transpose()) / (count * (count + 1))}, itsSize);
}

void Moments::add(const Moments& other, double weight) {
  size += other.size * weight;
  first += other.first * weight;
  second += other.second * weight;
}

Moments Moments::placed(const Matrix3d& turn, const Vector3d& origin) const {
  const Vector3d turned = turn * first;
  const Matrix3d mixed = turned * origin.transpose();
  return {size, turned + origin * size,
          turn * second * turn.transpose() + mixed + mixed.transpose() +
              origin * origin.transpose() * size};
}

void addSubmerged(const Shape& geometry, double reach, const Matrix3d& turn, const Vector3d& origin,
                  const WaterBox& box, std::span<const WaterBox> others, Submerged& sum) {
  const double volume = distributionOf(geometry, box.planar).mass;
  sum.whole += volume;
  if (std::max((box.low - origin).maxCoeff(), (origin - box.high).maxCoeff()) > reach) return;

  Cutter cutter(reach, turn, origin, box, others);
  for (const Shape& part : solidsIn(geometry)) {
    if (const auto* hull = part.as<ConvexHull>()) cutter.cutHull(part, hull->points);
    visitHeld(part, [&cutter](const auto& solid) {
      if constexpr (requires { cutter.cut(solid); }) cutter.cut(solid);
    });
  }
  const Submerged& found = cutter.found();
  if (!(found.solid.size > 0)) return;
  sum.solid.add(found.solid, volume / found.whole);
  sum.waterline.add(found.waterline, volume / found.whole);
  sum.lowest = std::min(sum.lowest, found.lowest);
}

}  // namespace keel::detail
