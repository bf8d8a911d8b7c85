#include "modules/io/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "keel/io/path.hpp"
#include "modules/io/system.hpp"

namespace keel::io::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kChunkBytes = std::size_t{1} << 16;

std::error_code lastError() { return {errno, std::generic_category()}; }

// Creates a partial file under an unused name, which it puts in `partial`. An existing one is
// another writer's, or all that is left of a crash.
std::FILE* claimPartial(const fs::path& target, fs::path& partial) {
  for (int number = 1;; ++number) {
    const fs::path name = fs::path(target) +=
        number == 1 ? ".partial" : fmt::format(".partial.{}", number);
    std::FILE* made = createFile(name, IfExists::Fail);
    if (made != nullptr) partial = name;
    if (made != nullptr || errno != EEXIST) return made;
  }
}

}  // namespace

Error inFile(const fs::path& file, const Error& error) {
  return {error.code, Path(file).text() + ": " + error.message};
}

Error tooLarge(const char* what, std::uintmax_t most) {
  return {ErrorCode::LimitExceeded, fmt::format("the {} passes the limit of {} bytes", what, most)};
}

Error unreadable() {
  return {ErrorCode::InvalidArgument, "cannot be read: " + lastError().message()};
}

std::optional<std::uintmax_t> sizeOfFile(const fs::path& file) {
  std::error_code unknown;
  const std::uintmax_t size = fs::file_size(file, unknown);
  return unknown ? std::nullopt : std::optional(size);
}

NamedFile findNamedFile(const fs::path& folder, std::string name) {
  std::ranges::replace(name, '\\', '/');  // as some Windows tools write it
  std::error_code cause;
  const fs::path from = fs::canonical(folder, cause);
  const fs::path file = cause ? fs::path() : fs::weakly_canonical(from / Path(name).get(), cause);
  if (cause) return {};
  return {file,
          std::mismatch(from.begin(), from.end(), file.begin(), file.end()).first != from.end(),
          fs::is_regular_file(file, cause)};
}

fs::path folderOf(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

// A pipe has no size to ask for, so the limit is checked while reading too.
Result<std::string> readFile(const fs::path& file, std::uintmax_t most, const char* what,
                             FileContents contents) {
  most = std::min<std::uintmax_t>(most, std::string().max_size() - kChunkBytes);
  bool fits = sizeOfFile(file).value_or(0) <= most;

  std::ifstream stream(file, std::ios::binary);
  std::string bytes;
  while (fits && stream) {
    const std::size_t held = bytes.size();
    bytes.resize(held + kChunkBytes);
    stream.read(bytes.data() + held, kChunkBytes);
    bytes.resize(held + static_cast<std::size_t>(stream.gcount()));
    fits = bytes.size() <= most;
    if (contents == FileContents::Text && bytes.find('\0', held) != std::string::npos) return bytes;
  }
  if (!fits) return tooLarge(what, most);
  if (stream.bad() || !stream.eof()) return unreadable();
  return bytes;
}

Replacement::Replacement(const fs::path& file) : named_(file), target_(file) {
  std::error_code ignored;
  const fs::file_status existing = fs::status(file, ignored);
  if (fs::is_regular_file(existing)) target_ = fs::canonical(file, ignored);  // Follows any link.
  const bool canReplace = !file.empty() && (fs::is_regular_file(existing) || !fs::exists(existing));
  stream_ = canReplace ? claimPartial(target_, partial_) : createFile(target_, IfExists::Overwrite);
  if (stream_ == nullptr) {
    noteFailure(lastError());
    return;
  }

  // A buffer could hold on to part of a failed write, and add it to the file on closing.
  std::setvbuf(stream_, nullptr, _IONBF, 0);
  if (fs::is_regular_file(existing)) inheritAccess(partial_, existing.permissions());
}

Replacement::~Replacement() {
  if (stream_ != nullptr) std::fclose(stream_);
  std::error_code ignored;
  if (!partial_.empty() && !keep_) fs::remove(partial_, ignored);
}

void Replacement::noteFailure(std::error_code cause) {
  if (failure_) return;
  std::string message = "cannot be written: " + cause.message();
  if (keep_ && !partial_.empty())
    message += "; what was written is kept in " + Path(partial_).text();
  failure_ = inFile(named_, {ErrorCode::InvalidArgument, message});
}

Result<> Replacement::append(std::span<const std::byte> bytes) {
  if (!failure_ && !bytes.empty() &&
      std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) {
    noteFailure(lastError());
  }
  return status();
}

Result<> Replacement::status() const { return failure_ ? Result<>(*failure_) : Result<>(); }

Result<> Replacement::commit() {
  if (stream_ == nullptr) return status();

  // Without this flush, a power cut could keep the rename and lose the contents. It is also where a
  // network or delayed-allocation file system first reports that the disk is full.
  if (!partial_.empty() && !flushToDisk(stream_)) noteFailure(lastError());
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) noteFailure(lastError());
  if (failure_ || partial_.empty()) return status();
  const std::error_code cause = renameOver(partial_, target_);
  if (cause) noteFailure(cause);
  if (!cause) partial_.clear();
  return status();
}

Result<> replaceFile(const std::filesystem::path& file, std::span<const std::byte> bytes) {
  Replacement replacement(file);
  replacement.append(bytes);
  return replacement.commit();
}

}  // namespace keel::io::detail
