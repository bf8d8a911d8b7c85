// An array whose copies share their pages until one of them writes.
//
// This is what lets a snapshot skip everything that nobody touched: copying compares one pointer
// for each page, and a write copies at most one page.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace keel::detail {

template <class T>
class PagedArray {
 public:
  static constexpr std::uint32_t kPageSize = 32;

  /// One past the last index that has a page. Every item starts as `T{}`.
  std::uint32_t size() const { return static_cast<std::uint32_t>(pages_.size()) * kPageSize; }

  const T& operator[](std::uint32_t index) const {
    return (*pages_[index / kPageSize])[index % kPageSize];
  }

  /// Grows the array to hold `index`. References from `operator[]` may go on showing the old value.
  T& edit(std::uint32_t index) {
    while (index >= size()) pages_.push_back(copyOf(Page{}));
    std::shared_ptr<Page>& page = pages_[index / kPageSize];
    if (!isOnlyOwner(page)) page = copyOf(*page);
    return (*page)[index % kPageSize];
  }

 private:
  using Page = std::array<T, kPageSize>;

  // The fence orders our write after the reads of a snapshot that another thread has just let go.
  static bool isOnlyOwner(const std::shared_ptr<Page>& page) {
    if (page.use_count() != 1) return false;
    std::atomic_thread_fence(std::memory_order_acquire);
    return true;
  }

  std::shared_ptr<Page> copyOf(const Page& original) { return std::make_shared<Page>(original); }

  std::vector<std::shared_ptr<Page>> pages_;
};

}  // namespace keel::detail
