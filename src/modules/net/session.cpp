// The public calls on a session, and the checks of their input.
#include "keel/net/session.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "modules/net/session_core.hpp"
#include "support/scoped_value.hpp"

namespace keel::net {

using detail::Checker;

namespace {

bool checkDelay(int frames, const char* field, Checker& check) {
  return (frames >= 0 && frames <= kMaxInputDelay) ||
         check.invalid(field, "is {}; it must be from 0 to {}", frames, kMaxInputDelay);
}

bool checkAddresses(const SessionOptions& options, int players, Checker& check) {
  if (options.self < kSpectator || options.self >= players) {
    return check.invalid("self", "is {}; it must be kSpectator, or a seat from 0 to {}",
                         options.self, players - 1);
  }
  if (options.players.size() != static_cast<std::size_t>(players)) {
    return check.invalid("players",
                         "has {} entries; it must have one for each of the game's {} seats",
                         options.players.size(), players);
  }
  std::vector<Address> others;
  for (std::size_t seat = 0; seat < options.players.size(); ++seat) {
    const std::optional<Address> address = options.players[seat];
    if (!address || std::cmp_equal(seat, options.self)) continue;
    if (std::ranges::find(others, *address) != others.end())
      return check.invalid({"players", seat}, "is {}, which is another seat's address too",
                           *address);
    others.push_back(*address);
  }
  return options.self != kSpectator || !others.empty() ||
         check.invalid("players", "has no address; a spectator needs one to watch through");
}

bool checkOptions(const SessionOptions& options, int players, Checker& check) {
  constexpr keel::detail::Range kSomeSeconds{0.1F, kInfinity};
  return checkAddresses(options, players, check) &&
         (options.send || check.invalid("send", "is empty; it must be a function")) &&
         check.number("frameSeconds", static_cast<float>(options.frameSeconds), {1.0F / 240, 1}) &&
         checkDelay(options.inputDelay, "inputDelay", check) &&
         check.number("timeout", static_cast<float>(options.timeout), kSomeSeconds) &&
         check.number("connectTimeout", static_cast<float>(options.connectTimeout), kSomeSeconds);
}

bool checkNotBusy(const detail::SessionCore& core, Checker& check) {
  return core.timeline.checkIdle(check) &&
         (!core.busy || check.refuse(ErrorCode::InvalidState, {},
                                     "it cannot be called from the session's own callbacks"));
}

bool checkUnused(detail::SessionCore& core, Address address, int seat, Checker& check) {
  const detail::Link* link = core.findLink(address);
  return link == nullptr || link->seat == seat ||
         check.invalid("address", "is {}, which is already another peer's", address);
}

}  // namespace

Result<AnySession> AnySession::createErased(const AnyTimeline& timeline, SessionOptions options) {
  const detail::TimelineCore& frames = detail::TimelineCore::of(timeline);
  Checker check("Session::create");
  if (frames.frame() > 0) {
    check.refuse(ErrorCode::InvalidState, "timeline", "is at frame {}; it must be at 0",
                 frames.frame());
  }
  if (!check.ok() || !checkOptions(options, frames.game().players, check))
    return frames.conclude(check).error();
  return AnySession(std::make_unique<detail::SessionCore>(timeline, std::move(options)));
}

AnySession::AnySession(std::unique_ptr<detail::SessionCore> core) : core_(std::move(core)) {}
AnySession::AnySession(AnySession&& other) noexcept = default;
AnySession& AnySession::operator=(AnySession&& other) noexcept = default;
AnySession::~AnySession() = default;

// Strangers could fill a log with refusals, so these are not reported.
Result<> AnySession::receive(Address from, std::span<const std::byte> packet) {
  Checker check("Session::receive");
  if (checkNotBusy(*core_, check)) {
    const keel::detail::ScopedValue working(core_->busy, true);
    core_->receive(from, packet, check);
  }
  ++(check.ok() ? core_->statistics.packetsTaken : core_->statistics.packetsRefused);
  return check.ok() ? Result<>() : check.error();
}

Result<> AnySession::updateErased(double seconds, const InputReader& read) {
  Checker check("Session::update");
  if (!std::isfinite(seconds) || seconds < 0)
    check.invalid("seconds", "is {}; it must be finite, and not negative", seconds);
  if (!check.ok() || !checkNotBusy(*core_, check)) return core_->timeline.conclude(check);
  const keel::detail::ScopedValue working(core_->busy, true);
  if (core_->status != SessionStatus::Ended) core_->update(seconds, read, check);
  if (core_->status == SessionStatus::Ended && !std::exchange(core_->hasToldOfEnd, true)) {
    core_->timeline.abandonEvents();
    if (core_->failure) check.refuseAs(*core_->failure);
  }
  const Result<> outcome = core_->timeline.conclude(check);
  return core_->failure ? Result<>(*core_->failure) : outcome;
}

// A packet may have ended the session, but the game hears of that from an update.
SessionStatus AnySession::status() const {
  if (core_->hasToldOfEnd) return SessionStatus::Ended;
  return core_->wantsToLeave ? SessionStatus::Leaving
                             : std::min(core_->status, SessionStatus::Leaving);
}

float AnySession::alpha() const { return core_->alpha(); }
void AnySession::leave() { core_->wantsToLeave = true; }
const std::optional<Desync>& AnySession::desync() const { return core_->desync; }
const SessionStatistics& AnySession::statistics() const { return core_->statistics; }

Result<> AnySession::addPlayer(int seat, Address address) {
  Checker check("Session::addPlayer");
  const int players = core_->timeline.game().players;
  if (seat < 0 || seat >= players || seat == core_->options.self) {
    check.invalid("seat", "is {}; it must be another player's, from 0 to {}", seat, players - 1);
  } else if (detail::Link* old = core_->linkTo(seat); old == nullptr || old->address != address) {
    if (old != nullptr && core_->log[seat].live())
      check.refuse(ErrorCode::InvalidState, "seat", "is {}, which is taken", seat);
    if (check.ok() && checkUnused(*core_, address, seat, check)) {
      if (old != nullptr) remove(old->address);
      core_->links.emplace_back(address, seat);
    }
  }
  return core_->timeline.conclude(check);
}

Result<> AnySession::addSpectator(Address address) {
  Checker check("Session::addSpectator");
  if (core_->options.self == kSpectator)
    check.refuse(ErrorCode::InvalidState, {}, "only a player can be watched through");
  if (check.ok() && checkUnused(*core_, address, kSpectator, check) &&
      core_->findLink(address) == nullptr) {
    if (std::ranges::count(core_->links, kSpectator, &detail::Link::seat) < kMaxSpectators) {
      core_->links.emplace_back(address, kSpectator);
    } else {
      check.refuse(ErrorCode::LimitExceeded, {}, "a player may have at most {} spectators",
                   kMaxSpectators);
    }
  }
  return core_->timeline.conclude(check);
}

bool AnySession::remove(Address address) {
  detail::Link* link = core_->findLink(address);
  if (link == nullptr) return false;
  core_->close(*link, core_->options.self != kSpectator ? Parting::Removed : Parting::Left);
  core_->forget(*link);
  return true;
}

Result<> AnySession::setInputDelay(int frames) {
  Checker check("Session::setInputDelay");
  if (checkDelay(frames, "frames", check)) core_->options.inputDelay = frames;
  return core_->timeline.conclude(check);
}

PeerStatus AnySession::peer(Address address) const {
  const detail::Link* link = core_->findLink(address);
  if (link == nullptr) return {};
  return {link->connected, link->parting, link->roundTrip, link->silence, link->lead()};
}

}  // namespace keel::net
