#include "fuzz/reseal.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstdint>

#include "keel/solver/bytes.hpp"

namespace keel::fuzz {
namespace {

constexpr std::size_t kHeader = 12;
constexpr std::size_t kFrame = 5;
constexpr std::size_t kSeal = 8;

void store(std::span<std::byte> place, std::uint64_t value) {
  for (std::size_t at = 0; at < kSeal; ++at) place[at] = static_cast<std::byte>(value >> (8 * at));
}

}  // namespace

void resealSnapshot(std::span<std::byte> bytes) {
  if (bytes.size() < kHeader + 2 * kSeal) return;
  store(bytes.subspan(kHeader), bytes.size());
  store(bytes.last(kSeal), XXH3_64bits(bytes.data(), bytes.size() - kSeal));
}

void resealShort(std::span<std::byte> bytes) {
  if (bytes.size() < 4) return;
  const std::uint64_t seal = XXH3_64bits(bytes.data(), bytes.size() - 4);
  std::ranges::copy(std::as_bytes(std::span(&seal, 1)).first(4), bytes.last(4).begin());
}

void resealReplay(std::span<std::byte> bytes) {
  std::uint64_t seal = 0;
  const auto sealNext = [&](std::size_t size) {
    if (bytes.size() < size + kSeal) return false;
    seal = XXH3_64bits_withSeed(bytes.data(), size, seal);
    store(bytes.subspan(size), seal);
    bytes = bytes.subspan(size + kSeal);
    return true;
  };
  for (std::size_t size = kHeader; sealNext(size);) {
    const std::span<const std::byte> frame = bytes;
    if (!sealNext(kFrame)) return;
    size = ByteReader(frame.subspan(1)).get<std::uint32_t>();
  }
}

void resealShape(std::span<std::byte> bytes) {
  constexpr std::size_t kShapeHeader = 32;
  constexpr std::size_t kPiece = 96 << 10;
  if (bytes.size() < kShapeHeader + kSeal) return;
  ByteReader counts(bytes.subspan(kHeader));
  std::span<const std::byte> rest = bytes.first(bytes.size() - kSeal);
  std::uint64_t seal = 0;
  const auto sealNext = [&](std::uint64_t size) {
    for (size = std::min<std::uint64_t>(size, rest.size()); size > 0;) {
      const auto piece = static_cast<std::size_t>(std::min<std::uint64_t>(size, kPiece));
      seal = XXH3_64bits_withSeed(rest.data(), piece, seal);
      rest = rest.subspan(piece);
      size -= piece;
    }
  };
  sealNext(kShapeHeader);
  for (const std::uint64_t bytesEach : {1U, 1U, 12U, 4U, 1U})
    sealNext(counts.get<std::uint32_t>() * bytesEach);
  store(bytes.last(kSeal), seal);
}

}  // namespace keel::fuzz
