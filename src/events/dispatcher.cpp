#include "events/dispatcher.hpp"

#include <utility>

#include "support/scoped_value.hpp"

namespace keel {
namespace detail {
namespace {

// Returns the sources whose listeners receive an event, in delivery order.
template <class Event>
auto sourcesOf(const Event& event) {
  if constexpr (requires { event.a; }) {
    return std::array{sourceOf(event.a.body), sourceOf(event.b.body), Source{}};
  } else if constexpr (requires { event.sensor; }) {
    return std::array{sourceOf(event.sensor.collider), Source{}};
  } else if constexpr (requires { event.joint; }) {
    return std::array{sourceOf(event.joint), Source{}};
  } else {
    return std::array{sourceOf(event.body), Source{}};
  }
}

}  // namespace

Subscription Dispatcher::subscribe(Source source, Callback callback) {
  ++counts_[static_cast<std::size_t>(callback.kind)];
  const std::uint64_t firstBatch = busy_ ? queue_.newestBatch() + 1 : 0;
  auto listener =
      makeShared<Listener>(Listener{std::move(callback), source, this, ++serial_, firstBatch});
  listeners_[source].push_back(listener);
  return Subscription(listener);
}

void Dispatcher::disconnect(Listener& listener) {
  markDisconnected(listener);
  destroyDisconnected();
}

void Dispatcher::disconnectAll() {
  for (const auto& entry : listeners_) {
    for (const auto& listener : entry.second) markDisconnected(*listener);
  }
  retired_.clear();
  destroyDisconnected();
}

void Dispatcher::retire(Source source) {
  if (listeners_.contains(source)) retired_.push_back({source, queue_.newestBatch() + 1});
}

void Dispatcher::discardPending() {
  cursor_ = {.batch = queue_.newestBatch() + 1};
  for (Retired& retired : retired_) retired.lastBatch = 0;
  disconnectRetired();
  destroyDisconnected();
}

void Dispatcher::dispatch() {
  {
    const ScopedValue dispatching(busy_, true);
    while (!caughtUp()) {
      const std::uint64_t batch = cursor_.batch;
      queue_.forEachKind(batch, [&](auto events) { deliverAll(batch, events); });
      cursor_ = {.batch = batch + 1};
    }
  }
  disconnectRetired();
  destroyDisconnected();
}

template <class Event>
void Dispatcher::deliverAll(std::uint64_t batch, std::span<const Event> events) {
  const auto kind = static_cast<std::size_t>(EventTraits<Event>::kKind);
  for (std::size_t event = 0; event < events.size() && counts_[kind] > 0; ++event) {
    const auto sources = sourcesOf(events[event]);
    for (std::size_t source = 0; source < sources.size(); ++source) {
      deliver(sources[source], {batch, kind, event, source}, &events[event]);
    }
  }
}

void Dispatcher::deliver(Source source, Delivery delivery, const void* event) {
  const auto found = listeners_.find(source);
  if (found == listeners_.end()) return;

  // The loop uses an index, because a listener that subscribes may reallocate the list.
  const Listeners& listeners = found->second;
  // NOLINTNEXTLINE(modernize-loop-convert)
  for (std::size_t index = 0, count = listeners.size(); index < count; ++index) {
    const Listener& listener = *listeners[index];
    if (static_cast<std::size_t>(listener.callback.kind) != delivery.kind) continue;
    delivery.listener = listener.serial;
    if (listener.owner == nullptr || listener.firstBatch > delivery.batch || delivery <= cursor_) {
      continue;
    }
    cursor_ = delivery;
    listener.callback.call(listener.callback.callable.get(), event);
  }
}

void Dispatcher::markDisconnected(Listener& listener) {
  if (std::exchange(listener.owner, nullptr) == nullptr) return;
  --counts_[static_cast<std::size_t>(listener.callback.kind)];
  staleSources_.push_back(listener.source);
}

void Dispatcher::disconnectRetired() {
  std::erase_if(retired_, [this](const Retired& retired) {
    if (retired.lastBatch >= cursor_.batch) return false;
    if (const auto found = listeners_.find(retired.source); found != listeners_.end()) {
      for (const auto& listener : found->second) markDisconnected(*listener);
    }
    return true;
  });
}

// Destroys the disconnected listeners. The destructor of a captured value may disconnect other
// listeners, so each is taken out of its list first.
void Dispatcher::destroyDisconnected() {
  if (busy_) return;
  const ScopedValue releasing(busy_, true);
  while (!staleSources_.empty()) {
    const auto found = listeners_.find(staleSources_.back());
    staleSources_.pop_back();
    if (found == listeners_.end()) continue;

    Listeners disconnected;
    for (auto& listener : found->second) {
      if (listener->owner == nullptr) disconnected.push_back(std::move(listener));
    }
    std::erase(found->second, nullptr);
    if (found->second.empty()) listeners_.erase(found);
  }
}

}  // namespace detail

Subscription& Subscription::operator=(Subscription&& other) noexcept {
  if (this != &other) {
    const Subscription replaced(std::exchange(listener_, std::move(other.listener_)));
  }
  return *this;
}

void Subscription::disconnect() {
  const auto listener = std::exchange(listener_, {}).lock();
  if (listener && listener->owner != nullptr) listener->owner->disconnect(*listener);
}

bool Subscription::connected() const {
  const auto listener = listener_.lock();
  return listener && listener->owner != nullptr;
}

}  // namespace keel
