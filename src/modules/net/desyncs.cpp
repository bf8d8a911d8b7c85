// Finding the first frame on which two peers differ, and what differs.
//
// Players send the hash of every confirmed frame. On a mismatch both sides stop, and each sends the
// other its state of that frame. A spectator or a newcomer that differs stops only itself.
#include <algorithm>

#include "modules/net/session_core.hpp"

namespace keel::net::detail {

void SessionCore::dispute(Link& link, std::uint32_t frame) {
  link.disputed = frame;
  if (!suspected_) suspected_ = {frame, link.seat};
}

void SessionCore::compareHashes(Link& link) {
  for (; !link.disputed && link.hashesCompared < std::min(link.hashesTaken, endHash_);
       ++link.hashesCompared) {
    const std::uint64_t frame = link.hashesCompared;
    if (frame < firstHash_ || frame + hashes_.size() < endHash_ ||
        link.hashes[frame % Link::kHashesKept] == hashes_[frame % hashes_.size()])
      continue;
    const bool cameWrong = frame <= log[link.seat].from && options.self != kSpectator &&
                           log[options.self].taken && log[link.seat].from > log[options.self].from;
    if (cameWrong) return close(link, Parting::Removed);
    dispute(link, static_cast<std::uint32_t>(frame));
  }
}

void SessionCore::exchangeEvidence(Link& link) {
  if (const std::optional<std::uint32_t> frame = link.report.disputed;
      frame && !link.outgoing(Channel::Evidence).started() && hasState_ && *frame < endHash_) {
    const SavedFrame* held = timeline.held(*frame);
    link.outgoing(Channel::Evidence)
        .start(held != nullptr ? encodeFrame(*held, timeline.level().world)
                               : std::vector<std::byte>(1));
  }
  const std::optional<std::vector<std::byte>> bytes = link.incoming(Channel::Evidence).take();
  if (!bytes || !suspected_ || suspected_->difference) return;
  Checker unreported("");
  const std::optional<SavedFrame> theirs = decodeFrame(*bytes, timeline.level().world, unreported);
  const SavedFrame* own =
      theirs && theirs->number == link.disputed ? timeline.held(theirs->number) : nullptr;
  if (own != nullptr) suspected_ = {own->number, link.seat, timeline.compare(*own, *theirs)};
}

// It waits a moment even when it has its answers, so that the others can ask for theirs.
bool SessionCore::isDesyncExplained() {
  constexpr double kLeastWait = 1;
  const auto isBusy = [](Link& link) {
    return (link.disputed && !link.incoming(Channel::Evidence).finished()) ||
           (link.report.disputed && !link.outgoing(Channel::Evidence).finished());
  };
  const double waited = now_ - statusSince_;
  return waited > options.connectTimeout ||
         (waited > kLeastWait && std::ranges::none_of(links, isBusy));
}

}  // namespace keel::net::detail
