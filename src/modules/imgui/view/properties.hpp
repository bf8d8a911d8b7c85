// Ties a control to one field of an object's description, so that an edit can be undone alone.
#pragma once

#include <algorithm>
#include <string_view>
#include <type_traits>
#include <vector>

#include "rows.hpp"

namespace keel::detail::panel {

/// `Find` gives the object's handle in a world.
template <class Handle, class Key, Handle (PhysicsWorld::*Find)(Key)>
class Properties {
 public:
  using Desc = decltype(Handle().desc());

  Properties(Form& form, Key id, PanelSelection object, ColliderId collider = {})
      : desc((form.world.*Find)(id).desc()), form_(form), id_(id), what_{object, collider} {}

  /// Draws the field with `control(RowInfo, Value&)`, which returns whether the user changed it.
  template <class Value, class F>
  void with(Value Desc::*field, F&& control) {
    forEachRow<Desc>([&](const auto& row) {
      if constexpr (std::is_same_v<decltype(row.member), Value Desc::*>) {
        if (row.member == field) this->draw(row, control);
      }
    });
  }

  /// Draws each field with the control that its row implies.
  template <class... Value>
  void show(Value Desc::*... fields) {
    (with(fields, defaultControl()), ...);
  }

  /// Draws an optional field that shows `otherwise`, marked as `why`, while it is omitted.
  template <class Value>
  void show(std::optional<Value> Desc::*field, const Value& otherwise, const char* why) {
    with(field, [&](const RowInfo& row, std::optional<Value>& value) {
      if constexpr (std::is_same_v<Value, Mat3>) {
        return form_.edit(row.key, value, otherwise, why);
      } else {
        return form_.edit(row.key, value, otherwise, why, RowEditor(form_).dragFor(row));
      }
    });
  }

  /// Draws every field that has not been drawn, so a new row needs no code in an inspector.
  void showRest(std::initializer_list<std::string_view> except = {}) {
    forEachRow<Desc>([&]<class Value>(const Row<Desc, Value>& row) {
      if constexpr (kHasDefaultControl<Value>) {
        if (std::ranges::count(drawn_, &row) + std::ranges::count(except, row.key) == 0)
          draw(row, defaultControl());
      }
    });
  }

  const Desc desc;  ///< The description as it was when this frame began.

 private:
  // An inspector must draw a field without a default control itself, or leave it out.
  template <class Value>
  static constexpr bool kHasDefaultControl =
      !std::is_same_v<Value, BodyRef> && !std::is_same_v<Value, MaterialRef> &&
      !std::is_same_v<Value, std::optional<Mat3>> && !std::is_same_v<Value, std::optional<Shape>> &&
      !std::is_same_v<Value, std::vector<ColliderDesc>> &&
      !std::is_same_v<Value, std::vector<MaterialRef>>;

  static bool hasWorldPoints(const JointKind& kind) { return kind.type() == JointType::Pulley; }

  template <class Value>
  static bool hasWorldPoints(const Value& /*value*/) {
    return std::is_same_v<Value, std::optional<JointFrames>> || std::is_same_v<Value, FieldLaw> ||
           std::is_same_v<Value, std::optional<FieldVolume>>;
  }

  auto defaultControl() const {
    return [this](const RowInfo& row, auto& value) { return RowEditor(form_).edit(row, value); };
  }

  template <class Value, class F>
  void draw(const Row<Desc, Value>& row, F&& control) {
    drawn_.push_back(&row);
    Value value = desc.*row.member;
    const Unavailable lacking(RowEditor(form_).unavailable(row));
    if (!control(row, value) || value == desc.*row.member) return;
    what_.property = row.key;
    History::Entry entry{what_, setter(row, desc.*row.member), setter(row, value)};
    if (std::optional<PhysicsWorld>& level = form_.model.session.level;
        level && ((*level).*Find)(id_).valid()) {
      entry.levelBefore = setter(row, ((*level).*Find)(id_).desc().*row.member);
      entry.levelAfter = entry.after;
    }
    form_.model.edit(form_.world, std::move(entry));
  }

  template <class Value>
  Setter setter(const Row<Desc, Value>& row, const Value& value) const {
    const bool isPlaced = row.worldPoint || hasWorldPoints(value);
    return [id = id_, field = row.member, value, isPlaced,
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
  std::vector<const RowInfo*> drawn_;
};

// Each inspector draws an object that exists. The host's `onEdit` may remove it meanwhile.
void inspectBody(Form& form, BodyId id);
void inspectVehicle(Form& form, BodyId chassis);
void inspectJoint(Form& form, JointId id);
void inspectMaterial(Form& form, MaterialId id);
void inspectField(Form& form, FieldId id);

inline bool section(const char* title, bool open = true) {
  return ImGui::CollapsingHeader(title, open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

}  // namespace keel::detail::panel
