// The objects of one kind, by id. It issues the ids.
//
// An id is a serial, which only grows, above a slot, which is reused. Live slots are linked in
// order of creation and free ones in order of reuse, inside the pages, so copies share those too.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "keel/ids.hpp"
#include "support/paged_array.hpp"

namespace keel::detail {

inline constexpr std::uint32_t kNoSlot = UINT32_MAX;
inline constexpr std::uint32_t kMaxSlots = std::uint32_t{1} << kSlotBits;

/// `Record` has an `id`, which is null in a free slot.
template <class Record>
class Table {
 public:
  using Key = decltype(Record::id);

  /// Says which ids the next inserts will get, without issuing them.
  class Forecast {
   public:
    explicit Forecast(const Table& table)
        : table_(table), serial_(table.serial_), free_(table.free_), fresh_(table.slots_) {}

    Key next() {
      const std::uint32_t slot =
          free_ == kNoSlot ? fresh_++ : std::exchange(free_, table_.entries_[free_].next);
      return Key::fromBits(++serial_ << kSlotBits | slot);
    }

   private:
    const Table& table_;
    std::uint64_t serial_;
    std::uint32_t free_, fresh_;
  };

  std::uint32_t size() const { return size_; }

  const Record* find(Key id) const {
    if (!id || slotOf(id) >= slots_) return nullptr;
    const Record& record = entries_[slotOf(id)].record;
    return record.id == id ? &record : nullptr;
  }

  /// These two take live ids.
  const Record& operator[](Key id) const { return entries_[slotOf(id)].record; }
  Record& edit(Key id) { return entries_.edit(slotOf(id)).record; }

  /// Gives the record its id.
  Key insert(Record record) {
    const Key id = record.id = Forecast(*this).next();
    const std::uint32_t slot = slotOf(id);
    if (slot == free_) {
      free_ = entries_[slot].next;
    } else {
      ++slots_;
    }
    entries_.edit(slot) = {std::move(record), newest_, kNoSlot};
    (newest_ == kNoSlot ? oldest_ : entries_.edit(newest_).next) = slot;
    newest_ = slot;
    ++serial_;
    ++size_;
    return id;
  }

  void erase(Key id) {
    const std::uint32_t slot = slotOf(id);
    const std::uint32_t previous = entries_[slot].previous;
    const std::uint32_t next = entries_[slot].next;
    (previous == kNoSlot ? oldest_ : entries_.edit(previous).next) = next;
    (next == kNoSlot ? newest_ : entries_.edit(next).previous) = previous;
    entries_.edit(slot) = {Record{}, kNoSlot, std::exchange(free_, slot)};
    --size_;
  }

  /// In order of creation. `visit` may edit records, but not insert or erase any.
  template <class F>
  void forEach(F&& visit) const {
    for (std::uint32_t slot = oldest_; slot != kNoSlot; slot = entries_[slot].next) {
      visit(entries_[slot].record);
    }
  }

  std::vector<Key> ids() const {
    std::vector<Key> all;
    all.reserve(size_);
    forEach([&all](const Record& record) { all.push_back(record.id); });
    return all;
  }

 private:
  struct Entry {
    Record record{};
    std::uint32_t previous{kNoSlot}, next{kNoSlot};
  };

  PagedArray<Entry> entries_;
  std::uint64_t serial_{};  // the last one issued
  std::uint32_t slots_{};   // how many have ever been used
  std::uint32_t size_{};
  std::uint32_t oldest_{kNoSlot}, newest_{kNoSlot}, free_{kNoSlot};
};

}  // namespace keel::detail
