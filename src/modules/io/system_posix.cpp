#include <unistd.h>

#include <cerrno>

#include "keel/io/path.hpp"
#include "modules/io/system.hpp"

namespace keel::io {

namespace fs = std::filesystem;

fs::path Path::fromUtf8(std::string_view name) { return name; }

std::string Path::text() const { return path_.native(); }

std::FILE* detail::createFile(const fs::path& file, IfExists ifExists) {
  return std::fopen(file.c_str(), ifExists == IfExists::Fail ? "wbx" : "wb");
}

bool detail::flushToDisk(std::FILE* stream) {
  return ::fsync(::fileno(stream)) == 0 || errno == EINVAL || errno == ENOTSUP;
}

void detail::inheritAccess(const fs::path& file, fs::perms access) {
  std::error_code ignored;
  fs::permissions(file, access, ignored);
}

std::error_code detail::renameOver(const fs::path& from, const fs::path& to) {
  std::error_code cause;
  fs::rename(from, to, cause);
  return cause;
}

}  // namespace keel::io
