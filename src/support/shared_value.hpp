// An immutable value that its copies share, in one pointer.
#pragma once

#include "support/shared_array.hpp"

namespace keel::detail {

/// A default-constructed value reads as `T{}`.
template <class T>
class SharedValue {
 public:
  SharedValue() = default;
  explicit SharedValue(const T& value) : one_({&value, 1}) {}

  const T& operator*() const { return one_.empty() ? kUnset : *one_.begin(); }
  const T* operator->() const { return &**this; }

 private:
  static constexpr T kUnset{};

  SharedArray<T> one_;
};

}  // namespace keel::detail
