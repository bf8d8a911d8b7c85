// A set of body slots that is walked in order, and cleared, at a cost that follows its members. The
// slots between them cost one word for each 4,096.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "keel/solver/memory.hpp"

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
    reserve(std::size_t{slot} + 1);
    words_[slot / kBits] |= bit(slot);
    usedWords_[slot / kBits / kBits] |= bit(slot / kBits);
    ++size_;
    return true;
  }

  void erase(std::uint32_t slot) {
    if (!contains(slot)) return;
    words_[slot / kBits] &= ~bit(slot);
    if (words_[slot / kBits] == 0) usedWords_[slot / kBits / kBits] &= ~bit(slot / kBits);
    --size_;
  }

  void clear() {
    if (size_ == 0) return;
    forEachUsedWord([this](std::uint32_t word) { words_[word] = 0; });
    for (std::uint64_t& used : usedWords_) used = 0;
    size_ = 0;
  }

  /// Visits the slots in ascending order.
  template <class F>
  void forEach(F&& visit) const {
    if (size_ == 0) return;
    forEachUsedWord([&](std::uint32_t word) { forEachBit(words_[word], word * kBits, visit); });
  }

  /// Makes room for every slot below `count`.
  void reserve(std::size_t count) {
    if (count > words_.size() * kBits) resize(wordsFor(count));
  }

  void shrinkToFit() {
    std::size_t count = 0;
    forEachUsedWord([&count](std::uint32_t word) { count = word + 1; });
    resize(count);
    words_.shrink_to_fit();
    usedWords_.shrink_to_fit();
  }

 private:
  static constexpr std::uint32_t kBits = 64;

  static std::uint64_t bit(std::uint32_t index) { return std::uint64_t{1} << index % kBits; }
  static std::size_t wordsFor(std::size_t bits) { return (bits + kBits - 1) / kBits; }

  template <class F>
  static void forEachBit(std::uint64_t word, std::uint32_t first, F& visit) {
    for (; word != 0; word &= word - 1)
      visit(first + static_cast<std::uint32_t>(std::countr_zero(word)));
  }

  template <class F>
  void forEachUsedWord(F visit) const {
    for (std::uint32_t at = 0; at < usedWords_.size(); ++at)
      forEachBit(usedWords_[at], at * kBits, visit);
  }

  void resize(std::size_t words) {
    words_.resize(words);
    usedWords_.resize(wordsFor(words));
  }

  detail::Vector<std::uint64_t> words_;
  detail::Vector<std::uint64_t> usedWords_;  // a bit for each of `words_` that is not zero
  std::uint32_t size_{};
};

}  // namespace keel::kit
