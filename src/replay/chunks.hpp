// The framing of a replay: a header, then chunks, each sealed with all that came before it.
//
// A chunk's length has a check of its own, so that damage to it is not taken for a recording that
// was cut short.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "keel/replay.hpp"
#include "keel/solver/memory.hpp"
#include "support/checker.hpp"

namespace keel::detail {

enum class ChunkKind : std::uint8_t {
  Definitions = 1,  ///< The catalog's new shapes and law names, for the chunks that follow.
  Keyframe,         ///< A whole snapshot. The first is the start; the others follow their step.
  Step,             ///< A step's results, the contact hook's name, and the writes before it.
  End,              ///< The writes after the last step.
  DeltaKeyframe,    ///< A snapshot, as its changes from the last whole one. It follows its step.
};

struct Chunk {
  static constexpr std::size_t kMaxPayload = UINT32_MAX;

  ChunkKind kind{ChunkKind::End};
  std::span<const std::byte> payload{};
};

class ChunkWriter {
 public:
  /// Appends to `bytes`, beginning with the header.
  explicit ChunkWriter(std::vector<std::byte>& bytes);

  /// The payload must be at most `Chunk::kMaxPayload`.
  void add(const Chunk& chunk);

 private:
  std::vector<std::byte>& bytes_;
  std::uint64_t seal_{};
};

/// Where a chunk begins, and the seal of all that comes before it.
struct ChunkAddress {
  std::uint64_t offset{}, seal{};

  bool operator==(const ChunkAddress&) const = default;
};

/// A replay's bytes. The copies of a replay share them, and may be played on different threads.
struct SharedSource {
  ReplaySource source;
  mutable std::mutex mutex;  // held during each call of `source.read`
};

/// Reads chunks through a window onto the source, which is as large as the current chunk. Each call
/// refuses through `check` if the bytes are damaged or cannot be read.
class ChunkReader {
 public:
  explicit ChunkReader(const SharedSource& bytes) : bytes_(bytes) {}

  /// Checks the header, moves to the first chunk and returns the format version. Returns nothing if
  /// the header was cut short, and after refusing.
  std::optional<std::uint32_t> readHeader(Checker& check);

  /// Returns the next chunk, or nothing at the end, where the bytes were cut short, and after
  /// refusing. The payload is valid until the next call.
  std::optional<Chunk> next(Checker& check);

  ChunkAddress address() const { return next_; }
  void moveTo(ChunkAddress address) { next_ = address; }

 private:
  std::optional<std::span<const std::byte>> takeSealed(std::uint64_t size, Checker& check);
  std::span<const std::byte> view(std::uint64_t offset, std::uint64_t size, Checker& check);
  bool isZeroFrom(std::uint64_t offset, Checker& check);

  const SharedSource& bytes_;
  ChunkAddress next_;
  Vector<std::byte> window_;
  std::uint64_t windowOffset_{};
};

}  // namespace keel::detail
