// Lets a plain value name an object, and find out later that the object is gone.
//
// A key is a serial, which is never used twice in a process, above the slot of a table that is
// never freed. So a handle can hold one with no count to keep, and be copied like a number.
#pragma once

#include <cstdint>

namespace keel::detail {

/// Keeps its key good for as long as it lives. Safe on any thread.
class Anchor {
 public:
  explicit Anchor(void* object);
  Anchor(const Anchor&) = delete;
  Anchor& operator=(const Anchor&) = delete;
  ~Anchor();

  /// Never 0.
  std::uint64_t key() const { return key_; }

  /// Returns the object of the key's anchor, or null if that is gone or the key is 0.
  static void* find(std::uint64_t key);

 private:
  std::uint64_t key_;
};

}  // namespace keel::detail
