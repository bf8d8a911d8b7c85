// The Box2D 2.4 adapter: what it can do, and the order of a step.
#include <algorithm>
#include <memory>
#include <mutex>

#include "bodies.hpp"
#include "contacts.hpp"
#include "fixtures.hpp"
#include "internals.hpp"
#include "joints.hpp"
#include "keel/box2d.hpp"
#include "planar/abilities.hpp"
#include "queries.hpp"
#include "rollback/rollback.hpp"
#include "state.hpp"

namespace keel::box2d {
namespace {

// What Box2D's manual recommends.
constexpr int kVelocityIterations = 8;
constexpr int kPositionIterations = 3;

constexpr Capabilities kCapabilities{
    .dimensions = {Dimension::Two},
    .shapes = planar::kShapes,
    .dynamicShapes = planar::kSolidShapes,
    .ccdModes = {CcdMode::Disabled, CcdMode::Swept},
    .queries = planar::kQueries,
    .features = {Feature::Sleep, Feature::AxisLocks, Feature::ContactEditing,
                 Feature::SurfaceVelocity, Feature::JointReactions, Feature::ExactRestore},
    .tuning = planar::kTuning,
    .determinism = Determinism::SamePlatform,
    .startImpulses = Impulses::Solved,
    .stayImpulses = Impulses::Solved,
    .defaults = {.sleepLinearThreshold = b2_linearSleepTolerance,
                 .sleepAngularThreshold = b2_angularSleepTolerance,
                 .sleepSeconds = b2_timeToSleep,
                 .solverIterations = kVelocityIterations},
    .limits = {.smallestFeature = 0.001F,
               .maxDistancePerStep = b2_maxTranslation,
               .maxAnglePerStep = b2_maxRotation},
    .joints = planar::kJoints,
};

// Box2D 2.4.1 fills a global table when it makes its first contact, with no lock. Making one here
// lets worlds step on several threads.
void fillContactTable() {
  const auto world = std::make_unique<b2World>(b2Vec2(0, 0));
  b2BodyDef def;
  def.type = b2_dynamicBody;
  b2CircleShape circle;
  circle.m_radius = 1;
  world->CreateBody(&def)->CreateFixture(&circle, 0);
  world->CreateBody(&def)->CreateFixture(&circle, 0);
  contactManager(*world).FindNewContacts();
}

// Box2D counts the bytes of its tree in 32 bits.
Result<> checkRoom(const State& state, std::size_t moreLeaves) {
  constexpr std::size_t kMostLeaves = 8'000'000;
  if (static_cast<std::size_t>(state.world.GetProxyCount()) + moreLeaves <= kMostLeaves) return {};
  return Error{ErrorCode::LimitExceeded,
               "Box2D holds at most 8000000 pieces; a capsule is 3, and an outline's segment 2"};
}

/// What `initialize` makes.
struct Simulation {
  Simulation(const SolverSettings& settings, const ContactRules& rules)
      : state(settings), contacts(state, rules), bodies(state, contacts), joints(state) {
    state.world.SetAllowSleeping(false);    // see sleep.hpp
    state.world.SetAutoClearForces(false);  // it visits every body, so it is done only when needed
  }

  State state;
  Contacts contacts;
  Bodies bodies;
  Joints joints;
  Rollback rollback{state};
};

class Adapter final : public SolverAdapter {
 public:
  std::string_view name() const override { return "box2d"; }
  std::string_view version() const override { return KEEL_BOX2D_VERSION; }
  const Capabilities& capabilities() const override { return kCapabilities; }

  Result<> initialize(const SolverSettings& settings, const ContactRules& rules) override {
    static std::once_flag once;
    std::call_once(once, fillContactTable);
    simulation_ = std::make_unique<Simulation>(settings, rules);
    return {};
  }

  void dispose() override { simulation_.reset(); }

  void setGravity(Vec3 gravity) override { simulation_->state.world.SetGravity(toB2(gravity)); }

  void reserve(std::size_t bodySlots, std::size_t colliderSlots) override {
    reserveSlots(simulation_->state.bodies, bodySlots);
    reserveSlots(simulation_->state.colliders, colliderSlots);
  }

  Result<> createBodies(std::span<const SolverBody> bodies) override {
    State& state = simulation_->state;
    std::size_t leaves = 0;
    for (const SolverBody& body : bodies) leaves += mostLeavesOf(body.colliders);
    if (Result<> room = checkRoom(state, leaves); !room) return room;
    for (const SolverBody& body : bodies) simulation_->bodies.create(body);

    // A level that is loaded first has nothing to touch, and what comes later will find it.
    if (state.movableCount == 0) forgetMoves(contactManager(state.world).m_broadPhase);
    return {};
  }

  void destroyBodies(std::span<const BodyId> bodies) override {
    simulation_->bodies.destroy(bodies);
  }

  Result<> changeColliders(const ColliderChange& change) override {
    if (Result<> room = checkRoom(simulation_->state, mostLeavesOf(change.added)); !room)
      return room;
    simulation_->bodies.changeColliders(change);
    return {};
  }

  Result<> step(float dt, StepOutput& output) override {
    State& state = simulation_->state;
    const int iterations = state.settings.iterations;
    const int positionIterations =
        std::max(kPositionIterations, iterations / kVelocityIterations * kPositionIterations);

    simulation_->contacts.beginStep(output);
    stepDiscrete(state.world, dt, iterations, positionIterations);
    simulation_->joints.noteSolved(dt);
    const bool sound = simulation_->bodies.areSound();
    if (sound) stepContinuous(state.world, dt, iterations);
    simulation_->contacts.endStep();

    // By now a NaN has spread through static bodies to every island on them.
    if (!sound) {
      return Error{ErrorCode::SolverFailed,
                   "Box2D overflowed; look for a joint with an extreme mass or a distant anchor"};
    }

    if (state.forcesApplied) state.world.ClearForces();
    state.forcesApplied = false;
    simulation_->bodies.publish(dt, output.moved);
    return {};
  }

  void describeContact(std::size_t index, ContactPhase /*phase*/,
                       std::vector<ContactPoint>& points) override {
    simulation_->contacts.describe(index, points);
  }

  void raycast(const SolverRay& ray, HitSink& sink) const override {
    box2d::raycast(simulation_->state, ray, sink);
  }
  void shapeCast(const SolverShapeCast& cast, HitSink& sink) const override {
    box2d::shapeCast(simulation_->state, cast, sink);
  }
  void overlap(const SolverOverlap& query, HitSink& sink) const override {
    box2d::overlap(simulation_->state, query, sink);
  }
  void pointQuery(Vec3 point, HitSink& sink) const override {
    box2d::pointQuery(simulation_->state, point, sink);
  }

  SolverBodyAccess& bodyAccess() override { return simulation_->bodies; }
  SolverBodyTuningAccess* tuningAccess() override { return &simulation_->bodies; }
  SolverJointAccess* jointAccess() override { return &simulation_->joints; }
  SolverStateAccess* stateAccess() override { return &simulation_->rollback; }

  void* native(const void* key) const override {
    return key == nativeKey() && simulation_ ? &simulation_->state : nullptr;
  }

 private:
  std::unique_ptr<Simulation> simulation_;
};

}  // namespace

const void* nativeKey() { return &kCapabilities; }

}  // namespace keel::box2d

namespace keel {

std::unique_ptr<SolverAdapter> makeBox2dAdapter() { return std::make_unique<box2d::Adapter>(); }

}  // namespace keel
