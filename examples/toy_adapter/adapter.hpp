// All that a game sees: `keel::PhysicsWorld::create(toy::makeAdapter())`.
#pragma once

#include <keel/solver/adapter.hpp>
#include <memory>

namespace toy {

std::unique_ptr<keel::SolverAdapter> makeAdapter();

}  // namespace toy
