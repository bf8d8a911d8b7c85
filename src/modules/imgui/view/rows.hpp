// The control that a field gets from its row in a table, unless an inspector gives it another.
#pragma once

#include <string>

#include "form.hpp"

namespace keel::detail::panel {

/// Lets the user pick a shape among those for which `allows` is true, and edit its sizes or points.
bool editShape(Form& form, Shape& shape, bool (*allows)(ShapeType));

/// Each `edit` returns whether the user changed the value.
class RowEditor {
 public:
  /// `axis` is `Length` or `Angle`: whether the joint axis that is being edited moves or turns.
  explicit RowEditor(Form& form, Unit axis = Unit::Length) : form_(form), axis_(axis) {}

  /// Returns why the row's field cannot be edited in this world, or empty.
  std::string unavailable(const RowInfo& row) const;
  Drag dragFor(const RowInfo& row) const;

  template <class T>
  bool edit(const RowInfo& row, T& value) const {
    if constexpr (NamedEnum<T>) {
      auto index = static_cast<std::size_t>(value);
      const bool changed = form_.choose(row.key, index, choicesOf<T>());
      value = static_cast<T>(index);
      return changed;
    } else if constexpr (HasAlternatives<T>) {
      const bool replaced = chooseAlternative(row, value);
      const auto editHeld = [&](auto held) {
        return this->editFields(row, held) && (value = std::move(held), true);
      };
      return visitHeld(T(value), editHeld) || replaced;
    } else if constexpr (Tabled<T> && !std::is_same_v<T, Quat> && !std::is_same_v<T, Pose> &&
                         !std::is_same_v<T, Filter>) {
      form_.fact(row.key, summaryOf(value));
      return editFields(row, value);
    } else {
      return form_.edit(row.key, value);
    }
  }

  template <class T>
  bool edit(const RowInfo& row, std::optional<T>& value) const {
    if constexpr (NamedEnum<T>) {
      std::vector<Choice> choices = choicesOf<T>();
      choices.insert(choices.begin(), {"not set"});
      std::size_t index = value ? static_cast<std::size_t>(*value) + 1 : 0;
      const bool changed = form_.choose(row.key, index, choices);
      value = index > 0 ? std::optional(static_cast<T>(index - 1)) : std::nullopt;
      return changed;
    } else {
      bool set = value.has_value();
      const bool toggled = form_.edit(row.key, set);
      if (toggled) value = set ? std::optional(inside(row).starting(T{})) : std::nullopt;
      return (value && editFields(row, *value)) || toggled;
    }
  }

  template <class T>
  bool edit(const RowInfo& row, std::vector<T>& items) const {
    form_.fact(row.key, items.empty() ? "default" : std::to_string(items.size()));
    const Form::Nested nested(row.key);
    bool changed = false;
    for (std::size_t index = 0; index < items.size(); ++index) {
      const std::string key = std::to_string(index);
      RowInfo item = row;
      item.key = key.c_str();
      if constexpr (std::is_same_v<T, WheelDesc>) {  // too long to show them all
        const bool open = ImGui::TreeNode(item.key);
        form_.name("wheel");
        if (!open) continue;
        changed = editFields(item, items[index]) || changed;
        ImGui::TreePop();
      } else {
        changed = edit(item, items[index]) || changed;
      }
    }
    const bool grows = form_.button("Add");
    ImGui::SameLine();
    const bool shrinks = form_.button("Remove last", !items.empty());
    if (grows) items.push_back(following(items.empty() ? nullptr : &items.back()));
    if (shrinks) items.pop_back();
    return changed || grows || shrinks;
  }

