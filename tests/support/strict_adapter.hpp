// Wraps a real adapter that has both mix-ins, logs the core's writes, and fails the test on any
// that breaks a promise of <keel/solver/adapter.hpp>.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>

#include "support/tapped_test.hpp"

namespace keel::conformance {

class StrictAdapter final : public ForwardingAdapter,
                            SolverBodyAccess,
                            SolverBodyTuningAccess,
                            SolverJointAccess {
 public:
  /// Each write adds to `calls` its name and the serial of what it names, such as "setPose 3".
  StrictAdapter(std::unique_ptr<SolverAdapter> inner, const std::shared_ptr<Tap>& tap,
                std::vector<std::string>& calls)
      : ForwardingAdapter(std::move(inner), tap), tap_(tap), calls_(calls) {}

  SolverBodyAccess& bodyAccess() override { return *this; }
  SolverBodyTuningAccess* tuningAccess() override { return tap_->hidesTuning ? nullptr : this; }
  SolverJointAccess* jointAccess() override { return this; }

 private:
  Result<> createBodies(std::span<const SolverBody> bodies) override {
    Result<> created = ForwardingAdapter::createBodies(bodies);
    for (const SolverBody& body : bodies) {
      note("createBody", body.id);
      EXPECT_FALSE(types_.contains(body.id)) << calls_.back();
      if (created) types_.emplace(body.id, body.type);
    }
    return created;
  }

  void destroyBodies(std::span<const BodyId> bodies) override {
    for (const BodyId body : bodies) {
      note("destroyBody", body);
      EXPECT_EQ(types_.erase(body), 1U) << calls_.back();
      for (const auto& [id, joint] : joints_) {
        EXPECT_TRUE(joint.bodyA != body && joint.bodyB != body) << "a joint outlives its body";
      }
    }
    ForwardingAdapter::destroyBodies(bodies);
  }

  void setPose(BodyId body, const Pose& pose) override {
    note("setPose", body);
    EXPECT_TRUE(types_.contains(body)) << calls_.back();
    motion().setPose(body, pose);
  }
  void setVelocity(BodyId body, Vec3 linear, Vec3 angular) override {
    note("setVelocity", body);
    EXPECT_NE(types_.at(body), BodyType::Static) << calls_.back();
    EXPECT_FALSE(isDynamic(body) && readBody(body).motion.sleeping) << calls_.back();
    motion().setVelocity(body, linear, angular);
  }
  void applyForce(BodyId body, Vec3 force, Vec3 torque) override {
    noteDynamic("applyForce", body);
    EXPECT_FALSE(readBody(body).motion.sleeping) << calls_.back();
    motion().applyForce(body, force, torque);
  }
  void setSleeping(BodyId body, bool sleeping) override {
    noteDynamic("setSleeping", body);
    motion().setSleeping(body, sleeping);
  }
  SolverBodyState readBody(BodyId body) const override { return tap_->bodies->readBody(body); }

  void setMassProperties(BodyId body, const MassProperties& mass) override {
    noteDynamic("setMassProperties", body);
    tuning().setMassProperties(body, mass);
  }
  void setDamping(BodyId body, float linear, float angular) override {
    noteDynamic("setDamping", body);
    tuning().setDamping(body, linear, angular);
  }
  void setGravityScale(BodyId body, float scale) override {
    noteDynamic("setGravityScale", body);
    tuning().setGravityScale(body, scale);
  }
  void setCcd(BodyId body, CcdMode mode, std::optional<float> distance) override {
    noteDynamic("setCcd", body);
    tuning().setCcd(body, mode, distance);
  }
  void setColliderMaterial(ColliderId collider, const SolverMaterial& material) override {
    note("setColliderMaterial", collider);
    tuning().setColliderMaterial(collider, material);
  }
  void setColliderFilter(ColliderId collider, bool sensor, Filter filter) override {
    note("setColliderFilter", collider);
    tuning().setColliderFilter(collider, sensor, filter);
  }

  Result<> createJoint(const SolverJoint& joint) override {
    if (tap_->failsCreation) return Error{ErrorCode::LimitExceeded, "planted fault"};
    note("createJoint", joint.id);
    EXPECT_TRUE(joints_.emplace(joint.id, joint).second) << calls_.back();
    EXPECT_TRUE(types_.contains(joint.bodyB) && (!joint.bodyA || types_.contains(joint.bodyA)));
    EXPECT_TRUE(isDynamic(joint.bodyA) || isDynamic(joint.bodyB)) << calls_.back();
    return linkage().createJoint(joint);
  }
  void destroyJoint(JointId joint) override {
    note("destroyJoint", joint);
    EXPECT_EQ(joints_.erase(joint), 1U) << calls_.back();
    linkage().destroyJoint(joint);
  }
  void retuneJoint(const SolverJoint& joint) override {
    note("retuneJoint", joint.id);
    EXPECT_EQ(joints_.at(joint.id).frameA, joint.frameA) << calls_.back();
    linkage().retuneJoint(joint);
  }
  void setMotor(JointId joint, std::optional<SolverMotor> motor) override {
    note("setMotor", joint);
    const JointType type = joints_.at(joint).type;
    EXPECT_TRUE(type == JointType::Hinge || type == JointType::Slider) << calls_.back();
    linkage().setMotor(joint, motor);
  }
  JointReaction reaction(JointId joint) const override {
    EXPECT_TRUE(joints_.contains(joint));
    return linkage_->reaction(joint);
  }

  SolverBodyAccess& motion() { return ForwardingAdapter::bodyAccess(); }
  SolverBodyTuningAccess& tuning() { return *ForwardingAdapter::tuningAccess(); }
  SolverJointAccess& linkage() { return *(linkage_ = ForwardingAdapter::jointAccess()); }

  bool isDynamic(BodyId body) const {
    return types_.contains(body) && types_.at(body) == BodyType::Dynamic;
  }

  template <class Tag>
  void note(const std::string& call, Id<Tag> id) {
    calls_.push_back(call + ' ' + std::to_string(serialOf(id)));
  }

  void noteDynamic(const std::string& call, BodyId body) {
    note(call, body);
    EXPECT_TRUE(isDynamic(body)) << calls_.back();
  }

  std::shared_ptr<Tap> tap_;
  std::vector<std::string>& calls_;
  SolverJointAccess* linkage_{};
  std::map<BodyId, BodyType> types_;
  std::map<JointId, SolverJoint> joints_;
};

class StrictTest : public TappedTest {
 protected:
  void SetUp() override {
    TappedTest::SetUp();
    KEEL_NEEDS(JointType::Fixed, JointType::Hinge, JointType::Slider, JointType::Rope,
               JointType::Spring, Feature::JointReactions, Feature::Sleep, Need::LiveProperties);
  }

  std::unique_ptr<SolverAdapter> makeAdapter() override {
    return std::make_unique<StrictAdapter>(GetParam().make(), tap, calls);
  }

  std::vector<std::string> calls;
};

}  // namespace keel::conformance
