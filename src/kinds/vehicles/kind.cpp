// Adding, editing, removing and loading vehicles, and what they do when a body changes.
#include "kinds/vehicles/kind.hpp"

#include "contacts/sleep.hpp"
#include "core/access.hpp"
#include "support/hash_bits.hpp"

namespace keel::detail {
namespace {

VehicleMotion* requireVehicle(World& world, BodyId chassis, Checker& check) {
  if (requireBody(world, chassis, check) == nullptr) return nullptr;
  VehicleMotion* motion = findVehicle(editVehicleMotions(world.state), chassis);
  if (motion == nullptr) refuseStale(check, "vehicle", serialOf(chassis));
  return motion;
}

// A body that has slept under a wheel must feel it when the load goes.
void wakeGroundOf(World& world, const VehicleMotion& motion) {
  for (const WheelMotion& wheel : motion.wheels) {
    if (const ColliderRecord* ground = world.state.colliders.find(wheel.ground))
      wakeBody(world, ground->body);
  }
}

void eraseVehicle(State& state, const VehicleMotion& motion) {
  Vehicles::editTable(state).erase(motion.vehicle);
  Vector<VehicleMotion>& motions = editVehicleMotions(state);
  motions.erase(motions.begin() + (&motion - motions.data()));
}

std::uint64_t hashOfWheel(const WheelMotion& wheel) {
  const Vec3 anchor = wheel.anchor.value_or(Vec3{kInfinity});
  const std::array numbers{wheel.speed,        wheel.angle,    wheel.offset,     wheel.normal.x,
                           wheel.normal.y,     wheel.normal.z, wheel.load,       wheel.force.along,
                           wheel.force.across, wheel.coupling, wheel.slip.along, wheel.slip.across,
                           anchor.x,           anchor.y,       anchor.z};
  return hashBits(std::array<std::uint64_t, 4>{hashBits(numbers), wheel.ground.bits(), wheel.piece,
                                               wheel.onEdge ? 1U : 0U});
}

std::uint64_t hashOfVehicle(const VehicleMotion& motion) {
  const VehicleInput& input = motion.input;
  const std::array numbers{input.throttle, input.brake,         input.handbrake,
                           input.steering, motion.shiftSeconds, motion.rpm,
                           motion.speed,   motion.steering,     motion.curvature};
  const std::array counts{motion.gear, input.gear.value_or(-2), motion.fresh ? 1 : 0};
  std::uint64_t hash = mixed(mixed(motion.id.bits(), hashBits(numbers)), hashBits(counts));
  for (const WheelMotion& wheel : motion.wheels) hash = mixed(hash, hashOfWheel(wheel));
  return hash;
}

}  // namespace

BodyId addVehicle(World& world, Checker& check, const VehicleDesc& desc) {
  State& state = world.state;
  check.about(desc.name);
  const BodyRecord* chassis = require(state.bodies, idIn(world, desc.chassis), check, "chassis");
  if (chassis == nullptr) return {};
  if (desc.name.empty()) check.about(chassis->label(), chassis->id);
  if (!chassis->dynamic()) {
    check.invalid("chassis", "is {}; it must be a Dynamic body",
                  chassis->controller ? "a character" : toString(chassis->settings->type));
  } else if (findVehicle(vehicleMotions(state), chassis->id) != nullptr) {
    check.invalid("chassis", "already has a vehicle; it must be another body");
  }
  const auto spec = check.ok() ? makeVehicleSpec(world, state.up, desc, check) : nullptr;
  if (!spec) return {};

  const BodyId id = chassis->id;
  Vector<VehicleMotion>& motions = editVehicleMotions(state);
  motions.insert(std::ranges::lower_bound(motions, id, {}, &VehicleMotion::id),
                 {.id = id,
                  .vehicle = Vehicles::editTable(state).insert({{}, spec}),
                  .input = desc.input,
                  .rpm = desc.engine.idleRpm,
                  .wheels = Vector<WheelMotion>(desc.wheels.size())});
  wakeBody(world, id);
  return id;
}

void updateVehicle(World& world, Checker& check, BodyId chassis, const VehicleDesc& desc) {
  State& state = world.state;
  VehicleMotion* motion = requireVehicle(world, chassis, check);
  if (motion == nullptr) return;
  if (idIn(world, desc.chassis) != chassis) {
    check.invalid("chassis", "is another body; remove the vehicle and add it to that one");
    return;
  }
  const auto spec = makeVehicleSpec(world, state.up, desc, check);
  if (!spec) return;
  const VehicleDesc& old = specOf(state, *motion).desc;
  if (!sameButForLabels(old, spec->desc)) {
    motion->fresh = motion->fresh || motion->wheels.size() != spec->wheels.size();
    motion->wheels.resize(spec->wheels.size());
    motion->gear = std::min(motion->gear, static_cast<int>(spec->ratios.size()));
    wakeBody(world, chassis);
  }
  if (!sameBits(old, spec->desc)) Vehicles::editTable(state).edit(motion->vehicle).spec = spec;
  setVehicleInput(world, check, chassis, desc.input);
}

void setVehicleInput(World& world, Checker& check, BodyId chassis, const VehicleInput& input) {
  VehicleMotion* motion = requireVehicle(world, chassis, check);
  if (motion == nullptr || !checkInput(world, specOf(world.state, *motion), input, check)) return;
  if (std::exchange(motion->input, input) != input) wakeBody(world, chassis);
}

bool removeVehicle(World& world, Checker& /*check*/, BodyId chassis) {
  const VehicleMotion* motion = findVehicle(vehicleMotions(world.state), chassis);
  if (motion == nullptr) return false;
  wakeGroundOf(world, *motion);
  eraseVehicle(world.state, *motion);
  wakeBody(world, chassis);
  return true;
}

bool Vehicles::load(Loading& loading, const Saved& saved, Record& vehicle) {
  if (!loading.require(saved.desc.up && saved.desc.forward, "forward", "or up is omitted"))
    return false;
  vehicle = {saved.id, makeVehicleSpec(loading.world, loading.state.up, saved.desc, loading.check)};
  return vehicle.spec != nullptr;
}

void Vehicles::hashExtraState(const State& state, StateSums& sums) {
  sums.newer += sumOver(vehicleMotions(state), hashOfVehicle);
}

std::size_t Vehicles::extraStateBytes(const State& state, const State& /*sharedWith*/) {
  std::size_t bytes = bytesOf(vehicleMotions(state));
  for (const VehicleMotion& motion : vehicleMotions(state)) bytes += bytesOf(motion.wheels);
  return bytes;
}

bool Vehicles::loadExtraState(Loading& loading, const ExtraState& saved) {
  State& state = loading.state;
  BodyId last;
  const auto loadOne = [&](const VehicleMotion& motion) {
    const VehicleRecord* vehicle = table(state).find(motion.vehicle);
    const BodyRecord* chassis = state.bodies.find(motion.id);
    return loading.require(std::exchange(last, motion.id) < motion.id, "id", "is out of order") &&
           loading.require(vehicle != nullptr && chassis != nullptr && !chassis->controller &&
                               vehicle->spec->desc.chassis == motion.id,
                           "id", "is not its vehicle's chassis") &&
           loading.require(motion.wheels.size() == vehicle->spec->wheels.size() &&
                               motion.gear <= static_cast<int>(vehicle->spec->ratios.size()),
                           "vehicle", "has other wheels or gears") &&
           checkInput(loading.world, *vehicle->spec, motion.input, loading.check) &&
           loading.each("wheels", motion.wheels, [](const WheelMotion& /*wheel*/) { return true; });
  };
  if (!loading.require(saved.motions.size() == table(state).size(), "motions",
                       "does not have one for each vehicle") ||
      !loading.each("motions", saved.motions, loadOne))
    return false;
  if (!saved.motions.empty()) editVehicleMotions(state) = saved.motions;
  return true;
}

void Vehicles::bodyChanged(World& world, Checker& /*check*/, BodyId body, BodyChange change) {
  const bool leaves = change == BodyChange::Teleporting || change == BodyChange::ChangingMode;
  if ((!leaves && change != BodyChange::Removing) || vehicleMotions(world.state).empty()) return;
  VehicleMotion* motion = findVehicle(editVehicleMotions(world.state), body);
  if (motion == nullptr) return;
  wakeGroundOf(world, *motion);
  if (!leaves) return eraseVehicle(world.state, *motion);
  motion->fresh = true;
  for (WheelMotion& wheel : motion->wheels) wheel = {.angle = wheel.angle, .offset = wheel.offset};
}

void Vehicles::wakeWhatRestsOn(World& world, const ColliderRecord& collider) {
  const State& state = world.state;
  if (vehicleMotions(state).empty()) return;
  const Bounds bounds = transformed(collider.spec->shape.bounds, state.poseOf(collider));
  for (const VehicleMotion& motion : vehicleMotions(state)) {
    const Vec3 origin = state.motionOf(state.bodies[motion.id]).pose.position;
    if (motion.id != collider.body &&
        overlaps(bounds, grown({origin, origin}, specOf(state, motion).reach)))
      wakeBody(world, motion.id);
  }
}

}  // namespace keel::detail
