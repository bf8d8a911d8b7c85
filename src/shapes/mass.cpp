// Adds up a body's parts and finds its principal axes. Floats appear only in the result.
#include "shapes/mass.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <limits>

#include "keel/limits.hpp"
#include "shapes/mass_distribution.hpp"

namespace keel::detail {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;

// A product of inertia below this fraction of its two moments is rounding error from a float
// rotation.
constexpr double kDiagonalTolerance = 1e-6;

// The allowed asymmetry, which accepts a tensor that was rotated in floats, or typed with four
// digits.
constexpr double kSymmetryTolerance = 1e-3;

// Too large a value becomes infinite, which the caller's limits refuse.
float narrow(double value) {
  if (std::abs(value) > std::numeric_limits<float>::max())
    return value > 0 ? kInfinity : -kInfinity;
  return static_cast<float>(value);
}

Vec3 narrow(const Vector3d& v) { return {narrow(v.x()), narrow(v.y()), narrow(v.z())}; }

Matrix3d toMatrix(Quat q) {
  return Eigen::Quaterniond(q.w, q.x, q.y, q.z).normalized().toRotationMatrix();
}

Matrix3d toMatrix(const Mat3& tensor) {
  return Eigen::Matrix<float, 3, 3, Eigen::RowMajor>::Map(&tensor.m[0][0]).cast<double>();
}

Matrix3d symmetric(const Matrix3d& matrix) { return (matrix + matrix.transpose()) / 2; }

bool isDiagonal(const Matrix3d& tensor) {
  const auto negligible = [&tensor](int a, int b) {
    return tensor(a, b) * tensor(a, b) <=
           kDiagonalTolerance * kDiagonalTolerance * std::abs(tensor(a, a) * tensor(b, b));
  };
  return negligible(0, 1) && negligible(0, 2) && negligible(1, 2);
}

// Converts a covariance to an inertia tensor. Each moment is a sum, not the trace less one term, so
// a needle keeps its small moment.
Matrix3d inertiaOf(const Matrix3d& spread, double mass) {
  Matrix3d tensor = -mass * spread;
  for (int axis = 0; axis < 3; ++axis) {
    const int a = (axis + 1) % 3;
    const int b = (axis + 2) % 3;
    tensor(axis, axis) = mass * (spread(a, a) + spread(b, b));
  }
  return tensor;
}

struct Principal {
  Vector3d moments;
  Quat axes{};
};

Principal principalOf(const Matrix3d& tensor) {
  if (isDiagonal(tensor)) return {tensor.diagonal()};

  const Eigen::SelfAdjointEigenSolver<Matrix3d> solver(tensor);
  Matrix3d axes = solver.eigenvectors();
  if (axes.determinant() < 0) axes.col(2) *= -1;
  const Eigen::Quaterniond turn = Eigen::Quaterniond(axes).normalized();
  return {solver.eigenvalues(),
          {narrow(turn.x()), narrow(turn.y()), narrow(turn.z()), narrow(turn.w())}};
}

MassDistribution sumOf(std::span<const MassPart> parts, bool equallyDense, bool planar) {
  MassDistribution total;
  for (const MassPart& part : parts) {
    MassDistribution placed = distributionOf(part.shape->geometry, planar);
    if (!equallyDense) placed.mass *= part.density;
    if (part.offset.rotation != Quat{}) {
      const Matrix3d turn = toMatrix(part.offset.rotation);
      placed.center = turn * placed.center;
      placed.spread = turn * placed.spread * turn.transpose();
    }
    placed.center += widen(part.offset.position);
    total.add(placed);
  }
  return total;
}

// A single part that is rotated in its body usually has principal axes that are known already.
Principal principalOfLonePart(const MassPart& part, const Matrix3d& tensor, double mass) {
  if (isDiagonal(tensor)) return {tensor.diagonal()};
  const Matrix3d own = inertiaOf(distributionOf(part.shape->geometry, false).spread, mass);
  return isDiagonal(own) ? Principal{own.diagonal(), part.offset.rotation} : principalOf(tensor);
}

// Returns the covariance of a ball 1 m across, for a body that has a mass and no solid collider.
Matrix3d spreadOfBall(bool planar) {
  return distributionOf(planar ? Shape{Circle{0.5F}} : Shape{Sphere{0.5F}}, planar).spread;
}

bool checkElements(const Mat3& inertia, Checker& check) {
  const Matrix3d tensor = toMatrix(inertia);
  const double tolerance = kSymmetryTolerance * tensor.diagonal().cwiseAbs().maxCoeff();
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      const float value = inertia.m[row][column];
      if (!std::isfinite(value)) {
        return check.invalid("inertia", ".m[{}][{}] is {}; it must be finite", row, column, value);
      }
      if (!check.planar() && column < row && std::abs(value - tensor(column, row)) > tolerance) {
        return check.invalid("inertia",
                             ".m[{0}][{1}] is {2} and m[{1}][{0}] is {3}; it must be symmetric",
                             row, column, value, inertia.m[column][row]);
      }
    }
  }
  return true;
}

}  // namespace

MassProperties deriveMass(std::span<const MassPart> parts, const AuthoredMass& authored,
                          Dimension dimension) {
  const bool planar = dimension == Dimension::Two;
  const bool dense = std::ranges::any_of(parts, [](const MassPart& p) { return p.density > 0; });
  if (!dense && !authored.mass) return {.center = authored.center.value_or(Vec3{})};

  MassDistribution body = sumOf(parts, !dense, planar);
  if (parts.empty()) {
    body.spread = spreadOfBall(planar);
  } else if (authored.center) {
    const Vector3d shift = widen(*authored.center) - body.center;
    body.spread += shift * shift.transpose();
  }
  if (authored.mass) body.mass = *authored.mass;

  const Matrix3d tensor =
      authored.inertia ? symmetric(toMatrix(*authored.inertia)) : inertiaOf(body.spread, body.mass);
  const Vec3 center = authored.center.value_or(narrow(body.center));
  if (planar) return {narrow(body.mass), {center.x, center.y}, {0, 0, narrow(tensor(2, 2))}};

  const bool lone = parts.size() == 1 && !authored.center && !authored.inertia;
  const Principal principal =
      lone ? principalOfLonePart(parts.front(), tensor, body.mass) : principalOf(tensor);
  return {narrow(body.mass), center, narrow(principal.moments), principal.axes};
}

Mat3 inertiaTensor(const MassProperties& mass) {
  const Matrix3d axes = toMatrix(mass.axes);
  const Matrix3d tensor = symmetric(axes * widen(mass.moments).asDiagonal() * axes.transpose());
  Mat3 result;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) result.m[row][column] = narrow(tensor(row, column));
  }
  return result;
}

bool checkInertia(const Mat3& inertia, float toSi, Checker& check) {
  const Range range{limits::kMinInertia, limits::kMaxInertia};
  if (check.planar())
    return check.number("inertia.m[2][2]", inertia.m[2][2], range, toSi) &&
           checkElements(inertia, check);
  if (!checkElements(inertia, check)) return false;

  const Vec3 moments = narrow(principalOf(symmetric(toMatrix(inertia))).moments);
  for (const float moment : {moments.x, moments.y, moments.z}) {
    if (moment * toSi >= range.low && moment * toSi <= range.high) continue;
    return check.invalid("inertia", "has a principal moment of {}; each must be from {:g} to {:g}",
                         moment, double{range.low} / toSi, double{range.high} / toSi);
  }
  return true;
}

}  // namespace keel::detail
