// Sending each peer all that it has yet to acknowledge. No packet is ever sent again as it was.
#include <algorithm>
#include <bit>
#include <utility>

#include "modules/net/session_core.hpp"

namespace keel::net::detail {
namespace {

// The seconds between packets, with and without new input, and between hellos.
constexpr double kLeastInterval = 1.0 / 130;
constexpr double kIdleInterval = 1.0 / 32;
constexpr double kHelloInterval = 0.05;

// These two keep a peer within `kMaxPacketsPerSecond`.
constexpr int kMostUpdatesAtOnce = 8;
constexpr double kSegmentsPerSecond = 600;

// The rows that a peer lacks of some seats.
struct Owed {
  Seats seats{};
  std::uint64_t first{}, end{};
};

// Adds as many rows as fit, and takes them off `owed`.
void writeRun(const InputLog& log, const RowLayout& layout, Owed& owed, ByteWriter& out) {
  const std::size_t widestRow =
      1 + layout.stride * static_cast<std::size_t>(std::popcount(owed.seats));
  const auto hasRoom = [&](std::size_t more) {
    return owed.first < owed.end && out.size() + more + widestRow + sizeof(Seal) <= kMaxPacketBytes;
  };
  if (!hasRoom(sizeof(RunHeader))) return;
  const std::size_t headerAt = out.size();
  RunHeader run{.first = static_cast<std::uint32_t>(owed.first), .seats = owed.seats};
  out.put(run);
  for (RowBuffer last{}; hasRoom(0); ++run.count)
    layout.writeChange(log.row(owed.first++), owed.seats, last, out);
  out.putAt(headerAt, run);
}

// A follower gets whole rows, up to `shared`. It takes them in any order, so the newest go first,
// and do not wait for one that was lost. A player gets this one's input, and that of any who is cut
// off.
std::array<Owed, kMaxPlayers> owedTo(const Link& link, const InputLog& log, const RowLayout& layout,
                                     int self, std::uint64_t shared) {
  constexpr std::uint64_t kNewestRows = 3;
  std::array<Owed, kMaxPlayers> owed{};
  const Report& report = link.report;
  const std::span counts = std::span(report.counts).first(static_cast<std::size_t>(layout.players));
  if (const std::uint64_t first = std::ranges::min(counts);
      report.youAreHost && !report.wantsState && first < shared) {
    const std::uint64_t newest = shared - std::min(shared - first, kNewestRows);
    owed[0] = {layout.all(), newest, shared};
    owed[1] = {layout.all(), first, newest};
  }
  if (report.following || link.seat == kSpectator || !log[link.seat].live()) return owed;
  for (int seat = 0; seat < layout.players; ++seat) {
    const auto index = static_cast<std::size_t>(seat);
    const Seat& own = log[seat];
    const bool relays = !own.live() && has(report.gone, seat) && report.froms[index] == own.from;
    if (seat == self || relays)
      owed[index] = {seatBit(seat), counts[index], own.taken ? own.count : own.leftAt + 1};
    owed[index].end = std::min(owed[index].end, own.count);
  }
  return owed;
}

}  // namespace

void SessionCore::transmit(const Link& link, ByteWriter& out) {
  putSeal(out);
  ++statistics.packetsSent;
  statistics.bytesSent += out.size();
  options.send(link.address, out.written());
}

void SessionCore::send(const Link& link, const Packet& packet) {
  ByteWriter out(outgoing_);
  writePacket(packet, layout().players, out);
  transmit(link, out);
}

// `words` is where its hashes are kept, and limits their number.
Update SessionCore::makeUpdate(Link& link, std::span<std::uint32_t> words) {
  link.sendTimes[++link.sequence % link.sendTimes.size()] = now_;
  if (!hasState_) link.lastWithoutState = link.sequence;
  Report report{.sequence = link.sequence,
                .heard = link.report.sequence,
                .playing = hasState_ && options.self != kSpectator && log[options.self].taken,
                .youAreHost = host_ == &link,
                .wantsState = !hasState_,
                .readyToPlay = isReadyToPlay(),
                .frame = static_cast<std::uint32_t>(timeline.frame()),
                .fraction = static_cast<std::uint8_t>(alpha() * kClockUnits),
                .lead = static_cast<std::int16_t>(link.seenLead * kClockUnits),
                .gone = log.gone(),
                .hashesTaken = static_cast<std::uint32_t>(link.hashesTaken),
                .disputed = link.disputed,
                .receipts = {link.received[0].receipt(), link.received[1].receipt()}};
  report.following = !report.playing && status != SessionStatus::Connecting;
  for (int seat = 0; seat < layout().players; ++seat) {
    const Link* other = linkTo(seat);
    if (other != nullptr && other->report.heard > other->lastWithoutState)
      report.connected |= seatBit(seat);
    report.counts[static_cast<std::size_t>(seat)] = static_cast<std::uint32_t>(log[seat].count);
    report.froms[static_cast<std::size_t>(seat)] = static_cast<std::uint32_t>(log[seat].from);
  }

  const bool wantsHashes =
      link.report.playing || (link.report.youAreHost && !link.report.wantsState);
  const std::uint64_t first =
      std::max({std::uint64_t{link.report.hashesTaken}, firstHash_,
                endHash_ - std::min<std::uint64_t>(endHash_, hashes_.size())});
  const std::uint64_t end = link.report.playing ? endHash_ : std::min(endHash_, sharedFrames() + 1);
  std::size_t count = 0;
  for (; report.playing && wantsHashes && count < words.size() && first + count < end; ++count)
    words[count] = hashes_[(first + count) % hashes_.size()];
  return {report, static_cast<std::uint32_t>(first), std::as_bytes(words.first(count))};
}

void SessionCore::sendUpdates(Link& link) {
  std::array<Owed, kMaxPlayers> owed{};
  if (link.connected && hasState_) owed = owedTo(link, log, layout(), options.self, sharedFrames());
  if (link.report.youAreHost && owed[1].first < std::min(owed[1].end, log.oldest())) {
    // If the rows are only from before this peer joined, another host may have them.
    const bool isFarBehind = owed[1].first + InputLog::kMostAhead < log.settled();
    return close(link, isFarBehind ? Parting::Removed : Parting::Left);
  }
  for (Owed& each : owed) each.first = std::max(each.first, log.oldest());

  const auto isOwed = [](const Owed& each) { return each.first < each.end; };
  for (int sent = 0; sent == 0 || (sent < kMostUpdatesAtOnce && std::ranges::any_of(owed, isOwed));
       ++sent) {
    std::array<std::uint32_t, kMostHashesSent> words{};
    ByteWriter out(outgoing_);
    const Update update = makeUpdate(link, std::span(words).first(sent == 0 ? words.size() : 0));
    writePacket({link.peerNonce, update}, layout().players, out);
    for (Owed& each : owed) writeRun(log, layout(), each, out);
    transmit(link, out);
  }
}

void SessionCore::sendPieces(Link& link) {
  const double patience = 1.25 * link.roundTrip + 2 * kIdleInterval;
  auto allowed = static_cast<int>(kSegmentsPerSecond * std::min(link.sinceSent, 2 * kIdleInterval));
  for (const Channel channel : {Channel::State, Channel::Evidence}) {
    if (channel == Channel::State && link.stateNeeds > sharedFrames()) continue;
    for (; allowed > 0; --allowed) {
      const std::optional<Segment> segment = link.outgoing(channel).nextDue(now_, patience);
      if (!segment) break;
      send(link, {link.peerNonce, Piece{channel, *segment}});
    }
  }
}

// A player who is in a match only answers hellos, so an empty seat's address is left in peace.
void SessionCore::sendAll() {
  const bool calls = status == SessionStatus::Connecting || follows();
  const bool hasNews = std::exchange(hasNews_, false);
  for (Link& link : links) {
    if (!link.connected) {
      if (link.sinceSent < kHelloInterval || !mayGreet(link) ||
          !(calls || link.owesHello || link.agreed))
        continue;
      sendHello(link);
    } else if (link.sinceSent < (hasNews ? kLeastInterval : kIdleInterval)) {
      hasNews_ = hasNews_ || hasNews;
      continue;
    }
    if (!link.agreed) continue;
    sendPieces(link);
    sendUpdates(link);
    link.sinceSent = 0;
  }
}

}  // namespace keel::net::detail
