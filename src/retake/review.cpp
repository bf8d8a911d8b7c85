#include "retake/review.hpp"

#include <algorithm>

#include "core/step_limits.hpp"
#include "core/warnings.hpp"
#include "kinds/characters/characters.hpp"
#include "retake/floaters.hpp"
#include "retake/seam_contacts.hpp"
#include "retake/wheels.hpp"
#include "support/vectors.hpp"

namespace keel::detail {
namespace {

constexpr std::size_t kUsualMostFaults = 256;

// How many of the bodies that touch a fault's are taken with it.
constexpr std::size_t kSomeTouched = 24;
std::size_t mostTouchedFor(Fault::Kind kind) {
  if (kind == Fault::Kind::Mechanism || kind == Fault::Kind::Stack || kind == Fault::Kind::Gain)
    return Islands::kMostRetaken;
  return kind == Fault::Kind::Load || kind == Fault::Kind::Path ? 6 : kSomeTouched;
}

// What is outside a group hardly gives way, so a member that it pinches can leave far too fast.
bool isShotOut(Group& group) {
  constexpr float kSlight = 2;  // metres a second
  float gain = 0;
  for (const Participant& member : group.members()) {
    const float allowed = sizeOf(group.step().startingFlight(*member.record).linear) + kSlight;
    gain += member.mass->mass * (lengthSquared(member.flight.linear) - allowed * allowed);
  }
  return gain > 0;
}

void warnOfTangle(World& world, BodyId body) {
  if (!world.diagnostics.first(body, "tangled")) return;
  Checker call("step");
  call.about(world.state.bodies[body].label(), body);
  warn(world, call, ErrorCode::LimitExceeded, {},
       "its joints could not all be held: they ask the impossible, or are too many in one net");
}

}  // namespace

void Review::beginStep(World& world) {
  step_.beginStep(world);
  loads_.clear();
  corrected_.clear();
}

void Review::correct() {
  World& world = step_.world();
  jointChecks_.begin(world);
  retakenLoads_.clear();
  if (!world.scratch.nonFinite.empty()) return;
  faults_.clear();
  reserveSlots(faults_, std::min(2 * world.state.active.size(), kUsualMostFaults));
  fast_.clear();
  movers_.forAll.clear();
  movers_.forFast.clear();
  neighbours_.clear();
  retaken_.clear();
  givenUp_.clear();
  shoves_.clear();
  walls_.clear();
  corners_.clear();
  sleepers_.clear();
  groups_ = 0;

  checkBodies();
  contactChecks_.run(step_, jolted_, faults_);
  jointChecks_.run(step_, loads_, faults_);
  checkBounces();
  if (canRetake(world)) {
    if (world.hasHadSeams) checkSeams(step_, faults_);
    checkFloaters(step_, faults_);
    checkWheels(world, neighbours_, faults_);
    CharacterChecks::run(step_, neighbours_, faults_);
    characterChecks_.findIntruders(step_, fast_);
    checkPaths();
    sortUnique(faults_);
    for (const Fault& fault : faults_) {
      if (groupOf(fault.body) == 0 && givenUp_.find(fault.body) == nullptr &&
          shoves_.find(fault.body) == nullptr) {
        const Zone zone(world.profiler, "Retake");
        retake(fault);
      }
    }
  }
  putChatterToSleep();
  putNeighboursToSleep();
  for (const Retaken& body : retaken_) {
    step_.setEnd(body.motion);
    corrected_.push_back(body.id);
  }
  for (const Shove& shove : shoves_) shovesOf(world).assign(shove);
  correctBounces();
  addJointLoads();
  if (groups_ > 0) editOutput();
}

// A swept body may push one that nobody foresaw, or a character be pushed into a wall. Then the
// group is taken again with that.
void Review::retake(const Fault& fault) {
  constexpr int kMostTries = 5;
  const bool mechanism = fault.kind == Fault::Kind::Mechanism;
  std::size_t mostTouched = mostTouchedFor(fault.kind);
  retake_.beginFault();
  for (int tries = 1;; ++tries) {
    bool whole = neighbours_.gather(step_.world(), fault.body, mostTouched);
    if (mechanism && !whole && mostTouched > kSomeTouched)  // it is in a heap, and not under a load
      whole = neighbours_.gather(step_.world(), fault.body, mostTouched = kSomeTouched);
    if (fault.slight && !whole) return;
    if (fault.kind == Fault::Kind::Bounce && !gainedEnergy(step_, neighbours_.gathered())) return;
    if (!retake_.run(step_, movers_, neighbours_, loads_, walls_)) {
      // The solver's result lacks a mechanism's joints, so a smaller group is better than none.
      if (mechanism && mostTouched > 0) {
        mostTouched = mostTouched > kSomeTouched ? kSomeTouched : 0;
        continue;
      }
      if (mechanism) warnOfTangle(step_.world(), fault.body);
      for (const BodyId body : neighbours_.gathered()) givenUp_.insert({body});
      return;
    }
    if (!whole && mostTouched < Islands::kMostRetaken && !mechanism && isShotOut(retake_.group())) {
      mostTouched = Islands::kMostRetaken;
      continue;
    }
    const bool isLast = tries >= (retake_.isSpent() ? 2 : kMostTries);
    bool grown = !isLast && addWalls();
    for (const auto& [member, other] : retake_.pushed()) {
      if (isLast || neighbours_.touched(member, other)) continue;
      neighbours_.tie(member, other);
      grown = true;
    }
    if (!grown) return keepResult(maySleep(fault.body, whole));
  }
}

bool Review::addWalls() {
  bool any = false;
  for (const Shove& shove : retake_.shoves())
    any |= findWalls(step_.world(), *findCharacter(step_.world().state, shove.id), shove.shift,
                     walls_);
  return any;
}

void Review::keep(const Retaken& body) {
  retaken_.assign(body);
  if (body.motion.sleeping) sleepers_.push_back(body.id);
}

void Review::keepResult(bool sleeps) {
  ++groups_;
  World& world = step_.world();
  for (const Shove& shove : retake_.shoves()) shoves_.assign(shove);
  for (const Participant& member : retake_.group().members()) {
    if (member.record->controller) continue;
    const Flight& flight = member.flight;
    const Pose pose{flight.pose.position, flatRotation(flight.pose.rotation, world.dimension)};
    const Retaken result{member.id, groups_,
                         sleeps ? BodyMotion{member.id, pose, {}, {}, true}
                                : BodyMotion{member.id, pose, flight.linear, flight.angular}};
    keep(result);
  }
  for (const HeldContacts::Contact& contact : retake_.contacts().contacts())
    world.scratch.held.add(contact.pair.a, contact.pair.b, groups_,
                           retake_.contacts().pointsOf(contact));
  for (const Waypoint& corner : retake_.corners()) corners_.emplace_back(groups_, corner);
  for (const GroupJoints::Joint& joint : retake_.joints().all()) retakenLoads_.assign(joint.load);
}

std::uint32_t Review::groupOf(BodyId body) const {
  const Retaken* found = retaken_.find(body);
  return found != nullptr ? found->group : 0;
}

std::uint32_t Review::groupOf(TouchingPair pair) const {
  const State& state = step_.world().state;
  return std::max(groupOf(state.colliders[pair.a].body), groupOf(state.colliders[pair.b].body));
}

}  // namespace keel::detail
