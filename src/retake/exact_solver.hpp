// Finds the velocities of a few bodies under constraints, all at once and whatever their masses.
//
// Each row gives the impulse `stiffness * (target - rate)`, clamped to its bounds. So the answer is
// the least of a convex function that is quadratic in pieces, and once it is known which rows are
// at a bound, one linear solve gives it. Iterating over the rows instead, as solvers do, takes
// about as many passes as the masses are times apart.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "keel/body_desc.hpp"
#include "keel/options.hpp"
#include "retake/skyline.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

class ExactSolver {
 public:
  static constexpr std::size_t kNone = SIZE_MAX;

  struct Body {
    float mass{};
    Vec3 moments{};
    Quat axes{};  ///< Turns the principal axes into world space.
    AxisLocks lockTranslation{}, lockRotation{};
    Vec3 linear{}, angular{};  ///< The velocities that it would have with no row.
  };

  /// Its rate is `linear·(vB - vA) + angularB·wB - angularA·wA`.
  struct Row {
    std::size_t a{kNone}, b{kNone};
    Vec3 linear{}, angularA{}, angularB{};
    double target{}, stiffness{};
    double least{-kInfinity}, most{kInfinity};

    /// If there are any, the bounds are `friction` times the sum of these earlier rows' impulses.
    std::size_t firstLoad{}, loads{};
    double friction{};

    bool likelySlack{};  ///< A guess that it ends at a bound, which saves a solve if it is right.
    Vec3 skew{};         ///< Takes `skew·vA` off the rate.

    /// A third body, whose spin adds `angularC·wC` to the rate.
    std::size_t c{kNone};
    Vec3 angularC{};
  };

  void reset(Dimension dimension);

  /// Bodies come before rows, and those that share a row should come close together.
  void addBody(const Body& body);
  void addRow(const Row& row);
  std::size_t rowCount() const { return rows_.size(); }

  /// Returns false if the bodies are too many and too tangled to solve in reasonable time, or if no
  /// answer was found.
  bool solve();

  /// About how many products all of its solves have taken.
  std::uint64_t work() const { return work_; }

  Vec3 linearOf(std::size_t body) const;
  Vec3 angularOf(std::size_t body) const;
  float rateOf(std::size_t row) const {
    return static_cast<float>(rateOf(rows_[row], velocities_));
  }
  float impulseOf(std::size_t row) const { return static_cast<float>(rows_[row].impulse); }

 private:
  using Twist = std::array<double, 6>;  // linear, then angular; 2D has only x, y and the turn
  enum class Bound : std::uint8_t { Neither, Least, Most };

  struct Block {
    std::array<Twist, 6> inertia;
    Twist freedom;  // 0 on a locked axis, and otherwise 1
    Twist velocity, momentum;
  };

  struct Spring {
    double stiffness, target;
  };

  // The part of a row that acts on one body.
  struct Term {
    std::size_t body;
    Twist twist;
  };

  struct PackedRow {
    std::size_t low, high;  // `low` may be kNone
    Twist onLow, onHigh;
    double target, stiffness, least, most, friction, impulse;
    std::size_t firstLoad, loads;
    Bound bound;
    std::uint32_t third{};  // 1 more than the index of its term in `thirds_`, or 0

    // For `approach`: the mass that it would move alone, how hard each bound holds it back, as a
    // rate, and the spring that stands in for it.
    double mass{}, below{}, above{};
    Spring softened{};
  };

  Twist pack(Vec3 linear, Vec3 angular) const;
  double rateOf(const PackedRow& row, std::span<const double> velocities) const;
  void solveForBounds(bool softened);
  void addToMatrix(const PackedRow& row, double stiffness);
  void addThirdToMatrix(const PackedRow& row, double stiffness);
  bool followLoads(PackedRow& row) const;
  bool guessBounds();
  double startInside();
  double stepInside(PackedRow& row, double barrier, double speed) const;
  double refitFriction(PackedRow& row, bool mayRise, double speed) const;
  bool approach();

  std::uint64_t work_{};
  std::size_t width_{};
  Vector<Block> bodies_;
  Vector<PackedRow> rows_;
  Vector<Term> thirds_;
  Vector<std::size_t> firstBlocks_;
  Skyline matrix_;
  Vector<double> velocities_;
};

}  // namespace keel::detail
