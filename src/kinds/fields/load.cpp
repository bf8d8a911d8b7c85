#include "kinds/fields/load.hpp"

#include <algorithm>
#include <cmath>

#include "kinds/bodies/motion.hpp"
#include "support/scoped_value.hpp"

namespace keel::detail {

FieldLoad::FieldLoad(World& world, BodyId body)
    : world_(world), body_(body), mass_(world.state.bodies[body].mass->mass) {
  const BodyRecord& record = world.state.bodies[body];
  const Motion& motion = world.state.motionOf(record);
  sample_ = {gameCenterOf(record, motion, world.si), motion.gameLinear, world.state.time};
}

// Returns the kilograms that the law's value is multiplied by, which is 0 out of the field's reach.
double FieldLoad::toSiMassOf(const FieldDesc& field) const {
  if (!field.enabled || !reaches(world_.state, field.mask, world_.state.bodies[body_])) return 0;
  const float weight =
      field.volume ? weightAt(*field.volume, sample_.position, world_.dimension) : 1;
  return static_cast<double>(field.effect == FieldEffect::Force ? world_.si.mass : mass_) * weight;
}

bool FieldLoad::add(const FieldDesc& field) {
  const double kilograms = toSiMassOf(field);
  if (kilograms == 0) return false;
  const ScopedValue sampling(world_.activity, Activity::Solving);
  const LawValue value = evaluate(world_, field.law, sample_);
  lastPush_ = value.push;
  return value.wind.coefficient > 0 ? addWind(value.wind, kilograms)
                                    : addPush(field, value.push, kilograms * world_.si.length);
}

Vec3 FieldLoad::force(float dt) const {
  const auto drag = static_cast<float>(std::min<double>(drag_, mass_ / dt));
  return drag > 0 ? push_ + ((wind_ - sample_.velocity) * world_.si.length - kick()) * drag : push_;
}

bool FieldLoad::isInLull(const FieldDesc& field) const {
  constexpr float kLeastShare = 0.05F;  // of the body's weight: the friction of ice
  if (!mayChangeWithTime(field.law) || !world_.settings.sleepEnabled) return false;
  const float slow = 2 * world_.settings.sleepLinearThreshold;
  if (lengthSquared(sample_.velocity * world_.si.length) > slow * slow) return false;
  const double kilograms = toSiMassOf(field);
  if (kilograms == 0) return false;
  const ScopedValue sampling(world_.activity, Activity::Solving);
  const float swing = swingOf(world_, field.law, sample_, lastPush_);
  const float gravity =
      length(world_.state.gravity) * std::abs(world_.state.bodies[body_].settings->gravityScale);
  return swing * kilograms * world_.si.length > kLeastShare * mass_ * gravity;
}

// Returns the velocity, in metres a second, that this step's impulses will add before the drag
// acts.
Vec3 FieldLoad::kick() const {
  const Command* command = world_.state.commands.find(body_);
  if (command == nullptr) return {};
  const Vec3 impulse = command->impulse;
  return boundedSpeed(double{impulse.x} / mass_, double{impulse.y} / mass_,
                      double{impulse.z} / mass_);
}

bool FieldLoad::addWind(const WindField& wind, double toSi) {
  const double drag = wind.coefficient * toSi;
  drag_ += drag;
  wind_ = lerp(wind_, wind.velocity, static_cast<float>(drag / drag_));
  return wind.velocity != Vec3{} || sample_.velocity != Vec3{};  // a sleeper would stop
}

bool FieldLoad::addPush(const FieldDesc& field, Vec3 push, double toSi) {
  if (push == Vec3{}) return false;
  const float size = length(push);
  if (std::isfinite(size)) {
    push_ += push * static_cast<float>(std::min<double>(toSi, limits::kMaxEffort / size));
    return true;
  }
  if (world_.diagnostics.first(body_, "field")) {
    world_.diagnostics.queue(
        Severity::Error, ErrorCode::InvalidArgument,
        fmt::format("step: the field \"{}\" gave {} for the body \"{}\"; it "
                    "must be finite, so it counts as zero",
                    field.name, show(push), world_.state.bodies[body_].label()),
        body_);
  }
  return false;
}

}  // namespace keel::detail
