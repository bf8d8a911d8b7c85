// The records of the objects that a solver holds: materials, bodies, colliders and joints. Contact
// rules and waking read them all, which is why they are here and not in their kinds' folders.
//
// Whatever is immutable is behind a pointer, and shared between records and between snapshots.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "keel/solver/joint_access.hpp"
#include "keel/solver/records.hpp"
#include "math/unit_pose.hpp"
#include "math/units.hpp"
#include "schema/tables/bodies.hpp"
#include "schema/tables/joints.hpp"
#include "shapes/prepared_shape.hpp"
#include "support/shared_array.hpp"
#include "support/shared_value.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

struct MaterialRecord {
  MaterialId id{};
  std::shared_ptr<const MaterialDesc> desc{};
};

/// A checked collider description, and the values derived from it. Equal colliders share one.
struct ColliderSpec {
  ColliderDesc desc{};  ///< The description as authored, without its user data.
  PreparedShape shape{};
  Pose offset{};         ///< The prepared shape's pose in the body's frame, in SI units.
  float reach{};         ///< No point of the shape is further from the body's origin, in metres.
  bool hasDecks{};       ///< The collider, or some kind of its tiles, is one-way.
  bool dependsOnSite{};  ///< The core must be asked about each of its contact points.
};

struct ColliderRecord {
  ColliderId id{};
  BodyId body{};
  std::uint64_t userData{};
  std::shared_ptr<const ColliderSpec> spec{};
  std::uint64_t editedFor{};  ///< The last step that had it in `State::edited`, counted from 1.

  const ColliderDesc& desc() const { return spec->desc; }

  /// Returns the description with its user data put back.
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

  /// Returns the pose with its rotation normalised, as a solver takes it.
  Pose frame() const { return unitPose(pose); }
  Pose gamePose() const { return {gamePosition, pose.rotation}; }
  bool moving() const { return linear != Vec3{} || angular != Vec3{}; }
  void stop() { linear = angular = gameLinear = {}; }
};

/// Names an object of another kind that moves a body by sweeping it, as a character does.
using ControllerId = Id<struct ControllerTag>;

struct BodyRecord {
  BodyId id{};
  /// The authored settings. Equal bodies share them.
  std::shared_ptr<const BodySettings> settings{};
  /// `colliders`, `ignored` and `joints` are in ascending id.
  SharedArray<ColliderId> colliders{};
  SharedArray<BodyId> ignored{};
  SharedArray<JointId> joints{};
  SharedArray<char> name{};
  std::uint64_t userData{};
  ControllerId controller{};           ///< Null for a body that the game moves directly.
  SharedValue<MassProperties> mass{};  ///< The mass in SI units, kept for every body type.
  Motion rest{};  ///< The motion of an inactive body. Blank while it is in `State::active`.
  bool asleep{};
  bool reportedAsleep{};  ///< What the last sleep or wake event said.

  bool dynamic() const { return settings->type == BodyType::Dynamic; }

  /// Whether the core's own solver can move the body. To an adapter, a controller's is kinematic.
  bool yields() const { return dynamic() || controller; }

  /// Whether the collider is only carried: a controller's body touches things with its first alone.
  bool carries(ColliderId collider) const { return controller && collider != *colliders.begin(); }

  std::string_view label() const { return {name.begin(), name.size()}; }
};

/// A body that is awake, or that the next moved list must mention. It repeats the little of its
/// record that a step needs, so that a step reads one array.
struct ActiveBody {
  BodyId id{};
  std::uint64_t userData{};
  Motion motion{};
  float reach{};      ///< The greatest `ColliderSpec::reach` of its colliders.
  float thickness{};  ///< The least `PreparedShape::thickness` of its solid colliders.
  float mass{};       ///< 0 unless the body is dynamic.
  /// An upper bound, in radians, on the body's rotation since its hinge angles were read.
  float turned{};
  BodyType type : 8;
  CcdMode ccd : 8;
  bool swept : 1 {};  ///< Sensors see its whole path through a step, and not only the end.
  bool hasSensor : 1 {}, hasJoint : 1 {}, hasWatchedJoint : 1 {}, countsTurns : 1 {};
  bool offCenter : 1 {};        ///< Its centre of mass is not at its origin.
  bool hasLoadedJoint : 1 {};   ///< One of its joints has a `JointRecord::reaction`.
  bool holdsController : 1 {};  ///< One of its joints has a body with a controller.
  bool awake : 1 {};            ///< The solver is moving the body.
  /// The body was moved or stopped by an edit, so the next moved list must have it.
  bool mustPublish : 1 {};
  bool teleported : 1 {};
};

