// Solves a joint's axis together with the two rows that it holds, in double precision.
//
// Box2D 2.4.1 solves a limit or a motor apart from the rest of its joint, as if the body could turn
// about its own centre. For a small body on a long arm the joint then undoes nearly all of each
// correction, so the limit gives way and the motor lags. Where it does solve three rows as one, it
// inverts their matrix in single precision, and such a joint explodes.
#pragma once

#include <box2d/box2d.h>

#include <array>
#include <optional>

namespace keel::box2d {

/// One way in which two bodies can move against each other. Its speed is
/// `(x, y) · (vB - vA) + armB * wB - armA * wA`.
struct Row {
  double x{}, y{}, armA{}, armB{};
};

struct InverseMasses {
  double massA{}, massB{}, inertiaA{}, inertiaB{};
};

/// It makes the three rows independent of each other by Gram-Schmidt, weighted by mass. A row along
/// which nothing can move takes no impulse.
class AxisSolver {
 public:
  AxisSolver(const InverseMasses& inverse, const std::array<Row, 2>& held, const Row& axis);

  /// What an impulse along the axis has to move, with the held rows held. 0 if nothing can.
  double mass() const { return masses_[kAxis]; }

  /// The speed along the axis, once the held rows have stopped.
  double speed(const b2Velocity& a, const b2Velocity& b) const { return speedOf(kAxis, a, b); }

  /// Stops the held rows and applies `impulse` along the axis. Returns the held rows' impulses.
  std::array<double, 2> solve(double impulse, b2Velocity& a, b2Velocity& b) const;

  /// Moves the bodies so as to cancel these errors. Without one of its own, the axis is left free.
  void correct(std::array<double, 2> held, std::optional<double> axis, b2Position& a,
               b2Position& b) const;

 private:
  static constexpr std::size_t kAxis = 2;

  double dot(const Row& first, const Row& second) const;
  double speedOf(std::size_t row, const b2Velocity& a, const b2Velocity& b) const;
  void push(const Row& impulse, b2Vec2& linearA, float& angularA, b2Vec2& linearB,
            float& angularB) const;

  InverseMasses inverse_;
  std::array<Row, 3> rows_;
  std::array<double, 3> masses_{};
  std::array<std::array<double, 2>, 3> shares_{};  ///< How much of each earlier row was taken out.
};

}  // namespace keel::box2d
