#include "jolt/step/stepper.hpp"

#include <algorithm>

#include "jolt/common/convert.hpp"
#include "jolt/step/jobs.hpp"

namespace keel::jolt {
namespace {

JPH::PhysicsSettings physicsSettings(const SolverSettings& settings) {
  constexpr int kMostIterations = 255;  // Jolt 5.5 keeps an island's count in a byte
  JPH::PhysicsSettings result;
  result.mPenetrationSlop = kLeastSlop;
  result.mMinVelocityForRestitution = settings.bounceThreshold;
  result.mNumVelocitySteps = static_cast<JPH::uint>(std::min(settings.iterations, kMostIterations));
  result.mNumPositionSteps = std::max(result.mNumPositionSteps, result.mNumVelocitySteps / 5);
  result.mAllowSleeping = settings.sleepEnabled;

  // A point starts from the impulse of the first old one within this distance. At Jolt's 1 cm, the
  // corners of a small box take each other's, and it walks.
  result.mContactPointPreserveLambdaMaxDistSq = JPH::Square(0.003F);

  // A cached normal turns with one of the bodies. At Jolt's 2 degrees, that drives a marble along.
  result.mBodyPairCacheCosMaxDeltaRotationDiv2 = 0.9999995F;  // 0.002 radians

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
      hooks_(space.system(), *jobs_),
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
  space_.addPendingBodies();
  space_.contacts().reserve(expectedDemand(space_.active().size(), buffers_.demand()));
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

void Stepper::makeRoom(std::uint32_t bodies, std::uint32_t awake, std::uint32_t contacts) {
  // Each contact's pair is met from both sides, and as many pairs again only come close.
  const ContactRoom room = expectedDemand(awake, {.pairs = 4 * contacts, .contacts = contacts});
  space_.contacts().makeRoom(room, bodies);
  buffers_.makeRoom(room.contacts);
  hooks_.slop().makeRoom(room.contacts);
  report_.makeRoom(room);
  checkpoint_.makeRoom(awake, room);
  velocities_.reserve(awake);
  woken_.reserve(awake);
  for (auto* ids : {&awake_, &fellAsleep_, &wokenWithJoints_}) ids->reserve(awake);
}

void Stepper::shrinkToFit() {
  buffers_.shrinkToFit();
  hooks_.slop().shrinkToFit();
  report_.shrinkToFit();
  release(checkpoint_, velocities_, woken_, awake_, fellAsleep_, wokenWithJoints_);
}

// Returns the room for a step with this many bodies awake, after one that needed `last`.
ContactRoom Stepper::expectedDemand(std::size_t awake, ContactRoom last) const {
  // The estimate is enough for a pile that lands all at once. Room that goes unused is mostly never
  // touched.
  constexpr std::size_t kPairsPerBody = 8;
  constexpr std::size_t kContactsPerBody = 2;
  constexpr std::size_t kPairsPerThread = 512;
  const auto withSpare = [](std::size_t count) { return count + count / 2; };
  const std::size_t pairs = std::max(
      {withSpare(last.pairs), kPairsPerBody * awake, kPairsPerThread * buffers_.all().size()});
  const std::size_t contacts = std::max(withSpare(last.contacts), kContactsPerBody * awake);
  return {capped(pairs, kLastRoom.pairs), capped(contacts, kLastRoom.contacts)};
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
  awake_.resize(active.size());  // unlike `assign`, this leaves room for the next spawn
  std::ranges::copy(active, awake_.begin());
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
  buffers_.beginStep(space_.contacts().room());
  listener_.beginStep(dt);

  solving_ = true;
  space_.update(dt, hooks_);
  solving_ = false;
  return !hooks_.takeOverflow();
}

bool Stepper::undoAndGrow() {
  // Jolt skipped some work once it was full, so the step may need more room than was counted.
  ContactCache& cache = space_.contacts();
  const ContactRoom demand = buffers_.demand();
  const ContactRoom larger =
      cache.roomFor({.pairs = 2 * demand.pairs, .contacts = 2 * demand.contacts});
  if (!buffers_.hasCheckpoint() || larger == cache.room()) return false;

  cache.reset(larger);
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
