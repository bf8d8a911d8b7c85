#include "io/gltf/buffer_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <system_error>

namespace keel::io::detail::gltf {
namespace {

namespace fs = std::filesystem;

bool isWithin(const fs::path& folder, const fs::path& file) {
  return std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first ==
         folder.end();
}

void refuseShort(Value buffer, std::uintmax_t held) {
  buffer["byteLength"].mustBe(fmt::format("at most {}, the bytes that are there", held));
}

}  // namespace

std::pair<std::string, std::size_t> BufferFiles::expect(Value buffer) {
  const Value declared = buffer.required("byteLength");
  const std::size_t length = declared.whole().value_or(1);
  if (length == 0) declared.mustBe("at least 1");
  bytes_ += length;
  if (bytes_ > options_.limits.maxBytes) {
    declared.refuse(
        fmt::format("takes the buffers past the limit of {} bytes", options_.limits.maxBytes),
        ErrorCode::LimitExceeded);
  }

  const bool own = count_++ == 0 && binary_ && !buffer["uri"];
  const std::string_view uri = own ? "own" : buffer.required("uri").text();
  if (uri.empty()) buffer["uri"].mustBe("a path or a data URI");
  if (uri.starts_with("data:")) {
    // tinygltf knows only some media types, and refuses bytes to spare.
    constexpr std::string_view kMark = ";base64,";
    const std::size_t mark = uri.find(kMark);
    if (mark == std::string_view::npos) buffer["uri"].mustBe("in base64");
    const std::string_view digits =
        mark == std::string_view::npos ? "" : uri.substr(mark + kMark.size());
    const std::size_t held = (digits.find_last_not_of('=') + 1) * 3 / 4;
    if (held < length) refuseShort(buffer, held);
    return {"data:application/octet-stream;base64," + std::string(digits), held};
  }

  // tinygltf would decode a plus sign as a space.
  expected_.push_back({buffer, length});
  std::string escaped;
  for (const char letter : uri) escaped += letter == '+' ? "%2B" : std::string(1, letter);
  return {escaped, length};
}

tinygltf::FsCallbacks BufferFiles::callbacks() {
  return {.FileExists = [](const std::string& /*name*/, void* /*self*/) { return true; },
          .ExpandFilePath = [](const std::string& name, void* /*self*/) { return name; },
          .ReadWholeFile =
              [](std::vector<unsigned char>* out, std::string* /*error*/, const std::string& name,
                 void* self) { return static_cast<BufferFiles*>(self)->readNext(name, *out); },
          .WriteWholeFile = nullptr,
          .user_data = this};
}

std::optional<fs::path> BufferFiles::locate(Value uri, const std::string& name) const {
  const auto refuse = [uri](std::string_view rule) {
    uri.mustBe(rule);
    return std::nullopt;
  };
  if (folder_.empty()) return refuse("a data URI, since no folder was given");
  if (name.find("://") != std::string::npos || name.find('\0') != std::string::npos)
    return refuse("a path or a data URI");

  std::u8string text(name.begin(), name.end());
  std::ranges::replace(text, u8'\\', u8'/');  // as some Windows tools write it
  std::error_code cause;
  const fs::path folder = fs::canonical(folder_, cause);
  fs::path file = cause ? fs::path() : fs::weakly_canonical(folder / text, cause);
  if (!cause && !options_.allowOutsideFolder && !isWithin(folder, file))
    return refuse("inside the file's own folder, unless allowOutsideFolder is set");
  if (cause || !fs::is_regular_file(file, cause))
    return refuse("the path of a file that exists, from the glTF file's folder");
  return file;
}

bool BufferFiles::readNext(const std::string& name, std::vector<unsigned char>& out) {
  const auto [buffer, length] = expected_.front();
  expected_.pop_front();
  if (!buffer["uri"]) {
    const std::string_view own = binary_.value_or("").substr(0, length);
    out.assign(own.begin(), own.end());
    if (own.size() < length) refuseShort(buffer, own.size());
    return own.size() == length;
  }

  const std::optional<fs::path> file = locate(buffer["uri"], name);
  if (!file) return false;
  std::error_code unknown;
  if (const std::uintmax_t size = fs::file_size(*file, unknown); size < length) {
    refuseShort(buffer, size);
    return false;
  }
  out.resize(length);
  if (std::ifstream(*file, std::ios::binary)
          .read(reinterpret_cast<char*>(out.data()), static_cast<std::streamsize>(length))) {
    return true;
  }
  buffer["uri"].mustBe("the path of a file that can be read");
  return false;
}

}  // namespace keel::io::detail::gltf
