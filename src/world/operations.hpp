// Every write that a game can make, other than a step, a restore and those of game_code.hpp. The
// public setters are short forms of these.
//
// Each takes its arguments as the game gave them, is run by `perform`, and refuses through `check`
// before it changes anything.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/world.hpp"
#include "keel/body.hpp"
#include "support/checker.hpp"

namespace keel::detail {

// gravity.cpp
void setGravity(World& world, Checker& check, Vec3 gravity);

// origin.cpp
void shiftOrigin(World& world, Checker& check, Vec3 point);

// materials.cpp
MaterialId addMaterial(World& world, Checker& check, const MaterialDesc& desc);
void updateMaterial(World& world, Checker& check, MaterialId id, const MaterialDesc& desc);
bool removeMaterial(World& world, Checker& check, MaterialId id);

// bodies.cpp
BodyId addBody(World& world, Checker& check, const BodyDesc& desc);
std::vector<BodyId> addBodies(World& world, Checker& check, std::span<const BodyDesc> descs);
std::size_t removeBodies(World& world, Checker& check, std::span<const BodyId> ids);

// colliders.cpp
ColliderId addCollider(World& world, Checker& check, BodyId body, const ColliderDesc& desc);
std::vector<ColliderId> addColliders(World& world, Checker& check, BodyId body,
                                     std::span<const ColliderDesc> descs);
std::size_t removeColliders(World& world, Checker& check, std::span<const ColliderId> ids);

// collider_edits.cpp
void updateCollider(World& world, Checker& check, ColliderId id, const ColliderDesc& desc);

// body_edits.cpp
void updateBody(World& world, Checker& check, BodyId id, const BodyDesc& desc);
void configureBody(World& world, Checker& check, BodyId id, const BodySettings& settings,
                   Wake wake);
void setControlMode(World& world, Checker& check, BodyId id, BodyType type,
                    const ControlModeOptions& options);
void ignoreBody(World& world, Checker& check, BodyId id, BodyId other, bool ignored);

// motion.cpp
void teleport(World& world, Checker& check, BodyId id, Vec3 position, std::optional<Quat> rotation,
              Wake wake);
void setVelocity(World& world, Checker& check, BodyId id, std::optional<Vec3> linear,
                 std::optional<Vec3> angular, Wake wake);

// commands.cpp
enum class Push { Force, Impulse, Torque, AngularImpulse };
void push(World& world, Checker& check, BodyId id, Push kind, Vec3 amount,
          std::optional<Vec3> point);
void commandSleep(World& world, Checker& check, BodyId id, bool asleep);

// joints/joints.cpp
JointId addJoint(World& world, Checker& check, const JointDesc& desc);
void updateJoint(World& world, Checker& check, JointId id, const JointDesc& desc);
bool removeJoint(World& world, Checker& check, JointId id);

// fields/fields.cpp
FieldId addField(World& world, Checker& check, const FieldDesc& desc);
void updateField(World& world, Checker& check, FieldId id, const FieldDesc& desc);
bool removeField(World& world, Checker& check, FieldId id);

// character/characters.cpp
BodyId addCharacter(World& world, Checker& check, const CharacterDesc& desc);
void updateCharacter(World& world, Checker& check, BodyId id, const CharacterDesc& desc);
void teleportCharacter(World& world, Checker& check, BodyId id, Vec3 position);

// character/move.cpp
MoveResult moveCharacter(World& world, Checker& check, BodyId id, Vec3 velocity, float dt,
                         const MoveOptions& options);

// kinematics.cpp
void setKinematicTarget(World& world, Checker& check, BodyId id, const Pose& target);

}  // namespace keel::detail
