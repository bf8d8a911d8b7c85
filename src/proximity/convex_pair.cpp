#include "proximity/convex_pair.hpp"

#include "proximity/polytope.hpp"

namespace keel::detail {
namespace {

// Cores that are nearer than this many metres have no direction between them.
constexpr double kCoresTouch = 1e-9;

Simplex<Precise> closeIn(const ConvexPair& pair) {
  constexpr int kMostRounds = 100;
  constexpr double kSettled = 1 - 1e-11;
  Simplex<Precise> simplex(pair.support(-pair.frame.origin));
  for (int round = 0; round < kMostRounds; ++round) {
    const Precise nearest = simplex.nearest().point;
    if (nearest.length() <= kCoresTouch) break;
    const ConvexPair::Corner next = pair.support(-nearest);
    if (nearest.dot(next.point) >= kSettled * nearest.dot(nearest) || !simplex.advance(next)) break;
  }
  return simplex;
}

// A simplex of four corners is kept only if it holds the origin.
double gapBetweenCores(const Simplex<Precise>& simplex) {
  const double gap = simplex.nearest().point.length();
  return gap > kCoresTouch && simplex.corners().size() < 4 ? gap : 0;
}

}  // namespace

ConvexPair::Corner ConvexPair::support(const Precise& direction) const {
  const Precise end = frame.place(b.support(frame.unrotate(direction)));
  return {end - a.support(-direction), end};
}

PieceGap ConvexPair::nearest() const {
  const Simplex<Precise> simplex = closeIn(*this);
  const auto [across, end] = simplex.nearest();
  const double cores = gapBetweenCores(simplex);
  const double radii = double{a.rounding()} + b.rounding();
  const Precise normal = cores > 0 ? unitOf(across) : Precise{};
  const double share = cores < radii ? cores / radii : 1;
  return {cores - radii, normal, end - across + normal * (a.rounding() * share),
          end - normal * (b.rounding() * share)};
}

PieceGap ConvexPair::separation() const {
  const Simplex<Precise> simplex = closeIn(*this);
  const double radii = double{a.rounding()} + b.rounding();
  if (const double cores = gapBetweenCores(simplex); cores > 0)
    return {cores - radii, unitOf(simplex.nearest().point)};
  const NearestFace face = findNearestFace(*this, simplex.corners());
  return {-face.height - radii, -face.normal};
}

}  // namespace keel::detail
