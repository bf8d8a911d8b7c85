#include "schema/check_rows.hpp"

#include "shapes/mass.hpp"

namespace keel::detail {

float factorOf(Unit unit, const SiFactors& si, const AxisMeasure& axis) {
  switch (unit) {
    case Unit::None:
    case Unit::Angle:
    case Unit::FieldStrength: break;
    case Unit::Length: return si.length;
    case Unit::Mass: return si.mass;
    case Unit::Force: return si.force;
    case Unit::Torque: return si.torque;
    case Unit::Density: return si.density;
    case Unit::AxisLimit:
    case Unit::AxisPosition: return axis.position;
    case Unit::AxisGain: return axis.gain;
    case Unit::AxisEffort: return axis.effort;
  }
  return 1;
}

bool RowChecker::field(Field name, const RowInfo& row, int value) {
  const auto number = static_cast<float>(value);
  return !row.range || (number >= row.range->low && number <= row.range->high) ||
         check_.invalid(name, "is {}; it must be from {:g} to {:g}", value, row.range->low,
                        row.range->high);
}

bool RowChecker::field(Field name, const RowInfo& row, float value) {
  const std::optional<Range> range = row.unit == Unit::AxisLimit ? within(axis_.most) : row.range;
  return !range || (std::isinf(value) && value == row.unbounded) ||
         check_.number(name, value, *range, factorOf(row.unit, si_, axis_));
}

bool RowChecker::field(Field name, const RowInfo& row, Vec3 value) {
  const float toSi = factorOf(row.unit, si_);
  switch (row.form) {
    case VectorForm::Linear: break;
    case VectorForm::Angular: return check_.angular(name, value, row.range->high, toSi);
    case VectorForm::Direction: return check_.direction(name, value);
    case VectorForm::SpinAxis: return check_.spinAxis(name, value);
    case VectorForm::Projected:
    case VectorForm::HostPoint: return check_.axes(name, value, *row.range, toSi);
    case VectorForm::HostDirection: return check_.nonZero(name, value);
  }
  return !row.range || check_.linear(name, value, row.range->high, toSi);
}

bool RowChecker::field(Field name, const RowInfo& /*row*/, Quat value) {
  return check_.rotation(name, value);
}

bool RowChecker::field(Field name, const RowInfo& row, const Pose& value) {
  return check_.pose(name, value, row.range->high, factorOf(row.unit, si_));
}

bool RowChecker::field(Field /*name*/, const RowInfo& row, const Mat3& inertia) {
  return checkInertia(inertia, factorOf(row.unit, si_), check_);
}

bool RowChecker::relations(const Limits& range) {
  return range.min <= range.max ||
         check_.invalid("min", "is {}; it must be at most max, which is {}", range.min, range.max);
}

bool RowChecker::relations(const RadialLimit& radial) {
  return radial.limits.max >= 0 ||
         check_.invalid("limits.max", "is {}; it must be at least 0", radial.limits.max);
}

}  // namespace keel::detail
