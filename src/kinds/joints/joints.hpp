// What the rest of the core needs of joints.
#pragma once

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// The solver has a joint while both of its bodies are enabled and one is dynamic.
bool isInSolver(const State& state, const JointSpec& spec);

SolverJoint toSolver(const State& state, const JointRecord& joint);

/// Whether the solver's form of a joint of the body was another while it had `oldMass`.
bool outgrewJoints(const State& state, const BodyRecord& body, const MassProperties& oldMass);

/// Gives the solver the joint, if it should have it. A refusal is a failure of the solver.
void submitJoint(World& world, JointId id, Checker& check);

/// Take a body's joints out of the solver, and put them back.
void withdrawJoints(World& world, BodyId body);
bool submitJoints(World& world, BodyId body, Checker& check);

/// Call it when the body's mass or type has changed.
void warnIfLopsided(World& world, const Checker& call, BodyId body);

/// Call it before a teleport, which may then turn each of the body's hinges by up to half a turn.
void settleHingeTurns(State& state, BodyId body);

void wakeBodiesOf(World& world, const JointSpec& spec);

/// Takes the joint out of the solver and the world, and wakes its bodies.
void eraseJoint(World& world, JointId joint, Checker& check);

/// Whether a joint between the two keeps them from colliding.
bool jointForbidsContact(const State& state, const BodyRecord& a, const BodyRecord& b);

/// Whether every step must look at the joint: it has a motor, a drive, wide limits or a threshold.
bool needsWatching(const JointSpec& spec);

/// In the world's units. Zero while it is not in the solver.
JointReaction reactionOf(const World& world, const JointRecord& joint);

}  // namespace keel::detail
