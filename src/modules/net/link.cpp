#include "modules/net/link.hpp"

#include <algorithm>
#include <random>
#include <utility>

namespace keel::net::detail {
namespace {

std::uint64_t newNonce() {
  std::random_device entropy;
  return (std::uint64_t{entropy()} << 32 | entropy()) | 1;
}

}  // namespace

Link::Link(Address to, int itsSeat) : address(to), seat(itsSeat), nonce(newNonce()) {}

bool Link::admitPacket() {
  if (budget < 1) return false;
  budget -= 1;
  return true;
}

void Link::passTime(double seconds) {
  silence = std::exchange(wasHeard, false) ? 0 : silence + seconds;
  sinceSent += seconds;
  budget = std::min(budget + kMaxPacketsPerSecond * seconds, kMaxPacketsPerSecond / 2.0);
}

bool Link::takeReport(const Report& newer, double now, double clock) {
  constexpr float kWeight = 0.1F;
  constexpr double kMostLead = 1000;
  if (newer.sequence <= report.sequence) return false;
  if (newer.heard > report.heard && sequence - newer.heard < sendTimes.size()) {
    const double sample = now - sendTimes[newer.heard % sendTimes.size()];
    roundTrip += (sample - roundTrip) * (report.heard == 0 ? 1 : kWeight);
  }
  const double theirs = newer.frame + static_cast<double>(newer.fraction) / kClockUnits;
  const auto sample = static_cast<float>(std::clamp(clock - theirs, -kMostLead, kMostLead));
  seenLead += (sample - seenLead) * (report.playing == newer.playing ? kWeight : 1);
  report = newer;
  connected = true;
  return true;
}

// A peer that joined late has no hashes from before that.
void Link::takeHashes(std::uint64_t first, Bytes words) {
  if (first > hashesTaken && !words.empty()) hashesCompared = hashesTaken = first;
  ByteReader in(words);
  for (std::uint64_t frame = first; !in.rest().empty(); ++frame) {
    const auto hash = in.get<std::uint32_t>();
    if (frame == hashesTaken && hashesTaken - hashesCompared < kHashesKept)
      hashes[hashesTaken++ % kHashesKept] = hash;
  }
}

}  // namespace keel::net::detail
