// A set of serials that only grows, at a couple of bits each where they are dense. Copies share it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "support/shared_array.hpp"

namespace keel::detail {

struct SerialSet {
  /// The 64 serials from `index * 64`.
  struct Word {
    std::uint64_t index{}, bits{};
  };

  bool contains(std::uint64_t serial) const {
    const Word* word = seek(serial);
    return word != words.end() && word->index == serial / 64 && (word->bits & bit(serial)) != 0;
  }

  void insert(std::uint64_t serial) {
    const Word* at = seek(serial);
    const bool known = at != words.end() && at->index == serial / 64;
    const Word word{serial / 64, (known ? at->bits : 0) | bit(serial)};
    words = SharedArray<Word>({words.begin(), at}, {&word, 1}, {known ? at + 1 : at, words.end()});
  }

  SharedArray<Word> words{};  ///< Sorted by ascending `index`.

 private:
  static std::uint64_t bit(std::uint64_t serial) { return std::uint64_t{1} << serial % 64; }

  const Word* seek(std::uint64_t serial) const {
    return std::ranges::lower_bound(words.begin(), words.end(), serial / 64, {}, &Word::index);
  }
};

}  // namespace keel::detail
