// Opening connections, and checking that both sides play the same game.
//
// Each side sends a nonce, and believes only a hello that echoes it. So a packet from an earlier
// session, or from someone who cannot hear this peer, neither opens a connection nor fails one.
#include <algorithm>
#include <bit>
#include <string>
#include <string_view>

#include "modules/net/session_core.hpp"

namespace keel::net::detail {
namespace {

// On a solver that is not portable, only peers that have these the same agree.
constexpr std::string_view kPlatform =
#if defined(__x86_64__) || defined(_M_X64)
    "x86-64 "
#elif defined(__aarch64__) || defined(_M_ARM64)
    "arm64 "
#endif
#if defined(_WIN32)
    "Windows";
#elif defined(__APPLE__)
    "Apple";
#elif defined(__EMSCRIPTEN__)
    "web";
#elif defined(__ANDROID__)
    "Android";
#else
    "other";
#endif

std::uint64_t hashOfText(std::string_view text) { return hashOf(std::as_bytes(std::span(text))); }

// The terms are a word for each of these, and then a delta from the level to itself, which names
// the solver and its options.
struct Term {
  const char* name;
  std::uint64_t word;
};

std::array<Term, 9> termsOf(const TimelineCore& timeline, const SessionOptions& options) {
  const bool isPortable = timeline.world().capabilities().determinism == Determinism::CrossPlatform;
  return {{{"version of Keel", hashOfText(KEEL_VERSION)},
           {"Game::build", hashOfText(timeline.game().build)},
           {"platform, and a solver that is not portable", isPortable ? 0 : hashOfText(kPlatform)},
           {"number of players", static_cast<std::uint64_t>(timeline.game().players)},
           {"size of input", timeline.game().inputBytes},
           {"frameSeconds", std::bit_cast<std::uint32_t>(static_cast<float>(options.frameSeconds))},
           {"window", timeline.window()},
           {"level", timeline.level().world.stateHash()},
           {"Game::state in frame 0", hashOf(timeline.level().game)}}};
}

}  // namespace

std::vector<std::byte> SessionCore::makeTerms() const {
  std::vector<std::byte> bytes;
  {
    ByteWriter out(bytes);
    for (const Term& term : termsOf(timeline, options)) out.put(term.word);
    out.putBytes(timeline.level().world.toDelta(timeline.level().world));
  }
  return bytes;
}

void SessionCore::explainMismatch(const Link& link, const Hello& hello, Checker& check) const {
  const auto refuse = [&](std::string_view how) {
    check.refuse(ErrorCode::Incompatible, {}, "player {} {}", link.seat, how);
  };
  if (hello.seat != link.seat) refuse(fmt::format("takes itself for seat {}", hello.seat));
  ByteReader in(hello.terms);
  for (const Term& term : termsOf(timeline, options)) {
    if (in.get<std::uint64_t>() != term.word) refuse(std::string("has another ") + term.name);
  }
  if (!check.ok()) return;
  const Snapshot& level = timeline.level().world;
  const Result<Snapshot> theirs = Snapshot::fromDelta(in.rest(), level);
  if (const auto difference = theirs ? firstDifference(level, *theirs) : std::nullopt) {
    refuse(fmt::format("has {} as {}, which is {} here", difference->field, difference->second,
                       difference->first));
  }
  refuse("has another solver, or built the level with other calls");
}

// A seat's new player must wait until its last has been seen off.
bool SessionCore::mayGreet(const Link& link) const {
  if (link.agreed || status == SessionStatus::Connecting || follows()) return true;
  return status == SessionStatus::Playing && (link.seat == kSpectator || !log[link.seat].taken);
}

void SessionCore::sendHello(Link& link) {
  const bool isEmpty = link.seat != kSpectator && !log[link.seat].taken;
  link.owesHello = false;
  link.sinceSent = 0;
  send(link,
       {link.peerNonce, Hello{link.nonce, options.match, static_cast<std::int8_t>(options.self),
                              starters_, isEmpty, terms_}});
}

void SessionCore::takeHello(Link& link, std::uint64_t token, const Hello& hello) {
  if (link.agreed || hello.match != options.match || !mayGreet(link)) return;
  link.peerNonce = hello.nonce;
  link.owesHello = true;
  if (token != link.nonce) return;

  if (hello.seat == link.seat && std::ranges::equal(hello.terms, terms_)) {
    link.agreed = link.wasHeard = true;
    link.starters = hello.starters;
    link.hashesCompared = link.hashesTaken = firstHash_;
    if (status != SessionStatus::Connecting) return;
    if (options.self == kSpectator || hello.yourSeatIsEmpty) status = SessionStatus::Joining;
  } else if (status == SessionStatus::Connecting && link.seat != kSpectator &&
             log[link.seat].taken) {
    constexpr int kCopies = 3;  // so that the others learn why, though no more will follow
    for (int copy = 0; copy < kCopies; ++copy) {
      for (Link& each : links) sendHello(each);
    }
    Checker check("Session::update");
    explainMismatch(link, hello, check);
    end(check.error());
  }
}

void SessionCore::startIfAllAreHere() {
  const auto isAwaited = [this](const Link& link) {
    return link.seat != kSpectator && log[link.seat].live();
  };
  const auto isMissing = [&](const Link& link) { return isAwaited(link) && !link.connected; };
  if (options.self == kSpectator || std::ranges::any_of(links, isMissing)) return;
  for (const Link& link : links) {
    if (!isAwaited(link) || link.starters == starters_) continue;
    Checker check("Session::update");
    check.refuse(ErrorCode::Incompatible, {},
                 "player {} has addresses for other seats in SessionOptions::players", link.seat);
    return end(check.error());
  }
  status = SessionStatus::Playing;
  hasState_ = true;
}

void SessionCore::checkConnecting() {
  const bool waits = status == SessionStatus::Connecting || status == SessionStatus::Joining;
  if (!waits || now_ < options.connectTimeout) return;
  std::string silent;
  for (const Link& link : links) {
    if (link.seat != kSpectator && log[link.seat].live() && !link.connected)
      silent += (silent.empty() ? "; nothing came from player " : ", ") + std::to_string(link.seat);
  }
  Checker check("Session::update");
  check.refuse(ErrorCode::InvalidState, {}, "the match could not be {} within {} s{}",
               status == SessionStatus::Joining ? "joined" : "started", options.connectTimeout,
               silent);
  end(check.error());
}

}  // namespace keel::net::detail
