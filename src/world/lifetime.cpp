#include "world/lifetime.hpp"

#include <algorithm>

#include "joints/joints.hpp"
#include "keel/job_system.hpp"
#include "state/configuration.hpp"
#include "support/scoped_value.hpp"
#include "world/access.hpp"
#include "world/solver_link.hpp"
#include "world/warnings.hpp"

namespace keel::detail {
namespace {

constexpr Vec3 kEarthGravity{0, -9.81F, 0};
constexpr float kBounceThreshold = 1;
constexpr int kMaxIterations = 255;
constexpr int kMaxThreads = 256;

std::optional<Dimension> chooseDimension(const World& world, Checker& check) {
  const EnumSet<Dimension> offered = world.capabilities.dimensions;
  const std::optional<Dimension> asked = world.options.dimension;
  if (!asked) {
    const bool planar = offered.contains(Dimension::Two);
    if (planar != offered.contains(Dimension::Three))
      return planar ? Dimension::Two : Dimension::Three;
    check.invalid("dimension", "is omitted; it must be given, since the {} adapter has {}",
                  world.adapter->name(), planar ? "both" : "neither");
  } else if (asked != Dimension::Two && asked != Dimension::Three) {
    check.invalid("dimension", "is {}; it must be 2 or 3", static_cast<int>(*asked));
  } else if (!offered.contains(*asked)) {
    check.refuse(ErrorCode::Unsupported, "dimension",
                 "is {}, which the {} adapter does not support", static_cast<int>(*asked),
                 world.adapter->name());
  }
  return check.ok() ? asked : std::nullopt;
}

bool checkDeterminism(const World& world, Checker& check) {
  constexpr const char* kNames[]{"Off", "SameRuntime", "SamePlatform", "CrossPlatform"};
  const Determinism asked = world.options.determinism;
  const Determinism offered = world.capabilities.determinism;
  return check.enumerator("determinism", asked, Determinism::CrossPlatform) &&
         (asked <= offered ||
          check.refuse(ErrorCode::Unsupported, "determinism",
                       "is {}; the {} adapter promises only {}", kNames[static_cast<int>(asked)],
                       world.adapter->name(), kNames[static_cast<int>(offered)]));
}

bool checkUnits(Units units, Checker& check) {
  constexpr Range kUnit{1 / limits::kMaxFactor, limits::kMaxFactor};
  return check.number("units.metersPerLength", units.metersPerLength, kUnit) &&
         check.number("units.kilogramsPerMass", units.kilogramsPerMass, kUnit);
}

// The plane is in the host's space, so it is checked as 3D in any world.
bool checkPlane(const SimulationPlane& plane, float toSi, Checker& check) {
  constexpr float kParallel = 1e-3F;
  return check.axes("plane.origin", plane.origin, within(limits::kMaxCoordinate), toSi) &&
         check.direction("plane.normal", plane.normal) &&
         check.direction("plane.xAxis", plane.xAxis) &&
         (length(cross(normalized(plane.normal), normalized(plane.xAxis))) > kParallel ||
          check.invalid("plane.xAxis", "is {}; it must not be parallel to the normal",
                        show(plane.xAxis)));
}

bool checkCount(const char* field, std::optional<int> count, int most, Checker& check) {
  return !count || (*count >= 1 && *count <= most) ||
         check.invalid(field, "is {}; it must be from 1 to {}", *count, most);
}

bool checkOptions(const World& world, Checker& check) {
  const WorldOptions& options = world.options;
  const Sleeping& sleeping = options.sleeping;
  const float toSi = world.si.length;
  constexpr Range kSpeed = nonNegative(limits::kMaxSpeed);
  return (!options.gravity ||
          check.linear("gravity", *options.gravity, limits::kMaxAcceleration, toSi)) &&
         check.number("sleeping.linearThreshold", sleeping.linearThreshold, kSpeed, toSi) &&
         check.number("sleeping.angularThreshold", sleeping.angularThreshold, kSpeed) &&
         check.number("sleeping.seconds", sleeping.seconds, nonNegative(limits::kMaxFactor)) &&
         check.number("destroyBelowHeight", options.destroyBelowHeight,
                      within(limits::kMaxCoordinate), toSi) &&
         check.number("bounceThreshold", options.bounceThreshold, kSpeed, toSi) &&
         checkCount("solverIterations", options.solverIterations, kMaxIterations, check) &&
         check.enumerator("dispatch", options.dispatch, Dispatch::Manual) &&
         checkCount("threads", options.threads, kMaxThreads, check) &&
         checkDeterminism(world, check);
}

// Fills in the omitted options, and the solver's settings from them.
void resolveOptions(World& world, const Checker& call) {
  WorldOptions& options = world.options;
  SolverSettings& settings = world.settings;
  const Capabilities& can = world.capabilities;

  // A default that is spelt out asks for nothing, so one world's options can make another in
  // silence.
  const auto resolve = [&]<class T>(std::optional<T>& option, T fallback, T toSi, Tuning value,
                                    const char* field) {
    if (!option || *option == fallback / toSi) {
      option = fallback / toSi;
      return fallback;
    }
    warnIfUnapplied(world, call, value, field);
    return *option * toSi;
  };
  const float toSi = world.si.length;
  settings.dimension = world.dimension;
  settings.sleepEnabled = options.sleeping.enabled && can.features.contains(Feature::Sleep);
  settings.sleepLinearThreshold =
      resolve(options.sleeping.linearThreshold, can.defaults.sleepLinearThreshold, toSi,
              Tuning::SleepLinearThreshold, "sleeping.linearThreshold");
  settings.sleepAngularThreshold =
      resolve(options.sleeping.angularThreshold, can.defaults.sleepAngularThreshold, 1.0F,
              Tuning::SleepAngularThreshold, "sleeping.angularThreshold");
  settings.sleepSeconds = resolve(options.sleeping.seconds, can.defaults.sleepSeconds, 1.0F,
                                  Tuning::SleepSeconds, "sleeping.seconds");
  settings.bounceThreshold = resolve(options.bounceThreshold, kBounceThreshold, toSi,
                                     Tuning::BounceThreshold, "bounceThreshold");
  settings.iterations = resolve(options.solverIterations, can.defaults.solverIterations, 1,
                                Tuning::SolverIterations, "solverIterations");

  options.dimension = world.dimension;
  options.gravity = flatLinear(options.gravity.value_or(kEarthGravity / toSi), world.dimension);
  settings.gravity =
      options.gravity == kEarthGravity / toSi ? kEarthGravity : *options.gravity * toSi;
  world.state.gravity = settings.gravity;
  world.state.shownGravity = *options.gravity;
}

void resolveThreads(World& world, const Checker& call) {
  JobSystem* jobs = world.options.jobs;
  const int threads = jobs != nullptr ? 1 + std::clamp(jobs->workerCount(), 0, kMaxThreads - 1)
                                      : world.options.threads;
  if (threads == 1) return;
  if (world.capabilities.features.contains(Feature::Threads)) {
    world.settings.threads = threads;
    world.settings.jobs = jobs;
  } else {
    warn(world, call, ErrorCode::Unsupported, jobs != nullptr ? "jobs" : "threads",
         fmt::format("is kept, but the {} adapter solves on one thread", world.adapter->name()));
  }
}

Result<> setUp(World& world) {
  Checker first("PhysicsWorld::create");
  if (!world.adapter) {
    first.invalid("adapter", "is null; it must be one such as makeBox2dAdapter() returns");
    return conclude(world, first);
  }
  world.capabilities = world.adapter->capabilities();
  const std::optional<Dimension> dimension = chooseDimension(world, first);
  if (!dimension || !checkUnits(world.options.units, first) ||
      !checkPlane(world.options.plane, world.options.units.metersPerLength, first)) {
    return conclude(world, first);
  }

  world.dimension = *dimension;
  world.si = SiFactors(world.options.units, world.dimension);
  Checker check(first.call(), world.dimension);
  if (checkOptions(world, check)) {
    resolveOptions(world, check);
    resolveThreads(world, check);
    checkAdapter(world.adapter->initialize(world.settings, world.rules), check);
  }
  return conclude(world, check);
}

}  // namespace

Result<std::unique_ptr<World>> createWorld(std::unique_ptr<SolverAdapter> adapter,
                                           const WorldOptions& options) {
  auto world = std::make_unique<World>();
  world->options = options;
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
  world->configuration = std::make_shared<const Configuration>(configurationOf(*world));
  return world;
}

void disposeWorld(World& world) {
  if (world.disposed) return;

  // First, so that what a listener's destructor removes is still there to remove.
  {
    const ScopedValue releasing(world.activity, Activity::CallingBack);
    world.dispatcher.disconnectAll();
  }
  if (world.recording != nullptr) finishRecording(*world.recording);
  world.disposed = true;

  // After a failure the solver may not hold what the records say, so it is left to clear up alone.
  if (!world.failure) {
    std::vector<JointId> joints = world.state.joints.ids();
    std::reverse(joints.begin(), joints.end());
    for (const JointId id : joints) {
      if (isInSolver(world.state, *world.state.joints[id].spec)) world.joints->destroyJoint(id);
    }
    std::vector<BodyId> bodies = world.state.bodies.ids();
    std::erase_if(bodies,
                  [&world](BodyId id) { return !world.state.bodies[id].settings->enabled; });
    std::reverse(bodies.begin(), bodies.end());
    if (!bodies.empty()) world.adapter->destroyBodies(bodies);
  }
  world.adapter->dispose();

  State empty;
  empty.stepCount = world.state.stepCount;
  empty.time = world.state.time;
  empty.brokenJoints = world.state.brokenJoints;
  world.state = std::move(empty);
  world.sensors = {};
  world.moved = {};
  world.characterHits = {};
  world.lastRestore = {};
  world.events.clear();
  world.scratch = {};
  world.fieldLaws.clear();
  world.contactHook = {};
}

}  // namespace keel::detail
