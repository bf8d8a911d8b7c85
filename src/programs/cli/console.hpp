// Results go to standard output and everything else to standard error, so the two never mix.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "keel/result.hpp"

namespace keel::cli {

enum class Exit { Success = 0, FailedCheck = 1, BadInput = 2 };

/// Returns the text with each control character escaped, so that a name cannot drive the terminal.
std::string printable(std::string_view text);

/// Writes one line to standard error: `keel: <label>: <message>`.
void reportError(std::string_view label, std::string_view message);

/// Returns `error` with the file's name at the start of its message.
Error inFile(const std::string& file, const Error& error);

/// Prints the error, and returns `Exit::BadInput`.
Exit refuse(const Error& error);

/// Writes a command's result to standard output, and reports an error if it cannot.
Exit deliver(std::string_view text);

/// A progress line on standard error, which appears only on a terminal and once a run has proved
/// long.
class Progress {
 public:
  explicit Progress(std::uint64_t steps);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void update(std::uint64_t done);

  /// Erases the line to make way for other output, until the next update.
  void clear();

  double elapsedSeconds() const;

 private:
  std::uint64_t steps_;
  bool onTerminal_;
  std::chrono::steady_clock::time_point start_;
  double nextDraw_;
  std::size_t drawn_{};  // The width of the line on screen.
};

}  // namespace keel::cli
