// A set of body slots that can be walked in order at a 64th of the cost of visiting every slot.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace keel::kit {

class SlotSet {
 public:
  bool contains(std::uint32_t slot) const {
    return slot / kBits < words_.size() && (words_[slot / kBits] & bit(slot)) != 0;
  }

  std::uint32_t size() const { return size_; }

  /// Returns false if the slot was already in the set.
  bool insert(std::uint32_t slot) {
    if (contains(slot)) return false;
    if (slot / kBits >= words_.size()) words_.resize(slot / kBits + 1);
    words_[slot / kBits] |= bit(slot);
    ++size_;
    return true;
  }

  void erase(std::uint32_t slot) {
    if (!contains(slot)) return;
    words_[slot / kBits] &= ~bit(slot);
    --size_;
  }

  void clear() {
    words_.clear();
    size_ = 0;
  }

  /// Visits the slots in ascending order.
  template <class F>
  void forEach(F&& visit) const {
    for (std::size_t word = 0; word < words_.size(); ++word) {
      for (std::uint64_t rest = words_[word]; rest != 0; rest &= rest - 1) {
        visit(static_cast<std::uint32_t>(word * kBits +
                                         static_cast<std::size_t>(std::countr_zero(rest))));
      }
    }
  }

 private:
  static constexpr std::uint32_t kBits = 64;

  static std::uint64_t bit(std::uint32_t slot) { return std::uint64_t{1} << slot % kBits; }

  std::vector<std::uint64_t> words_;
  std::uint32_t size_{};
};

}  // namespace keel::kit
