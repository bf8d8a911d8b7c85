// Everything of the core's that shapes a world's future, as plain copyable data.
//
// What changes in every step is in dense arrays whose length follows activity. The rest is in
// tables whose pages, and the immutable parts that their records point to, are shared between
// copies. Listeners, scratch space and whatever can be derived from this live in World.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "events/pair_set.hpp"
#include "keel/body_desc.hpp"
#include "keel/events.hpp"
#include "keel/field.hpp"
#include "keel/material.hpp"
#include "keel/solver/joint_access.hpp"
#include "keel/solver/records.hpp"
#include "kinds/characters/records.hpp"
#include "math/units.hpp"
#include "shapes/prepared_shape.hpp"
#include "support/dense_set.hpp"
#include "support/serial_set.hpp"
#include "support/shared_array.hpp"
#include "support/shared_value.hpp"
#include "support/table.hpp"

namespace keel::detail {

struct MaterialRecord {
  MaterialId id{};
  std::shared_ptr<const MaterialDesc> desc{};
};

/// A checked description and what follows from it. Equal colliders share one.
struct ColliderSpec {
  ColliderDesc desc{};  ///< As authored, without its user data.
  PreparedShape shape{};
  Pose offset{};  ///< Of `shape`, in SI units.
  float reach{};  ///< No point of it is further from the body's origin, in metres.
};

struct ColliderRecord {
  ColliderId id{};
  BodyId body{};
  std::uint64_t userData{};
  std::shared_ptr<const ColliderSpec> spec{};
  std::uint64_t editedFor{};  ///< The last step that had it in `State::edited`, counted from 1.

  const ColliderDesc& desc() const { return spec->desc; }

  /// With its user data.
  ColliderDesc authored() const {
    ColliderDesc whole = spec->desc;
    whole.userData = userData;
    return whole;
  }
};

/// The part of a BodyDesc that only edits change, as authored. Equal bodies share one.
struct BodySettings {
  BodyType type{};
  std::optional<float> mass{};
  std::optional<Vec3> centerOfMass{};
  std::optional<Mat3> inertia{};
  float linearDamping{}, angularDamping{}, gravityScale{};
  CcdMode ccd{};
  std::optional<float> ccdPredictionDistance{};
  AxisLocks lockTranslation{}, lockRotation{};
  bool canSleep{}, enabled{};
};

/// In SI units. A change of units does not survive the round trip, so the two values that have
/// units are also kept as the game sees them.
struct Motion {
  Pose pose{};  ///< An authored rotation may be only nearly unit.
  Vec3 linear{}, angular{};
  Vec3 gamePosition{}, gameLinear{};

  Pose frame() const { return {pose.position, normalized(pose.rotation)}; }
  Pose gamePose() const { return {gamePosition, pose.rotation}; }
  bool moving() const { return linear != Vec3{} || angular != Vec3{}; }
  void stop() { linear = angular = gameLinear = {}; }
};

struct BodyRecord {
  BodyId id{};
  std::shared_ptr<const BodySettings> settings{};
  SharedArray<ColliderId> colliders{};  ///< In ascending id, like the next two.
  SharedArray<BodyId> ignored{};
  SharedArray<JointId> joints{};
  SharedArray<char> name{};
  std::uint64_t userData{};
  CharacterId character{};
  SharedValue<MassProperties> mass{};  ///< In SI units, whatever the body's type.
  Motion rest{};                       ///< Blank while the body is in `State::active`.
  bool asleep{};
  bool reportedAsleep{};  ///< What the last sleep or wake event said.

  bool dynamic() const { return settings->type == BodyType::Dynamic; }
  std::string_view label() const { return {name.begin(), name.size()}; }
};

/// A body that is awake, or that the next moved list must mention. It repeats the little of its
/// record that a step needs, so that a step reads one array.
struct ActiveBody {
  BodyId id{};
  std::uint64_t userData{};
  Motion motion{};
  float reach{};  ///< The greatest of its colliders'.
  BodyType type{};
  float turned{};  ///< At most this many radians since its hinges were last looked at.
  bool swept{}, hasSensor{}, hasWatchedJoint{}, countsTurns{};
  bool awake{};        ///< The solver is moving it.
  bool mustPublish{};  ///< Since the last step, it was teleported or stopped.
  bool teleported{};
};

/// A checked description and what follows from it.
struct JointSpec {
  JointDesc desc{};      ///< As authored, with frames in place of anchors.
  SolverJoint solver{};  ///< With no id, and with limits and a motor's speed as authored.
  std::optional<float>
      target{};       ///< Of a position motor, as the solver counts and within the limits.
  float toSolver{1};  ///< Turns an authored position or speed into the solver's.

