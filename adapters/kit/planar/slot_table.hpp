// A table of objects by slot, and helpers for an adapter's lists as it makes room or gives it back.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include "keel/ids.hpp"
#include "keel/memory.hpp"
#include "kit/support/slot_pages.hpp"

namespace keel::planar {

/// Pages of elements that have an `id`. A free element is `Slot{}`.
template <class Slot>
class SlotTable : public kit::SlotPages<Slot> {
  using Pages = kit::SlotPages<Slot>;

 public:
  /// Takes any index, and returns null unless the element's `id` is set.
  const Slot* findAt(std::size_t index) const {
    const Slot* slot = Pages::find(index);
    return slot != nullptr && slot->id ? slot : nullptr;
  }

  Slot* findAt(std::size_t index) {
    return std::as_const(*this).findAt(index) != nullptr ? &(*this)[index] : nullptr;
  }

  /// Returns null if `id` is null, stale or unknown.
  template <class Tag>
  const Slot* find(Id<Tag> id) const {
    const Slot* slot = findAt(slotOf(id));
    return slot != nullptr && slot->id == id ? slot : nullptr;
  }

  using Pages::shrinkToFit;
  void shrinkToFit() {
    shrinkToFit([](const Slot& slot) { return static_cast<bool>(slot.id); });
  }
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
