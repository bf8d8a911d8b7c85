// How much a Jolt system has room for. Jolt fixes this when the system is made.
#pragma once

#include <cstdint>

namespace keel::jolt {

struct Capacity {
  std::uint32_t bodies{};    ///< Body slots, whether or not they are in use.
  std::uint32_t pairs{};     ///< Overlaps of bounding boxes in a step, counted from both sides.
  std::uint32_t contacts{};  ///< Manifolds in a step.

  bool operator==(const Capacity&) const = default;
};

inline constexpr Capacity kFirstCapacity{.bodies = 128, .pairs = 1024, .contacts = 256};

/// Beyond this capacity, Jolt's body ids run out or the sizes of its buffers overflow 32 bits.
inline constexpr Capacity kLastCapacity{
    .bodies = 1U << 22, .pairs = 1U << 24, .contacts = 1U << 22};

}  // namespace keel::jolt