  bool edit(const RowInfo& row, std::optional<bool>& value) const;
  bool edit(const RowInfo& row, std::optional<int>& gear) const;
  bool edit(const RowInfo& row, std::uint64_t& value) const;
  bool edit(const RowInfo& row, float& value) const;
  bool edit(const RowInfo& row, Vec3& value) const;
  bool edit(const RowInfo& row, AxisLocks& value) const;
  bool edit(const RowInfo& row, Shape& value) const;
  bool edit(const RowInfo& row, std::optional<float>& value) const;
  bool edit(const RowInfo& row, std::optional<Vec3>& value) const;
  bool edit(const RowInfo& row, std::array<JointAxis, 3>& axes) const;

 private:
  RowEditor inside(const RowInfo& row) const {
    return RowEditor(form_, row.unit == Unit::None ? axis_ : row.unit);
  }

  template <Tabled T>
  bool editFields(const RowInfo& row, T& value) const {
    const Form::Nested nested(row.key);
    bool changed = false;
    forEachRow<T>([&](const auto& each) {
      const Unavailable lacking(unavailable(each));
      changed = inside(row).edit(each, value.*each.member) || changed;
    });
    return changed;
  }

  template <class Holder>
  bool chooseAlternative(const RowInfo& row, Holder& holder) const {
    std::vector<Holder> all;
    std::vector<Choice> choices;
    forEachAlternative<Holder>([&]<class Held>(std::size_t /*index*/, const Held& held) {
      choices.push_back(
          {std::string(Schema<Held>::kName), this->lacks(all.emplace_back(this->starting(held)))});
    });
    auto index = static_cast<std::size_t>(holder.type());
    if (!form_.choose(row.key, index, choices)) return false;
    holder = all[index];
    return true;
  }

  template <NamedEnum Enum>
  std::vector<Choice> choicesOf() const {
    std::vector<Choice> choices;
    choices.reserve(kEnumerators<Enum>.size());
    for (const std::string_view name : kEnumerators<Enum>)
      choices.push_back({std::string(name), lacks(static_cast<Enum>(choices.size()))});
    return choices;
  }

  // Each `lacks` returns why a choice cannot be made, or empty.
  static std::string lacks(const auto& /*choice*/) { return {}; }
  std::string lacks(CcdMode mode) const;
  std::string lacks(const JointKind& kind) const;
  static std::string lacks(const FieldLaw& law);

  static const char* summaryOf(const auto& /*value*/) { return ""; }
  static const char* summaryOf(const JointAxis& axis);

  // Each `starting` returns the value that a struct has when the user has just asked for one.
  static auto starting(auto value) { return value; }
  Limits starting(Limits /*blank*/) const { return {-reach(), reach()}; }
  RadialLimit starting(RadialLimit /*blank*/) const { return {.limits = {0, reach()}}; }
  Softness starting(Softness /*blank*/) const {
    return {100 * form_.kilogram, 10 * form_.kilogram};
  }
  RopeJoint starting(RopeJoint /*blank*/) const { return {form_.meter}; }
  SpringJoint starting(SpringJoint /*blank*/) const { return {form_.meter, 10 * form_.kilogram}; }
  Rack starting(Rack /*blank*/) const { return {.radius = form_.meter / 4}; }
  FieldVolume starting(const FieldVolume& /*blank*/) const {
    return {form_.planar ? Shape(Circle{3 * form_.meter}) : Shape(Sphere{3 * form_.meter})};
  }

  // Each `following` returns an item that is valid after `last`, which is null in an empty list.
  static float following(const float* last) { return last != nullptr ? *last * 0.75F : 3; }
  static CurvePoint following(const CurvePoint* last) {
    return last != nullptr ? CurvePoint{last->x + 0.1F, last->y} : CurvePoint{0.1F, 1};
  }
  WheelDesc following(const WheelDesc* last) const {
    return last != nullptr ? *last : WheelDesc{.radius = form_.meter / 3};
  }

  float reach() const { return axis_ == Unit::Angle ? kPi / 4 : form_.meter; }
  Unit unitOf(const RowInfo& row) const;
  float oneSiUnit(const RowInfo& row) const;

  Form& form_;
  Unit axis_;
};

}  // namespace keel::detail::panel
