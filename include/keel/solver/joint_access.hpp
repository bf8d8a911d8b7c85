// Joints, for a solver that has them.
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "keel/ids.hpp"
#include "keel/joint_desc.hpp"
#include "keel/math.hpp"
#include "keel/result.hpp"

namespace keel {

/// A velocity motor. The core turns a position motor into a velocity motor before each step.
struct SolverMotor {
  float velocity{};
  float maxEffort{};  ///< The limit on the motor's force or torque. Always finite.

  bool operator==(const SolverMotor&) const = default;
};

/// A `GeneralJoint` with all that has no effect taken out, such as a drive on a locked axis. A
/// radial limit of 0 has become limits on the axes, unless it is soft and they had their own.
struct SolverGeneralJoint {
  /// Every `maxEffort` is finite. So are angular limits, which span less than a turn: the angle and
  /// a drive's target are to be taken on the turn nearest their middle.
  std::array<JointAxis, 3> linear{}, angular{};

  /// The radial limits. An end of a range that can never act is infinite.
  std::optional<RadialLimit> distance{}, swing{};

  /// If set, the other two angles are those of what is left of the rotation once the twist about
  /// this axis is taken out. That keeps their meaning at half a turn about it.
  std::optional<Axis> spinAxis{};
};

/// A joint, in SI units. Positions and velocities are of `frameB` relative to `frameA`: a hinge
/// turns about their Z, a slider moves along their X, and a spherical joint twists about their X.
struct SolverJoint {
  JointId id{};
  JointType type{};
  BodyId bodyA{}, bodyB{};  ///< A null `bodyA` is the world. At least one is dynamic.
  Pose frameA{}, frameB{};  ///< The joint's frames, each relative to its body's origin.

  /// The limits of a hinge, a slider, or a spherical joint's twist. They are finite, may be equal,
  /// and need not include 0. A hinge's span at most 6 radians, and may lie any number of turns from
  /// 0: the angle is to be taken on the turn nearest their middle.
  std::optional<Limits> limits{};

  std::optional<SolverMotor> motor{};  ///< The motor of a hinge or a slider.
  float length{};                      ///< A rope's greatest length, or a spring's length at rest.
  float stiffness{}, damping{};        ///< A spring's gains. Either may be 0.
  std::optional<float> coneHalfAngle{};
  std::shared_ptr<const SolverGeneralJoint> general{};  ///< Null unless this is a general joint.

  /// Whether the joint lets its bodies collide. `ContactRules::shouldCollide` covers this, which is
  /// here for early rejection.
  bool collide{true};

  /// A dynamic body is so far from its frame that the arm adds over five times its own inertia. A
  /// solver that takes a joint's position and angle in turn then hardly converges.
  bool longArm{};
};

/// An optional mix-in. The core does the waking, and keeps the bodies of a running motor
/// awake.
///
/// A joint is destroyed before either of its bodies. Any edit but the two below, a move of either
/// body's centre of mass, or a change of `longArm`, arrives as the joint being destroyed and
/// created again under the same id.
class SolverJointAccess {
 public:
  virtual Result<> createJoint(const SolverJoint& joint) = 0;
  virtual void destroyJoint(JointId joint) = 0;

  /// Updates a joint of which only `limits` or `general` has changed. A game may move a drive's
  /// target before every step, so for a general joint this must keep the solver's warm start.
  virtual void retuneJoint(const SolverJoint& joint) = 0;

  /// Sets or removes the motor, possibly before every step. The call must not wake anything or
  /// discard the solver's warm start.
  virtual void setMotor(JointId joint, std::optional<SolverMotor> motor) = 0;

  /// Returns what the joint did to `bodyB` in the last step in which it was solved: in world space,
  /// as a force and a torque about `frameB`. Zero before that. Needed only with
  /// `Feature::JointReactions`.
  virtual JointReaction reaction(JointId /*joint*/) const { return {}; }

 protected:
  ~SolverJointAccess() = default;
};

}  // namespace keel
