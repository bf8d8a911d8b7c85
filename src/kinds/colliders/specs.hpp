// Checks descriptions, and turns them into the immutable parts that records share. Each function
// returns null, or false, after refusing through `check`.
#pragma once

#include <memory>

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

bool checkMaterial(const World& world, const MaterialDesc& desc, Checker& check);

std::shared_ptr<const ColliderSpec> makeSpec(World& world, const ColliderDesc& desc,
                                             Checker& check);

/// The same, without looking for its material.
std::shared_ptr<const ColliderSpec> prepareSpec(World& world, const ColliderDesc& desc,
                                                Checker& check);

/// Whether a body of this type may have the collider.
bool checkFits(const World& world, const ColliderSpec& spec, BodyType type, Checker& check);

BodySettings settingsOf(const BodyDesc& desc);
void copySettings(const BodySettings& settings, BodyDesc& desc);

std::shared_ptr<const BodySettings> makeSettings(World& world, const BodySettings& settings,
                                                 Checker& check);

/// Whether the spec was made from this description, its user data aside.
bool describes(const ColliderSpec& spec, const ColliderDesc& desc);

/// The description's pose and velocities.
bool checkMotion(const World& world, const BodyDesc& desc, Checker& check);

}  // namespace keel::detail
