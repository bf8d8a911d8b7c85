// Spectators and newcomers, who get a frame's state from one player and then follow its final rows.
#include <algorithm>
#include <utility>

#include "modules/net/session_core.hpp"

namespace keel::net::detail {

// Any player can take over as host, since each keeps every row.
void SessionCore::chooseHost() {
  for (Link& link : links) {
    if (host_ == nullptr && link.report.playing && link.seat != kSpectator) host_ = &link;
  }
  if (host_ != nullptr) hostSeenAt_ = now_;
  const bool mayFindAnother =
      options.self != kSpectator && now_ - hostSeenAt_ < 2 * options.timeout;
  if (host_ != nullptr || !hasState_ || timeline.frame() < log.settled() || mayFindAnother) return;
  Checker check("Session::update");
  if (lostHost_ || options.self != kSpectator)
    check.refuse(ErrorCode::InvalidState, {}, "no player is left in touch with this peer");
  end(check.ok() ? std::nullopt : std::optional(check.error()));
}

// Returns the first frame that some player may lack input for. If this peer dropped now, its input
// would be ended no earlier than that, so only the rows before it are sure to last.
std::uint64_t SessionCore::sharedFrames() const {
  std::uint64_t shared = log.settled();
  for (const Link& link : links) {
    if (link.seat == kSpectator || !log[link.seat].live() || link.report.following) continue;
    for (const std::uint32_t count :
         std::span(link.report.counts).first(static_cast<std::size_t>(layout().players)))
      shared = std::min<std::uint64_t>(shared, count);
  }
  return shared;
}

// One who has been waiting for the match to start sees it from its first frame.
void SessionCore::offerState(Link& link) {
  constexpr std::uint64_t kOpeningFrames = 60;
  if (status != SessionStatus::Playing || !link.report.youAreHost || !link.report.wantsState ||
      link.outgoing(Channel::State).started() || (link.seat != kSpectator && log[link.seat].taken))
    return;
  std::vector<std::byte> bytes;
  {
    ByteWriter out(bytes);
    out.put(static_cast<std::uint32_t>(log.settled()));
    for (int seat = 0; seat < layout().players; ++seat) {
      out.put(static_cast<std::uint32_t>(log[seat].from));
      out.put(static_cast<std::uint8_t>(log[seat].taken));
    }
    const bool fromStart = log.oldest() == 0 && log.settled() < kOpeningFrames;
    const SavedFrame& frame = fromStart ? timeline.level() : *timeline.held(timeline.confirmed());
    out.putBytes(encodeFrame(frame, timeline.level().world));
  }
  link.stateNeeds = log.settled();
  link.outgoing(Channel::State).start(std::move(bytes));
}

void SessionCore::takeState() {
  const auto bytes = host_ != nullptr ? host_->incoming(Channel::State).take() : std::nullopt;
  if (!bytes) return;
  ByteReader in(*bytes);
  const std::uint64_t seatsAt = in.get<std::uint32_t>();
  std::array<Seat, kMaxPlayers> seats{};
  bool isSound = true;
  for (Seat& seat : std::span(seats).first(static_cast<std::size_t>(layout().players))) {
    seat.from = in.get<std::uint32_t>();
    seat.taken = in.get<std::uint8_t>() != 0;
    isSound = isSound && seat.from < seatsAt + InputLog::kMostAhead;
  }
  Checker check("Session::update");
  const std::optional<SavedFrame> frame = decodeFrame(in.rest(), timeline.level().world, check);
  if (frame &&
      (!isSound || seatsAt < frame->number || seatsAt > frame->number + InputLog::kMostAhead ||
       (options.self != kSpectator && seats[static_cast<std::size_t>(options.self)].taken)))
    check.refuse(ErrorCode::CorruptData, {}, "player {} sent seats that make no sense",
                 host_->seat);
  if (!check.ok() || !timeline.jumpTo(*frame, check)) return end(check.error());

  log.restart(frame->number, seatsAt);
  for (int seat = 0; seat < layout().players; ++seat) {
    log[seat].from = seats[static_cast<std::size_t>(seat)].from;
    log[seat].taken = seats[static_cast<std::size_t>(seat)].taken;
  }
  firstHash_ = endHash_ = frame->number;
  for (Link& link : links) link.hashesCompared = link.hashesTaken = firstHash_;
  hasState_ = true;
  if (options.self == kSpectator) status = SessionStatus::Watching;
}

// The host is itself up to two windows past the rows that it can send.
bool SessionCore::isReadyToPlay() const {
  constexpr std::uint64_t kCloseBehind = 12;
  return status == SessionStatus::Joining && hasState_ && host_ != nullptr &&
         timeline.frame() + 2 * timeline.window() + kCloseBehind >= host_->report.frame;
}

}  // namespace keel::net::detail
