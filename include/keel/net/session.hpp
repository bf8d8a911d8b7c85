// Rollback between two to eight peers, over any transport that carries datagrams.
//
// Packets may be lost, repeated, reordered, damaged or malformed. But a session believes the
// transport about who sent one, and hides nothing: authentication and encryption are the
// transport's job.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "keel/net/timeline.hpp"

namespace keel::net {

namespace detail {
class SessionCore;
}  // namespace detail

/// The game's own name for a peer, such as an index, a pointer or a platform's id.
using Address = std::uint64_t;

inline constexpr std::size_t kMaxPacketBytes = 1200;  ///< None larger is sent or taken.
inline constexpr int kMaxPacketsPerSecond = 2000;     ///< From each peer, with bursts of half that.
inline constexpr int kMaxInputDelay = 16;
inline constexpr int kMaxSpectators = 32;  ///< For each player.

/// The `SessionOptions::self` of a peer that only watches.
inline constexpr int kSpectator = -1;

struct SessionOptions {
  int self{};  ///< This peer's seat, or `kSpectator`.

  /// The address of each seat's player. This peer's own is ignored. A seat that has none is empty,
  /// until `addPlayer`. A spectator needs the address of at least one.
  std::vector<std::optional<Address>> players{};

  /// Sends one datagram, which need not arrive. It must not call the session.
  std::function<void(Address to, std::span<const std::byte> packet)> send{};

  /// Names this match. A peer with another is ignored, so that a rematch between the same addresses
  /// is not taken for a return to the last match.
  std::uint64_t match{};

  double frameSeconds{1.0 / 60};  ///< From 1/240 to 1. Peers must have the same.

  /// Frames from reading this player's input to applying it. Each shortens others' rollbacks by
  /// one.
  int inputDelay{2};

  double timeout{5};          ///< The seconds of silence after which a peer is dropped.
  double connectTimeout{30};  ///< The seconds that starting or joining may take.

  /// The most that this peer takes as a frame's state, when it joins or to explain a desync.
  std::size_t maxStateBytes{std::size_t{1} << 26};
};

enum class SessionStatus {
  Connecting,  ///< Waiting to hear from the other players.
  Joining,     ///< Getting the state of a match that has begun, or catching up with it.
  Playing,
  Watching,
  Leaving,  ///< Simulating no more, but still telling the others what they need.
  Ended,
};

/// The first frame on which two peers were found to differ.
struct Desync {
  std::uint64_t frame{};  ///< They differed as this frame began.
  int player{};           ///< The other peer's seat.

  /// What differed, with this peer's value first. Empty if the other's state could not be had.
  std::optional<Difference> difference{};
};

/// Why a peer's last connection ended.
enum class Parting {
  NotYet,   ///< No connection to it has ended.
  Left,     ///< The peer left, or its session failed.
  Silent,   ///< Nothing came from it for `SessionOptions::timeout`.
  Unheard,  ///< It said that nothing had come from this peer.
  Removed,  ///< It was put out: by `remove`, or because another player had dropped it.
};

struct PeerStatus {
  bool connected{};
  Parting parting{};
  double roundTrip{};  ///< In seconds, smoothed.
  double silence{};    ///< The seconds since its last packet, for showing "connection lost".
  float lead{};        ///< How many frames this peer's clock is ahead of that one's.
};

/// Counts since the session was created.
struct SessionStatistics {
  std::uint64_t rollbacks{}, resimulatedFrames{};
  std::uint64_t stalls{};  ///< Updates that had to wait for input, because the window was full.
  std::uint64_t packetsSent{}, bytesSent{}, packetsTaken{}, packetsRefused{};
};

/// The part of a `Session` that does not depend on the type of its input. It has no clock, thread
/// or socket of its own. One that was moved from may only be assigned to or destroyed.
class AnySession {
 public:
  AnySession(AnySession&& other) noexcept;
  AnySession& operator=(AnySession&& other) noexcept;
  ~AnySession();

