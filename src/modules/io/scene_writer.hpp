// A scene as JSON, by walking the same lists of keys as the reader. A key that has its default is
// left out, and each of the scene's objects gets a line. A long shape that several colliders have
// is written once.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <type_traits>
#include <utility>

#include "keel/io/scene_file.hpp"
#include "modules/io/files.hpp"
#include "modules/io/json.hpp"
#include "modules/io/scene_format.hpp"
#include "modules/io/scene_limits.hpp"

namespace keel::io::detail {

// Returns the address of a shape's points, which its copies share, or null if it has none.
inline const void* identityOf(const Shape& shape) {
  return keel::detail::visitHeld(shape,
                                 []<class Geometry>(const Geometry& geometry) -> const void* {
                                   if constexpr (!std::is_trivially_copyable_v<Geometry>)
                                     return &geometry;
                                   return nullptr;
                                 });
}

class SceneWriter {
 public:
  /// Has each use of the shape, or of a copy of it, written as the file's name.
  void referTo(const SceneShapeFile& stored) {
    if (identityOf(stored.shape) != nullptr) files_[identityOf(stored.shape)] = stored.file;
  }

  /// Has each equal shape written as that text, whether or not it is a copy.
  void spell(const Shape& shape, std::string text) {
    spelled_.emplace_back(shape, std::move(text));
  }

  /// Writes the short forms that people type in 2D: two coordinates, and an angle for a rotation.
  void usePlanarForms() { planar_ = true; }

  std::string write(SceneFile file) {
    file.shapes = shareShapes(file.scene);
    std::string text = fmt::format("{{\n  {}\n}}", fmt::join(membersOf(file), ",\n  "));

    // Braces within names make the count of objects too high, which is harmless.
    const auto objects = static_cast<std::uint64_t>(std::ranges::count(text, '{'));
    const std::uint64_t padding = std::max(kObjectAllowance.paddingFor(objects, text.size()),
                                           kPointAllowance.paddingFor(points_, text.size()));
    if (text.size() + padding >= kMaxSceneBytes) {
      failure_ = tooLarge("scene", kMaxSceneBytes);
      return {};
    }
    text.append(static_cast<std::size_t>(padding), ' ');
    text += '\n';
    return text;
  }

  /// Returns one field's JSON, which is empty if the field is omitted.
  template <class T>
  std::string fieldText(const T& value, const RowInfo& row) {
    key_ = row.key;
    return textOf(value, row);
  }

  /// The first value that JSON cannot hold.
  const std::optional<Error>& failure() const { return failure_; }

 private:
  struct ShapeUses {
    std::size_t count{};
    std::optional<std::size_t> index{};  // in the file's list, if it is shared
  };
  using ShapeTexts = std::map<std::string, ShapeUses>;

  // Returns the shapes to list apart. Equal shapes are one, whether or not they share their points.
  std::vector<Shape> shareShapes(const Scene& scene) {
    constexpr std::size_t kShortestShared = 256;  // in bytes; a shorter shape reads better in place
    std::vector<Shape> shared;
    for (const SceneBody& body : scene.bodies) {
      for (const SceneCollider& collider : body.colliders) {
        const Shape& shape = collider.desc.shape;
        if (identityOf(shape) == nullptr || files_.contains(identityOf(shape))) continue;
        const auto [known, isNew] = shapes_.try_emplace(identityOf(shape));
        if (isNew) known->second = shapeTexts_.try_emplace(alternativeOf(shape)).first;
        auto& [text, uses] = *known->second;
        if (++uses.count != 2 || text.size() < kShortestShared) continue;
        uses.index = shared.size();
        shared.push_back(shape);
      }
    }
    return shared;
  }

  std::string textOf(const Shape& shape, const RowInfo& /*row*/) {
    if (const auto file = files_.find(identityOf(shape)); file != files_.end()) {
      points_ += pointsPerUse(shape);
      return textOf(ShapeInFile{file->second}, {});
    }
    for (const auto& entry : spelled_) {
      if (entry.first == shape) return entry.second;
    }
    const auto known = shapes_.find(identityOf(shape));
    if (known == shapes_.end()) return alternativeOf(shape);
    const auto& [text, uses] = *known->second;
    if (!uses.index) return text;
    points_ += pointsPerUse(shape);
    return std::to_string(*uses.index);
  }

  std::string textOf(const std::vector<Shape>& shared, const RowInfo& /*row*/) {
    std::vector<std::string_view> lines;
    lines.reserve(shared.size());
    for (const Shape& shape : shared) lines.emplace_back(shapes_.at(identityOf(shape))->first);
    return lines.empty() ? "" : fmt::format("[\n    {}\n  ]", fmt::join(lines, ",\n    "));
  }

  template <HasAlternatives Holder>
  std::string alternativeOf(const Holder& holder) {
    const std::string& word = wordsOf<Holder>()[static_cast<std::size_t>(holder.type())];
    if (word.empty()) return refuse("empty");
    std::vector<std::string> members =
        keel::detail::visitHeld(holder, [this](const auto& held) { return this->membersOf(held); });
    members.insert(members.begin(), "\"type\": " + jsonString(word));
    return fmt::format("{{{}}}", fmt::join(members, ", "));
  }

