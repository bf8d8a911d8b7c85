// Lookups and lists over an adapter's arrays of slots.
#pragma once

#include <cstdint>
#include <vector>

#include "keel/solver/slots.hpp"

namespace keel::kit {

inline constexpr std::uint32_t kUnlisted = ~std::uint32_t{};

/// A list `List` of the slots in a state's `bodies`, each of which keeps its place in `Place`.
template <auto List, auto Place>
struct BodyList {
  template <class State>
  static void add(State& state, std::uint32_t slot) {
    std::uint32_t& place = state.bodies[slot].*Place;
    if (place != kUnlisted) return;
    place = static_cast<std::uint32_t>((state.*List).size());
    reserveSlots(state.*List, place + std::size_t{1});
    (state.*List).push_back(slot);
  }

  template <class State>
  static void remove(State& state, std::uint32_t slot) {
    const std::uint32_t place = state.bodies[slot].*Place;
    if (place == kUnlisted) return;
    const std::uint32_t last = (state.*List).back();
    (state.*List)[place] = last;
    (state.*List).pop_back();
    state.bodies[last].*Place = place;
    state.bodies[slot].*Place = kUnlisted;
  }

  template <class State>
  static void clear(State& state) {
    for (const std::uint32_t slot : state.*List) state.bodies[slot].*Place = kUnlisted;
    (state.*List).clear();
  }
};

}  // namespace keel::kit