/// What a slow body has done in the present period of watching it for chatter.
struct Chatter {
  Vec3 shift{}, turn{};  ///< Its net move.
  float path{};          ///< How far its farthest point has gone, to and fro.
  float farthest{};      ///< The greatest that its net move has been.
  float seconds{};
  bool found{};  ///< It chattered through the last period, and has not left the spot since.
};

/// What is remembered of a body that is slow enough to sleep or to chatter, in SI units.
struct SettlingBody {
  BodyId id{};
  Vec3 shift{}, turn{};   ///< How it has moved since the core last kept it awake.
  float speed{};          ///< That of its farthest point, after the last step.
  float steadySeconds{};  ///< How long that speed has hardly fallen.
  float restSeconds{};    ///< How long nothing has kept it awake.
  Chatter chatter{};
};

struct Settling {
  /// Returns the body's entry, or null.
  SettlingBody* find(BodyId id) {
    const auto found = std::ranges::lower_bound(bodies, id, {}, &SettlingBody::id);
    return found != bodies.end() && found->id == id ? &*found : nullptr;
  }

  CopiedVector<SettlingBody> bodies{};  ///< In ascending id. One may have been removed.
};

/// The pending sleep request for a body. A later request replaces an earlier one.
enum class SleepCommand : std::uint8_t { Keep, WakeIfAsleep, Wake, Sleep };

/// The buffered writes to one body, which the next step applies. Values are in SI units, apart from
/// `target`, which is in game units.
struct Command {
  /// Whether a setting was edited, and the solver has yet to hear of it.
  bool tunes() const { return writeMass || writeDamping || writeGravity || writeCcd; }

  /// Wakes a sleeper. An awake body's sleep timer runs on, or a small constant force would keep it
  /// awake for ever.
  void requestWake() {
    if (sleep != SleepCommand::Wake) sleep = SleepCommand::WakeIfAsleep;
  }

  BodyId id{};
  Vec3 force{}, torque{}, impulse{}, angularImpulse{};
  std::optional<Pose> target{};
  SleepCommand sleep{};
  bool writeMass{}, writeDamping{}, writeGravity{}, writeCcd{};
};

/// A checked joint description, and the values derived from it.
struct JointSpec {
  JointDesc desc{};  ///< The authored description, with frames in place of anchors.
  /// The solver's form, with no id, and with the authored limits and motor speed. It leaves out
  /// what only the core solves, which is read from `desc`.
  SolverJoint solver{};
  Quat aligned{};  ///< The turn from the authored frames to the solver's.

  /// A position motor's target, in the solver's units and direction, clamped to the limits.
  std::optional<float> target{};
  float toSolver{1};  ///< Turns an authored position or speed into the solver's.

  /// Each step must visit the joint, for a motor, wide limits or a break threshold.
  bool watched{};
  /// The joint is a hinge that can make whole turns, so `nearAngle` must track its angle.
  bool countsTurns{};
  bool rigid{true};  ///< A motor that turns one of the joint's bodies must turn the other too.

  /// The solver lacks the joint or its motor, so the core retakes every step of its bodies.
  bool needsCore{};

  /// Whether adapters know nothing of this kind of joint.
  bool isCoreKind() const { return solver.type > JointType::General; }
  bool breakable() const { return desc.breakForce != kInfinity || desc.breakTorque != kInfinity; }
};

enum class NearLimit { Neither, Min, Max };

struct JointRecord {
  JointId id{};
  std::shared_ptr<const JointSpec> spec{};
  /// An angle within half a turn of the true one, for a hinge that counts turns.
  float nearAngle{};
  NearLimit nearLimit{};  ///< Which limit the solver has now, for a hinge with wide limits.

  /// The joint's last reaction in SI units, if the core worked it out and not the solver.
  std::optional<JointReaction> reaction{};
  float strainSeconds{};  ///< For how much longer the core retakes the steps of the joint's bodies.
  float slip{};           ///< How far a gear is out of mesh, in radians of its first wheel.
};

/// Returns the centre of mass, in SI units and world space.
inline Vec3 centerOf(const BodyRecord& body, const Motion& motion) {
  return motion.frame() * body.mass->center;
}

/// Returns the centre of mass in game units. It is exactly the position if the centre is the
/// origin.
inline Vec3 gameCenterOf(const BodyRecord& body, const Motion& motion, const SiFactors& si) {
  return motion.gamePosition + motion.frame().rotation * body.mass->center / si.length;
}

/// Returns the point whose velocity is the body's linear velocity.
inline Vec3 pivotOf(const BodyRecord& body, const Motion& motion) {
  return body.dynamic() ? centerOf(body, motion) : motion.pose.position;
}

inline Vec3 velocityAt(const BodyRecord& body, const Motion& motion, Vec3 point) {
  return motion.linear + cross(motion.angular, point - pivotOf(body, motion));
}

}  // namespace keel::detail
