// The 2D solver. Link keel::box2d; no header or flag of Box2D's reaches your code.
#pragma once

#include <memory>

#include "keel/solver/adapter.hpp"

namespace keel {

/// An adapter over Box2D, for one `PhysicsWorld::create`. Its name is "box2d" if Keel was built
/// with Box2D 2.4, and "box2d3" with Box2D 3.
std::unique_ptr<SolverAdapter> makeBox2dAdapter();

}  // namespace keel
