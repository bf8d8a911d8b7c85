// How much a Jolt system has room for.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace keel::jolt {

/// The slots that a new system has.
inline constexpr std::uint32_t kFirstBodies = 128;

/// Beyond this many slots, Jolt's body ids run out.
inline constexpr std::uint32_t kMostBodies = 1U << 22;

/// What one step can hold.
struct ContactRoom {
  std::uint32_t pairs{};     ///< Overlaps of bounding boxes, counted from both sides.
  std::uint32_t contacts{};  ///< Manifolds.

  bool operator==(const ContactRoom&) const = default;
};

inline constexpr ContactRoom kFirstRoom{.pairs = 1024, .contacts = 256};

/// Beyond this room, the sizes of Jolt's buffers overflow 32 bits.
inline constexpr ContactRoom kLastRoom{.pairs = 1U << 24, .contacts = 1U << 22};

/// Returns `count`, or `most` if that is less.
constexpr std::uint32_t capped(std::size_t count, std::uint32_t most) {
  return static_cast<std::uint32_t>(std::min<std::size_t>(count, most));
}

/// Empties each buffer, and gives its memory back.
template <class... Buffers>
void release(Buffers&... buffers) {
  ((buffers = Buffers{}), ...);
}

}  // namespace keel::jolt
