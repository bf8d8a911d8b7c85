#include "jolt/step/stepper.hpp"

#include <algorithm>

#include "jolt/common/convert.hpp"
#include "jolt/step/jobs.hpp"

namespace keel::jolt {
namespace {

JPH::PhysicsSettings physicsSettings(const SolverSettings& settings) {
  constexpr int kMostIterations = 255;  // Jolt 5.5 keeps an island's count in a byte
  JPH::PhysicsSettings result;
  result.mPenetrationSlop = 0.0005F;  // a twentieth of the smallest body that Keel is tuned for
  result.mMinVelocityForRestitution = settings.bounceThreshold;
  result.mNumVelocitySteps = static_cast<JPH::uint>(std::min(settings.iterations, kMostIterations));
  result.mNumPositionSteps = std::max(result.mNumPositionSteps, result.mNumVelocitySteps / 5);
  result.mAllowSleeping = settings.sleepEnabled;

  // Jolt 5.5 has one threshold, on how far three points of a body drift, and it never notices a
  // small body spin. That threshold is put out of reach, and the sleep timer is restarted by speed
  // instead.
  result.mPointVelocitySleepThreshold = JPH::cLargeFloat;
  return result;
}

// Jolt multiplies a velocity by `1 - damping * dt`, where Keel divides it by `1 + damping * dt`.
float dampingFor(float damping, float dt) { return damping / (1 + damping * dt); }

}  // namespace

Stepper::Stepper(const SolverSettings& settings, const ContactRules& rules, Space& space,
                 Bodies& bodies, Joints& joints, ThreadBuffers& buffers, ContactReport& report)
    : settings_(settings),
      space_(space),
      bodies_(bodies),
      joints_(joints),
      buffers_(buffers),
      jobs_(makeJobSystem(settings.jobs, buffers)),
      listener_(bodies, rules, buffers),
      report_(report) {
  JPH::PhysicsSystem& system = space_.system();
  system.SetPhysicsSettings(physicsSettings(settings));
  system.SetGravity(toJolt(settings.gravity));
  system.SetBodyActivationListener(this);
  listener_.attach(system);
  buffers_.onCheckpointRequest([this] {
    checkpoint_.saveObjects(space_.system(), awake_);
    if (buffers_.all().size() == 1) joints_.saveWarmStarts();
  });
}

Result<> Stepper::step(float dt, StepOutput& output) {
  space_.reserve(expectedDemand());
  space_.addPendingBodies();
  setTimeBeforeSleep(dt);

  // Each try may wake more of a heap of jointed bodies, and the far side hardly feels the impact.
  constexpr int kMostWakings = 2;
  int wakings = 0;
  do {
    joints_.beginStep();
    if (buffers_.all().size() > 1)
      joints_.saveWarmStarts();  // at a checkpoint, another thread could be writing them
    prepareAwakeBodies(dt);
    while (!trySolve(dt)) {
      if (undoAndGrow()) continue;
      return Error{ErrorCode::SolverFailed,
                   "the step has more contacts or overlapping bodies than Jolt can hold"};
    }
  } while (wakings++ < kMostWakings && undoAndWakeJointed());

  space_.forgetEdits();
  joints_.endStep(dt);
  listMoved(output.moved);
  report_.list(buffers_.all(), dt, output.touching);
  return {};
}

Capacity Stepper::expectedDemand() const {
  // The estimate is enough for a pile that lands all at once. Room that goes unused is mostly never
  // touched.
  constexpr std::uint32_t kPairsPerBody = 8;
  constexpr std::uint32_t kContactsPerBody = 2;
  constexpr std::uint32_t kPairsPerThread = 512;
  const auto awake = static_cast<std::uint32_t>(space_.awakeCount());
  const auto threads = static_cast<std::uint32_t>(buffers_.all().size());
  const Capacity last = buffers_.demand();
  return {.pairs = std::max(
              {last.pairs + last.pairs / 2, kPairsPerBody * awake, kPairsPerThread * threads}),
          .contacts = std::max(last.contacts + last.contacts / 2, kContactsPerBody * awake)};
}

// Speeds are judged as a step begins, so a body must outlast the step that began too fast, and the
// first step after it is let go.
void Stepper::setTimeBeforeSleep(float dt) {
  JPH::PhysicsSettings settings = space_.system().GetPhysicsSettings();
  settings.mTimeBeforeSleep = std::max(settings_.sleepSeconds, dt) + dt / 2;
  space_.system().SetPhysicsSettings(settings);
}

void Stepper::prepareAwakeBodies(float dt) {
  const float linearLimit = settings_.sleepLinearThreshold * settings_.sleepLinearThreshold;
  const float angularLimit = settings_.sleepAngularThreshold * settings_.sleepAngularThreshold;
  const std::span<const JPH::BodyID> active = space_.active();
  awake_.assign(active.begin(), active.end());
  velocities_.resize(awake_.size());

  for (std::size_t i = 0; i < awake_.size(); ++i) {
    JPH::Body& body = space_.body(awake_[i].GetIndex());
    JPH::MotionProperties& motion = *body.GetMotionProperties();
    const Vec3 linear = toKeel(motion.GetLinearVelocity());
    const Vec3 angular = toKeel(motion.GetAngularVelocity());
    velocities_[i] = {linear, angular};

    if (lengthSquared(linear) > linearLimit || lengthSquared(angular) > angularLimit) {
      restartSleepTimer(body);
    }
    if (motion.GetLinearDamping() > 0 || motion.GetAngularDamping() > 0) {
      const BodyRecord& record = bodies_.record(body);
      motion.SetLinearDamping(dampingFor(record.linearDamping, dt));
      motion.SetAngularDamping(dampingFor(record.angularDamping, dt));
    }
  }
}

bool Stepper::trySolve(float dt) {
  woken_.clear();
  fellAsleep_.clear();
  checkpoint_.saveLastStep(space_.system());
  buffers_.beginStep(space_.capacity());
  listener_.beginStep(dt);

  solving_ = true;
  const JPH::EPhysicsUpdateError errors = space_.update(dt, *jobs_);
  solving_ = false;
  return errors == JPH::EPhysicsUpdateError::None;
}

bool Stepper::undoAndGrow() {
  // Jolt skipped some work once it was full, so the step may need more room than was counted.
  const Capacity demand = buffers_.demand();
  const Capacity larger =
      space_.roomFor({.pairs = 2 * demand.pairs, .contacts = 2 * demand.contacts});
  if (!buffers_.hasCheckpoint() || larger == space_.capacity()) return false;

  space_.rebuild(larger);
  undo();
  return true;
}

bool Stepper::undoAndWakeJointed() {
  wokenWithJoints_.clear();
  for (const BodyPose& woken : woken_) {
    const JPH::Body& body = space_.body(woken.id.GetIndex());
    if (bodies_.isJointed(body) && wasSolved(body)) wokenWithJoints_.push_back(woken.id);
  }
  if (wokenWithJoints_.empty() || !buffers_.hasCheckpoint()) return false;

  undo();
  space_.bodyInterface().ActivateBodies(wokenWithJoints_.data(),
                                        static_cast<int>(wokenWithJoints_.size()));
  return true;
}

void Stepper::undo() {
  for (std::size_t i = 0; i < awake_.size(); ++i)
    checkpoint_.setVelocities(i, velocities_[i].linear, velocities_[i].angular);
  checkpoint_.restore(space_.system());
  joints_.undoStep();
  for (const BodyPose& woken : woken_) restoreBody(space_.system(), {woken, {}});
}

void Stepper::listMoved(detail::Vector<BodyMotion>& moved) const {
  for (const auto ids : {space_.active(), std::span<const JPH::BodyID>(fellAsleep_)}) {
    for (const JPH::BodyID id : ids) moved.push_back(bodies_.motionOf(space_.body(id.GetIndex())));
  }
}

// Jolt makes these two calls one at a time.
void Stepper::OnBodyActivated(const JPH::BodyID& id, JPH::uint64 /*userData*/) {
  space_.forgetPose(id);
  if (!solving_) return;
  woken_.push_back(bodyPoseOf(space_.body(id.GetIndex())));
  woken_.back().awake = 0;
}

void Stepper::OnBodyDeactivated(const JPH::BodyID& id, JPH::uint64 /*userData*/) {
  if (solving_) fellAsleep_.push_back(id);
}

}  // namespace keel::jolt
