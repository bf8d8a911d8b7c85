// Reads a scene file: its bytes, then its JSON, then a scene whose names are checked to resolve.
#include "keel/io/scene_file.hpp"

#include <fmt/format.h>

#include <utility>

#include "modules/io/files.hpp"
#include "modules/io/name_links.hpp"
#include "modules/io/scene_format.hpp"
#include "modules/io/scene_limits.hpp"
#include "modules/io/scene_shapes.hpp"
#include "modules/io/table_reader.hpp"

namespace keel::io {
namespace detail {
namespace {

class SceneReader : public TableReader<SceneReader> {
 public:
  SceneReader(const JsonDocument& document, std::size_t maxPoints, const Path& folder)
      : TableReader(document, "scene"), folder_(folder.get()), maxPoints_(maxPoints) {}

  Result<Scene> readFile() {
    SceneFile file;
    const JsonValue& root = document_.root();
    if (!readHeader(root) || !readSharedShapes(root) || !read(root, file)) return error_;
    file.scene.shapeFiles = folder_.opened();
    return std::move(file.scene);
  }

 private:
  friend TableReader;
  using TableReader::read;

  // The dimension decides how the rest is read, wherever in the file it stands.
  bool readHeader(const JsonValue& root) {
    if (root.kind == Kind::Object && document_.find(root, "asset") != nullptr)
      return fail(root, "", "looks like glTF, which readGltf reads, and whose name ends in .gltf");
    if (!readVersion(root)) return false;
    const JsonValue* value = document_.find(root, "dimension");
    return value == nullptr || readField(*value, dimension_, {.required = true});
  }

  // Shared shapes are read before whatever refers to them, wherever in the file they stand.
  bool readSharedShapes(const JsonValue& root) {
    const JsonValue* list = document_.find(root, "shapes");
    if (list == nullptr) return true;
    if (list->kind != Kind::Array) return mustBe(*list, "an array");
    for (const JsonValue* at = list->first(); at != list->next(); at = at->next()) {
      if (!readOwnShape(*at, sharedShapes_.emplace_back())) return false;
    }
    return true;
  }

  bool read(const JsonValue& /*list*/, std::vector<Shape>& out) {
    out = sharedShapes_;
    return true;
  }

  // Reads a shape that is written out, or is in a file.
  bool readOwnShape(const JsonValue& value, Shape& out) {
    const JsonValue* name = value.kind == Kind::Object ? document_.find(value, "file") : nullptr;
    if (name == nullptr) return readAlternative(value, out);
    ShapeInFile reference;
    if (!read(value, reference)) return false;
    const Result<Shape> shape = folder_.open(reference.file);
    if (!shape)
      return fail(*name, document_.pathTo(*name), shape.error().message, shape.error().code);
    out = *shape;
    return countUse(value, out);
  }

  bool read(const JsonValue& value, Shape& out) {
    if (!value.isNumber() || sharedShapes_.empty()) return readOwnShape(value, out);
    const std::uint64_t index = value.asWhole().value_or(UINT64_MAX);
    if (index >= sharedShapes_.size()) {
      return mustBe(value, fmt::format("an object, or an index into shapes from 0 to {}",
                                       sharedShapes_.size() - 1));
    }
    out = sharedShapes_[static_cast<std::size_t>(index)];
    return countUse(value, out);
  }

  bool countUse(const JsonValue& value, const Shape& shared) {
    points_ += pointsPerUse(shared);
    return points_ <= maxPoints_ ||
           fail(value, document_.pathTo(value),
                fmt::format("takes the shared shapes in use past the limit of {} points",
                            maxPoints_),
                ErrorCode::LimitExceeded);
  }

  ShapeFolder folder_;
  std::vector<Shape> sharedShapes_;
  std::uint64_t points_{}, maxPoints_;
};

}  // namespace

}  // namespace detail

Result<Scene> parseScene(std::string_view text, const ReadOptions& options, const Path& folder) {
  const ReadOptions most = detail::limitsFor(options, text.size());
  const Result<detail::JsonDocument> document = detail::parseJson(text, most, "scene");
  if (!document) return document.error();
  Result<Scene> scene = detail::SceneReader(*document, most.maxPoints, folder).readFile();
  if (!scene) return scene;
  if (const auto links = detail::followNames(*scene); !links)
    return detail::withLine(*document, links.error());
  return scene;
}

Result<Scene> readScene(const Path& file, const ReadOptions& options) {
  const ReadOptions most = detail::limitsFor(options, detail::sizeOfFile(file.get()).value_or(0));
  const Result<std::string> bytes =
      detail::readFile(file.get(), most.maxBytes, "scene", detail::FileContents::Text);
  Result<Scene> scene =
      bytes ? parseScene(*bytes, options, detail::folderOf(file.get())) : bytes.error();
  return scene ? std::move(scene) : detail::inFile(file.get(), scene.error());
}

std::string_view spelling(BodyType type) {
  const std::vector<std::string>& words = detail::wordsOf<BodyType>();
  const auto index = static_cast<std::size_t>(type);
  return index < words.size() ? std::string_view(words[index]) : std::string_view{};
}

}  // namespace keel::io
