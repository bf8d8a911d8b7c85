// How a benchmark is registered and reports, and the table that shows its medians.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace keel::bench {

struct Target {
  double bound{};
  bool isLeast{};
};

inline Target atMost(double bound) { return {bound}; }
inline Target atLeast(double bound) { return {bound, true}; }

/// What one repetition found.
class Figures {
 public:
  Figures(benchmark::State& state, const std::string& name) : state_(state), name_(name) {}

  void add(const std::string& figure, double value, std::optional<Target> target = {});

  /// The figures mean nothing, and the program will exit with 1. A missed target is not this.
  void fail(const std::string& reason);

 private:
  benchmark::State& state_;
  const std::string& name_;
};

/// `measure` is one whole repetition, and does its own timing. With no `repetitions`, the command
/// line says.
void addBenchmark(const std::string& name, std::function<void(Figures&)> measure,
                  int repetitions = 0);

std::unique_ptr<benchmark::BenchmarkReporter> makeTable();
bool anyFailed();

}  // namespace keel::bench
