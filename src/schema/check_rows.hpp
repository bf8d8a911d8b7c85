// Checks a value against the ranges, forms and enumerators of its table.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "math/units.hpp"
#include "schema/tables/joints.hpp"
#include "support/checker.hpp"
#include "support/scoped_value.hpp"

namespace keel::detail {

class RowChecker {
 public:
  RowChecker(const SiFactors& si, Checker& check) : si_(si), check_(check) {}

  /// Checks the fields that `Part`'s table has.
  template <Tabled Part>
  bool fields(const auto& value) {
    return allRows<Part>([&](const auto& row) {
      return row.checkedApart || this->field(row.flat ? "" : row.key, row, value.*row.member);
    });
  }

 private:
  // Shapes, ids, strings, the core's own lists and whatever is behind a pointer have no rules here.
  template <class T>
  bool field(Field name, const RowInfo& row, const T& value) {
    if constexpr (NamedEnum<T>) {
      return check_.enumerator(name, value, static_cast<T>(kEnumerators<T>.size() - 1));
    } else if constexpr (Tabled<T>) {
      const Checker::Scope scope(check_, name);
      const ScopedValue inside(axis_, axisWithin(row, value));
      return fields<T>(value) && relations(value);
    } else if constexpr (HasAlternatives<T> && !std::is_same_v<T, Shape>) {
      return visitHeld(value, [&](const auto& held) { return this->field(name, row, held); });
    } else {
      return true;
    }
  }

  template <class T>
  bool field(Field name, const RowInfo& row, const std::optional<T>& value) {
    return !value || field(name, row, *value);
  }

  template <class T, std::size_t Count>
  bool field(Field name, const RowInfo& row, const std::array<T, Count>& items) {
    return each(name, row, std::span<const T>(items));
  }

  template <class T>
  bool field(Field name, const RowInfo& row, const std::vector<T>& items) {
    return each(name, row, std::span(items));
  }

  template <class T>
  bool each(Field name, const RowInfo& row, std::span<const T> items) {
    return std::ranges::all_of(items, [&](const T& item) {
      return field({name.name, static_cast<std::size_t>(&item - items.data())}, row, item);
    });
  }

  bool field(Field name, const RowInfo& row, int value);
  bool field(Field name, const RowInfo& row, float value);
  bool field(Field name, const RowInfo& row, Vec3 value);
  bool field(Field name, const RowInfo& row, Quat value);
  bool field(Field name, const RowInfo& row, const Pose& value);
  bool field(Field name, const RowInfo& row, const Mat3& inertia);

  // The rules that tie two fields of one struct together.
  static bool relations(const auto& /*value*/) { return true; }
  bool relations(const Limits& range);
  bool relations(const RadialLimit& radial);

  // Returns how the `Axis...` units convert inside the struct that `row` holds.
  template <class T>
  AxisMeasure axisWithin(const RowInfo& row, const T& value) const {
    AxisMeasure axis = row.unit == Unit::Length  ? linearMeasure(si_)
                       : row.unit == Unit::Angle ? angularMeasure(si_)
                                                 : axis_;
    if (row.range) axis.most = row.range->high;
    if constexpr (std::is_same_v<T, Drive>) {
      if (value.mode == DriveMode::Acceleration) axis.gain = 1;
    }
    return axis;
  }

  const SiFactors& si_;
  Checker& check_;
  AxisMeasure axis_{};
};

/// Checks every field against its row. Returns false after refusing through `check`.
template <Tabled T>
bool checkRows(const T& value, const SiFactors& si, Checker& check) {
  return RowChecker(si, check).fields<T>(value);
}

/// Returns the factor that converts a value from game units to SI.
float factorOf(Unit unit, const SiFactors& si, const AxisMeasure& axis = {});

/// Returns an optional field in SI units, or its row's `omitted` value if it is empty.
template <Tabled T>
float siValue(const T& desc, std::optional<float> T::*member, const SiFactors& si) {
  float value = 0;
  forEachRow<T>([&]<class Value>(const Row<T, Value>& row) {
    if constexpr (std::is_same_v<Value, std::optional<float>>) {
      if (row.member == member)
        value = desc.*member ? *(desc.*member) * factorOf(row.unit, si) : row.omitted;
    }
  });
  return value;
}

}  // namespace keel::detail
