// Reading a whole file within a limit, and replacing one atomically.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "keel/result.hpp"

namespace keel::io::detail {

/// Returns `error` with the file's path at the start of its message.
Error inFile(const std::filesystem::path& file, const Error& error);

/// Returns the error for a file of more than `most` bytes. `what` is the file's kind.
Error tooLarge(const char* what, std::uintmax_t most);

/// Returns the error for a read that has just failed.
Error unreadable();

/// Returns the size of a regular file, and nothing for a pipe or a file that is not there.
std::optional<std::uintmax_t> sizeOfFile(const std::filesystem::path& file);

/// Where a name in a file leads, once links are followed.
struct NamedFile {
  std::filesystem::path path{};
  bool isOutside{};  ///< The path leaves the folder.
  bool exists{};     ///< There is a regular file at the path.
};

NamedFile findNamedFile(const std::filesystem::path& folder, std::string name);

/// Returns the folder that a file is in, which is never empty.
std::filesystem::path folderOf(const std::filesystem::path& file);

/// Text is read only until a zero byte shows that it is not text.
enum class FileContents { Binary, Text };

Result<std::string> readFile(const std::filesystem::path& file, std::uintmax_t most,
                             const char* what, FileContents contents = FileContents::Binary);

/// Replaces a file atomically, by writing beside it and renaming over it. Anything but a regular
/// file, such as a pipe, is written to directly.
class Replacement {
 public:
  explicit Replacement(const std::filesystem::path& file);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;

  /// Removes what was written, unless it was committed or `keepOnFailure` was called.
  ~Replacement();

  /// Marks what has been written as useful by itself. A later failure leaves it under its partial
  /// name, and says so.
  void keepOnFailure() { keep_ = true; }

  /// Hands the bytes to the operating system, so that they survive a crash of the program. After a
  /// failure nothing more is written, so the file is always a prefix of what was appended.
  Result<> append(std::span<const std::byte> bytes);

  /// The first failure so far.
  Result<> status() const;
  Result<> commit();

 private:
  void noteFailure(std::error_code cause);

  std::filesystem::path named_, target_, partial_;
  std::FILE* stream_{};
  bool keep_{};
  std::optional<Error> failure_;
};

/// Replaces a file atomically, in one piece.
Result<> replaceFile(const std::filesystem::path& file, std::span<const std::byte> bytes);
inline Result<> replaceFile(const std::filesystem::path& file, std::string_view text) {
  return replaceFile(file, std::as_bytes(std::span(text)));
}

}  // namespace keel::io::detail
