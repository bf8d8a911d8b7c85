// Applies what a ChangeEncoder wrote, from bytes that may have come from anywhere. Like a Decoder,
// it checks their form and not their meaning.
#pragma once

#include <algorithm>
#include <iterator>
#include <utility>

#include "schema/change_rules.hpp"
#include "schema/decoder.hpp"

namespace keel::detail {

class ChangeDecoder {
 public:
  ChangeDecoder(ByteReader& in, const Definitions& definitions, float metersPerLength)
      : in_(in), whole_(in, definitions), metersPerLength_(metersPerLength) {}

  /// Turns the earlier value into the later one. If the bytes are malformed, the reader fails.
  template <class T>
  void apply(T& value) {
    if constexpr (FloatVector<T>) {
      value = exclusiveOr(value, getFloats<T>());
    } else if constexpr (AnyId<T>) {
      value = T::fromBits(idAfter(Id<void>::fromBits(value.bits())));
    } else if constexpr (kIsShared<T>) {
      using Held = std::remove_cvref_t<decltype(*value)>;
      auto edited = std::make_shared<Held>(value ? *value : blank<Held>());
      apply(*edited);
      value = std::move(edited);
    } else if constexpr (HasResidual<T>) {
      Residual<T>::apply(value, metersPerLength_);
      applyToRows(value);
      Residual<T>::apply(value, metersPerLength_);
    } else if constexpr (Tabled<T>) {
      applyToRows(value);
    } else if constexpr (KeyedList<T>) {
      applyToList(value);
    } else {
      whole_(value);
    }
  }

 private:
  template <class T>
  T blank() const {
    T value{};
    if constexpr (Tabled<T>) applyOlderDefaults(value, whole_.version());
    return value;
  }

  template <class T>
  T getFloats() {
    WordsOf<T> words{};
    std::size_t sizes = in_.get<std::uint8_t>();
    for (std::uint32_t& word : words) {
      std::ranges::copy(in_.getBytes(kChangeBytes[std::exchange(sizes, sizes >> 2) & 3]),
                        std::as_writable_bytes(std::span(&word, 1)).begin());
    }
    if (sizes != 0) in_.fail();
    return std::bit_cast<T>(words);
  }

  std::uint64_t idAfter(Id<void> id) {
    const std::uint64_t code = whole_.getVarint();
    const std::uint64_t rise = (code & 2) != 0 ? 0 - (code >> 2) : code >> 2;
    const std::uint64_t slot = (code & 1) != 0 ? whole_.getVarint() : slotOf(id) + rise;
    return (serialOf(id) + rise) << kSlotBits | (slot & ((1U << kSlotBits) - 1));
  }

  template <class T>
  void applyToRows(T& value) {
    std::uint64_t differing = whole_.getVarint();
    forEachRow<T>([&]<class Owner, class Value>(const Row<Owner, Value>& row) {
      if ((std::exchange(differing, differing >> 1) & 1) != 0) {
        if (row.since > whole_.version()) in_.fail();
        this->apply(value.*row.member);
      }
      if constexpr (kIsShared<Value>) {
        if (!(value.*row.member)) in_.fail();
      }
    });
    if (differing != 0) in_.fail();
  }

  std::size_t fitting(std::uint64_t count) {
    if (count > std::min<std::size_t>(in_.rest().size(), 1U << kSlotBits)) in_.fail();
    return in_.ok() ? static_cast<std::size_t>(count) : 0;
  }

  template <class List>
  void removeFrom(List& list, std::size_t count) {
    std::remove_cvref_t<decltype(keyOf(list.front()))> key{};
    if (count > 0) apply(key);
    std::erase_if(list, [&](const auto& item) {
      if (count == 0 || keyOf(item) != key) return false;
      if (--count > 0) this->apply(key);
      return true;
    });
    if (count > 0) in_.fail();
  }

  // Keys that are out of order give a wrong list, which a restore then checks like any input.
  template <class List>
  void applyToList(List& list) {
    using Item = typename List::value_type;
    List then = std::exchange(list, {});
    if (const std::uint64_t removals = whole_.getVarint(); removals > 0) {
      removeFrom(then, fitting(removals - 1));
    } else {
      then.clear();
    }
    list.reserve(then.size());
    auto old = then.begin();
    Item previous = blank<Item>();
    for (std::size_t left = fitting(whole_.getVarint()); left > 0 && in_.ok(); --left) {
      apply(keyOf(previous));
      for (; old != then.end() && keyOf(*old) < keyOf(previous); ++old)
        list.push_back(std::move(*old));
      if (old != then.end() && keyOf(*old) == keyOf(previous)) {
        list.push_back(std::move(*old++));
      } else {
        list.push_back(previous);
      }
      if constexpr (HasId<Item>) {
        apply(list.back());
        inherit(list.back(), previous);
      }
    }
    std::move(old, then.end(), std::back_inserter(list));
  }

  ByteReader& in_;
  Decoder whole_;
  float metersPerLength_;
};

}  // namespace keel::detail
