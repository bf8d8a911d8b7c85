// Two peers in one process, with a poor network between them.
#pragma once

#include <functional>

#include "cave.hpp"

namespace games {

class LocalMatch {
 public:
  LocalMatch() {
    for (const keel::net::Address own : {0U, 1U}) {
      const auto send = [this, own](keel::net::Address to, auto packet) {
        network_.send(own, to, packet);
      };
      sessions.push_back(*keel::net::Session<Buttons>::create(
          timelines[own], {.self = static_cast<int>(own), .players = {0, 1}, .send = send}));
    }
  }

  /// `read` gives a seat's buttons for its next frame. Returns false if the match has failed.
  bool update(double seconds, const std::function<Buttons(std::size_t)>& read) {
    network_.advance(seconds, [this](keel::net::Address from, keel::net::Address to, auto packet) {
      sessions[static_cast<std::size_t>(to)].receive(from, packet);
    });
    return sessions[0].update(seconds, [&] { return read(0); }) &&
           sessions[1].update(seconds, [&] { return read(1); });
  }

  std::array<Cave, 2> caves;
  std::array<keel::net::Timeline<Buttons>, 2> timelines{caves[0].start(), caves[1].start()};
  std::vector<keel::net::Session<Buttons>> sessions;

 private:
  keel::net::SimulatedNetwork network_{{.latency = 0.05, .jitter = 0.015, .loss = 0.05}};
};

}  // namespace games
