// An immutable array that its copies share, in one pointer and at most one allocation.
//
// Records hold their names and lists in these, so that copying a page of them allocates nothing,
// and a span that a caller holds survives the copy.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include "support/raw_block.hpp"

namespace keel::detail {

template <class T>
class SharedArray {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= alignof(std::uint64_t));

 public:
  SharedArray() = default;

  /// Concatenates up to three spans.
  explicit SharedArray(std::span<const T> first, std::span<const T> second = {},
                       std::span<const T> third = {}) {
    const std::size_t count = first.size() + second.size() + third.size();
    if (count == 0) return;
    const RawBlock block = takeRawBlock(bytesFor(count), alignof(Header), MemoryOwner::Keel);
    header_ = new (block.start) Header{block.source,
                                       {1},
                                       static_cast<std::uint32_t>(count) & kMostItems,
                                       block.fromReserve ? 1U : 0U};
    T* to = items();
    for (const std::span<const T> part : {first, second, third}) {
      to = std::uninitialized_copy(part.begin(), part.end(), to);
    }
  }

  SharedArray(const SharedArray& other) : header_(other.header_) {
    if (header_ != nullptr) header_->owners.fetch_add(1, std::memory_order_relaxed);
  }
  SharedArray(SharedArray&& other) noexcept : header_(std::exchange(other.header_, nullptr)) {}
  SharedArray& operator=(SharedArray other) noexcept {
    std::swap(header_, other.header_);
    return *this;
  }
  ~SharedArray() {
    if (header_ != nullptr && header_->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) {
      giveBackRawBlock({header_, header_->source, header_->fromReserve != 0}, bytesFor(size()),
                       alignof(Header), MemoryOwner::Keel);
    }
  }

  std::size_t size() const { return header_ != nullptr ? header_->size : 0; }
  bool empty() const { return header_ == nullptr; }
  const T* begin() const { return header_ != nullptr ? items() : nullptr; }
  const T* end() const { return begin() + size(); }
  std::span<const T> span() const { return {begin(), size()}; }

  // `contains`, `with` and `without` treat the array as a set, kept in ascending order.

  bool contains(T item) const { return std::binary_search(begin(), end(), item); }

  SharedArray with(T item) const {
    const T* at = std::lower_bound(begin(), end(), item);
    return SharedArray({begin(), at}, {&item, 1}, {at, end()});
  }

  SharedArray without(T item) const {
    const auto [first, last] = std::equal_range(begin(), end(), item);
    return SharedArray({begin(), first}, {last, end()});
  }

 private:
  static constexpr std::uint32_t kMostItems = INT32_MAX;

  // Every body has one of these, so it holds what a block's own header would, in less space.
  struct alignas(std::uint64_t) Header {
    void* source;
    std::atomic<std::uint32_t> owners;
    std::uint32_t size : 31;
    std::uint32_t fromReserve : 1;
  };

  static std::size_t bytesFor(std::size_t count) { return sizeof(Header) + count * sizeof(T); }
  T* items() const { return static_cast<T*>(static_cast<void*>(header_ + 1)); }

  Header* header_{};
};

}  // namespace keel::detail
