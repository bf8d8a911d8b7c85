// Holds a body that is locked on both axes more firmly than its joint can.
#pragma once

namespace keel::planar {

/// Returns the factor on such a body's inverse mass. A body that can turn must give a little: Box2D
/// would otherwise resolve an overlap by turning it, through an angle that is unbounded for a
/// circle.
inline float inverseMassScaleOfPin(bool turns) { return turns ? 1e-3F : 0; }

}  // namespace keel::planar
