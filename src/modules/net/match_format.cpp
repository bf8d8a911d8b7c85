#include "modules/net/match_format.hpp"

#include <algorithm>
#include <string_view>

namespace keel::net::detail {
namespace {

constexpr std::uint32_t kMatchVersion = 1;

Bytes matchMagic() {
  static constexpr std::string_view kText = "KEELMTCH";
  return std::as_bytes(std::span(kText));
}

}  // namespace

void MatchWriter::add(const SavedFrame& level, const SavedFrame& frame, std::uint64_t hashAfter) {
  if (next_ && next_ != frame.number) sink_ = {};
  if (!sink_) return;
  ByteWriter out(bytes_);
  const auto sealFrom = [&](std::size_t start) {
    out.put(seal_ = static_cast<Seal>(hashOf(out.written().subspan(start), seal_)));
  };
  if (!next_) {
    out.putBytes(matchMagic());
    out.put(kMatchVersion);
    out.put(static_cast<std::uint8_t>(layout_.players));
    out.put(static_cast<std::uint8_t>(layout_.stride - 1));
    out.put(level.hash());
    putBlock(out, frame.number > 0 ? encodeFrame(frame, level.world) : std::vector<std::byte>());
    sealFrom(0);
  }
  const std::size_t start = out.size();
  layout_.writeChange(frame.inputs, layout_.all(), last_, out);
  out.put(static_cast<std::uint32_t>(hashAfter));
  sealFrom(start);
  next_ = frame.number + 1;
  sink_(out.written());
}

Bytes MatchCursor::start(Bytes bytes, const RowLayout& layout, const SavedFrame& level,
                         Checker& check) {
  ByteReader in(bytes);
  const bool isMatch = std::ranges::equal(in.getBytes(matchMagic().size()), matchMagic());
  const auto version = in.get<std::uint32_t>();
  const int players = in.get<std::uint8_t>();
  const std::size_t inputBytes = in.get<std::uint8_t>();
  const auto levelHash = in.get<std::uint64_t>();
  const Bytes first = getBlock(in);
  seal = static_cast<Seal>(hashOf(bytes.first(bytes.size() - in.rest().size())));
  if (!isMatch) {
    check.refuse(ErrorCode::CorruptData, {}, "it is not the replay of a match");
  } else if (version > kMatchVersion) {
    check.refuse(ErrorCode::Incompatible, {},
                 "its format is version {}, and this Keel reads 1 to {}", version, kMatchVersion);
  } else if (in.get<Seal>() != seal || !in.ok()) {
    check.refuse(ErrorCode::CorruptData, {}, "its start is cut short or damaged");
  } else if (players != layout.players || inputBytes != layout.stride - 1) {
    check.refuse(ErrorCode::Incompatible, {},
                 "it has {} players with {} bytes of input, and the game has {} with {}", players,
                 inputBytes, layout.players, layout.stride - 1);
  } else if (levelHash != level.hash()) {
    check.refuse(ErrorCode::Incompatible, {},
                 "it began with another level or game state than this timeline did");
  }
  offset = bytes.size() - in.rest().size();
  return first;
}

// After a crash, a file may end in zeros where its last writes should have been.
MatchCursor::Outcome MatchCursor::next(Bytes bytes, const RowLayout& layout) {
  const Bytes rest = bytes.subspan(offset);
  ByteReader in(rest);
  const bool isWellFormed = layout.readChange(in, layout.all(), row);
  hashAfter = in.get<std::uint32_t>();
  seal = static_cast<Seal>(hashOf(rest.first(rest.size() - in.rest().size()), seal));
  const bool isSealed = in.get<Seal>() == seal;
  if (!in.ok()) return Outcome::End;
  if (isWellFormed && isSealed) {
    offset = bytes.size() - in.rest().size();
    return Outcome::Read;
  }
  const auto isZero = [](std::byte each) { return each == std::byte{}; };
  return std::ranges::all_of(bytes.last(in.rest().size() + 1), isZero) ? Outcome::End
                                                                       : Outcome::Damaged;
}

}  // namespace keel::net::detail
