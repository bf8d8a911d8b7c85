// Looks up Jolt's objects for <keel/jolt_native.hpp>.
#include "jolt/simulation.hpp"
#include "keel/jolt_native.hpp"
#include "keel/world.hpp"

namespace keel::jolt_native {
namespace {

jolt::Simulation* readySimulation(const PhysicsWorld& world) {
  jolt::Simulation* simulation = jolt::simulationOf(world.adapter());
  if (simulation != nullptr) simulation->space.broadPhase();  // so that Jolt sees new bodies
  return simulation;
}

}  // namespace

JPH::PhysicsSystem* world(const PhysicsWorld& world) {
  const jolt::Simulation* simulation = readySimulation(world);
  return simulation != nullptr ? &simulation->space.system() : nullptr;
}

JPH::Body* body(const PhysicsWorld& world, BodyId id) {
  const jolt::Simulation* simulation = readySimulation(world);
  return simulation != nullptr ? simulation->bodies.find(id) : nullptr;
}

const JPH::Shape* shape(const PhysicsWorld& world, ColliderId id) {
  const jolt::Simulation* simulation = readySimulation(world);
  return simulation != nullptr ? simulation->bodies.findShape(id) : nullptr;
}

JPH::TwoBodyConstraint* joint(const PhysicsWorld& world, JointId id) {
  const jolt::Simulation* simulation = readySimulation(world);
  const jolt::JointRecord* record = simulation != nullptr ? simulation->joints.find(id) : nullptr;
  return record != nullptr ? record->constraint.object.GetPtr() : nullptr;
}

}  // namespace keel::jolt_native
