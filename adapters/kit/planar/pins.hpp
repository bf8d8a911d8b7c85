// How a body that is locked on both axes is held more firmly than its joint can.
#pragma once

namespace keel::planar {

/// The share of a push that moves its centre. One that can turn must give a little: Box2D would
/// otherwise resolve an overlap by turning it, through an angle that is unbounded for a circle.
inline float yieldOfPin(bool turns) { return turns ? 1e-3F : 0; }

}  // namespace keel::planar
