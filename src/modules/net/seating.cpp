// Who is in the match: dropping players, and admitting them.
//
// Peers may each have a different amount of a dropped player's input, and one may have confirmed
// all that it has. So each freezes that seat, takes no more from its player, and relays what it has
// to those with less. Once all that remain report the same seats as gone and the same amount,
// nobody can ever have more, and each ends the input there.
#include <algorithm>

#include "modules/net/session_core.hpp"

namespace keel::net::detail {

Link* SessionCore::findLink(Address address) {
  const auto found = std::ranges::find(links, address, &Link::address);
  return found != links.end() ? &*found : nullptr;
}

Link* SessionCore::linkTo(int seat) {
  const auto found = std::ranges::find(links, seat, &Link::seat);
  return found != links.end() ? &*found : nullptr;
}

void SessionCore::close(Link& link, Parting why) {
  constexpr int kCopies = 3;
  for (int copy = 0; link.agreed && copy < kCopies; ++copy)
    send(link, {link.peerNonce, Goodbye{why == Parting::Removed, why == Parting::Silent}});
  const bool hadStarted =
      status != SessionStatus::Connecting || link.report.playing || why == Parting::Removed;
  if (link.seat != kSpectator && log[link.seat].live() && hadStarted && !follows()) {
    log.freeze(link.seat);
    if (why == Parting::Unheard) unheardAt_ = now_;
  }
  if (host_ == &link) {
    host_ = nullptr;
    lostHost_ = why != Parting::Left;
  }
  link = Link(link.address, link.seat);
  link.parting = why;
}

void SessionCore::forget(const Link& link) {
  links.remove_if([&link](const Link& each) { return &each == &link; });
}

void SessionCore::dropSilentPeers() {
  for (Link& link : links) {
    if (link.agreed && link.silence >= options.timeout) close(link, Parting::Silent);
  }
  for (int seat = 0; status == SessionStatus::Playing && seat < layout().players; ++seat) {
    Link* link = linkTo(seat);
    if (seat == options.self) continue;
    if (!log[seat].live()) {
      // A newcomer may be dropped before it has learned that it was admitted.
      if (link != nullptr && link->report.playing &&
          link->report.froms[static_cast<std::size_t>(seat)] == log[seat].from)
        close(*link, Parting::Removed);
    } else if (link == nullptr || !link->agreed) {
      log.freeze(seat);
    } else if (link->report.following && (link->report.wantsState || log[seat].from == 0)) {
      close(*link, Parting::Left);  // this is not the one who was admitted, and it must wait
    }
  }
}

// A peer whose own line has failed drops everyone, and may first accuse them to each other. So one
// who can still be heard gets some grace. If two accuse each other, the higher seat goes.
void SessionCore::adoptDrops(double seconds) {
  constexpr double kQuiet = 0.5;
  constexpr double kGraceForEachSeat = 0.25;
  if (follows()) return;
  for (int seat = layout().players - 1; seat >= 0; --seat) {
    const auto index = static_cast<std::size_t>(seat);
    const auto accuses = [&](const Link& link) {
      return link.report.playing && link.seat != kSpectator && log[link.seat].live() &&
             has(link.report.gone, seat) && link.report.froms[index] == log[seat].from;
    };
    const bool isAccused =
        seat != options.self && log[seat].live() && std::ranges::any_of(links, accuses);
    accusedFor_[index] = isAccused ? accusedFor_[index] + seconds : 0;
    Link* link = isAccused ? linkTo(seat) : nullptr;
    if (link != nullptr && (!link->connected || link->silence > kQuiet ||
                            accusedFor_[index] > kGraceForEachSeat * (layout().players + 2 - seat)))
      close(*link, link->connected && !link->report.wantsState ? Parting::Removed : Parting::Left);
  }
}

// One player who cannot hear this peer may be the one at fault. If none is left, this peer was.
void SessionCore::failIfDroppedByAll() {
  if (status != SessionStatus::Playing || !unheardAt_ || now_ - *unheardAt_ > 2 * options.timeout ||
      (log.gone() | seatBit(options.self)) != layout().all())
    return;
  Checker check("Session::update");
  check.refuse(ErrorCode::InvalidState, {},
               "the other players heard nothing from this peer for too long, and have dropped it");
  end(check.error());
}

void SessionCore::endFrozenInput() {
  const Seats gone = log.gone();
  for (int seat = 0; seat < layout().players; ++seat) {
    if (!log[seat].frozen || log.hasEnded(seat)) continue;
    const auto agrees = [&](const Link& link) {
      return link.seat == kSpectator || !log[link.seat].live() ||
             (link.report.playing && link.report.gone == gone &&
              link.report.counts[static_cast<std::size_t>(seat)] == log[seat].count);
    };
    if (!std::ranges::all_of(links, agrees)) continue;
    log.append(seat, {});
    hasNews_ = mayBeWrong_ = true;
  }
}

// A seat stays empty until every player must have confirmed that its last player left.
std::optional<int> SessionCore::chooseNewcomer() {
  if (log.settled() < admittingUntil_) return std::nullopt;
  const auto needed = static_cast<Seats>(layout().all() & ~log.gone());
  for (const Link& link : links) {
    if (link.seat == kSpectator || !link.report.youAreHost || !link.report.readyToPlay) continue;
    const Seat& seat = log[link.seat];
    if (seat.taken || (link.report.connected & needed) != needed ||
        log.settled() <= seat.leftAt + timeline.window() + kMaxInputDelay + 1)
      continue;
    admittingUntil_ = log[options.self].count + 1;
    return link.seat;
  }
  return std::nullopt;
}

}  // namespace keel::net::detail
