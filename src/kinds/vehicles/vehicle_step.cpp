#include "kinds/vehicles/vehicle_step.hpp"

#include <algorithm>

namespace keel::detail {

// It goes by how the chassis leans now, since a dive or a roll brings the tipping nearer.
float VehicleStep::tippingTowards(Vec3 direction) const {
  const auto borne = std::ranges::find_if(
      motion.wheels, [](const WheelMotion& wheel) { return wheel.load > 0 && !wheel.onEdge; });
  const Vec3 normal =
      borne != motion.wheels.end() ? inverse(pose.rotation) * borne->normal : spec.up;
  const Vec3 level = direction - normal * dot(direction, normal);
  float front = -kInfinity;
  float back = kInfinity;
  float tipping = 0;
  for (std::size_t index = 0; index < spec.wheels.size(); ++index) {
    const WheelSpec& wheel = spec.wheels[index];
    front = std::max(front, dot(wheel.position, direction));
    back = std::min(back, dot(wheel.position, direction));
    const Vec3 arm = wheel.position + spec.up * motion.wheels[index].offset - chassis.mass->center;
    const float height = wheel.radius - dot(arm, normal);
    tipping = std::max(tipping, height > 0 ? dot(arm, level) / height : kInfinity);
  }
  return front - back > spec.wheels.front().radius ? tipping : kInfinity;
}

}  // namespace keel::detail
