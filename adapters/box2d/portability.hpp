// Finds out whether the linked Box2D computes the same bits on every platform.
#pragma once

namespace keel::box2d {

/// True if the library gives exactly the results of one that `keel_make_box2d_portable` has set up.
/// The first call steps a small scene.
bool isPortable();

}  // namespace keel::box2d
