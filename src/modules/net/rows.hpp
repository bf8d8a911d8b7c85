// Rows of input, which have an entry for each seat, and how a row is stored after the one before.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "keel/net/game.hpp"
#include "modules/net/bytes.hpp"

namespace keel::net::detail {

/// A bit for each seat.
using Seats = std::uint8_t;

constexpr Seats seatBit(int seat) { return static_cast<Seats>(1U << seat); }
constexpr bool has(Seats seats, int seat) { return (seats >> seat & 1) != 0; }

/// An entry's tag is 0 for an empty seat, and its input is then all zeros. A tag above `kPresent`
/// also admits a player, to the seat `tag - kAdmitsFirst`.
inline constexpr std::byte kPresent{1};
inline constexpr int kAdmitsFirst = 2;

using RowBuffer = std::array<std::byte, kMaxPlayers*(1 + kMaxInputBytes)>;

class RowLayout {
 public:
  explicit RowLayout(const ErasedGame& game)
      : players(game.players), stride(game.inputBytes + 1), isValid_(game.isValid) {}

  std::size_t size() const { return static_cast<std::size_t>(players) * stride; }
  Seats all() const { return static_cast<Seats>((1U << players) - 1); }

  template <class Row>
  auto entry(Row& row, int seat) const {
    return std::span(row).subspan(static_cast<std::size_t>(seat) * stride, stride);
  }

  /// Writes which of `seats` differ from `last`, and their entries, and updates `last`.
  void writeChange(Bytes row, Seats seats, RowBuffer& last, ByteWriter& out) const {
    const std::size_t changedAt = out.size();
    Seats changed = 0;
    out.put(changed);
    for (int seat = 0; seat < players; ++seat) {
      const Bytes now = entry(row, seat);
      if (!has(seats, seat) || std::ranges::equal(now, entry(last, seat))) continue;
      changed |= seatBit(seat);
      out.putBytes(now[0] == std::byte{} ? now.first(1) : now);
      std::ranges::copy(now, entry(last, seat).begin());
    }
    out.putAt(changedAt, changed);
  }

  /// Applies such a change to `row`. Returns false if it is malformed, or `in` has failed.
  bool readChange(ByteReader& in, Seats seats, RowBuffer& row) const {
    const auto changed = in.get<Seats>();
    if ((changed & ~seats) != 0) return false;
    for (int seat = 0; seat < players; ++seat) {
      if (!has(changed, seat)) continue;
      const std::span<std::byte> into = entry(row, seat);
      std::ranges::fill(into, std::byte{});
      into[0] = in.get<std::byte>();
      if (into[0] == std::byte{}) continue;
      std::ranges::copy(in.getBytes(stride - 1), into.begin() + 1);
      if (std::to_integer<int>(into[0]) >= kAdmitsFirst + players || !isValid_(into.subspan(1)))
        return false;
    }
    return in.ok();
  }

  int players;
  std::size_t stride;

 private:
  bool (*isValid_)(Bytes);
};

}  // namespace keel::net::detail
