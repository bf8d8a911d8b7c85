// An array as long as a level, in pages. Growing it copies no element, so adding one body to a
// large level stalls nothing, and a page whose elements have all gone can be given back.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>

#include "keel/ids.hpp"
#include "keel/solver/memory.hpp"

namespace keel::planar {

/// A free element is `Slot{}`.
template <class Slot>
class SlotTable {
 public:
  /// The element must be in use, or have been since the last `shrinkToFit`.
  Slot& operator[](std::size_t index) { return pages_[index / kPage]->slots[index % kPage]; }
  const Slot& operator[](std::size_t index) const {
    return pages_[index / kPage]->slots[index % kPage];
  }

  /// A bound above every index that has been used.
  std::size_t size() const { return pages_.size() * kPage; }

  /// Returns the element, making its page if need be.
  Slot& claim(std::size_t index) {
    if (index >= size()) pages_.resize(index / kPage + 1);
    std::unique_ptr<Page>& page = pages_[index / kPage];
    if (!page) page = std::make_unique<Page>();
    return page->slots[index % kPage];
  }

  /// Takes any index, and returns null unless the element's member `id` is set.
  Slot* findAt(std::size_t index) { return usedSlotAt(index); }
  const Slot* findAt(std::size_t index) const { return usedSlotAt(index); }

  /// Returns null if `id` is null, stale or unknown.
  template <class Tag>
  const Slot* find(Id<Tag> id) const {
    const Slot* slot = findAt(slotOf(id));
    return slot != nullptr && slot->id == id ? slot : nullptr;
  }

  /// Makes the pages for `count` elements. Free slots are used again before new ones, wherever they
  /// are, so this also makes again the pages that were given back.
  void makeRoom(std::size_t count) {
    for (std::size_t index = 0; index < std::max(count, size()); index += kPage) claim(index);
  }

  /// Gives back each page that has no element for which `isUsed` is true.
  template <class IsUsed>
  void shrinkToFit(IsUsed isUsed) {
    for (std::unique_ptr<Page>& page : pages_) {
      if (page && std::ranges::none_of(page->slots, isUsed)) page.reset();
    }
  }

  void shrinkToFit() {
    shrinkToFit([](const Slot& slot) { return static_cast<bool>(slot.id); });
  }

 private:
  static constexpr std::size_t kPage = 128;

  struct Page : HookedObject {
    std::array<Slot, kPage> slots{};
  };

  Slot* usedSlotAt(std::size_t index) const {
    if (index >= size() || !pages_[index / kPage]) return nullptr;
    Slot& slot = pages_[index / kPage]->slots[index % kPage];
    return slot.id ? &slot : nullptr;
  }

  detail::Vector<std::unique_ptr<Page>> pages_;
};

inline std::size_t movableBodiesOf(const Capacity& capacity) {
  return capacity.bodies - std::min(capacity.staticBodies, capacity.bodies);
}

template <class... List>
void reserveEach(std::size_t count, List&... lists) {
  (lists.reserve(count), ...);
}

/// Gives back the spare memory of each list, and keeps its elements.
template <class... List>
void shrinkEach(List&... lists) {
  (lists.shrink_to_fit(), ...);
}

/// Empties each buffer, and gives back its memory.
template <class... Buffer>
void releaseEach(Buffer&... buffers) {
  ((buffers = Buffer()), ...);
}

}  // namespace keel::planar
