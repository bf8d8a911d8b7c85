#include "core/diagnostics.hpp"

#include <cstdio>
#include <map>
#include <typeindex>

#include "support/scoped_value.hpp"

namespace keel::detail {
namespace {

template <class Enum>
bool insertNew(EnumSet<Enum>& set, Enum member) {
  if (set.contains(member)) return false;
  set.insert(member);
  return true;
}

// Worlds that share a sink share a mutex. A std::function cannot be compared, so two sinks count as
// one if they hold the same function, or objects of the same lambda or class. Without RTTI, all do.
// All sinks count as one with libc++ too, where asking for the type would crash on a function from
// a game that was built without RTTI.
std::shared_ptr<std::recursive_mutex> mutexFor([[maybe_unused]] const Diagnostics::Sink& sink) {
  using Function = void (*)(const Diagnostic&);
#if (defined(__cpp_rtti) || defined(_CPPRTTI)) && !defined(_LIBCPP_VERSION)
  const auto* function = sink.target<Function>();
  const std::pair key{std::type_index(sink.target_type()),
                      reinterpret_cast<std::uintptr_t>(function != nullptr ? *function : nullptr)};
#else
  const Function key = nullptr;
#endif
  struct Registry {
    std::mutex guard;
    std::map<decltype(key), std::weak_ptr<std::recursive_mutex>> mutexes;
  };
  static auto* const registry = new Registry;  // never destroyed: a static world may come later
  const std::lock_guard lock(registry->guard);
  std::erase_if(registry->mutexes, [](const auto& entry) { return entry.second.expired(); });
  auto mutex = registry->mutexes[key].lock();
  if (!mutex) registry->mutexes[key] = mutex = std::make_shared<std::recursive_mutex>();
  return mutex;
}

}  // namespace

void Diagnostics::setSink(Sink sink) {
  sink_ = std::move(sink);
  if (sink_) sinkMutex_ = mutexFor(sink_);
}

void Diagnostics::report(const Error& error, BodyId body) const {
  send({Severity::Error, error.code, error.message, body});
}

bool Diagnostics::first(Warning warning) { return insertNew(warnings_, warning); }

bool Diagnostics::first(Tuning value) { return insertNew(unapplied_, value); }

bool Diagnostics::first(BodyId body, std::string_view topic) {
  return topics_.emplace(body, topic).second;
}

void Diagnostics::forget(BodyId body) {
  auto topic = topics_.lower_bound({body, {}});
  while (topic != topics_.end() && topic->first == body) topic = topics_.erase(topic);
}

void Diagnostics::queue(Severity severity, ErrorCode code, std::string message, BodyId body) {
  queued_.push_back({severity, {code, std::move(message)}, body});
}

void Diagnostics::sendQueued() {
  for (const Queued& item : std::exchange(queued_, {})) {
    send({item.severity, item.error.code, item.error.message, item.body});
  }
}

// A diagnostic that the sink itself causes goes to standard error, or the sink would recurse for
// ever.
void Diagnostics::send(const Diagnostic& diagnostic) const {
  if (sink_) {
    const std::lock_guard lock(*sinkMutex_);
    if (!inSink_) {
      const ScopedValue calling(inSink_, true);
      return sink_(diagnostic);
    }
  }
  std::fprintf(stderr, "keel: %s: %.*s\n",
               diagnostic.severity == Severity::Error ? "error" : "warning",
               static_cast<int>(diagnostic.message.size()), diagnostic.message.data());
}

}  // namespace keel::detail
