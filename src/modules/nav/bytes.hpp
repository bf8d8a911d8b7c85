// Little-endian numbers in a block of bytes, and hashes of such blocks.
//
// `Writer` and `Reader` are called alike, so one function can describe a layout for both.
#pragma once

#include <xxhash.h>

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "keel/shapes.hpp"

namespace keel::nav::detail {

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 8, std::uint64_t,
                                  std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint8_t>>;

class Writer {
 public:
  template <class T>
  void number(T value) {
    const auto bits = std::bit_cast<BitsOf<T>>(value);
    for (std::size_t at = 0; at < sizeof(T); ++at) {
      bytes.push_back(static_cast<std::byte>(std::uint64_t{bits} >> 8 * at));
    }
  }

  template <class Items, class Each>
  void list(Items& items, const Each& each) {
    number(static_cast<std::uint32_t>(items.size()));
    for (auto& item : items) each(item);
  }

  std::vector<std::byte> bytes;
};

/// Once a read has failed, every later one gives zero.
class Reader {
 public:
  explicit Reader(std::span<const std::byte> bytes) : rest_(bytes) {}

  /// The rule that the first bad value broke, or null.
  const char* fault() const { return fault_; }
  std::size_t remaining() const { return rest_.size(); }

  template <class T>
  void number(T& value) {
    value = {};
    if (!require(rest_.size() >= sizeof(T), "each value must end before the seal")) return;
    std::uint64_t bits = 0;
    for (std::size_t at = 0; at < sizeof(T); ++at) {
      bits |= std::to_integer<std::uint64_t>(rest_[at]) << 8 * at;
    }
    rest_ = rest_.subspan(sizeof(T));
    if constexpr (std::is_same_v<T, bool>) {
      if (!require(bits <= 1, "a flag must be 0 or 1")) return;
    }
    value = std::bit_cast<T>(static_cast<BitsOf<T>>(bits));
    if constexpr (std::is_floating_point_v<T>)
      require(std::isfinite(value), "a number must be finite");
  }

  /// The list grows only as items are read, so a false count cannot claim memory.
  template <class T, class Each>
  void list(std::vector<T>& items, const Each& each) {
    std::uint32_t count = 0;
    number(count);
    for (; count > 0 && fault_ == nullptr; --count) each(items.emplace_back());
  }

 private:
  bool require(bool holds, const char* fault) {
    if (!holds && fault_ == nullptr) fault_ = fault;
    return fault_ == nullptr;
  }

  std::span<const std::byte> rest_;
  const char* fault_{};
};

template <class Archive, class... Numbers>
void numbers(Archive& archive, Numbers&... values) {
  (archive.number(values), ...);
}

inline std::uint64_t hashOf(std::span<const std::byte> bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

/// Returns a hash of a 3D shape that is the same on every machine.
std::uint64_t digestOf(const Shape& shape);

}  // namespace keel::nav::detail
