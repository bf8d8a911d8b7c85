// An array whose copies share their pages until one of them writes.
//
// Copy-on-write lets a snapshot skip everything that nobody touched: copying compares one stamp for
// each group of pages, and a write copies at most one page.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "support/sole_owner.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// For thread safety, copying an array that has been written to counts as a write to that array.
template <class T>
class PagedArray {
 public:
  static constexpr std::uint32_t kPageSize = 32;

  PagedArray() = default;
  PagedArray(const PagedArray& other) { *this = other; }
  PagedArray(PagedArray&&) noexcept = default;
  PagedArray& operator=(PagedArray&&) noexcept = default;
  ~PagedArray() = default;

  PagedArray& operator=(const PagedArray& other) {
    if (this == &other) return *this;
    pages_.resize(other.pages_.size());
    forEachUnsharedPage(other, [&](std::size_t page) {
      PagePointer dropped = std::exchange(pages_[page], other.pages_[page]);
      if (writes_ && dropped) replaced_.push_back({std::move(dropped), page});
    });
    stamps_ = other.stamps_;
    reclaimPages();
    other.reclaimPages();
    return *this;
  }

  /// One past the last index that has a page. Every item starts as `T{}`.
  std::uint32_t size() const { return static_cast<std::uint32_t>(pages_.size()) * kPageSize; }

  const T& operator[](std::uint32_t index) const {
    return (*pages_[index / kPageSize])[index % kPageSize];
  }

  /// Grows the array to hold `index`. References from `operator[]` stay valid until the array is
  /// next copied, but may go on showing the old value.
  T& edit(std::uint32_t index) {
    const std::size_t page = index / kPageSize;
    if (page >= pages_.size() || !isSoleOwner(pages_[page])) makeWritable(page);
    return (*pages_[page])[index % kPageSize];
  }

  /// Calls `visit` with each index, of either array, that is not on a page that they share.
  template <class F>
  void forEachUnshared(const PagedArray& other, F&& visit) const {
    forEachUnsharedPage(other, [&visit](std::size_t page) {
      const auto first = static_cast<std::uint32_t>(page * kPageSize);
      for (std::uint32_t index = first; index < first + kPageSize; ++index) visit(index);
    });
  }

  /// Estimates the memory that this array holds and does not share with `other`.
  std::size_t bytesBeyond(const PagedArray& other) const {
    std::size_t bytes = bytesOf(pages_) + bytesOf(stamps_);
    forEachUnsharedPage(
        other, [&](std::size_t page) { bytes += page < pages_.size() ? sizeof(Page) : 0; });
    return bytes;
  }

 private:
  using Page = std::array<T, kPageSize>;
  using PagePointer = std::shared_ptr<Page>;

  static constexpr std::size_t kGroupSize = 32;  // in pages

  struct Replaced {
    PagePointer page;
    std::size_t place{};
    std::uint32_t age{};  // How many copies of the array this entry has outlived.
  };

  // Gives the page's group a new stamp. Stamps are unique, so two groups with one stamp have the
  // same pages.
  void restamp(std::size_t page) {
    static std::atomic<std::uint64_t> last;
    stamps_.resize((pages_.size() + kGroupSize - 1) / kGroupSize);
    stamps_[page / kGroupSize] = last.fetch_add(1, std::memory_order_relaxed);
  }

  template <class F>
  void forEachUnsharedPage(const PagedArray& other, F&& visit) const {
    const auto [common, count] = std::minmax({pages_.size(), other.pages_.size()});
    const std::size_t commonGroups = std::min(stamps_.size(), other.stamps_.size());
    for (std::size_t group = 0; group * kGroupSize < count; ++group) {
      if (group < commonGroups && stamps_[group] == other.stamps_[group]) continue;
      for (std::size_t page = group * kGroupSize; page < std::min(count, (group + 1) * kGroupSize);
           ++page) {
        if (page >= common || pages_[page] != other.pages_[page]) visit(page);
      }
    }
  }

  void makeWritable(std::size_t page) {
    writes_ = true;
    if (page < pages_.size()) {
      replaced_.push_back({std::exchange(pages_[page], blankPage()), page});
      *pages_[page] = *replaced_.back().page;
      restamp(page);
    }
    while (page >= pages_.size()) {
      pages_.push_back(blankPage());
      restamp(pages_.size() - 1);
    }
  }

  PagePointer blankPage() {
    if (spares_.empty()) return makeShared<Page>();
    PagePointer page = std::move(spares_.back());
    spares_.pop_back();
    return page;
  }

  // Recycles the pages that every copy has released, so that a ring of snapshots allocates nothing.
  // A page that is held for long is left to its holder.
  void reclaimPages() const {
    constexpr std::uint32_t kMaxAge = 256;
    constexpr std::size_t kMaxSpares = 256;
    if (replaced_.empty()) return;
    for (Replaced& old : replaced_) {
      const bool isBack = old.place < pages_.size() && pages_[old.place] == old.page;
      if (isSoleOwner(old.page) && spares_.size() < kMaxSpares) {
        old.page->fill(T{});
        spares_.push_back(std::move(old.page));
      } else if (isBack || isSoleOwner(old.page) || ++old.age > kMaxAge) {
        old.page.reset();
      }
    }
    std::erase_if(replaced_, [](const Replaced& old) { return !old.page; });
  }

  Vector<PagePointer> pages_;
  Vector<std::uint64_t> stamps_;
  mutable Vector<Replaced> replaced_;
  mutable Vector<PagePointer> spares_;
  bool writes_{};
};

}  // namespace keel::detail
