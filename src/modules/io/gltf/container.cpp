// Splits a .gltf or .glb file into its JSON and binary parts.
#include "modules/io/gltf/model.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <cstring>

namespace keel::io::detail::gltf {
namespace {

constexpr std::size_t kFileHeader = 12;
constexpr std::size_t kChunkHeader = 8;

std::uint32_t wordAt(std::string_view bytes, std::size_t at) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes.data() + at, sizeof word);
  return word;
}

Error cutShort(std::size_t held, std::size_t needed) {
  return {ErrorCode::InvalidArgument,
          fmt::format("the file is cut short: it has {} bytes, and needs {}", held, needed)};
}

}  // namespace

Result<Container> openContainer(std::string_view bytes) {
  if (!bytes.starts_with("glTF")) return Container{bytes, {}};
  if (bytes.size() < kFileHeader) return cutShort(bytes.size(), kFileHeader);
  if (const std::uint32_t version = wordAt(bytes, 4); version != 2) {
    return Error{ErrorCode::Incompatible,
                 fmt::format("the binary container is version {}; Keel reads version 2", version)};
  }
  const std::size_t length = wordAt(bytes, 8);
  if (length > bytes.size()) return cutShort(bytes.size(), length);

  Container parts;
  for (std::size_t at = kFileHeader; at + kChunkHeader <= length;) {
    const std::size_t end = at + kChunkHeader + wordAt(bytes, at);
    if (end > length) return cutShort(length, end);
    const std::string_view type = bytes.substr(at + 4, 4);
    const std::string_view chunk = bytes.substr(at + kChunkHeader, wordAt(bytes, at));
    // Some writers pad the JSON chunk with zeros instead of spaces.
    if (type == "JSON" && at == kFileHeader)
      parts.json = chunk.substr(0, chunk.find_last_not_of('\0') + 1);
    if (type == std::string_view("BIN\0", 4) && !parts.binary) parts.binary = chunk;
    at = end;
  }
  if (!parts.json.empty()) return parts;
  return Error{ErrorCode::InvalidArgument, "the binary container does not start with any JSON"};
}

}  // namespace keel::io::detail::gltf
