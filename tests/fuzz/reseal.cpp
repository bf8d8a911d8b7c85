#include "fuzz/reseal.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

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

}  // namespace keel::fuzz
