// Gives altered bytes the lengths and seals of docs/formats.md, so that they get past those checks.
#pragma once

#include <cstddef>
#include <span>

namespace keel::fuzz {

void resealSnapshot(std::span<std::byte> bytes);
void resealReplay(std::span<std::byte> bytes);
void resealShape(std::span<std::byte> bytes);

}  // namespace keel::fuzz
