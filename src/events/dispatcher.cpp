#include "events/dispatcher.hpp"

#include <algorithm>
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

template <class F>
void Dispatcher::forEachListenerOf(Source source, F&& visit) {
  auto next = listeners_.lower_bound(ListenerKey{source});
  for (; next != listeners_.end() && next->first.source == source; ++next) visit(*next->second);
}

Subscription Dispatcher::subscribe(Source source, Callback callback) {
  const ListenerKey key{source, callback.kind, ++serial_};
  const std::uint64_t firstBatch = busy_ ? queue_.newestBatch() + 1 : 0;
  auto listener = makeShared<Listener>(Listener{std::move(callback), key, this, firstBatch});
  listeners_.emplace(key, listener);
  ++counts_[static_cast<std::size_t>(key.kind)];
  return Subscription(listener);
}

void Dispatcher::disconnect(Listener& listener) {
  markDisconnected(listener);
  destroyDisconnected();
}

void Dispatcher::disconnectAll() {
  for (const auto& entry : listeners_) markDisconnected(*entry.second);
  retired_.clear();
  destroyDisconnected();
}

void Dispatcher::retire(Source source) {
  const auto first = listeners_.lower_bound(ListenerKey{source});
  if (first != listeners_.end() && first->first.source == source)
    retired_.push_back({source, queue_.newestBatch() + 1});
}

void Dispatcher::followRestore(std::span<const Source> revived) {
  cursor_ = {.batch = queue_.newestBatch() + 1};
  for (Retired& retired : retired_) retired.lastBatch = 0;
  std::erase_if(retired_, [revived](const Retired& retired) {
    return std::ranges::binary_search(revived, retired.source);
  });
  for (std::size_t index = 0; index < revived.size() && dormantCount_ > 0; ++index)
    forEachListenerOf(revived[index], [this](Listener& listener) { setDormant(listener, false); });
  stopRetired();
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
  stopRetired();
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

// A listener that subscribes meanwhile is met too, and passed over for its `firstBatch`.
void Dispatcher::deliver(Source source, Delivery delivery, const void* event) {
  const auto kind = static_cast<EventKind>(delivery.kind);
  auto next = listeners_.lower_bound(ListenerKey{source, kind});
  for (; next != listeners_.end() && next->first.source == source && next->first.kind == kind;
       ++next) {
    const Listener& listener = *next->second;
    delivery.listener = listener.key.serial;
    if (!listener.listens() || listener.firstBatch > delivery.batch || delivery <= cursor_)
      continue;
    cursor_ = delivery;
    listener.callback.call(listener.callback.callable.get(), event);
  }
}

void Dispatcher::setDormant(Listener& listener, bool dormant) {
  if (listener.owner == nullptr || std::exchange(listener.dormant, dormant) == dormant) return;
  std::size_t& listening = counts_[static_cast<std::size_t>(listener.key.kind)];
  --(dormant ? listening : dormantCount_);
  ++(dormant ? dormantCount_ : listening);
}

void Dispatcher::markDisconnected(Listener& listener) {
  if (std::exchange(listener.owner, nullptr) == nullptr) return;
  --(listener.dormant ? dormantCount_ : counts_[static_cast<std::size_t>(listener.key.kind)]);
  disconnected_.push_back(listener.key);
}

// Their destructors wait for the next dispatch, since they may run any of the game's code.
void Dispatcher::disconnectEach(Source source) {
  forEachListenerOf(source, [this](Listener& listener) { markDisconnected(listener); });
}

void Dispatcher::stopRetired() {
  std::erase_if(retired_, [this](const Retired& retired) {
    if (retired.lastBatch >= cursor_.batch) return false;
    forEachListenerOf(retired.source, [this](Listener& listener) {
      if (listener.held) return setDormant(listener, true);
      markDisconnected(listener);
    });
    return true;
  });
}

// The destructor of a captured value may subscribe or disconnect, so each listener is taken out of
// the map before it is destroyed.
void Dispatcher::destroyDisconnected() {
  if (busy_) return;
  const ScopedValue releasing(busy_, true);
  while (!disconnected_.empty()) {
    const Listeners::node_type taken = listeners_.extract(disconnected_.back());
    disconnected_.pop_back();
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

void Subscription::detach() {
  const auto listener = std::exchange(listener_, {}).lock();
  if (!listener) return;
  listener->held = false;
  if (listener->dormant && listener->owner != nullptr) listener->owner->disconnect(*listener);
}

bool Subscription::connected() const {
  const auto listener = listener_.lock();
  return listener && listener->listens();
}

}  // namespace keel
