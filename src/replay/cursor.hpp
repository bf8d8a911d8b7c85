// Reading a replay's chunks in order, from any place that was passed before.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "replay/chunks.hpp"
#include "schema/decoder.hpp"

namespace keel::detail {

/// A boundary between two chunks, with all that reading on needs of the chunks before it.
struct ReplayPlace {
  ChunkAddress next{};
  std::size_t position{};      ///< How many steps come before it.
  std::uint64_t shapeCount{};  ///< How many shapes are defined before it.
  ReplayStep lastStep{};
  ChunkAddress base{};             ///< The last whole keyframe.
  ChunkAddress keyframe{};         ///< The last keyframe of either kind.
  std::size_t keyframePosition{};  ///< How many steps come before `keyframe`.
};

/// A chunk that a cursor has read. A step's results are in the cursor's place.
struct ReplayEntry {
  ChunkKind kind{ChunkKind::End};

  /// A keyframe's bytes, or the writes of a step or of the end. Valid until the cursor reads again.
  std::span<const std::byte> contents{};

  std::string hook{};         ///< The name of a step's contact hook.
  Definitions definitions{};  ///< What this chunk alone defines, in `contents`.
};

class ReplayCursor {
 public:
  ReplayCursor(const SharedSource& bytes, std::uint32_t version, const ReplayPlace& place)
      : chunks_(bytes), version_(version), place_(place) {}

  /// Returns the next entry, or nothing at the end, where the bytes were cut short, and after
  /// refusing.
  std::optional<ReplayEntry> next(Checker& check);

  /// Returns an entry that was there when the replay was opened, and refuses if it has gone.
  std::optional<ReplayEntry> expectNext(Checker& check);

  const ReplayPlace& place() const { return place_; }
  void moveTo(const ReplayPlace& place) { place_ = place; }

 private:
  bool decode(ReplayEntry& entry);

  ChunkReader chunks_;
  std::uint32_t version_;
  ReplayPlace place_;
};

}  // namespace keel::detail
