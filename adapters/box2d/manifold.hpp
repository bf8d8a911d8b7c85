// Reads and repairs Box2D's contact manifolds.
#pragma once

#include <array>
#include <span>

#include "box2d/common/state.hpp"
#include "keel/events.hpp"

namespace keel::box2d {

/// A manifold's points in world space, on the colliders' true outlines.
class ManifoldPoints {
 public:
  /// `manifold` is one of `contact`'s with at least one point, and `a` and `b` place its bodies.
  ManifoldPoints(const State& state, b2Contact& contact, const b2Manifold& manifold,
                 const b2Transform& a, const b2Transform& b);

  std::span<const ContactPoint> all() const { return {points_.data(), count_}; }
  const ContactPoint& deepest() const;

 private:
  std::array<ContactPoint, b2_maxManifoldPoints> points_{};
  std::size_t count_{};
};

/// At a concave corner of a chain, Box2D 2.4.1 forces the normal to be the segment's. A polygon
/// that overhangs a crest from the other side then seems deep inside that segment, and is flung
/// off. This function gives such a contact its true normal, or disables it if the two do not touch.
void repairChainContact(b2Contact& contact);

}  // namespace keel::box2d
