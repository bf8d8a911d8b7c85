// The bytes of a match's replay. docs/formats.md describes them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "modules/net/rows.hpp"
#include "modules/net/saved_frame.hpp"

namespace keel::net::detail {

class MatchWriter {
 public:
  MatchWriter(const RowLayout& layout, std::function<void(Bytes)> sink)
      : layout_(layout), sink_(std::move(sink)) {}

  /// Adds a confirmed frame, and the hash that it ended with. The first may be any frame, but one
  /// that does not follow the last ends the recording.
  void add(const SavedFrame& level, const SavedFrame& frame, std::uint64_t hashAfter);

 private:
  RowLayout layout_;
  std::function<void(Bytes)> sink_;
  std::optional<std::uint64_t> next_;
  RowBuffer last_{};
  Seal seal_{};
  std::vector<std::byte> bytes_;
};

/// A place in a replay, between two frames.
struct MatchCursor {
  enum class Outcome { Read, End, Damaged };

  /// Reads the header, and returns the exported frame that the match starts at, if there is one.
  Bytes start(Bytes bytes, const RowLayout& layout, const SavedFrame& level, Checker& check);

  /// Reads a frame into `row` and `hashAfter`.
  Outcome next(Bytes bytes, const RowLayout& layout);

  std::size_t offset{};
  Seal seal{};
  RowBuffer row{};
  std::uint32_t hashAfter{};
};

}  // namespace keel::net::detail
