#include "keel/net/match_player.hpp"

#include <algorithm>
#include <utility>

#include "modules/net/timeline_core.hpp"
#include "support/scoped_value.hpp"

namespace keel::net {
namespace detail {

class MatchPlayback {
 public:
  MatchPlayback(const AnyTimeline& timeline, Bytes bytes)
      : owner(timeline), core(TimelineCore::of(timeline)), bytes_(bytes.begin(), bytes.end()) {}

  void open(Checker& check) {
    const Bytes start = cursor_.start(bytes_, core.layout(), core.level(), check);
    if (!check.ok()) return;
    const std::optional<SavedFrame> frame =
        start.empty() ? core.level() : decodeFrame(start, core.level().world, check);
    if (!frame) return;
    first = end = frame->number;
    MatchCursor scout = cursor_;
    MatchCursor::Outcome outcome{};
    while ((outcome = scout.next(bytes_, core.layout())) == MatchCursor::Outcome::Read) ++end;
    if (outcome == MatchCursor::Outcome::Damaged)
      check.refuse(ErrorCode::CorruptData, {}, "it is damaged, at frame {}", end);
    if (!check.ok() || !core.jumpTo(*frame, check)) return;
    position = first;
    checkpoints_.push_back({*core.held(first), cursor_});
  }

  bool step(Checker& check) {
    MatchCursor after = cursor_;
    after.next(bytes_, core.layout());
    if (!core.advance(std::span(after.row).first(core.layout().size()), check)) return false;
    cursor_ = after;
    core.confirm(++position);
    const SavedFrame& reached = *core.held(position);
    if (static_cast<std::uint32_t>(reached.hash()) != cursor_.hashAfter)
      divergence = std::min(divergence.value_or(position), position - 1);
    if (position == checkpoints_.back().frame.number + spacing_) keep(reached);
    return true;
  }

  bool seek(std::uint64_t frame, Checker& check) {
    const bool isOnTheWay = core.frame() == position && position <= frame &&
                            position >= checkpointFor(frame).frame.number;
    if (!isOnTheWay && !goBackTo(frame, check)) return false;
    const keel::detail::ScopedValue muting(core.muted, true);
    while (position < frame) {
      if (!step(check)) return false;
    }
    return true;
  }

  AnyTimeline owner;  ///< Keeps `core` alive.
  TimelineCore& core;
  std::uint64_t first{}, end{}, position{};
  std::optional<std::uint64_t> divergence;

 private:
  struct Checkpoint {
    SavedFrame frame;
    MatchCursor cursor;
  };

  const Checkpoint& checkpointFor(std::uint64_t frame) const {
    const auto index = static_cast<std::size_t>((frame - first) / spacing_);
    return checkpoints_[std::min(index, checkpoints_.size() - 1)];
  }

  bool goBackTo(std::uint64_t frame, Checker& check) {
    const Checkpoint& checkpoint = checkpointFor(frame);
    if (!core.jumpTo(checkpoint.frame, check)) return false;
    cursor_ = checkpoint.cursor;
    position = checkpoint.frame.number;
    return true;
  }

  void keep(const SavedFrame& frame) {
    constexpr std::size_t kMostCheckpoints = 64;
    checkpoints_.push_back({frame, cursor_});
    if (checkpoints_.size() <= kMostCheckpoints) return;
    spacing_ *= 2;
    std::erase_if(checkpoints_, [this](const Checkpoint& each) {
      return (each.frame.number - first) % spacing_ != 0;
    });
  }

  std::vector<std::byte> bytes_;
  MatchCursor cursor_;
  std::vector<Checkpoint> checkpoints_;  // one in every `spacing_` frames
  std::uint64_t spacing_{120};
};

}  // namespace detail

using detail::Checker;

Result<MatchPlayer> MatchPlayer::open(const AnyTimeline& timeline,
                                      std::span<const std::byte> bytes) {
  detail::TimelineCore& core = detail::TimelineCore::of(timeline);
  Checker check("MatchPlayer::open");
  if (bytes.size() > kMaxBytes) {
    check.refuse(ErrorCode::LimitExceeded, {}, "it has {} bytes; it may have at most {}",
                 bytes.size(), kMaxBytes);
  }
  if (!check.ok() || !core.checkIdle(check)) return core.conclude(check).error();
  auto playback = std::make_unique<detail::MatchPlayback>(timeline, bytes);
  playback->open(check);
  if (!check.ok()) return core.conclude(check).error();
  return MatchPlayer(std::move(playback));
}

MatchPlayer::MatchPlayer(std::unique_ptr<detail::MatchPlayback> playback)
    : playback_(std::move(playback)) {}
MatchPlayer::MatchPlayer(MatchPlayer&& other) noexcept = default;
MatchPlayer& MatchPlayer::operator=(MatchPlayer&& other) noexcept = default;
MatchPlayer::~MatchPlayer() = default;

std::uint64_t MatchPlayer::firstFrame() const { return playback_->first; }
std::uint64_t MatchPlayer::endFrame() const { return playback_->end; }
bool MatchPlayer::atEnd() const { return playback_->position == playback_->end; }
std::optional<std::uint64_t> MatchPlayer::divergence() const { return playback_->divergence; }

Result<> MatchPlayer::step() {
  Checker check("MatchPlayer::step");
  if (atEnd()) check.refuse(ErrorCode::InvalidState, {}, "the replay is at its end");
  if (check.ok() && playback_->core.checkIdle(check) && playback_->seek(playback_->position, check))
    playback_->step(check);
  return playback_->core.conclude(check);
}

Result<> MatchPlayer::seek(std::uint64_t frame) {
  Checker check("MatchPlayer::seek");
  if (frame < firstFrame() || frame > endFrame())
    check.invalid("frame", "is {}; it must be from {} to {}", frame, firstFrame(), endFrame());
  if (check.ok() && playback_->core.checkIdle(check)) playback_->seek(frame, check);
  return playback_->core.conclude(check);
}

}  // namespace keel::net
