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

/// Up to four points of the difference of two shapes, which close in on the origin.
class Simplex {
 public:
  explicit Simplex(JPH::DVec3Arg first) : points_{first}, nearest_(first) {}

  /// Its nearest point to the origin.
  JPH::DVec3 nearest() const { return nearest_; }

  /// Takes the point in, and keeps only what `nearest` lies between. False if that is no nearer.
  bool advance(JPH::DVec3Arg point);

 private:
  std::array<JPH::DVec3, 4> points_;
  std::size_t count_{1};
  JPH::DVec3 nearest_;
};

/// The shortest vector from `a` to `b`, if it is at most `reach` long. It is zero if they touch.
template <class A, class B>
std::optional<JPH::Vec3> gapBetween(const A& a, const B& b, float reach) {
  constexpr int kMostRounds = 64;
  constexpr double kTouching = JPH::cDefaultCollisionTolerance;
  constexpr double kSettled = 1 - 1e-6;
  const auto farthestAgainst = [&](JPH::Vec3Arg direction) {
    return JPH::DVec3(b.GetSupport(-direction)) - JPH::DVec3(a.GetSupport(direction));
  };

  Simplex simplex(farthestAgainst(JPH::Vec3::sAxisY()));
  for (int round = 0; round < kMostRounds; ++round) {
    const double most = simplex.nearest().Length();
    if (most <= kTouching) return JPH::Vec3::sZero();
    const JPH::DVec3 direction = simplex.nearest() / most;
    const JPH::DVec3 point = farthestAgainst(JPH::Vec3(direction));
    const double least = direction.Dot(point);
    if (least > reach + kTouching) return std::nullopt;
    if (least >= kSettled * most || !simplex.advance(point)) break;
  }
  if (simplex.nearest().Length() > reach) return std::nullopt;
  return JPH::Vec3(simplex.nearest());
}

}  // namespace keel::jolt
