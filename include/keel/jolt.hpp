// The 3D solver. Link keel::jolt; no header or flag of Jolt's reaches your code.
#pragma once

#include <memory>

#include "keel/solver/adapter.hpp"

namespace keel {

/// An adapter over Jolt, for one `PhysicsWorld::create`.
std::unique_ptr<SolverAdapter> makeJoltAdapter();

}  // namespace keel
