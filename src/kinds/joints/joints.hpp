// What the files of this folder share: a joint's life in the solver.
#pragma once

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

template <class F>
void forEachBodyOf(const JointSpec& spec, F&& visit) {
  visit(spec.desc.bodyA);
  if (spec.desc.bodyB) visit(spec.desc.bodyB);
}

/// Returns whether the solver has the joint, which it does while both of the joint's bodies are
/// enabled and one is dynamic.
bool isInSolver(const State& state, const JointSpec& spec);

SolverJoint toSolver(const State& state, const JointRecord& joint);

/// Gives the solver the joint, if it should have it. A refusal is a failure of the solver.
void submitJoint(World& world, JointId id, Checker& check);

/// Takes the joint out of the solver, if it has it.
void withdrawJoint(World& world, JointId id);

/// Warns, once for a world, if the two bodies' masses are too far apart for the joint to hold.
void warnIfHighMassRatio(World& world, const Checker& call, const JointDesc& desc);

/// Reads a hinge's angle before a teleport, which may then turn it by up to half a turn.
void settleHingeTurns(State& state, JointId id);

void wakeBodiesOf(World& world, const JointSpec& spec);

/// Takes the joint out of the solver and the world, and wakes its bodies.
void eraseJoint(World& world, JointId joint, Checker& check);

/// Returns the joint's reaction in game units, or zero while the joint is not in the solver.
JointReaction reactionOf(const World& world, const JointRecord& joint);

/// Returns a speed that closes part of `gap` in a step, and that the motor could stop from before
/// it arrives.
float steer(const World& world, const JointRecord& joint, float gap, float dt);

}  // namespace keel::detail
