#include "modules/net/saved_frame.hpp"

#include <utility>

namespace keel::net::detail {

std::vector<std::byte> encodeFrame(const SavedFrame& frame, const Snapshot& level) {
  std::vector<std::byte> bytes;
  {
    ByteWriter out(bytes);
    out.put(frame.number);
    putBlock(out, frame.game);
    out.putBytes(frame.world.toDelta(level));
    putSeal(out);
  }
  return bytes;
}

std::optional<SavedFrame> decodeFrame(Bytes bytes, const Snapshot& level, Checker& check) {
  ByteReader in(unsealed(bytes).value_or(Bytes()));
  const auto number = in.get<std::uint64_t>();
  const Bytes game = getBlock(in);
  if (!in.ok() || number >= kMostFrames) {
    check.refuse(ErrorCode::CorruptData, "the frame",
                 "is cut short, damaged or not an exported one");
    return std::nullopt;
  }
  Result<Snapshot> world = Snapshot::fromDelta(in.rest(), level);
  if (world) return SavedFrame{number, *std::move(world), {game.begin(), game.end()}};
  check.refuse(world.error().code, "the frame", "does not suit this level: {}",
               world.error().message);
  return std::nullopt;
}

}  // namespace keel::net::detail
