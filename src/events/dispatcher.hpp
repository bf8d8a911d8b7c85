// Holds the listeners and delivers events to them.
//
// Listeners may subscribe, disconnect, remove their own source or throw. So no list shrinks during
// a dispatch, and a cursor records the last delivery, so that the next dispatch resumes from it.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>

#include "events/event_queue.hpp"
#include "keel/detail/listening.hpp"
#include "keel/ids.hpp"
#include "keel/subscription.hpp"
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

struct Listener {
  Callback callback;
  Source source;
  Dispatcher* owner{};  // Null once the listener is disconnected.
  std::uint64_t serial{};
  std::uint64_t firstBatch{};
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

  /// Marks a source as removed. Its listeners are disconnected once the next step's events have
  /// been dispatched.
  void retire(Source source);

  /// Skips the undelivered events, and disconnects the listeners of every retired source now. A
  /// restore calls this.
  void discardPending();

  bool anyoneListensFor(EventKind kind) const {
    return counts_[static_cast<std::size_t>(kind)] > 0;
  }
  bool caughtUp() const { return cursor_.batch > queue_.newestBatch(); }

  /// Delivers every event that has not been delivered yet.
  void dispatch();

 private:
  using Listeners = Vector<std::shared_ptr<Listener>>;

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
  void markDisconnected(Listener& listener);
  void disconnectRetired();
  void destroyDisconnected();

  const EventQueue& queue_;
  std::map<Source, Listeners> listeners_;
  std::array<std::size_t, EventQueue::kKinds> counts_{};
  Vector<Retired> retired_;
  Vector<Source> staleSources_;  // Sources whose lists still hold disconnected listeners.
  Delivery cursor_;
  std::uint64_t serial_{};
  bool busy_{};  // True while dispatching, or running listeners' destructors.
};

}  // namespace keel::detail
