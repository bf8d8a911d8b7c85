// The objects of one kind, by id. It issues the ids.
//
// An id is a serial, which only grows, above a slot, which is reused. Live slots are linked in
// order of creation and free ones in order of reuse, inside the pages, so copies share those too.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "keel/ids.hpp"
#include "support/hash.hpp"
#include "support/paged_array.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

inline constexpr std::uint32_t kNoSlot = UINT32_MAX;
inline constexpr std::uint32_t kMaxSlots = std::uint32_t{1} << kSlotBits;

/// What decides the ids that a table will issue.
struct IdCounters {
  std::uint64_t serial{};             ///< The last serial issued.
  Vector<std::uint32_t> freeSlots{};  ///< The free slots, in order of reuse.
};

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

  Table() = default;

  /// The records are in ascending id. Their slots and the free ones are every slot from 0, once.
  Table(const IdCounters& counters, Vector<Record> records) {
    slots_ = static_cast<std::uint32_t>(records.size() + counters.freeSlots.size());
    for (Record& record : records) append(std::move(record));
    for (std::size_t left = counters.freeSlots.size(); left > 0; --left) {
      const std::uint32_t slot = counters.freeSlots[left - 1];
      touch(slot).next = std::exchange(free_, slot);
    }
    serial_ = counters.serial;
  }

  std::uint32_t size() const { return size_; }

  const Record* find(Key id) const {
    if (!id || slotOf(id) >= slots_) return nullptr;
    const Record& record = entries_[slotOf(id)].record;
    return record.id == id ? &record : nullptr;
  }

  /// `operator[]` and `edit` need the id of a record that exists.
  const Record& operator[](Key id) const { return entries_[slotOf(id)].record; }
  Record& edit(Key id) { return touch(slotOf(id)).record; }

  /// Stores the record under a new id, and returns that id.
  Key insert(Record&& record) {
    const Key id = record.id = Forecast(*this).next();
    const std::uint32_t slot = slotOf(id);
    if (slot == free_) {
      free_ = entries_[slot].next;
    } else {
      ++slots_;
    }
    append(std::move(record));
    ++serial_;
    return id;
  }

  Key insert(const Record& record) { return insert(Record(record)); }

  void erase(Key id) {
    const std::uint32_t slot = slotOf(id);
    const std::uint32_t previous = entries_[slot].previous;
    const std::uint32_t next = entries_[slot].next;
    (previous == kNoSlot ? oldest_ : entries_.edit(previous).next) = next;
    (next == kNoSlot ? newest_ : entries_.edit(next).previous) = previous;
    touch(slot) = {Record{}, kNoSlot, std::exchange(free_, slot), kStale};
    --size_;
  }

  /// A point in the issuing of ids, which `retract` can go back to.
  struct Mark {
    std::uint64_t serial;
    std::uint32_t slots;
  };

  Mark mark() const { return {serial_, slots_}; }

  /// Takes back every insert since `mark`, ids included. Nothing may have been erased since.
  void retract(Mark mark) {
    for (; serial_ > mark.serial; --serial_) {
      const std::uint32_t slot = newest_;
      erase(entries_[slot].record.id);
      if (slot < mark.slots) continue;
      free_ = entries_[slot].next;
      entries_.edit(slot) = {};
    }
    slots_ = mark.slots;
    std::erase_if(stale_, [this](std::uint32_t slot) { return slot >= slots_; });
  }

  std::uint32_t slotCount() const { return slots_; }

  /// Visits the records in order of creation. `visit` may edit records, but not insert or erase
  /// any.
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

  /// Calls `visit(mine, theirs)` for at least each slot that differs. A free one is null.
  template <class F>
  void forEachDifference(const Table& other, F&& visit) const {
    entries_.forEachUnshared(other.entries_, [&](std::uint32_t slot) {
      const Record* mine = inSlot(slot);
      const Record* theirs = other.inSlot(slot);
      if (mine != nullptr || theirs != nullptr) visit(mine, theirs);
    });
  }

  IdCounters counters() const {
    IdCounters counters{.serial = serial_};
    for (std::uint32_t slot = free_; slot != kNoSlot; slot = entries_[slot].next) {
      counters.freeSlots.push_back(slot);
    }
    return counters;
  }

  std::uint64_t serial() const { return serial_; }
  std::size_t bytesBeyond(const Table& other) const { return entries_.bytesBeyond(other.entries_); }

  /// Ensures that no serial up to this one is issued from now on.
  void skipSerials(std::uint64_t last) { serial_ = std::max(serial_, last); }

  /// Brings `hash` up to date, calling `hashOf` only for the records edited since the last time.
  template <class F>
  void rehash(F&& hashOf) {
    const auto update = [&](std::uint32_t slot) {
      Entry& entry = entries_.edit(slot);
      entry.hash =
          std::max(entry.record.id ? hashOf(entry.record) : mixed(slot, entry.next), kStale + 1);
      hashSum_ += entry.hash;
    };
    for (std::uint32_t slot = 0; !everHashed_ && slot < slots_; ++slot) update(slot);
    for (const std::uint32_t slot : stale_) update(slot);
    stale_.clear();
    everHashed_ = true;
  }

  /// Returns the hash of the records and of the ids to come, as of the last `rehash`.
  std::uint64_t hash() const { return mixed(hashSum_, mixed(serial_, free_)); }

 private:
  // Values of `Entry::hash`, which no record's can take.
  static constexpr std::uint64_t kUnused = 0;
  static constexpr std::uint64_t kStale = 1;

  struct Entry {
    Record record{};
    std::uint32_t previous{kNoSlot}, next{kNoSlot};
    std::uint64_t hash{kUnused};
  };

  const Record* inSlot(std::uint32_t slot) const {
    return slot < slots_ && entries_[slot].record.id ? &entries_[slot].record : nullptr;
  }

  Entry& touch(std::uint32_t slot) {
    Entry& entry = entries_.edit(slot);
    if (entry.hash != kStale) {
      hashSum_ -= std::exchange(entry.hash, kStale);
      if (everHashed_) stale_.push_back(slot);
    }
    return entry;
  }

  void append(Record&& record) {
    const std::uint32_t slot = slotOf(record.id);
    Entry& entry = touch(slot);
    entry.record = std::move(record);
    entry.previous = newest_;
    entry.next = kNoSlot;
    (newest_ == kNoSlot ? oldest_ : entries_.edit(newest_).next) = slot;
    newest_ = slot;
    ++size_;
  }

  PagedArray<Entry> entries_;
  std::uint64_t serial_{};  // the last one issued
  std::uint32_t slots_{};   // how many have ever been used
  std::uint32_t size_{};
  std::uint32_t oldest_{kNoSlot}, newest_{kNoSlot}, free_{kNoSlot};
  std::uint64_t hashSum_{};
  Vector<std::uint32_t> stale_;  // slots whose hash is not in the sum
  bool everHashed_{};            // until then they all are, and none is listed
};

}  // namespace keel::detail
