// How `ExactSolver` goes on when it cannot guess which rows are at a bound: an interior point
// method. A barrier keeps every row off its bounds and is lowered by degrees, which takes about
// eight solves however many rows are in doubt.
#include <algorithm>
#include <cmath>
#include <utility>

#include "retake/exact_solver.hpp"

namespace keel::detail {
namespace {

constexpr int kMostRounds = 40;
constexpr double kLowering = 0.15;

// Friction can raise its own load without end. So its bounds follow the loads for only so many
// rounds, then only fall with them, and at last stay as they are.
constexpr int kRisingRounds = 8;
constexpr int kFallingRounds = 20;

// These two are shares of the speed that the problem is about.
constexpr double kLastBarrier = 1e-3;
constexpr double kMostError = 1e-2;

// The least share of its distance from a bound that a row keeps in one round.
constexpr double kKept = 0.05;

}  // namespace

// Starts every row well inside its bounds. Returns the speed that the problem is about.
double ExactSolver::startInside() {
  double speed = 1e-3;
  double momentum = 0;
  for (PackedRow& row : rows_) {
    double yield = 0;
    double shortfall = row.target;
    for (const auto& [body, twist] : {std::pair(row.low, &row.onLow), {row.high, &row.onHigh}}) {
      for (std::size_t i = 0; i < width_ && body != kNone; ++i) {
        yield += (*twist)[i] * (*twist)[i] / bodies_[body].inertia[i][i];
        shortfall -= (*twist)[i] * bodies_[body].velocity[i];
      }
    }
    row.mass = yield > 0 ? 1 / yield : 0;
    if (row.loads > 0 || (row.least != 0 && row.least != -kInfinity)) continue;
    if (row.least != 0) shortfall = std::abs(shortfall);
    speed = std::max(speed, shortfall);
    momentum = std::max(momentum, row.mass * shortfall);
  }
  for (PackedRow& row : rows_) {
    // A bullet's speed is no measure of what may be neglected under a heavy body.
    if (momentum > 0) row.mass = std::min(row.mass, momentum / speed);
    followLoads(row);
    if (row.stiffness == 0 && row.least != row.most) row.least = row.most = 0;
    row.bound = row.least == row.most ? Bound::Least : Bound::Neither;
    row.impulse = row.least == 0 ? std::min(row.mass * speed, row.most / 2)
                                 : std::clamp(0.0, row.least, row.most);
    row.below = row.above = speed;
  }
  return speed;
}

// Takes one step of Newton's method for the row, stopping short of its bounds. Returns how far past
// them the solve has put it, as a rate.
double ExactSolver::stepInside(PackedRow& row, double barrier, double speed) const {
  const double wanted = row.softened.stiffness * (row.softened.target - rateOf(row, velocities_));
  const double change = wanted - row.impulse;
  const double under = row.impulse - row.least;
  const double over = row.most - row.impulse;
  const double below = (barrier * row.mass - row.below * change) / under;
  const double above = (barrier * row.mass + row.above * change) / over;
  row.below = std::max(below, kKept * row.below);
  row.above = std::max(above, kKept * row.above);
  row.impulse += std::clamp(change, -(1 - kKept) * under, (1 - kKept) * over);
  const double excess = std::max(row.least - wanted, wanted - row.most);
  return std::max({-below, -above, excess / (row.mass + std::abs(row.impulse) / speed)});
}

// Fits friction to its loads. Returns how far it had exceeded them, as a rate.
double ExactSolver::refitFriction(PackedRow& row, bool mayRise, double speed) const {
  constexpr double kTolerated = 1.05;
  const double before = row.most;
  const double impulse = std::abs(row.impulse);
  followLoads(row);
  if (!mayRise) row.most = std::min(row.most, before);
  row.least = -row.most;
  if (mayRise || impulse > (1 - kKept) * row.most) row.impulse *= row.most / before;
  return (impulse - kTolerated * row.most) / (row.mass + impulse / speed);
}

bool ExactSolver::approach() {
  const double speed = startInside();
  const double last = kLastBarrier * speed * kLastBarrier * speed;
  double barrier = speed * speed;
  for (int round = 0; round < kMostRounds; ++round) {
    barrier = std::max(barrier * kLowering, last);
    for (PackedRow& row : rows_) {
      if (row.bound != Bound::Neither) continue;
      const double toLeast = 1 / (row.impulse - row.least);
      const double toMost = 1 / (row.most - row.impulse);
      const double give = row.below * toLeast + row.above * toMost;
      row.softened = {1 / (1 / row.stiffness + give),
                      row.target + barrier * row.mass * (toLeast - toMost) + give * row.impulse};
    }
    solveForBounds(true);

    double error = 0;
    for (PackedRow& row : rows_) {
      if (row.bound != Bound::Neither) continue;
      error = std::max(error, stepInside(row, barrier, speed));
      if (row.loads > 0 && round < kFallingRounds)
        error = std::max(error, refitFriction(row, round < kRisingRounds, speed));
    }
    if (barrier > last || error > kMostError * speed) continue;
    for (PackedRow& row : rows_) {
      if (row.least == 0 && row.impulse < row.below * row.mass)
        row.impulse = 0;  // only the barrier's
    }
    return true;
  }
  return false;
}

}  // namespace keel::detail
