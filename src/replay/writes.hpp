// A replay's writes as bytes: each is an operation's number and its arguments.
#pragma once

#include <cstddef>
#include <span>

#include "keel/world.hpp"

namespace keel::detail {

struct Definitions;

/// Makes the writes, and returns whether they were well formed. One that the world refuses, as it
/// may once it has diverged, is reported and passed over. Restores are portable unless `exact`.
bool playWrites(PhysicsWorld& world, std::span<const std::byte> writes,
                const Definitions& definitions, bool exact);

}  // namespace keel::detail
