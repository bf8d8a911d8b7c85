// Jolt behind the seam: what it can do, and which part of the adapter answers each call.
#include <memory>
#include <string>

#include "body_access.hpp"
#include "convert.hpp"
#include "keel/jolt.hpp"
#include "queries.hpp"
#include "runtime.hpp"
#include "simulation.hpp"
#include "state/state_access.hpp"

namespace keel::jolt {
namespace {

// Jolt 5.5 has one speculative distance for the whole world, so only sweeping is a body's choice.
constexpr Capabilities kCapabilities{
    .dimensions = {Dimension::Three},
    .shapes = {ShapeType::Sphere, ShapeType::Box, ShapeType::Capsule, ShapeType::Cylinder,
               ShapeType::Cone, ShapeType::ConvexHull, ShapeType::TriangleMesh,
               ShapeType::HeightField},
    .dynamicShapes = {ShapeType::Sphere, ShapeType::Box, ShapeType::Capsule, ShapeType::Cylinder,
                      ShapeType::Cone, ShapeType::ConvexHull},
    .ccdModes = {CcdMode::Disabled, CcdMode::Swept},
    .queries = {QueryType::Raycast, QueryType::ShapeCast, QueryType::Overlap, QueryType::Point},
    .features = {Feature::Sleep, Feature::AxisLocks, Feature::ContactEditing,
                 Feature::SurfaceVelocity, Feature::Threads, Feature::JointReactions,
                 Feature::ExactRestore},
    .tuning = {Tuning::SleepLinearThreshold, Tuning::SleepAngularThreshold, Tuning::SleepSeconds,
               Tuning::BounceThreshold, Tuning::SolverIterations},
    .determinism = Determinism::SamePlatform,
    .startImpulses = Impulses::Estimated,
    .stayImpulses = Impulses::Solved,
    .defaults = {.sleepLinearThreshold = 0.1F,
                 .sleepAngularThreshold = 0.2F,
                 .sleepSeconds = 0.5F,
                 .solverIterations = 10},
    .limits = {.maxSpeed = kMaxSpeed,
               .maxAngularSpeed = kMaxAngularSpeed,
               .maxBodies = kLastCapacity.bodies},
    .joints = {JointType::Fixed, JointType::Hinge, JointType::Slider, JointType::Rope,
               JointType::Spring, JointType::Spherical, JointType::General},
};

constexpr char kNativeKey{};

/// What `initialize` makes.
struct Parts : Simulation {
  using Simulation::Simulation;

  BodyAccess access{space, bodies};
  StateAccess state{*this};
};

class JoltAdapter final : public SolverAdapter {
 public:
  std::string_view name() const override { return "jolt"; }
  std::string_view version() const override { return version_; }
  const Capabilities& capabilities() const override { return kCapabilities; }

  Result<> initialize(const SolverSettings& settings, const ContactRules& rules) override {
    if (auto ready = prepareRuntime(); !ready) return ready;
    parts_ = std::make_unique<Parts>(settings, rules);
    return {};
  }

  void dispose() override { parts_.reset(); }

  void setGravity(Vec3 gravity) override { parts_->space.system().SetGravity(toJolt(gravity)); }

  void reserve(std::size_t bodySlots, std::size_t colliderSlots) override {
    parts_->bodies.reserve(bodySlots, colliderSlots);
  }

  Result<> createBodies(std::span<const SolverBody> bodies) override {
    return parts_->bodies.create(bodies);
  }

  Result<> cookShape(const SolverShape& shape) const override {
    const Result<ShapeRef> made = ShapeMaker().make(shape);
    return made ? Result<>() : made.error();
  }

  void destroyBodies(std::span<const BodyId> bodies) override { parts_->bodies.destroy(bodies); }

  Result<> changeColliders(const ColliderChange& change) override {
    return parts_->bodies.changeColliders(change);
  }

  Result<> step(float dt, StepOutput& output) override { return parts_->stepper.step(dt, output); }

  void describeContact(std::size_t index, ContactPhase phase,
                       std::vector<ContactPoint>& points) override {
    parts_->stepper.contacts().describe(index, phase, points);
  }

  void raycast(const SolverRay& ray, HitSink& sink) const override {
    jolt::raycast(parts_->space, parts_->bodies, ray, sink);
  }

  void shapeCast(const SolverShapeCast& cast, HitSink& sink) const override {
    jolt::shapeCast(parts_->space, parts_->bodies, cast, sink);
  }

  void overlap(const SolverOverlap& overlap, HitSink& sink) const override {
    jolt::overlap(parts_->space, parts_->bodies, overlap, sink);
  }

  void pointQuery(Vec3 point, HitSink& sink) const override {
    jolt::pointQuery(parts_->space, parts_->bodies, point, sink);
  }

  SolverBodyAccess& bodyAccess() override { return parts_->access; }
  SolverBodyTuningAccess* tuningAccess() override { return &parts_->access; }
  SolverJointAccess* jointAccess() override { return &parts_->joints; }
  SolverStateAccess* stateAccess() override { return &parts_->state; }

  void* native(const void* key) const override {
    return key == &kNativeKey ? static_cast<Simulation*>(parts_.get()) : nullptr;
  }

 private:
  std::string version_ = std::to_string(JPH_VERSION_MAJOR) + '.' +
                         std::to_string(JPH_VERSION_MINOR) + '.' +
                         std::to_string(JPH_VERSION_PATCH);
  std::unique_ptr<Parts> parts_;
};

}  // namespace

Simulation* simulationOf(const SolverAdapter& adapter) {
  return static_cast<Simulation*>(adapter.native(&kNativeKey));
}

}  // namespace keel::jolt

std::unique_ptr<keel::SolverAdapter> keel::makeJoltAdapter() {
  return std::make_unique<jolt::JoltAdapter>();
}
