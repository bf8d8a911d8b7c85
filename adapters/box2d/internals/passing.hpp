// Box2D sweeps one dynamic body against another only if it is a bullet. Making bullets of the rest
// would let one push another through the level, so they are found here and left to the core.
#pragma once

#include "box2d/common/state.hpp"

namespace keel::box2d {

/// Appends each solved body that may have gone past the middle of another dynamic body. Call this
/// once the step's new contacts are made.
void findPassers(const State& state, detail::Vector<BodyId>& found);

}  // namespace keel::box2d
