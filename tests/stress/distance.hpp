// The distance from a point to a collider, worked out from its description alone.
#pragma once

#include <optional>

#include "keel/keel.hpp"

namespace keel::stress {

class Distance {
 public:
  /// Empty for a height field, a shape that is stretched or much scaled, and one that is far away.
  static std::optional<Distance> to(Collider collider);

  /// Negative inside a solid.
  float operator()(Vec3 point) const;

 private:
  Shape shape_;
  Pose fromWorld_;
  Vec3 scale_;
};

}  // namespace keel::stress
