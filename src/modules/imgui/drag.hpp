// One drag of a grip: from where the pointer is to how far the grip has gone.
#pragma once

#include <optional>

#include "grips.hpp"

namespace keel::detail::panel {

/// The steps that a drag keeps to, in lengths and radians.
struct Snap {
  float length{}, angle{};
};

class GripDrag {
 public:
  GripDrag(Grip grip, const Projection& view, Vec3 pixel);

  const Grip& grip() const { return grip_; }

  /// Without snapping, values are rounded as far as a pixel allows. Where the pointer cannot be
  /// followed, as above the horizon, the amount stays what it was.
  Amount follow(const Projection& view, Vec3 pixel, const std::optional<Snap>& snap);

 private:
  std::optional<Vec3> pointUnder(const Projection& view, Vec3 pixel) const;

  Grip grip_;
  std::optional<Vec3> first_, last_;
  float turned_{};  // It counts whole turns.
};

}  // namespace keel::detail::panel
