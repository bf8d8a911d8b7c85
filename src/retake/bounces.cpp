// Keeps a bounce from adding energy.
//
// Solvers bounce the speed that a body gains in the step of the impact too, or lift it out of the
// surface for nothing. Either is worth up to a step of whatever pulls the two together, so that an
// elastic ball climbs and a lively one never rests. Energy along the normal says what is right.
#include <algorithm>
#include <cmath>
#include <optional>

#include "core/locks.hpp"
#include "retake/faults.hpp"

namespace keel::detail {
namespace {

// One of the two bodies, along the direction in which the contact pushes it.
struct Side {
  Side(SolvedStep& step, ColliderId collider, Vec3 point, Vec3 normal) {
    const World& world = step.world();
    const BodyRecord& body = world.state.bodies[world.state.colliders[collider].body];
    const Flight start = step.startingFlight(body);
    before = after = travel = dot(start.velocityAt(point), normal);
    end = body.dynamic() ? step.endOf(body.id) : nullptr;
    if (end == nullptr) return;

    const Vec3 lever =
        freeAngular(cross(point - start.center(), normal), *body.settings, world.dimension);
    const Quat axes = start.pose.rotation * body.mass->axes;
    const Vec3 local = inverse(axes) * lever;
    const auto over = [](float part, float moment) { return moment > 0 ? part / moment : 0; };
    const auto [x, y, z] = body.mass->moments;
    shift = freeLinear(normal, *body.settings, world.dimension) / body.mass->mass;
    turn = freeAngular(axes * Vec3{over(local.x, x), over(local.y, y), over(local.z, z)},
                       *body.settings, world.dimension);
    yield = dot(shift, normal) + dot(turn, lever);
    after = dot(end->linearVelocity, normal) + dot(end->angularVelocity, lever);
    travel = dot(step.solvedFlight(body).linear, normal) + dot(end->angularVelocity, lever);

    // A body that was at rest, and is pulled away from the contact, lies on something else.
    pull = dot(step.pullOn(body).linear, normal);
    if (pull > 0 && std::abs(before) < pull * step.lead(body.id, body.id) / 4) pull = 0;
  }

  void push(float impulse, float seconds) const {
    if (end == nullptr || end->sleeping) return;
    end->linearVelocity += shift * impulse;
    end->angularVelocity += turn * impulse;
    end->pose.position += shift * (impulse * seconds);
  }

  BodyMotion* end{};
  float before{}, after{};  // speeds
  float travel{};           // its mean speed over the step
  float pull{};
  Vec3 shift{}, turn{};  // the velocities that a unit of impulse gives it
  float yield{};         // and the speed
};

// Returns the point midway between the two bodies, in the middle of the points that are nearest.
ContactPoint middleOf(std::span<const ContactPoint> points) {
  constexpr float kAsNear = 0.002F;
  ContactPoint middle = *std::ranges::min_element(points, {}, &ContactPoint::separation);
  Vec3 sum;
  float count = 0;
  for (const ContactPoint& point : points) {
    if (point.separation > middle.separation + kAsNear) continue;
    sum += point.pointOnA - middle.pointOnA;
    ++count;
  }
  middle.pointOnA += sum / count;
  middle.pointOnB += sum / count;
  return middle;
}

// A contact of the solver's that has restitution.
struct Impact {
  Side a, b;
  float restitution, lead;
  bool atOnePoint;
};

std::optional<Impact> impactAt(SolvedStep& step, std::size_t touch) {
  const State& state = step.world().state;
  const ContactRules& rules = *step.world().rules;
  const auto [first, second] = step.world().scratch.output.touching[touch];
  const std::span points = step.locate(touch);
  if (points.empty()) return std::nullopt;
  const ContactPoint at = middleOf(points);
  const float restitution =
      rules.resolve({first, second, at.pointOnA, at.pointOnB, at.normal, at.triangle}).restitution;
  if (restitution == 0) return std::nullopt;
  return Impact{{step, first, at.pointOnA, -at.normal},
                {step, second, at.pointOnB, at.normal},
                restitution,
                step.lead(state.colliders[first].body, state.colliders[second].body),
                points.size() == 1};
}

}  // namespace

bool gainedEnergy(SolvedStep& step, std::span<const BodyId> bodies, float allowedSpeed) {
  constexpr float kUnnoticed = 1.01F;
  float before = 0;
  float after = 0;
  for (const BodyId id : bodies) {
    const BodyRecord& body = step.world().state.bodies[id];
    const BodyMotion* end = step.endOf(id);
    if (end == nullptr) continue;
    const Flight start = step.startingFlight(body);
    const auto energyAt = [&](Vec3 linear, Vec3 angular) {
      const Vec3 spin = inverse(start.pose.rotation * body.mass->axes) * angular;
      return body.mass->mass * lengthSquared(linear) + dot(times(spin, spin), body.mass->moments);
    };
    const Acceleration pull = step.pullOn(body);
    before += std::max(energyAt(start.linear, start.angular),
                       energyAt(start.linear + pull.linear * step.seconds(),
                                start.angular + pull.angular * step.seconds()));
    after += energyAt(end->linearVelocity, end->angularVelocity) -
             body.mass->mass * allowedSpeed * allowedSpeed;
  }
  return after > kUnnoticed * before;
}

bool correctBounce(SolvedStep& step, std::size_t touch) {
  constexpr float kUnnoticed = 1e-3F;  // metres a second
  const World& world = step.world();
  const std::optional<Impact> impact = impactAt(step, touch);
  if (!impact) return false;
  const Side& a = impact->a;
  const Side& b = impact->b;
  const float dt = step.seconds();
  const float pull = a.pull + b.pull;
  const float before = a.before + b.before;
  const float after = a.after + b.after;
  const float threshold = world.settings.bounceThreshold;
  if (pull == 0 || after <= 0 || before > kUnnoticed || -before - pull * dt < threshold ||
      a.yield + b.yield == 0)
    return false;

  // Solves for the speed that leaves the energy that it should, if the step had been taken at it.
  // `unseen` is what the fall to the contact adds to the loss, which may be all of the step's.
  const float arriving = before + pull * impact->lead;
  const float leaving = after + pull * impact->lead;
  const float kept = -arriving < threshold - std::abs(pull) * dt || -before < kUnnoticed
                         ? 0
                         : impact->restitution * impact->restitution;
  const auto speedFor = [&](float unseen) {
    const float energy =
        kept * arriving * arriving + 2 * pull * dt * (a.travel + b.travel - leaving) + unseen;
    return pull * dt + std::sqrt(std::max(pull * pull * dt * dt + energy, 0.0F));
  };
  const float unseen = 2 * pull * dt * -arriving * (1 - kept);
  const float wanted =
      std::clamp(leaving, speedFor(std::min(unseen, 0.0F)), speedFor(std::max(unseen, 0.0F)));

  // A greater difference is the work of other contacts, and not of this fault.
  const float most = 3 * std::abs(pull) * dt;
  const bool isBall = impact->atOnePoint && lengthSquared(a.turn) + lengthSquared(b.turn) <
                                                1e-4F * (a.yield + b.yield) * (a.yield + b.yield);
  const float change = std::max({wanted - leaving, -most, -after});
  if (!(std::abs(change) > kUnnoticed) || (change > 0 && (!isBall || change > most))) return false;
  a.push(change / (a.yield + b.yield), dt);
  b.push(change / (a.yield + b.yield), dt);
  return true;
}

}  // namespace keel::detail
