#include "retake/exact_solver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace keel::detail {
namespace {

constexpr std::size_t kMostWork = 10'000'000;  // products; about 5 ms
constexpr int kMostGuesses = 4;

// A row at a bound is let go only by a greater error in its rate, so that one with no load rests.
constexpr double kSlackRate = 1e-6;

// Friction's bounds have settled once they change by less than this fraction.
constexpr double kSettled = 0.01;

Vec3 freedomOf(AxisLocks locks) {
  return {locks.x ? 0.0F : 1.0F, locks.y ? 0.0F : 1.0F, locks.z ? 0.0F : 1.0F};
}

}  // namespace

void ExactSolver::reset(Dimension dimension) {
  width_ = dimension == Dimension::Two ? 3 : 6;
  bodies_.clear();
  rows_.clear();
  thirds_.clear();
  firstBlocks_.clear();
}

ExactSolver::Twist ExactSolver::pack(Vec3 linear, Vec3 angular) const {
  if (width_ == 3) return {linear.x, linear.y, angular.z};
  return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
}

Vec3 ExactSolver::linearOf(std::size_t body) const {
  const auto at = [&](std::size_t i) { return static_cast<float>(velocities_[body * width_ + i]); };
  return {at(0), at(1), width_ == 3 ? 0 : at(2)};
}

Vec3 ExactSolver::angularOf(std::size_t body) const {
  const auto at = [&](std::size_t i) { return static_cast<float>(velocities_[body * width_ + i]); };
  return width_ == 3 ? Vec3{0, 0, at(2)} : Vec3{at(3), at(4), at(5)};
}

void ExactSolver::addBody(const Body& body) {
  firstBlocks_.push_back(bodies_.size());
  Block& block = bodies_.emplace_back();
  block.freedom = pack(freedomOf(body.lockTranslation), freedomOf(body.lockRotation));
  const Twist masses = pack({body.mass, body.mass, body.mass}, {});
  block.velocity = pack(body.linear, body.angular);
  const std::array moments{body.moments.x, body.moments.y, body.moments.z};
  const std::array axes{pack({}, body.axes * Vec3{1, 0, 0}), pack({}, body.axes * Vec3{0, 1, 0}),
                        pack({}, body.axes * Vec3{0, 0, 1})};
  for (std::size_t i = 0; i < width_; ++i) {
    Twist& inertia = block.inertia[i];
    inertia[i] = masses[i];
    for (std::size_t j = 0; j < width_; ++j) {
      for (std::size_t axis = 0; axis < axes.size(); ++axis)
        inertia[j] += moments[axis] * axes[axis][i] * axes[axis][j];
      inertia[j] *= block.freedom[i] * block.freedom[j];
      block.momentum[i] += inertia[j] * block.velocity[j];
    }
    inertia[i] += 1 - block.freedom[i];
  }
}

void ExactSolver::addRow(const Row& row) {
  const auto onBody = [this](std::size_t body, Vec3 linear, Vec3 angular) {
    Twist twist = pack(linear, angular);
    for (std::size_t i = 0; i < width_; ++i)
      twist[i] *= body == kNone ? 0 : bodies_[body].freedom[i];
    return twist;
  };
  PackedRow& packed = rows_.emplace_back(
      PackedRow{row.a, row.b, onBody(row.a, -(row.linear + row.skew), -row.angularA),
                onBody(row.b, row.linear, row.angularB), row.target, row.stiffness, row.least,
                row.most, row.friction, 0, row.firstLoad, row.loads,
                row.likelySlack || row.least == row.most ? Bound::Least : Bound::Neither});
  if (packed.high == kNone || (packed.low != kNone && packed.low > packed.high)) {
    std::swap(packed.low, packed.high);
    std::swap(packed.onLow, packed.onHigh);
  }
  firstBlocks_[packed.high] = std::min(firstBlocks_[packed.high], packed.low);
  if (row.loads > 0) packed.least = packed.most = 0;
  if (row.c != kNone) {
    thirds_.push_back({row.c, onBody(row.c, {}, row.angularC)});
    packed.third = static_cast<std::uint32_t>(thirds_.size());
    std::size_t& first = firstBlocks_[std::max(packed.high, row.c)];
    first = std::min({first, packed.low, packed.high, row.c});
    if (packed.low != kNone) {
      std::size_t& second = firstBlocks_[std::max(packed.low, row.c)];
      second = std::min({second, packed.low, row.c});
    }
  }

  // A row that the axis locks leave with nothing to move takes no load.
  const auto isZero = [](double part) { return std::abs(part) < 1e-5; };
  if (std::ranges::all_of(packed.onLow, isZero) && std::ranges::all_of(packed.onHigh, isZero))
    packed.stiffness = 0;
}

double ExactSolver::rateOf(const PackedRow& row, std::span<const double> velocities) const {
  double rate = 0;
  for (std::size_t i = 0; i < width_; ++i) {
    rate += row.onHigh[i] * velocities[row.high * width_ + i];
    if (row.low != kNone) rate += row.onLow[i] * velocities[row.low * width_ + i];
  }
  if (row.third == 0) return rate;
  const Term& third = thirds_[row.third - 1];
  for (std::size_t i = 0; i < width_; ++i)
    rate += third.twist[i] * velocities[third.body * width_ + i];
  return rate;
}

