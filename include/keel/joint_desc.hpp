// The description of a joint, as `PhysicsWorld::addJoint` takes it and `Joint::desc` returns it.
//
// A joint's position, limits and motor are those of `bodyB` relative to `bodyA`. When `bodyB` is
// the world, they are those of `bodyA` relative to the world.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "keel/ids.hpp"
#include "keel/math.hpp"

namespace keel {

/// The range of an axis, in radians or lengths. Equal limits lock the axis, and either may be
/// infinite.
struct Limits {
  float min{}, max{};

  bool operator==(const Limits&) const = default;
};

/// The gains of a spring and damper. Past a soft limit, the force or torque is `stiffness` times
/// the excess plus `damping` times its rate. It only ever pushes back inside, but between equal
/// limits it is a plain damped spring.
struct Softness {
  float stiffness{}, damping{};

  bool operator==(const Softness&) const = default;
};

/// A motor keeps its bodies awake while it is told to move.
struct Motor {
  /// The speed to keep, in radians or lengths per second. With a `targetPosition`, it is instead
  /// the top speed, or 0 for as fast as is stable.
  float targetVelocity{};

  /// The motor goes to this position, or to the nearest limit, and holds.
  std::optional<float> targetPosition{};

  /// A hard cap on the motor's torque or force.
  float maxEffort{kInfinity};

  /// Makes the motor a spring and damper, which gives under load. Its effort is `stiffness` times
  /// the gap to `targetPosition`, plus `damping` times the shortfall from `targetVelocity`.
  std::optional<Softness> softness{};

  bool operator==(const Motor&) const = default;
};

/// Holds the two frames together. With no anchor at all, it holds the bodies as they stand.
struct FixedJoint {
  bool operator==(const FixedJoint&) const = default;
};

/// Turns about `axis`, which in 2D is along Z. The angle counts whole turns.
struct HingeJoint {
  Vec3 axis{0, 0, 1};
  std::optional<Limits> limits{};
  std::optional<Motor> motor{};

  bool operator==(const HingeJoint&) const = default;
};

/// Slides along `axis` without turning.
struct SliderJoint {
  Vec3 axis{1, 0, 0};
  std::optional<Limits> limits{};
  std::optional<Motor> motor{};

  bool operator==(const SliderJoint&) const = default;
};

/// Limits the distance between the two ends. A rope only pulls.
struct RopeJoint {
  float maxLength{};

  bool operator==(const RopeJoint&) const = default;
};

/// Force is `stiffness` times the stretch, plus `damping` times its rate. With both 0 it is slack.
struct SpringJoint {
  float restLength{}, stiffness{}, damping{};

  bool operator==(const SpringJoint&) const = default;
};

/// Turns a spherical joint to an orientation by the shortest way, and holds it there.
struct SphericalMotor {
  /// The rotation of the joint's moving frame within its other frame. With anchors, that is how far
  /// the body is to turn from where it stood, about the axes that the world had then.
  Quat targetRotation{};

  /// The angular velocity of a target that is being animated, on the same axes. It lets the joint
  /// follow without lag.
  Vec3 targetVelocity{};

  float maxEffort{kInfinity};  ///< A hard cap on the size of the motor's torque.

  /// Makes the motor a spring and damper, which gives under load. Omitted: it is rigid.
  std::optional<Softness> softness{};

  bool operator==(const SphericalMotor&) const = default;
};

/// 3D: a ball and socket.
struct SphericalJoint {
  Vec3 axis{0, 1, 0};
  std::optional<float> coneHalfAngle{};  ///< How far the axis may swing, from 0 to π.
  std::optional<Limits> twist{};         ///< The twist limits about the axis, within ±π.
  std::optional<SphericalMotor> motor{};

  bool operator==(const SphericalJoint&) const = default;
};

enum class DriveMode {
  Force,         ///< The gains give a force or a torque.
  Acceleration,  ///< The gains give an acceleration, whatever the bodies' masses.
};

/// A spring and damper on one axis: `stiffness * (targetPosition - position)` plus
/// `damping * (targetVelocity - velocity)`. It is stable at any gains. About an axis with no limits
/// it takes the short way round. It keeps its bodies awake while it is told to move.
struct Drive {
  float targetPosition{}, targetVelocity{};
  float stiffness{}, damping{};
  float maxEffort{kInfinity};  ///< A hard cap on its force or torque, in either mode.
  DriveMode mode{DriveMode::Force};

  bool operator==(const Drive&) const = default;
};

/// One of the six freedoms of a `GeneralJoint`. By default it is free.
struct JointAxis {
  std::optional<Limits> limits{};
  std::optional<Softness> softness{};  ///< Omitted: the limits are hard.
  std::optional<Drive> drive{};

  bool operator==(const JointAxis&) const = default;
};

enum class Axis { X, Y, Z };

/// Limits a distance or an angle that has no sign, so a `min` of 0 or less never acts.
struct RadialLimit {
  std::optional<Axis> axis{};  ///< The axis that the limit leaves out; see `GeneralJoint`.
  Limits limits{};
  std::optional<Softness> softness{};

