// The shapes that a replay defines after its start, for one player.
//
// A long recording may define shapes without end, as one of edited terrain does. So those that no
// world or keyframe uses any more are dropped, and read again from the replay if they are wanted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>

#include "replay/replay_data.hpp"

namespace keel::detail {

class ShapeStore {
 public:
  explicit ShapeStore(const ReplayData& data) : data_(data) {}

  /// Keeps the shapes that `entry` defines. `after` is the place that follows it.
  void add(const ReplayEntry& entry, const ReplayPlace& after);

  /// Returns null if the replay has no such shape, or can no longer be read. The pointer is valid
  /// until `trim`.
  const Shape* find(std::uint32_t index);

  /// Drops the unused shapes, if the store has doubled since it last did.
  void trim();

 private:
  struct Stored {
    Shape shape;
    std::size_t bytes{};  // an estimate
  };

  const ReplayData& data_;
  std::map<std::uint64_t, Stored, std::less<>,
           HookedAllocator<std::pair<const std::uint64_t, Stored>>>
      shapes_;
  std::size_t bytes_{}, bytesAfterTrim_{};
};

}  // namespace keel::detail
