// The link between a listener and the source of its events.
#pragma once

#include <memory>
#include <utility>

namespace keel {

namespace detail {
struct Listener;
class Dispatcher;
}  // namespace detail

/// Keeps a listener connected, and disconnects it when destroyed. It may outlive its world.
///
/// Listeners run on the thread that steps, after the step's results are in place: first the
/// source's own, then the world's, each in the order of subscription. A listener may add, remove,
/// edit, query, subscribe, unsubscribe and step another world. On its own world, `step`,
/// `dispatchEvents`, `shiftOrigin`, snapshots and `dispose` are refused, and it must not destroy
/// that world. A listener added during dispatch starts with the next step. If a listener throws,
/// the next dispatch delivers what was left.
///
/// While its subscription is held, the listener of an object that is gone is kept, and listens
/// again if a restore revives the object. It is dropped for good once the object's id is issued to
/// a new one, which starts with no listeners.
class [[nodiscard]] Subscription {
 public:
  Subscription() = default;
  Subscription(Subscription&& other) noexcept = default;
  Subscription& operator=(Subscription&& other) noexcept;
  Subscription(const Subscription&) = delete;
  Subscription& operator=(const Subscription&) = delete;
  ~Subscription() { disconnect(); }

  /// The listener is never called again, even for an event that is being dispatched.
  void disconnect();

  /// Lets go of the listener, which keeps listening for as long as its source lives.
  void detach();

  /// False once disconnected or detached, and while the source is gone.
  bool connected() const;

 private:
  friend class detail::Dispatcher;

  explicit Subscription(std::weak_ptr<detail::Listener> listener)
      : listener_(std::move(listener)) {}

  std::weak_ptr<detail::Listener> listener_;
};

}  // namespace keel
