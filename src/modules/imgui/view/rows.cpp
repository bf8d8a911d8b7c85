#include "rows.hpp"

#include <algorithm>
#include <cmath>

namespace keel::detail::panel {

std::string RowEditor::unavailable(const RowInfo& row) const {
  constexpr std::array kNeedLiveTuning{Effect::Mass, Effect::Damping, Effect::Gravity,
                                       Effect::Ccd,  Effect::Surface, Effect::Density};
  if (row.needs && !form_.can.features.contains(*row.needs))
    return form_.unless(false, std::string("support for ") + row.key);
  const auto disturbs = [&row](Effect effect) { return row.disturbs.contains(effect); };
  if (std::ranges::none_of(kNeedLiveTuning, disturbs)) return "";
  return form_.unless(form_.world.supportsLiveProperties(), "live tuning");
}

Unit RowEditor::unitOf(const RowInfo& row) const {
  return row.unit == Unit::AxisLimit || row.unit == Unit::AxisPosition ? axis_ : row.unit;
}

// Returns one SI unit of the row's quantity, in game units. Torques and gains only set the pace of
// a drag, so they need not be exact.
float RowEditor::oneSiUnit(const RowInfo& row) const {
  switch (unitOf(row)) {
    case Unit::None:
    case Unit::Angle:
    case Unit::AxisLimit:
    case Unit::AxisPosition: break;
    case Unit::Length: return form_.meter;
    case Unit::Mass:
    case Unit::AxisGain: return form_.kilogram;
    case Unit::Density: return form_.unitDensity;
    case Unit::Force:
    case Unit::Torque:
    case Unit::FieldStrength:
    case Unit::AxisEffort: return form_.kilogram * form_.meter;
  }
  return 1;
}

// A pixel is a hundredth of an SI unit. Efforts are usually larger, so theirs is a tenth.
Drag RowEditor::dragFor(const RowInfo& row) const {
  const Range range = row.range.value_or(within(kInfinity));
  const float one = oneSiUnit(row);
  Drag drag = unitOf(row) == Unit::Angle
                  ? kDegrees
                  : Drag{(range.high >= limits::kMaxEffort && row.range ? 0.1F : 0.01F) * one};
  if (row.omitted != 0) drag.step = (std::min)(drag.step, row.omitted * one / 20);
  if (range.low >= 0)
    drag.low = (std::max)(range.low, range.low > 0 || range.aboveLow ? 0.001F : 0) * one;
  if (range.high <= kPi) drag.high = range.high * one;
  if (range.low == -1) drag.low = -1;
  return drag;
}

bool RowEditor::edit(const RowInfo& row, std::optional<bool>& value) const {
  const std::array<Choice, 3> choices{{{"default"}, {"no"}, {"yes"}}};
  std::size_t index = !value ? 0 : *value ? 2 : 1;
  const bool changed = form_.choose(row.key, index, choices);
  value = index > 0 ? std::optional(index == 2) : std::nullopt;
  return changed;
}

// The one optional integer is a vehicle's gear.
bool RowEditor::edit(const RowInfo& row, std::optional<int>& gear) const {
  constexpr int kListedGears = 8;
  std::vector<Choice> choices{{"automatic"}, {"reverse"}, {"neutral"}};
  for (int each = 1; each <= (std::max)(gear.value_or(0), kListedGears); ++each)
    choices.push_back({std::to_string(each)});
  auto index = static_cast<std::size_t>(gear.value_or(-2) + 2);
  const bool changed = form_.choose(row.key, index, choices);
  gear = index > 0 ? std::optional(static_cast<int>(index) - 2) : std::nullopt;
  return changed;
}

bool RowEditor::edit(const RowInfo& row, std::uint64_t& value) const {
  return row.bits ? form_.editBits(row.key, value) : form_.edit(row.key, value);
}

bool RowEditor::edit(const RowInfo& row, float& value) const {
  if (row.unbounded == 0) return form_.edit(row.key, value, dragFor(row));
  const float finite =
      row.unit == Unit::AxisLimit ? std::copysign(reach(), row.unbounded) : 1000 * oneSiUnit(row);
  std::optional<float> bound = value == row.unbounded ? std::nullopt : std::optional(value);
  const bool changed = form_.edit(row.key, bound, finite, "none", dragFor(row));
  value = bound.value_or(row.unbounded);
  return changed;
}

bool RowEditor::edit(const RowInfo& row, Vec3& value) const {
  const bool turns = row.form == VectorForm::Angular || row.form == VectorForm::SpinAxis;
  return turns ? form_.editSpin(row.key, value, dragFor(row))
               : form_.edit(row.key, value, dragFor(row));
}

bool RowEditor::edit(const RowInfo& row, AxisLocks& value) const {
  return form_.editLocks(row.key, value, row.form == VectorForm::Angular);
}

// The one shape that is edited through its row is a field's volume.
bool RowEditor::edit(const RowInfo& /*row*/, Shape& value) const {
  return editShape(form_, value, [](ShapeType type) {
    return type == ShapeType::Circle || type == ShapeType::Rectangle || type == ShapeType::Sphere ||
           type == ShapeType::Box;
  });
}

bool RowEditor::edit(const RowInfo& row, std::optional<float>& value) const {
  const float otherwise = row.unit == Unit::Angle ? kPi / 4 : row.omitted * oneSiUnit(row);
  return form_.edit(row.key, value, otherwise,
                    row.derived        ? "derived"
                    : row.omitted != 0 ? "default"
                                       : "none",
                    dragFor(row));
}

bool RowEditor::edit(const RowInfo& row, std::optional<Vec3>& value) const {
  const Vec3 otherwise = row.form == VectorForm::Direction ? *form_.world.options().up : Vec3{};
  return form_.edit(row.key, value, otherwise, "none", dragFor(row));
}

bool RowEditor::edit(const RowInfo& row, std::array<JointAxis, 3>& axes) const {
  form_.fact(row.key, "");
  const Form::Nested nested(row.key);
  bool changed = false;
  JointAxis* axis = axes.data();
  for (const char* name : {"X", "Y", "Z"}) changed = inside(row).edit({name}, *axis++) || changed;
  return changed;
}

std::string RowEditor::lacks(CcdMode mode) const {
  return form_.unless(detail::isAlwaysTaken(mode) || form_.can.ccdModes.contains(mode),
                      std::string(toString(mode)) + " CCD");
}

std::string RowEditor::lacks(const JointKind& kind) const {
  return form_.unless(form_.can.joints.contains(kind.type()), toString(kind.type()));
}

std::string RowEditor::lacks(const FieldLaw& law) {
  return law.type() == FieldType::Custom ? "Only the game can register a law of its own." : "";
}

const char* RowEditor::summaryOf(const JointAxis& axis) {
  if (!axis.limits) return "free";
  return axis.limits->min == axis.limits->max ? "locked" : "limited";
}

}  // namespace keel::detail::panel
