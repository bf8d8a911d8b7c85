// Reads a scene file: its bytes, then its JSON, then a scene whose names are checked to resolve.
#include "keel/io/scene_file.hpp"

#include <string>

#include "modules/io/files.hpp"
#include "modules/io/json.hpp"
#include "modules/io/name_links.hpp"
#include "modules/io/scene_format.hpp"
#include "modules/io/scene_reader.hpp"

namespace keel::io {

Result<Scene> parseScene(std::string_view text, const ReadOptions& options) {
  const Result<detail::JsonDocument> document = detail::parseJson(text, options);
  if (!document) return document.error();
  Result<Scene> scene = detail::readDocument(*document);
  if (!scene) return scene;
  if (const auto links = detail::followNames(*scene); !links) return links.error();
  return scene;
}

Result<Scene> readScene(const std::filesystem::path& file, const ReadOptions& options) {
  const Result<std::string> bytes = detail::readFile(file, detail::mostBytes(options), "scene");
  Result<Scene> scene = bytes ? parseScene(*bytes, options) : bytes.error();
  return scene ? std::move(scene) : detail::inFile(file, scene.error());
}

std::string_view spelling(BodyType type) {
  const std::vector<std::string>& words = detail::wordsOf<BodyType>();
  const auto index = static_cast<std::size_t>(type);
  return index < words.size() ? std::string_view(words[index]) : std::string_view{};
}

}  // namespace keel::io
