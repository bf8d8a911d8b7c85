// Setting a world up, and taking it down.
#pragma once

#include <memory>

#include "core/world.hpp"

namespace keel::detail {

Result<std::unique_ptr<World>> createWorld(std::unique_ptr<SolverAdapter> adapter,
                                           const WorldOptions& options);

/// Destroys the world's contents. Does nothing to a world that is already disposed.
void disposeWorld(World& world);

}  // namespace keel::detail
