// The framing of a replay: a header, then chunks, each sealed with all that came before it.
//
// A chunk's length has a check of its own, so that damage to it is not taken for a recording that
// was cut short.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "keel/solver/bytes.hpp"
#include "support/checker.hpp"

namespace keel::detail {

enum class ChunkKind : std::uint8_t {
  Definitions = 1,  ///< The catalog's new shapes and law names, for the chunks that follow.
  Keyframe,         ///< A snapshot. The first is the start; the others follow their step.
  Step,             ///< A ReplayStep, the contact hook's name, and the writes before it.
  End,              ///< The writes after the last step.
};

struct Chunk {
  ChunkKind kind{ChunkKind::End};
  std::span<const std::byte> payload{};
};

class ChunkWriter {
 public:
  /// Appends to `bytes`, beginning with the header.
  explicit ChunkWriter(std::vector<std::byte>& bytes);

  void add(const Chunk& chunk);

 private:
  std::vector<std::byte>& bytes_;
  std::uint64_t seal_{};
};

class ChunkReader {
 public:
  /// `bytes` must begin with the magic. The reader refuses through `check` if the rest of the
  /// header is wrong.
  ChunkReader(std::span<const std::byte> bytes, Checker& check);

  /// Returns the next chunk, or nothing at the end, where the bytes were cut short, and after
  /// refusing.
  std::optional<Chunk> next();

  std::uint32_t version() const { return version_; }
  bool atEnd() const { return in_.finished(); }

 private:
  bool takeSeal(std::span<const std::byte> sealed);

  ByteReader in_;
  std::size_t size_;
  Checker& check_;
  std::uint64_t seal_{};
  std::uint32_t version_{};
};

}  // namespace keel::detail
