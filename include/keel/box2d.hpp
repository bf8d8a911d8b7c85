// The 2D solver. Link keel::box2d; no header or flag of Box2D's reaches your code.
#pragma once

#include <memory>

#include "keel/solver/adapter.hpp"

namespace keel {

/// An adapter over Box2D, for one `PhysicsWorld::create`.
std::unique_ptr<SolverAdapter> makeBox2dAdapter();

}  // namespace keel
