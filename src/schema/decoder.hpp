// Reads what an Encoder of this or any earlier format version wrote, from bytes that may have come
// from anywhere. It checks their form and not their meaning, and never holds more than a fixed
// multiple of what it has read.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "keel/solver/memory.hpp"
#include "schema/encoder.hpp"

namespace keel::detail {

/// What a file has said so far that its later parts depend on.
struct Definitions {
  /// Adds the definitions that a Catalog made. Returns whether they were well formed.
  bool read(std::span<const std::byte> bytes);

  /// Returns null if no shape has that index.
  const Shape* findShape(std::uint32_t index) const {
    if (index < shapes.size()) return &shapes[index];
    return findLaterShape ? findLaterShape(index) : nullptr;
  }

  std::uint32_t version{kFormatVersion};
  Vector<Shape> shapes{};
  Vector<std::string> laws{};

  /// Finds a shape past `shapes`, for a file whose definitions are not all held at once.
  std::function<const Shape*(std::uint32_t)> findLaterShape{};
};

class Decoder {
 public:
  Decoder(ByteReader& in, const Definitions& definitions) : in_(in), definitions_(definitions) {}

  /// Reads each value, and returns whether the reader is still `ok`. A raw pointer or a span that
  /// it fills in points to a value that the decoder owns.
  template <class... Values>
  bool operator()(Values&... values) {
    (get(values), ...);
    return in_.ok();
  }

  std::uint64_t getVarint();
  std::uint32_t version() const { return definitions_.version; }

  /// Calls `read` with a default value of the holder's alternative at `wanted`.
  template <class Holder, class F>
  void withAlternative(std::size_t wanted, F&& read) {
    if (wanted >= std::tuple_size_v<typename Alternatives<Holder>::Types>) return in_.fail();
    forEachAlternative<Holder>([&](std::size_t index, auto held) {
      if (index == wanted) read(held);
    });
  }

 private:
  template <class T>
  void get(T& value) {
    if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(in_.get<std::uint8_t>());
    } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, Mat3>) {
      value = in_.get<T>();
    } else if constexpr (AnyId<T>) {
      value = T::fromBits(in_.get<std::uint64_t>());
    } else if constexpr (kIsFixedArray<T>) {
      for (auto& element : value) get(element);
    } else if constexpr (HasAlternatives<T>) {
      withAlternative<T>(in_.get<std::uint8_t>(), [&](auto& held) { this->getHeld(value, held); });
    } else if constexpr (Closed<T>) {
      forEachRow<T>([&](const auto& row) { this->get(value.*row.member); });
    } else if constexpr (Tabled<T>) {
      getFields(value);
    } else {
      value.clear();
      std::uint32_t left = in_.getCount(1);
      // A struct may take one byte, so its count is also held to the objects that a world can have.
      if (Tabled<typename T::value_type> && !Closed<typename T::value_type> &&
          left > 1U << kSlotBits)
        in_.fail();
      for (; left > 0 && in_.ok(); --left) {
        value.push_back({});
        get(value.back());
      }
    }
  }

  // Version 1 has no bits to say which fields are present: it holds all that it had.
  template <class T>
  void getFields(T& value) {
    value = T{};
    applyOlderDefaults(value, version());
    std::uint64_t present = version() > 1 ? getVarint() : 0;
    forEachRow<T>([&](const auto& row) {
      const bool isKnown = row.since <= version();
      const bool follows =
          version() > 1 ? (std::exchange(present, present >> 1) & 1) != 0 : isKnown;
      if (follows ? !isKnown : isKnown && row.required) in_.fail();
      if (follows) this->get(value.*row.member);
    });
    if (present != 0) in_.fail();
  }

  template <class T>
  void get(std::optional<T>& value) {
    bool present = false;
    get(present);
    value.reset();
    if (present) get(value.emplace());
  }

  template <class T>
  void get(std::shared_ptr<const T>& pointer) {
    auto value = std::make_shared<T>();
    get(*value);
    pointer = std::move(value);
  }

  template <class T>
  void get(const T*& pointer) {
    std::shared_ptr<const T> value;
    get(value);
    pointer = value.get();
    owned_.push_back(std::move(value));
  }

  template <class T>
  void get(std::span<const T>& items) {
    const std::vector<T>* list = nullptr;
    get(list);
    items = *list;
  }

  template <class Holder, class Held>
  void getHeld(Holder& holder, Held& held) {
    if constexpr (std::is_same_v<Held, std::monostate>) {
      holder = {};
    } else if constexpr (std::is_same_v<Holder, Shape> && !std::is_trivially_copyable_v<Held>) {
      const Shape* shape = definitions_.findShape(in_.get<std::uint32_t>());
      if (shape == nullptr || shape->as<Held>() == nullptr) return in_.fail();
      holder = *shape;
    } else {
      get(held);
      holder = std::move(held);
    }
  }

  void get(bool& flag);
  void get(TileArray& tiles);
  void get(Vector<std::byte>& bytes);

  ByteReader& in_;
  const Definitions& definitions_;
  std::vector<std::shared_ptr<const void>> owned_;
};

}  // namespace keel::detail
