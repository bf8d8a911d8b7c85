// Converts between Keel's value types and Eigen's, for games that have Eigen 3.4 or later.
//
// This header compiles against your Eigen, with your settings, so add Eigen to your own target.
// Keel's libraries keep their copy under another namespace, and no Eigen type crosses into them.
#pragma once

#include <Eigen/Geometry>

#include "keel/math.hpp"

namespace keel {

inline Eigen::Vector3f toEigen(Vec3 v) { return {v.x, v.y, v.z}; }

/// Eigen's constructor takes `w` first, and Keel's takes it last.
inline Eigen::Quaternionf toEigen(Quat q) { return {q.w, q.x, q.y, q.z}; }

inline Eigen::Matrix3f toEigen(const Mat3& matrix) {
  Eigen::Matrix3f result;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) result(row, column) = matrix.m[row][column];
  }
  return result;
}

inline Eigen::Isometry3f toEigen(const Pose& pose) {
  return Eigen::Translation3f(toEigen(pose.position)) * toEigen(pose.rotation);
}

/// @name From Eigen
/// `fromEigen` takes any scalar type, which it rounds to float, and expressions as well as values.
/// @{

/// A `Vec3` from a vector of 3, or of 2 with `z` left at 0, and a `Mat3` from a 3 by 3 matrix. The
/// size must be fixed, so write `v.head<3>()` for a dynamic one.
template <class Derived>
auto fromEigen(const Eigen::MatrixBase<Derived>& value) {
  const auto plain = value.template cast<float>().eval();
  if constexpr (Derived::RowsAtCompileTime == 3 && Derived::ColsAtCompileTime == 3) {
    Mat3 result;
    for (int row = 0; row < 3; ++row) {
      for (int column = 0; column < 3; ++column) result.m[row][column] = plain(row, column);
    }
    return result;
  } else if constexpr (Derived::SizeAtCompileTime == 2) {
    return Vec3{plain.x(), plain.y(), 0};
  } else {
    static_assert(Derived::SizeAtCompileTime == 3, "the size must be fixed, at 2, 3 or 3 by 3");
    return Vec3{plain.x(), plain.y(), plain.z()};
  }
}

template <class Derived>
Quat fromEigen(const Eigen::QuaternionBase<Derived>& rotation) {
  const Eigen::Vector4f q = rotation.coeffs().template cast<float>();
  return {q.x(), q.y(), q.z(), q.w()};
}

/// Converts an isometry. Other transforms are not accepted, since a pose holds no scale or shear.
template <class Scalar, int Options>
Pose fromEigen(const Eigen::Transform<Scalar, 3, Eigen::Isometry, Options>& transform) {
  return {fromEigen(transform.translation()),
          fromEigen(Eigen::Quaternion<Scalar>(transform.linear()))};
}

/// @}

}  // namespace keel
