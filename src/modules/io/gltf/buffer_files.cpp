#include "modules/io/gltf/buffer_files.hpp"
#include "modules/io/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <string>
#include <system_error>

#include "modules/io/scene_limits.hpp"

namespace keel::io::detail::gltf {
namespace {

namespace fs = std::filesystem;

using BufferBytes = std::vector<unsigned char>;

BufferBytes refuseShort(Value buffer, std::uintmax_t held) {
  buffer["byteLength"].mustBe(fmt::format("at most {}, the bytes that are there", held));
  return {};
}

std::string percentDecoded(std::string_view uri) {
  std::string name;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    const char* digits = uri.data() + at + 1;
    unsigned char code = 0;
    const bool escaped = uri[at] == '%' && at + 2 < uri.size() &&
                         std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    name += escaped ? static_cast<char>(code) : uri[at];
    if (escaped) at += 2;
  }
  return name;
}

std::optional<fs::path> locate(Value uri, const fs::path& from, bool allowOutsideFolder) {
  const auto refuse = [uri](std::string_view rule) {
    uri.mustBe(rule);
    return std::nullopt;
  };
  const std::string name = percentDecoded(uri.text());
  if (name.empty()) return refuse("a path or a data URI");
  if (from.empty()) return refuse("a data URI, since no folder was given");
  if (name.find("://") != std::string::npos || name.find('\0') != std::string::npos)
    return refuse("a path or a data URI");

  const NamedFile found = findNamedFile(from, name);
  if (found.isOutside && !allowOutsideFolder)
    return refuse("inside the file's own folder, unless allowOutsideFolder is set");
  if (!found.exists) return refuse("the path of a file that exists, from the glTF file's folder");
  return found.path;
}

BufferBytes readBufferFile(Value buffer, std::size_t length, const fs::path& file) {
  std::error_code unknown;
  if (const std::uintmax_t size = fs::file_size(file, unknown); size < length)
    return refuseShort(buffer, size);
  BufferBytes bytes(length);
  if (!std::ifstream(file, std::ios::binary)
           .read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(length))) {
    buffer["uri"].mustBe("the path of a file that can be read");
  }
  return bytes;
}

BufferBytes readDataUri(Value buffer, std::size_t length, std::string_view uri) {
  constexpr std::string_view kMark = ";base64,";
  const std::size_t mark = uri.find(kMark);
  if (mark == std::string_view::npos) {
    buffer["uri"].mustBe("in base64");
    return {};
  }
  const std::string_view digits = uri.substr(mark + kMark.size());
  const std::size_t count = digits.find_last_not_of('=') + 1;
  const std::size_t held = count / 4 * 3 + count % 4 * 3 / 4;
  if (held < length) return refuseShort(buffer, held);

  // tinygltf's decoder knows only some media types, and stops silently at a bad digit.
  BufferBytes bytes;
  std::string mediaType;
  const std::string plain = "data:application/octet-stream;base64," + std::string(digits);
  if (!tinygltf::DecodeDataURI(&bytes, mediaType, plain, held, /*checkSize=*/true))
    buffer.refuse("has a uri that is not base64");
  return bytes;
}

BufferBytes readBinaryChunk(Value buffer, std::size_t length, std::string_view chunk) {
  if (chunk.size() < length) return refuseShort(buffer, chunk.size());
  chunk = chunk.substr(0, length);
  return {chunk.begin(), chunk.end()};
}

}  // namespace

std::vector<tinygltf::Buffer> readBuffers(Source& source, std::optional<std::string_view> binary,
                                          const fs::path& folder, const GltfOptions& options) {
  std::vector<tinygltf::Buffer> buffers;
  std::uint64_t total = 0;
  for (const Value buffer : Value(source)["buffers"].elements()) {
    const Value declared = buffer.required("byteLength");
    const std::size_t length = declared.whole().value_or(1);
    if (length == 0) declared.mustBe("at least 1");
    total += length;
    if (const std::size_t most = gltfLimitsFor(options.limits).maxBytes; total > most) {
      declared.refuse(fmt::format("takes the buffers past the limit of {} bytes", most),
                      ErrorCode::LimitExceeded);
    }
    const bool inChunk = buffers.empty() && binary && !buffer["uri"];
    const std::string_view uri = inChunk ? "" : buffer.required("uri").text();
    if (source.failed()) break;

    BufferBytes& bytes = buffers.emplace_back().data;
    if (inChunk) {
      bytes = readBinaryChunk(buffer, length, *binary);
    } else if (uri.starts_with("data:")) {
      bytes = readDataUri(buffer, length, uri);
    } else if (const auto file = locate(buffer["uri"], folder, options.allowOutsideFolder)) {
      bytes = readBufferFile(buffer, length, *file);
    }
  }
  return buffers;
}

}  // namespace keel::io::detail::gltf
