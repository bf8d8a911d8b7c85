// The Box2D 3.1 adapter: its capabilities, and the order of a step.
#include <memory>
#include <utility>

#include "box2d3/bodies.hpp"
#include "box2d3/broad_phase.hpp"
#include "box2d3/contacts.hpp"
#include "box2d3/internals/assertions.hpp"
#include "box2d3/joints.hpp"
#include "box2d3/sleep.hpp"
#include "box2d3/state.hpp"
#include "box2d3/surfaces.hpp"
#include "box2d3/tasks.hpp"
#include "keel/box2d.hpp"
#include "keel/solver/composed_adapter.hpp"
#include "kit/planar/capabilities.hpp"

namespace keel::box2d3 {
namespace {

Capabilities declaredCapabilities() {
  Capabilities declared = planar::kCommonCapabilities;
  declared.features.insert(Feature::Threads);
  declared.startImpulses = Impulses::Estimated;
  declared.joints = supportedJoints();
  declared.traits.subSteps = true;
  // Box2D's own threshold is 0.05 m/s at the farthest point. Its manual recommends 4 sub-steps.
  declared.defaults = {.sleepLinearThreshold = 0.05F,
                       .sleepAngularThreshold = 0.05F,
                       .sleepSeconds = 0.5F,
                       .solverIterations = 4};
  declared.limits = {.smallestFeature = 0.001F, .maxSpeed = kMaxSpeed, .maxAnglePerStep = kPi / 4};
  return withCoreJoints(declared);
}

// Box2D 3.1 splits each thread's work into four blocks, and counts a block's items in 16 bits.
bool isTooBusy(const State& state) {
  const int most = 131'000 * std::min(state.settings.threads, kMaxWorkers);
  return b2World_GetAwakeBodyCount(state.world.id()) > most ||
         (std::cmp_greater(state.joints.size(), most) &&
          b2World_GetCounters(state.world.id()).jointCount > most);
}

/// The adapter's parts, which exist from `initialize` to `dispose`.
struct Simulation : HookedObject {
  Simulation(const SolverSettings& settings, const ContactRules& rules)
      : tasks(settings), state{settings}, surfaces(state, rules) {}

  /// Replaces the Box2D world, if there is one, with an empty one.
  Result<> createWorld() {
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = toB2(state.settings.gravity);
    def.restitutionThreshold = fromMetres(state.settings.bounceThreshold);
    def.maximumLinearSpeed = fromMetres(kMaxSpeed);
    def.enableSleep = false;  // sleep.hpp replaces Box2D's own rule
    // Box2D's sweep stops a body early with a whole step's velocity, which adds energy to a bounce.
    def.enableContinuous = false;
    tasks.attach(def);
    if (Result<> made = state.world.create(def); !made) return made;

    surfaces.listen();
    b2BodyDef ground = b2DefaultBodyDef();
    ground.userData = toUserData(kUnlisted);
    state.ground = b2CreateBody(state.world.id(), &ground);
    contacts.clear();
    sleep.clear();
    bodies.clear();
    return {};
  }

  /// Visits the parts that hold memory for each object.
  template <class Visit>
  void forEachOwner(Visit visit) {
    visit(state);
    visit(contacts);
    visit(sleep);
    visit(bodies);
    visit(joints);
  }

  float lengthUnit{b2GetLengthUnitsPerMeter()};
  Tasks tasks;
  State state;
  Surfaces surfaces;
  Contacts contacts{state};
  Sleep sleep{state, contacts};
  Bodies bodies{state, contacts, sleep};
  Joints joints{state, sleep};
  planar::Queries<BroadPhase> queries{BroadPhase(state)};
};

class Adapter final : public ComposedAdapter<Simulation>, public HookedObject {
 public:
  Adapter() : ComposedAdapter("box2d3", KEEL_BOX2D_VERSION, declaredCapabilities()) {}

  Result<> initialize(const SolverSettings& settings, const ContactRules& rules) override {
    const Result<> made = ComposedAdapter::initialize(settings, rules);
    return made ? parts().createWorld() : made;
  }

  // Box2D reuses its ids in the order in which they were freed, and ids decide its order of work.
  void forgetHistory() override { static_cast<void>(parts().createWorld()); }

  void setGravity(Vec3 gravity) override {
    b2World_SetGravity(parts().state.world.id(), toB2(gravity));
  }

  void makeRoom(const Capacity& capacity) override {
    parts().forEachOwner([&capacity](auto& part) { part.makeRoom(capacity); });
  }

  // Box2D never shrinks its arrays, and a new world would give other results.
  void shrinkToFit() override {
    parts().forEachOwner([](auto& part) { part.shrinkToFit(); });
  }

  Result<> step(float dt, StepOutput& output) override {
    if (b2GetLengthUnitsPerMeter() != parts().lengthUnit) {
      return Error{ErrorCode::SolverFailed,
                   "Box2D's length unit has changed; call b2SetLengthUnitsPerMeter before the "
                   "first world is made"};
    }
    const Tolerance tolerance;
    parts().bodies.beginStep(dt);
    parts().sleep.beginStep();
    parts().joints.beginStep();
    if (isTooBusy(parts().state)) {
      return Error{
          ErrorCode::LimitExceeded,
          "Box2D 3 solves at most 131000 awake bodies, and as many joints, for each thread"};
    }

    b2World_Step(parts().state.world.id(), dt, parts().state.settings.iterations);

    parts().bodies.publish(output);
    parts().contacts.update();
    parts().sleep.endStep(output.moved);
    output.touching = parts().contacts.touching();
    return {};
  }
};

}  // namespace

State* stateOf(const SolverAdapter& adapter) {
  Simulation* simulation = Adapter::partsOf(adapter);
  return simulation != nullptr ? &simulation->state : nullptr;
}

}  // namespace keel::box2d3

std::unique_ptr<keel::SolverAdapter> keel::makeBox2dAdapter() {
  return std::make_unique<box2d3::Adapter>();
}
