// Each part of the seam has a wrapper here, which passes every call on but for its faults.
#include "faults/faulty_adapter.hpp"

#include <atomic>
#include <map>

#include "support/forwarding_adapter.hpp"

namespace keel::conformance {
namespace {

template <class Interface>
struct Wrapper : Interface {
  Fault fault{};
  Interface* inner{};
};

struct FaultyBodies final : Wrapper<SolverBodyAccess> {
  struct Push {
    BodyId body;
    Vec3 force, torque;
  };

  void setPose(BodyId body, const Pose& pose) override {
    inner->setPose(body, pose);
    const BodyMotion motion = inner->readBody(body).motion;
    if (fault == Fault::TeleportStopsTheBody && motion.linearVelocity != Vec3{}) {
      inner->setVelocity(body, {}, {});
    }
  }
  void setVelocity(BodyId body, Vec3 linear, Vec3 angular) override {
    inner->setVelocity(body, linear, angular);
  }
  void applyForce(BodyId body, Vec3 force, Vec3 torque) override {
    inner->applyForce(body, force, torque);
    if (fault == Fault::ForceLastsTwoSteps) fresh.push_back({body, force, torque});
  }
  void setSleeping(BodyId body, bool sleeping) override { inner->setSleeping(body, sleeping); }
  SolverBodyState readBody(BodyId body) const override { return inner->readBody(body); }

  void repeatLastStepsForces() {
    for (const Push& push : stale) inner->applyForce(push.body, push.force, push.torque);
    stale = std::exchange(fresh, {});
  }

  std::vector<Push> fresh, stale;
};

struct FaultyTuning final : Wrapper<SolverBodyTuningAccess> {
  void setMassProperties(BodyId body, const MassProperties& mass) override {
    inner->setMassProperties(body, mass);
  }
  void setDamping(BodyId body, float linear, float angular) override {
    if (fault != Fault::LiveDampingIgnored) inner->setDamping(body, linear, angular);
  }
  void setGravityScale(BodyId body, float scale) override { inner->setGravityScale(body, scale); }
  void setCcd(BodyId body, CcdMode mode, std::optional<float> distance) override {
    inner->setCcd(body, mode, distance);
  }
  void setColliderMaterial(ColliderId collider, const SolverMaterial& material) override {
    inner->setColliderMaterial(collider, material);
  }
  void setColliderFilter(ColliderId collider, bool sensor, Filter filter) override {
    inner->setColliderFilter(collider, sensor, filter);
  }
};

struct FaultyJoints final : Wrapper<SolverJointAccess> {
  Result<> createJoint(const SolverJoint& joint) override { return inner->createJoint(joint); }
  void destroyJoint(JointId joint) override { inner->destroyJoint(joint); }
  void retuneJoint(const SolverJoint& joint) override {
    if (fault != Fault::JointLimitEditIgnored) inner->retuneJoint(joint);
  }
  void setMotor(JointId joint, std::optional<SolverMotor> motor) override {
    inner->setMotor(joint, motor);
  }
  JointReaction reaction(JointId joint) const override {
    const JointReaction right = inner->reaction(joint);
    const float factor = fault == Fault::JointReactionIsAnImpulse ? lastDt : 1;
    return {right.force * factor, right.torque * factor};
  }

  float lastDt{};
};

struct FaultyRules final : ContactRules {
  bool shouldCollide(ColliderId a, ColliderId b) const override {
    const bool answer = inner->shouldCollide(a, b);
    if (fault != Fault::StaleFilterAnswer) return answer;
    return firstAnswers.emplace(std::minmax(a, b), answer).first->second;
  }
  ContactResponse surface(ColliderId a, ColliderId b) const override {
    return inner->surface(a, b);
  }
  ContactResponse resolve(const ContactSite& site) const override {
    ContactResponse response = inner->resolve(site);
    if (fault == Fault::DroppedContactStillPushes) response.enabled = true;
    return response;
  }

  Fault fault{};
  const ContactRules* inner{};
  mutable std::map<std::pair<ColliderId, ColliderId>, bool> firstAnswers;
};

struct OutsideOnlySink final : HitSink {
  explicit OutsideOnlySink(HitSink& sink) : inner(sink) {}

  bool accepts(ColliderId collider) override { return inner.accepts(collider); }
  float add(const SolverHit& hit) override {
    if (hit.distance > 0) reach = inner.add(hit);
    return reach;
  }

