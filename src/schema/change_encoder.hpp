// Writes the change from one tabled value to another, field by field.
#pragma once

#include <algorithm>
#include <span>

#include "schema/change_rules.hpp"
#include "schema/encoder.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

class ChangeEncoder {
 public:
  ChangeEncoder(ByteWriter& out, Catalog& catalog, float metersPerLength)
      : out_(out), whole_(out, &catalog), metersPerLength_(metersPerLength) {}

  template <class T>
  void put(const T& then, const T& now) {
    if constexpr (FloatVector<T>) {
      putFloats(std::bit_cast<WordsOf<T>>(exclusiveOr(then, now)));
    } else if constexpr (AnyId<T>) {
      putId(Id<void>::fromBits(then.bits()), Id<void>::fromBits(now.bits()));
    } else if constexpr (kIsShared<T>) {
      put(then ? *then : defaultOf<std::remove_cvref_t<decltype(*now)>>(), *now);
    } else if constexpr (HasResidual<T>) {
      putRows(residualOf(then), residualOf(now));
    } else if constexpr (Tabled<T>) {
      putRows(then, now);
    } else if constexpr (KeyedList<T>) {
      putList<typename T::value_type>(then, now, false);
    } else {
      whole_(now);
    }
  }

  /// Writes the change to a list. If it is `partial`, both must be in order, and may leave out the
  /// items in which they agree. Any other is written whole if it has lost most of its items.
  template <class Item>
  void putList(std::span<const Item> then, std::span<const Item> now, bool partial) {
    putItems(then, now, ascends(then) && ascends(now) && (partial || now.size() > then.size() / 4));
  }

 private:
  template <class T>
  T residualOf(T value) const {
    Residual<T>::apply(value, metersPerLength_);
    return value;
  }

  template <std::size_t Count>
  void putFloats(const std::array<std::uint32_t, Count>& words) {
    const std::size_t sizesAt = out_.size();
    out_.put(std::uint8_t{});
    std::size_t sizes = 0;
    for (std::size_t at = 0; at < Count; ++at) {
      std::size_t size = 0;
      while (std::uint64_t{words[at]} >> 8 * kChangeBytes[size] != 0) ++size;
      sizes |= size << 2 * at;
      out_.putBytes(std::as_bytes(std::span(&words[at], 1)).first(kChangeBytes[size]));
    }
    out_.putAt(sizesAt, static_cast<std::uint8_t>(sizes));
  }

  // The slot usually moves as far as the serial does.
  void putId(Id<void> then, Id<void> now) {
    const bool falls = serialOf(now) < serialOf(then);
    const std::uint64_t rise = serialOf(now) - serialOf(then);
    const bool inStep = ((slotOf(then) + rise) & ((1U << kSlotBits) - 1)) == slotOf(now);
    whole_.putVarint((falls ? 0 - rise : rise) << 2 | (falls ? 2U : 0U) | (inStep ? 0U : 1U));
    if (!inStep) whole_.putVarint(slotOf(now));
  }

  template <class T>
  void putRows(const T& then, const T& now) {
    std::uint64_t differing = 0;
    int index = 0;
    forEachRow<T>([&](const auto& row) {
      differing |= std::uint64_t{!sameBits(then.*row.member, now.*row.member)} << index++;
    });
    whole_.putVarint(differing);
    forEachRow<T>([&](const auto& row) {
      if ((std::exchange(differing, differing >> 1) & 1) != 0)
        this->put(then.*row.member, now.*row.member);
    });
  }

  template <class Item>
  static bool ascends(std::span<const Item> items) {
    return std::adjacent_find(items.begin(), items.end(), [](const Item& a, const Item& b) {
             return !(keyOf(a) < keyOf(b));
           }) == items.end();
  }

  template <class Item>
  void putItems(std::span<const Item> then, std::span<const Item> now, bool builds) {
    Vector<const Item*> removed;
    Vector<std::pair<const Item*, const Item*>> changed;  // the first is null for a new item
    auto old = builds ? then.begin() : then.end();
    for (const Item& item : now) {
      for (; old != then.end() && keyOf(*old) < keyOf(item); ++old) removed.push_back(&*old);
      const Item* was = old != then.end() && keyOf(*old) == keyOf(item) ? &*old++ : nullptr;
      if (was == nullptr || !sameBits(*was, item)) changed.emplace_back(was, &item);
    }
    for (; old != then.end(); ++old) removed.push_back(&*old);

    whole_.putVarint(builds ? removed.size() + 1 : 0);
    const Item* previous = &defaultOf<Item>();
    for (const Item* item : removed) put(keyOf(*std::exchange(previous, item)), keyOf(*item));
    whole_.putVarint(changed.size());
    previous = &defaultOf<Item>();
    for (const auto& [was, item] : changed) putItem(was, *std::exchange(previous, item), *item);
  }

  template <class Item>
  void putItem(const Item* was, const Item& previous, const Item& item) {
    put(keyOf(previous), keyOf(item));
    if constexpr (HasId<Item>) {
      if (was != nullptr) return put(*was, item);
      Item like{};
      inherit(previous, like);
      like.id = item.id;
      put(like, item);
    }
  }

  ByteWriter& out_;
  Encoder whole_;
  float metersPerLength_;
};

}  // namespace keel::detail
