// Sending one large block reliably: in numbered segments, each sent again until it is acknowledged.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "modules/net/bytes.hpp"

namespace keel::net::detail {

inline constexpr std::size_t kSegmentBytes = 1152;

/// At most this many segments past the first that is missing are on their way.
inline constexpr std::uint32_t kSegmentWindow = 64;

struct Segment {
  std::uint32_t total{};  ///< The bytes of the whole block.
  std::uint32_t index{};
  Bytes bytes{};

  bool isWellFormed() const;
};

/// Which segments have arrived: all before `next`, and those whose bits are set, from `next` on.
struct Receipt {
  std::uint32_t next{};
  std::uint64_t later{};

  bool has(std::uint32_t index) const {
    return index < next || (index - next < kSegmentWindow && (later >> (index - next) & 1) != 0);
  }
};

class OutgoingTransfer {
 public:
  /// The block must not be empty.
  void start(std::vector<std::byte> block);

  bool started() const { return segments_ > 0; }
  bool finished() const { return started() && receipt_.next >= segments_; }

  void acknowledge(const Receipt& receipt);

  /// Returns a segment that has not arrived, and was last sent over `patience` seconds ago.
  std::optional<Segment> nextDue(double now, double patience);

 private:
  struct Attempt {
    std::optional<std::uint32_t> index;
    double time{};
  };

  std::vector<std::byte> block_;
  std::uint32_t segments_{};
  Receipt receipt_;
  std::array<Attempt, kSegmentWindow> attempts_{};
};

class IncomingTransfer {
 public:
  /// Whether the segment could be of the same block as those before it.
  bool suits(const Segment& segment) const { return total_ == 0 || segment.total == total_; }

  /// The memory grows only as segments arrive, whatever total they claim.
  void add(const Segment& segment);

  const Receipt& receipt() const { return receipt_; }
  bool finished() const { return total_ > 0 && receipt_.next * kSegmentBytes >= total_; }

  /// Returns the block once it has all arrived, and only once.
  std::optional<std::vector<std::byte>> take();

 private:
  std::vector<std::byte> block_;
  std::uint32_t total_{};
  Receipt receipt_;
};

}  // namespace keel::net::detail
