#include "replay/chunks.hpp"

#include <algorithm>

#include "keel/solver/bytes.hpp"
#include "snapshot/snapshot_codec.hpp"

namespace keel::detail {
namespace {

constexpr std::size_t kReplayHeaderSize = kReplayMagic.size() + sizeof(kFormatVersion);
constexpr std::size_t kFrameSize = sizeof(ChunkKind) + sizeof(std::uint32_t);
constexpr std::size_t kChunkSealSize = sizeof(std::uint64_t);

// Small chunks are read this many bytes at a time.
constexpr std::uint64_t kWindowSize = 1 << 16;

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

// Returns that many bytes of the source, or none if they are not there or cannot be read.
std::span<const std::byte> ChunkReader::view(std::uint64_t offset, std::uint64_t size,
                                             Checker& check) {
  const ReplaySource& source = bytes_.source;
  if (size > source.size - offset) return {};
  if (offset < windowOffset_ || offset + size > windowOffset_ + window_.size()) {
    const std::uint64_t wanted = std::min(std::max(size, kWindowSize), source.size - offset);
    if (window_.capacity() > 2 * std::max(wanted, kWindowSize)) window_ = Vector<std::byte>();
    window_.resize(static_cast<std::size_t>(wanted));
    windowOffset_ = offset;
    const std::lock_guard lock(bytes_.mutex);
    if (const Result<> read = source.read(offset, window_); !read) {
      window_.clear();
      check.refuse(read.error().code, {}, "at byte {}: {}", offset, read.error().message);
      return {};
    }
  }
  return std::span(window_).subspan(static_cast<std::size_t>(offset - windowOffset_),
                                    static_cast<std::size_t>(size));
}

bool ChunkReader::isZeroFrom(std::uint64_t offset, Checker& check) {
  const auto isZero = [](std::byte byte) { return byte == std::byte{}; };
  const std::uint64_t end = bytes_.source.size;
  for (; offset < end && check.ok(); offset += kWindowSize) {
    if (!std::ranges::all_of(view(offset, std::min(kWindowSize, end - offset), check), isZero))
      return false;
  }
  return true;
}

// Returns the next `size` bytes, if they are followed by their seal. After a power cut a file may
// have its full length, with zeros where the data never arrived.
std::optional<std::span<const std::byte>> ChunkReader::takeSealed(std::uint64_t size,
                                                                  Checker& check) {
  const std::span<const std::byte> bytes = view(next_.offset, size + kChunkSealSize, check);
  if (bytes.empty()) return {};
  const std::span<const std::byte> sealed = bytes.first(bytes.size() - kChunkSealSize);
  next_ = {next_.offset + bytes.size(), sealOf(sealed, next_.seal)};
  const auto stored = ByteReader(bytes.last(kChunkSealSize)).get<std::uint64_t>();
  if (stored == next_.seal) return sealed;

  std::uint64_t arrived = 0;  // a mask of its bytes up to the last that is not zero
  while ((stored & arrived) != stored) arrived = arrived << 8 | 0xFF;
  if (stored != (next_.seal & arrived) || !isZeroFrom(next_.offset, check)) {
    check.refuse(ErrorCode::CorruptData, {},
                 "it is damaged: the seal that ends at byte {} does not match", next_.offset);
  }
  return {};
}

std::optional<std::uint32_t> ChunkReader::readHeader(Checker& check) {
  const std::uint64_t present = std::min<std::uint64_t>(kReplayHeaderSize, bytes_.source.size);
  if (!checkKindOfFile(view(0, present, check), kReplayMagic, check)) return {};
  const auto header = takeSealed(kReplayHeaderSize, check);
  if (!header) return {};
  const auto version = ByteReader(header->subspan(kReplayMagic.size())).get<std::uint32_t>();
  return checkVersion(version, check) ? std::optional(version) : std::nullopt;
}

std::optional<Chunk> ChunkReader::next(Checker& check) {
  const auto frame = check.ok() ? takeSealed(kFrameSize, check) : std::nullopt;
  if (!frame) return {};
  ByteReader fields(*frame);
  const auto kind = fields.get<ChunkKind>();
  const auto payload = takeSealed(fields.get<std::uint32_t>(), check);
  return payload ? std::optional(Chunk{kind, *payload}) : std::nullopt;
}

}  // namespace keel::detail
