// One player's view of a replay: it reads steps and keyframes from the source as they are wanted.
//
// It holds one chunk, one base keyframe and the shapes in use, however long the replay is. A call
// that returns nothing, or an empty snapshot, has refused through `check`.
#pragma once

#include <cstddef>
#include <optional>

#include "replay/replay_data.hpp"
#include "replay/shape_store.hpp"

namespace keel::detail {

class ReplayReader {
 public:
  explicit ReplayReader(const ReplayData& data);
  ReplayReader(const ReplayReader&) = delete;
  ReplayReader& operator=(const ReplayReader&) = delete;
  ~ReplayReader() = default;

  const Definitions& definitions() const { return definitions_; }

  /// Reads the first step after `place`, or the end if no step is left, and moves `place` past it.
  /// The entry's writes are valid until the next call of this function.
  std::optional<ReplayEntry> readWrites(ReplayPlace& place, Checker& check);

  /// Returns the last place that has `position` steps before it.
  std::optional<ReplayPlace> placeAt(std::size_t position, Checker& check) const;

  /// Returns the last keyframe before `place`.
  Snapshot keyframeBefore(const ReplayPlace& place, Checker& check);

  /// Returns the last whole keyframe before `place`, or null after refusing. The pointer is valid
  /// until another is asked for.
  const Snapshot* baseBefore(const ReplayPlace& place, Checker& check);

 private:
  Snapshot keyframeAt(ChunkAddress address, const Snapshot& base, Checker& check) const;

  const ReplayData& data_;
  ReplayCursor cursor_;
  ShapeStore shapes_;
  Definitions definitions_;
  Snapshot base_;  // the last one that was read, other than the start
  ChunkAddress baseAddress_;
};

}  // namespace keel::detail
