// Checking a body's description, and sharing the settings of equal bodies.
#pragma once

#include <memory>

#include "core/world.hpp"

namespace keel::detail {

/// Checks the description's settings, and returns a shared copy of them. Returns null after
/// refusing through `check`.
std::shared_ptr<const BodySettings> makeSettings(World& world, const BodyDesc& desc,
                                                 Checker& check);

/// Checks the description's pose and velocities.
bool checkMotion(const World& world, const BodyDesc& desc, Checker& check);

/// Gives every warning that a new body could draw, and makes `check` about the body.
void warnAboutNewBody(World& world, Checker& check, const BodyRecord& body);

}  // namespace keel::detail
