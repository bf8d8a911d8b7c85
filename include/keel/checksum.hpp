// The digest behind `PhysicsWorld::checksum`.
#pragma once

#include <cstdint>

namespace keel {

/// 32-bit FNV-1a over quantised numbers, so that a game can fold its own state in with the world's.
class Checksum {
 public:
  /// Multiplies by 1e6, rounds ties towards +∞, and absorbs the result as a little-endian 64-bit
  /// integer. Values beyond that range saturate, and NaN counts as 0.
  void add(double value);

  std::uint32_t digest() const { return digest_; }

 private:
  std::uint32_t digest_{2166136261U};
};

}  // namespace keel
