#ifdef _WIN32

#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <sys/stat.h>
#include <windows.h>

#include <algorithm>

#include "keel/io/path.hpp"
#include "modules/io/system.hpp"

namespace keel::io {

namespace fs = std::filesystem;

// The standard library would throw on text that is not UTF-8. Here each bad byte becomes a question
// mark, which no file's name can hold, so that it is the use of the name that fails.
fs::path Path::fromUtf8(std::string_view name) {
  std::wstring wide(name.size(), L'\0');
  const auto convert = [&, size = static_cast<int>(name.size())](DWORD flags) {
    return MultiByteToWideChar(CP_UTF8, flags, name.data(), size, wide.data(), size);
  };
  const bool valid = convert(MB_ERR_INVALID_CHARS) > 0;
  wide.resize(static_cast<std::size_t>(convert(0)));
  if (!valid) std::ranges::replace(wide, L'\xfffd', L'?');
  return wide;
}

std::string Path::text() const {
  const std::wstring& wide = path_.native();
  std::string name(3 * wide.size(), '\0');
  const int size =
      WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), name.data(),
                          static_cast<int>(name.size()), nullptr, nullptr);
  name.resize(static_cast<std::size_t>(size));
  return name;
}

// Only the newer of Windows's two C libraries has an exclusive mode for `fopen`.
std::FILE* detail::createFile(const fs::path& file, IfExists ifExists) {
  const int mode = _O_WRONLY | _O_BINARY | _O_CREAT | _O_NOINHERIT |
                   (ifExists == IfExists::Fail ? _O_EXCL : _O_TRUNC);
  const int descriptor = _wsopen(file.c_str(), mode, _SH_DENYNO, _S_IREAD | _S_IWRITE);
  return descriptor < 0 ? nullptr : _fdopen(descriptor, "wb");
}

bool detail::flushToDisk(std::FILE* stream) { return _commit(_fileno(stream)) == 0; }

// A file inherits its folder's access. Marked read-only, a partial file could not be removed.
void detail::inheritAccess(const fs::path& /*file*/, fs::perms /*access*/) {}

// A virus scanner or an indexer opens a new file for a moment, and Windows then refuses to move it.
std::error_code detail::renameOver(const fs::path& from, const fs::path& to) {
  constexpr DWORD kLongestWait = 256;  // milliseconds
  for (DWORD wait = 1;; wait *= 2) {
    if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
      return {};
    const DWORD cause = GetLastError();
    const bool inUse = cause == ERROR_ACCESS_DENIED || cause == ERROR_SHARING_VIOLATION;
    if (!inUse || wait > kLongestWait) return {static_cast<int>(cause), std::system_category()};
    Sleep(wait);
  }
}

}  // namespace keel::io

#endif
