// An adapter that takes every write and does nothing, for a world that has no solver to tell.
#pragma once

#include "keel/solver/adapter.hpp"

namespace keel::detail {

class InertAdapter : public SolverAdapter, SolverBodyAccess {
 public:
  std::string_view name() const override { return "none"; }
  std::string_view version() const override { return {}; }
  const Capabilities& capabilities() const override { return capabilities_; }
  SolverBodyAccess& bodyAccess() override { return *this; }

 private:
  Result<> initialize(const SolverSettings&, const ContactRules&) override { return {}; }
  void setGravity(Vec3) override {}
  Result<> createBodies(std::span<const SolverBody>) override { return {}; }
  void destroyBodies(std::span<const BodyId>) override {}
  Result<> changeColliders(const ColliderChange&) override { return {}; }
  Result<> step(float, StepOutput&) override { return {}; }
  void describeContact(std::size_t, ContactPhase, std::vector<ContactPoint>&) override {}
  void setPose(BodyId, const Pose&) override {}
  void setVelocity(BodyId, Vec3, Vec3) override {}
  void applyForce(BodyId, Vec3, Vec3) override {}
  SolverBodyState readBody(BodyId) const override { return {}; }

  Capabilities capabilities_;
};

}  // namespace keel::detail
