#include "modules/io/scene_revision.hpp"

#include <set>

#include "modules/io/json_editor.hpp"
#include "modules/io/scene_writer.hpp"

namespace keel::io::detail {
namespace {

class Reviser {
 public:
  Reviser(const JsonDocument& document, bool planar)
      : document_(document), editor_(document), planar_(planar) {}

  Result<Revision> revise(const Scene& before, const Scene& after) {
    reviseMembers(document_.root(), before, after);
    if (writer_.failure()) return *writer_.failure();
    return Revision{editor_.result(), editor_.dropsComments()};
  }

 private:
  using Kind = JsonValue::Kind;

  template <class Struct>
  void reviseMembers(const JsonValue& object, const Struct& before, const Struct& after) {
    std::vector<const void*> oldFields;
    auto collect = [&oldFields](const RowInfo& /*row*/, const auto& field) {
      oldFields.push_back(&field);
    };
    forEachKey(before, collect);

    std::vector<std::string_view> removed;
    std::vector<std::string> added;
    auto next = oldFields.begin();
    auto compare = [&]<class Field>(const RowInfo& row, const Field& field) {
      const Field& old = *static_cast<const Field*>(*next++);
      if constexpr (std::equality_comparable<Field>) {
        if (old == field) return;
      }
      const JsonValue* value = document_.find(object, row.key);
      if (value != nullptr && this->reviseWithin(*value, old, field, row)) return;
      std::string text = this->textOf(field, row);
      if (value == nullptr) {
        if (!text.empty()) added.push_back(fmt::format("\"{}\": {}", row.key, text));
      } else if (text.empty()) {
        removed.emplace_back(row.key);
      } else {
        editor_.replace(*value, std::move(text));
      }
    };
    forEachKey(after, compare);
    editor_.editMembers(object, removed, added);
  }

  // Returns false, having done nothing, if the value must be replaced whole.
  template <class T>
  bool reviseWithin(const JsonValue& value, const T& before, const T& after, const RowInfo& row) {
    if constexpr (requires { before.has_value(); }) {
      return before && after && reviseWithin(value, *before, *after, row);
    } else if constexpr (HasAlternatives<T>) {
      // A shape may be an index, or the name of a file.
      return before.type() == after.type() && value.kind == Kind::Object &&
             document_.find(value, "type") != nullptr &&
             keel::detail::visitBoth(before, after, [&](const auto& x, const auto& y) {
               this->reviseMembers(value, x, y);
               return true;
             });
    } else if constexpr (Keyed<const T>) {
      if (value.kind == Kind::Object) reviseMembers(value, before, after);
      return value.kind == Kind::Object;
    } else if constexpr (std::is_same_v<T, Vec3>) {
      const std::size_t count =
          value.kind == Kind::Array && value.contents.count == 2 && before.z == after.z ? 2 : 3;
      return reviseElements(
          value, std::span<const float>(std::array{before.x, before.y, before.z}).first(count),
          std::span<const float>(std::array{after.x, after.y, after.z}).first(count), row);
    } else if constexpr (requires { before.get_allocator(); } && !std::is_same_v<T, std::string>) {
      return reviseElements(value, std::span(before), std::span(after), row);
    } else {
      return false;
    }
  }

  template <class Item>
  bool reviseElements(const JsonValue& list, std::span<const Item> before,
                      std::span<const Item> after, const RowInfo& row) {
    if (list.kind != Kind::Array || list.contents.count != before.size() ||
        before.size() != after.size())
      return false;
    const JsonValue* value = list.first();
    for (std::size_t at = 0; at < before.size(); ++at, value = value->next()) {
      if (before[at] != after[at] && !reviseWithin(*value, before[at], after[at], row))
        editor_.replace(*value, textOf(after[at], row));
    }
    return true;
  }

  // A 2D level gets the short forms that people type.
  template <class T>
  std::string textOf(const T& value, const RowInfo& row) {
    if constexpr (requires { value.has_value(); }) {
      if (value) return textOf(*value, row);
    } else if constexpr (std::is_same_v<T, Quat>) {
      if (planar_) return textOf(value.angle(), row);
    } else if constexpr (std::is_same_v<T, Vec3>) {
      if (planar_ && row.form == VectorForm::Angular) return textOf(value.z, row);
      if (planar_ && value.z == 0) return writer_.fieldText(std::array{value.x, value.y}, row);
    }
    return writer_.fieldText(value, row);
  }

  const JsonDocument& document_;
  JsonEditor editor_;
  SceneWriter writer_;
  bool planar_;
};

// A file's anchors and axes are in world space, so they hold only for the poses that it has. A
// joint whose body has moved, or that has itself been placed anew, is therefore revised from the
// file's own words.
void rebaseJoints(const Scene& authored, Scene& loaded, const Scene& edited) {
  std::set<std::optional<std::string>> moved;
  for (std::size_t at = 0; at < std::min(loaded.bodies.size(), edited.bodies.size()); ++at) {
    const BodyDesc& before = loaded.bodies[at].desc;
    const BodyDesc& after = edited.bodies[at].desc;
    if (before.position != after.position || before.rotation != after.rotation)
      moved.insert(before.name);
  }
  for (std::size_t at = 0; at < std::min(loaded.characters.size(), edited.characters.size());
       ++at) {
    if (loaded.characters[at].position != edited.characters[at].position)
      moved.insert(loaded.characters[at].name);
  }
  for (std::size_t at = 0; at < std::min(loaded.joints.size(), edited.joints.size()); ++at) {
    SceneJoint& joint = loaded.joints[at];
    if (moved.contains(joint.bodyA) || moved.contains(joint.bodyB) ||
        joint.desc.frames != edited.joints[at].desc.frames)
      joint = authored.joints[at];
  }
}

// Either body of a pair may list the other, and a world does not remember which did.
void rebaseIgnores(const Scene& authored, Scene& loaded, const Scene& edited) {
  if (std::ranges::equal(loaded.bodies, edited.bodies, {}, &SceneBody::ignores,
                         &SceneBody::ignores) &&
      std::ranges::all_of(loaded.bodies, [&](const SceneBody& body) {
        const auto at = static_cast<std::size_t>(&body - loaded.bodies.data());
        return body.ignores.empty() || body.desc.name == edited.bodies[at].desc.name;
      }))
    return;
  for (std::size_t at = 0; at < loaded.bodies.size(); ++at)
    loaded.bodies[at].ignores = authored.bodies[at].ignores;
}

}  // namespace

Result<Revision> reviseScene(std::string_view text, const Scene& authored, Scene loaded,
                             const Scene& edited) {
  const Result<JsonDocument> document = parseJson(text, limitsFor({}, text.size()), "scene");
  if (!document) return document.error();
  rebaseJoints(authored, loaded, edited);
  rebaseIgnores(authored, loaded, edited);
  return Reviser(*document, authored.options.dimension == Dimension::Two).revise(loaded, edited);
}

}  // namespace keel::io::detail