  // Defaults are recognised by their text, so that -0 is not one.
  template <class Struct>
  std::vector<std::string> membersOf(const Struct& value) {
    const auto defaultsIn = [](bool planar) {
      SceneWriter writer;
      writer.planar_ = planar;
      return writer.everyMemberOf(Struct{}, true);
    };
    static const std::array both{defaultsIn(false), defaultsIn(true)};
    const std::vector<std::string>& defaults = both[planar_ ? 1 : 0];
    std::vector<std::string> members = everyMemberOf(value, false);
    std::size_t at = 0;
    std::erase_if(members, [&](const std::string& member) {
      return member == defaults[at++] || member.empty();
    });
    std::stable_partition(members.begin(), members.end(),
                          [](const auto& text) { return text.starts_with("\"name\""); });
    return members;
  }

  template <class Struct>
  std::vector<std::string> everyMemberOf(const Struct& value, bool asDefaults) {
    std::vector<std::string> members;
    auto add = [&](const RowInfo& row, const auto& field) {
      key_ = row.key;
      const std::string text = asDefaults && row.required ? "" : textOf(field, row);
      members.push_back(text.empty() ? text : fmt::format("\"{}\": {}", row.key, text));
    };
    forEachKey(value, add);
    return members;
  }

  // Returns a value's JSON, or an empty string for a value that is omitted.
  template <class T>
  std::string textOf(const T& value, const RowInfo& row) {
    if constexpr (std::is_same_v<T, Dimension>) {
      return std::to_string(static_cast<int>(value));
    } else if constexpr (std::is_integral_v<T>) {
      constexpr std::uint64_t kExactInDouble = std::uint64_t{1} << 53;
      if constexpr (std::is_same_v<T, std::uint64_t>) {
        if (value > kExactInDouble) return fmt::format("\"{:#x}\"", value);
      } else if constexpr (std::is_signed_v<T>) {
        if (static_cast<float>(value) <
            std::min(row.range.value_or(keel::detail::Range{}).low, 0.0F))
          return refuse(std::to_string(value));
      }
      return fmt::format("{}", value);
    } else if constexpr (NamedEnum<T>) {
      const std::vector<std::string>& words = wordsOf<T>();
      const auto index = static_cast<std::size_t>(value);
      return index < words.size() ? jsonString(words[index]) : refuse("not one of its enumerators");
    } else if constexpr (HasAlternatives<T>) {
      return alternativeOf(value);
    } else if constexpr (Keyed<T>) {
      return fmt::format("{{{}}}", fmt::join(membersOf(value), ", "));
    } else {
      return listOf(value, row);
    }
  }

  template <class T>
  std::string textOf(const std::optional<T>& value, const RowInfo& row) {
    return value ? textOf(*value, row) : "";
  }

  static std::string textOf(const std::string& text, const RowInfo& /*row*/) {
    return jsonString(text);
  }
  std::string textOf(Vec3 v, const RowInfo& row) {
    if (planar_ && row.form == VectorForm::Angular) return textOf(v.z, row);
    if (planar_ && v.z == 0) return listOf(std::array{v.x, v.y}, row);
    return listOf(std::array{v.x, v.y, v.z}, row);
  }
  std::string textOf(Quat q, const RowInfo& row) {
    if (planar_) return textOf(q.angle() + 0.0F, row);  // which turns -0 into 0
    return listOf(std::array{q.x, q.y, q.z, q.w}, row);
  }
  std::string textOf(const TileArray& tiles, const RowInfo& row) {
    return listOf(tiles.toVector(), row);
  }
  std::string textOf(const Mat3& matrix, const RowInfo& row) { return listOf(matrix.m, row); }

  // Writes a float with the fewest digits that read back as the same float. To a parser, -0 is the
  // integer 0.
  std::string textOf(float value, const RowInfo& row) {
    if (row.holes && value == kHole) return "null";
    if (row.unbounded != 0 && std::isinf(value))
      return value > 0 ? "\"infinity\"" : "\"-infinity\"";
    if (!std::isfinite(value)) return refuse(fmt::format("{}", value));
    return value == 0 && std::signbit(value) ? "-0.0" : fmt::format("{}", value);
  }

  template <class Items>
  std::string listOf(const Items& items, const RowInfo& row) {
    using Item = std::remove_cvref_t<decltype(*std::begin(items))>;
    const bool inLines = Keyed<Item> &&
                         !OneOf<Item, SceneCollider, WheelDesc, CurvePoint, ConvexHull, TileKind> &&
                         std::size(items) > 0;
    std::string text = inLines ? "[\n    " : "[";
    const char* separator = "";
    for (const Item& item : items) {
      text += std::exchange(separator, inLines ? ",\n    " : ", ");
      text += textOf(item, row);
    }
    text += inLines ? "\n  ]" : "]";
    return text;
  }

  std::string refuse(std::string_view what) {
    if (!failure_) {
      failure_ = Error{ErrorCode::InvalidArgument,
                       fmt::format("a \"{}\" is {}, which a scene file cannot hold", key_, what)};
    }
    return "null";
  }

  ShapeTexts shapeTexts_;
  std::map<const void*, ShapeTexts::iterator> shapes_;  // by `identityOf`
  std::map<const void*, std::string> files_;            // likewise
  std::vector<std::pair<Shape, std::string>> spelled_;
  bool planar_{};
  std::uint64_t points_{};
  std::string_view key_;
  std::optional<Error> failure_;
};

}  // namespace keel::io::detail
