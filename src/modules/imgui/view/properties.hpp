// Ties a control to one field of an object's description, so that an edit can be undone alone.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "../../../schema/tables/edits.hpp"
#include "merging.hpp"
#include "rows.hpp"

namespace keel::detail::panel {

/// An edit goes to every selected object of the kind, unless the property is each one's own.
template <class Desc, class Key>
class Properties {
 public:
  Properties(Form& form, Key id)
      : desc(handleFor<Desc>(form.world, id).desc()), form_(form), id_(id) {}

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

  auto defaultControl() const {
    return [this](const RowInfo& row, auto& value) { return RowEditor(form_).edit(row, value); };
  }

  template <class Value, class F>
  void draw(const Row<Desc, Value>& row, F&& control) {
    drawn_.push_back(&row);
    Value value = desc.*row.member;
    const Unavailable lacking(RowEditor(form_).unavailable(row));
    if (!control(row, value) || value == desc.*row.member) return;
    const std::vector<Key> keys = keysFor(row);
    form_.model.editBoth(form_.world, [&](const Stage& stage) {
      // The level's origin is another if the game has shifted the simulation's.
      std::array edit{desc, desc};
      edit[1].*row.member = value;
      for (Desc& each : edit)
        shiftDesc(each, shiftBetween(form_.world.origin(), stage.world.origin()));

      std::vector<Change> changes;
      for (const Key key : keys) {
        if (!stage.find<Desc>(key).valid()) continue;
        Value own = stage.find<Desc>(key).desc().*row.member;
        mergeEdit(edit[0].*row.member, edit[1].*row.member, own);
        addDisturbed(stage, key, row, changes);
        changes.push_back(changeOf(stage, key, row.member));
        changes.back().after = setterOf(key, row.member, own, stage.world.origin());
      }
      return changes;
    });
  }

  static void shiftDesc(Desc& shifted, Vec3 by) {
    if constexpr (std::is_same_v<Desc, JointDesc>) {
      shiftWorldPoints(shifted.kind, -by);
      if (!shifted.bodyB) shifted.frames->onB.position += by;
    } else if constexpr (std::is_same_v<Desc, FieldDesc>) {
      shiftWorldPoints(shifted, -by);
    } else if constexpr (requires { shifted.position; }) {
      shifted.position += by;
    }
  }

  // A body's type, locks and sleep can take its velocities away, which an undo must bring back.
  void addDisturbed(const Stage& stage, Key key, const RowInfo& row,
                    std::vector<Change>& changes) const {
    if constexpr (std::is_same_v<Desc, BodyDesc>) {
      if (!form_.model.isAuthored(stage.world) ||
          !(row.disturbs.contains(Effect::Rebuild) || row.disturbs.contains(Effect::Motion) ||
            row.disturbs.contains(Effect::RebuildIfDynamic)))
        return;
      changes.push_back(changeOf(stage, key, &BodyDesc::sleeping));
      changes.push_back(changeOf(stage, key, &BodyDesc::linearVelocity));
      changes.push_back(changeOf(stage, key, &BodyDesc::angularVelocity));
    }
  }

  std::vector<Key> keysFor(const RowInfo& row) const {
    constexpr std::array<std::string_view, 14> kOwn{
        "name", "userData", "position", "shape",  "offset", "scale",   "materials",
        "kind", "frames",   "law",      "volume", "wheels", "inertia", "centerOfMass"};
    PhysicsWorld& world = form_.world;
    std::vector<Key> ids{id_};
    for (const PanelSelection object : form_.model.session.selection) {
      if (object == form_.model.selected() || std::ranges::count(kOwn, row.key) > 0) continue;
      const bool isPlainBody =
          world.body(object.body).valid() && !world.character(object.body).valid();
      if constexpr (std::is_same_v<Key, ColliderId>) {
        if (!isPlainBody) continue;
        for (const ColliderId id : world.body(object.body).colliders()) ids.push_back(id);
      } else if (isPlainBody || !std::is_same_v<Desc, BodyDesc>) {
        ids.push_back(
            std::get<Key>(std::tuple(object.body, object.joint, object.material, object.field)));
      }
    }
    for (Key& id : ids) id = form_.model.session.aliases.keyOf(id);
    return ids;
  }

  Form& form_;
  Key id_;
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
