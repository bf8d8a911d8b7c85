#include "retake/wheels.hpp"

#include <algorithm>

#include "kinds/vehicles/loads.hpp"

namespace keel::detail {
namespace {

void addRowsOfWheel(Group& group, ExactSolver& solver, std::size_t chassis, const WheelLoad& load,
                    float seconds) {
  const float share = seconds / group.world().state.lastDt;
  const std::size_t ground = group.meet(load.ground);
  const auto armOf = [&](std::size_t body) {
    const BodyRecord& record = *group[body].record;
    return load.point - pivotOf(record, group.world().state.motionOf(record));
  };
  const auto rowOf = [&](const WheelSpring& spring) {
    const Vec3 way = spring.direction;
    ExactSolver::Row row =
        group.toRow(ground, chassis, {way, cross(armOf(ground), way), cross(armOf(chassis), way)},
                    spring.target);
    row.stiffness = std::min<double>(row.stiffness, spring.stiffness * share);
    return row;
  };

  const std::size_t first = solver.rowCount();
  for (const WheelSpring* spring : {&load.suspension, &load.bumpStop}) {
    if (spring->stiffness == 0) continue;
    ExactSolver::Row row = rowOf(*spring);
    row.least = 0;
    if (spring == &load.bumpStop) row.most = load.mostStop * share;
    row.likelySlack = spring == &load.bumpStop && spring->target < 0;
    solver.addRow(row);
  }
  const std::size_t count = solver.rowCount() - first;
  for (const WheelSpring& spring : load.tire) {
    if (spring.stiffness == 0) continue;
    ExactSolver::Row row = rowOf(spring);
    row.firstLoad = first;
    row.loads = count;
    row.friction = load.friction;
    solver.addRow(row);
  }
}

}  // namespace

void checkWheels(const World& world, Neighbours& neighbours, Vector<Fault>& faults) {
  const BorneVehicles& borne = borneVehicles(world);
  for (const BorneVehicle& vehicle : borne.vehicles) {
    faults.push_back({Fault::Kind::Mechanism, vehicle.id});
    for (const WheelLoad& load : borne.loadsOf(vehicle)) {
      if (world.state.bodies[load.ground].dynamic()) neighbours.tie(vehicle.id, load.ground);
    }
  }
}

void addWheelRows(Group& group, ExactSolver& solver, float seconds) {
  const BorneVehicles& borne = borneVehicles(group.world());
  for (std::size_t member = 0; member < group.memberCount() && !borne.vehicles.empty(); ++member) {
    const auto vehicle =
        std::ranges::lower_bound(borne.vehicles, group[member].id, {}, &BorneVehicle::id);
    if (vehicle == borne.vehicles.end() || vehicle->id != group[member].id) continue;

    // The chassis has already been given the force that was foreseen, which the rows replace.
    solver.addRow({.b = member,
                   .linear = -vehicle->foreseen.force,
                   .angularB = -vehicle->foreseen.torque,
                   .least = seconds,
                   .most = seconds});
    for (const WheelLoad& load : borne.loadsOf(*vehicle))
      addRowsOfWheel(group, solver, member, load, seconds);
  }
}

}  // namespace keel::detail
