#include "keel/net/simulated_network.hpp"

#include <algorithm>
#include <tuple>

#include "support/hash.hpp"

namespace keel::net {
namespace {

constexpr auto kArrivesLater = [](const auto& a, const auto& b) {
  return std::tie(a.arrival, a.order) > std::tie(b.arrival, b.order);
};

}  // namespace

// The standard library's distributions differ between platforms.
double SimulatedNetwork::chance() {
  random_ = keel::detail::mixed(random_, sent_);
  return static_cast<double>(random_ >> 11) * 0x1p-53;
}

void SimulatedNetwork::send(Address from, Address to, std::span<const std::byte> packet) {
  if (chance() < conditions.loss || packet.size() > kMaxPacketBytes) return;
  for (int copies = chance() < conditions.duplication ? 2 : 1; copies > 0; --copies) {
    const double delay = conditions.latency + conditions.jitter * (2 * chance() - 1);
    packets_.push_back({now_ + (delay > 0 ? delay : 0), sent_++, from, to, packet.size(), {}});
    std::ranges::copy(packet, packets_.back().bytes.begin());
    std::ranges::push_heap(packets_, kArrivesLater);
  }
}

void SimulatedNetwork::advance(double seconds, const Receiver& receive) {
  if (seconds > 0) now_ += seconds;
  const std::uint64_t sentBefore = sent_;  // a reply waits for the next call
  while (!packets_.empty() && packets_.front().arrival <= now_ &&
         packets_.front().order < sentBefore) {
    std::ranges::pop_heap(packets_, kArrivesLater);
    const InFlight packet = packets_.back();
    packets_.pop_back();
    receive(packet.from, packet.to, std::span(packet.bytes).first(packet.size));
  }
}

}  // namespace keel::net
