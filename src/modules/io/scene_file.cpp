// Reads a scene file: its bytes, then its JSON, then a scene whose names are checked to resolve.
//
// There is one `read` for each type of field. Each returns whether it passed, and words a refusal
// as
//
//   line 7: bodies[1].colliders[0].shape.radius is "big"; it must be a number
#include "keel/io/scene_file.hpp"

#include <fmt/format.h>

#include <charconv>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "modules/io/files.hpp"
#include "modules/io/json.hpp"
#include "modules/io/name_links.hpp"
#include "modules/io/scene_format.hpp"
#include "modules/io/scene_limits.hpp"
#include "modules/io/scene_shapes.hpp"
#include "modules/io/wording.hpp"

namespace keel::io {
namespace detail {
namespace {

using Kind = JsonValue::Kind;

// Parses "255" or "0xff", for tools whose numbers cannot hold 64 bits.
std::optional<std::uint64_t> parseWhole(std::string_view text) {
  const bool hex = text.starts_with("0x") || text.starts_with("0X");
  if (hex) text.remove_prefix(2);
  std::uint64_t number = 0;
  const char* end = std::to_address(text.end());
  const auto parsed = std::from_chars(std::to_address(text.begin()), end, number, hex ? 16 : 10);
  if (parsed.ec != std::errc{} || parsed.ptr != end) return std::nullopt;
  return number;
}

class Reader {
 public:
  Reader(const JsonDocument& document, std::size_t maxPoints, const Path& folder)
      : document_(document), folder_(folder.get()), maxPoints_(maxPoints) {}

  Result<Scene> readFile() {
    SceneFile file;
    const JsonValue& root = document_.root();
    if (!readHeader(root) || !readSharedShapes(root) || !read(root, file)) return error_;
    file.scene.shapeFiles = folder_.opened();
    return std::move(file.scene);
  }

