// Creates, edits and destroys Box2D's bodies.
#pragma once

#include <optional>

#include "box2d3/contacts.hpp"
#include "box2d3/runaways.hpp"
#include "box2d3/sleep.hpp"
#include "box2d3/state.hpp"

namespace keel::box2d3 {

class Bodies final : public SolverBodyAccess, public SolverBodyTuningAccess {
 public:
  Bodies(State& state, Contacts& contacts, Sleep& sleep)
      : state_(state), contacts_(contacts), sleep_(sleep) {}

  void makeRoom(const Capacity& capacity);
  void shrinkToFit();

  /// Forgets every force and runaway, for a new Box2D world.
  void clear();

  Result<> createBodies(std::span<const SolverBody> records);
  void destroyBodies(std::span<const BodyId> ids);
  Result<> changeColliders(const ColliderChange& change);

  void beginStep(float dt);

  /// Lists the bodies that Box2D moved, after a step.
  void publish(StepOutput& output);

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
  struct PendingForce {
    b2BodyId body;
    std::uint32_t slot;
    b2Vec2 force;
    float torque;
  };

  BodySlot& slot(BodyId id) const { return state_.bodies[slotOf(id)]; }
  BodySlot& ownerOf(const ColliderSlot& collider) const { return state_.bodies[collider.owner]; }
  void create(const SolverBody& record);
  void changeTiles(const SolverCollider& collider);
  void destroy(BodyId id);
  void apply(const PendingForce& pending) const;
  void applyDamping(const BodySlot& body) const;

  State& state_;
  Contacts& contacts_;
  Sleep& sleep_;
  Runaways runaways_{state_};
  detail::Vector<PendingForce> pendingForces_;  ///< The forces for the coming step.
  detail::Vector<PendingForce> appliedForces_;  ///< The forces of the latest step.
};

}  // namespace keel::box2d3
