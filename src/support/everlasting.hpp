// A constant that is made on first use, takes no allocation and is never destroyed. So a world with
// static storage may use it last, and a world within its reserve may use it first.
#pragma once

#include <cstddef>
#include <new>

namespace keel::detail {

/// Declare it `static`.
template <class T>
class Everlasting {
 public:
  Everlasting() : value_(::new (storage_) T{}) {}
  explicit Everlasting(const T& value) : value_(::new (storage_) T(value)) {}
  Everlasting(const Everlasting&) = delete;
  Everlasting& operator=(const Everlasting&) = delete;

  T& operator*() const { return *value_; }

 private:
  alignas(T) std::byte storage_[sizeof(T)]{};
  T* value_;
};

}  // namespace keel::detail
