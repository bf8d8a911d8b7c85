// A network in one process that is as bad as you ask, and the same on every run, for tests.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "keel/net/session.hpp"

namespace keel::net {

struct NetworkConditions {
  double latency{};      ///< The mean seconds that a packet takes, one way.
  double jitter{};       ///< It takes up to this much more or less, which reorders packets.
  double loss{};         ///< The share of packets that never arrive.
  double duplication{};  ///< The share of packets that arrive twice.
};

class SimulatedNetwork {
 public:
  using Receiver = std::function<void(Address from, Address to, std::span<const std::byte>)>;

  explicit SimulatedNetwork(const NetworkConditions& initial = {}, std::uint64_t seed = 1)
      : conditions(initial), random_(seed) {}

  /// A packet over `kMaxPacketBytes` is lost.
  void send(Address from, Address to, std::span<const std::byte> packet);

  /// Moves the clock on, and gives `receive` the packets that have arrived, in that order.
  void advance(double seconds, const Receiver& receive);

  NetworkConditions conditions;  ///< A change applies to the packets that are sent after it.

 private:
  struct InFlight {
    double arrival;
    std::uint64_t order;
    Address from, to;
    std::size_t size;
    std::array<std::byte, kMaxPacketBytes> bytes;
  };

  double chance();

  std::vector<InFlight> packets_;  // a heap, with the next to arrive first
  std::uint64_t random_, sent_{};
  double now_{};
};

}  // namespace keel::net
