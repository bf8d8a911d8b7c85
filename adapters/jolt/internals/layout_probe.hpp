// Checks that the linked Jolt has the layouts that this folder depends on.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "keel/result.hpp"

namespace keel::jolt {

/// Fails with `Incompatible` unless contacts, bodies, constraints and the last step's length are
/// all saved as this folder expects, and its private members and its jobs are those too. Jolt's
/// types must be registered.
Result<> checkSavedLayouts();

/// Steps a system in which a 1 kg ball hits a fixed one at 1 m/s, and returns the saved contacts.
/// Jolt's types must be registered.
std::vector<std::byte> saveProbeContacts();

/// Fails with `Incompatible` unless `saved`, read in the expected layout, is exactly that one
/// contact.
Result<> checkProbeContacts(std::span<const std::byte> saved);

}  // namespace keel::jolt
