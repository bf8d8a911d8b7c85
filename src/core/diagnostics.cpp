#include "core/diagnostics.hpp"

#include <cstdio>
#include <mutex>

#include "support/scoped_value.hpp"

namespace keel::detail {
namespace {

template <class Enum>
bool insertNew(EnumSet<Enum>& set, Enum member) {
  if (set.contains(member)) return false;
  set.insert(member);
  return true;
}

}  // namespace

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

// What the sink itself causes goes to standard error, or it would never return.
void Diagnostics::send(const Diagnostic& diagnostic) const {
  static std::recursive_mutex mutex;  // of all worlds, since they may share a sink
  const std::lock_guard lock(mutex);
  if (sink_ && !inSink_) {
    const ScopedValue calling(inSink_, true);
    sink_(diagnostic);
    return;
  }
  std::fprintf(stderr, "keel: %s: %.*s\n",
               diagnostic.severity == Severity::Error ? "error" : "warning",
               static_cast<int>(diagnostic.message.size()), diagnostic.message.data());
}

}  // namespace keel::detail
