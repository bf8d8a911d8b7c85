// Checks that Jolt has the layouts that this folder depends on. The version number is not enough:
// Jolt's development branch had the contacts of 5.6 while it still called itself 5.5.1.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "keel/result.hpp"

namespace keel::jolt {

/// Fails with `Incompatible` unless contacts, bodies, constraints and the last step's length are
/// all saved as in Jolt 5.5, and its private members and its jobs are those of that release. Jolt's
/// types must be registered.
Result<> checkSavedLayouts();

/// Steps a system in which a 1 kg ball hits a fixed one at 1 m/s, and returns the saved contacts.
/// Jolt's types must be registered.
std::vector<std::byte> saveProbeContacts();

/// Fails with `Incompatible` unless `saved`, read in Jolt 5.5's layout, is exactly that one
/// contact.
Result<> checkProbeContacts(std::span<const std::byte> saved);

}  // namespace keel::jolt