  bool breakable() const { return desc.breakForce != kInfinity || desc.breakTorque != kInfinity; }
};

enum class NearLimit { Neither, Min, Max };

struct JointRecord {
  JointId id{};
  std::shared_ptr<const JointSpec> spec{};
  float nearAngle{};      ///< For a hinge that counts turns: within half a turn of its angle.
  NearLimit nearLimit{};  ///< For a hinge with wide limits: the one that the solver has.
};

struct FieldRecord {
  FieldId id{};
  std::shared_ptr<const FieldDesc> desc{};
  std::uint64_t editedFor{};  ///< The first step to see `desc`, counted from 1.
};

/// Of these, the last that was asked for wins.
enum class SleepCommand : std::uint8_t { Keep, WakeIfAsleep, Wake, Sleep };

/// What is waiting for the next step, for one body. In SI units, apart from the target.
struct Command {
  bool tunes() const { return writeMass || writeDamping || writeGravityScale || writeCcd; }

  /// The timer of a body that is awake runs on, so that a breeze does not keep it up for ever.
  void requestWake() {
    if (sleep != SleepCommand::Wake) sleep = SleepCommand::WakeIfAsleep;
  }

  BodyId id{};
  Vec3 force{}, torque{}, impulse{}, angularImpulse{};
  std::optional<Pose> target{};
  SleepCommand sleep{};
  bool writeMass{}, writeDamping{}, writeGravityScale{}, writeCcd{};
};

/// Where the origin is in the frame that the world began with, in the world's units.
struct Origin {
  double x{}, y{}, z{};
};

/// One that no state in this process has had.
std::uint64_t newLevelStamp();

struct State {
  Table<MaterialRecord> materials;
  Table<BodyRecord> bodies;
  Table<ColliderRecord> colliders;
  Table<JointRecord> joints;
  Table<FieldRecord> fields;
  Table<CharacterRecord> characters;
  SerialSet brokenJoints;

  DenseSet<ActiveBody> active;
  DenseSet<Command> commands;
  DenseSet<TickMove> tickMoves;

  // A pair is active while either of its colliders is edited or on an active body.
  PairSet contacts;  ///< The lower id first.
  PairSet triggers;  ///< The sensor first.

  /// See <keel/level_stamp.hpp>. It shapes nothing, so it is neither hashed nor written to bytes.
  std::uint64_t levelStamp{newLevelStamp()};

  // What happened since the last step.
  std::vector<ColliderId> edited;       ///< Added, moved by hand, reshaped or refiltered.
  std::vector<Party> removedColliders;  ///< Removed, for their last events.
  std::vector<BodyId> sleepChanges;     ///< May repeat, and may have changed back.
  std::vector<BodyId> fallen;           ///< As the last step announced them.

  Vec3 gravity, gameGravity;
  Origin origin;
  std::uint32_t sleepers{};
  std::uint64_t geometryRevision{};
  std::uint64_t stepCount{};
  double time{};
  float lastDt{};  ///< During a step, that step's.

  const Motion& motionOf(const BodyRecord& body) const {
    const ActiveBody* entry = active.find(body.id);
    return entry != nullptr ? entry->motion : body.rest;
  }

  /// For each edit of a body, or of its colliders, that a sweep could notice.
  void stampIfStatic(const BodyRecord& body) {
    if (body.settings->type == BodyType::Static) levelStamp = newLevelStamp();
  }

  bool isAwake(BodyId body) const {
    const ActiveBody* entry = active.find(body);
    return entry != nullptr && entry->awake;
  }

  bool isEdited(const ColliderRecord& collider) const {
    return collider.editedFor == stepCount + 1;
  }

  /// Of its prepared shape, in SI units.
  Pose poseOf(const ColliderRecord& collider) const {
    return motionOf(bodies[collider.body]).frame() * collider.spec->offset;
  }

  Party partyOf(const ColliderRecord& collider) const {
    return {collider.body, collider.id, bodies[collider.body].userData, collider.userData};
  }
};

/// In SI units and world space.
inline Vec3 centerOf(const BodyRecord& body, const Motion& motion) {
  return motion.frame() * body.mass->center;
}

/// In the world's units. It is exactly the position if the centre is the origin.
inline Vec3 gameCenterOf(const BodyRecord& body, const Motion& motion, const SiFactors& si) {
  return motion.gamePosition + motion.frame().rotation * body.mass->center / si.length;
}

/// The point whose velocity is the body's linear velocity.
inline Vec3 pivotOf(const BodyRecord& body, const Motion& motion) {
  return body.dynamic() ? centerOf(body, motion) : motion.pose.position;
}

inline Vec3 velocityAt(const BodyRecord& body, const Motion& motion, Vec3 point) {
  return motion.linear + cross(motion.angular, point - pivotOf(body, motion));
}

/// As the solver has it: a sleeper may be holding a velocity that it does not move with.
inline Vec3 solverVelocityAt(const State& state, BodyId body, Vec3 point) {
  const ActiveBody* entry = state.active.find(body);
  if (entry == nullptr || !entry->awake) return {};
  return velocityAt(state.bodies[body], entry->motion, point);
}

}  // namespace keel::detail
