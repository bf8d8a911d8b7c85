// The gap between two convex shapes, by the method of Gilbert, Johnson and Keerthi (1988).
//
// Jolt 5.5 has the same search in floats, where any gap under 1/3000 of the shapes' size is lost.
// That is 3 cm beside a floor of 100 m. This one uses Jolt's support functions, and doubles.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "solver.hpp"

namespace keel::jolt {

struct Gap {
  JPH::Vec3 across;  ///< The shortest vector from one shape to the other.
  JPH::Vec3 end;     ///< Where it meets the second.
};

/// Up to four points of the difference of two shapes, which close in on the origin.
class Simplex {
 public:
  struct Corner {
    JPH::DVec3 point;  ///< Of the difference.
    JPH::DVec3 end;    ///< The second shape's part in it.
  };

  explicit Simplex(const Corner& first) : corners_{first}, nearest_(first) {}

  /// Its nearest point to the origin.
  const Corner& nearest() const { return nearest_; }

  /// Takes the corner in, and keeps only what `nearest` lies between. False if that is no nearer.
  bool advance(const Corner& corner);

 private:
  std::array<Corner, 4> corners_;
  std::size_t count_{1};
  Corner nearest_;
};

/// From `a` to `b`, if it is at most `reach` wide. It has no width if they touch.
template <class A, class B>
std::optional<Gap> gapBetween(const A& a, const B& b, float reach) {
  constexpr int kMostRounds = 64;
  constexpr double kTouching = JPH::cDefaultCollisionTolerance;
  constexpr double kSettled = 1 - 1e-6;
  const auto farthestAgainst = [&](JPH::Vec3Arg direction) {
    const JPH::DVec3 end(b.GetSupport(-direction));
    return Simplex::Corner{end - JPH::DVec3(a.GetSupport(direction)), end};
  };

  Simplex simplex(farthestAgainst(JPH::Vec3::sAxisY()));
  const Simplex::Corner& nearest = simplex.nearest();
  for (int round = 0; round < kMostRounds; ++round) {
    const double most = nearest.point.Length();
    if (most <= kTouching) return Gap{JPH::Vec3::sZero(), JPH::Vec3(nearest.end)};
    const JPH::DVec3 direction = nearest.point / most;
    const Simplex::Corner next = farthestAgainst(JPH::Vec3(direction));
    const double least = direction.Dot(next.point);
    if (least > reach + kTouching) return std::nullopt;
    if (least >= kSettled * most || !simplex.advance(next)) break;
  }
  if (nearest.point.Length() > reach) return std::nullopt;
  return Gap{JPH::Vec3(nearest.point), JPH::Vec3(nearest.end)};
}

}  // namespace keel::jolt
