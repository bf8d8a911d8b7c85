#include "retake/retake.hpp"

#include <algorithm>
#include <cmath>

#include "kinds/vehicles/loads.hpp"
#include "retake/floaters.hpp"
#include "retake/wheels.hpp"

namespace keel::detail {
namespace {

// A part may be cut this often. Its members then wait for the rest of it, which loses them time but
// lets them pass nothing.
constexpr int kMostCuts = 48;

// Once a fault has taken this many products, or about 50 ms, each further part gets only a few
// cuts.
constexpr std::uint64_t kMostWorkOnFault = 100'000'000;
constexpr std::uint64_t kWorkOfSurvey = 20'000;  // for each member
constexpr int kLeastCuts = 4;

constexpr float kMostParts = 16;
constexpr float kMostTurnInPart = 0.25F;  // radians

// A remainder below this share of a part is not worth a cut of its own.
constexpr float kNoTime = 1e-4F;

// Extreme input can make a solve run away. The adapter must not be asked about such a pose.
bool isInRange(Group& group) {
  return std::ranges::all_of(group.members(), [](const Participant& member) {
    const Flight& flight = member.flight;
    return isFinite(flight.linear + flight.angular) &&
           length(flight.center()) < limits::kMaxDistance / 2;
  });
}

}  // namespace

BodyId Retake::findObstacle(SolvedStep& step, Movers& movers, BodyId body) {
  group_.begin(step, {&body, 1});
  group_[0].flight = step.solvedFlight(*group_[0].record);
  survey_.begin(group_, movers, nullptr);
  for (int cut = 0; cut < kMostCuts; ++cut) {
    const float left = step.seconds() - group_.time();
    const Crossing crossing = survey_.firstCrossing(survey_.look(left));
    if (crossing.encounter != nullptr) return group_[crossing.encounter->other].id;
    if (crossing.seconds >= left) return {};
    group_.drift(crossing.seconds);
  }
  return body;
}

void Retake::beginFault() { mostWork_ = solver_.work() + surveyWork_ + kMostWorkOnFault; }

bool Retake::isSpent() const { return solver_.work() + surveyWork_ > mostWork_; }

bool Retake::run(SolvedStep& step, Movers& movers, const Neighbours& neighbours,
                 const JointLoads& loads, std::span<const Wall> walls) {
  group_.begin(step, neighbours.gathered());
  survey_.begin(group_, movers, &neighbours);
  joints_.begin(group_, loads);
  pulls_.clear();
  for (const Participant& member : group_.members()) pulls_.push_back(step.pullOn(*member.record));
  characters_.begin(group_, walls, pulls_);
  solves_ = 0;
  held_.clear();
  corners_.clear();
  pushed_.clear();

  while (group_.time() < step.seconds() * (1 - kNoTime)) {
    if (!takePart(nextPart())) return false;
  }
  if (std::ranges::any_of(joints_.all(),
                          [](const auto& joint) { return joint.load.slip.has_value(); }))
    joints_.measure(group_);
  held_.merge();
  shoves_ = characters_.finish(group_, held_);
  return isInRange(group_);
}

// A joint's rows hold only for small turns.
float Retake::nextPart() {
  const float whole = group_.step().seconds();
  const float left = whole - group_.time();
  if (joints_.all().empty()) return left;
  float spin = 0;
  for (const Participant& each : group_.all()) {
    if (!each.record->joints.empty()) spin = std::max(spin, sizeOf(each.flight.angular));
  }
  const float parts = std::min(std::max(2.0F, spin * whole / kMostTurnInPart), kMostParts);
  return left / std::max(std::ceil(parts * left / whole - 0.01F), 1.0F);
}

bool Retake::takePart(float seconds) {
  const float end = group_.time() + seconds;
  kick(seconds);
  bool arrived = true;  // at the start of the part, or at a plane
  for (int cut = 0; cut < kMostCuts && end - group_.time() > seconds * kNoTime; ++cut) {
    if (cut >= kLeastCuts && isSpent()) break;
    surveyWork_ += kWorkOfSurvey * group_.memberCount();
    const float left = end - group_.time();
    if (!isInRange(group_)) return false;
    const float seen = survey_.look(left);
    contacts_.find(group_, survey_);
    if (std::exchange(arrived, false)) {
      arrived = cut < kMostCuts / 2 && !isSpent() && contacts_.deferRelays(group_);
      if (!solveVelocities(left, cut == 0)) {
        // Loose bodies that have got some way stop there, where the solver's path would go through.
        if (group_.time() == 0 || !joints_.all().empty()) return false;
        break;
      }
      if (arrived || !survey_.stillHolds(seen)) continue;
    }
    const Crossing crossing = survey_.firstCrossing(seen);
    drift(crossing.seconds);
    arrived = crossing.encounter != nullptr;
  }
  if (const float lost = end - group_.time(); lost > seconds * kNoTime) takeBackKick(lost);
  group_.wait(end);
  return solvePositions(seconds);
}

void Retake::setVelocities(std::size_t member, Vec3 linear, Vec3 angular) {
  const SolverLimits& most = group_.world().capabilities.limits;
  group_[member].flight.linear = atMost(linear, std::min(most.maxSpeed, limits::kMaxSpeed));
  group_[member].flight.angular =
      atMost(angular, std::min(most.maxAngularSpeed, limits::kMaxSpeed));
}

void Retake::kick(float seconds) {
  for (std::size_t member = 0; member < group_.memberCount(); ++member) {
    const BodySettings& settings = *group_[member].record->settings;
    const Flight& flight = group_[member].flight;
    setVelocities(
        member,
        (flight.linear + pulls_[member].linear * seconds) / (1 + settings.linearDamping * seconds),
        (flight.angular + pulls_[member].angular * seconds) /
            (1 + settings.angularDamping * seconds));
  }
}

// A member that waits does not fall, so it must not gain the speed of falling either.
void Retake::takeBackKick(float seconds) {
  for (std::size_t member = 0; member < group_.memberCount(); ++member) {
    const Flight& flight = group_[member].flight;
    const Vec3 pull = pulls_[member].linear;
    if (pull == Vec3{}) continue;
    const float spent = std::clamp(dot(flight.linear, pull) / lengthSquared(pull), 0.0F, seconds);
    setVelocities(member, flight.linear - pull * spent, flight.angular);
  }
}

bool Retake::solveVelocities(float seconds, bool driven) {
  constexpr int kMostSteadyings = 2;
  constexpr int kMostDampings = 4;
  constexpr int kMostChoosyCappings = 2;
  constexpr int kMostChoosyBreaks = 6;
  const World& world = group_.world();
  if (contacts_.empty() && joints_.all().empty() && characters_.empty() &&
      borneVehicles(world).vehicles.empty())
    return true;
  joints_.measure(group_);
  float liveliness = 1;
  for (int steadyings = 0, dampings = 0, cappings = 0, breaks = 0;;) {
    bodies_.clear();
    for (std::size_t member = 0; member < group_.memberCount(); ++member)
      bodies_.push_back(group_.toBody(member));
    joints_.steady(group_, bodies_, seconds);
    solver_.reset(world.dimension);
    for (const ExactSolver::Body& body : bodies_) solver_.addBody(body);
    joints_.addVelocityRows(group_, solver_, seconds, driven);
    characters_.addVelocityRows(group_, solver_, seconds, driven);
    contacts_.addVelocityRows(group_, solver_, seconds, pulls_, liveliness);
    if (driven) addWaterRows(group_, solver_, seconds);
    if (driven) addWheelRows(group_, solver_, seconds);
    if (!solver_.solve()) return false;
    if (joints_.capEfforts(solver_, cappings++ >= kMostChoosyCappings)) continue;
    if (const float excess = contacts_.excessLiveliness(solver_);
        excess > 0 && dampings++ < kMostDampings) {
      liveliness = std::max(liveliness - excess, 0.0F);
      continue;
    }
    if (joints_.read(group_, solver_, seconds) && steadyings++ < kMostSteadyings) continue;
    if (!joints_.breakOverloaded(world, group_.time() + seconds, breaks++ >= kMostChoosyBreaks))
      break;
  }

  joints_.accept();
  contacts_.report(group_, solver_, solves_++, held_, pushed_);
  for (std::size_t member = 0; member < group_.memberCount(); ++member) {
    setVelocities(member, solver_.linearOf(member), solver_.angularOf(member));
    const Participant& body = group_[member];
    if (body.record->settings->ccd == CcdMode::Swept && group_.time() > 0)
      corners_.push_back({body.id, body.flight.pose});
  }
  characters_.accept(group_, solver_);
  return true;
}

void Retake::drift(float seconds) {
  contacts_.drift(group_, seconds);
  joints_.drift(group_, seconds);
  group_.drift(seconds);
}

// A loose body that is wedged out of an overlap could go far, and through what was not yet near.
float Retake::safeShareOfCorrection() {
  float excess = 1;
  for (std::size_t member = 0; member < group_.memberCount(); ++member) {
    excess = std::max(excess, length(solver_.angularOf(member)) / kMostTurnInPart);
    const ActiveBody* entry = group_.world().state.active.find(group_[member].id);
    if (entry != nullptr && !entry->hasJoint)
      excess =
          std::max(excess, length(solver_.linearOf(member)) / (kNearGap + entry->thickness / 4));
  }
  return 1 / excess;
}

// A body that its joints keep putting back has not had the velocity that took it away. Left with
// that, a load on a taut bridge would fall ever faster without moving. So the correction is taken
// off the velocities, up to `most` times, as far as that lowers their energy.
void Retake::slowByCorrection(float most) {
  float against = 0;
  float size = 0;
  for (std::size_t member = 0; member < group_.memberCount(); ++member) {
    const ExactSolver::Body body = group_.toBody(member);
    const Vec3 shift = solver_.linearOf(member);
    const Vec3 turn = inverse(body.axes) * solver_.angularOf(member);
    against -= body.mass * dot(body.linear, shift) +
               dot(inverse(body.axes) * body.angular, times(body.moments, turn));
    size += body.mass * lengthSquared(shift) + dot(turn, times(body.moments, turn));
  }
  if (!(against > 0 && size > 0)) return;
  const float share = std::min(against / size, most);
  joints_.addCorrection(solver_, share);
  for (std::size_t member = 0; member < group_.memberCount(); ++member) {
    const Flight& flight = group_[member].flight;
    setVelocities(member, flight.linear + solver_.linearOf(member) * share,
                  flight.angular + solver_.angularOf(member) * share);
  }
}

// Rows overshoot a large turn, and a light link would take one sooner than lift its load. So here
// each body is as hard to turn as the whole group is to move.
bool Retake::solvePositions(float seconds) {
  constexpr int kMostPasses = 3;
  constexpr float kLeastStrain = 0.01F;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    const float strain = joints_.measure(group_);
    const bool overlaps = pass == 0 && contacts_.overlap();
    if (!overlaps && strain < (pass == 0 ? kLeastStrain : 0.5F)) break;
    solver_.reset(group_.world().dimension);
    for (std::size_t member = 0; member < group_.memberCount(); ++member) {
      ExactSolver::Body body = group_.toBody(member);
      const float moment = group_.mass() * group_[member].reach * group_[member].reach / 4;
      body.moments = greater(body.moments, {moment, moment, moment});
      body.linear = body.angular = {};
      solver_.addBody(body);
    }
    joints_.addPositionRows(group_, solver_);
    characters_.addPositionRows(group_, solver_);
    contacts_.addPositionRows(group_, solver_);
    if (!solver_.solve()) return false;

    const float share = safeShareOfCorrection();
    contacts_.follow(solver_, share);
    for (std::size_t member = 0; member < group_.memberCount(); ++member) {
      Flight& flight = group_[member].flight;
      flight.pose =
          Flight{flight.pose, flight.pivot, solver_.linearOf(member), solver_.angularOf(member)}
              .after(share);
    }
    if (!joints_.all().empty()) slowByCorrection(share / seconds);
  }
  return true;
}

}  // namespace keel::detail
