// Results go to standard output and everything else to standard error, so the two never mix.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "keel/result.hpp"

namespace keel::cli {

enum class Exit { Success = 0, FailedCheck = 1, BadInput = 2 };

/// With each control character spelled out, so that a name cannot drive the terminal.
std::string printable(std::string_view text);

/// One line on standard error: `keel: <label>: <message>`.
void tell(std::string_view label, std::string_view message);

/// With the file's name at the start of its message.
Error inFile(const std::string& file, const Error& error);

/// Tells the error, as bad input.
Exit refuse(const Error& error);

/// Writes a command's result, and says so if it could not.
Exit deliver(std::string_view text);

/// A line on standard error that appears once a run has proved long, and only on a terminal.
class Progress {
 public:
  explicit Progress(std::uint64_t steps);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void update(std::uint64_t done);

  /// Makes way for other output, until the next update.
  void clear();

  double elapsedSeconds() const;

 private:
  std::uint64_t steps_;
  bool onTerminal_;
  std::chrono::steady_clock::time_point start_;
  double nextDraw_;
  std::size_t drawn_{};  // the width of the line on screen
};

}  // namespace keel::cli
