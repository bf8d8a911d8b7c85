// Finds the impulses of a vehicle's suspension, tyres and brakes for one step.
//
// They are implicit: each acts on the velocities with which the step would end, so they are stable
// at any step rate, and a braked wheel holds exactly. The solve knows the chassis's own mass and
// the forces on it, and takes the ground to keep its velocity. Any other load, such as cargo, shows
// in the next step as a little compression and stretch, which the springs and the tyres then bear.
#pragma once

#include <array>
#include <span>

#include "kinds/bodies/phases.hpp"
#include "kinds/vehicles/drivetrain.hpp"

namespace keel::detail {

/// One direction in which a wheel pushes the chassis, as a spring that a retake can solve with the
/// ground: its impulse over the step is `stiffness * (target - rate)`.
struct WheelSpring {
  Vec3 direction{};
  float target{}, stiffness{};
};

struct WheelLoad {
  BodyId ground{};
  Vec3 point{};
  WheelSpring suspension{}, bumpStop{};
  std::array<WheelSpring, 2> tire{};
  float friction{};
  float mostStop{};  ///< A cap on the bump stop's impulse.
};

class Traction {
 public:
  /// Solves, and writes the wheels' new motion. Returns false if extreme values overflowed.
  bool solve(const VehicleStep& step, std::span<const Footing> footings, const Demand& demand);

  /// What the wheels do to the chassis, and the rider's torque on top of that.
  Effort effort() const { return effort_; }
  Vec3 riderTorque() const { return riderTorque_; }

  void appendLoads(Vector<WheelLoad>& loads) const;

 private:
  // A direction at a wheel's contact, and how the chassis answers an impulse along it.
  struct Direction {
    Vec3 linear{}, angular{}, toLinear{}, toAngular{};
    float yield{};
    float ground{}, surface{};  // the ground's rate, and the part of it that is a conveyor's
    float impulse{};
  };

  struct Contact {
    const WheelSpec* wheel{};
    BodyId ground{};  // null in the air
    Vec3 point{};
    Direction normal{}, along{}, across{};
    float cosine{}, friction{};
    float springTarget{}, springStiffness{}, stopTarget{}, mostStop{};
    TirePair bias{}, slip{}, compliance{};
  };

  // A shaft's quantities are those at the tread: speeds, masses and linear impulses.
  struct Shaft {
    float speed{}, mass{}, yield{}, topSpeed{};
    float drive{}, brake{}, lock{};  // the impulses that it may have; only `drive` has a sign
    float applied{};
    float heldSpeed{};  // what `lock` holds it at
  };

  void predictChassis(const VehicleStep& step);
  Direction directionAt(Vec3 arm, Vec3 direction, Vec3 ground, Vec3 surface) const;
  void prepareContact(const VehicleStep& step, std::span<const Footing> footings,
                      std::size_t index);
  void prepareShafts(const VehicleStep& step, const Demand& demand);
  void prepareTire(const VehicleStep& step, const Footing& footing, std::size_t index);
  static TirePair stretchOf(const VehicleStep& step, const Contact& contact, WheelMotion& wheel);

  float rateOf(const Direction& direction) const {
    return dot(direction.linear, linear_) + dot(direction.angular, angular_) - direction.ground;
  }
  void setImpulse(Direction& direction, float impulse);
  void solveSuspension(Contact& contact);
  void solveTire(const VehicleStep& step, Contact& contact);
  void solveCouplings(const VehicleStep& step);
  void setCoupling(const Coupling& coupling, std::size_t index, float impulse);
  bool store(const VehicleStep& step, std::span<const Footing> footings);

  Vec3 linear_, angular_, freeAngular_;
  Vec3 inverseMass_;
  std::array<Vec3, 3> inverseInertia_{};
  Vec3 rollResponse_;  // what a unit of the rider's torque would do; zero without a rider
  float change_{};     // the greatest change of any rate in this pass
  float trackDifference_{};

  Vector<Contact> contacts_;
  Vector<Shaft> shafts_;
  Vector<float> couplings_;
  Effort effort_{};
  Vec3 riderTorque_;
};

}  // namespace keel::detail
