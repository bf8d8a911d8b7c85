#include "drag.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "decimals.hpp"
#include "extents.hpp"
#include "keel/portable_math.hpp"

namespace keel::detail::panel {
namespace {

// Returns how far a value goes when it is dragged by `raw`. A `step` of 0 is no snapping.
float settle(float value, float raw, float step, float tolerance) {
  const double wanted = double{value} + raw;
  if (step > 0)
    return withoutNoise(static_cast<float>(std::round(wanted / step) * step), 0) - value;
  return std::abs(raw) < tolerance ? 0 : shortestNear(wanted, tolerance) - value;
}

}  // namespace

GripDrag::GripDrag(Grip grip, const Projection& view, Vec3 pixel)
    : grip_(std::move(grip)), first_(pointUnder(view, pixel)), last_(first_) {}

// A line is followed in the plane through it that faces the camera most.
std::optional<Vec3> GripDrag::pointUnder(const Projection& view, Vec3 pixel) const {
  if (grip_.motion != Grip::Motion::Along) return view.pointOn(pixel, grip_.at, grip_.axis);
  const Vec3 sight = view.rayThrough(view.pixelOf(grip_.at).value_or(pixel)).direction;
  return view.pointOn(pixel, grip_.at, normalized(sight - grip_.axis * dot(sight, grip_.axis)));
}

Amount GripDrag::follow(const Projection& view, Vec3 pixel, const std::optional<Snap>& snap) {
  const std::optional<Vec3> before = last_;
  if (const std::optional<Vec3> point = pointUnder(view, pixel)) last_ = point;
  if (!first_) first_ = last_;
  if (!before) return {};

  const Snap steps = snap.value_or(Snap{});
  const float halfPixel = view.pixelSizeAt(grip_.at) / 2;
  const Vec3 moved = *last_ - *first_;
  Amount amount;
  switch (grip_.motion) {
    case Grip::Motion::Free:
      for (const Vec3 axis : kAxes) {
        if (dot(axis, grip_.axis) != 0) continue;
        amount.shift +=
            axis * settle(dot(grip_.center, axis), dot(moved, axis), steps.length, halfPixel);
      }
      return amount;
    case Grip::Motion::Along:
      amount.by = settle(grip_.value, dot(moved, grip_.axis), steps.length, halfPixel);
      break;
    case Grip::Motion::About: {
      const Vec3 from = *before - grip_.center;
      const Vec3 to = *last_ - grip_.center;
      turned_ += portable::atan2(dot(cross(from, to), grip_.axis), dot(from, to));
      amount.by =
          settle(grip_.value, turned_, steps.angle, halfPixel / length(grip_.at - grip_.center));
    }
  }
  amount.by = std::clamp(amount.by, grip_.least - grip_.value, grip_.most - grip_.value);
  return amount;
}

}  // namespace keel::detail::panel
