// Remembers the last few immutable values that were made, so that equal ones can be shared.
//
// Games make crowds of bodies from a handful of descriptions. Sharing what is derived from those
// saves both the work and the memory. The cache holds weak pointers, so it keeps nothing alive.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <utility>

#include "support/vectors.hpp"

namespace keel::detail {

template <class T>
class Recent {
 public:
  /// The newest value that `matches`, or null.
  template <class Predicate>
  std::shared_ptr<const T> find(Predicate&& matches) const {
    for (std::size_t age = 0; age < kCount; ++age) {
      std::shared_ptr<const T> value = values_[(newest_ + age) % kCount].lock();
      if (value && matches(*value)) return value;
    }
    return nullptr;
  }

  std::shared_ptr<const T> add(T value) {
    auto shared = makeShared<const T>(std::move(value));
    newest_ = (newest_ + kCount - 1) % kCount;
    values_[newest_] = shared;
    return shared;
  }

 private:
  static constexpr std::size_t kCount = 8;

  std::array<std::weak_ptr<const T>, kCount> values_;
  std::size_t newest_{};
};

}  // namespace keel::detail
