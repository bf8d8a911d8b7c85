// Holds the listeners and delivers events to them.
//
// Listeners may subscribe, disconnect, remove their own source or throw. So none is destroyed
// during a dispatch, and a cursor records the last delivery, so that the next dispatch resumes from
// it.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "events/event_queue.hpp"
#include "keel/detail/listening.hpp"
#include "keel/ids.hpp"
#include "keel/subscription.hpp"
#include "support/map.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// What a listener listens to. The default is the world.
struct Source {
  Emitter emitter{Emitter::World};
  std::uint64_t id{};

  auto operator<=>(const Source&) const = default;
};

inline Source sourceOf(BodyId body) { return {Emitter::Body, body.bits()}; }
inline Source sourceOf(ColliderId collider) { return {Emitter::Collider, collider.bits()}; }
inline Source sourceOf(JointId joint) { return {Emitter::Joint, joint.bits()}; }

/// Orders the listeners: by source, then by kind of event, then as they subscribed.
struct ListenerKey {
  Source source;
  EventKind kind{};
  std::uint64_t serial{};

  auto operator<=>(const ListenerKey&) const = default;
};

struct Listener {
  Callback callback;
  ListenerKey key;
  Dispatcher* owner{};  ///< Null once the listener is disconnected.
  std::uint64_t firstBatch{};
  bool held{true};  ///< The game still has its `Subscription`.
  bool dormant{};   ///< Its source is gone, and it waits for a restore to bring that back.

  bool listens() const { return owner != nullptr && !dormant; }
};

class Dispatcher {
 public:
  explicit Dispatcher(const EventQueue& queue) : queue_(queue) {}
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;
  ~Dispatcher() { disconnectAll(); }

  Subscription subscribe(Source source, Callback callback);
  void disconnect(Listener& listener);
  void disconnectAll();

  /// Marks a source as removed. Its listeners stop once the next step's events have been
  /// dispatched: those that are held become dormant, and the others are disconnected.
  void retire(Source source);

  /// Tells of a new object, so that no listener waits any longer for an earlier one with its id.
  void introduce(Source source) {
    if (dormantCount_ > 0) disconnectEach(source);
  }

  /// Follows a restore: skips the undelivered events, wakes the listeners of the revived sources,
  /// and stops those of every other retired source now.
  void followRestore(std::span<const Source> revived);

  bool anyoneListensFor(EventKind kind) const {
    return counts_[static_cast<std::size_t>(kind)] > 0;
  }
  bool caughtUp() const { return cursor_.batch > queue_.newestBatch(); }

  /// Delivers every event that has not been delivered yet.
  void dispatch();

 private:
  using Listeners = Map<ListenerKey, std::shared_ptr<Listener>>;

  // Identifies one call of one listener. Calls are made in ascending order of this key.
  struct Delivery {
    std::uint64_t batch{1};
    std::size_t kind{}, event{}, source{};
    std::uint64_t listener{};

    auto operator<=>(const Delivery&) const = default;
  };

  struct Retired {
    Source source;
    std::uint64_t lastBatch{};
  };

  template <class Event>
  void deliverAll(std::uint64_t batch, std::span<const Event> events);
  void deliver(Source source, Delivery delivery, const void* event);
  template <class F>
  void forEachListenerOf(Source source, F&& visit);
  void setDormant(Listener& listener, bool dormant);
  void markDisconnected(Listener& listener);
  void disconnectEach(Source source);
  void stopRetired();
  void destroyDisconnected();

  const EventQueue& queue_;
  Listeners listeners_;
  std::array<std::size_t, EventQueue::kKinds> counts_{};  // Of the listeners that listen.
  std::size_t dormantCount_{};
  Vector<Retired> retired_;
  Vector<ListenerKey> disconnected_;  // Listeners that are still to be destroyed.
  Delivery cursor_;
  std::uint64_t serial_{};
  bool busy_{};  // True while dispatching, or running listeners' destructors.
};

}  // namespace keel::detail