  bool operator==(const RadialLimit&) const = default;
};

/// 3D: limits, springs and drives on each axis of the frames, for what no other kind can do. With
/// anchors instead of frames, those are the world's axes at that moment.
struct GeneralJoint {
  /// The offset along X, Y and Z of the frame on `bodyA`, or on the world.
  std::array<JointAxis, 3> linear{};

  /// The twist about X, Y and Z, with limits within ±π. If only two have limits, those measure
  /// instead how far the third axis tilts about them, so that it can spin through any angle.
  std::array<JointAxis, 3> angular{};

  /// How far apart the two ends are; with an `axis`, leaving out the offset along it.
  std::optional<RadialLimit> distance{};

  /// The angle between the two frames; with an `axis`, between their two copies of it: a cone.
  std::optional<RadialLimit> swing{};

  bool operator==(const GeneralJoint&) const = default;
};

/// Holds a wheel, `bodyB`, on a sprung strut under a chassis, `bodyA`. With no anchor, the wheel
/// turns about its own origin.
struct WheelJoint {
  Vec3 axis{0, 1, 0};  ///< The direction of the strut, which the wheel is also steered about.
  Vec3 axle{0, 0, 1};  ///< What the wheel spins about, when it is not steered.
  std::optional<Limits> limits{};  ///< The wheel's travel along `axis`.

  /// How often the chassis bounces on the spring, in hertz, whatever its mass. 0 is no spring.
  float frequency{2};
  float dampingRatio{0.7F};  ///< 0 goes on bouncing, and 1 just fails to overshoot.

  /// Spins the wheel, or with a speed of 0 brakes it. It takes no target position or softness.
  std::optional<Motor> motor{};

  float steering{};  ///< 3D: the angle about `axis` that the wheel is turned to.

  bool operator==(const WheelJoint&) const = default;
};

/// A rod between the two ends, or a range for the distance between them. It pushes and pulls.
struct DistanceJoint {
  /// The least and the greatest length. Omitted: a rod as long as the ends are apart now.
  std::optional<Limits> limits{};

  bool operator==(const DistanceJoint&) const = default;
};

/// A soft grab, as by a mouse. It draws the end on `bodyA` to the other end, which is the target;
/// see `Joint::setTarget`. It feels the same whatever the mass of what it holds.
struct TargetJoint {
  float frequency{5};     ///< How quickly it follows, in hertz.
  float dampingRatio{1};  ///< Below 1 it overshoots.
  float maxForce{kInfinity};
  bool holdsRotation{};  ///< Whether it also turns the two frames to face the same way.

  bool operator==(const TargetJoint&) const = default;
};

/// A straight gear, which moves along `axis` by `radius` for each radian that its pinion turns.
struct Rack {
  Vec3 axis{1, 0, 0};
  float radius{};  ///< The pinion's.

  bool operator==(const Rack&) const = default;
};

/// Meshes two wheels, which other joints hold on their axles. Each end is on its wheel's axle.
struct GearJoint {
  Vec3 axisA{0, 0, 1}, axisB{0, 0, 1};

  /// How often `bodyA` turns while `bodyB` turns once the other way: B's teeth over A's. With a
  /// negative ratio they turn the same way, as on a belt.
  float ratio{1};

  /// Makes `bodyB` a rack, and `bodyA` its pinion. `axisB` and `ratio` are then unused.
  std::optional<Rack> rack{};

  bool operator==(const GearJoint&) const = default;
};

/// A rope from the end on `bodyA`, over two fixed pulleys, to the end on `bodyB`. It only pulls.
struct PulleyJoint {
  Vec3 pulleyA{}, pulleyB{};  ///< Where the pulleys are, in world space.

  /// How many falls of rope hold `bodyB`, which is pulled that many times as hard as `bodyA`.
  float ratio{1};

  /// The most that A's side and `ratio` times B's side add up to. Omitted: what they are now.
  std::optional<float> length{};

  bool operator==(const PulleyJoint&) const = default;
};

enum class JointType {
  Fixed,
  Hinge,
  Slider,
  Rope,
  Spring,
  Spherical,
  General,

