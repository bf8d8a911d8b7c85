// An array whose copies share their pages until one of them writes.
//
// Copy-on-write lets a snapshot skip everything that nobody touched. Pages are shared in groups, so
// a copy holds one pointer for each thousand items, and a write copies one page and one group.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "support/everlasting.hpp"
#include "support/recycler.hpp"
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
    groups_.resize(other.groups_.size());
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      if (groups_[group] == other.groups_[group]) continue;
      GroupPointer dropped = std::exchange(groups_[group], other.groups_[group]);
      if (writes_ && dropped) oldGroups_.hold(std::move(dropped), group);
    }
    reclaim();
    other.reclaim();
    return *this;
  }

  /// One past the last index that may be read. Every item starts as `T{}`.
  std::uint32_t size() const { return static_cast<std::uint32_t>(groups_.size()) * kGroupItems; }

  const T& operator[](std::uint32_t index) const {
    return (*pageAt(index / kPageSize))[index % kPageSize];
  }

  /// Grows the array to hold `index`. References from `operator[]` stay valid until the array is
  /// next copied, but may go on showing the old value.
  T& edit(std::uint32_t index) {
    const std::size_t group = index / kGroupItems;
    if (group >= groups_.size() || !isSoleOwner(groups_[group])) makeGroupWritable(group);
    PagePointer& page = (*groups_[group])[index / kPageSize % kGroupPages];
    if (!isSoleOwner(page)) oldPages_.replaceWithCopy(page, index / kPageSize, blankPage());
    return (*page)[index % kPageSize];
  }

  /// Calls `visit` with each index, of either array, that is not on a page that they share.
  template <class F>
  void forEachUnshared(const PagedArray& other, F&& visit) const {
    forEachUnsharedGroup(other, [&visit](std::size_t group, const Group& own, const Group& theirs) {
      for (std::size_t page = 0; page < kGroupPages; ++page) {
        if (own[page] == theirs[page]) continue;
        const auto first = static_cast<std::uint32_t>(group * kGroupItems + page * kPageSize);
        for (std::uint32_t index = first; index < first + kPageSize; ++index) visit(index);
      }
    });
  }

  /// Estimates the memory that this array holds and does not share with `other`.
  std::size_t bytesBeyond(const PagedArray& other) const {
    std::size_t bytes = bytesOf(groups_);
    forEachUnsharedGroup(other, [&](std::size_t /*group*/, const Group& own, const Group& theirs) {
      if (&own != blankGroup().get()) bytes += sizeof(Group);
      for (std::size_t page = 0; page < kGroupPages; ++page) {
        if (own[page] != theirs[page] && own[page] != blankPage()) bytes += sizeof(Page);
      }
    });
    return bytes;
  }

  /// Lets go of each page whose items all pass `isUnused(index)`. They then read as `T{}`.
  template <class F>
  void releasePages(F&& isUnused) {
    for (std::uint32_t first = 0; first < size(); first += kPageSize) {
      std::uint32_t index = first;
      while (index < first + kPageSize && isUnused(index)) ++index;
      if (index < first + kPageSize || pageAt(first / kPageSize) == blankPage()) continue;
      const std::size_t group = first / kGroupItems;
      if (!isSoleOwner(groups_[group])) makeGroupWritable(group);
      (*groups_[group])[first / kPageSize % kGroupPages] = blankPage();
      if (*groups_[group] == *blankGroup()) groups_[group] = blankGroup();
    }
  }

 private:
  static constexpr std::uint32_t kGroupPages = 32;
  static constexpr std::uint32_t kGroupItems = kGroupPages * kPageSize;

  using Page = std::array<T, kPageSize>;
  using PagePointer = std::shared_ptr<Page>;
  using Group = std::array<PagePointer, kGroupPages>;
  using GroupPointer = std::shared_ptr<Group>;

  // Every array shares these two wherever it has not been written to. They have no owner, so no
  // array is their sole one, and copying a pointer to them counts nothing.
  static const PagePointer& blankPage() {
    static Everlasting<Page> page;
    static Everlasting<PagePointer> pointer(PagePointer(PagePointer(), &*page));
    return *pointer;
  }

  static const GroupPointer& blankGroup() {
    static Everlasting<Group> group([] {
      Group pages;
      pages.fill(blankPage());
      return pages;
    }());
    static Everlasting<GroupPointer> pointer(GroupPointer(GroupPointer(), &*group));
    return *pointer;
  }

  const PagePointer& pageAt(std::size_t page) const {
    return (*groups_[page / kGroupPages])[page % kGroupPages];
  }

  template <class F>
  void forEachUnsharedGroup(const PagedArray& other, F&& visit) const {
    const auto groupOf = [](const PagedArray& array, std::size_t group) -> const Group& {
      return *(group < array.groups_.size() ? array.groups_[group] : blankGroup());
    };
    for (std::size_t group = 0; group < std::max(groups_.size(), other.groups_.size()); ++group) {
      const Group& own = groupOf(*this, group);
      const Group& theirs = groupOf(other, group);
      if (&own != &theirs) visit(group, own, theirs);
    }
  }

  void makeGroupWritable(std::size_t group) {
    writes_ = true;
    if (group >= groups_.size()) groups_.resize(group + 1, blankGroup());
    oldGroups_.replaceWithCopy(groups_[group], group, blankGroup());
  }

  // Recycles what every copy has released, so that a ring of snapshots allocates nothing.
  void reclaim() const {
    const auto blank = [](Page& page) { page.fill(T{}); };
    oldGroups_.reclaim(
        [this](const Group* old, std::size_t at) {
          return at < groups_.size() && groups_[at].get() == old;
        },
        [&](Group& group) {
          for (PagePointer& page : group) oldPages_.keepIfFree(std::move(page), blank);
        });
    oldPages_.reclaim(
        [this](const Page* old, std::size_t at) {
          return at < groups_.size() * kGroupPages && pageAt(at).get() == old;
        },
        blank);
  }

  Vector<GroupPointer> groups_;
  mutable Recycler<Group> oldGroups_;
  mutable Recycler<Page> oldPages_;
  bool writes_{};
};

}  // namespace keel::detail
