#include "programs/cli/console.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cmath>
#include <cstdio>
#include <system_error>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace keel::cli {
namespace {

constexpr double kQuietSeconds = 1;
constexpr double kRedrawSeconds = 0.2;

bool errorsGoToTerminal() {
#ifdef _WIN32
  return _isatty(_fileno(stderr)) != 0;
#else
  return isatty(STDERR_FILENO) != 0;
#endif
}

bool write(std::FILE* stream, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
         std::fflush(stream) == 0;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);

    // UTF-8 encodes a C1 control character as 0xc2 and then its code.
    const bool upperControl = code >= 0x80 && code < 0xa0 && escaped.ends_with('\xc2');
    if (upperControl) escaped.pop_back();
    if (upperControl || code < 0x20 || code == 0x7f) {
      escaped += fmt::format("\\u{:04x}", code);
    } else {
      escaped += letter;
    }
  }
  return escaped;
}

void reportError(std::string_view label, std::string_view message) {
  write(stderr, fmt::format("keel: {}: {}\n", label, printable(message)));
}

Error inFile(const std::string& file, const Error& error) {
  return file.empty() ? error : Error{error.code, file + ": " + error.message};
}

Exit refuse(const Error& error) {
  reportError("error", error.message);
  return Exit::BadInput;
}

Exit deliver(std::string_view text) {
  if (write(stdout, text)) return Exit::Success;
  reportError("error", "the result cannot be written: " + std::generic_category().message(errno));
  return Exit::FailedCheck;
}

Progress::Progress(std::uint64_t steps)
    : steps_(steps),
      onTerminal_(errorsGoToTerminal()),
      start_(std::chrono::steady_clock::now()),
      nextDraw_(kQuietSeconds) {}

double Progress::elapsedSeconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Progress::update(std::uint64_t done) {
  if (!onTerminal_) return;
  const double elapsed = elapsedSeconds();
  if (elapsed < nextDraw_) return;
  nextDraw_ = elapsed + kRedrawSeconds;

  const double fraction = static_cast<double>(done) / static_cast<double>(steps_);
  const std::string line =
      fmt::format("step {} of {} ({:.0f}%), about {:.0f} s left", done, steps_,
                  std::floor(fraction * 100), std::ceil(elapsed / fraction - elapsed));
  clear();
  write(stderr, line);
  drawn_ = line.size();
}

void Progress::clear() {
  if (drawn_ > 0) write(stderr, fmt::format("\r{:{}}\r", "", drawn_));
  drawn_ = 0;
}

}  // namespace keel::cli
