// The Box2D 3.1 adapter: what it can do, and the order of a step.
#include <memory>

#include "bodies.hpp"
#include "contacts.hpp"
#include "joints.hpp"
#include "keel/box2d.hpp"
#include "planar/abilities.hpp"
#include "sleep.hpp"
#include "space.hpp"
#include "state.hpp"
#include "surfaces.hpp"
#include "sweeps.hpp"
#include "tasks.hpp"

namespace keel::box2d3 {
namespace {

constexpr Capabilities kCapabilities{
    .dimensions = {Dimension::Two},
    .shapes = planar::kShapes,
    .dynamicShapes = planar::kSolidShapes,
    .ccdModes = {CcdMode::Disabled, CcdMode::Swept},
    .queries = planar::kQueries,
    .features = {Feature::Sleep, Feature::AxisLocks, Feature::ContactEditing,
                 Feature::SurfaceVelocity, Feature::Threads, Feature::JointReactions},
    .tuning = planar::kTuning,
    .determinism = Determinism::SamePlatform,
    .startImpulses = Impulses::Estimated,
    .stayImpulses = Impulses::Solved,
    // Box2D's own threshold is 0.05 m/s at the farthest point. Its manual recommends 4 sub-steps.
    .defaults = {.sleepLinearThreshold = 0.05F,
                 .sleepAngularThreshold = 0.05F,
                 .sleepSeconds = 0.5F,
                 .solverIterations = 4},
    .limits = {.smallestFeature = 0.001F, .maxSpeed = kMaxSpeed, .maxAnglePerStep = kPi / 4},
    .joints = planar::kJoints,
};

// Box2D counts the work of a quarter of a thread in 16 bits.
bool isTooBusy(const State& state) {
  const int most = 131'000 * std::min(state.settings.threads, kMaxWorkers);
  return b2World_GetAwakeBodyCount(state.world.id()) > most ||
         (std::ssize(state.joints) > most &&
          b2World_GetCounters(state.world.id()).jointCount > most);
}

/// What `initialize` makes.
struct Simulation {
  Simulation(const SolverSettings& settings, const ContactRules& rules)
      : tasks(settings), state{settings}, surfaces(state, rules), sweeps(state, rules) {}

  /// False if Box2D has no room for it.
  bool createWorld() {
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = toB2(state.settings.gravity);
    def.restitutionThreshold = state.settings.bounceThreshold;
    def.maximumLinearSpeed = kMaxSpeed;
    def.enableSleep = false;  // see sleep.hpp
    tasks.serve(def);
    if (!state.world.create(def)) return false;

    surfaces.listen();
    b2BodyDef ground = b2DefaultBodyDef();
    ground.userData = toUserData(kUnlisted);
    state.ground = b2CreateBody(state.world.id(), &ground);
    contacts.clear();
    return true;
  }

  Tasks tasks;
  State state;
  Surfaces surfaces;
  Sweeps sweeps;
  Contacts contacts{state};
  Sleep sleep{state, contacts};
  Bodies bodies{state, contacts, sleep};
  Joints joints{state, sleep};
};

class Adapter final : public SolverAdapter {
 public:
  std::string_view name() const override { return "box2d3"; }
  std::string_view version() const override { return KEEL_BOX2D_VERSION; }
  const Capabilities& capabilities() const override { return kCapabilities; }

  Result<> initialize(const SolverSettings& settings, const ContactRules& rules) override {
    parts_ = std::make_unique<Simulation>(settings, rules);
    if (parts_->createWorld()) return {};
    return Error{ErrorCode::LimitExceeded,
                 "Box2D 3 has room for 128 worlds in a process, and they are all in use"};
  }

  void dispose() override { parts_.reset(); }

  // Box2D reuses its ids in the order in which they were freed, and ids decide its order of work.
  void forgetHistory() override { parts_->createWorld(); }

  void setGravity(Vec3 gravity) override {
    b2World_SetGravity(parts_->state.world.id(), toB2(gravity));
  }

  void reserve(std::size_t bodySlots, std::size_t colliderSlots) override {
    reserveSlots(parts_->state.bodies, bodySlots);
    reserveSlots(parts_->state.colliders, colliderSlots);
    reserveSlots(parts_->state.pieces, colliderSlots + 1);
  }

  Result<> createBodies(std::span<const SolverBody> bodies) override {
    for (const SolverBody& body : bodies) parts_->bodies.create(body);
    return {};
  }

  void destroyBodies(std::span<const BodyId> bodies) override {
    for (const BodyId body : bodies) parts_->bodies.destroy(body);
  }

  Result<> changeColliders(const ColliderChange& change) override {
    parts_->bodies.changeColliders(change);
    return {};
  }

  Result<> step(float dt, StepOutput& output) override {
    Simulation& parts = *parts_;
    parts.bodies.beginStep(dt);
    parts.sleep.beginStep();
    parts.joints.beginStep();
    parts.sweeps.beginStep();
    if (isTooBusy(parts.state)) {
      return Error{
          ErrorCode::LimitExceeded,
          "Box2D 3 solves at most 131000 awake bodies, and as many joints, for each thread"};
    }

    b2World_Step(parts.state.world.id(), dt, parts.state.settings.iterations);

    parts.sweeps.endStep();
    parts.bodies.publish(output);
    parts.contacts.update();
    parts.sleep.endStep(output.moved);
    output.touching = parts.contacts.touching();
    return {};
  }

  void describeContact(std::size_t index, ContactPhase phase,
                       std::vector<ContactPoint>& points) override {
    parts_->contacts.describe(index, phase, points);
  }

  void raycast(const SolverRay& ray, HitSink& sink) const override {
    planar::raycast(Space{parts_->state}, ray, sink);
  }
  void shapeCast(const SolverShapeCast& cast, HitSink& sink) const override {
    planar::shapeCast(Space{parts_->state}, cast, sink);
  }
  void overlap(const SolverOverlap& query, HitSink& sink) const override {
    planar::overlap(Space{parts_->state}, query, sink);
  }
  void pointQuery(Vec3 point, HitSink& sink) const override {
    planar::pointQuery(Space{parts_->state}, point, sink);
  }

  SolverBodyAccess& bodyAccess() override { return parts_->bodies; }
  SolverBodyTuningAccess* tuningAccess() override { return &parts_->bodies; }
  SolverJointAccess* jointAccess() override { return &parts_->joints; }

  void* native(const void* key) const override {
    return key == nativeKey() && parts_ ? &parts_->state : nullptr;
  }

 private:
  std::unique_ptr<Simulation> parts_;
};

}  // namespace

const void* nativeKey() { return &kCapabilities; }

}  // namespace keel::box2d3

namespace keel {

std::unique_ptr<SolverAdapter> makeBox2dAdapter() { return std::make_unique<box2d3::Adapter>(); }

}  // namespace keel
