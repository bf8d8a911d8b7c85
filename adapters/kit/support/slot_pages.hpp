// An array indexed by slot that grows a page at a time, so that growing never copies a level, and
// memory is spent only near the slots that are in use.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>

#include "keel/solver/memory.hpp"

namespace keel::kit {

/// An element keeps its address, and is `T{}` until it is written.
template <class T>
class SlotPages {
 public:
  /// The slot must have been made.
  T& operator[](std::size_t slot) { return pages_[slot / kPage]->items[slot % kPage]; }
  const T& operator[](std::size_t slot) const { return pages_[slot / kPage]->items[slot % kPage]; }

  /// A bound above every slot that has been made.
  std::size_t size() const { return pages_.size() * kPage; }

  /// Takes any slot, and returns null if its page does not exist.
  const T* find(std::size_t slot) const {
    return slot / kPage < pages_.size() && pages_[slot / kPage] ? &(*this)[slot] : nullptr;
  }

  /// Returns the element, and first allocates its page if need be.
  T& make(std::size_t slot) {
    if (slot / kPage >= pages_.size()) pages_.resize(slot / kPage + 1);
    if (!pages_[slot / kPage]) pages_[slot / kPage] = std::make_unique<Page>();
    return (*this)[slot];
  }

  /// Makes every slot below `count`.
  void reserve(std::size_t count) {
    for (std::size_t slot = 0; slot < count; slot += kPage) make(slot);
  }

  /// Visits the elements of every page that exists, by ascending slot.
  template <class Visit>
  void forEach(Visit visit) const {
    for (const std::unique_ptr<Page>& page : pages_) {
      if (!page) continue;
      for (const T& item : page->items) visit(item);
    }
  }

  /// Frees each page that has no element for which `isUsed` is true.
  template <class IsUsed>
  void shrinkToFit(IsUsed isUsed) {
    for (std::unique_ptr<Page>& page : pages_) {
      if (page && std::ranges::none_of(page->items, isUsed)) page.reset();
    }
    while (!pages_.empty() && !pages_.back()) pages_.pop_back();
    pages_.shrink_to_fit();
  }

 private:
  static constexpr std::size_t kPage = 128;

  struct Page : HookedObject {
    std::array<T, kPage> items{};
  };

  detail::Vector<std::unique_ptr<Page>> pages_;
};

}  // namespace keel::kit
