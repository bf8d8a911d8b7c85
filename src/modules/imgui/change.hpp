// One reversible change of one world.
#pragma once

#include <array>
#include <functional>
#include <utility>

#include "../../schema/tables/bodies.hpp"
#include "../../schema/tables/characters.hpp"
#include "../../schema/tables/fields.hpp"
#include "../../schema/tables/joints.hpp"
#include "../../schema/tables/vehicles.hpp"
#include "stage.hpp"

namespace keel::detail::panel {

/// Brings something to one state. It may be called again, and then changes nothing.
using Setter = std::function<Result<>(Stage&)>;

struct Change {
  PanelEdit what;  ///< The property, with keys for ids. Blank if objects come or go.
  Setter before, after;
};

using Origin = std::array<double, 3>;

/// Returns what to add to a point that is measured from one origin, to measure it from the other.
inline Vec3 shiftBetween(const Origin& from, const Origin& to) {
  const auto along = [&](std::size_t axis) { return static_cast<float>(from[axis] - to[axis]); };
  return {along(0), along(1), along(2)};
}

inline bool hasWorldPoints(const JointKind& kind) { return kind.type() == JointType::Pulley; }

template <class Value>
bool hasWorldPoints(const Value& /*value*/) {
  return std::is_same_v<Value, std::optional<JointFrames>> || std::is_same_v<Value, FieldLaw> ||
         std::is_same_v<Value, std::optional<FieldVolume>>;
}

template <class Desc, class Value>
const RowInfo& rowOf(Value Desc::*field) {
  const RowInfo* found = nullptr;
  forEachRow<Desc>([&](const auto& row) {
    if constexpr (std::is_same_v<decltype(row.member), Value Desc::*>) {
      if (row.member == field) found = &row;
    }
  });
  return *found;
}

/// Returns a setter of one field alone. Any point in `value` is measured from `origin`.
template <class Tag, class Desc, class Value>
Setter setterOf(Id<Tag> key, Value Desc::*field, const Value& value, const Origin& origin) {
  return [key, field, value, origin](Stage& stage) -> Result<> {
    const RowInfo& row = rowOf(field);
    const auto handle = stage.find<Desc>(key);
    if (!handle.valid())
      return Error{ErrorCode::StaleHandle, "That edit's object has been removed."};
    if ((row.worldPoint || hasWorldPoints(value)) && stage.world.origin() != origin)
      return Error{ErrorCode::InvalidState, "The origin has been shifted since that edit."};
    Desc edited = handle.desc();
    if (edited.*field == value) return {};
    edited.*field = value;
    stage.made.push_back(stage.editOf(handle.id(), row.key));
    if constexpr (std::is_same_v<Desc, CharacterDesc>) {
      if (row.worldPoint) return handle.teleport(edited.position);
    }
    return handle.update(edited);
  };
}

/// Returns the change of a field from its present value to itself, to be given another `after`. The
/// object must exist.
template <class Tag, class Desc, class Value>
Change changeOf(const Stage& stage, Id<Tag> key, Value Desc::*field) {
  const auto handle = stage.find<Desc>(key);
  PanelEdit what = stage.editOf(handle.id(), rowOf(field).key);
  what.object = converted(what.object, [&stage](auto id) { return stage.keyOf(id); });
  what.collider = stage.keyOf(what.collider);
  Setter set = setterOf(key, field, handle.desc().*field, stage.world.origin());
  return {what, set, set};
}

}  // namespace keel::detail::panel
