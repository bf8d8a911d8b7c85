#include "retake/review.hpp"

#include <algorithm>

#include "contacts/neighbours.hpp"
#include "contacts/rules.hpp"
#include "contacts/sleep.hpp"
#include "core/activity.hpp"
#include "core/step_limits.hpp"
#include "core/warnings.hpp"
#include "kinds/bodies/settling.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/joints/joints.hpp"
#include "retake/floaters.hpp"
#include "retake/group_sleep.hpp"
#include "retake/seam_contacts.hpp"
#include "retake/wheels.hpp"
#include "support/vectors.hpp"

namespace keel::detail {
namespace {

// How many of the bodies that touch a fault's are taken with it.
constexpr std::size_t kSomeTouched = 24;
std::size_t mostTouchedFor(Fault::Kind kind) {
  if (kind == Fault::Kind::Mechanism || kind == Fault::Kind::Stack || kind == Fault::Kind::Gain)
    return Islands::kMostRetaken;
  return kind == Fault::Kind::Load || kind == Fault::Kind::Path ? 6 : kSomeTouched;
}

void warnOfTangle(World& world, BodyId body) {
  if (!world.diagnostics.first(body, "tangled")) return;
  Checker call("step");
  call.about(world.state.bodies[body].label(), body);
  warn(world, call, ErrorCode::LimitExceeded, {},
       "its joints could not all be held: they ask the impossible, or are too many in one net");
}

bool couldBeSweptUp(const State& state, const ColliderRecord& own, const ColliderRecord& other) {
  return state.bodies[other.body].settings->ccd != CcdMode::Disabled &&
         mayCollide(state, own, other);
}

bool isDeckFor(const State& state, const ColliderRecord& own, const ColliderRecord& other) {
  return other.spec->hasDecks && mayCollide(state, own, other);
}

// Returns whether an impact may have been passed on between two bodies that were not closing. A
// solver then moves them as one lump, where each should have hit the next in turn.
bool isRelay(SolvedStep& step, std::size_t touch) {
  const World& world = step.world();
  const TouchingPair pair = world.scratch.output.touching[touch];
  const BodyRecord& a = world.state.bodies[world.state.colliders[pair.a].body];
  const BodyRecord& b = world.state.bodies[world.state.colliders[pair.b].body];
  if (!a.dynamic() || !b.dynamic()) return false;
  const std::span points = step.locate(touch);
  return !points.empty() && std::ranges::all_of(points, [&](const ContactPoint& point) {
    const Vec3 closing = step.startingFlight(a).velocityAt(point.pointOnA) -
                         step.startingFlight(b).velocityAt(point.pointOnB);
    return dot(closing, point.normal) < world.settings.bounceThreshold;
  });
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

// This runs for every awake body, so it only sorts them for the other checks.
void Review::checkBodies() {
  const World& world = step_.world();
  const State& state = world.state;
  const float dt = step_.seconds();
  const bool solverSweeps = world.capabilities.traits.sweeps && canRetake(world);
  const bool anyTouch = !world.scratch.output.touching.empty();
  const float jolt = world.settings.bounceThreshold * world.settings.bounceThreshold / 16;
  jolted_.assign(anyTouch ? state.active.size() : 0, 0);
  for (const BodyMotion& end : world.scratch.output.moved) {
    const ActiveBody* entry = state.active.find(end.body);
    if (entry == nullptr) continue;
    const BodyMotion start = step_.startOf(*entry);
    if (entry->mass == 0) {
      if (!start.sleeping) checkKinematic(*entry, canRetake(world) && step_.isClamped(start));
      continue;
    }
    const Vec3 shift = end.pose.position - start.pose.position;
    const float reach = entry->reach * entry->reach;
    if (anyTouch) {
      const float change = lengthSquared(end.linearVelocity - start.linearVelocity) +
                           lengthSquared(end.angularVelocity - start.angularVelocity) * reach;
      jolted_[state.active.positionOf(*entry)] = change > jolt ? 1 : 0;
      if (change > jolt && solverSweeps) checkRebound(*entry, start, end);
    }
    if (entry->hasJoint && !(start.sleeping && end.sleeping))
      jointChecks_.offer(*entry, lengthSquared(shift - end.linearVelocity * dt));

    const float safe = kSafeShare * entry->thickness;
    const float turn = lengthSquared(end.angularVelocity) * dt * dt * reach;
    const bool clamped = step_.isClamped(start) || step_.isClamped(end);
    if (clamped ||
        (2 * (lengthSquared(shift) + turn) > safe * safe && sizeOf(shift) + std::sqrt(turn) > safe))
      noteFast(*entry, start, end, clamped);
  }
}

// A solver that sweeps asks about a one-way collider once in a step. So a body that goes through
// one and bounces off what is behind it would come back through.
void Review::checkRebound(const ActiveBody& entry, const BodyMotion& start, const BodyMotion& end) {
  World& world = step_.world();
  const float travel = sizeOf(start.linearVelocity) * step_.seconds();
  if (travel < entry.thickness || entry.ccd == CcdMode::Disabled ||
      dot(start.linearVelocity, end.linearVelocity) >= 0)
    return;
  Vector<ColliderId>& found = world.scratch.neighbours;
  for (const ColliderId id : world.state.bodies[entry.id].colliders) {
    const ColliderRecord& collider = world.state.colliders[id];
    findInBounds(world, collider, grown(collider.spec->shape.bounds, travel), 0, isDeckFor, found);
    if (!found.empty()) faults_.push_back({Fault::Kind::Path, entry.id});
  }
}

void Review::noteFast(const ActiveBody& entry, const BodyMotion& start, const BodyMotion& end,
                      bool clamped) {
  // A solver's sweep keeps a skin of about this many metres, and cannot guard a thinner body.
  constexpr float kLeastSwept = 0.015F;
  const bool solverSweeps =
      step_.world().capabilities.traits.sweeps && entry.thickness > kLeastSwept;
  if (clamped) {
    faults_.push_back({Fault::Kind::Path, entry.id});
  } else if (entry.ccd == CcdMode::Speculative ||
             (entry.ccd != CcdMode::Disabled && !solverSweeps)) {
    fast_.push_back(entry.id);
  }

  // Its origin swings about its centre of mass, which may be as far off as any other point of it.
  const Vec3 from = start.pose.position;
  const Vec3 to = clamped ? from + start.linearVelocity * step_.seconds() : end.pose.position;
  const float turn =
      sizeOf(clamped ? start.angularVelocity : end.angularVelocity) * step_.seconds();
  (meetsDynamicBodies(entry.ccd) ? movers_.forAll : movers_.forFast)
      .add(entry.id, grown(merged({from, from}, to), entry.reach * (1 + std::min(turn, 2.0F))));
}

// What a kinematic body sweeps up may be slow, or asleep, so it is looked for from this side.
void Review::checkKinematic(const ActiveBody& entry, bool clamped) {
  constexpr float kLeastTravel =
      0.003F;  // under the thickness of the least body that Keel is tuned for
  World& world = step_.world();
  const State& state = world.state;
  const BodyRecord& body = state.bodies[entry.id];
  const Flight flight = step_.startingFlight(body);
  const float dt = step_.seconds();
  const float travel = (sizeOf(flight.linear) + sizeOf(flight.angular) * entry.reach) * dt;
  const Vec3 from = flight.pose.position;
  if (travel > kLeastTravel)
    movers_.forAll.add(entry.id,
                       grown(merged({from, from}, from + flight.linear * dt), entry.reach));
  if (clamped)
    retaken_.insert({entry.id, 0, {entry.id, flight.after(dt), flight.linear, flight.angular}});
  if (!canRetake(world) || (world.capabilities.traits.sweeps && !clamped) ||
      travel <= std::max(kSafeShare * entry.thickness, kLeastTravel))
    return;

  Vector<ColliderId>& found = world.scratch.neighbours;
  for (const ColliderId id : body.colliders) {
    const ColliderRecord& collider = state.colliders[id];
    if (collider.desc().sensor) continue;
    const float margin =
        sizeOf(flight.linear) * state.lastDt + Sway(*collider.spec, flight, state.lastDt).swing;
    findInBounds(world, collider, grown(collider.spec->shape.bounds, margin), 0, couldBeSweptUp,
                 found);
    for (const ColliderId other : found) fast_.push_back(state.colliders[other].body);
  }
}

void Review::checkPaths() {
  const State& state = step_.world().state;
  for (const BodyId body : step_.world().scratch.output.passers) {
    if (step_.endOf(body) != nullptr && state.bodies[body].dynamic()) fast_.push_back(body);
  }
  sortUnique(fast_);
  for (const BodyId body : fast_) {
    const BodyId obstacle = retake_.findObstacle(step_, movers_, body);
    if (!obstacle) continue;
    faults_.push_back({Fault::Kind::Path, body});
    if (obstacle != body && state.bodies[obstacle].yields()) neighbours_.tie(body, obstacle);
  }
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
    const bool isLast = tries >= (retake_.isSpent() ? 2 : kMostTries);
    bool grown = !isLast && addWalls();
    for (const auto& [member, other] : retake_.pushed()) {
      if (isLast || neighbours_.touched(member, other)) continue;
      neighbours_.tie(member, other);
      grown = true;
    }
    if (!grown)
      return keepResult((whole || mechanism) && isReadyToSleep(step_, retake_.group()) &&
                        (whole || putHeapToSleep(fault.body)));
  }
}

bool Review::addWalls() {
  bool any = false;
  for (const Shove& shove : retake_.shoves())
    any |= findWalls(step_.world(), *findCharacter(step_.world().state, shove.id), shove.shift,
                     walls_);
  return any;
}

// In the solver's eyes a mechanism is for ever falling, which would keep its whole island awake.
bool Review::putHeapToSleep(BodyId member) {
  neighbours_.gather(step_.world(), member, SIZE_MAX);
  const std::span heap = neighbours_.gathered();
  if (!std::ranges::all_of(heap, [this](BodyId body) { return hasRested(step_, body); }))
    return false;
  for (const BodyId body : heap) {
    const BodyMotion* end = step_.endOf(body);
    if (end != nullptr && step_.world().state.bodies[body].dynamic())
      keep({body, groupOf(body), {body, step_.startOf(body).pose, {}, {}, true}});
  }
  return true;
}

// Each body is looked at once, at the end of a period in which it has chattered.
void Review::putChatterToSleep() {
  const World& world = step_.world();
  for (const SettlingBody& body : settlingBodies(world.state)) {
    if (!body.chatter.found || body.chatter.seconds > 0 || step_.endOf(body.id) == nullptr)
      continue;
    const Retaken* result = retaken_.find(body.id);
    if ((result == nullptr || !result->motion.sleeping) &&
        neighbours_.gather(world, body.id, Islands::kMostRetaken))
      putHeapToSleep(body.id);
  }
}

// A solver's island holds bodies that nearly touch. One that was left awake would wake the rest.
void Review::putNeighboursToSleep() {
  World& world = step_.world();
  Vector<ColliderId>& found = world.scratch.neighbours;
  while (!sleepers_.empty()) {
    const BodyRecord& body = world.state.bodies[sleepers_.back()];
    sleepers_.pop_back();
    for (const ColliderId id : body.colliders) {
      const ColliderRecord& own = world.state.colliders[id];
      findInBounds(world, own, own.spec->shape.bounds, kTouchingMargin, mayCollide, found);
      for (const ColliderId other : found) {
        const BodyId neighbour = world.state.colliders[other].body;
        if (retaken_.find(neighbour) == nullptr && isAboutToSleep(step_, neighbour))
          putHeapToSleep(neighbour);
      }
    }
  }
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

void Review::checkBounces() {
  const World& world = step_.world();
  const Vector<TouchingPair>& touching = world.scratch.output.touching;
  impacts_.clear();
  for (const std::size_t index : contactChecks_.impacts()) {
    const auto [a, b] = touching[index];
    const ContactResponse surface = world.rules->surface(a, b);
    if (surface.restitution == 0 && !surface.needsResolve) continue;
    impacts_.push_back(index);
    if (surface.restitution == 0) continue;
    const Fault::Kind kind = isRelay(step_, index) ? Fault::Kind::Relay : Fault::Kind::Bounce;
    for (const ColliderId id : {a, b}) {
      const BodyRecord& body = world.state.bodies[world.state.colliders[id].body];
      if (body.dynamic()) faults_.push_back({kind, body.id, true});
    }
  }
}

void Review::correctBounces() {
  const World& world = step_.world();
  const Vector<TouchingPair>& touching = world.scratch.output.touching;
  std::ranges::sort(impacts_, {}, [&](std::size_t index) {
    return std::pair(lowerFirst(touching[index].a, touching[index].b), index);
  });
  for (const std::size_t index : impacts_) {
    if (groupOf(touching[index]) != 0 || !correctBounce(step_, index)) continue;
    for (const ColliderId id : {touching[index].a, touching[index].b}) {
      const BodyRecord& body = world.state.bodies[world.state.colliders[id].body];
      if (body.dynamic() && step_.endOf(body.id) != nullptr) corrected_.push_back(body.id);
    }
  }
}

void Review::addJointLoads() {
  const World& world = step_.world();
  for (const JointLoad& load : retakenLoads_) {
    loads_.assign(load).seconds += step_.seconds();
  }
  for (const JointId id : jointChecks_.checked()) {
    JointLoad& load = *loads_.find(id);
    if (load.strainSeconds > 0 && !load.breaking) warnIfParted(step_, world.state.joints[id]);
    if (world.options.subSteps == 1 || retakenLoads_.find(id) != nullptr ||
        world.state.joints[id].spec->isCoreKind())
      continue;
    load.impulse = load.impulse + world.joints->reaction(id) * step_.seconds();
    load.seconds += step_.seconds();
  }
}

// Puts each group's contacts and corners in the place of the solver's, and of an earlier group's.
void Review::editOutput() {
  World& world = step_.world();
  Scratch& scratch = world.scratch;
  Vector<TouchingPair>& touching = scratch.output.touching;
  for (std::size_t index = 0; index < touching.size(); ++index) {
    if (groupOf(touching[index]) != 0) continue;
    touching[scratch.solverTouches.size()] = touching[index];
    scratch.solverTouches.push_back(index);
  }
  touching.resize(scratch.solverTouches.size());
  scratch.held.eraseIf([this](const HeldContacts::Contact& contact) {
    return contact.moment != groupOf({contact.pair.a, contact.pair.b});
  });
  for (const HeldContacts::Contact& contact : scratch.held.contacts())
    touching.push_back({contact.pair.a, contact.pair.b});

  std::erase_if(scratch.output.waypoints,
                [this](const Waypoint& at) { return groupOf(at.body) != 0; });
  for (const auto& [group, corner] : corners_) {
    if (group == groupOf(corner.body)) scratch.output.waypoints.push_back(corner);
  }
  std::erase_if(scratch.output.putBack, [this](BodyId body) { return groupOf(body) != 0; });
  for (const Retaken& body : retaken_) activate(world.state, body.id);
  for (const Shove& shove : shoves_) activate(world.state, shove.id);
  world.state.active.compact();
}

void Review::sendCorrections() {
  const World& world = step_.world();
  SolverBodyAccess& solver = *world.bodyAccess;
  sortUnique(corrected_);
  for (const BodyId id : corrected_) {
    const BodyMotion& motion = *step_.endOf(id);
    solver.setPose(id, motion.pose);
    if (world.settings.sleepEnabled && solver.readBody(id).motion.sleeping != motion.sleeping)
      solver.setSleeping(id, motion.sleeping);
    if (!motion.sleeping) solver.setVelocity(id, motion.linearVelocity, motion.angularVelocity);
  }
  corrected_.clear();
}

void Review::endStep() {
  State& state = step_.world().state;
  for (const JointLoad& load : loads_) {
    const JointReaction reaction = load.breaking.value_or(load.impulse * (1 / load.seconds));
    const bool known =
        load.seconds > 0 && length(reaction.force) + length(reaction.torque) < kMostReaction;
    storeLoad(state, load.id, known ? std::optional(reaction) : std::nullopt,
              known ? load.strainSeconds : 0);
    if (load.angleBefore && std::abs(*load.angleBefore - state.joints[load.id].nearAngle) > 1)
      state.joints.edit(load.id).nearAngle = *load.angleBefore;
    if (load.slip)  // a gear that is forced further jumps its teeth
      state.joints.edit(load.id).slip = std::abs(*load.slip) <= kPi ? *load.slip : 0;
  }
}

}  // namespace keel::detail
