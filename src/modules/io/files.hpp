// Reading a whole file within a limit, and replacing one atomically.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <string>

#include "keel/result.hpp"

namespace keel::io::detail {

/// With the path at the start of its message.
Error inFile(const std::filesystem::path& file, const Error& error);

/// `what` is the file's kind.
Error tooLarge(const char* what, std::uintmax_t most);

Result<std::string> readFile(const std::filesystem::path& file, std::uintmax_t most,
                             const char* what);

/// Writes beside the file, and renames over it. What is not a regular file, such as a pipe, is
/// written to as it is.
class Replacement {
 public:
  explicit Replacement(const std::filesystem::path& file);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;

  /// Removes what was written, unless it was committed.
  ~Replacement();

  /// At once, so that it outlives a crash of the program.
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
