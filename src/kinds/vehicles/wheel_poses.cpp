#include "kinds/vehicles/wheel_poses.hpp"

#include "core/surfaces.hpp"
#include "keel/portable_math.hpp"

namespace keel::detail {

WheelState wheelStateOf(const World& world, const VehicleMotion& motion, std::size_t index) {
  const State& state = world.state;
  const VehicleSpec& spec = specOf(state, motion);
  const WheelSpec& wheel = spec.wheels[index];
  const WheelMotion& now = motion.wheels[index];
  const Motion& body = state.motionOf(state.bodies[motion.id]);
  const Pose chassis{body.gamePosition, body.frame().rotation};
  const Vec3 heading = headingOf(spec, wheel, motion.curvature);
  const float metres = world.si.length;

  WheelState result{.compression = now.offset / metres};
  if (heading != spec.forward)
    result.steering = portable::atan2(dot(heading, spec.right), dot(heading, spec.forward));
  result.localPose = {
      (wheel.position + spec.up * now.offset) / metres,
      Quat::fromAxisAngle(spec.up, -result.steering) * Quat::fromAxisAngle(spec.right, -now.angle)};
  result.pose = chassis * result.localPose;
  const bool moves = state.isAwake(motion.id);
  if (moves) result.spin = now.speed / wheel.radius;

  const ColliderRecord* ground = state.colliders.find(now.ground);
  if (ground == nullptr) return result;
  const Vec3 arm =
      towardsGround(now.normal, chassis.rotation * cross(heading, spec.up)) * wheel.radius;
  result.contact = {state.partyOf(*ground), result.pose.position + arm / metres, now.normal,
                    materialAt(ground->desc(), now.piece), now.piece};
  result.load = now.load / world.si.force;
  if (moves) {
    result.slip = now.slip.along;
    result.sideSlip = -now.slip.across;
  }
  return result;
}

}  // namespace keel::detail
