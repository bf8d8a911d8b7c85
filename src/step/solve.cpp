#include "step/solve.hpp"

#include <algorithm>

#include "contacts/phases.hpp"
#include "core/solver_link.hpp"
#include "kinds/bodies/phases.hpp"
#include "kinds/list.hpp"
#include "retake/review.hpp"
#include "step/publish.hpp"
#include "support/scoped_value.hpp"

namespace keel::detail {
namespace {

// What the sub-steps so far have reported, apart from motion.
struct SubStepTotals {
  HeldContacts contacts;
  Vector<Waypoint> waypoints;
  Vector<BodyId> putBack;
};

bool wantsStays(const World& world) {
  return reportsStays(world) ||
         !AllKinds::all([&](auto kind) { return !kind.readsStays(world.state); });
}

void updateEventInterest(World& world) {
  const EventInterest interest{.stays = wantsStays(world) || world.options.subSteps > 1};
  if (std::exchange(world.interest, interest) != interest)
    world.adapter->setEventInterest(interest);
}

void applyForces(World& world, const SolvedStep& step) {
  for (const Command& command : world.state.commands) {
    if ((command.force == Vec3{} && command.torque == Vec3{}) || step.startOf(command.id).sleeping)
      continue;
    const Effort effort = effortOn(world, command);
    world.bodyAccess->applyForce(command.id, effort.force, effort.torque);
  }
}

bool solvePart(World& world, Review& review, Checker& check) {
  world.clock.enter(StepPhase::Solve);
  Scratch& scratch = world.scratch;
  StepOutput& output = scratch.output;
  output.moved.clear();
  reserveSlots(output.moved, world.state.active.size());
  output.touching.clear();
  output.waypoints.clear();
  output.passers.clear();
  if (world.capabilities.traits.sweeps) reserveSlots(output.passers, world.state.active.size());
  output.missed.clear();
  output.putBack.clear();
  scratch.held.clear();
  scratch.solverTouches.clear();
  applyForces(world, review.step());

  const ScopedValue solving(world.activity, Activity::Solving);
  if (const Result<> solved = world.adapter->step(review.step().seconds(), output); !solved) {
    world.moved.clear();
    return failSolver(world, solved.error(), check);
  }
  world.clock.enter(StepPhase::Contacts);
  activateSolvedBodies(world);
  review.correct();
  return true;
}

// A contact's impulses are read as the solver applied them, since estimates would not add up.
void addToTotals(World& world, std::uint32_t part, SubStepTotals& totals) {
  const StepOutput& output = world.scratch.output;
  const bool stays = wantsStays(world);
  std::vector<ContactPoint>& points = world.scratch.points;
  for (std::size_t index = 0; index < output.touching.size(); ++index) {
    const auto [a, b] = output.touching[index];
    points.clear();
    if (stays || !world.state.contacts.contains(lowerFirst(a, b)))
      describeTouch(world, index, ContactPhase::Stay, points);
    totals.contacts.add(a, b, part, points);
  }
  totals.waypoints.insert(totals.waypoints.end(), output.waypoints.begin(), output.waypoints.end());
  for (const BodyMotion& motion : output.moved) {
    const ActiveBody* entry = world.state.active.find(motion.body);
    if (entry != nullptr && entry->swept) totals.waypoints.push_back({motion.body, motion.pose});
  }
  totals.putBack.insert(totals.putBack.end(), output.putBack.begin(), output.putBack.end());
}

void reportTotals(World& world, const SolvedStep& step, SubStepTotals& totals) {
  Scratch& scratch = world.scratch;
  StepOutput& output = scratch.output;
  output.moved.assign(step.earlier().begin(), step.earlier().end());
  for (BodyMotion& motion : output.moved) {
    // A body that the step woke stays awake to its end, or the core would miss that it moved.
    const ActiveBody* entry = world.state.active.find(motion.body);
    if (!motion.sleeping || entry == nullptr || entry->awake ||
        motion.pose == entry->motion.frame())
      continue;
    world.bodyAccess->setSleeping(motion.body, motion.sleeping = false);
  }
  activateSolvedBodies(world);

  totals.contacts.merge();
  scratch.held = totals.contacts;
  output.touching.clear();
  for (const HeldContacts::Contact& contact : scratch.held.contacts())
    output.touching.push_back({contact.pair.a, contact.pair.b});
  output.waypoints = totals.waypoints;
  output.putBack = totals.putBack;
}

bool solveInParts(World& world, Review& review, Checker& check) {
  SubStepTotals& totals = world.scratch.otherKinds.edit<SubStepTotals>();
  totals.contacts.clear();
  totals.waypoints.clear();
  totals.putBack.clear();
  for (int part = 0; part < world.options.subSteps; ++part) {
    if (!solvePart(world, review, check)) return false;
    addToTotals(world, static_cast<std::uint32_t>(part), totals);
    review.sendCorrections();
    review.step().beginNextPart();
  }
  reportTotals(world, review.step(), totals);
  return true;
}

}  // namespace

bool solve(World& world, Checker& check) {
  updateEventInterest(world);
  Review& review = world.scratch.otherKinds.edit<Review>();
  review.beginStep(world);
  const bool solved = world.options.subSteps == 1 ? solvePart(world, review, check)
                                                  : solveInParts(world, review, check);
  if (solved) review.endStep();
  return solved;
}

void sendCorrections(World& world) { world.scratch.otherKinds.edit<Review>().sendCorrections(); }

}  // namespace keel::detail
