// The fuzzer's targets for what comes over a network. Such bytes mean something only to one world
// or connection, so each input is a list of edits to sound ones, which are then sealed again.
#pragma once

#include <cstddef>
#include <span>

namespace keel::fuzz {

bool fuzzDelta(std::span<const std::byte> input);
bool fuzzCharacter(std::span<const std::byte> input);
bool fuzzMatch(std::span<const std::byte> input);

/// Edits the packets of a match in which a player joins late, and then two peers desync.
bool fuzzPackets(std::span<const std::byte> input);

}  // namespace keel::fuzz
