// Creates, edits and destroys Box2D's bodies.
#pragma once

#include <optional>
#include <span>

#include "box2d/common/state.hpp"
#include "box2d/contacts.hpp"
#include "kit/planar/vec2.hpp"

namespace keel::box2d {

class Bodies final : public SolverBodyAccess, public SolverBodyTuningAccess {
 public:
  Bodies(State& state, Contacts& contacts) : state_(state), contacts_(contacts) {}

  void makeRoom(const Capacity& capacity);
  void shrinkToFit();

  Result<> createBodies(std::span<const SolverBody> records);
  void destroyBodies(std::span<const BodyId> ids);
  Result<> changeColliders(const ColliderChange& change);

  /// Returns false if the solve has overflowed an awake body's position or velocity.
  bool areFinite() const;

  /// Lists the awake bodies in `moved` after a step, and lets those at rest fall asleep.
  void publish(float dt, detail::Vector<BodyMotion>& moved);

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
  b2Body& bodyOf(BodyId id) const { return *state_.bodies[slotOf(id)].body; }
  void create(const SolverBody& record);
  void applyMass(b2Body& body, const MassProperties& mass, b2Vec2 velocity);
  Result<> changeTiles(const SolverCollider& collider);
  void removeColliders(b2Body& body, std::span<const ColliderId> ids);

  State& state_;
  Contacts& contacts_;
  detail::Vector<planar::Vec2> cornerScratch_;
  detail::Vector<std::uint32_t> islandScratch_;
};

}  // namespace keel::box2d