  HitSink& inner;
  float reach{kInfinity};
};

std::shared_ptr<Tap> tapFor(Fault fault) {
  auto tap = std::make_shared<Tap>();
  tap->hidesTuning = fault == Fault::NoneButDeclaresTheLeast;
  tap->editCapabilities = [fault](Capabilities& can) {
    if (fault == Fault::NoneButDeclaresTheLeast) {
      using enum ShapeType;
      can = {.dimensions = can.dimensions,
             .shapes = {Circle, Rectangle, Sphere, Box},
             .dynamicShapes = {Circle, Sphere},
             .defaults = can.defaults,
             .limits = can.limits,
             .traits = {.subSteps = can.traits.subSteps}};
    }
    if (fault == Fault::SpeedClampUndeclared) {
      can.limits.maxSpeed = can.limits.maxDistancePerStep = kInfinity;
    }
  };
  return tap;
}

class FaultyAdapter final : public ForwardingAdapter {
 public:
  FaultyAdapter(Fault fault, std::string_view name, std::unique_ptr<SolverAdapter> sound)
      : ForwardingAdapter(std::move(sound), tapFor(fault)), fault_(fault), name_(name) {
    bodies_.fault = tuning_.fault = joints_.fault = rules_.fault = fault;
  }

  std::string_view name() const override { return name_; }

  Result<> initialize(const SolverSettings& settings, const ContactRules& rules) override {
    static std::atomic<int> worlds = 0;
    SolverSettings used = settings;
    if (fault_ == Fault::RunsDiffer) used.gravity.y += 1e-6F * static_cast<float>(++worlds);
    rules_.inner = &rules;
    return ForwardingAdapter::initialize(used, rules_);
  }

  Result<> createBodies(std::span<const SolverBody> records) override {
    std::vector<SolverBody> bodies(records.begin(), records.end());
    std::vector<std::vector<SolverCollider>> colliders;
    for (SolverBody& body : bodies) {
      body.colliders = colliders.emplace_back(body.colliders.begin(), body.colliders.end());
      for (SolverCollider& collider : colliders.back()) {
        if (fault_ == Fault::ColliderOffsetIgnored) collider.offset = {};
      }
      if (fault_ == Fault::AxisLocksOnlyDeclared) body.lockTranslation = body.lockRotation = {};
      if (fault_ == Fault::SpeedClampUndeclared && length(body.linearVelocity) > 100) {
        body.linearVelocity = normalized(body.linearVelocity) * 100;
      }
    }
    return ForwardingAdapter::createBodies(bodies);
  }

  Result<> step(float dt, StepOutput& output) override {
    bodies_.repeatLastStepsForces();
    joints_.lastDt = dt;
    Result<> result = ForwardingAdapter::step(dt, output);
    if (fault_ == Fault::ContactLost && ++steps_ % 16 == 0 && !output.touching.empty()) {
      output.touching.pop_back();
    }
    if (fault_ == Fault::SleeperNotReported) {
      std::erase_if(output.moved, [](const BodyMotion& motion) { return motion.sleeping; });
    }
    return result;
  }

  void describeContact(std::size_t index, ContactPhase phase,
                       std::vector<ContactPoint>& points) override {
    ForwardingAdapter::describeContact(index, phase, points);
    if (fault_ == Fault::ContactNormalFlipped) points.back().normal *= -1;
  }

  void raycast(const SolverRay& ray, HitSink& sink) const override {
    OutsideOnlySink outsideOnly(sink);
    ForwardingAdapter::raycast(ray, fault_ == Fault::RayIgnoresStartingInside ? outsideOnly : sink);
  }

  void overlap(const SolverOverlap& query, HitSink& sink) const override {
    SolverOverlap used = query;
    if (fault_ == Fault::OverlapMarginAdded) used.margin += 0.06F;
    ForwardingAdapter::overlap(used, sink);
  }

  SolverBodyAccess& bodyAccess() override {
    return *around(bodies_, &ForwardingAdapter::bodyAccess());
  }
  SolverBodyTuningAccess* tuningAccess() override {
    return around(tuning_, ForwardingAdapter::tuningAccess());
  }
  SolverJointAccess* jointAccess() override {
    if (fault_ == Fault::JointsOnlyDeclared) return nullptr;
    return around(joints_, ForwardingAdapter::jointAccess());
  }

 private:
  template <class Interface>
  static Interface* around(Wrapper<Interface>& wrapper, Interface* inner) {
    wrapper.inner = inner;
    return inner != nullptr ? &wrapper : nullptr;
  }

  Fault fault_;
  std::string_view name_;
  FaultyBodies bodies_;
  FaultyTuning tuning_;
  FaultyJoints joints_;
  FaultyRules rules_;
  int steps_{};
};

}  // namespace

std::unique_ptr<SolverAdapter> plant(Fault fault, std::string_view name,
                                     std::unique_ptr<SolverAdapter> sound) {
  return std::make_unique<FaultyAdapter>(fault, name, std::move(sound));
}

}  // namespace keel::conformance
