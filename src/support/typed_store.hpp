// Holds at most one value of each type, so that a struct can own data whose type it cannot name.
#pragma once

#include <algorithm>
#include <memory>

#include "support/everlasting.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// Assigning one store to another assigns the values, so it allocates only as they do.
class TypedStore {
 public:
  TypedStore() = default;
  TypedStore(const TypedStore& other) { *this = other; }
  TypedStore(TypedStore&&) noexcept = default;
  TypedStore& operator=(TypedStore&&) noexcept = default;
  ~TypedStore() = default;

  TypedStore& operator=(const TypedStore& other) {
    if (this == &other) return *this;
    std::erase_if(slots_, [&other](const auto& slot) { return other.find(slot->key) == nullptr; });
    for (const auto& slot : other.slots_) slot->copyInto(*this);
    return *this;
  }

  /// A value that was never edited reads as `T{}`.
  template <class T>
  const T& get() const {
    if (const Slot* slot = find(&Holder<T>::identity))
      return static_cast<const Holder<T>*>(slot)->value;
    static Everlasting<T> blank;
    return *blank;
  }

  template <class T>
  T& edit() {
    Slot* slot = find(&Holder<T>::identity);
    if (slot == nullptr) slot = slots_.emplace_back(std::make_unique<Holder<T>>()).get();
    return static_cast<Holder<T>*>(slot)->value;
  }

 private:
  struct Slot : HookedObject {
    explicit Slot(const void* type) : key(type) {}
    virtual ~Slot() = default;
    virtual void copyInto(TypedStore& store) const = 0;
    const void* key;
  };

  template <class T>
  struct Holder final : Slot {
    Holder() : Slot(&identity) {}
    void copyInto(TypedStore& store) const override { store.edit<T>() = value; }
    static inline char identity;  // its address names the type, without RTTI
    T value{};
  };

  Slot* find(const void* key) const {
    const auto slot = std::ranges::find(slots_, key, &Slot::key);
    return slot != slots_.end() ? slot->get() : nullptr;
  }

  Vector<std::unique_ptr<Slot>> slots_;
};

}  // namespace keel::detail
