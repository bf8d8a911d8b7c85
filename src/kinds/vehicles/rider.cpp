#include "kinds/vehicles/rider.hpp"

#include <algorithm>
#include <cmath>

#include "core/surfaces.hpp"
#include "keel/portable_math.hpp"
#include "kinds/vehicles/tire.hpp"

namespace keel::detail {
namespace {

float tangentOf(float angle) { return portable::sin(angle) / portable::cos(angle); }

// Returns the mean friction under the wheels, or 1 in the air.
float frictionUnder(const VehicleStep& step) {
  float friction = 0;
  float touching = 0;
  for (std::size_t index = 0; index < step.spec.wheels.size(); ++index) {
    const ColliderRecord* ground =
        step.world.state.colliders.find(step.motion.wheels[index].ground);
    if (ground == nullptr) continue;
    const MaterialId material = materialAt(ground->desc(), step.motion.wheels[index].piece);
    friction +=
        valuesOf(step.world, *ground->spec, material).friction * step.spec.wheels[index].tire->grip;
    ++touching;
  }
  return touching > 0 ? friction / touching : 1;
}

// The greatest acceleration that the vehicle can corner with, and that as a share of what its grip
// alone would allow.
struct Cornering {
  float most{}, shareOfGrip{};
};

Cornering corneringOf(const VehicleStep& step) {
  constexpr float kUsableGrip = 0.85F;
  constexpr float kUsableWidth = 0.7F;
  constexpr float kMostPressing = 4;
  const float gripping = kUsableGrip * frictionUnder(step);
  const Vec3 outwards = step.spec.right * (step.motion.steering > 0 ? -1.0F : 1.0F);
  const float most =
      std::min(gripping, step.spec.balances ? tangentOf(step.spec.desc.maxLean)
                                            : kUsableWidth * step.tippingTowards(outwards));
  const float share = gripping > 0 ? most / gripping : 1;
  const float gravity = length(step.gravity);
  if (step.spec.balances) return {most * gravity, share};

  // A banked turn, or downforce, presses the tyres harder. The bank also bears some of the turn.
  float load = 0;
  for (const WheelMotion& wheel : step.motion.wheels) load += wheel.load;
  const float pressing =
      std::clamp(load / step.chassis.mass->mass, gravity, kMostPressing * step.designGravity);
  const float banked = std::max(-dot(step.gravity, step.pose.rotation * outwards), 0.0F);
  return {most * pressing + banked, share};
}

// Returns the tangent of the angle that would catch a skid. The handbrake is there to start one.
float counterSteering(const VehicleStep& step) {
  constexpr float kTolerated = 0.7F;  // of the slip at which the tyre grips most
  constexpr float kGain = 2;
  const VehicleMotion& motion = step.motion;
  const auto rear = std::ranges::min_element(step.spec.wheels, {}, &WheelSpec::ahead);
  if (rear->steered || motion.speed < 1 || motion.input.handbrake > 0) return 0;
  const float slip =
      motion.wheels[static_cast<std::size_t>(rear - step.spec.wheels.begin())].slip.across;
  const float tolerated = kTolerated * rear->sidewaysGrip.peak.x;
  return kGain * (std::clamp(slip, -tolerated, tolerated) - slip);
}

// Returns the acceleration of the turn that the steering will settle into. A rider who leaned for
// the turn as it is would set off a weave, since leaning itself pushes the tyres sideways.
float expectedCornering(const VehicleStep& step, float lean) {
  const float limit = frictionUnder(step) * length(step.gravity);
  if (step.motion.curvature == 0 || limit == 0) return 0;
  float understeer = 0;
  for (std::size_t index = 0; index < step.spec.wheels.size(); ++index) {
    const WheelSpec& wheel = step.spec.wheels[index];
    const float softness = slipPerGrip(wheel, step.motion.wheels[index].slip).across;
    understeer +=
        2 * (wheel.steered ? softness : -softness) / static_cast<float>(step.spec.wheels.size());
  }
  const float squared = step.motion.speed * step.motion.speed;
  const float most = corneringOf(step).most;
  const float radius = (1 + std::max(understeer, 0.0F) * squared / (limit * step.spec.wheelbase)) *
                       portable::cos(std::min(std::abs(lean), 1.0F)) / step.motion.curvature;
  return std::clamp(squared / radius, -most, most);
}

}  // namespace

void steerWheels(const VehicleStep& step) {
  // The slip that the steered tyres need at their limit, beyond that of the others.
  constexpr float kUndersteer = 0.09F;
  constexpr float kReversingSpeed = 4;
  const VehicleDesc& desc = step.spec.desc;
  VehicleMotion& motion = step.motion;
  const float gap = motion.input.steering - motion.steering;
  const bool arrives = motion.fresh || std::abs(gap) * desc.steeringSeconds <= step.dt;
  motion.steering = arrives ? motion.input.steering
                            : motion.steering + std::copysign(step.dt / desc.steeringSeconds, gap);
  motion.curvature = 0;
  const float counter = desc.aids.steering ? counterSteering(step) : 0;
  if ((motion.steering == 0 && counter == 0 && motion.speed >= -kReversingSpeed) ||
      step.spec.wheelbase == 0)
    return;

  float tangent = tangentOf(motion.steering * desc.maxSteeringAngle);
  if (const float speed = std::abs(motion.speed); desc.aids.steering && speed > 1e-3F) {
    const auto [cornering, share] = corneringOf(step);
    const float understeer = motion.speed > 0 ? kUndersteer * share * share * share : 0;
    const float usable = motion.speed > 0 ? cornering : cornering / 2;
    const float most =
        std::abs(motion.steering) * (step.spec.wheelbase * usable / (speed * speed) + understeer);
    tangent = std::clamp(tangent, -most, most);

    // In reverse the softer tyres trail, so a turn would tighten by itself.
    if (motion.speed < -kReversingSpeed)
      tangent += 2 * (tangent + step.spec.wheelbase * dot(step.angular, step.up) / motion.speed);
    const float full = tangentOf(desc.maxSteeringAngle);
    tangent = std::clamp(tangent + counter, -full, full);
  }
  motion.curvature = tangent / step.spec.wheelbase;
}

float trackDifference(const VehicleStep& step) {
  constexpr float kPivotShare = 0.3F;  // of the speed of a fall from the height of its own width
  if (step.motion.steering == 0) return 0;
  const float width = step.spec.trackWidth;
  float most = kPivotShare * std::sqrt(2 * step.designGravity * width);
  if (const float speed = std::abs(step.motion.speed); step.spec.desc.aids.steering && speed > 0)
    most = std::min(most, width * corneringOf(step).most / (2 * speed));
  return step.motion.steering * most;
}

std::optional<float> rollRateOf(const VehicleStep& step) {
  constexpr float kFallen = 0.5F;  // radians beyond the greatest lean
  constexpr float kClosingRate = 8;
  constexpr float kTopRate = 2;
  constexpr float kMostAcceleration = 40;
  if (!step.spec.balances) return std::nullopt;
  const VehicleMotion& motion = step.motion;
  const auto touches = [](const WheelMotion& wheel) { return wheel.ground != ColliderId{}; };
  const auto borne = std::ranges::find_if(motion.wheels, touches);
  if (borne == motion.wheels.end()) return std::nullopt;

  const Vec3 upright = step.gravity != Vec3{} ? -normalized(step.gravity) : borne->normal;
  const float lean =
      portable::atan2(dot(cross(step.up, step.forward), upright), dot(step.up, upright));
  if (std::abs(lean) > step.spec.desc.maxLean + kFallen) return std::nullopt;

  const float gap = portable::atan2(expectedCornering(step, lean), length(step.gravity)) - lean;
  const float wanted =
      std::clamp(gap * std::min(kClosingRate, 0.5F / step.dt), -kTopRate, kTopRate);
  const float rate = dot(step.angular, step.forward);
  return std::clamp(wanted, rate - kMostAcceleration * step.dt, rate + kMostAcceleration * step.dt);
}

}  // namespace keel::detail