 private:
  // The version and the dimension decide how the rest is read, wherever in the file they stand.
  bool readHeader(const JsonValue& root) {
    if (root.kind != Kind::Object) return mustBe(root, "an object");
    if (document_.find(root, "asset") != nullptr)
      return fail(root, "", "looks like glTF, which readGltf reads, and whose name ends in .gltf");
    if (const JsonValue* value = document_.find(root, "version")) {
      if (!readField(*value, version_)) return false;
      if (version_ < 1 || version_ > kFormatVersion) {
        return fail(
            *value, "version",
            fmt::format("is {}; this Keel reads versions 1 to {}", version_, kFormatVersion),
            ErrorCode::Incompatible);
      }
    }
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

  // With no dimension, which is refused in the end, a 2D form is not the fault to report.
  bool planar() const { return dimension_ != Dimension::Three; }

  template <class T>
  bool readField(const JsonValue& value, T& out, const RowInfo& row = {}) {
    if constexpr (OneOf<T, Vec3, int, float, std::vector<float>>) {
      return read(value, out, row);
    } else {
      return read(value, out);
    }
  }

  template <class T>
  bool readField(const JsonValue& value, std::optional<T>& out, const RowInfo& row = {}) {
    if (value.kind == Kind::Null && !row.required) return true;
    return readField(value, out.emplace(), row);
  }

  bool read(const JsonValue& value, bool& out) {
    if (value.kind != Kind::Boolean) return mustBe(value, "true or false");
    out = value.boolean;
    return true;
  }

  bool read(const JsonValue& value, float& out, const RowInfo& row = {}) {
    if (row.unbounded != 0 && !value.isNumber()) return readInfinity(value, out);
    if (row.holes && value.kind == Kind::Null) {
      out = kHole;
      return true;
    }
    if (!value.isNumber())
      return mustBe(value, row.holes ? "a number, or null for a hole" : "a number");
    out = value.number();
    return true;
  }

  bool readInfinity(const JsonValue& value, float& out) {
    std::string_view word = value.kind == Kind::String ? document_.stringOf(value) : "";
    const bool negative = word.starts_with('-');
    if (negative) word.remove_prefix(1);
    if (!sameWord(word, "infinity")) return mustBe(value, R"(a number, "infinity" or "-infinity")");
    out = negative ? -kInfinity : kInfinity;
    return true;
  }

  template <OneOf<int, std::uint8_t, std::uint32_t, std::uint64_t> Whole>
  bool read(const JsonValue& value, Whole& out) {
    constexpr auto kMost = static_cast<std::uint64_t>(std::numeric_limits<Whole>::max());
    const std::optional<std::uint64_t> number = value.kind == Kind::String && kMost == UINT64_MAX
                                                    ? parseWhole(document_.stringOf(value))
                                                    : value.asWhole();
    if (!number || *number > kMost) {
      return mustBe(value, fmt::format("a whole number from 0 to {}, in digits", kMost));
    }
    out = static_cast<Whole>(*number);
    return true;
  }

  // Only a field whose range says so may be negative.
  bool read(const JsonValue& value, int& out, const RowInfo& row) {
    if (!row.range || row.range->low >= 0 || value.asWhole()) return read(value, out);
    if (value.kind != Kind::Negative || value.number() < row.range->low) {
      return mustBe(value, fmt::format("a whole number from {:g} to {:g}, in digits",
                                       row.range->low, row.range->high));
    }
    out = static_cast<int>(value.negative);
    return true;
  }

  bool read(const JsonValue& value, std::string& out) {
    if (value.kind != Kind::String) return mustBe(value, "a string");
    out = document_.stringOf(value);
    return true;
  }

  bool read(const JsonValue& value, Dimension& out) {
    const std::uint64_t number = value.asWhole().value_or(0);
    if (number != 2 && number != 3) return mustBe(value, "2 or 3");
    out = static_cast<Dimension>(number);
    return true;
  }

  template <NamedEnum Enum>
  bool read(const JsonValue& value, Enum& out) {
    const std::optional<std::size_t> index = choose(value, wordsOf<Enum>());
    if (index) out = static_cast<Enum>(*index);
    return index.has_value();
  }

  static std::string choices(const std::vector<std::string>& words) {
    return listOf(
        std::vector<std::string_view>(words.begin() + (words[0].empty() ? 1 : 0), words.end()));
  }

  std::optional<std::size_t> choose(const JsonValue& value, const std::vector<std::string>& words) {
    for (std::size_t index = 0; value.kind == Kind::String && index < words.size(); ++index) {
      if (!words[index].empty() && sameWord(document_.stringOf(value), words[index])) return index;
    }
    mustBe(value, choices(words));
    return std::nullopt;
  }

  static bool isArrayOf(const JsonValue& value, std::size_t count) {
    return value.kind == Kind::Array && value.contents.count == count;
  }

  // Reads each element into `place(index)`.
  template <class Place>
  bool readElements(const JsonValue& array, const Place& place, const RowInfo& row = {}) {
    std::size_t index = 0;
    for (const JsonValue* at = array.first(); at != array.next(); at = at->next(), ++index) {
      if (!readField(*at, place(index), row)) return false;
    }
    return true;
  }

  bool readNumbers(const JsonValue& array, std::initializer_list<float*> numbers) {
    return readElements(array,
                        [numbers](std::size_t at) -> float& { return *numbers.begin()[at]; });
  }

  // Two numbers leave `z` at its default, which is 1 for a scale.
  bool read(const JsonValue& value, Vec3& out, const RowInfo& row) {
    const bool flat =
        planar() && row.form != VectorForm::HostPoint && row.form != VectorForm::HostDirection;
    if (flat && row.form == VectorForm::Angular) {
      if (value.isNumber()) return read(value, out.z);
      if (!isArrayOf(value, 3)) return mustBe(value, "a number or [0, 0, z]");
    }
    if (isArrayOf(value, 3) || (flat && isArrayOf(value, 2))) {
      return readNumbers(value, {&out.x, &out.y, &out.z});
    }
    return mustBe(value, flat ? "[x, y] or [x, y, z]" : "[x, y, z]");
  }

  bool read(const JsonValue& value, Quat& out) {
    if (isArrayOf(value, 4)) return readNumbers(value, {&out.x, &out.y, &out.z, &out.w});
    if (!planar()) return mustBe(value, "a quaternion [x, y, z, w]");
    float radians = 0;
    if (!value.isNumber()) return mustBe(value, "a number of radians or a quaternion [x, y, z, w]");
    read(value, radians);
    out = Quat::fromAngle(radians);
    return true;
  }

  bool read(const JsonValue& value, std::span<float, 3> numbers) {
    if (!isArrayOf(value, 3)) return mustBe(value, "a row of 3 numbers");
    return readElements(value, [numbers](std::size_t at) -> float& { return numbers[at]; });
  }

  bool read(const JsonValue& value, Mat3& out) {
    if (planar() && value.isNumber()) return read(value, out.m[2][2]);
    if (!isArrayOf(value, 3)) {
      return mustBe(value, planar() ? "a number or 3 rows of 3 numbers" : "3 rows of 3 numbers");
    }
    return readElements(
        value, [&out](std::size_t row) -> auto& { return out.m[row]; });
  }

  template <class T>
  bool read(const JsonValue& value, std::vector<T>& out, const RowInfo& row = {}) {
    if (value.kind != Kind::Array) return mustBe(value, "an array");

    // The list grows as elements pass, so that a long array of the wrong thing costs nothing.
    return readElements(
        value, [&out](std::size_t /*at*/) -> T& { return out.emplace_back(); }, row);
  }

  bool read(const JsonValue& value, TileArray& out) {
    std::vector<std::uint8_t> tiles;
    if (!read(value, tiles)) return false;
    out = tiles;
    return true;
  }

  template <HasAlternatives T>
  bool read(const JsonValue& value, T& out) {
    return readAlternative(value, out);
  }

  template <HasAlternatives T>
  bool readAlternative(const JsonValue& value, T& out) {
    const std::vector<std::string>& words = wordsOf<T>();
    if (value.kind != Kind::Object) {
      return mustBe(value, fmt::format(R"(an object, such as {{"type": "{}"}})",
                                       words[words[0].empty() ? 1 : 0]));
    }
    const JsonValue* type = document_.find(value, "type");
    for (const JsonValue* key = value.first(); type == nullptr && key != value.next();
         key = key->next()->next()) {
      if (isNear(document_.stringOf(*key), "type"))
        return refuseKey(*key, std::array<std::string_view, 1>{"type"});
    }
    if (type == nullptr)
      return fail(value, pathTo(value, "type"), "is missing; it must be " + choices(words));
    const std::optional<std::size_t> index = choose(*type, words);
    if (!index) return false;
    bool passed = false;
    keel::detail::forEachAlternative<T>([&]<class Held>(std::size_t each, const Held& /*held*/) {
      if constexpr (!OneOf<Held, std::monostate>) {
        if (each != *index) return;
        Tagged<Held> tagged;
        passed = this->read(value, tagged);
        if (passed) out = std::move(tagged.content);
      }
    });
    return passed;
  }

  template <Keyed Struct>
  bool read(const JsonValue& object, Struct& out) {
    if (object.kind != Kind::Object) return mustBe(object, "an object");
    if constexpr (keel::detail::Tabled<Struct>)
      keel::detail::applyOlderDefaults(out, static_cast<std::uint32_t>(version_));
    for (const JsonValue* key = object.first(); key != object.next(); key = key->next()->next()) {
      if (!readMember(object, *key, out)) return false;
    }

    bool complete = true;
    auto require = [&](const RowInfo& row, auto& /*field*/) {
      if (!complete || !row.required || document_.find(object, row.key) != nullptr) return;
      complete = fail(object, pathTo(object, row.key), "is missing");
    };
    forEachKey(out, require);
    return complete;
  }

  // Every earlier key was known and unique, so the search for a repeat is short.
  template <class Struct>
  bool readMember(const JsonValue& object, const JsonValue& key, Struct& out) {
    const std::string_view name = document_.stringOf(key);
    if (document_.find(object, name) != key.next()) {
      return fail(key, pathTo(object, name), "is given twice; a key must appear once");
    }

    std::optional<bool> passed;
    auto match = [&](const RowInfo& row, auto& field) {
      if (name == row.key) passed = readField(*key.next(), field, row);
    };
    forEachKey(out, match);
    if (passed) return *passed;

    std::vector<std::string_view> names;
    auto list = [&names](const RowInfo& row, auto& /*field*/) { names.emplace_back(row.key); };
    forEachKey(out, list);
    return refuseKey(key, names);
  }

  bool refuseKey(const JsonValue& key, std::span<const std::string_view> known) {
    const std::string_view name = document_.stringOf(key);
    return fail(key, document_.pathTo(*key.next()),
                "is an unknown key; the nearest valid one is " + quote(nearest(name, known)));
  }

  bool mustBe(const JsonValue& value, std::string_view expected) {
    return fail(value, document_.pathTo(value),
                fmt::format("is {}; it must be {}", document_.describe(value), expected));
  }

  // The path to a member, which the object need not have.
  std::string pathTo(const JsonValue& object, std::string_view key) const {
    const std::string path = document_.pathTo(object);
    return fmt::format("{}{}{}", path, path.empty() ? "" : ".", key);
  }

  bool fail(const JsonValue& value, std::string_view path, std::string_view text,
            ErrorCode code = ErrorCode::InvalidArgument) {
    error_ = {code, fmt::format("line {}: {} {}", document_.lineAt(value.offset),
                                path.empty() ? "the scene" : path, text)};
    return false;
  }

  const JsonDocument& document_;
  std::uint64_t version_{SceneFile{}.version};
  std::optional<Dimension> dimension_;
  ShapeFolder folder_;
  std::vector<Shape> sharedShapes_;
  std::uint64_t points_{}, maxPoints_;
  Error error_;
};

}  // namespace

}  // namespace detail

Result<Scene> parseScene(std::string_view text, const ReadOptions& options, const Path& folder) {
  const ReadOptions most = detail::limitsFor(options, text.size());
  const Result<detail::JsonDocument> document = detail::parseJson(text, most);
  if (!document) return document.error();
  Result<Scene> scene = detail::Reader(*document, most.maxPoints, folder).readFile();
  if (!scene) return scene;
  if (const auto links = detail::followNames(*scene); !links) return links.error();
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
