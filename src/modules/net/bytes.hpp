// What every format of the net component is made of.
#pragma once

#include <xxhash.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "keel/solver/bytes.hpp"
#include "support/checker.hpp"

namespace keel::net::detail {

using keel::detail::Checker;
using Bytes = std::span<const std::byte>;

inline std::uint64_t hashOf(Bytes bytes, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

/// A seal finds accidents, and not forgery.
using Seal = std::uint32_t;

inline void putSeal(ByteWriter& out) { out.put(static_cast<Seal>(hashOf(out.written()))); }

/// Returns the bytes before the seal, if that is right.
inline std::optional<Bytes> unsealed(Bytes bytes) {
  if (bytes.size() < sizeof(Seal)) return std::nullopt;
  const Bytes contents = bytes.first(bytes.size() - sizeof(Seal));
  const auto seal = ByteReader(bytes.last(sizeof(Seal))).get<Seal>();
  return seal == static_cast<Seal>(hashOf(contents)) ? std::optional(contents) : std::nullopt;
}

inline void putBlock(ByteWriter& out, Bytes block) {
  out.put(static_cast<std::uint32_t>(block.size()));
  out.putBytes(block);
}

inline Bytes getBlock(ByteReader& in) { return in.getBytes(in.getCount(1)); }

}  // namespace keel::net::detail
