// Erases the types of events and listeners, so that `on` and `events` are thin templates.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include "keel/events.hpp"

namespace keel::detail {

/// Which handle emits an event. The world emits them all.
enum class Emitter { World, Body, Collider, Joint };

/// Identifies an event type across the library boundary. New kinds append.
enum class EventKind {
  CollisionEnd,
  TriggerExit,
  CollisionStart,
  TriggerEnter,
  CollisionStay,
  BodyWake,
  BodySleep,
  JointBreak,
  FellOutOfWorld,
  Crushed,
  WaterExit,
  WaterEnter,
};

template <EventKind Kind, Emitter From>
struct Emitted {
  static constexpr EventKind kKind = Kind;
  static constexpr Emitter kEmitter = From;
};

template <class Event>
struct EventTraits {};
template <>
struct EventTraits<CollisionEnd> : Emitted<EventKind::CollisionEnd, Emitter::Body> {};
template <>
struct EventTraits<TriggerExit> : Emitted<EventKind::TriggerExit, Emitter::Collider> {};
template <>
struct EventTraits<CollisionStart> : Emitted<EventKind::CollisionStart, Emitter::Body> {};
template <>
struct EventTraits<TriggerEnter> : Emitted<EventKind::TriggerEnter, Emitter::Collider> {};
template <>
struct EventTraits<CollisionStay> : Emitted<EventKind::CollisionStay, Emitter::Body> {};
template <>
struct EventTraits<BodyWake> : Emitted<EventKind::BodyWake, Emitter::Body> {};
template <>
struct EventTraits<BodySleep> : Emitted<EventKind::BodySleep, Emitter::Body> {};
template <>
struct EventTraits<JointBreak> : Emitted<EventKind::JointBreak, Emitter::Joint> {};
template <>
struct EventTraits<FellOutOfWorld> : Emitted<EventKind::FellOutOfWorld, Emitter::Body> {};
template <>
struct EventTraits<Crushed> : Emitted<EventKind::Crushed, Emitter::Body> {};
template <>
struct EventTraits<WaterExit> : Emitted<EventKind::WaterExit, Emitter::Body> {};
template <>
struct EventTraits<WaterEnter> : Emitted<EventKind::WaterEnter, Emitter::Body> {};

template <class Event>
concept AnyEvent = requires {
  EventTraits<Event>::kKind;
};

template <class Event, Emitter From>
concept EventOf = AnyEvent<Event> && EventTraits<Event>::kEmitter == From;

/// A callable that takes one kind of event. Unlike std::function, it holds move-only ones too.
struct Callback {
  EventKind kind{};
  void (*call)(void* callable, const void* event){};
  std::unique_ptr<void, void (*)(void*)> callable{nullptr, nullptr};
};

template <class Event, class F>
Callback makeCallback(F&& listener) {
  using Callable = std::decay_t<F>;
  static_assert(std::is_invocable_v<Callable&, const Event&>,
                "the listener must take the event by const reference or by value");
  return {EventTraits<Event>::kKind,
          [](void* callable, const void* event) {
            (*static_cast<Callable*>(callable))(*static_cast<const Event*>(event));
          },
          {new Callable(std::forward<F>(listener)),
           [](void* callable) { delete static_cast<Callable*>(callable); }}};
}

struct EventRange {
  const void* first{};
  std::size_t count{};
};

}  // namespace keel::detail
