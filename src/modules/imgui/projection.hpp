// Between the world and the pixels of the host's view. It needs no convention for depth.
#pragma once

#include <array>
#include <optional>

#include "keel/imgui/tuning_panel.hpp"

namespace keel::detail::panel {

/// A pixel is a `Vec3` whose `z` is 0.
class Projection {
 public:
  Projection(const PanelCamera& camera, Vec3 corner, Vec3 size);

  /// Whether the camera and the view show anything at all.
  bool isUsable() const;

  Vec3 center() const { return corner_ + size_ / 2; }

  /// Returns nothing for a point that is behind the camera.
  std::optional<Vec3> pixelOf(Vec3 point) const;

  /// Returns a ray of unit direction, from in front of all that can be seen.
  Ray rayThrough(Vec3 pixel) const;

  /// Returns where that ray meets a plane, or nothing if it runs along it or away from it.
  std::optional<Vec3> pointOn(Vec3 pixel, Vec3 origin, Vec3 normal) const;

  /// Returns the length that one pixel covers at a point.
  float pixelSizeAt(Vec3 point) const;

 private:
  /// One row of the matrix, which is also the plane where it gives 0.
  struct Plane {
    Vec3 normal;
    float offset{};

    float at(Vec3 point) const { return dot(normal, point) + offset; }
  };

  bool isPerspective() const { return w_.normal != Vec3{}; }

  Plane x_, y_, z_, w_;
  Vec3 corner_, size_;
};

}  // namespace keel::detail::panel
