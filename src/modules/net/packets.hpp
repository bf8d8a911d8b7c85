// The packets of a session, and their bytes. docs/formats.md describes them.
//
// Reading checks a whole packet's form before anything acts on it. What it returns points into the
// packet.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <variant>

#include "modules/net/rows.hpp"
#include "modules/net/transfer.hpp"

namespace keel::net::detail {

/// A connection can carry one large block for each of these.
enum class Channel : std::uint8_t { State, Evidence };
inline constexpr std::size_t kChannels = 2;

/// Clocks are sent in sixteenths of a frame.
inline constexpr float kClockUnits = 16;
inline constexpr std::size_t kMostHashesSent = 32;

/// Opens a connection. The packet's token echoes the other side's nonce, once that is known.
struct Hello {
  std::uint64_t nonce{}, match{};
  std::int8_t seat{};
  Seats starters{};  ///< The seats that the sender expects to be taken in frame 0.
  bool yourSeatIsEmpty{};
  Bytes terms{};  ///< All that two peers must have the same.
};

/// All that a peer has to say about itself. A newer report replaces an older one.
struct Report {
  std::uint32_t sequence{};
  std::uint32_t heard{};  ///< The newest sequence that the sender has had.

  bool playing{};
  bool following{};  ///< It is watching, or has yet to be admitted.
  bool youAreHost{}, wantsState{}, readyToPlay{};

  std::uint32_t frame{};
  std::uint8_t fraction{};  ///< How far its clock is into `frame`.
  std::int16_t lead{};      ///< How far its clock seems ahead of the receiver's.

  Seats gone{};
  Seats connected{};  ///< The players who have heard that the sender has a state.
  std::array<std::uint32_t, kMaxPlayers> counts{}, froms{};  ///< As in each `Seat`.
  std::uint32_t hashesTaken{};

  /// The frame on which the sender found that the two differ, and wants the receiver's state of.
  std::optional<std::uint32_t> disputed{};
  std::array<Receipt, kChannels> receipts{};
};

/// A report, the hashes of some confirmed frames, and runs of input.
struct Update {
  Report report{};
  std::uint32_t firstHash{};
  Bytes hashes{};  ///< 32 bits each.
  Bytes runs{};
};

/// Each run is one of these, and then `count` rows as `RowLayout::writeChange` has them.
struct RunHeader {
  std::uint32_t first{};
  std::uint16_t count{};
  Seats seats{};
  std::uint8_t unused{};
};

struct Piece {
  Channel channel{};
  Segment segment{};
};

struct Goodbye {
  bool youAreRemoved{}, youAreSilent{};  ///< With neither, the sender is leaving.
};

struct Packet {
  std::uint64_t token{};  ///< The receiver's nonce.
  std::variant<Hello, Update, Piece, Goodbye> body{};
};

/// Writes all but the seal. Runs may be added after an update.
void writePacket(const Packet& packet, int players, ByteWriter& out);

/// Returns nothing after refusing through `check`.
std::optional<Packet> readPacket(Bytes bytes, const RowLayout& layout, Checker& check);

/// Calls `visit(seats, frame, row)` for each row of each run. Returns whether they are well formed.
template <class F>
bool forEachRow(Bytes runs, const RowLayout& layout, F&& visit) {
  for (ByteReader in(runs); !in.rest().empty();) {
    const auto run = in.get<RunHeader>();
    if (!in.ok() || run.unused != 0 || (run.seats & ~layout.all()) != 0) return false;
    RowBuffer row{};
    for (std::uint64_t at = 0; at < run.count; ++at) {
      if (!layout.readChange(in, run.seats, row)) return false;
      visit(run.seats, run.first + at, row);
    }
  }
  return true;
}

}  // namespace keel::net::detail
