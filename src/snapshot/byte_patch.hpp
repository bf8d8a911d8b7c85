// One block of bytes as a patch to another. It knows nothing of what they mean, so it also serves
// for the solver's part of a snapshot, whose layout belongs to the adapter.
//
// A patch is a list of runs. Each is a block of new bytes, and then the offset and the length of a
// range to copy from the base. Together the ranges are no longer than the base, so applying a patch
// from anywhere makes no more than the base and the patch hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "keel/solver/bytes.hpp"
#include "keel/solver/memory.hpp"

namespace keel::detail {

/// A base that is indexed, for writing patches to it. It must be under 4 GiB.
class PatchBase {
 public:
  PatchBase() = default;
  explicit PatchBase(std::span<const std::byte> bytes);

  /// Writes the patch that makes `target`, in time linear in its size.
  void writePatch(std::span<const std::byte> target, ByteWriter& out) const;

 private:
  std::size_t bucketOf(std::span<const std::byte> block) const;
  std::optional<std::size_t> find(std::span<const std::byte> block, std::size_t expected) const;

  Vector<std::byte> bytes_;
  Vector<std::uint32_t> blocks_;  // by hash, the offset of a block of `bytes_`
};

/// Reads a patch and returns what it makes of `base`. If it is malformed, `in` fails.
Vector<std::byte> applyPatch(std::span<const std::byte> base, ByteReader& in);

}  // namespace keel::detail
