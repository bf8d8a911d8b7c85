// What is behind a Session. Its functions are in one file for each topic.
//
// Every player sends its own input to every other, again and again until that is acknowledged. A
// spectator, or a player who has yet to be admitted, follows one player instead: its host sends it
// a frame's state, and then every row that all the players have.
#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <optional>
#include <vector>

#include "keel/net/session.hpp"
#include "modules/net/input_log.hpp"
#include "modules/net/link.hpp"
#include "modules/net/timeline_core.hpp"

namespace keel::net::detail {

class SessionCore {
 public:
  using InputReader = std::function<void(std::span<std::byte>)>;

  SessionCore(const AnyTimeline& owner, SessionOptions given);

  // session_core.cpp: the order of an update, and the pace of frames.
  void update(double seconds, const InputReader& read, Checker& check);
  float alpha() const;

  // receiving.cpp
  void receive(Address from, Bytes bytes, Checker& check);

  // seating.cpp: who is in the match.
  Link* findLink(Address address);
  Link* linkTo(int seat);
  void close(Link& link, Parting why);
  void forget(const Link& link);

  TimelineCore& timeline;
  SessionOptions options;
  InputLog log;
  std::list<Link> links;
  SessionStatus status{};
  bool wantsToLeave{}, hasToldOfEnd{}, busy{};
  std::optional<Error> failure;
  std::optional<Desync> desync;
  SessionStatistics statistics;

 private:
  bool follows() const {
    return status == SessionStatus::Joining || status == SessionStatus::Watching;
  }
  double clock() const { return static_cast<double>(timeline.frame()) + clock_; }
  const RowLayout& layout() const { return timeline.layout(); }

  // session_core.cpp
  void settle();
  bool simulate(Checker& check);
  bool correct(Checker& check);
  bool readInput(const InputReader& read, Checker& check);
  void confirm();
  double pace() const;
  void runFrames(double seconds, const InputReader& read, Checker& check);
  void beginLeaving();
  void finishLeaving();
  void end(std::optional<Error> cause);

  // handshake.cpp
  std::vector<std::byte> makeTerms() const;
  void takeHello(Link& link, std::uint64_t token, const Hello& hello);
  void explainMismatch(const Link& link, const Hello& hello, Checker& check) const;
  bool mayGreet(const Link& link) const;
  void sendHello(Link& link);
  void startIfAllAreHere();
  void checkConnecting();

  // seating.cpp
  void dropSilentPeers();
  void adoptDrops(double seconds);
  void failIfDroppedByAll();
  void endFrozenInput();
  std::optional<int> chooseNewcomer();

  // following.cpp: spectators and newcomers, on both sides.
  void chooseHost();
  void offerState(Link& link);
  void takeState();
  bool isReadyToPlay() const;
  std::uint64_t sharedFrames() const;

  // desyncs.cpp
  void compareHashes(Link& link);
  void exchangeEvidence(Link& link);
  void dispute(Link& link, std::uint32_t frame);
  bool isDesyncExplained();

  // receiving.cpp
  bool checkSuits(Link& link, const Packet& packet, Checker& check);
  void takeGoodbye(Link& link, const Goodbye& goodbye);
  void takePiece(Link& link, const Piece& piece);
  void takeUpdate(Link& link, const Update& update);

  // sending.cpp
  void sendAll();
  void sendUpdates(Link& link);
  void sendPieces(Link& link);
  Update makeUpdate(Link& link, std::span<std::uint32_t> words);
  void send(const Link& link, const Packet& packet);
  void transmit(const Link& link, ByteWriter& out);

  AnyTimeline owner_;  // keeps `timeline` alive
  std::vector<std::byte> terms_, outgoing_;
  Seats starters_{};

  double now_{}, statusSince_{};
  double clock_{};     // the frames that are due, with a fraction
  bool hasNews_{};     // input or rows have been added since the last packets
  bool mayBeWrong_{};  // input has arrived since the guesses were last checked

  Link* host_{};
  double hostSeenAt_{};
  bool hasState_{}, lostHost_{};
  std::optional<double> unheardAt_;  // when a player last dropped this peer for its silence
  std::uint64_t admittingUntil_{};
  std::array<double, kMaxPlayers> accusedFor_{};  // how long others have had each seat as gone

  std::vector<std::uint32_t> hashes_;  // of the frames from `firstHash_` to `endHash_`, by frame
  std::uint64_t firstHash_{}, endHash_{};
  std::optional<Desync> suspected_;
};

}  // namespace keel::net::detail
