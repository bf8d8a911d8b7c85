// Delivers errors and warnings to the game's diagnostic sink.
//
// Warnings wait until the call that raised them has finished, so the sink always sees a whole
// world. What has been warned of is not part of the simulation, and is not rolled back.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "keel/capabilities.hpp"
#include "keel/result.hpp"
#include "support/map.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// The warnings that a world gives at most once.
enum class Warning { FarCoordinate, TinyCollider, HugeCollider, ClampedSpeed, ClampedSpin };

class Diagnostics {
 public:
  using Sink = std::function<void(const Diagnostic&)>;

  void setSink(Sink sink);

  /// `send` and `report` call the sink at once, and are safe on several threads.
  void send(const Diagnostic& diagnostic) const;
  void report(const Error& error, BodyId body = {}) const;

  // Each `first` returns true only the first time that it is called with those arguments.
  bool first(Warning warning);
  bool first(Tuning value);
  bool first(BodyId body, std::string_view topic);  ///< `topic` is a literal.

  void forget(BodyId body);

  void queue(Severity severity, ErrorCode code, std::string message, BodyId body = {});

  void flush() {
    if (!queued_.empty()) sendQueued();
  }

  bool inSink() const { return inSink_; }

 private:
  struct Queued {
    Severity severity{};
    Error error;
    BodyId body;
  };

  void sendQueued();

  Sink sink_;
  std::shared_ptr<std::recursive_mutex> sinkMutex_;  // shared with every world that shares the sink
  mutable bool inSink_{};
  Vector<Queued> queued_;
  EnumSet<Warning> warnings_;
  EnumSet<Tuning> unapplied_;
  Set<std::pair<BodyId, std::string_view>> topics_;
};

}  // namespace keel::detail
