// From a path to bytes, to JSON, to a scene whose names all lead somewhere.
#include "keel/io/scene_file.hpp"

#include <cerrno>
#include <fstream>
#include <string>
#include <system_error>

#include "io/json.hpp"
#include "io/name_links.hpp"
#include "io/scene_format.hpp"
#include "io/scene_reader.hpp"

namespace keel::io {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 16;

Error unreadable() {
  return {ErrorCode::InvalidArgument, "cannot be read: " + std::generic_category().message(errno)};
}

// A pipe has no size to ask for, so the limit is checked while reading too.
Result<std::string> readBytes(const std::filesystem::path& file, const ReadOptions& options) {
  std::error_code sizeUnknown;
  const std::uintmax_t size = std::filesystem::file_size(file, sizeUnknown);
  Result<> fits = detail::checkSize(sizeUnknown ? 0 : size, options);

  std::ifstream stream(file, std::ios::binary);
  std::string bytes;
  while (fits && stream) {
    const std::size_t held = bytes.size();
    bytes.resize(held + kChunkBytes);
    stream.read(bytes.data() + held, kChunkBytes);
    bytes.resize(held + static_cast<std::size_t>(stream.gcount()));
    fits = detail::checkSize(bytes.size(), options);
  }
  if (!fits) return fits.error();
  if (stream.bad() || !stream.eof()) return unreadable();
  return bytes;
}

}  // namespace

Result<Scene> parseScene(std::string_view text, const ReadOptions& options) {
  const Result<detail::JsonDocument> document = detail::parseJson(text, options);
  if (!document) return document.error();
  Result<Scene> scene = detail::readDocument(*document);
  if (!scene) return scene;
  if (const auto links = detail::followNames(*scene); !links) return links.error();
  return scene;
}

Result<Scene> readScene(const std::filesystem::path& file, const ReadOptions& options) {
  const Result<std::string> bytes = readBytes(file, options);
  Result<Scene> scene = bytes ? parseScene(*bytes, options) : bytes.error();
  if (scene) return scene;
  const std::u8string name = file.u8string();
  return Error{scene.error().code,
               std::string(name.begin(), name.end()) + ": " + scene.error().message};
}

std::string_view spelling(BodyType type) {
  const auto words = detail::wordsOf(type);
  const auto index = static_cast<std::size_t>(type);
  return index < words.size() ? words[index] : std::string_view{};
}

}  // namespace keel::io
