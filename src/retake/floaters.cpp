#include "retake/floaters.hpp"

#include "kinds/fields/buoyancy.hpp"

namespace keel::detail {

void checkFloaters(SolvedStep& step, Vector<Fault>& faults) {
  // The water bears less than it should of a load, by about the share that is its grip.
  constexpr double kUnnoticed = 0.01;
  constexpr double kSlight = 0.25;
  const World& world = step.world();
  const State& state = world.state;
  if (!anyBuoyancy(world)) return;
  const auto check = [&](BodyId body) {
    const double grip = gripOfWater(world, body);
    if (grip > kUnnoticed) faults.push_back({Fault::Kind::Load, body, grip < kSlight});
  };
  for (const ActiveBody& entry : state.active) {
    if (entry.id && entry.hasJoint) check(entry.id);
  }
  for (const auto [a, b] : world.scratch.output.touching) {
    const BodyRecord& first = state.bodies[state.colliders[a].body];
    const BodyRecord& second = state.bodies[state.colliders[b].body];
    if (!first.dynamic() || !second.dynamic()) continue;
    check(first.id);
    check(second.id);
  }
}

void addWaterRows(Group& group, ExactSolver& solver, float seconds) {
  for (std::size_t member = 0; member < group.memberCount(); ++member) {
    const std::optional<WaterRows> rows = waterRowsOf(group.world(), group[member].id);
    if (!rows) continue;
    for (const WaterRow& row : *rows) {
      if (!(row.resistance > 0)) continue;
      solver.addRow({.b = member,
                     .linear = row.linear,
                     .angularB = row.angular,
                     .target = row.foreseen,
                     .stiffness = row.resistance * seconds});
    }
  }
}

}  // namespace keel::detail
