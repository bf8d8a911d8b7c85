#include "modules/io/gltf/placement.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/Geometry>
#include <algorithm>

namespace keel::io::detail::gltf {
namespace {

// A shear below this fraction of the scale is rounding error from a rotation.
constexpr float kMinShear = 1e-3F;

Eigen::Vector3d widen(Vec3 v) { return {v.x, v.y, v.z}; }

Vec3 narrow(const Eigen::Vector3d& v) {
  return {static_cast<float>(v.x()), static_cast<float>(v.y()), static_cast<float>(v.z())};
}

Eigen::Matrix3d matrixOf(const Affine& map) {
  Eigen::Matrix3d matrix;
  matrix << widen(map.axes[0]), widen(map.axes[1]), widen(map.axes[2]);
  return matrix;
}

Affine affineOf(const Eigen::Matrix3d& matrix, Vec3 origin = {}) {
  return {{narrow(matrix.col(0)), narrow(matrix.col(1)), narrow(matrix.col(2))}, origin};
}

// Returns a rotation close to the matrix. It follows the longest column exactly and the next as
// nearly as it can, so a singular matrix has one too.
Eigen::Matrix3d rotationNear(const Eigen::Matrix3d& matrix) {
  std::array<Eigen::Index, 3> order{0, 1, 2};
  std::ranges::stable_sort(order, {}, [&](Eigen::Index at) { return -matrix.col(at).norm(); });
  Eigen::Matrix3d rotation = Eigen::Matrix3d::Identity();
  if (matrix.col(order[0]).norm() == 0) return rotation;

  const Eigen::Vector3d first = matrix.col(order[0]).normalized();
  const Eigen::Vector3d rest = matrix.col(order[1]) - first * first.dot(matrix.col(order[1]));
  rotation.col(order[0]) = first;
  rotation.col(order[1]) =
      rest.norm() > 1e-9 * matrix.col(order[1]).norm() ? rest.normalized() : first.unitOrthogonal();
  rotation.col(order[2]) = rotation.col((order[2] + 1) % 3).cross(rotation.col((order[2] + 2) % 3));
  return rotation;
}

}  // namespace

Affine Affine::scaling(Vec3 scale) {
  return {{Vec3{scale.x, 0, 0}, Vec3{0, scale.y, 0}, Vec3{0, 0, scale.z}}};
}

Affine Affine::fromColumns(std::span<const float, 16> matrix) {
  const auto column = [matrix](std::size_t at) {
    return Vec3{matrix[4 * at], matrix[4 * at + 1], matrix[4 * at + 2]};
  };
  return {{column(0), column(1), column(2)}, column(3)};
}

Affine Affine::operator*(const Affine& first) const {
  const Affine linear{axes};
  return {{linear * first.axes[0], linear * first.axes[1], linear * first.axes[2]},
          *this * first.origin};
}

std::optional<Affine> Affine::inverted() const {
  if (determinant() == 0) return std::nullopt;
  const Eigen::Matrix3d back = matrixOf(*this).inverse();
  return affineOf(back, narrow(-back * widen(origin)));
}

Placement Placement::of(const Affine& map, Vec3 signs) {
  if (map.determinant() * signs.x * signs.y * signs.z < 0) signs.x = -signs.x;
  const Eigen::Matrix3d matrix = matrixOf(map);
  const Eigen::Matrix3d rotation = rotationNear(matrix * widen(signs).asDiagonal());
  const Eigen::Quaterniond turn(rotation);
  const Vec3 axis = narrow(turn.vec());
  Placement placed{
      {map.origin, normalized(Quat{axis.x, axis.y, axis.z, static_cast<float>(turn.w())})},
      affineOf(rotation.transpose() * matrix)};
  if (!placed.sheared()) placed.stretch = Affine::scaling(placed.scale());
  return placed;
}

Affine Placement::map() const {
  const Quat turn = pose.rotation;
  return {{turn * stretch.axes[0], turn * stretch.axes[1], turn * stretch.axes[2]}, pose.position};
}

Vec3 Placement::signs() const {
  const auto signOf = [](float factor) { return factor < 0 ? -1.0F : 1.0F; };
  return {signOf(scale().x), signOf(scale().y), signOf(scale().z)};
}

bool Placement::sheared() const {
  const Affine plain = Affine::scaling(scale());
  for (std::size_t at = 0; at < 3; ++at) {
    if (length(stretch.axes[at] - plain.axes[at]) > kMinShear * length(stretch.axes[at]))
      return true;
  }
  return false;
}

Placement Placement::operator*(const Placement& child) const {
  const Vec3 own = scale();
  const bool even = own.x == own.y && own.y == own.z;
  if (sheared() || (!even && child.pose.rotation != Quat{}))
    return of(map() * child.map(), times(signs(), child.signs()));
  return {{pose * (stretch * child.pose.position), normalized(pose.rotation * child.pose.rotation)},
          stretch * child.stretch};
}

Thinness thinnessOf(std::span<const Vec3> points) {
  Eigen::Vector3d mean = Eigen::Vector3d::Zero();
  for (const Vec3 point : points) mean += widen(point) / static_cast<double>(points.size());
  Eigen::Matrix3d spread = Eigen::Matrix3d::Zero();
  for (const Vec3 point : points)
    spread += (widen(point) - mean) * (widen(point) - mean).transpose();
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
  const Vec3 across = narrow(solver.compute(spread).eigenvectors().col(0));
  const auto [low, high] =
      std::ranges::minmax(points, {}, [across](Vec3 point) { return dot(point, across); });
  return {across, dot(high - low, across)};
}

}  // namespace keel::io::detail::gltf
