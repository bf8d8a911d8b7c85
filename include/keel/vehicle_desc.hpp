// The description of a vehicle, as `PhysicsWorld::addVehicle` takes it.
//
// Only the chassis and each wheel's position and radius are required. What is omitted follows the
// chassis's mass and the wheels' size, and goes on following them if they change.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "keel/ids.hpp"
#include "keel/math.hpp"

namespace keel {

inline constexpr std::size_t kMaxWheels = 64;

/// The most points that a curve may have, and the most forward gears.
inline constexpr std::size_t kMaxCurvePoints = 32;

/// A curve is straight between its points, which come in ascending `x`. It is level past the last,
/// and runs from the origin to the first.
struct CurvePoint {
  float x{}, y{};

  bool operator==(const CurvePoint&) const = default;
};

struct Suspension {
  /// How often the chassis bounces, in hertz. Omitted: 1.5 on a car's wheels, and more on smaller
  /// ones.
  std::optional<float> frequency{};

  float dampingRatio{0.5F};  ///< 0 goes on bouncing, and 1 just fails to overshoot.

  /// How far the wheel can move up, and down, from its position. Omitted: half of its radius.
  std::optional<float> travel{};

  /// The stiffness of the anti-roll bar to the wheel opposite, as a multiple of the spring's.
  float antiRoll{0.5F};

  bool operator==(const Suspension&) const = default;
};

/// A tyre's force is its load times the ground's friction times `grip`, times a slip curve.
struct Tire {
  float grip{1};

  /// The share of grip against slip: the speed of sliding over the speed of travel. A locked wheel
  /// has a slip of 1. Empty: a road tyre's, which peaks at 1 near a slip of 0.1.
  std::vector<CurvePoint> forwardCurve{}, sidewaysCurve{};

  /// The force that resists rolling, over the load. The ground's `rollingFriction` adds to it.
  float rollingResistance{0.015F};

  bool operator==(const Tire&) const = default;
};

struct WheelDesc {
  /// The wheel's centre in the chassis's frame, when the vehicle stands under its own weight. A 2D
  /// world ignores `z`.
  Vec3 position{};
  float radius{};

  /// Each of these three that is omitted is false if another wheel has it set to true. Otherwise
  /// every wheel is driven, the front ones steer, and the rear ones have the handbrake.
  std::optional<bool> driven{}, steered{}, handbraked{};

  float torqueShare{1};  ///< This wheel's share of the drive, relative to the other driven ones.

  std::optional<float> width{};        ///< Omitted: two thirds of the radius.
  std::optional<float> brakeTorque{};  ///< Omitted: enough to lock the wheel on any road.
  std::optional<float> inertia{};      ///< About the axle. Omitted: a car's, in proportion.

  /// Omitted: the vehicle's.
  std::optional<Suspension> suspension{};
  std::optional<Tire> tire{};

  bool operator==(const WheelDesc&) const = default;
};

struct Engine {
  /// Omitted: enough to push with nine tenths of the vehicle's weight in first gear.
  std::optional<float> maxTorque{};

  /// The share of `maxTorque` against the share of `maxRpm`. Empty: a petrol engine's.
  std::vector<CurvePoint> torqueCurve{};

  float idleRpm{900}, maxRpm{6500};

  /// The drag at `maxRpm` with the throttle closed, as a share of `maxTorque`.
  float braking{0.15F};

  bool operator==(const Engine&) const = default;
};

struct Gearbox {
  std::vector<float> ratios{};  ///< The forward gears, first to top. Empty: six, from 3.6 to 0.68.
  float reverseRatio{3.4F};

  /// Multiplies every ratio. Omitted: a top speed of 85 m/s on a car's wheels, and less on smaller
  /// ones. Tracks have a quarter of that.
  std::optional<float> finalDrive{};

  float shiftSeconds{0.2F};  ///< How long a change of gear interrupts the drive.

  bool operator==(const Gearbox&) const = default;
};

/// At 0 a differential is open, and at 1 it is locked. In between it has limited slip: it passes up
/// to that share of its torque from the faster side to the slower.
struct Differentials {
  float axleLock{0.25F};   ///< Between the two wheels of an axle.
  float centerLock{0.5F};  ///< Between one driven axle and the next.

  bool operator==(const Differentials&) const = default;
};

/// What lets a player drive with keys. Turn them off for skids and drifts.
struct DrivingAids {
  bool antiLock{true};         ///< The brakes keep the tyres at their peak grip.
  bool tractionControl{true};  ///< The drive does the same.

  /// At speed, full steering is only as much as the tyres can use, and the wheels steer into a
  /// skid.
  bool steering{true};

  /// At a standstill with no throttle the wheels lock, unless the vehicle is in neutral with the
  /// handbrake off. One with no driven wheel is always in neutral.
  bool autoHold{true};

  bool operator==(const DrivingAids&) const = default;
};

/// The driver's controls. They stay as they are set.
struct VehicleInput {
  /// From -1 to 1. Against the way that the vehicle is going it brakes, and with automatic gears it
  /// then drives the other way.
  float throttle{};
  float brake{}, handbrake{};  ///< From 0 to 1.
  float steering{};            ///< From -1 for left to 1 for right. A 2D world ignores it.

  /// -1 for reverse, 0 for neutral, or a forward gear from 1. Omitted: automatic.
  std::optional<int> gear{};

  bool operator==(const VehicleInput&) const = default;
};

struct VehicleDesc {
  std::string name{};
  BodyRef chassis{};  ///< A dynamic body that is no other vehicle's chassis.

  /// In the chassis's frame. Omitted: its positive axis along which the wheels are furthest apart.
  std::optional<Vec3> forward{};

  /// The way that the suspension moves, in the chassis's frame. Omitted: `WorldOptions::up`.
  std::optional<Vec3> up{};

  std::vector<WheelDesc> wheels{};
  Suspension suspension{};
  Tire tire{};
  Engine engine{};
  Gearbox gearbox{};
  Differentials differentials{};
  DrivingAids aids{};

  /// The angle of a wheel in the middle of the steered axle, at full steering. Each real wheel
  /// follows its own circle.
  float maxSteeringAngle{0.6F};
  float steeringSeconds{0.25F};  ///< How long the steering takes from straight to full.

  /// The wheels of each side turn as one track, and steering runs the two at different speeds.
  bool tracked{};

  /// 3D: whether a rider keeps it upright, and leans it into turns. Omitted: true if the wheels are
  /// in one line.
  std::optional<bool> balances{};
  float maxLean{0.8F};

  VehicleInput input{};

  bool operator==(const VehicleDesc&) const = default;
};

}  // namespace keel
