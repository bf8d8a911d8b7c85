// Scales a vehicle's layout to its mass and its ground, for one solve.
#include <algorithm>
#include <cmath>

#include "contacts/rules.hpp"
#include "core/locks.hpp"
#include "core/surfaces.hpp"
#include "kinds/vehicles/rider.hpp"
#include "kinds/vehicles/tire.hpp"
#include "kinds/vehicles/traction.hpp"
#include "kinds/vehicles/wheel_poses.hpp"

namespace keel::detail {
namespace {

Vec3 transformedBy(const std::array<Vec3, 3>& symmetric, Vec3 v) {
  return symmetric[0] * v.x + symmetric[1] * v.y + symmetric[2] * v.z;
}

float sprungMassOf(const VehicleStep& step, const WheelSpec& wheel) {
  constexpr float kLeastShare = 0.1F;
  const MassProperties& mass = *step.chassis.mass;
  const float even = 1 / static_cast<float>(step.spec.wheels.size());
  return mass.mass * std::clamp(even + dot(wheel.shareSlope, mass.center - step.spec.middle),
                                kLeastShare * even, 1.0F);
}

}  // namespace

void Traction::predictChassis(const VehicleStep& step) {
  const World& world = step.world;
  const BodySettings& settings = *step.chassis.settings;
  const MassProperties& mass = *step.chassis.mass;
  inverseMass_ = freeLinear({1, 1, 1}, settings, world.dimension) / mass.mass;

  const Vec3 free = freeAngular({1, 1, 1}, settings, world.dimension);
  const Quat axes = step.pose.rotation * mass.axes;
  inverseInertia_ = {};
  for (const auto& [principal, moment] : {std::pair(Vec3{1, 0, 0}, mass.moments.x),
                                          {{0, 1, 0}, mass.moments.y},
                                          {{0, 0, 1}, mass.moments.z}}) {
    if (moment == 0) continue;
    const Vec3 axis = times(axes * principal, free);
    const Vec3 scaled = axis / moment;
    inverseInertia_ = {inverseInertia_[0] + scaled * axis.x, inverseInertia_[1] + scaled * axis.y,
                       inverseInertia_[2] + scaled * axis.z};
  }

  const Command* command = world.state.commands.find(step.chassis.id);
  const Effort pushed = command != nullptr ? effortOn(world, *command) : Effort{};
  linear_ = step.linear + times(step.gravity * mass.mass + pushed.force, inverseMass_) * step.dt;
  angular_ = freeAngular_ = step.angular + transformedBy(inverseInertia_, pushed.torque) * step.dt;

  // A rider sets the rate of roll, so for the wheels the chassis cannot roll at all.
  rollResponse_ = {};
  const std::optional<float> roll = rollRateOf(step);
  const Vec3 response = roll ? transformedBy(inverseInertia_, step.forward) : Vec3{};
  const float yield = dot(response, step.forward);
  if (!(yield > 0)) return;
  rollResponse_ = response;
  const Vec3 scaled = response / yield;
  angular_ += scaled * (*roll - dot(angular_, step.forward));
  inverseInertia_ = {inverseInertia_[0] - scaled * response.x,
                     inverseInertia_[1] - scaled * response.y,
                     inverseInertia_[2] - scaled * response.z};
}

Traction::Direction Traction::directionAt(Vec3 arm, Vec3 direction, Vec3 ground,
                                          Vec3 surface) const {
  const Vec3 angular = cross(arm, direction);
  const Vec3 toLinear = times(direction, inverseMass_);
  const Vec3 toAngular = transformedBy(inverseInertia_, angular);
  return {direction,
          angular,
          toLinear,
          toAngular,
          std::max(dot(direction, toLinear) + dot(angular, toAngular), 0.0F),
          dot(ground + surface, direction),
          dot(surface, direction)};
}

void Traction::prepareContact(const VehicleStep& step, std::span<const Footing> footings,
                              std::size_t index) {
  constexpr float kSagsInRadius = 3;  // by default, its load compresses a spring by a third of that
  constexpr float kLeastCosine = 0.5F;  // a tyre gives on a steeper edge, and spares the damper
  constexpr float kPushOut = 0.2F;
  constexpr float kMostWeightsOnRubble = 4;
  const WheelSpec& wheel = step.spec.wheels[index];
  const Footing& footing = footings[index];
  Contact& contact = contacts_[index];
  contact.wheel = &wheel;
  contact.ground = {};
  if (footing.ground == nullptr) return;

  const World& world = step.world;
  const float dt = step.dt;
  contact.ground = footing.ground->body;
  contact.point = step.pose * wheel.position + step.up * footing.offset +
                  towardsGround(footing.normal, footing.axle) * wheel.radius;
  const ColliderSpec& trodden = *footing.ground->spec;
  contact.friction =
      valuesOf(world, trodden, materialOfPiece(trodden, footing.piece)).friction * wheel.tire->grip;
  contact.cosine = std::max(dot(footing.normal, step.up), kLeastCosine);
  const Vec3 arm = contact.point - step.center;
  const Vec3 ground = solverVelocityAt(world.state, contact.ground, contact.point);
  const Vec3 surface = surfaceVelocityOf(world, *footing.ground);
  const Vec3 along = normalized(cross(footing.normal, footing.axle));
  contact.normal = directionAt(arm, footing.normal, ground, {});
  contact.along = directionAt(arm, along, ground, surface);
  contact.across = directionAt(arm, cross(along, footing.normal), ground, surface);

  const float room = (wheel.travel - footing.offset) * contact.cosine;
  contact.stopTarget =
      room > 0 ? -room / dt
               : std::min(-kPushOut * room / dt, std::sqrt(step.designGravity * wheel.radius) / 2);

  const Suspension& suspension = *wheel.suspension;
  const float mass = sprungMassOf(step, wheel);

  // A tyre gives round loose rubble, which would otherwise wedge under it and vault the vehicle.
  const BodyRecord& bearer = world.state.bodies[contact.ground];
  const float weight = step.chassis.mass->mass * step.designGravity;
  contact.mostStop =
      bearer.dynamic() && bearer.mass->mass < mass ? kMostWeightsOnRubble * weight * dt : kInfinity;

  const float rate = suspension.frequency
                         ? 2 * kPi * *suspension.frequency
                         : std::sqrt(kSagsInRadius * step.designGravity / wheel.radius);
  const float stiffness = mass * rate * rate;
  const auto compressionOf = [&](std::size_t each) {
    const float travel = step.spec.wheels[each].travel;
    return footings[each].ground != nullptr ? std::clamp(footings[each].offset, -travel, travel)
                                            : -travel;
  };
  float force = mass * length(step.gravity) + stiffness * std::min(footing.offset, wheel.travel);
  float drag = 2 * mass * rate * suspension.dampingRatio + stiffness * dt;
  if (wheel.opposite != WheelSpec::kAlone) {
    force +=
        suspension.antiRoll * stiffness * (compressionOf(index) - compressionOf(wheel.opposite));
    drag += suspension.antiRoll * stiffness * dt;
  }
  const float closing = std::max(-rateOf(contact.normal), 0.0F) * dt / contact.cosine;
  const bool reaches = footing.offset + closing > -wheel.travel;
  contact.springTarget = contact.cosine * force / drag;
  contact.springStiffness = reaches ? drag * dt / (contact.cosine * contact.cosine) : 0;
}

void Traction::prepareShafts(const VehicleStep& step, const Demand& demand) {
  constexpr float kWheelMassShare = 0.03F;
  constexpr float kBrakeInWeights = 3;
  constexpr float kUsableLength = 0.85F;
  constexpr float kBearingShare = 0.1F;  // of the rolling resistance, for a wheel in the air
  const World& world = step.world;
  const float evenMass = step.chassis.mass->mass / static_cast<float>(contacts_.size());
  const float evenLoad = evenMass * step.designGravity;
  shafts_.assign(step.spec.shafts, {});

  // The aids also keep a short, tall vehicle from going over its front wheels, or its rear ones.
  const DrivingAids& aids = step.spec.desc.aids;
  const auto mostOverLoad = [&](bool aided, float way) {
    return aided ? kUsableLength * step.tippingTowards(step.spec.forward * (way < 0 ? -1.0F : 1.0F))
                 : kInfinity;
  };
  const float braking = mostOverLoad(aids.antiLock && demand.brake > 0, step.motion.speed);
  float load = 0;
  for (const WheelMotion& wheel : step.motion.wheels) load += wheel.load;
  const float mostTorque =
      mostOverLoad(aids.tractionControl && demand.torque != 0, -demand.torque) *
      std::max(load, evenLoad);
  const float torque =
      demand.torque == 0
          ? 0
          : std::copysign(std::min(std::abs(demand.torque), mostTorque * step.spec.driveRadius),
                          demand.torque);

  for (std::size_t index = 0; index < contacts_.size(); ++index) {
    const WheelSpec& wheel = step.spec.wheels[index];
    const WheelDesc& desc = step.spec.desc.wheels[index];
    const WheelMotion& last = step.motion.wheels[index];
    Shaft& shaft = shafts_[wheel.shaft];
    const float toImpulse = step.dt / wheel.radius;
    const float brake = desc.brakeTorque ? *desc.brakeTorque * world.si.torque * toImpulse
                                         : kBrakeInWeights * evenLoad * step.dt;
    float resistance = wheel.tire->rollingResistance;
    if (const ColliderRecord* ground = world.state.colliders.find(last.ground))
      resistance +=
          materialNamed(world, materialAt(ground->desc(), last.piece)).rollingFriction.value_or(0);

    shaft.speed = last.speed;
    shaft.topSpeed =
        last.speed + (demand.torque < 0 ? -demand.headroom : demand.headroom) * wheel.radius;
    shaft.mass += desc.inertia ? *desc.inertia * world.si.torque / (wheel.radius * wheel.radius)
                               : kWheelMassShare * evenMass;
    shaft.yield = 1 / shaft.mass;
    shaft.drive += torque * wheel.driveShare * toImpulse;
    shaft.brake +=
        std::min(demand.brake * brake, braking * std::max(last.load, evenLoad / 10) * step.dt) +
        demand.drag * wheel.driveShare * toImpulse +
        resistance * (last.ground ? last.load : kBearingShare * evenLoad) * step.dt;
    shaft.lock += demand.holds       ? kInfinity
                  : wheel.handbraked ? step.motion.input.handbrake * brake
                                     : 0;
  }
}

// Returns how far the tyre's anchor is from its contact, and moves the anchor along with a tyre
// that rolls or slides.
TirePair Traction::stretchOf(const VehicleStep& step, const Contact& contact, WheelMotion& wheel) {
  constexpr float kRollingSpeed = 0.2F;
  constexpr float kStillSpeed = 1e-4F;
  constexpr float kKeptInSlide = 0.9F;
  if (std::max(std::abs(wheel.speed), std::abs(step.motion.speed) / 2) >= kRollingSpeed) {
    wheel.anchor.reset();
    return {};
  }
  const State& state = step.world.state;
  const Pose ground = state.motionOf(state.bodies[contact.ground]).frame();

  // The tyre's force acts on the chassis, so the gap is to a point of that. One to the contact
  // could not be closed on steep ground, where the suspension would give instead.
  const Vec3 foot = step.pose * contact.wheel->position - step.up * contact.wheel->radius;
  const Vec3 gap = wheel.anchor ? ground * *wheel.anchor - foot : Vec3{};
  TirePair stretch{dot(gap, contact.along.linear), dot(gap, contact.across.linear)};
  const TirePair carried{wheel.speed + contact.along.surface, contact.across.surface};
  const bool grips = combinedSlip(*contact.wheel, wheel.slip) <= 1;
  if (!wheel.anchor || !grips || std::abs(carried.along) + std::abs(carried.across) > kStillSpeed) {
    const float kept =
        wheel.anchor ? (1 - std::abs(wheel.speed) / kRollingSpeed) * (grips ? 1 : kKeptInSlide) : 0;
    const float radius = contact.wheel->radius;
    stretch = {std::clamp(stretch.along + carried.along * step.dt, -radius, radius) * kept,
               std::clamp(stretch.across + carried.across * step.dt, -radius, radius) * kept};
    wheel.anchor = flatLinear(inverse(ground) * (foot + contact.along.linear * stretch.along +
                                                 contact.across.linear * stretch.across),
                              step.world.dimension);
  }

  // A gap that is only rounding cannot be closed, and trying would keep the chassis awake.
  const float rounding = 3e-7F * (length(foot) + length(*wheel.anchor));
  const auto beyondRounding = [rounding](float part) {
    return part - std::clamp(part, -rounding, rounding);
  };
  return {beyondRounding(stretch.along), beyondRounding(stretch.across)};
}

// A tyre that stands still is a spring, or it would creep under any load that the solve has missed.
void Traction::prepareTire(const VehicleStep& step, const Footing& footing, std::size_t index) {
  constexpr float kSpringShare = 0.2F;
  Contact& contact = contacts_[index];
  WheelMotion& last = step.motion.wheels[index];
  if (last.ground != footing.ground->id) last.anchor.reset();
  const TirePair stretch = stretchOf(step, contact, last);
  contact.bias = {kSpringShare * stretch.along / step.dt, kSpringShare * stretch.across / step.dt};

  const Vec3 velocity = step.velocityAt(contact.point);
  const float travel = dot(velocity, contact.along.linear) - contact.along.ground;
  const float drift = dot(velocity, contact.across.linear) - contact.across.ground;
  const float speed = std::max({std::abs(travel), std::abs(last.speed), kLeastTravelSpeed});
  contact.slip =
      last.load > 0 ? last.slip : TirePair{(last.speed - travel) / speed, -drift / speed};
  const TirePair secant = slipPerGrip(*contact.wheel, contact.slip);
  contact.compliance = {secant.along * speed, secant.across * speed};
}

}  // namespace keel::detail
