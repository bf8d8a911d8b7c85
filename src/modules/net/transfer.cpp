#include "modules/net/transfer.hpp"

#include <algorithm>
#include <utility>

namespace keel::net::detail {

bool Segment::isWellFormed() const {
  const std::uint64_t start = std::uint64_t{index} * kSegmentBytes;
  return start < total && bytes.size() == std::min<std::uint64_t>(kSegmentBytes, total - start);
}

void OutgoingTransfer::start(std::vector<std::byte> block) {
  block_ = std::move(block);
  segments_ = static_cast<std::uint32_t>((block_.size() + kSegmentBytes - 1) / kSegmentBytes);
}

void OutgoingTransfer::acknowledge(const Receipt& receipt) {
  if (started() && receipt.next >= receipt_.next) receipt_ = receipt;
  if (finished()) block_ = std::vector<std::byte>();
}

std::optional<Segment> OutgoingTransfer::nextDue(double now, double patience) {
  for (std::uint32_t index = receipt_.next;
       index < segments_ && index - receipt_.next < kSegmentWindow; ++index) {
    Attempt& last = attempts_[index % kSegmentWindow];
    if (receipt_.has(index) || (last.index == index && now - last.time < patience)) continue;
    last = {index, now};
    const Bytes rest = Bytes(block_).subspan(index * kSegmentBytes);
    return Segment{static_cast<std::uint32_t>(block_.size()), index,
                   rest.first(std::min(rest.size(), kSegmentBytes))};
  }
  return std::nullopt;
}

void IncomingTransfer::add(const Segment& segment) {
  if (receipt_.has(segment.index) || segment.index - receipt_.next >= kSegmentWindow) return;
  total_ = segment.total;
  const std::size_t start = segment.index * kSegmentBytes;
  block_.resize(std::max(block_.size(), start + segment.bytes.size()));
  std::ranges::copy(segment.bytes, block_.data() + start);
  receipt_.later |= std::uint64_t{1} << (segment.index - receipt_.next);
  for (; (receipt_.later & 1) != 0; receipt_.later >>= 1) ++receipt_.next;
}

std::optional<std::vector<std::byte>> IncomingTransfer::take() {
  if (!finished() || block_.empty()) return std::nullopt;
  return std::exchange(block_, {});
}

}  // namespace keel::net::detail
