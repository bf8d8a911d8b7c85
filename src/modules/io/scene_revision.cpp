#include "modules/io/scene_revision.hpp"

#include <map>
#include <set>

#include "math/up.hpp"
#include "modules/io/json_editor.hpp"
#include "modules/io/scene_writer.hpp"

namespace keel::io::detail {
namespace {

// Says which item of a list after the edits is which item from before them.
class Counterparts {
 public:
  Counterparts(const IdentifiedScene& before, const IdentifiedScene& after) {
    for (const IdentifiedScene* each : {&before, &after}) {
      const Scene& scene = each->scene;
      note(scene.materials, each->ids.materials);
      note(scene.bodies, each->ids.bodies);
      note(scene.joints, each->ids.joints);
      note(scene.fields, each->ids.fields);
      note(scene.characters, each->ids.characters);
      note(scene.vehicles, each->ids.vehicles);
      for (std::size_t at = 0; at < scene.bodies.size(); ++at)
        note(scene.bodies[at].colliders, each->colliders[at]);
    }
  }

  /// Returns the counterpart of each item of `before`, or null for one that was removed. Items with
  /// no id are paired from the start while they are equal, and the rest from the end.
  template <class Item>
  std::vector<const Item*> pair(std::span<const Item> before, std::span<const Item> after) const {
    std::vector<const Item*> found(before.size());
    if (!before.empty() && ids_.contains(before.data())) {
      std::map<std::uint64_t, const Item*> byId;
      for (const Item& item : after) byId[ids_.at(&item)] = &item;
      for (std::size_t at = 0; at < before.size(); ++at) found[at] = byId[ids_.at(&before[at])];
      return found;
    }
    const std::size_t common = std::min(before.size(), after.size());
    std::size_t at = 0;
    for (; at < common && before[at] == after[at]; ++at) found[at] = &after[at];
    for (std::size_t back = 1; back <= common - at; ++back)
      found[before.size() - back] = &after[after.size() - back];
    return found;
  }

 private:
  template <class Item, class Tag>
  void note(const std::vector<Item>& items, const std::vector<Id<Tag>>& ids) {
    for (std::size_t at = 0; at < items.size(); ++at) ids_[&items[at]] = ids[at].bits();
  }

  std::map<const void*, std::uint64_t> ids_;
};

class Reviser {
 public:
  Reviser(const JsonDocument& document, const Counterparts& counterparts, const Scene& authored)
      : document_(document), counterparts_(counterparts), editor_(document) {
    if (authored.options.dimension == Dimension::Two) writer_.usePlanarForms();
    for (const SceneShapeFile& stored : authored.shapeFiles)
      writer_.spell(stored.shape, fmt::format("{{\"file\": {}}}", jsonString(stored.file)));
    noteSharedShapes(authored);
  }

  Result<Revision> revise(const Scene& before, const Scene& after) {
    reviseMembers(document_.root(), before, after);
    if (writer_.failure()) return *writer_.failure();
    return Revision{editor_.result(), editor_.dropsComments()};
  }

 private:
  using Kind = JsonValue::Kind;

  // A copy of a collider whose shape is an index into the file's list gets the same index.
  void noteSharedShapes(const Scene& authored) {
    const JsonValue* bodies = document_.find(document_.root(), "bodies");
    std::set<std::uint64_t> seen;
    const JsonValue* body = authored.bodies.empty() ? nullptr : bodies->first();
    for (const SceneBody& each : authored.bodies) {
      const JsonValue* collider =
          each.colliders.empty() ? nullptr : document_.find(*body, "colliders")->first();
      for (const SceneCollider& own : each.colliders) {
        const std::optional<std::uint64_t> index = document_.find(*collider, "shape")->asWhole();
        if (index && seen.insert(*index).second)
          writer_.spell(own.desc.shape, std::to_string(*index));
        collider = collider->next();
      }
      body = body->next();
    }
  }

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
      std::string text = writer_.fieldText(field, row);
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
    if (list.kind != Kind::Array || list.contents.count != before.size()) return false;
    const std::vector<const Item*> counterparts = counterparts_.pair(before, after);
    std::vector<bool> isNew(after.size(), true);
    for (const Item* item : counterparts) {
      if (item != nullptr) isNew[static_cast<std::size_t>(item - after.data())] = false;
    }
    const auto newFrom = [&](const Item* item) {
      std::vector<std::string> texts;
      for (auto at = static_cast<std::size_t>(item - after.data()); at < after.size() && isNew[at];
           ++at)
        texts.push_back(writer_.fieldText(after[at], row));
      return texts;
    };

