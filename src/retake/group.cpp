#include "retake/group.hpp"

#include <algorithm>

#include "core/locks.hpp"
#include "kinds/characters/shoves.hpp"

namespace keel::detail {

void Group::begin(SolvedStep& step, std::span<const BodyId> members) {
  step_ = &step;
  participants_.clear();
  members_ = members.size();
  time_ = mass_ = moment_ = 0;
  for (const BodyId id : members) {
    const BodyRecord& body = world().state.bodies[id];
    const Participant& member = add(body, step.startingFlight(body));
    const Vec3 center = member.flight.center();
    const MassProperties& mass = *member.mass;
    mass_ += mass.mass;
    moment_ += std::max({mass.moments.x, mass.moments.y, mass.moments.z}) +
               mass.mass * lengthSquared(center - all().front().flight.center());
  }
}

Participant& Group::add(const BodyRecord& body, const Flight& flight) {
  const BodyMotion* end = body.settings->type == BodyType::Static ? nullptr : step_->endOf(body.id);
  const ActiveBody* entry = world().state.active.find(body.id);
  float reach = entry != nullptr ? entry->reach : 0;
  if (entry == nullptr && body.yields()) {
    for (const ColliderId id : body.colliders)
      reach = std::max(reach, world().state.colliders[id].spec->reach);
  }
  Pose held = end != nullptr ? end->pose : flight.pose;
  if (body.controller) held.position = targetOf(world(), body.id);
  return participants_.insert({body.id, &body, flight, reach + sizeOf(flight.pivot), held,
                               body.controller
                                   ? &charactersOf(world().state).table[body.controller].spec->mass
                                   : &*body.mass});
}

bool Group::isMember(BodyId body) const {
  const Participant* found = participants_.find(body);
  return found != nullptr && isMember(participants_.positionOf(*found));
}

std::size_t Group::meet(BodyId body) {
  if (!body) return kWorld;
  if (const Participant* found = participants_.find(body)) return participants_.positionOf(*found);
  const BodyRecord& record = world().state.bodies[body];
  Flight& flight = add(record, step_->solvedFlight(record)).flight;
  flight.pose = flight.after(time_);
  return participants_.size() - 1;
}

void Group::drift(float seconds) {
  for (Participant& each : participants_) each.flight.pose = each.flight.after(seconds);
  time_ += seconds;
}

void Group::wait(float time) {
  for (Participant& each : all().subspan(members_))
    each.flight.pose = each.flight.after(time - time_);
  time_ = time;
}

float Group::fastest() {
  float most = 0;
  for (const Participant& each : members()) most = std::max(most, sizeOf(each.flight.linear));
  return most;
}

double Group::firmnessOf(const jacobian::Row& row) const {
  constexpr double kFirmness = 1e4;
  return kFirmness * (row.isLinear() ? mass_ : moment_);
}

ExactSolver::Body Group::toBody(std::size_t member) {
  const BodyRecord* record = all()[member].record;
  const Flight& flight = all()[member].flight;
  const MassProperties& mass = *all()[member].mass;
  return {mass.mass,
          mass.moments,
          flight.pose.rotation * mass.axes,
          translationLocks(*record->settings, world().dimension),
          record->controller ? AxisLocks{true, true, true}
                             : rotationLocks(*record->settings, world().dimension),
          flight.linear,
          flight.angular};
}

ExactSolver::Row Group::toRow(std::size_t a, std::size_t b, const jacobian::Row& row, double target,
                              bool move) {
  const auto rateFrom = [&](std::size_t end, Vec3 linear, Vec3 angular) {
    if (!move || isMember(end) || end == kWorld) return 0.0F;
    return dot(linear, all()[end].flight.linear) + dot(angular, all()[end].flight.angular);
  };
  return {.a = isMember(a) ? a : ExactSolver::kNone,
          .b = isMember(b) ? b : ExactSolver::kNone,
          .linear = row.linear,
          .angularA = row.angularA,
          .angularB = row.angularB,
          .target = target - (rateFrom(b, row.linear, row.angularB) -
                              rateFrom(a, row.linear + row.skew, row.angularA)),
          .stiffness = firmnessOf(row),
          .skew = row.skew};
}

void Group::addSpinOf(std::size_t third, Vec3 angular, ExactSolver::Row& row, bool move) {
  if (isMember(third)) {
    row.c = third;
    row.angularC = angular;
  } else if (move && third != kWorld) {
    row.target -= dot(angular, all()[third].flight.angular);
  }
}

}  // namespace keel::detail
