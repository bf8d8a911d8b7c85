// The records of the objects that a solver holds: materials, bodies, colliders and joints. Contact
// rules and waking read them all, which is why they are here and not in their kinds' folders.
//
// Whatever is immutable is behind a pointer, and shared between records and between snapshots.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "keel/solver/joint_access.hpp"
#include "keel/solver/records.hpp"
#include "math/units.hpp"
#include "schema/tables/bodies.hpp"
#include "schema/tables/joints.hpp"
#include "shapes/prepared_shape.hpp"
#include "support/shared_array.hpp"
#include "support/shared_value.hpp"

namespace keel::detail {

struct MaterialRecord {
  MaterialId id{};
  std::shared_ptr<const MaterialDesc> desc{};
};

/// A checked description and what follows from it. Equal colliders share one.
struct ColliderSpec {
  ColliderDesc desc{};  ///< As authored, without its user data.
  PreparedShape shape{};
  Pose offset{};  ///< The prepared shape's pose in the body's frame, in SI units.
  float reach{};  ///< No point of the shape is further from the body's origin, in metres.
};

struct ColliderRecord {
  ColliderId id{};
  BodyId body{};
  std::uint64_t userData{};
  std::shared_ptr<const ColliderSpec> spec{};
  std::uint64_t editedFor{};  ///< The last step that had it in `State::edited`, counted from 1.

  const ColliderDesc& desc() const { return spec->desc; }

  /// The description with its user data put back.
  ColliderDesc authored() const {
    ColliderDesc whole = spec->desc;
    whole.userData = userData;
    return whole;
  }
};

/// A body's pose and velocities, in SI units. Converting there and back would round, so the two
/// values that have a length in them are also kept in game units.
struct Motion {
  Pose pose{};  ///< An authored rotation may be only nearly of unit length.
  Vec3 linear{}, angular{};
  Vec3 gamePosition{}, gameLinear{};

  /// The pose with its rotation normalised, as a solver takes it.
  Pose frame() const { return {pose.position, normalized(pose.rotation)}; }
  Pose gamePose() const { return {gamePosition, pose.rotation}; }
  bool moving() const { return linear != Vec3{} || angular != Vec3{}; }
  void stop() { linear = angular = gameLinear = {}; }
};

/// Names an object of another kind that moves a body by sweeping it, as a character does.
using ControllerId = Id<struct ControllerTag>;

struct BodyRecord {
  BodyId id{};
  std::shared_ptr<const BodySettings> settings{};  ///< As authored. Equal bodies share them.
  SharedArray<ColliderId> colliders{};             ///< In ascending id, like the next two.
  SharedArray<BodyId> ignored{};
  SharedArray<JointId> joints{};
  SharedArray<char> name{};
  std::uint64_t userData{};
  ControllerId controller{};           ///< Null for a body that the game moves directly.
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
  float reach{};  ///< The greatest `ColliderSpec::reach` of its colliders.
  BodyType type{};
  float turned{};  ///< It has turned at most this many radians since its hinges' angles were read.
  bool swept{};    ///< Sensors see its whole path through a step, and not only the end.
  bool hasSensor{}, hasWatchedJoint{}, countsTurns{};
  bool awake{};        ///< The solver is moving it.
  bool mustPublish{};  ///< It was moved or stopped by hand, so the next moved list must have it.
  bool teleported{};
};

/// The pending sleep request for a body. A later request replaces an earlier one.
enum class SleepCommand : std::uint8_t { Keep, WakeIfAsleep, Wake, Sleep };

/// What is waiting for the next step, for one body. In SI units, apart from the target.
struct Command {
  /// Whether a setting was edited, and the solver has yet to hear of it.
  bool tunes() const { return writeMass || writeDamping || writeGravity || writeCcd; }

  /// Wakes a sleeper. An awake body's sleep timer runs on, or a breeze would keep it up for ever.
  void requestWake() {
    if (sleep != SleepCommand::Wake) sleep = SleepCommand::WakeIfAsleep;
  }

  BodyId id{};
  Vec3 force{}, torque{}, impulse{}, angularImpulse{};
  std::optional<Pose> target{};
  SleepCommand sleep{};
  bool writeMass{}, writeDamping{}, writeGravity{}, writeCcd{};
};

/// A checked description and what follows from it.
struct JointSpec {
  JointDesc desc{};      ///< As authored, with frames in place of anchors.
  SolverJoint solver{};  ///< With no id, and with limits and a motor's speed as authored.

  /// Where a position motor is to go, as the solver counts, and clamped to the limits.
  std::optional<float> target{};
  float toSolver{1};  ///< Turns an authored position or speed into the solver's.

  bool watched{};      ///< Each step must look at it, for a motor, wide limits or a threshold.
  bool countsTurns{};  ///< It is a hinge that can wind up, so `nearAngle` must follow it.
  bool rigid{true};    ///< A motor that turns one of its bodies must turn the other too.

  bool breakable() const { return desc.breakForce != kInfinity || desc.breakTorque != kInfinity; }
};

enum class NearLimit { Neither, Min, Max };

struct JointRecord {
  JointId id{};
  std::shared_ptr<const JointSpec> spec{};
  float nearAngle{};      ///< For a hinge that counts turns: within half a turn of its angle.
  NearLimit nearLimit{};  ///< For a hinge with wide limits: the one that the solver has.
};

/// The centre of mass, in SI units and world space.
inline Vec3 centerOf(const BodyRecord& body, const Motion& motion) {
  return motion.frame() * body.mass->center;
}

/// The centre of mass in game units. It is exactly the position if the centre is the origin.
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

}  // namespace keel::detail
