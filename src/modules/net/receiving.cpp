// Taking a packet. Every check comes before the first change.
#include "modules/net/session_core.hpp"

namespace keel::net::detail {

bool SessionCore::checkSuits(Link& link, const Packet& packet, Checker& check) {
  if (std::holds_alternative<Hello>(packet.body)) return true;
  if (!link.agreed || packet.token != link.nonce)
    return check.refuse(ErrorCode::InvalidState, "packet", "is not of the present connection");
  if (const auto* update = std::get_if<Update>(&packet.body)) {
    const Report& report = update->report;
    return (report.heard <= link.sequence && !(report.playing && link.seat == kSpectator)) ||
           check.refuse(ErrorCode::CorruptData, "packet", "claims what cannot be so");
  }
  const auto* piece = std::get_if<Piece>(&packet.body);
  if (piece == nullptr) return true;
  const bool wasAskedFor = piece->channel == Channel::State
                               ? host_ == &link || link.incoming(Channel::State).finished()
                               : link.disputed.has_value();
  return (wasAskedFor && link.incoming(piece->channel).suits(piece->segment)) ||
         check.refuse(ErrorCode::InvalidState, "packet",
                      "is part of a state that was not asked for");
}

// A newcomer can never do without the state, but a desync can go unexplained.
void SessionCore::takePiece(Link& link, const Piece& piece) {
  if (piece.segment.total <= options.maxStateBytes)
    return link.incoming(piece.channel).add(piece.segment);
  if (piece.channel == Channel::Evidence) return close(link, Parting::Left);
  Checker cause("Session::update");
  cause.refuse(ErrorCode::LimitExceeded, {},
               "the match's state has {} bytes; maxStateBytes allows {}", piece.segment.total,
               options.maxStateBytes);
  end(cause.error());
}

void SessionCore::receive(Address from, Bytes bytes, Checker& check) {
  Link* link = findLink(from);
  if (link == nullptr)
    check.invalid("from", "is {}, which is no player's or spectator's address", from);
  if (status == SessionStatus::Ended)
    check.refuse(ErrorCode::InvalidState, {}, "the session has ended");
  const std::optional<Packet> packet =
      check.ok() ? readPacket(bytes, layout(), check) : std::nullopt;
  if (!packet || !checkSuits(*link, *packet, check)) return;
  if (!link->admitPacket()) {
    check.refuse(ErrorCode::LimitExceeded, "packet", "is past the {} a second that a peer may send",
                 kMaxPacketsPerSecond);
  } else if (const auto* hello = std::get_if<Hello>(&packet->body)) {
    takeHello(*link, packet->token, *hello);
  } else if (const auto* update = std::get_if<Update>(&packet->body)) {
    takeUpdate(*link, *update);
  } else if (const auto* piece = std::get_if<Piece>(&packet->body)) {
    takePiece(*link, *piece);
  } else {
    takeGoodbye(*link, std::get<Goodbye>(packet->body));
  }
}

void SessionCore::takeGoodbye(Link& link, const Goodbye& goodbye) {
  if (goodbye.youAreRemoved && link.seat != kSpectator &&
      (log[link.seat].live() || host_ == &link)) {
    Checker cause("Session::update");
    cause.refuse(ErrorCode::InvalidState, {}, "player {} has removed this peer from the match",
                 link.seat);
    return end(cause.error());
  }
  link.agreed = false;  // it needs no answer
  close(link, goodbye.youAreSilent ? Parting::Unheard : Parting::Left);
}

// A player sends its own input, and relays that of one who is cut off. A host sends whole rows.
void SessionCore::takeUpdate(Link& link, const Update& update) {
  if (link.takeReport(update.report, now_, clock())) {
    link.wasHeard = true;
    for (std::size_t channel = 0; channel < kChannels; ++channel)
      link.sent[channel].acknowledge(update.report.receipts[channel]);
  }
  const bool isTrusted =
      follows() ? hasState_ && host_ == &link : link.seat != kSpectator && log[link.seat].live();
  if (!isTrusted) return;
  link.takeHashes(update.firstHash, update.hashes);
  forEachRow(update.runs, layout(), [&](Seats seats, std::uint64_t frame, const RowBuffer& row) {
    if (frame >= timeline.confirmed() + InputLog::kMostAhead) return;
    if (follows()) return seats == layout().all() ? log.putRow(frame, row) : void();
    for (int seat = 0; seat < layout().players; ++seat) {
      if (!has(seats, seat) || frame != log[seat].count ||
          (seat != link.seat && (!log[seat].frozen || log.hasEnded(seat))))
        continue;
      log.append(seat, layout().entry(row, seat));
      mayBeWrong_ = true;
    }
  });
}

}  // namespace keel::net::detail
