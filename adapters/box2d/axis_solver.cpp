#include "axis_solver.hpp"

namespace keel::box2d {
namespace {

Row operator*(const Row& row, double factor) {
  return {row.x * factor, row.y * factor, row.armA * factor, row.armB * factor};
}

Row operator+(const Row& a, const Row& b) {
  return {a.x + b.x, a.y + b.y, a.armA + b.armA, a.armB + b.armB};
}

void add(float& value, double change) { value = static_cast<float>(value + change); }

}  // namespace

AxisSolver::AxisSolver(const InverseMasses& inverse, const std::array<Row, 2>& held,
                       const Row& axis)
    : inverse_(inverse), rows_{held[0], held[1], axis} {
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    for (std::size_t earlier = 0; earlier < row; ++earlier) {
      shares_[row][earlier] = dot(rows_[row], rows_[earlier]) * masses_[earlier];
      rows_[row] = rows_[row] + rows_[earlier] * -shares_[row][earlier];
    }
    const double yield = dot(rows_[row], rows_[row]);
    masses_[row] = yield > 0 ? 1 / yield : 0;
  }
}

std::array<double, 2> AxisSolver::solve(double impulse, b2Velocity& a, b2Velocity& b) const {
  const double first = -masses_[0] * speedOf(0, a, b);
  const double second = -masses_[1] * speedOf(1, a, b);
  push(rows_[0] * first + rows_[1] * second + rows_[kAxis] * impulse, a.v, a.w, b.v, b.w);

  const double onSecond = second - shares_[kAxis][1] * impulse;
  return {first - shares_[kAxis][0] * impulse - shares_[1][0] * onSecond, onSecond};
}

void AxisSolver::correct(std::array<double, 2> held, std::optional<double> axis, b2Position& a,
                         b2Position& b) const {
  const double first = held[0];
  const double second = held[1] - shares_[1][0] * first;
  const double third = axis ? *axis - shares_[kAxis][0] * first - shares_[kAxis][1] * second : 0;
  push(rows_[0] * (-first * masses_[0]) + rows_[1] * (-second * masses_[1]) +
           rows_[kAxis] * (-third * mass()),
       a.c, a.a, b.c, b.a);
}

double AxisSolver::dot(const Row& first, const Row& second) const {
  return (inverse_.massA + inverse_.massB) * (first.x * second.x + first.y * second.y) +
         inverse_.inertiaA * first.armA * second.armA +
         inverse_.inertiaB * first.armB * second.armB;
}

double AxisSolver::speedOf(std::size_t row, const b2Velocity& a, const b2Velocity& b) const {
  const Row& along = rows_[row];
  return along.x * (b.v.x - a.v.x) + along.y * (b.v.y - a.v.y) + along.armB * b.w -
         along.armA * a.w;
}

void AxisSolver::push(const Row& impulse, b2Vec2& linearA, float& angularA, b2Vec2& linearB,
                      float& angularB) const {
  add(linearA.x, -inverse_.massA * impulse.x);
  add(linearA.y, -inverse_.massA * impulse.y);
  add(angularA, -inverse_.inertiaA * impulse.armA);
  add(linearB.x, inverse_.massB * impulse.x);
  add(linearB.y, inverse_.massB * impulse.y);
  add(angularB, inverse_.inertiaB * impulse.armB);
}

}  // namespace keel::box2d
