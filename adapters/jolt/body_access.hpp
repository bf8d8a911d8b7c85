// The writes to a body that already exists.
#pragma once

#include <optional>

#include "bodies.hpp"
#include "keel/solver/body_access.hpp"
#include "keel/solver/tuning_access.hpp"
#include "space.hpp"

namespace keel::jolt {

class BodyAccess final : public SolverBodyAccess, public SolverBodyTuningAccess {
 public:
  BodyAccess(Space& space, Bodies& bodies) : space_(space), bodies_(bodies) {}

  void setPose(BodyId id, const Pose& pose) override;
  void setVelocity(BodyId id, Vec3 linear, Vec3 angular) override;
  void applyForce(BodyId id, Vec3 force, Vec3 torque) override;
  void setSleeping(BodyId id, bool sleeping) override;
  SolverBodyState readBody(BodyId id) const override;

  void setMassProperties(BodyId id, const MassProperties& mass) override;
  void setDamping(BodyId id, float linear, float angular) override;
  void setGravityScale(BodyId id, float scale) override;
  void setCcd(BodyId id, CcdMode mode, std::optional<float> predictionDistance) override;
  void setColliderMaterial(ColliderId collider, const SolverMaterial& material) override;
  void setColliderFilter(ColliderId collider, bool sensor, Filter filter) override;

 private:
  void setActive(const JPH::Body& body, bool active);

  Space& space_;
  Bodies& bodies_;
};

}  // namespace keel::jolt
