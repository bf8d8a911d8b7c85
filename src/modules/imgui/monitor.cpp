#include "monitor.hpp"

#include <algorithm>
#include <utility>

#include "object_list.hpp"

namespace keel::detail::panel {
namespace {

// Logs the first few events of one kind. A pile makes thousands in a step, which nobody could read.
template <class Event>
void logEvents(PhysicsWorld& world, Log& log, const char* verb) {
  constexpr std::size_t kMaxPerKind = 8;
  const std::span<const Event> events = world.events<Event>();
  const auto add = [&](const std::string& text, BodyId body) {
    log.add({std::to_string(world.stepCount()) + "  " + text, body});
  };
  const auto named = [&world](BodyId body) { return labelOf(world, {.body = body}); };
  for (const Event& event : events.first(std::min(events.size(), kMaxPerKind))) {
    if constexpr (requires { event.a; }) {
      add(named(event.b.body) + " " + verb + " " + named(event.a.body), event.b.body);
    } else if constexpr (requires { event.sensor; }) {
      add(named(event.other.body) + " " + verb + " " + named(event.sensor.body), event.other.body);
    } else if constexpr (requires { event.joint; }) {
      add("joint #" + std::to_string(serialOf(event.joint)) + " " + verb, {});
    } else {
      add(named(event.body) + " " + verb, event.body);
    }
  }
  if (events.size() > kMaxPerKind)
    add("and " + std::to_string(events.size() - kMaxPerKind) + " more like that", {});
}

}  // namespace

void Log::add(LogLine line) {
  if (!lines.empty() && lines.back().text == line.text) {
    ++lines.back().repeats;
    return;
  }
  if (lines.size() == kMaxLines) lines.pop_front();
  lines.push_back(std::move(line));
}

void Monitor::noteStep(PhysicsWorld& world) {
  const StepTimes times = world.statistics().lastStep;
  if (stepMilliseconds.size() == kMaxSamples) stepMilliseconds.erase(stepMilliseconds.begin());
  stepMilliseconds.push_back(static_cast<float>(1000 * times.total()));
  for (std::size_t index = 0; index < kStepPhaseCount; ++index) {
    const auto phase = static_cast<StepPhase>(index);
    smoothed[phase] += (times[phase] - smoothed[phase]) * (stepMilliseconds.size() < 3 ? 1 : 0.05);
  }

  logEvents<CollisionEnd>(world, events, "leaves");
  logEvents<TriggerExit>(world, events, "exits");
  logEvents<CollisionStart>(world, events, "hits");
  logEvents<TriggerEnter>(world, events, "enters");
  logEvents<BodyWake>(world, events, "wakes");
  logEvents<BodySleep>(world, events, "sleeps");
  logEvents<JointBreak>(world, events, "breaks");
  logEvents<FellOutOfWorld>(world, events, "falls out of the world");
  logEvents<Crushed>(world, events, "is crushed");
  logEvents<WaterExit>(world, events, "leaves the water");
  logEvents<WaterEnter>(world, events, "enters the water");
}

std::optional<std::uint32_t> Monitor::checksum(const PhysicsWorld& world, bool asked) {
  constexpr std::size_t kMaxBodies = 2000;
  const std::uint64_t hash = world.stateHash();
  if (hash != hashAtChecksum_ && (asked || world.bodyCount() <= kMaxBodies)) {
    hashAtChecksum_ = hash;
    checksum_ = world.checksum();
  }
  return hash == hashAtChecksum_ ? std::optional(checksum_) : std::nullopt;
}

}  // namespace keel::detail::panel
