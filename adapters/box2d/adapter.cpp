// The Box2D 2.4 adapter: its capabilities, and the order of a step.
#include <algorithm>
#include <memory>

#include "box2d/bodies.hpp"
#include "box2d/broad_phase.hpp"
#include "box2d/common/state.hpp"
#include "box2d/contacts.hpp"
#include "box2d/internals/access.hpp"
#include "box2d/internals/awake_step.hpp"
#include "box2d/internals/memory.hpp"
#include "box2d/internals/passing.hpp"
#include "box2d/internals/rollback/rollback.hpp"
#include "box2d/joints.hpp"
#include "box2d/portability.hpp"
#include "box2d/sleep.hpp"
#include "keel/box2d.hpp"
#include "keel/solver/composed_adapter.hpp"
#include "kit/planar/capabilities.hpp"

namespace keel::box2d {
namespace {

// The iteration counts that Box2D's manual recommends.
constexpr int kVelocityIterations = 8;
constexpr int kPositionIterations = 3;

Capabilities declaredCapabilities() {
  Capabilities declared = planar::kCommonCapabilities;
  declared.features.insert(Feature::ExactRestore);
  if (isPortable()) declared.determinism = Determinism::CrossPlatform;
  declared.startImpulses = Impulses::Solved;
  declared.joints = supportedJoints();
  declared.traits.sweeps = true;
  declared.defaults = {.sleepLinearThreshold = b2_linearSleepTolerance,
                       .sleepAngularThreshold = b2_angularSleepTolerance,
                       .sleepSeconds = b2_timeToSleep,
                       .solverIterations = kVelocityIterations};
  declared.limits = {.smallestFeature = 0.001F,
                     .maxSpeed = 2000,
                     .maxAngularSpeed = 50'000,
                     .maxDistancePerStep = b2_maxTranslation,
                     .maxAnglePerStep = b2_maxRotation};
  return withCoreJoints(declared);
}

/// The adapter's parts, which exist from `initialize` to `dispose`.
struct Simulation : HookedObject {
  Simulation(const SolverSettings& settings, const ContactRules& rules)
      : state(settings), contacts(state, rules), bodies(state, contacts), joints(state) {
    state.world.SetAllowSleeping(false);  // sleep.hpp replaces Box2D's own rule
  }

  State state;
  Contacts contacts;
  Bodies bodies;
  Joints joints;
  PairSearch pairs{state};
  StepScratch stepScratch;
  Rollback rollback{state};
  planar::Queries<BroadPhase> queries{BroadPhase(state)};
};

class Adapter final : public ComposedAdapter<Simulation>, public HookedObject {
 public:
  // Box2D 2.4.2 calls itself 2.4.1 too, and so do the snapshots that were saved on it.
  Adapter() : ComposedAdapter("box2d", "2.4.1", declaredCapabilities()) {}

  Result<> initialize(const SolverSettings& settings, const ContactRules& rules) override {
    if (Result<> known = checkLibrary(); !known) return known;
    return ComposedAdapter::initialize(settings, rules);
  }

  void setGravity(Vec3 gravity) override { parts().state.world.SetGravity(toB2(gravity)); }

  void makeRoom(const Capacity& capacity) override {
    parts().bodies.makeRoom(capacity);
    parts().state.joints.reserve(capacity.joints);
    parts().contacts.makeRoom(capacity);
    parts().pairs.makeRoom(capacity);
    parts().stepScratch.bodies.reserve(planar::movableBodiesOf(capacity));
    parts().stepScratch.contacts.reserve(capacity.contacts);
    parts().rollback.makeRoom(capacity.colliders);
  }

  void shrinkToFit() override {
    parts().bodies.shrinkToFit();
    parts().state.joints.shrinkToFit();
    parts().contacts.shrinkToFit();
    parts().pairs.shrinkToFit();
    parts().stepScratch = {};
    parts().rollback.shrinkToFit();
    shrinkWorld(parts().state.world);
  }

  Result<> step(float dt, StepOutput& output) override {
    // Box2D 2.4.1 would find the pairs that a changed filter allows only after the step.
    parts().pairs.run();
    parts().contacts.beginStep(output);
    const bool finite = simulate(dt, output);
    parts().contacts.endStep();

    // By now a NaN has spread through static bodies to every island on them.
    if (!finite) {
      return Error{ErrorCode::SolverFailed,
                   "Box2D overflowed; look for a joint with an extreme mass or a distant anchor"};
    }
    parts().bodies.publish(dt, output.moved);
    return {};
  }

 private:
  /// Returns false if the solve overflowed.
  bool simulate(float dt, StepOutput& output) {
    State& state = parts().state;
    const int iterations = state.settings.iterations;
    const int positionIterations =
        std::max(kPositionIterations, iterations / kVelocityIterations * kPositionIterations);
    const std::size_t awakeBefore = state.awake.size();

    AwakeStep awake(state, parts().pairs, parts().stepScratch);
    awake.collide();
    wakeIslands(state, awakeBefore);
    awake.solve(dt, iterations, positionIterations);
    parts().joints.recordReactions(dt);
    if (!parts().bodies.areFinite()) return false;
    awake.findPairs();
    findPassers(state, output.passers);
    awake.sweep();
    awake.findMissed(output.missed);
    return true;
  }
};

}  // namespace

State* stateOf(const SolverAdapter& adapter) {
  Simulation* simulation = Adapter::partsOf(adapter);
  return simulation != nullptr ? &simulation->state : nullptr;
}

}  // namespace keel::box2d

std::unique_ptr<keel::SolverAdapter> keel::makeBox2dAdapter() {
  return std::make_unique<box2d::Adapter>();
}
