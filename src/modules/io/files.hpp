// Reading a whole file within a limit, and replacing one atomically.
#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <string>

#include "keel/result.hpp"

namespace keel::io::detail {

/// Returns `error` with the file's path at the start of its message.
Error inFile(const std::filesystem::path& file, const Error& error);

/// Returns the error for a file of more than `most` bytes. `what` is the file's kind.
Error tooLarge(const char* what, std::uintmax_t most);

Result<std::string> readFile(const std::filesystem::path& file, std::uintmax_t most,
                             const char* what);

/// Replaces a file atomically, by writing beside it and renaming over it. Anything but a regular
/// file, such as a pipe, is written to directly.
class Replacement {
 public:
  explicit Replacement(const std::filesystem::path& file);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;

  /// Removes what was written, unless it was committed.
  ~Replacement();

  /// Writes and flushes the bytes, so that they survive a crash of the program.
  void append(std::span<const std::byte> bytes);

  /// The first failure so far.
  Result<> status() const;
  Result<> commit();

 private:
  void noteFailure(std::error_code cause);

  std::filesystem::path named_, target_, partial_;
  std::ofstream stream_;
  std::optional<Error> failure_;
};

}  // namespace keel::io::detail
