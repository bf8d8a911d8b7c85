// Playing the replay of a match, which holds only the players' confirmed input.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "keel/net/timeline.hpp"

namespace keel::net {

namespace detail {
class MatchPlayback;
}  // namespace detail

/// Drives a timeline through what `TimelineOptions::record` was given. The game simulates each
/// frame as it did in the match, and its listeners get the events.
class MatchPlayer {
 public:
  /// `open` refuses more than this, unread.
  static constexpr std::size_t kMaxBytes = std::size_t{1} << 30;

  /// Copies the bytes, and puts the timeline at their first frame. It must have been created with
  /// the level that the match began with. A replay that was cut short opens, with its whole frames.
  ///
  /// Fails with `CorruptData` if the bytes are damaged or are not a match, `Incompatible` for
  /// another level, type of input or number of players, or a later Keel, and `LimitExceeded` past
  /// `kMaxBytes`. Another build of the game may play it, and `divergence` says if that matters.
  [[nodiscard]] static Result<MatchPlayer> open(const AnyTimeline& timeline,
                                                std::span<const std::byte> bytes);

  /// A player that was moved from may only be assigned to or destroyed.
  MatchPlayer(MatchPlayer&& other) noexcept;
  MatchPlayer& operator=(MatchPlayer&& other) noexcept;
  ~MatchPlayer();

  /// The first frame is 0 unless whoever recorded the match joined late.
  std::uint64_t firstFrame() const;
  std::uint64_t endFrame() const;
  bool atEnd() const;

  /// Simulates the next frame. Fails with `InvalidState` at the end, and otherwise as
  /// `Timeline::advance` does.
  Result<> step();

  /// Goes to the start of a frame, and delivers no events on the way. It simulates from the nearest
  /// of up to 64 frames that it has kept while playing. Fails with `InvalidArgument` outside
  /// `firstFrame` to `endFrame`, and otherwise as `step` does.
  Result<> seek(std::uint64_t frame);

  /// Returns the earliest frame so far that ended otherwise than it did in the match.
  std::optional<std::uint64_t> divergence() const;

 private:
  explicit MatchPlayer(std::unique_ptr<detail::MatchPlayback> playback);

  std::unique_ptr<detail::MatchPlayback> playback_;
};

}  // namespace keel::net
