// The two worlds that an edit is made in, and how it names an object in both.
//
// An edit refers to an object by a key: its id in the level, or for one that is not in the level
// the first id that it had. The simulation gives a new id to whatever the panel adds or adds again,
// and `Aliases` leads from the key to that.
#pragma once

#include <map>
#include <string_view>
#include <tuple>
#include <vector>

#include "keel/imgui/tuning_panel.hpp"

namespace keel::detail::panel {

inline RigidBody handleOf(PhysicsWorld& world, BodyId id) { return world.body(id); }
inline Collider handleOf(PhysicsWorld& world, ColliderId id) { return world.collider(id); }
inline Joint handleOf(PhysicsWorld& world, JointId id) { return world.joint(id); }
inline Material handleOf(PhysicsWorld& world, MaterialId id) { return world.material(id); }
inline ForceField handleOf(PhysicsWorld& world, FieldId id) { return world.field(id); }

/// Returns the handle whose description is a `Desc`. A body's id names its character and vehicle.
template <class Desc, class Tag>
auto handleFor(PhysicsWorld& world, Id<Tag> id) {
  if constexpr (std::is_same_v<Desc, CharacterDesc>) {
    return world.character(id);
  } else if constexpr (std::is_same_v<Desc, VehicleDesc>) {
    return world.vehicle(id);
  } else {
    return handleOf(world, id);
  }
}

/// Returns the selection with `convert` applied to each of its ids.
template <class F>
PanelSelection converted(PanelSelection object, const F& convert) {
  return {convert(object.body), convert(object.joint), convert(object.material),
          convert(object.field)};
}

class Aliases {
 public:
  template <class Tag>
  void add(Id<Tag> key, Id<Tag> id) {
    std::get<Table<Tag>>(tables_).ids[key].push_back(id);
    std::get<Table<Tag>>(tables_).keys[id] = key;
  }

  /// Returns the key's id that is in the world now, since a restore may bring back any of them. If
  /// none is, it returns the key.
  template <class Tag>
  Id<Tag> idOf(PhysicsWorld& world, Id<Tag> key) const {
    const auto& ids = std::get<Table<Tag>>(tables_).ids;
    const auto found = ids.find(key);
    if (found == ids.end()) return key;
    for (auto id = found->second.rbegin(); id != found->second.rend(); ++id) {
      if (handleOf(world, *id).valid()) return *id;
    }
    return key;
  }

  template <class Tag>
  Id<Tag> keyOf(Id<Tag> id) const {
    const auto& keys = std::get<Table<Tag>>(tables_).keys;
    const auto found = keys.find(id);
    return found != keys.end() ? found->second : id;
  }

  /// Calls `visit(key, id)` for each alias.
  template <class F>
  void forEach(const F& visit) const {
    const auto walk = [&visit](const auto& table) {
      for (const auto& alias : table.keys) visit(alias.second, alias.first);
    };
    std::apply([&walk](const auto&... table) { (walk(table), ...); }, tables_);
  }

 private:
  template <class Tag>
  struct Table {
    std::map<Id<Tag>, std::vector<Id<Tag>>> ids;
    std::map<Id<Tag>, Id<Tag>> keys;
  };

  std::tuple<Table<BodyTag>, Table<ColliderTag>, Table<JointTag>, Table<MaterialTag>,
             Table<FieldTag>>
      tables_;
};

/// One of the two worlds, for the length of one edit. The level has no aliases.
struct Stage {
  template <class Tag>
  Id<Tag> idOf(Id<Tag> key) const {
    return aliases.idOf(world, key);
  }

  template <class Tag>
  Id<Tag> keyOf(Id<Tag> id) const {
    return aliases.keyOf(id);
  }

  template <class Desc, class Tag>
  auto find(Id<Tag> key) const {
    return handleFor<Desc>(world, idOf(key));
  }

  /// Returns what to tell the host of an edit, which names the object by its id.
  template <class Tag>
  PanelEdit editOf(Id<Tag> id, std::string_view property) const {
    PanelEdit edit{.property = property};
    if constexpr (std::is_same_v<Tag, BodyTag>) edit.object.body = id;
    if constexpr (std::is_same_v<Tag, JointTag>) edit.object.joint = id;
    if constexpr (std::is_same_v<Tag, MaterialTag>) edit.object.material = id;
    if constexpr (std::is_same_v<Tag, FieldTag>) edit.object.field = id;
    if constexpr (std::is_same_v<Tag, ColliderTag>) {
      edit.object.body = world.collider(id).body();
      edit.collider = id;
    }
    return edit;
  }

  PhysicsWorld& world;
  Aliases& aliases;
  std::vector<PanelEdit> made{};  ///< What has been changed.
};

}  // namespace keel::detail::panel
