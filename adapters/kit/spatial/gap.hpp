// The gap between two convex shapes, by the method of Gilbert, Johnson and Keerthi (1988).
//
// The search is in doubles. Jolt 5.5 has it in floats, where any gap under 1/3000 of the shapes'
// size is lost. That is 3 cm beside a floor of 100 m.
#pragma once

#include <optional>

#include "keel/detail/simplex.hpp"
#include "kit/spatial/vector3.hpp"

namespace keel::kit {

/// Shapes that are closer than this count as touching.
inline constexpr float kTouchingGap = 1e-4F;

struct Gap {
  Vec3f across;  ///< The shortest vector from one shape to the other.
  Vec3f end;     ///< The point at which that vector meets the second shape.
};

/// Returns the gap from shape A to shape B, if that is at most `reach` wide. Shapes that touch have
/// a gap of no width. A support function gives the point of its shape that is farthest in a
/// direction.
template <class A, class B>
std::optional<Gap> gapBetween(const A& supportA, const B& supportB, float reach) {
  using Simplex = detail::Simplex<Vec3d>;
  constexpr int kMostRounds = 64;
  constexpr double kSettled = 1 - 1e-6;
  const auto farthestAgainst = [&](Vec3f direction) {
    const auto end = vectorCast<Vec3d>(supportB(-direction));
    return Simplex::Corner{end - vectorCast<Vec3d>(supportA(direction)), end};
  };

  Simplex simplex(farthestAgainst(kAxisY));
  const Simplex::Corner& nearest = simplex.nearest();
  for (int round = 0; round < kMostRounds; ++round) {
    const double most = length(nearest.point);
    if (most <= kTouchingGap) return Gap{{}, vectorCast<Vec3f>(nearest.end)};
    const Vec3d direction = nearest.point / most;
    const Simplex::Corner next = farthestAgainst(vectorCast<Vec3f>(direction));
    const double least = dot(direction, next.point);
    if (least > reach + double{kTouchingGap}) return std::nullopt;
    if (least >= kSettled * most || !simplex.advance(next)) break;
  }
  if (length(nearest.point) > reach) return std::nullopt;
  return Gap{vectorCast<Vec3f>(nearest.point), vectorCast<Vec3f>(nearest.end)};
}

}  // namespace keel::kit
