// Jolt's process-wide state, which Keel may share with a host that uses Jolt too.
#pragma once

#include "keel/result.hpp"

namespace keel::jolt {

/// Sets up whatever the host has not, and replaces nothing. Jolt allocates through Keel if the game
/// has set an allocator by the first call. It is never undone, since cooked shapes outlive the
/// worlds that used them. Safe on any thread.
///
/// Fails with `Incompatible` if the Jolt library is not one that the adapter can use.
Result<> prepareRuntime();

}  // namespace keel::jolt
