// What a session knows of one other peer.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "keel/net/session.hpp"
#include "modules/net/packets.hpp"

namespace keel::net::detail {

/// One connection to an address. When that ends, the link starts afresh with a new nonce, so no
/// packet of the old one is taken.
struct Link {
  static constexpr std::size_t kHashesKept = 256;

  Link(Address to, int itsSeat);

  /// Notes a packet that has passed every check. Returns false if it is one too many.
  bool admitPacket();
  void passTime(double seconds);

  /// Takes the report if it is the newest so far. `clock` is this peer's, in frames.
  bool takeReport(const Report& newer, double now, double clock);

  /// Keeps the hashes that are next in turn.
  void takeHashes(std::uint64_t first, Bytes words);

  /// How many frames this peer's clock is ahead of the other's. The two sides see the same latency,
  /// so that drops out of the difference between their views.
  float lead() const { return (seenLead - static_cast<float>(report.lead) / kClockUnits) / 2; }

  IncomingTransfer& incoming(Channel channel) {
    return received[static_cast<std::size_t>(channel)];
  }
  OutgoingTransfer& outgoing(Channel channel) { return sent[static_cast<std::size_t>(channel)]; }

  Address address;
  int seat;  ///< Or `kSpectator`.

  Parting parting{};  ///< Why the connection before this one ended.

  // The handshake.
  std::uint64_t nonce, peerNonce{};
  bool agreed{};     ///< Its hello has echoed `nonce`, and its terms are the same.
  bool connected{};  ///< It has also sent a report, so it knows that too.
  bool owesHello{};
  Seats starters{};

  Report report{};
  std::uint32_t sequence{};
  std::uint32_t lastWithoutState{};     ///< The sequence of the last report that asked for a state.
  std::array<double, 256> sendTimes{};  ///< By sequence.
  double silence{}, sinceSent{1}, roundTrip{};
  double budget{kMaxPacketsPerSecond / 2.0};
  bool wasHeard{};
  float seenLead{};

  /// The other's hashes of the frames from `hashesCompared` to `hashesTaken`, by frame.
  std::array<std::uint32_t, kHashesKept> hashes{};
  std::uint64_t hashesCompared{}, hashesTaken{};
  std::optional<std::uint32_t> disputed{};

  /// The state that it was offered waits until every player has the input up to this frame.
  std::uint64_t stateNeeds{};

  std::array<IncomingTransfer, kChannels> received{};
  std::array<OutgoingTransfer, kChannels> sent{};
};

}  // namespace keel::net::detail
