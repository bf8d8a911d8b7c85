// The test behind copy-on-write, when copies may be read on other threads.
#pragma once

#include <atomic>
#include <memory>

#if defined(__SANITIZE_THREAD__)
#define KEEL_THREAD_SANITIZER
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define KEEL_THREAD_SANITIZER
#endif
#endif

namespace keel::detail {

/// Whether `shared` is the only owner. If so, the caller's next writes happen after the reads of
/// the previous owners.
template <class T>
bool isSoleOwner(const std::shared_ptr<T>& shared) {
  if (shared.use_count() != 1) return false;
#ifdef KEEL_THREAD_SANITIZER
  std::shared_ptr<T>(shared).reset();  // ThreadSanitizer ignores fences, but tracks the count.
#else
  std::atomic_thread_fence(std::memory_order_acquire);
#endif
  return true;
}

}  // namespace keel::detail
