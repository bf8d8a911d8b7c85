// Hashing a value's memory as it stands.
#pragma once

#include <xxhash.h>

#include <cstdint>

namespace keel::detail {

/// `T` must have no padding.
template <class T>
std::uint64_t hashBits(const T& value) {
  return XXH3_64bits(&value, sizeof(T));
}

}  // namespace keel::detail
