#include "retake/solved_step.hpp"

#include "core/locks.hpp"
#include "kinds/bodies/phases.hpp"
#include "math/unit_pose.hpp"

namespace keel::detail {

void SolvedStep::beginStep(World& world) {
  world_ = &world;
  seconds_ = world.state.lastDt / static_cast<float>(world.options.subSteps);
  const auto nearly = [this](float perStep) {
    return 0.999F * (perStep / seconds_) * (perStep / seconds_);
  };
  clampedSpeed_ = nearly(world.capabilities.limits.maxDistancePerStep);
  clampedSpin_ = nearly(world.capabilities.limits.maxAnglePerStep);
  partsLeft_ = world.options.subSteps;
  earlier_.clear();
  endsIndexed_ = false;
}

void SolvedStep::beginNextPart() {
  --partsLeft_;
  for (const BodyMotion& motion : world_->scratch.output.moved) {
    if (BodyMotion* last = earlierIndex_.find(std::span(earlier_), motion.body)) {
      *last = motion;
    } else {
      earlierIndex_.add(motion.body, earlier_.size());
      earlier_.push_back(motion);
    }
  }
  endsIndexed_ = false;
}

float SolvedStep::lead(BodyId a, BodyId b) const {
  const auto isForced = [this](BodyId body) {
    const Command* command = world_->state.commands.find(body);
    return command != nullptr && command->force != Vec3{};
  };
  const bool spreads = world_->capabilities.traits.subSteps && !isForced(a) && !isForced(b);
  return seconds_ / static_cast<float>(spreads ? 2 * world_->settings.iterations : 2);
}

BodyMotion SolvedStep::startOf(BodyId body) const {
  const State& state = world_->state;
  if (const ActiveBody* entry = state.active.find(body)) return startOf(*entry);
  return {body, state.bodies[body].rest.pose, {}, {}, true};
}

BodyMotion* SolvedStep::endOf(BodyId body) {
  const std::span moved(world_->scratch.output.moved);
  if (!std::exchange(endsIndexed_, true)) {
    for (std::size_t position = 0; position < moved.size(); ++position)
      endIndex_.add(moved[position].body, position);
  }
  return endIndex_.find(moved, body);
}

void SolvedStep::setEnd(const BodyMotion& motion) {
  Vector<BodyMotion>& moved = world_->scratch.output.moved;
  if (BodyMotion* listed = endOf(motion.body)) {
    *listed = motion;
  } else {
    endIndex_.add(motion.body, moved.size());
    moved.push_back(motion);
  }
}

Flight SolvedStep::startingFlight(const BodyRecord& body) const {
  const BodyMotion start = startOf(body.id);
  return {unitPose(start.pose), body.dynamic() ? body.mass->center : Vec3{}, start.linearVelocity,
          start.angularVelocity};
}

Flight SolvedStep::solvedFlight(const BodyRecord& body) {
  Flight flight = startingFlight(body);
  if (body.controller)  // The solver does not move it, so it is in no earlier sub-step's output.
    flight.pose = flight.after(world_->state.lastDt - secondsLeft());
  const BodyMotion* end = body.dynamic() ? endOf(body.id) : nullptr;
  if (end == nullptr || isClamped(startOf(body.id))) return flight;
  flight.linear = (end->pose * flight.pivot - flight.center()) / seconds_;

  // Two poses cannot tell a large turn from a smaller one the other way.
  flight.angular = sizeOf(end->angularVelocity) * seconds_ > 2
                       ? end->angularVelocity
                       : rotationBetween(flight.pose.rotation, end->pose.rotation) / seconds_;
  return flight;
}

Acceleration SolvedStep::pullOn(const BodyRecord& body) const {
  if (!body.dynamic() || startOf(body.id).sleeping) return {};
  const State& state = world_->state;
  const BodySettings& settings = *body.settings;
  Acceleration pull{freeLinear(state.gravity * settings.gravityScale, settings, world_->dimension),
                    {}};
  const Command* command = state.commands.find(body.id);
  if (command == nullptr) return pull;

  const MassProperties& mass = *body.mass;
  const Effort effort = effortOn(*world_, *command);
  const Quat axes = startingFlight(body).pose.rotation * mass.axes;
  const Vec3 torque = inverse(axes) * effort.torque;
  const auto about = [](float part, float moment) { return moment > 0 ? part / moment : 0; };
  const Vec3 spin{about(torque.x, mass.moments.x), about(torque.y, mass.moments.y),
                  about(torque.z, mass.moments.z)};
  return {pull.linear + effort.force / mass.mass,
          freeAngular(axes * spin, settings, world_->dimension)};
}

std::span<const ContactPoint> SolvedStep::locate(std::size_t touch) const {
  std::vector<ContactPoint>& points = world_->scratch.points;
  const auto [a, b] = world_->scratch.output.touching[touch];
  points.clear();
  if (world_->capabilities.traits.locatesContacts) {
    world_->adapter->describeContact(touch, ContactPhase::Geometry, points);
  } else if (!world_->state.contacts.contains(lowerFirst(a, b))) {
    world_->adapter->describeContact(touch, ContactPhase::Start, points);
  }
  return points;
}

}  // namespace keel::detail
