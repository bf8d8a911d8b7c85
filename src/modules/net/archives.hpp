// What can be done with a game's list of its variables.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "keel/difference.hpp"
#include "keel/net/detail/erased.hpp"
#include "modules/net/bytes.hpp"

namespace keel::net::detail {

class Identities;

/// Each of these takes an empty function for a game that has no state.
using GameState = std::function<void(Archive&)>;

void saveVariables(const GameState& state, std::vector<std::byte>& bytes);

/// Returns whether the bytes were well formed. If not, the variables may hold some of them.
bool loadVariables(const GameState& state, Bytes bytes);

/// Finds the first variable whose value is not the one in `bytes`.
std::optional<Difference> compareVariables(const GameState& state, Bytes bytes);

/// Hashes all of an event's key but its floats, with identities for the ids of bodies and
/// colliders.
std::uint64_t eventKeyOf(KeyLister listKey, const std::byte* event, Identities& identities);

}  // namespace keel::net::detail
