// The drawing of a vehicle's wheels.
#include "debug/marks.hpp"
#include "kinds/vehicles/tire.hpp"
#include "kinds/vehicles/wheel_poses.hpp"

namespace keel::detail {

void drawVehicle(const Pen& pen, Color sliding, const World& world, const VehicleMotion& vehicle) {
  constexpr float kSlidingSlip = 2;  // times that of the best grip
  const VehicleSpec& spec = specOf(world.state, vehicle);
  const BodyRecord& chassis = world.state.bodies[vehicle.id];
  const Pen onChassis = pen.in(world.state.motionOf(chassis).frame());
  const float evenLoad =
      chassis.mass->mass * length(world.state.gravity) / static_cast<float>(spec.wheels.size());
  for (std::size_t index = 0; index < spec.wheels.size(); ++index) {
    const WheelSpec& wheel = spec.wheels[index];
    const WheelState now = wheelStateOf(world, vehicle, index);
    onChassis.line(wheel.position - spec.up * wheel.travel,
                   wheel.position + spec.up * wheel.travel);

    const bool slides = combinedSlip(wheel, {now.slip, now.sideSlip}) > kSlidingSlip;
    const Pen tread = pen.colored(slides ? sliding : pen.color)
                          .in({now.pose.position * world.si.length, now.pose.rotation});
    const Vec3 side = pen.canvas.planar ? Vec3{} : spec.right * wheel.halfWidth;
    const Vec3 spoke = spec.forward * wheel.radius;
    for (const Vec3 face : {side, -side}) {
      tread.circle(face, spoke, spec.up * wheel.radius);
      tread.line(face, face + spoke);
      if (pen.canvas.planar) break;
      tread.line(face + spoke * (face == side ? 1.0F : -1.0F),
                 -face + spoke * (face == side ? 1.0F : -1.0F));
    }
    if (!now.contact || !(evenLoad > 0)) continue;
    const Vec3 point = now.contact->point * world.si.length;
    const float share = std::min(vehicle.wheels[index].load / evenLoad, 4.0F);
    pen.arrow(point, point + now.contact->normal * (share * pen.canvas.mark));
  }
}

}  // namespace keel::detail
