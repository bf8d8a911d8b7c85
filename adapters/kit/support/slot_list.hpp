// An unordered list of body slots, with constant-time insertion and removal.
#pragma once

#include <cstdint>

#include "keel/solver/slots.hpp"

namespace keel::kit {

inline constexpr std::uint32_t kUnlisted = ~std::uint32_t{};

/// `List` points to the list in the adapter's state. `Place` points to the member in which each of
/// the state's `bodies` keeps its index in that list.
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
