// A game with the types of its input and events erased, so that the templates over it are thin.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <string>

#include "keel/events.hpp"
#include "keel/net/archive.hpp"

namespace keel::net::detail {

class TimelineCore;

/// A player's entry in a row of input is a tag, which is 0 if the seat is empty, and then the
/// input.
using InputRow = std::span<const std::byte>;

struct ErasedGame {
  int players{};
  std::size_t inputBytes{};
  std::string build{};
  std::function<void(Archive&)> state{};
  std::function<void(TimelineCore&, std::uint64_t frame, InputRow, bool again)> advance{};
  std::function<void(std::span<std::byte> input)> predict{};
  void (*writeIdle)(std::span<std::byte> input){};
  bool (*isValid)(std::span<const std::byte> input){};
};

/// Returns how many bytes the value takes, and writes them if `out` has exactly that many.
std::size_t writeInput(Described value, std::span<std::byte> out);

/// Returns whether the bytes were exactly one value, whose floats are all finite.
bool readInput(Described value, std::span<const std::byte> bytes);

/// The address of this names a type of event.
template <class Event>
inline char eventType{};

template <class Event>
Event eventFrom(const std::byte* bytes) {
  Event event{};
  std::memcpy(static_cast<void*>(&event), bytes, sizeof event);
  return event;
}

struct ErasedEvent {
  template <class Event>
  static ErasedEvent of(const Event& event) {
    return {&eventType<Event>, std::as_bytes(std::span(&event, 1))};
  }

  const void* type;
  std::span<const std::byte> bytes;
};

/// Lists what tells the event in those bytes from others of its type.
using KeyLister = void (*)(const std::byte* event, Archive& archive);

void emitOwn(TimelineCore& core, ErasedEvent event, KeyLister listKey);

template <class Event>
std::array<Party, 2> partiesOf(const Event& event) {
  if constexpr (requires { event.a; }) {
    return {event.a, event.b};
  } else if constexpr (requires { event.sensor; }) {
    return {event.sensor, event.other};
  } else if constexpr (requires { event.bodyA; }) {
    return {Party{event.bodyA}, Party{event.bodyB}};
  } else {
    return {Party{event.body}, Party{}};
  }
}

void emitFromWorld(TimelineCore& core, ErasedEvent event, const std::array<Party, 2>& parties,
                   bool inOrder);

}  // namespace keel::net::detail
