// What the files of this folder share: a joint's life in the solver.
#pragma once

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// A bound on the force and the torque that a joint stores, in SI units.
inline constexpr float kMostReaction = 1e34F;

/// A distance joint that is no longer than this, in metres, holds its two ends together.
inline constexpr float kShortestRod = 0.001F;

template <class F>
void forEachBodyOf(const JointSpec& spec, F&& visit) {
  visit(spec.desc.bodyA);
  if (spec.desc.bodyB) visit(spec.desc.bodyB);
}

/// Returns whether both of the joint's bodies are enabled, and one is dynamic.
bool holdsDynamicBody(const State& state, const JointSpec& spec);

/// Returns whether the solver has the joint, or a stand-in for it.
bool isInSolver(const State& state, const JointSpec& spec);

/// Returns whether the joint can move a body. If that is only a character, the core alone has it.
bool acts(const State& state, const JointSpec& spec);

SolverJoint toSolver(const State& state, const JointRecord& joint);

/// Gives the solver the joint, if it should have it. A refusal is a failure of the solver.
void submitJoint(World& world, JointId id, Checker& check);

/// Takes the joint out of the solver, if it has it.
void withdrawJoint(World& world, JointId id);

/// Reads a hinge's angle before a teleport, which may then turn it by up to half a turn.
void settleHingeTurns(State& state, JointId id);

void wakeBodiesOf(World& world, const JointSpec& spec);

/// Takes the joint out of the solver and the world, and wakes its bodies.
void eraseJoint(World& world, JointId joint, Checker& check);

/// Stores the reaction that the core worked out. With none, the joint is left to the solver again.
void storeLoad(State& state, JointId id, std::optional<JointReaction> reaction,
               float strainSeconds = 0);

/// Returns the joint's reaction in game units, or zero while the joint is not in the solver.
JointReaction reactionOf(const World& world, const JointRecord& joint);

/// Returns the joint's motor for this step. A position motor gets a speed that closes part of its
/// gap, and that it could stop from before it arrives.
SolverMotor motorOf(const World& world, const JointRecord& joint);

}  // namespace keel::detail