void ExactSolver::addToMatrix(const PackedRow& row, double stiffness) {
  for (std::size_t i = 0; i < width_; ++i) {
    double* high = matrix_[row.high * width_ + i];
    const double onHigh = stiffness * row.onHigh[i];
    for (std::size_t j = 0; j <= i; ++j) high[row.high * width_ + j] += onHigh * row.onHigh[j];
    if (row.low == kNone) continue;
    double* low = matrix_[row.low * width_ + i] + row.low * width_;
    const double onLow = stiffness * row.onLow[i];
    for (std::size_t j = 0; j < width_; ++j) high[row.low * width_ + j] += onHigh * row.onLow[j];
    for (std::size_t j = 0; j <= i; ++j) low[j] += onLow * row.onLow[j];
  }
  if (row.third != 0) addThirdToMatrix(row, stiffness);
}

void ExactSolver::addThirdToMatrix(const PackedRow& row, double stiffness) {
  const Term& third = thirds_[row.third - 1];
  for (const Term& other : {third, Term{row.low, row.onLow}, Term{row.high, row.onHigh}}) {
    if (other.body == kNone) continue;
    const Term& later = other.body > third.body ? other : third;
    const Term& earlier = other.body > third.body ? third : other;
    for (std::size_t i = 0; i < width_; ++i) {
      double* block = matrix_[later.body * width_ + i] + earlier.body * width_;
      for (std::size_t j = 0; j < (later.body == earlier.body ? i + 1 : width_); ++j)
        block[j] += stiffness * later.twist[i] * earlier.twist[j];
    }
  }
}

// Solves as if each row stayed at the bound that it is marked with, or clear of both.
void ExactSolver::solveForBounds(bool softened) {
  matrix_.setZero();
  velocities_.resize(bodies_.size() * width_);
  for (std::size_t body = 0; body < bodies_.size(); ++body) {
    for (std::size_t i = 0; i < width_; ++i) {
      velocities_[body * width_ + i] = bodies_[body].momentum[i];
      std::copy_n(bodies_[body].inertia[i].begin(), i + 1,
                  matrix_[body * width_ + i] + body * width_);
    }
  }
  for (const PackedRow& row : rows_) {
    double impulse = row.bound == Bound::Least ? row.least : row.most;
    if (row.bound == Bound::Neither) {
      const Spring spring = softened ? row.softened : Spring{row.stiffness, row.target};
      addToMatrix(row, spring.stiffness);
      impulse = spring.stiffness * spring.target;
    }
    for (std::size_t i = 0; i < width_; ++i) {
      velocities_[row.high * width_ + i] += impulse * row.onHigh[i];
      if (row.low != kNone) velocities_[row.low * width_ + i] += impulse * row.onLow[i];
    }
    if (row.third == 0) continue;
    const Term& third = thirds_[row.third - 1];
    for (std::size_t i = 0; i < width_; ++i)
      velocities_[third.body * width_ + i] += impulse * third.twist[i];
  }
  matrix_.solve(velocities_);
  work_ += matrix_.work() + 4 * rows_.size() * width_ * width_;
}

// Sets friction's bounds from its loads, and returns whether they hardly changed.
bool ExactSolver::followLoads(PackedRow& row) const {
  if (row.loads == 0) return true;
  const double before = std::exchange(row.most, 0);
  for (const PackedRow& load : std::span(rows_).subspan(row.firstLoad, row.loads))
    row.most += row.friction * load.impulse;
  row.least = -row.most;
  return std::abs(row.most - before) <= kSettled * row.most;
}

// Marks the rows afresh from the last solve, and returns whether that solve stands. A row never
// goes from one bound straight to the other, or friction would swing between them.
bool ExactSolver::guessBounds() {
  bool stands = true;
  for (PackedRow& row : rows_) {
    const double wanted = row.stiffness * (row.target - rateOf(row, velocities_));
    const Bound before = row.bound;
    const bool settled = followLoads(row);
    const double slack = row.stiffness * kSlackRate;
    if (before == Bound::Neither) {
      if (wanted < row.least) row.bound = Bound::Least;
      if (wanted > row.most) row.bound = Bound::Most;
      row.impulse = std::clamp(wanted, row.least, row.most);
      stands = stands && row.bound == before;
      continue;
    }
    row.impulse = before == Bound::Least ? row.least : row.most;
    const bool letGo =
        before == Bound::Least ? wanted > row.least + slack : wanted < row.most - slack;
    if (letGo && row.least < row.most) row.bound = Bound::Neither;
    stands = stands && row.bound == before && settled;
  }
  return stands;
}

bool ExactSolver::solve() {
  if (!matrix_.shape(firstBlocks_, width_, kMostWork)) return false;
  for (int guess = 0; guess < kMostGuesses; ++guess) {
    solveForBounds(false);
    if (guessBounds()) return true;
  }
  return approach();
}

}  // namespace keel::detail
