#include "jolt/internals/layout_probe.hpp"

#include <cmath>

#include "jolt/common/layers.hpp"
#include "jolt/internals/checkpoint.hpp"
#include "jolt/internals/resizing.hpp"
#include "jolt/internals/saved_contacts.hpp"
#include "jolt/internals/step_hooks.hpp"
#include "jolt/internals/warm_start.hpp"

namespace keel::jolt {
namespace {

Error unknownLayout() {
  return {ErrorCode::Incompatible,
          "this Jolt keeps its state in a layout that keel::jolt does not know; it needs "
          "Jolt 5.5 or 5.6, and the headers that the library was built from"};
}

// A system just after the step in which a 1 kg ball hit a fixed one at 1 m/s.
struct ProbeScene {
  static constexpr float kStep = 1.0F / 60;

  ProbeScene() {
    constexpr JPH::uint kRoom = 64;
    system.Init(kRoom, 1, kRoom, kRoom, trees, trees, everyPair);
    system.SetGravity(JPH::Vec3::sZero());

    JPH::BodyInterface& bodies = system.GetBodyInterface();
    JPH::BodyCreationSettings settings(new JPH::SphereShape(1), {0, -1.99F, 0},
                                       JPH::Quat::sIdentity(), JPH::EMotionType::Static,
                                       layerOf(false, true));
    bodies.CreateAndAddBody(settings, JPH::EActivation::DontActivate);
    settings.mMotionType = JPH::EMotionType::Dynamic;
    settings.mObjectLayer = layerOf(true, true);
    settings.mPosition = JPH::Vec3::sZero();
    settings.mLinearVelocity = {0, -1, 0};
    settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    settings.mMassPropertiesOverride.mMass = 1;
    ball = bodies.CreateBody(settings);
    bodies.AddBody(ball->GetID(), JPH::EActivation::Activate);

    JPH::TempAllocatorMalloc scratch;
    JPH::JobSystemSingleThreaded jobs(JPH::cMaxPhysicsJobs);
    StepHooks hooks(system, jobs);
    system.Update(kStep, 1, &scratch, &hooks);
    loosenedPoints = hooks.slop().loosenedPoints();
    saveContacts(system, contacts);
  }

  bool knowsMembers() const {
    const JPH::BodyVector& table = bodyTableOf(system);
    return table.size() == 2 && table.back() == ball && loosenedPoints == 1;
  }

  // Restores known values into the ball, and reads them back through Jolt's getters.
  bool knowsBodies() {
    restoreBody(system, {bodyPoseOf(*ball), {{1, 2, 3}, {}, {}, {4, 5, 6}, 0}});
    return ball->GetLinearVelocity().GetZ() == 3 && ball->GetAccumulatedTorque().GetZ() == 6 &&
           ball->GetAllowSleeping() && lastStepOf(system) == kStep;
  }

  // Gives a new constraint the impulses 1, 2, 3 and so on. Returns what `getter` then gives.
  template <class Settings, class Class, class Value>
  Value readBack(ConstraintKind kind, Value (Class::*getter)() const) const {
    const Constraint constraint{kind, Settings().Create(JPH::Body::sFixedToWorld, *ball)};
    setWarmStart(constraint, {1, 2, 3, 4, 5, 6, 7, 8, 9});
    return (constraint.as<Class>().*getter)();
  }

  bool knowsConstraints() const {
    using namespace JPH;
    using enum ConstraintKind;
    return readBack<FixedConstraintSettings>(Fixed, &FixedConstraint::GetTotalLambdaPosition)[2] ==
               6 &&
           readBack<HingeConstraintSettings>(Hinge,
                                             &HingeConstraint::GetTotalLambdaRotationLimits) == 7 &&
           readBack<SliderConstraintSettings>(
               Slider, &SliderConstraint::GetTotalLambdaPositionLimits) == 7 &&
           readBack<DistanceConstraintSettings>(Distance,
                                                &DistanceConstraint::GetTotalLambdaPosition) == 1 &&
           readBack<SwingTwistConstraintSettings>(
               SwingTwist, &SwingTwistConstraint::GetTotalLambdaMotor)[2] == 9;
  }

  BroadPhaseLayers trees;
  JPH::ObjectLayerPairFilter everyPair;
  JPH::PhysicsSystem system;
  JPH::Body* ball{};
  std::size_t loosenedPoints{};
  detail::Vector<std::byte> contacts;
};

}  // namespace

Result<> checkSavedLayouts() {
  ProbeScene scene;
  if (checkProbeContacts(scene.contacts) && scene.knowsMembers() && scene.knowsBodies() &&
      scene.knowsConstraints())
    return {};
  return unknownLayout();
}

std::vector<std::byte> saveProbeContacts() {
  const ProbeScene scene;
  return {scene.contacts.begin(), scene.contacts.end()};
}

Result<> checkProbeContacts(std::span<const std::byte> saved) {
  ByteReader reader(saved);
  float impulse = 0;
  forEachPair(reader, [&impulse](const SavedPair& /*pair*/, ByteReader manifolds) {
    impulse += ByteReader(readManifold(manifolds).points).get<SavedPoint>().impulses[0];
  });
  const auto sweptHits = reader.get<std::uint32_t>();
  if (reader.finished() && sweptHits == 0 && std::abs(impulse - 1) < 0.01F) return {};
  return unknownLayout();
}

}  // namespace keel::jolt
