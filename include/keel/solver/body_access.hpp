// The writes that drive bodies from step to step, and what can be read back.
#pragma once

#include "keel/body_desc.hpp"
#include "keel/ids.hpp"
#include "keel/math.hpp"
#include "keel/solver/records.hpp"

namespace keel {

/// A body as the solver holds it, read from the solver and not remembered.
struct SolverBodyState {
  BodyMotion motion{};
  float mass{};         ///< The mass of a dynamic body.
  Vec3 centerOfMass{};  ///< The centre of mass of a dynamic body, in world space.
  CcdMode ccd{};        ///< The mode that it was last given.
};

/// Every adapter has this mix-in. Ids always name a body that the adapter holds.
///
/// There are no impulses or kinematic targets here: the core turns both into velocities, and places
/// a position-driven body on its target after the step.
class SolverBodyAccess {
 public:
  /// Places a body of any type, keeping its velocities and sleep state. Queries must see it at
  /// once.
  virtual void setPose(BodyId body, const Pose& pose) = 0;

  /// Sets the velocities of a kinematic body or an awake dynamic one. A kinematic body keeps this
  /// velocity until the next call, must not sleep while it is not zero, however slow, and wakes
  /// what it pushes.
  virtual void setVelocity(BodyId body, Vec3 linear, Vec3 angular) = 0;

  /// Applies a force and a torque at the centre of mass of an awake dynamic body, for the next step
  /// only. Called just before that step, at most once for each body. Neither gives it an
  /// acceleration above 1e12.
  virtual void applyForce(BodyId body, Vec3 force, Vec3 torque) = 0;

  /// Puts a dynamic body to sleep, or wakes it. Waking restarts its sleep timer even if it is
  /// awake, and sleeping zeroes its velocities. Called only on an adapter with `Feature::Sleep`.
  virtual void setSleeping(BodyId /*body*/, bool /*sleeping*/) {}

  virtual SolverBodyState readBody(BodyId body) const = 0;

 protected:
  ~SolverBodyAccess() = default;
};

}  // namespace keel