  /// Takes a datagram that has arrived, for the next `update` to act on. A refusal changes nothing
  /// but the count of them, and is safe to ignore.
  ///
  /// It fails with `InvalidArgument` for an unknown address, `LimitExceeded` past the limits of
  /// size or rate, `CorruptData` if it is malformed, `Incompatible` for another version of the
  /// protocol, and `InvalidState` if it was not asked for, is of an earlier connection or comes
  /// after the end.
  Result<> receive(Address from, std::span<const std::byte> packet);

  SessionStatus status() const;

  /// How far the clock is into the next frame, from 0 to 1, for `Timeline::drawnPose`.
  float alpha() const;

  /// Lets a player join an empty seat. Every player must call it, and the newcomer must have their
  /// addresses. A player who was dropped may come back from the same address without it.
  ///
  /// Fails with `InvalidArgument` on a bad seat or an address that is in use, and with
  /// `InvalidState` if the seat is taken.
  Result<> addPlayer(int seat, Address address);

  /// Lets a spectator watch through this player. Fails with `InvalidArgument` on an address that is
  /// in use, `LimitExceeded` past `kMaxSpectators`, and `InvalidState` if this peer is a spectator.
  Result<> addSpectator(Address address);

  /// Puts a player or a spectator out of the match, and forgets its address. Returns whether the
  /// address was known.
  bool remove(Address address);

  /// Stops playing, and cancels the events that are not confirmed. Go on updating until the status
  /// is `Ended`, which takes at most a second, so that the others get all of this player's input.
  void leave();

  /// Takes effect over the next frames. Fails with `InvalidArgument` outside 0 to `kMaxInputDelay`.
  Result<> setInputDelay(int frames);

  /// Set once `update` has failed for a desync.
  const std::optional<Desync>& desync() const;

  PeerStatus peer(Address address) const;
  const SessionStatistics& statistics() const;

 protected:
  using InputReader = std::function<void(std::span<std::byte>)>;

  static Result<AnySession> createErased(const AnyTimeline& timeline, SessionOptions options);
  Result<> updateErased(double seconds, const InputReader& read);

 private:
  explicit AnySession(std::unique_ptr<detail::SessionCore> core);

  std::unique_ptr<detail::SessionCore> core_;
};

/// Drives a timeline in step with other peers'.
///
/// The match starts once all the players with an address have found each other, and have checked
/// that their builds and levels agree. A peer whose seat the others have as empty joins it instead.
template <class Input>
class Session : public AnySession {
 public:
  /// Fails with `InvalidArgument` on a bad option, and with `InvalidState` unless the timeline is
  /// at frame 0.
  [[nodiscard]] static Result<Session> create(const Timeline<Input>& timeline,
                                              SessionOptions options) {
    Result<AnySession> made = createErased(timeline, std::move(options));
    return made ? Result<Session>(Session(*std::move(made))) : made.error();
  }

  /// Call it once for each picture that you draw, with the seconds since the last call. It rolls
  /// back if a guess was wrong, simulates the frames that are due, delivers events and sends
  /// packets. It calls `readInput`, which returns an `Input`, once for each new frame.
  ///
  /// It fails with `InvalidArgument` on a time or an input that is not finite, and can then be
  /// called again. Any other failure ends the session, and comes again from each later call:
  /// `Incompatible` if a peer's build or level differs; `InvalidState` on a desync, on being
  /// removed or dropped, or if nobody answers; `LimitExceeded` past `maxStateBytes`; and whatever
  /// `Timeline::advance` or `importFrame` fails with.
  template <class F>
  Result<> update(double seconds, F&& readInput) {
    return updateErased(seconds, [&readInput](std::span<std::byte> out) {
      Timeline<Input>::write(readInput(), out);
    });
  }

  /// A spectator has no input.
  Result<> update(double seconds) {
    return update(seconds, [] { return Input{}; });
  }

 private:
  explicit Session(AnySession&& any) : AnySession(std::move(any)) {}
};

}  // namespace keel::net
