#include "replay/chunks.hpp"

#include <algorithm>

#include "snapshot/snapshot_codec.hpp"

namespace keel::detail {
namespace {

constexpr std::size_t kHeaderSize = kReplayMagic.size() + sizeof(kFormatVersion);
constexpr std::size_t kFrameSize = sizeof(ChunkKind) + sizeof(std::uint32_t);

}  // namespace

ChunkWriter::ChunkWriter(std::vector<std::byte>& bytes) : bytes_(bytes) {
  ByteWriter out(bytes_);
  out.putBytes(std::as_bytes(std::span(kReplayMagic)));
  out.put(kFormatVersion);
  seal_ = sealOf(out.written());
  out.put(seal_);
}

void ChunkWriter::add(const Chunk& chunk) {
  ByteWriter out(bytes_, bytes_.size());
  out.put(chunk.kind);
  out.put(static_cast<std::uint32_t>(chunk.payload.size()));
  seal_ = sealOf(out.written().last(kFrameSize), seal_);
  out.put(seal_);
  out.putBytes(chunk.payload);
  seal_ = sealOf(chunk.payload, seal_);
  out.put(seal_);
}

ChunkReader::ChunkReader(std::span<const std::byte> bytes, Checker& check)
    : in_(bytes), size_(bytes.size()), check_(check) {
  const std::span<const std::byte> header = in_.getBytes(kHeaderSize);
  if (!takeSeal(header)) return;
  version_ = ByteReader(header.subspan(kReplayMagic.size())).get<std::uint32_t>();
  checkVersion(version_, check);
}

// After a power cut a file may have its full length, with zeros where the data never arrived.
bool ChunkReader::takeSeal(std::span<const std::byte> sealed) {
  seal_ = sealOf(sealed, seal_);
  const auto stored = in_.get<std::uint64_t>();
  if (in_.ok() && stored == seal_) return true;
  std::uint64_t arrived = 0;  // a mask of its bytes up to the last that is not zero
  while ((stored & arrived) != stored) arrived = arrived << 8 | 0xFF;
  const auto isZero = [](std::byte byte) { return byte == std::byte{}; };
  if (in_.ok() && !(stored == (seal_ & arrived) && std::ranges::all_of(in_.rest(), isZero))) {
    check_.refuse(ErrorCode::CorruptData, {},
                  "it is damaged: the seal that ends at byte {} does not match",
                  size_ - in_.rest().size());
  }
  in_.fail();
  return false;
}

std::optional<Chunk> ChunkReader::next() {
  if (!check_.ok() || in_.rest().empty()) return {};
  const std::span<const std::byte> frame = in_.getBytes(kFrameSize);
  if (!takeSeal(frame)) return {};
  ByteReader fields(frame);
  const auto kind = fields.get<ChunkKind>();
  const std::span<const std::byte> payload = in_.getBytes(fields.get<std::uint32_t>());
  return takeSeal(payload) ? std::optional(Chunk{kind, payload}) : std::nullopt;
}

}  // namespace keel::detail
