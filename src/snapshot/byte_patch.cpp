// Matches are found as rsync finds them (Tridgell and Mackerras, 1996): the base is indexed in
// whole blocks, and the target is looked up at every offset.
#include "snapshot/byte_patch.hpp"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace keel::detail {
namespace {

// The shortest range that is copied. A run costs 12 bytes.
constexpr std::size_t kPatchBlock = 32;

std::size_t commonLength(std::span<const std::byte> a, std::span<const std::byte> b) {
  const std::size_t most = std::min(a.size(), b.size());
  std::size_t length = 0;
  while (length + kPatchBlock <= most && std::memcmp(&a[length], &b[length], kPatchBlock) == 0)
    length += kPatchBlock;
  while (length < most && a[length] == b[length]) ++length;
  return length;
}

}  // namespace

PatchBase::PatchBase(std::span<const std::byte> bytes)
    : bytes_(bytes.begin(), bytes.end()), blocks_(std::bit_ceil(2 * bytes.size() / kPatchBlock)) {
  for (std::size_t offset = 0; offset + kPatchBlock <= bytes.size(); offset += kPatchBlock)
    blocks_[bucketOf(bytes.subspan(offset, kPatchBlock))] = static_cast<std::uint32_t>(offset);
}

std::size_t PatchBase::bucketOf(std::span<const std::byte> block) const {
  return XXH3_64bits(block.data(), kPatchBlock) & (blocks_.size() - 1);
}

// Most changes replace bytes without moving what follows, so `expected` is tried first.
std::optional<std::size_t> PatchBase::find(std::span<const std::byte> block,
                                           std::size_t expected) const {
  const auto isAt = [&](std::size_t offset) {
    return offset + kPatchBlock <= bytes_.size() &&
           std::memcmp(&bytes_[offset], block.data(), kPatchBlock) == 0;
  };
  if (isAt(expected)) return expected;
  const std::size_t indexed = blocks_[bucketOf(block)];
  return isAt(indexed) ? std::optional(indexed) : std::nullopt;
}

void PatchBase::writePatch(std::span<const std::byte> target, ByteWriter& out) const {
  const std::size_t countAt = out.size();
  std::uint32_t runs = 0;
  out.put(runs);
  std::size_t covered = 0;   // the end of the last run, in the target
  std::size_t copiedTo = 0;  // the end of the last run, in the base
  std::size_t mayCopy = bytes_.size();
  const auto putRun = [&](std::size_t copyAt, std::size_t offset, std::size_t length) {
    out.put(static_cast<std::uint32_t>(copyAt - covered));
    out.putBytes(target.subspan(covered, copyAt - covered));
    out.put(static_cast<std::uint32_t>(offset));
    out.put(static_cast<std::uint32_t>(length));
    covered = copyAt + length;
    copiedTo = offset + length;
    mayCopy -= length;
    ++runs;
  };

  for (std::size_t at = 0; mayCopy >= kPatchBlock && at + kPatchBlock <= target.size();) {
    const auto found = find(target.subspan(at, kPatchBlock), copiedTo + (at - covered));
    if (!found) {
      ++at;
      continue;
    }
    std::size_t offset = *found;
    for (; at > covered && offset > 0 && target[at - 1] == bytes_[offset - 1]; --at) --offset;
    const std::size_t length = commonLength(target.subspan(at), std::span(bytes_).subspan(offset));
    putRun(at, offset, std::min(length, mayCopy));
    at = covered;
  }
  if (covered < target.size()) putRun(target.size(), 0, 0);
  out.putAt(countAt, runs);
}

Vector<std::byte> applyPatch(std::span<const std::byte> base, ByteReader& in) {
  Vector<std::byte> made;
  std::size_t mayCopy = base.size();
  for (std::uint32_t runs = in.getCount(3 * sizeof(std::uint32_t)); runs > 0 && in.ok(); --runs) {
    const std::span<const std::byte> fresh = in.getBytes(in.getCount(1));
    const std::size_t offset = in.get<std::uint32_t>();
    const std::size_t length = in.get<std::uint32_t>();
    if (length > mayCopy || offset > base.size() - length) {
      in.fail();
      break;
    }
    mayCopy -= length;
    const std::span<const std::byte> copied = base.subspan(offset, length);
    made.insert(made.end(), fresh.begin(), fresh.end());
    made.insert(made.end(), copied.begin(), copied.end());
  }
  return made;
}

}  // namespace keel::detail
