// Every player's input as far as it is known, and who has which seat.
//
// Who has a seat follows from the log alone, so all peers agree on it. A player leaves at the first
// empty entry of its own, and joins a little after another player's entry admits it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "modules/net/rows.hpp"

namespace keel::net::detail {

struct Seat {
  std::uint64_t count{};   ///< The first frame whose entry is not known.
  std::uint64_t from{};    ///< The first frame of its present or last player.
  std::uint64_t leftAt{};  ///< The frame on which it was last emptied.
  bool taken{};

  /// Its player is cut off. What is known of its input comes only through the other players, until
  /// they all have the same, and then that ends.
  bool frozen{};

  bool live() const { return taken && !frozen; }
  bool plays(std::uint64_t frame) const { return taken && frame >= from; }
};

class InputLog {
 public:
  /// How many frames are kept. One who is still fetching the state must start within these.
  static constexpr std::uint64_t kFrames = 8192;

  /// Input is taken for at most this many frames past the last that is confirmed.
  static constexpr std::uint64_t kMostAhead = 1024;

  explicit InputLog(const RowLayout& layout) : layout_(layout), rows_(kFrames * layout.size()) {}

  /// Begins at `frame`. The seats are set as they are at `seatsAt`, which is no earlier.
  void restart(std::uint64_t frame, std::uint64_t seatsAt);

  Seat& operator[](int seat) { return seats_[static_cast<std::size_t>(seat)]; }
  const Seat& operator[](int seat) const { return seats_[static_cast<std::size_t>(seat)]; }

  /// The seats that are empty, or whose players are cut off.
  Seats gone() const;

  /// Rows before this one are final.
  std::uint64_t settled() const { return settled_; }
  std::uint64_t oldest() const;
  Bytes row(std::uint64_t frame) const;

  /// Adds the seat's next entry. No bytes stand for an empty seat.
  void append(int seat, Bytes bytes);

  /// Takes a whole row, which may come before those that it follows.
  void putRow(std::uint64_t frame, const RowBuffer& whole);

  void freeze(int seat);

  /// Whether the seat's input so far ends with its player's leaving.
  bool hasEnded(int seat) const;

  /// Moves `settled` on, and with it who has which seat. A player `fills` in the entries of empty
  /// seats, where a spectator waits to be sent them.
  void settle(bool fills);

  /// Writes a seat's entry for a frame, or if that is not known a guess. It admits nobody.
  void guess(int seat, std::uint64_t frame, const ErasedGame& game,
             std::span<std::byte> into) const;
  Bytes guessRow(std::uint64_t frame, const ErasedGame& game, RowBuffer& into) const;

 private:
  std::span<std::byte> entry(int seat, std::uint64_t frame);
  void applyComingsAndGoings(std::uint64_t frame);

  RowLayout layout_;
  std::vector<std::byte> rows_;
  std::array<std::uint64_t, kMostAhead>
      wholeRows_{};  // by frame: that frame plus 1, once it is put
  std::array<Seat, kMaxPlayers> seats_{};
  std::uint64_t first_{}, settled_{}, seatsAt_{};
};

}  // namespace keel::net::detail
