#include "modules/net/packets.hpp"

#include "keel/net/session.hpp"

namespace keel::net::detail {
namespace {

constexpr std::uint16_t kPacketMagic = 'K' | 'N' << 8;
constexpr std::uint8_t kProtocol = 1;

// The two classes below have the same calls, so that each packet's fields are listed once.

class FieldWriter {
 public:
  explicit FieldWriter(ByteWriter& out) : out_(out) {}

  void numbers(const auto&... values) { (out_.put(values), ...); }

  void flags(const auto&... values) {
    unsigned bits = 0;
    int place = 0;
    ((bits |= (values ? 1U : 0U) << place++), ...);
    out_.put(static_cast<std::uint8_t>(bits));
  }

  void words(Bytes bytes) {
    out_.put(static_cast<std::uint8_t>(bytes.size() / sizeof(std::uint32_t)));
    out_.putBytes(bytes);
  }

  void rest(Bytes bytes) { out_.putBytes(bytes); }

 private:
  ByteWriter& out_;
};

class FieldReader {
 public:
  explicit FieldReader(ByteReader& in) : in_(in) {}

  template <class... Numbers>
  void numbers(Numbers&... values) {
    ((values = in_.get<Numbers>()), ...);
  }

  void flags(auto&... values) {
    unsigned bits = in_.get<std::uint8_t>();
    ((values = (bits & 1) != 0, bits >>= 1), ...);
    if (bits != 0) in_.fail();
  }

  void words(Bytes& bytes) {
    bytes = in_.getBytes(in_.get<std::uint8_t>() * sizeof(std::uint32_t));
  }
  void rest(Bytes& bytes) { bytes = in_.getBytes(in_.rest().size()); }

 private:
  ByteReader& in_;
};

void listFields(auto& fields, Hello& hello, int /*players*/) {
  fields.numbers(hello.nonce, hello.match, hello.seat, hello.starters);
  fields.flags(hello.yourSeatIsEmpty);
  fields.rest(hello.terms);
}

void listFields(auto& fields, Update& update, int players) {
  Report& report = update.report;
  auto& [state, evidence] = report.receipts;
  bool disputes = report.disputed.has_value();
  bool hasReceipts = (state.next | state.later | evidence.next | evidence.later) != 0;
  fields.flags(report.playing, report.following, report.youAreHost, report.wantsState,
               report.readyToPlay, disputes, hasReceipts);
  fields.numbers(report.sequence, report.heard, report.frame, report.fraction, report.lead,
                 report.gone, report.connected, report.hashesTaken);
  for (std::size_t seat = 0; seat < static_cast<std::size_t>(players); ++seat)
    fields.numbers(report.counts[seat], report.froms[seat]);
  if (disputes) fields.numbers(report.disputed.emplace(report.disputed.value_or(0)));
  if (hasReceipts) fields.numbers(state.next, state.later, evidence.next, evidence.later);
  fields.numbers(update.firstHash);
  fields.words(update.hashes);
  fields.rest(update.runs);
}

void listFields(auto& fields, Piece& piece, int /*players*/) {
  fields.numbers(piece.channel, piece.segment.total, piece.segment.index);
  fields.rest(piece.segment.bytes);
}

void listFields(auto& fields, Goodbye& goodbye, int /*players*/) {
  fields.flags(goodbye.youAreRemoved, goodbye.youAreSilent);
}

bool isWellFormed(const Hello& hello, const RowLayout& /*layout*/) { return hello.nonce != 0; }
bool isWellFormed(const Goodbye& /*goodbye*/, const RowLayout& /*layout*/) { return true; }

bool isWellFormed(const Update& update, const RowLayout& layout) {
  const Report& report = update.report;
  return ((report.gone | report.connected) & ~layout.all()) == 0 &&
         !(report.playing && report.following) && report.fraction <= kClockUnits &&
         update.hashes.size() <= kMostHashesSent * sizeof(std::uint32_t) &&
         forEachRow(update.runs, layout, [](Seats, std::uint64_t, const RowBuffer&) {});
}

bool isWellFormed(const Piece& piece, const RowLayout& /*layout*/) {
  return piece.channel <= Channel::Evidence && piece.segment.isWellFormed();
}

}  // namespace

void writePacket(const Packet& packet, int players, ByteWriter& out) {
  FieldWriter fields(out);
  fields.numbers(kPacketMagic, kProtocol, static_cast<std::uint8_t>(packet.body.index()),
                 packet.token);
  std::visit([&](auto body) { listFields(fields, body, players); }, packet.body);
}

std::optional<Packet> readPacket(Bytes bytes, const RowLayout& layout, Checker& check) {
  if (bytes.size() > kMaxPacketBytes) {
    check.refuse(ErrorCode::LimitExceeded, "packet", "has {} bytes; it may have at most {}",
                 bytes.size(), kMaxPacketBytes);
    return std::nullopt;
  }
  ByteReader in(unsealed(bytes).value_or(Bytes()));
  if (in.get<std::uint16_t>() != kPacketMagic) in.fail();
  if (const auto protocol = in.get<std::uint8_t>(); in.ok() && protocol != kProtocol) {
    check.refuse(ErrorCode::Incompatible, "packet", "is of protocol {}, and this Keel speaks {}",
                 protocol, kProtocol);
    return std::nullopt;
  }
  Packet packet;
  switch (in.get<std::uint8_t>()) {
    case 0: break;
    case 1: packet.body = Update{}; break;
    case 2: packet.body = Piece{}; break;
    case 3: packet.body = Goodbye{}; break;
    default: in.fail();
  }
  FieldReader fields(in);
  fields.numbers(packet.token);
  const auto read = [&](auto& body) {
    listFields(fields, body, layout.players);
    return in.finished() && isWellFormed(body, layout);
  };
  if (std::visit(read, packet.body)) return packet;
  check.refuse(ErrorCode::CorruptData, "packet", "is damaged, malformed or not a session's");
  return std::nullopt;
}

}  // namespace keel::net::detail
