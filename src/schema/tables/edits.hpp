// What the tables say about an edit of a description, and about the features that one needs.
#pragma once

#include "keel/body_desc.hpp"
#include "keel/shapes.hpp"
#include "table.hpp"

namespace keel::detail {

/// Returns the locks that have an effect in a world of this dimension.
constexpr AxisLocks locksIn(Dimension dimension, VectorForm form, AxisLocks locks) {
  if (dimension != Dimension::Two) return locks;
  return form == VectorForm::Angular ? AxisLocks{.z = locks.z} : AxisLocks{locks.x, locks.y};
}

/// Calls `visit(RowInfo)` for each field in which a world of this dimension could tell `a` from
/// `b`.
template <Tabled T, class F>
void forEachDifference(const T& a, const T& b, Dimension dimension, F&& visit) {
  forEachRow<T>([&]<class Owner, class Value>(const Row<Owner, Value>& row) {
    if constexpr (std::is_same_v<Value, AxisLocks>) {
      if (locksIn(dimension, row.form, a.*row.member) !=
          locksIn(dimension, row.form, b.*row.member))
        visit(row);
    } else {
      if (a.*row.member != b.*row.member) visit(row);
    }
  });
}

/// Calls `visit(RowInfo)` for each field that does not have its default.
template <Tabled T, class F>
void forEachAuthored(const T& value, Dimension dimension, F&& visit) {
  forEachDifference(value, defaultOf<T>(), dimension, visit);
}

/// The set of `Effect`s of replacing one description with another.
class Disturbance {
 public:
  template <Tabled T>
  Disturbance(const T& before, const T& after, Dimension dimension) {
    forEachDifference(before, after, dimension, [this](const RowInfo& row) {
      for (std::size_t effect = 0; effect < causes_.size(); ++effect) {
        if (row.disturbs.contains(static_cast<Effect>(effect)) && causes_[effect] == nullptr)
          causes_[effect] = row.key;
      }
    });
  }

  /// Returns the key of the first edited field that has this effect, or null if none has.
  const char* cause(Effect effect) const { return causes_[static_cast<std::size_t>(effect)]; }
  bool has(Effect effect) const { return cause(effect) != nullptr; }

 private:
  std::array<const char*, static_cast<std::size_t>(Effect::Simulation) + 1> causes_{};
};

/// Subtracts `point` from every field that is marked as a `worldPoint`, at any depth.
template <class T>
void shiftWorldPoints(T& value, Vec3 point, bool isWorldPoint = false) {
  if constexpr (std::is_same_v<T, Vec3>) {
    if (isWorldPoint) value -= point;
  } else if constexpr (std::is_same_v<T, Pose>) {
    shiftWorldPoints(value.position, point, isWorldPoint);
  } else if constexpr (requires { value.has_value(); }) {
    if (value) shiftWorldPoints(*value, point, isWorldPoint);
  } else if constexpr (Tabled<T>) {
    forEachRow<T>(
        [&](const auto& row) { shiftWorldPoints(value.*row.member, point, row.worldPoint); });
  } else if constexpr (HasAlternatives<T> && !std::is_same_v<T, Shape>) {
    value = visitHeld(value, [point](auto held) {
      shiftWorldPoints(held, point);
      return T(held);
    });
  }
}

}  // namespace keel::detail
