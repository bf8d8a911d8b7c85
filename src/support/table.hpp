// The objects of one kind, by id. It issues the ids.
//
// An id is a serial, which only grows, above a slot, which is reused. Live slots are linked in
// order of creation, inside the pages, so copies share the links too. Free slots are on a stack of
// their own, so that a page with nothing alive on it can be given back.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "keel/ids.hpp"
#include "support/hash.hpp"
#include "support/paged_array.hpp"
#include "support/slot_runs.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

inline constexpr std::uint32_t kNoSlot = UINT32_MAX;
inline constexpr std::uint32_t kMaxSlots = std::uint32_t{1} << kSlotBits;

/// What decides the ids that a table will issue.
struct IdCounters {
  std::uint64_t serial{};  ///< The last serial issued.
  SlotRuns freeSlots{};    ///< The free slots, in order of reuse.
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
        : table_(table), serial_(table.serial_), free_(table.freeCount()), fresh_(table.slots_) {}

    Key next() {
      const std::uint32_t slot = free_ == 0 ? fresh_++ : table_.free_[--free_];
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
    for (Record& record : records) append(std::move(record));
    slots_ = size_;
    Vector<std::uint32_t> inOrder;
    forEachSlot(counters.freeSlots, [&inOrder](std::uint32_t slot) { inOrder.push_back(slot); });
    for (; !inOrder.empty(); inOrder.pop_back()) pushFree(slots_++ - size_, inOrder.back());
    serial_ = counters.serial;
  }

  std::uint32_t size() const { return size_; }

  /// Returns the record in a slot, or null.
  const Record* inSlot(std::uint32_t slot) const {
    return slot < entries_.size() && entries_[slot].record.id ? &entries_[slot].record : nullptr;
  }

  const Record* find(Key id) const {
    if (!id || slotOf(id) >= entries_.size()) return nullptr;
    const Record& record = entries_[slotOf(id)].record;
    return record.id == id ? &record : nullptr;
  }

  /// `operator[]` and `edit` need the id of a record that exists.
  const Record& operator[](Key id) const { return entries_[slotOf(id)].record; }
  Record& edit(Key id) { return touch(slotOf(id)).record; }

  /// Stores the record under a new id, and returns that id.
  Key insert(Record&& record) {
    const Key id = record.id = Forecast(*this).next();
    if (freeCount() > 0) {
      hashSum_ -= hashOfFree(freeCount() - 1);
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
    touch(slot) = {.hash = everHashed_ ? kStale : kUnused};
    pushFree(freeCount(), slot);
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
      hashSum_ -= hashOfFree(freeCount() - 1);
      --slots_;
      entries_.edit(slot) = {};
    }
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

  /// Replaces `out` with the ids of the records that are newer than `last`, in order of creation.
  void idsAfter(Key last, std::vector<Key>& out) const {
    out.clear();
    for (std::uint32_t slot = newest_;
         slot != kNoSlot && serialOf(entries_[slot].record.id) > serialOf(last);
         slot = entries_[slot].previous) {
      out.push_back(entries_[slot].record.id);
    }
    std::ranges::reverse(out);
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
    for (std::uint32_t left = freeCount(); left > 0; --left)
      appendSlot(counters.freeSlots, free_[left - 1]);
    return counters;
  }

  std::uint64_t serial() const { return serial_; }
  std::size_t bytesBeyond(const Table& other) const {
    return entries_.bytesBeyond(other.entries_) + free_.bytesBeyond(other.free_);
  }

  /// Lets go of the pages that hold nothing.
  void shrinkToFit() {
    std::erase_if(stale_, [this](std::uint32_t slot) {
      if (inSlot(slot) != nullptr) return false;
      entries_.edit(slot).hash = kUnused;
      return true;
    });
    entries_.releasePages([this](std::uint32_t slot) { return inSlot(slot) == nullptr; });
    free_.releasePages([this](std::uint32_t height) { return height >= freeCount(); });
  }

  /// Ensures that no serial up to this one is issued from now on.
  void skipSerials(std::uint64_t last) { serial_ = std::max(serial_, last); }

  /// Brings `hash` up to date, calling `hashOf` only for the records edited since the last time.
  template <class F>
  void rehash(F&& hashOf) {
    const auto update = [&](std::uint32_t slot) {
      Entry& entry = entries_.edit(slot);
      entry.hash = entry.record.id ? std::max(hashOf(entry.record), kStale + 1) : kUnused;
      hashSum_ += entry.hash;
    };
    if (!everHashed_) forEach([&update](const Record& record) { update(slotOf(record.id)); });
    for (const std::uint32_t slot : stale_) update(slot);
    stale_.clear();
    everHashed_ = true;
  }

  /// Returns the hash of the records and of the ids to come, as of the last `rehash`.
  std::uint64_t hash() const { return mixed(hashSum_, mixed(serial_, freeBelow(freeCount()))); }

 private:
  // Values of `Entry::hash`, which no record's can take.
  static constexpr std::uint64_t kUnused = 0;
  static constexpr std::uint64_t kStale = 1;

  struct Entry {
    Record record{};
    std::uint32_t previous{kNoSlot}, next{kNoSlot};
    std::uint64_t hash{kUnused};
  };

  std::uint32_t freeCount() const { return slots_ - size_; }
  std::uint32_t freeBelow(std::uint32_t height) const {
    return height > 0 ? free_[height - 1] : kNoSlot;
  }
  std::uint64_t hashOfFree(std::uint32_t height) const {
    return std::max(mixed(free_[height], freeBelow(height)), kStale + 1);
  }

  void pushFree(std::uint32_t height, std::uint32_t slot) {
    free_.edit(height) = slot;
    hashSum_ += hashOfFree(height);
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
  PagedArray<std::uint32_t> free_;  // a stack, whose top is reused first
  std::uint64_t serial_{};          // the last one issued
  std::uint32_t slots_{};           // how many have ever been used
  std::uint32_t size_{};
  std::uint32_t oldest_{kNoSlot}, newest_{kNoSlot};
  std::uint64_t hashSum_{};
  Vector<std::uint32_t> stale_;  // slots whose hash is not in the sum
  bool everHashed_{};            // until then they all are, and none is listed
};

}  // namespace keel::detail
