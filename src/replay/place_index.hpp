// Places to start reading a replay from, in bounded memory.
//
// The places are at least a stride of bytes apart. Whenever there are too many, the stride doubles
// and some are dropped. So whatever is sought is within a small part of the file from a place.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>

#include "replay/cursor.hpp"

namespace keel::detail {

class PlaceIndex {
 public:
  /// Offers the place after each chunk, in order. The first is always kept.
  void offer(const ReplayPlace& place) {
    keepIfApart(place);
    if (places_.size() < kMaxPlaces) return;
    stride_ *= 2;
    for (const ReplayPlace& each : std::exchange(places_, {})) keepIfApart(each);
  }

  const ReplayPlace& first() const { return places_.front(); }

  /// Returns the last place at which `counter` is at most `value`. The first place must be one.
  template <class Count>
  const ReplayPlace& lastUpTo(Count ReplayPlace::*counter, std::uint64_t value) const {
    return *std::prev(std::ranges::upper_bound(places_, value, {}, counter));
  }

 private:
  static constexpr std::size_t kMaxPlaces = 4096;

  void keepIfApart(const ReplayPlace& place) {
    if (places_.empty() || place.next.offset - places_.back().next.offset >= stride_)
      places_.push_back(place);
  }

  Vector<ReplayPlace> places_;
  std::uint64_t stride_{4096};
};

}  // namespace keel::detail
