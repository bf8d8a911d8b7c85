// Reads what an Encoder wrote, from bytes that may have come from anywhere. It checks their form
// and not their meaning, and never holds more than a fixed multiple of what it has read.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "keel/solver/bytes.hpp"
#include "world/desc_members.hpp"

namespace keel::detail {

/// What a Catalog defined.
struct Definitions {
  /// Adds those in `bytes`. Returns whether they were well formed.
  bool read(std::span<const std::byte> bytes);

  std::vector<Shape> shapes;
  std::vector<std::string> laws;
};

class Decoder {
 public:
  Decoder(ByteReader& in, const Definitions& definitions) : in_(in), definitions_(definitions) {}

  /// Returns whether the reader is still `ok`.
  template <class... Values>
  bool operator()(Values&... values) {
    (get(values), ...);
    return in_.ok();
  }

  /// Calls `read` with a default value of the holder's alternative at `index`.
  template <class Holder, class F>
  void withAlternative(std::size_t index, F&& read) {
    std::size_t at = 0;
    const bool found =
        std::apply([&](auto&&... held) { return ((at++ == index && (read(held), true)) || ...); },
                   typename Alternatives<Holder>::Types{});
    if (!found) in_.fail();
  }

 private:
  template <class T>
  void get(T& value) {
    if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(in_.get<std::uint8_t>());
    } else if constexpr (std::is_arithmetic_v<T>) {
      value = in_.get<T>();
    } else if constexpr (kIsFixedArray<T>) {
      for (auto& element : value) get(element);
    } else if constexpr (HasAlternatives<T>) {
      getAlternative(value);
    } else if constexpr (Reflected<T>) {
      allMembers<T>([&](const auto& member) {
        get(value.*member.pointer);
        return true;
      });
    } else {
      value.clear();
      for (std::uint32_t left = in_.getCount(1); left > 0 && in_.ok(); --left) {
        value.push_back({});
        get(value.back());
      }
    }
  }

  void get(bool& flag) {
    const auto byte = in_.get<std::uint8_t>();
    if (byte > 1) in_.fail();
    flag = byte == 1;
  }

  template <class Tag>
  void get(Id<Tag>& id) {
    id = Id<Tag>::fromBits(in_.get<std::uint64_t>());
  }

  template <class T>
  void get(std::optional<T>& value) {
    bool present = false;
    get(present);
    value = present ? std::optional<T>(T{}) : std::nullopt;
    if (value) get(*value);
  }

  void get(std::vector<std::byte>& bytes) {
    const std::span<const std::byte> read = in_.getBytes(in_.getCount(1));
    bytes.assign(read.begin(), read.end());
  }

  template <class Holder>
  void getAlternative(Holder& holder) {
    withAlternative<Holder>(in_.get<std::uint8_t>(), [&](auto& held) { getHeld(holder, held); });
  }

  template <class Holder, class Held>
  void getHeld(Holder& holder, Held& held) {
    if constexpr (std::is_same_v<Held, std::monostate>) {
      holder = {};
    } else if constexpr (std::is_same_v<Holder, Shape> && !std::is_trivially_copyable_v<Held>) {
      const auto index = in_.get<std::uint32_t>();
      const std::vector<Shape>& shapes = definitions_.shapes;
      if (index >= shapes.size() || shapes[index].as<Held>() == nullptr) return in_.fail();
      holder = shapes[index];
    } else {
      get(held);
      holder = std::move(held);
    }
  }

  ByteReader& in_;
  const Definitions& definitions_;
};

}  // namespace keel::detail
