// Gives altered bytes the lengths and seals of docs/formats.md, so that they get past those checks.
#pragma once

#include <cstddef>
#include <span>

namespace keel::fuzz {

void resealSnapshot(std::span<std::byte> bytes);
void resealReplay(std::span<std::byte> bytes);
void resealShape(std::span<std::byte> bytes);

/// For a packet, an exported frame or a character's state, which all end in a seal of 32 bits.
void resealShort(std::span<std::byte> bytes);

}  // namespace keel::fuzz
