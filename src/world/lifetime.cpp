// Setting a world up, and taking it down.
#include "contacts/rules.hpp"
#include "core/access.hpp"
#include "core/configuration.hpp"
#include "core/journal.hpp"
#include "core/solver_link.hpp"
#include "keel/world.hpp"
#include "kinds/list.hpp"
#include "support/scoped_value.hpp"
#include "world/options.hpp"

namespace keel {

using namespace detail;

namespace {

Result<> setUp(World& world) {
  Checker first("PhysicsWorld::create");
  if (!world.adapter) {
    first.invalid("adapter", "is null; it must be one such as makeBox2dAdapter() returns");
    return conclude(world, first);
  }
  world.capabilities = withCoreJoints(world.adapter->capabilities());
  if (!adoptSpace(world, first)) return conclude(world, first);

  Checker check(first.call(), world.dimension);
  if (adoptOptions(world, check))
    checkAdapter(world.adapter->initialize(world.settings, *world.rules), check);
  return conclude(world, check);
}

void disposeWorld(World& world) {
  if (world.disposed) return;

  // Listeners are disconnected first, so that what a listener's destructor removes is still there
  // to remove.
  {
    const ScopedValue releasing(world.activity, Activity::CallingBack);
    world.dispatcher.disconnectAll();
  }
  if (world.journal != nullptr) world.journal->finish();
  world.disposed = true;

  // After a failure the solver may not hold what the records say, so it is left to clear up alone.
  if (!world.failure) AllKinds::forEachInReverse([&world](auto kind) { kind.dispose(world); });
  world.adapter->dispose();

  State empty;
  empty.stepCount = world.state.stepCount;
  empty.time = world.state.time;
  empty.brokenJoints = world.state.brokenJoints;
  world.state = std::move(empty);
  world.sensors = {};
  world.materialUsers = {};
  world.moved = {};
  world.lastRestore = {};
  world.events.clear();
  world.scratch = {};
  world.helpers.reset();
  world.reserve.reset();
  world.fieldLaws.clear();
  world.contactHook = {};
}

}  // namespace

Result<PhysicsWorld> PhysicsWorld::create(std::unique_ptr<SolverAdapter> adapter,
                                          const WorldOptions& options) {
  auto world = std::make_unique<World>();
  world->options = options;
  world->hooks = &kBodyHooks;
  world->rules = makeShared<const Rules>(*world);
  world->diagnostics.setSink(options.onDiagnostic);
  world->adapter = std::move(adapter);
  if (const Result<> ready = setUp(*world); !ready) return ready.error();
  world->bodyAccess = &world->adapter->bodyAccess();
  world->tuning = world->adapter->tuningAccess();
  world->joints = world->adapter->jointAccess();
  if (world->capabilities.features.contains(Feature::ExactRestore)) {
    world->solverState = world->adapter->stateAccess();
  }
  if (world->solverState != nullptr) world->solverState->saveState(world->blankSolverState);
  world->configuration = makeShared<const Configuration>(configurationOf(*world));
  return PhysicsWorld(std::move(world));
}

PhysicsWorld::PhysicsWorld(std::unique_ptr<World> world) : world_(std::move(world)) {
  if (world_) world_->owner = this;
}

PhysicsWorld::PhysicsWorld(PhysicsWorld&& other) noexcept : PhysicsWorld(std::move(other.world_)) {}

PhysicsWorld& PhysicsWorld::operator=(PhysicsWorld&& other) noexcept {
  if (this == &other) return *this;
  disposeWorld(worldOf(*this));
  world_ = std::move(other.world_);
  if (world_) world_->owner = this;
  return *this;
}

PhysicsWorld::~PhysicsWorld() { disposeWorld(worldOf(*this)); }

void PhysicsWorld::dispose() {
  if (!disposed() && requireIdle(*world_, "dispose")) disposeWorld(*world_);
}

}  // namespace keel
