// A sparse set: data for a few of a table's objects, packed for iteration and found by id in
// constant time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>

#include "keel/ids.hpp"
#include "keel/solver/slots.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// `Item` has an `id`. An erased item stays, with a null id, until `compact`, so positions are
/// stable.
template <class Item>
class DenseSet {
 public:
  using Key = decltype(Item::id);

  DenseSet() = default;
  DenseSet(const DenseSet& other) { *this = other; }
  DenseSet(DenseSet&&) noexcept = default;
  DenseSet& operator=(DenseSet&&) noexcept = default;
  ~DenseSet() = default;

  /// A copy costs time and memory in the number of items only, however high their slots are. For
  /// that, a set that has only ever been copied to, such as a snapshot's, has no index by slot.
  DenseSet& operator=(const DenseSet& other) {
    if (this == &other) return *this;
    copyItems(other.items_, items_);
    sortedCount_ = other.sortedCount_;
    hasHoles_ = other.hasHoles_;
    if (indexed_) {
      indexAll();
    } else {
      orderById();
    }
    return *this;
  }

  // The index is never cleared: an entry counts only if the item that it points at agrees.
  const Item* find(Key id) const {
    if (!id) return nullptr;
    if (slotOf(id) >= positions_.size()) return byId_.empty() ? nullptr : search(id);
    const std::uint32_t position = positions_[slotOf(id)];
    return position < items_.size() && items_[position].id == id ? &items_[position] : nullptr;
  }

  Item* find(Key id) { return const_cast<Item*>(static_cast<const DenseSet&>(*this).find(id)); }

  /// Appends an item, which invalidates references to the other items.
  Item& insert(const Item& item) {
    keepIndex();
    const bool inOrder = items_.empty() || (items_.back().id && items_.back().id < item.id);
    if (sortedCount_ == items_.size() && inOrder) ++sortedCount_;
    reserveSlots(items_, items_.size() + 1);
    items_.push_back(item);
    index(items_.size() - 1);
    return items_.back();
  }

  /// Inserts the item, or replaces the one with its id.
  Item& assign(const Item& item) {
    Item* found = find(item.id);
    return found != nullptr ? *found = item : insert(item);
  }

  void erase(Key id) {
    keepIndex();
    Item* item = find(id);
    if (item == nullptr) return;
    item->id = {};
    hasHoles_ = true;
  }

  /// Closes the holes and puts the items in ascending id. It sorts only what was inserted out of
  /// order.
  void compact() {
    keepIndex();
    if (sortedCount_ == items_.size() && !hasHoles_) return;
    const auto isHole = [](const Item& item) { return !item.id; };
    const auto firstUnsorted = items_.begin() + static_cast<std::ptrdiff_t>(sortedCount_);
    unsorted_.assign(firstUnsorted, items_.end());
    items_.erase(firstUnsorted, items_.end());
    std::erase_if(items_, isHole);
    std::erase_if(unsorted_, isHole);
    std::ranges::sort(unsorted_, {}, &Item::id);
    mergeUnsorted();
    indexAll();
    sortedCount_ = items_.size();
    hasHoles_ = false;
  }

  void reserve(std::size_t count, std::size_t slots) {
    reserveSlots(items_, count);
    reserveSlots(positions_, slots);
  }

  void clear() {
    items_.clear();
    byId_.clear();
    sortedCount_ = 0;
    hasHoles_ = false;
  }

  std::size_t size() const { return items_.size(); }
  std::size_t bytes() const { return bytesOf(items_) + bytesOf(positions_) + bytesOf(byId_); }
  std::size_t positionOf(const Item& item) const {
    return static_cast<std::size_t>(&item - items_.data());
  }
  auto begin() { return items_.begin(); }
  auto end() { return items_.end(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  void index(std::size_t position) {
    slotFor(positions_, items_[position].id) = static_cast<std::uint32_t>(position);
  }

  void indexAll() {
    for (std::size_t position = 0; position < items_.size(); ++position) {
      if (items_[position].id) index(position);
    }
  }

  void keepIndex() {
    if (std::exchange(indexed_, true)) return;
    byId_ = Vector<std::uint32_t>();
    indexAll();
  }

  auto idAt() const {
    return [this](std::uint32_t position) { return items_[position].id; };
  }

  void orderById() {
    byId_.reserve(items_.capacity());
    byId_.resize(items_.size());
    std::iota(byId_.begin(), byId_.end(), 0U);
    if (hasHoles_ || sortedCount_ < items_.size()) std::ranges::sort(byId_, {}, idAt());
  }

  const Item* search(Key id) const {
    const auto found = std::ranges::lower_bound(byId_, id, {}, idAt());
    return found != byId_.end() && items_[*found].id == id ? &items_[*found] : nullptr;
  }

  // Merges `unsorted_` into `items_` from the back, because std::inplace_merge allocates.
  void mergeUnsorted() {
    std::size_t sorted = items_.size();
    items_.resize(sorted + unsorted_.size());
    for (std::size_t to = items_.size(); !unsorted_.empty();) {
      if (sorted > 0 && unsorted_.back().id < items_[sorted - 1].id) {
        items_[--to] = items_[--sorted];
      } else {
        items_[--to] = unsorted_.back();
        unsorted_.pop_back();
      }
    }
  }

  Vector<Item> items_, unsorted_;
  Vector<std::uint32_t> positions_;  // Each item's index in `items_`, by slot.
  std::size_t sortedCount_{};        // This many items at the front are in order, holes aside.
  Vector<std::uint32_t> byId_;       // Until `indexed_`: the indexes in `items_`, in ascending id.
  bool hasHoles_{}, indexed_{};
};

}  // namespace keel::detail
