// The events of the frame that is being simulated. They get their keys at its end, once all of its
// spawns have identities.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "keel/net/game.hpp"
#include "modules/net/archives.hpp"
#include "modules/net/identities.hpp"
#include "support/hash.hpp"

namespace keel::net::detail {

class FrameEvents {
 public:
  /// What tells an event from others of its type: the game's own key, or else its two parties.
  struct Subject {
    KeyLister listKey{};
    std::array<Party, 2> parties{};
    bool inOrder{};
  };

  void clear() { events_.clear(); }

  void add(ErasedEvent event, const Subject& subject) {
    Emitted& added = events_.emplace_back(Emitted{event.type, event.bytes.size(), subject});
    std::ranges::copy(event.bytes, added.bytes.begin());
  }

  /// Calls `visit(ErasedEvent, key)` for each, in the order in which they were emitted.
  template <class F>
  void forEach(Identities& identities, F&& visit) const {
    for (const Emitted& event : events_)
      visit(ErasedEvent{event.type, Bytes(event.bytes).first(event.size)},
            keyOf(event, identities));
  }

 private:
  struct Emitted {
    const void* type{};
    std::size_t size{};
    Subject subject{};
    std::array<std::byte, kMaxEventBytes> bytes{};
  };

  static std::uint64_t keyOf(const Emitted& event, Identities& identities) {
    using keel::detail::mixed;
    const Subject& subject = event.subject;
    if (subject.listKey != nullptr)
      return eventKeyOf(subject.listKey, event.bytes.data(), identities);
    const auto side = [&](const Party& party) {
      return mixed(identities.of(party.body), identities.of(party.collider));
    };
    const std::uint64_t first = side(subject.parties[0]);
    const std::uint64_t second = side(subject.parties[1]);
    return subject.inOrder ? mixed(first, second) : first + second;
  }

  std::vector<Emitted> events_;
};

}  // namespace keel::net::detail
