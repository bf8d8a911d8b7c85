// The seams of a concave solid: the faces where its convex parts meet, which are no part of its
// surface. A solver sees only the parts, and so may report a contact on one.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "keel/math.hpp"
#include "shapes/prepared_shape.hpp"

namespace keel::detail {

/// The faces of a concave solid that are near a point, in the solid's frame.
class FacesNear {
 public:
  FacesNear(const PreparedShape& solid, Vec3 point);

  /// Returns whether a contact there that pushes along `normal` is on a seam: it is beside one, and
  /// no blend of the surface's own normals is within about a degree of it.
  bool isOnSeam(Vec3 normal) const;

  /// The normals of the faces that are on the surface. There are none deep inside.
  std::span<const Vec3> exposed() const { return std::span(exposed_).first(count_); }

 private:
  void addExposed(Vec3 normal);

  std::array<Vec3, 16> exposed_{};
  std::size_t count_{};
  bool anyHidden_{};
};

}  // namespace keel::detail
