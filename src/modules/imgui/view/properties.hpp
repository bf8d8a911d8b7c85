// Ties a control to one field of an object's description, so that an edit can be undone alone.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "form.hpp"

namespace keel::detail::panel {

/// `Find` gives the object's handle in a world.
template <class Handle, class Key, Handle (PhysicsWorld::*Find)(Key)>
class Properties {
 public:
  using Desc = decltype(Handle().desc());

  Properties(Form& form, Key id, PanelSelection object, ColliderId collider = {})
      : desc((form.world.*Find)(id).desc()), form_(form), id_(id), what_{object, collider} {}

  /// `control(name, Value&)` returns whether the user changed it.
  template <class Value, class F>
  void with(const char* name, Value Desc::*field, F&& control) {
    Value value = desc.*field;
    if (!control(name, value) || value == desc.*field) return;
    what_.property = name;
    form_.model.edit(form_.world,
                     {what_, setter(name, field, desc.*field), setter(name, field, value)});
  }

  /// With the `Form::edit` that suits it.
  template <class Value, class... Args>
  void edit(const char* name, Value Desc::*field, const Args&... args) {
    with(name, field,
         [&](const char* label, Value& value) { return form_.edit(label, value, args...); });
  }

  template <class Enum>
  void choose(const char* name, Enum Desc::*field, const std::vector<Choice>& choices) {
    with(name, field,
         [&](const char* label, Enum& value) { return form_.choose(label, value, choices); });
  }

  const Desc desc;  ///< As it was when this frame began.

 private:
  template <class Value>
  Setter setter(std::string_view name, Value Desc::*field, const Value& value) const {
    const bool isPlaced =
        name == "position" || name == "frames" || name == "law" || name == "volume";
    return [id = id_, field, value, isPlaced,
            origin = form_.world.origin()](PhysicsWorld& world) -> Result<> {
      const Handle handle = (world.*Find)(id);
      if (!handle.valid())
        return Error{ErrorCode::StaleHandle, "That edit's object has been removed."};
      if (isPlaced && world.origin() != origin)
        return Error{ErrorCode::InvalidState, "The origin has been shifted since that edit."};
      Desc edited = handle.desc();
      edited.*field = value;
      if constexpr (std::is_same_v<Handle, Character>) {
        if (isPlaced) return handle.teleport(edited.position);
      }
      return handle.update(edited);
    };
  }

  Form& form_;
  Key id_;
  PanelEdit what_;
};

// Each draws an object that exists. The host's `onEdit` may remove it meanwhile.
void inspectBody(Form& form, BodyId id);
void inspectJoint(Form& form, JointId id);
void inspectMaterial(Form& form, MaterialId id);
void inspectField(Form& form, FieldId id);

/// Its kind, of those for which `allows` is true, and its sizes or points.
bool editShape(Form& form, Shape& shape, bool (*allows)(ShapeType));

inline bool section(const char* title, bool open = true) {
  return ImGui::CollapsingHeader(title, open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

/// Edits a copy of the holder's alternative, if it is a `Held`.
template <class Held, class Holder, class F>
bool editAs(Holder& holder, F&& edit) {
  const Held* found = holder.template as<Held>();
  if (found == nullptr) return false;
  Held edited = *found;
  edit(edited);
  if (edited == *found) return false;
  holder = std::move(edited);
  return true;
}

}  // namespace keel::detail::panel
