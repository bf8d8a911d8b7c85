// What the panel remembers of recent steps: their times, and its two logs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "keel/imgui/tuning_panel.hpp"

namespace keel::detail::panel {

struct LogLine {
  std::string text;
  BodyId body{};
  bool isError{};
  int repeats{1};
};

/// The latest lines, oldest first.
struct Log {
  static constexpr std::size_t kMaxLines = 500;

  void add(LogLine line);

  std::deque<LogLine> lines;
};

/// A log with a mutex, because queries on other threads may report too.
struct DiagnosticLog {
  std::mutex mutex;
  Log log;
};

struct Monitor {
  static constexpr std::size_t kMaxSamples = 240;

  void noteStep(PhysicsWorld& world);

  /// Returns the world's checksum, or nothing if it is not known for the current state. Computing
  /// it reads every body, so in a large world that is done only if `asked`.
  std::optional<std::uint32_t> checksum(const PhysicsWorld& world, bool asked);

  std::vector<float> stepMilliseconds;  ///< Plot samples, oldest first.
  StepTimes smoothed;
  Log events;

 private:
  std::optional<std::uint64_t> hashAtChecksum_;
  std::uint32_t checksum_{};
};

}  // namespace keel::detail::panel
