// The public calls on vehicles.
#include "core/perform.hpp"
#include "kinds/vehicles/kind.hpp"
#include "kinds/vehicles/wheel_poses.hpp"

namespace keel {

using namespace detail;

namespace {

// Returns what `read` makes of the vehicle, or a neutral value after reporting a stale handle.
template <class Read>
auto readVehicle(const VehicleView& handle, const char* call, const Read& read) {
  const World& world = worldOf(handle);
  const VehicleMotion* motion = findVehicle(vehicleMotions(world.state), handle.id());
  if (motion != nullptr) return read(world, *motion);
  Checker check(call);
  refuseStale(check, "vehicle", serialOf(handle.id()));
  world.diagnostics.report(check.error());
  return decltype(read(world, *motion)){};
}

}  // namespace

Result<Vehicle> PhysicsWorld::addVehicle(const VehicleDesc& desc) {
  return performAdd<Vehicles, Vehicle>(*this, "addVehicle", AddVehicle{&desc});
}

bool PhysicsWorld::removeVehicle(BodyRef chassis) {
  return acceptForRemoval(*this, chassis, "removeVehicle", "vehicle") &&
         performRemoval<Vehicles>(*this, "removeVehicle", RemoveVehicle{chassis});
}

Vehicle PhysicsWorld::vehicle(BodyRef chassis) { return handleIn<Vehicle>(*this, chassis); }

std::vector<BodyId> PhysicsWorld::vehicles() const {
  std::vector<BodyId> ids;
  Vehicles::table(worldOf(*this).state).forEach([&ids](const VehicleRecord& vehicle) {
    ids.push_back(vehicle.spec->desc.chassis);
  });
  return ids;
}

bool VehicleView::valid() const {
  return findVehicle(vehicleMotions(worldOf(*this).state), id()) != nullptr;
}

VehicleDesc VehicleView::desc() const {
  return readVehicle(*this, "desc", [](const World& world, const VehicleMotion& motion) {
    VehicleDesc whole = specOf(world.state, motion).desc;
    whole.input = motion.input;
    return whole;
  });
}

VehicleInput VehicleView::input() const {
  return readVehicle(*this, "input",
                     [](const World&, const VehicleMotion& motion) { return motion.input; });
}

float VehicleView::speed() const {
  return readVehicle(*this, "speed", [](const World& world, const VehicleMotion& motion) {
    return world.state.isAwake(motion.id) ? motion.speed / world.si.length : 0;
  });
}

float VehicleView::rpm() const {
  return readVehicle(*this, "rpm",
                     [](const World&, const VehicleMotion& motion) { return motion.rpm; });
}

int VehicleView::gear() const {
  return readVehicle(*this, "gear",
                     [](const World&, const VehicleMotion& motion) { return motion.gear; });
}

std::size_t VehicleView::wheelCount() const {
  return readVehicle(*this, "wheelCount", [](const World&, const VehicleMotion& motion) {
    return motion.wheels.size();
  });
}

WheelState VehicleView::wheel(std::size_t index) const {
  return readVehicle(*this, "wheel", [index](const World& world, const VehicleMotion& motion) {
    if (index < motion.wheels.size()) return wheelStateOf(world, motion, index);
    Checker check("wheel");
    check.invalid("index", "is {}; the vehicle has {} wheels", index, motion.wheels.size());
    world.diagnostics.report(check.error(), motion.id);
    return WheelState{};
  });
}

Result<> Vehicle::setInput(const VehicleInput& input) const {
  return perform<Vehicles>(*this, "setInput", SetVehicleInput{id(), &input});
}

Result<> Vehicle::update(const VehicleDesc& desc) const {
  return perform<Vehicles>(*this, "Vehicle::update", UpdateVehicle{id(), &desc});
}

}  // namespace keel