    std::vector<JsonEditor::Element> elements;
    const JsonValue* value = list.first();
    for (std::size_t at = 0; at < before.size(); ++at, value = value->next()) {
      const Item* item = counterparts[at];
      if (item == nullptr) {
        elements.push_back({.isRemoved = true});
        continue;
      }
      if (before[at] != *item && !reviseWithin(*value, before[at], *item, row))
        editor_.replace(*value, writer_.fieldText(*item, row));
      elements.push_back({.followers = newFrom(item + 1)});
    }
    editor_.editElements(list, newFrom(after.data()), elements);
    return true;
  }

  const JsonDocument& document_;
  const Counterparts& counterparts_;
  JsonEditor editor_;
  SceneWriter writer_;
};

template <class Item, class F>
void forEachKept(const Counterparts& counterparts, const std::vector<Item>& before,
                 const std::vector<Item>& after, const F& visit) {
  const std::vector<const Item*> found = counterparts.pair<Item>(before, after);
  for (std::size_t at = 0; at < found.size(); ++at) {
    if (found[at] != nullptr) visit(at, *found[at]);
  }
}

// A file's anchors and axes are in world space, so they hold only for the poses that it has. A
// joint whose body has moved, or that has itself been placed anew, is therefore revised from the
// file's own words.
void rebaseJoints(const Counterparts& pairs, const Scene& authored, Scene& loaded,
                  const Scene& edited) {
  std::set<std::optional<std::string>> moved;
  forEachKept(pairs, loaded.bodies, edited.bodies, [&](std::size_t at, const SceneBody& after) {
    const BodyDesc& before = loaded.bodies[at].desc;
    if (before.position != after.desc.position || before.rotation != after.desc.rotation)
      moved.insert(before.name);
  });
  forEachKept(
      pairs, loaded.characters, edited.characters, [&](std::size_t at, const CharacterDesc& after) {
        if (loaded.characters[at].position != after.position ||
            loaded.characters[at].up != after.up || loaded.characters[at].facing != after.facing)
          moved.insert(loaded.characters[at].name);
      });
  forEachKept(pairs, loaded.joints, edited.joints, [&](std::size_t at, const SceneJoint& after) {
    SceneJoint& joint = loaded.joints[at];
    if (moved.contains(joint.bodyA) || moved.contains(joint.bodyB) ||
        joint.desc.frames != after.desc.frames)
      joint = authored.joints[at];
  });
}

// Either body of a pair may list the other, and a world does not remember which did.
void rebaseIgnores(const Counterparts& pairs, const Scene& authored, Scene& loaded,
                   const Scene& edited) {
  const std::vector<const SceneBody*> found = pairs.pair<SceneBody>(loaded.bodies, edited.bodies);
  const auto isSame = [](const SceneBody& before, const SceneBody* after) {
    if (after == nullptr) return before.ignores.empty();
    return before.ignores == after->ignores &&
           (before.ignores.empty() || before.desc.name == after->desc.name);
  };
  if (std::equal(loaded.bodies.begin(), loaded.bodies.end(), found.begin(), isSame)) return;
  for (std::size_t at = 0; at < loaded.bodies.size(); ++at)
    loaded.bodies[at].ignores = authored.bodies[at].ignores;
}

// What a file leaves to follow from its gravity must be written once it no longer does.
void rebaseOptions(const WorldOptions& authored, WorldOptions& loaded, const WorldOptions& edited) {
  if (!authored.up && keel::detail::nearestAxis(-*edited.gravity) != edited.up) loaded.up.reset();
  if (!authored.characterMode && (loaded.gravity == Vec3{}) != (edited.gravity == Vec3{}))
    loaded.characterMode.reset();
}

}  // namespace

Result<Revision> reviseScene(const LevelText& level, const IdentifiedScene& edited) {
  const Result<JsonDocument> document =
      parseJson(level.text, limitsFor({}, level.text.size()), "scene");
  if (!document) return document.error();
  IdentifiedScene loaded = level.loaded;
  const Counterparts counterparts(loaded, edited);
  rebaseJoints(counterparts, level.authored, loaded.scene, edited.scene);
  rebaseIgnores(counterparts, level.authored, loaded.scene, edited.scene);
  rebaseOptions(level.authored.options, loaded.scene.options, edited.scene.options);
  Reviser reviser(*document, counterparts, level.authored);
  return reviser.revise(loaded.scene, edited.scene);
}

}  // namespace keel::io::detail
