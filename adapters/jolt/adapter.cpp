// The Jolt adapter: its capabilities, and the calls that no single part answers.
#include <memory>

#include "jolt/common/identity.hpp"
#include "jolt/runtime.hpp"
#include "jolt/simulation.hpp"
#include "keel/jolt.hpp"
#include "keel/solver/composed_adapter.hpp"

namespace keel::jolt {
namespace {

// `prepareRuntime` refuses a library that was not built with the option that its headers are read
// with.
#ifdef JPH_CROSS_PLATFORM_DETERMINISTIC
constexpr Determinism kDeterminism = Determinism::CrossPlatform;
#else
constexpr Determinism kDeterminism = Determinism::SamePlatform;
#endif

// Jolt's own sweeps ignore spin and kinematic motion, so they are left to the core.
Capabilities declaredCapabilities() {
  const Capabilities declared{
      .dimensions = {Dimension::Three},
      .shapes = {ShapeType::Sphere, ShapeType::Box, ShapeType::Capsule, ShapeType::Cylinder,
                 ShapeType::Cone, ShapeType::ConvexHull, ShapeType::TriangleMesh,
                 ShapeType::HeightField, ShapeType::ConvexParts},
      .dynamicShapes = {ShapeType::Sphere, ShapeType::Box, ShapeType::Capsule, ShapeType::Cylinder,
                        ShapeType::Cone, ShapeType::ConvexHull, ShapeType::ConvexParts},
      .ccdModes = {CcdMode::Automatic, CcdMode::Speculative, CcdMode::Swept, CcdMode::Disabled},
      .queries = {QueryType::Raycast, QueryType::ShapeCast, QueryType::Overlap, QueryType::Point},
      .features = {Feature::Sleep, Feature::AxisLocks, Feature::ContactEditing,
                   Feature::SurfaceVelocity, Feature::Threads, Feature::JointReactions,
                   Feature::ExactRestore, Feature::PieceMaterials},
      .tuning = {Tuning::SleepLinearThreshold, Tuning::SleepAngularThreshold, Tuning::SleepSeconds,
                 Tuning::BounceThreshold, Tuning::SolverIterations, Tuning::RollingFriction,
                 Tuning::SpinningFriction, Tuning::CcdPredictionDistance},
      .determinism = kDeterminism,
      .startImpulses = Impulses::Estimated,
      .stayImpulses = Impulses::Solved,
      .defaults = {.sleepLinearThreshold = 0.1F,
                   .sleepAngularThreshold = 0.2F,
                   .sleepSeconds = 0.5F,
                   .solverIterations = 10},
      .limits = {.maxSpeed = kMaxSpeed,
                 .maxAngularSpeed = kMaxAngularSpeed,
                 .maxBodies = kMostBodies},
      .joints = supportedJoints(),
      .traits = {.locatesContacts = true},
  };
  return withCoreJoints(declared);
}

class JoltAdapter final : public ComposedAdapter<Simulation>, public HookedObject {
 public:
  JoltAdapter() : ComposedAdapter(kAdapterName, versionOfJolt(), declaredCapabilities()) {}

  Result<> initialize(const SolverSettings& settings, const ContactRules& rules) override {
    if (auto ready = prepareRuntime(); !ready) return ready;
    return ComposedAdapter::initialize(settings, rules);
  }

  void setGravity(Vec3 gravity) override { parts().space.system().SetGravity(toJolt(gravity)); }

  void makeRoom(const Capacity& capacity) override { parts().makeRoom(capacity); }
  void shrinkToFit() override { parts().shrinkToFit(); }

  Result<> cookShape(const SolverShape& shape) const override {
    const Result<ShapeRef> made = ShapeMaker().make(shape);
    return made ? Result<>() : made.error();
  }

  Result<> saveCookedShape(const SolverShape& shape, std::vector<std::byte>& bytes) const override {
    return saveCooked(shape.geometry, bytes);
  }

  Result<> step(float dt, StepOutput& output) override { return parts().stepper.step(dt, output); }
};

}  // namespace

Simulation* simulationOf(const SolverAdapter& adapter) { return JoltAdapter::partsOf(adapter); }

}  // namespace keel::jolt

std::unique_ptr<keel::SolverAdapter> keel::makeJoltAdapter() {
  return std::make_unique<jolt::JoltAdapter>();
}
