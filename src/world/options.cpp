#include "world/options.hpp"

#include <algorithm>

#include "core/helpers.hpp"
#include "core/warnings.hpp"
#include "keel/job_system.hpp"
#include "math/up.hpp"
#include "schema/check_rows.hpp"
#include "schema/tables/options.hpp"

namespace keel::detail {
namespace {

constexpr Vec3 kEarthGravity{0, -9.81F, 0};
constexpr float kBounceThreshold = 1;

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

bool checkOptions(const World& world, Checker& check) {
  constexpr float kParallel = 1e-3F;
  const WorldOptions& options = world.options;
  const SimulationPlane& plane = options.plane;
  const Determinism offered = world.capabilities.determinism;
  const Vec3 up = normalized(flatLinear(options.up.value_or(Vec3{0, 1}), world.dimension));
  return checkRows(options, world.si, check) &&
         (length(up - nearestAxis(up)) < kParallel ||
          check.invalid("up", "is {}; it must be along an axis", show(*options.up))) &&
         (length(cross(normalized(plane.normal), normalized(plane.xAxis))) > kParallel ||
          check.invalid("plane.xAxis", "is {}; it must not be parallel to the normal",
                        show(plane.xAxis))) &&
         (options.determinism <= offered ||
          check.refuse(ErrorCode::Unsupported, "determinism",
                       "is {}; the {} adapter promises only {}", toString(options.determinism),
                       world.adapter->name(), toString(offered)));
}

// Fills in the omitted options, and the solver's settings from them.
void resolveOptions(World& world, const Checker& call) {
  WorldOptions& options = world.options;
  SolverSettings& settings = world.settings;
  const Capabilities& can = world.capabilities;

  // An option that is set to its default draws no warning, so that one world's options can create
  // another silently.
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
  world.state.gameGravity = *options.gravity;

  const bool isSeenFromAbove = world.dimension == Dimension::Two && options.gravity == Vec3{};
  world.state.up = nearestAxis(options.up.value_or(-*options.gravity));
  world.state.characterMode = options.characterMode.value_or(
      isSeenFromAbove ? CharacterMode::TopDown : CharacterMode::Walking);
  copyToOptions(world.state, options);
}

void resolveThreads(World& world, const Checker& call) {
  JobSystem* jobs = world.options.jobs;
  const int threads = jobs != nullptr ? 1 + std::clamp(jobs->workerCount(), 0, kMaxThreads - 1)
                                      : world.options.threads;
  if (threads == 1) return;
  world.helpers = makeShared<Helpers>(jobs, threads);
  if (world.capabilities.features.contains(Feature::Threads)) {
    world.settings.threads = threads;
    world.settings.jobs = jobs;
  } else {
    warn(world, call, ErrorCode::Unsupported, jobs != nullptr ? "jobs" : "threads",
         fmt::format("is used only for batches of queries: the {} adapter solves on one thread",
                     world.adapter->name()));
  }
}

}  // namespace

bool adoptSpace(World& world, Checker& check) {
  const WorldOptions& options = world.options;
  const std::optional<Dimension> dimension = chooseDimension(world, check);
  const Checker::Scope scope(check, "units");
  if (!dimension || !checkRows(options.units, {}, check)) return false;
  world.dimension = *dimension;
  world.si = SiFactors(options.units, world.dimension);
  return true;
}

bool adoptOptions(World& world, Checker& check) {
  if (!checkOptions(world, check)) return false;
  resolveOptions(world, check);
  resolveThreads(world, check);
  return true;
}

}  // namespace keel::detail
