// Solves a 2D joint's axis together with the two rows that the joint locks, in double precision.
//
// Solving all three at once keeps a limit and a motor firm under a small body on a long arm.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

namespace keel::kit {

/// A row of a 2D constraint's Jacobian. Its speed is `(x, y) · (vB - vA) + armB * wB - armA * wA`.
struct PlanarRow {
  double x{}, y{}, armA{}, armB{};

  PlanarRow operator*(double s) const { return {x * s, y * s, armA * s, armB * s}; }
  PlanarRow operator+(const PlanarRow& r) const {
    return {x + r.x, y + r.y, armA + r.armA, armB + r.armB};
  }
};

/// Makes the three rows independent of each other by Gram-Schmidt, weighted by mass. A row along
/// which nothing can move takes no impulse.
///
/// A `Velocity` or a `Position` is the solver's own struct of two members: a vector with the floats
/// `x` and `y`, and then the angular float.
class AxisSolver {
 public:
  struct InverseMasses {
    double massA{}, massB{}, inertiaA{}, inertiaB{};
  };

  AxisSolver(const InverseMasses& inverse, const std::array<PlanarRow, 2>& locked,
             const PlanarRow& axis)
      : inverse_(inverse), rows_{locked[0], locked[1], axis} {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      for (std::size_t earlier = 0; earlier < row; ++earlier) {
        shares_[row][earlier] = dot(rows_[row], rows_[earlier]) * masses_[earlier];
        rows_[row] = rows_[row] + rows_[earlier] * -shares_[row][earlier];
      }
      const double inverseMass = dot(rows_[row], rows_[row]);
      masses_[row] = inverseMass > 0 ? 1 / inverseMass : 0;
    }
  }

  /// The effective mass along the axis while the other rows are locked. 0 if nothing can move.
  double mass() const { return masses_[kAxis]; }

  /// The speed that is left along a row once the rows before it have stopped.
  template <class Velocity>
  double speed(const Velocity& a, const Velocity& b, std::size_t row = kAxis) const {
    const auto& [vA, wA] = a;
    const auto& [vB, wB] = b;
    const PlanarRow& along = rows_[row];
    return along.x * (vB.x - vA.x) + along.y * (vB.y - vA.y) + along.armB * wB - along.armA * wA;
  }

  /// Stops the locked rows and applies `impulse` along the axis. Returns the locked rows' impulses.
  template <class Velocity>
  std::array<double, 2> solve(double impulse, Velocity& a, Velocity& b) const {
    const double first = -masses_[0] * speed(a, b, 0);
    const double second = -masses_[1] * speed(a, b, 1);
    apply(rows_[0] * first + rows_[1] * second + rows_[kAxis] * impulse, a, b);

    const double onSecond = second - shares_[kAxis][1] * impulse;
    return {first - shares_[kAxis][0] * impulse - shares_[1][0] * onSecond, onSecond};
  }

  /// Moves the bodies so as to cancel the rows' position errors. An axis with none is left free.
  template <class Position>
  void correct(std::array<double, 2> locked, std::optional<double> axis, Position& a,
               Position& b) const {
    const double first = locked[0];
    const double second = locked[1] - shares_[1][0] * first;
    const double third = axis ? *axis - shares_[kAxis][0] * first - shares_[kAxis][1] * second : 0;
    apply(rows_[0] * (-first * masses_[0]) + rows_[1] * (-second * masses_[1]) +
              rows_[kAxis] * (-third * mass()),
          a, b);
  }

 private:
  static constexpr std::size_t kAxis = 2;

  double dot(const PlanarRow& first, const PlanarRow& second) const {
    return (inverse_.massA + inverse_.massB) * (first.x * second.x + first.y * second.y) +
           inverse_.inertiaA * first.armA * second.armA +
           inverse_.inertiaB * first.armB * second.armB;
  }

  template <class Body>
  void apply(const PlanarRow& impulse, Body& a, Body& b) const {
    const auto add = [&impulse](Body& body, double inverseMass, double turn) {
      auto& [linear, angular] = body;
      linear.x = static_cast<float>(linear.x + inverseMass * impulse.x);
      linear.y = static_cast<float>(linear.y + inverseMass * impulse.y);
      angular = static_cast<float>(angular + turn);
    };
    add(a, -inverse_.massA, -inverse_.inertiaA * impulse.armA);
    add(b, inverse_.massB, inverse_.inertiaB * impulse.armB);
  }

  InverseMasses inverse_;
  std::array<PlanarRow, 3> rows_;
  std::array<double, 3> masses_{};
  std::array<std::array<double, 2>, 3> shares_{};  ///< How much of each earlier row was taken out.
};

}  // namespace keel::kit