  // The core solves these kinds itself, so no adapter is given one.
  Wheel,
  Distance,
  Target,
  Gear,
  Pulley,
};

/// The kind's name as C++ spells it, such as "HingeJoint".
std::string_view toString(JointType type);

/// Any one of the kinds above; a `FixedJoint` by default. It is not a `std::variant`, so that kinds
/// can be added without breaking a visitor.
class JointKind {
 public:
  JointKind() = default;
  JointKind(FixedJoint /*fixed*/) {}
  JointKind(const HingeJoint& hinge) : type_(JointType::Hinge), kinds_{.hinge = hinge} {}
  JointKind(const SliderJoint& slider) : type_(JointType::Slider), kinds_{.slider = slider} {}
  JointKind(RopeJoint rope) : type_(JointType::Rope), kinds_{.rope = rope} {}
  JointKind(SpringJoint spring) : type_(JointType::Spring), kinds_{.spring = spring} {}
  JointKind(const SphericalJoint& ball) : type_(JointType::Spherical), kinds_{.spherical = ball} {}
  JointKind(const GeneralJoint& general);
  JointKind(const WheelJoint& wheel) : type_(JointType::Wheel), kinds_{.wheel = wheel} {}
  JointKind(const DistanceJoint& distance)
      : type_(JointType::Distance), kinds_{.distance = distance} {}
  JointKind(const TargetJoint& target) : type_(JointType::Target), kinds_{.target = target} {}
  JointKind(const GearJoint& gear) : type_(JointType::Gear), kinds_{.gear = gear} {}
  JointKind(const PulleyJoint& pulley) : type_(JointType::Pulley), kinds_{.pulley = pulley} {}

  /// A kind has no moved-from state: moving one copies it.
  JointKind(const JointKind&) = default;
  JointKind& operator=(const JointKind&) = default;
  ~JointKind() = default;

  JointType type() const { return type_; }

  /// The kind, or null if this holds another. Valid for as long as this is, and unchanged.
  template <class Kind>
  const Kind* as() const {
    if constexpr (std::is_same_v<Kind, FixedJoint>) {
      return type_ == JointType::Fixed ? &kinds_.fixed : nullptr;
    } else if constexpr (std::is_same_v<Kind, HingeJoint>) {
      return type_ == JointType::Hinge ? &kinds_.hinge : nullptr;
    } else if constexpr (std::is_same_v<Kind, SliderJoint>) {
      return type_ == JointType::Slider ? &kinds_.slider : nullptr;
    } else if constexpr (std::is_same_v<Kind, RopeJoint>) {
      return type_ == JointType::Rope ? &kinds_.rope : nullptr;
    } else if constexpr (std::is_same_v<Kind, SpringJoint>) {
      return type_ == JointType::Spring ? &kinds_.spring : nullptr;
    } else if constexpr (std::is_same_v<Kind, GeneralJoint>) {
      return general_.get();
    } else if constexpr (std::is_same_v<Kind, WheelJoint>) {
      return type_ == JointType::Wheel ? &kinds_.wheel : nullptr;
    } else if constexpr (std::is_same_v<Kind, DistanceJoint>) {
      return type_ == JointType::Distance ? &kinds_.distance : nullptr;
    } else if constexpr (std::is_same_v<Kind, TargetJoint>) {
      return type_ == JointType::Target ? &kinds_.target : nullptr;
    } else if constexpr (std::is_same_v<Kind, GearJoint>) {
      return type_ == JointType::Gear ? &kinds_.gear : nullptr;
    } else if constexpr (std::is_same_v<Kind, PulleyJoint>) {
      return type_ == JointType::Pulley ? &kinds_.pulley : nullptr;
    } else {
      static_assert(std::is_same_v<Kind, SphericalJoint>, "not one of Keel's joint kinds");
      return type_ == JointType::Spherical ? &kinds_.spherical : nullptr;
    }
  }

  bool operator==(const JointKind& other) const;

 private:
  union Kinds {
    FixedJoint fixed;
    HingeJoint hinge;
    SliderJoint slider;
    RopeJoint rope;
    SpringJoint spring;
    SphericalJoint spherical;
    WheelJoint wheel;
    DistanceJoint distance;
    TargetJoint target;
    GearJoint gear;
    PulleyJoint pulley;
  };

  JointType type_{JointType::Fixed};
  Kinds kinds_{.fixed = {}};
  std::shared_ptr<const GeneralJoint> general_;  // apart, because it is several times the size
};

/// The joint's two ends, each in its body's frame. Where they coincide, its position is 0.
struct JointFrames {
  Pose onA{}, onB{};

  bool operator==(const JointFrames&) const = default;
};

struct JointDesc {
  std::string name{};
  BodyRef bodyA{}, bodyB{};  ///< A null `bodyB` is the world.
  JointKind kind{};

  /// Anchors are in world space, like the kind's axis, and converted once from the bodies' poses at
  /// that moment. `anchor` sets both ends. An end left unset is its body's origin, or for the world
  /// the other end.
  std::optional<Vec3> anchor{}, anchorA{}, anchorB{};

  /// Frames may be given instead of anchors. The kind's axis is then given in these frames.
  std::optional<JointFrames> frames{};

  bool collide{};  ///< Whether the two bodies still collide with each other.

  /// The joint breaks for good in a step whose reaction is strictly above either.
  float breakForce{kInfinity}, breakTorque{kInfinity};

  std::uint64_t userData{};

  bool operator==(const JointDesc&) const = default;
};

/// What a joint did to `bodyB` in the last step, or to `bodyA` if the other is the world. In world
/// space and whatever the step's length, with motor, limit and spring loads included.
struct JointReaction {
  Vec3 force{};
  Vec3 torque{};  ///< The torque about the anchor.

  bool operator==(const JointReaction&) const = default;
};

}  // namespace keel
