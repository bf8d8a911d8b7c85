#include "modules/io/files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>

#if __has_include(<unistd.h>)
#include <fcntl.h>
#include <unistd.h>
#include <cstdio>
#endif

namespace keel::io::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kChunkBytes = std::size_t{1} << 16;

std::error_code lastError() { return {errno, std::generic_category()}; }

// Creates a partial file under an unused name. An existing one is another writer's, or all that is
// left of a crash.
fs::path claimPartial(const fs::path& target) {
  for (int number = 1;; ++number) {
    fs::path partial = fs::path(target) +=
        number == 1 ? ".partial" : fmt::format(".partial.{}", number);
    std::FILE* made = std::fopen(partial.string().c_str(), "wbx");
    if (made != nullptr) std::fclose(made);
    if (made != nullptr || errno != EEXIST) return partial;
  }
}

// Without this flush, a power cut could keep the rename and lose the contents.
void flushToDisk([[maybe_unused]] const fs::path& file) {
#if __has_include(<unistd.h>)
  if (const int descriptor = ::open(file.c_str(), O_RDONLY); descriptor >= 0) {
    ::fsync(descriptor);
    ::close(descriptor);
  }
#endif
}

}  // namespace

Error inFile(const fs::path& file, const Error& error) {
  const std::u8string name = file.u8string();
  return {error.code, std::string(name.begin(), name.end()) + ": " + error.message};
}

Error tooLarge(const char* what, std::uintmax_t most) {
  return {ErrorCode::LimitExceeded, fmt::format("the {} passes the limit of {} bytes", what, most)};
}

// A pipe has no size to ask for, so the limit is checked while reading too.
Result<std::string> readFile(const fs::path& file, std::uintmax_t most, const char* what) {
  std::error_code sizeUnknown;
  const std::uintmax_t size = fs::file_size(file, sizeUnknown);
  bool fits = sizeUnknown || size <= most;

  std::ifstream stream(file, std::ios::binary);
  std::string bytes;
  while (fits && stream) {
    const std::size_t held = bytes.size();
    bytes.resize(held + kChunkBytes);
    stream.read(bytes.data() + held, kChunkBytes);
    bytes.resize(held + static_cast<std::size_t>(stream.gcount()));
    fits = bytes.size() <= most;
  }
  if (!fits) return tooLarge(what, most);
  if (stream.bad() || !stream.eof()) {
    return Error{ErrorCode::InvalidArgument, "cannot be read: " + lastError().message()};
  }
  return bytes;
}

Replacement::Replacement(const fs::path& file) : named_(file), target_(file) {
  std::error_code ignored;
  const fs::file_status existing = fs::status(file, ignored);
  if (fs::is_regular_file(existing)) target_ = fs::canonical(file, ignored);  // Follows any link.
  if (!file.empty() && (fs::is_regular_file(existing) || !fs::exists(existing))) {
    partial_ = claimPartial(target_);
  }
  stream_.open(partial_.empty() ? target_ : partial_, std::ios::binary);
  if (!stream_) noteFailure(lastError());
  if (fs::is_regular_file(existing)) fs::permissions(partial_, existing.permissions(), ignored);
}

Replacement::~Replacement() {
  stream_.close();
  std::error_code ignored;
  if (!partial_.empty()) fs::remove(partial_, ignored);
}

void Replacement::noteFailure(std::error_code cause) {
  if (failure_) return;
  failure_ = inFile(named_, {ErrorCode::InvalidArgument, "cannot be written: " + cause.message()});
}

void Replacement::append(std::span<const std::byte> bytes) {
  stream_.write(reinterpret_cast<const char*>(bytes.data()),
                static_cast<std::streamsize>(bytes.size()));
  if (!stream_.flush()) noteFailure(lastError());
}

Result<> Replacement::status() const { return failure_ ? Result<>(*failure_) : Result<>(); }

Result<> Replacement::commit() {
  stream_.close();
  if (!stream_) noteFailure(lastError());
  if (failure_ || partial_.empty()) return status();
  flushToDisk(partial_);
  std::error_code cause;
  fs::rename(partial_, target_, cause);
  if (cause) noteFailure(cause);
  if (!cause) partial_.clear();
  return status();
}

}  // namespace keel::io::detail
