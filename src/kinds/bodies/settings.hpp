// Checking a body's description, and sharing the settings of bodies that are alike.
#pragma once

#include <memory>

#include "core/world.hpp"

namespace keel::detail {

/// Reads only the description's settings. Returns null after refusing through `check`.
std::shared_ptr<const BodySettings> makeSettings(World& world, const BodyDesc& desc,
                                                 Checker& check);

/// Checks the description's pose and velocities.
bool checkMotion(const World& world, const BodyDesc& desc, Checker& check);

/// Gives every warning that a new body could draw, and makes `check` about the body.
void warnAboutNewBody(World& world, Checker& check, const BodyRecord& body);

}  // namespace keel::detail
