// Reads Box2D's contact manifolds.
#pragma once

#include <vector>

#include "box2d3/state.hpp"
#include "keel/events.hpp"
#include "keel/solver/step_output.hpp"

namespace keel::box2d3 {

const b2ManifoldPoint& deepestOf(const b2Manifold& manifold);

/// Converts one point of a manifold, and leaves its impulse at 0.
ContactPoint toContactPoint(const b2Manifold& manifold, const b2ManifoldPoint& point);

/// Returns whether the shapes met or pushed each other. Box2D keeps a manifold for shapes up to 2
/// cm apart.
bool touches(const b2Manifold& manifold);

/// Appends the points of a contact that the latest step solved.
void describe(const State& state, const b2ContactData& contact, ContactPhase phase,
              std::vector<ContactPoint>& points);

/// At a concave corner of a chain, Box2D forces the normal to be the segment's. A long body that
/// overhangs a crest from the other side then seems deep inside that segment, and is flung off.
/// This function gives such a contact its true normal, or returns false if the two do not touch.
/// A corner that has sunk in beside a vertex keeps the segment's normal.
bool repairOverhang(b2ShapeId segment, b2ShapeId other, b2Manifold& manifold);

}  // namespace keel::box2d3
