// What a step does for vehicles. A sleeping one costs a look at its input and its ground.
#include <algorithm>

#include "contacts/sleep.hpp"
#include "core/activity.hpp"
#include "kinds/bodies/settling.hpp"
#include "kinds/vehicles/ground.hpp"
#include "kinds/vehicles/kind.hpp"
#include "kinds/vehicles/loads.hpp"
#include "kinds/vehicles/rider.hpp"

namespace keel::detail {
namespace {

struct VehicleBuffers {
  Vector<Footing> footings, hits;
  Traction traction;
};

bool isBeingDriven(const State& state, const VehicleMotion& motion) {
  return motion.input.throttle != 0 || motion.steering != motion.input.steering ||
         (motion.steering != 0 && specOf(state, motion).desc.tracked);
}

// A dynamic body that is awake sleeps together with the chassis, so it need not keep that awake.
bool hasMovingGround(const State& state, const VehicleMotion& motion, bool asleep) {
  ColliderId last;
  return std::ranges::any_of(motion.wheels, [&](const WheelMotion& wheel) {
    if (std::exchange(last, wheel.ground) == wheel.ground) return false;
    const ColliderRecord* ground = state.colliders.find(wheel.ground);
    return ground != nullptr &&
           (ground->desc().surfaceVelocity != Vec3{} ||
            (state.isAwake(ground->body) && (asleep || !state.bodies[ground->body].dynamic())));
  });
}

void wakeIfStirred(World& world, const VehicleMotion& motion) {
  const State& state = world.state;
  const ActiveBody* entry = state.active.find(motion.id);
  const bool asleep = entry == nullptr || !entry->awake;
  if ((asleep || isSlow(world.settings, entry->motion.linear / 2, entry->motion.angular / 2)) &&
      (isBeingDriven(state, motion) || hasMovingGround(state, motion, asleep)))
    wakeBody(world, motion.id);
}

VehicleStep stepOfVehicle(const World& world, VehicleMotion& motion, const Motion& body) {
  constexpr float kEarthGravity = 9.81F;
  const State& state = world.state;
  const BodyRecord& chassis = state.bodies[motion.id];
  const VehicleSpec& spec = specOf(state, motion);
  const Pose pose = body.frame();
  const Vec3 gravity = state.gravity * chassis.settings->gravityScale;
  return {world,
          spec,
          chassis,
          motion,
          state.lastDt,
          pose,
          pose * chassis.mass->center,
          body.linear,
          body.angular,
          pose.rotation * spec.up,
          pose.rotation * spec.forward,
          gravity,
          std::max(length(gravity), kEarthGravity)};
}

// Starts the wheels rolling at the chassis's speed over what is under it.
void startRolling(const VehicleStep& step, std::span<const Footing> footings) {
  const auto borne =
      std::ranges::find_if(footings, [](const Footing& each) { return each.ground != nullptr; });
  const Vec3 ground = borne != footings.end()
                          ? solverVelocityAt(step.world.state, borne->ground->body, step.center)
                          : Vec3{};

  // One that was set down still on moving ground is to be carried off by it, and not left behind.
  step.motion.speed = step.linear == Vec3{} ? 0 : dot(step.linear - ground, step.forward);
  for (WheelMotion& wheel : step.motion.wheels) wheel.speed = step.motion.speed;
}

void stepVehicle(World& world, VehicleMotion& motion, const Motion& body) {
  auto& [footings, hits, traction] = world.scratch.otherKinds.edit<VehicleBuffers>();
  const VehicleStep step = stepOfVehicle(world, motion, body);
  if (motion.fresh) motion.speed = dot(step.linear, step.forward);
  steerWheels(step);
  footings.clear();
  for (std::size_t wheel = 0; wheel < motion.wheels.size(); ++wheel)
    footings.push_back(findFooting(step, wheel, hits));
  if (motion.fresh) startRolling(step, footings);
  motion.fresh = !traction.solve(step, footings, runDrivetrain(step));
  if (motion.fresh) {
    motion.speed = 0;
    std::ranges::fill(motion.wheels, WheelMotion{});
    return;
  }

  Command& command = commandFor(world.state, motion.id);
  command.force += traction.effort().force;
  command.torque += traction.effort().torque + traction.riderTorque();

  bool borne = false;
  for (const Footing& footing : footings) {
    if (footing.ground == nullptr || !world.state.bodies[footing.ground->body].dynamic()) continue;
    borne = true;
    if (!world.state.isAwake(footing.ground->body)) deferSleep(world, footing.ground->body);
  }
  if (!borne) return;
  BorneVehicles& all = world.scratch.otherKinds.edit<BorneVehicles>();
  const std::size_t first = all.loads.size();
  traction.appendLoads(all.loads);
  all.vehicles.push_back({motion.id, traction.effort(), first, all.loads.size() - first});
  for (const WheelLoad& load : all.loadsOf(all.vehicles.back()))
    world.scratch.otherKinds.edit<WheelBearers>().bodies.push_back(load.ground);
}

}  // namespace

void Vehicles::beforeSolve(World& world) {
  State& state = world.state;
  if (!borneVehicles(world).vehicles.empty()) {
    BorneVehicles& borne = world.scratch.otherKinds.edit<BorneVehicles>();
    borne.vehicles.clear();
    borne.loads.clear();
    world.scratch.otherKinds.edit<WheelBearers>().bodies.clear();
  }
  if (vehicleMotions(state).empty()) return;

  for (const VehicleMotion& motion : vehicleMotions(state)) wakeIfStirred(world, motion);
  for (VehicleMotion& motion : editVehicleMotions(state)) {
    const ActiveBody* entry = state.active.find(motion.id);
    if (entry != nullptr && entry->awake && entry->type == BodyType::Dynamic)
      stepVehicle(world, motion, entry->motion);
  }
  state.commands.compact();
}

}  // namespace keel::detail
