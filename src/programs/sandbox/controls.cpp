#include "programs/sandbox/controls.hpp"

#include <cmath>
#include <utility>

#include "math/up.hpp"

namespace keel::sandbox {

Vec3 seenUp(const PhysicsWorld& world) {
  const Vec3 up = *world.options().up;
  return dot(up, *world.options().gravity) > 0 ? -up : up;
}

void Walkers::steer(Vec3 direction, bool jump) {
  if (steered_ || jump || direction != Vec3{}) steered_ = direction;
  jump_ = jump;
}

void Walkers::move(PhysicsWorld& world, float dt) {
  const float meter = world.fromSiLength(1);
  const bool planar = world.options().dimension == Dimension::Two;
  const Quat upright = detail::turnFromY(seenUp(world));
  for (const BodyId id : world.characters()) {
    const Character character = world.character(id);
    if (!character.body().enabled()) continue;
    Patrol& patrol = patrols_[id];
    const bool topDown = world.options().characterMode == CharacterMode::TopDown;
    if (character.grounded()) patrol.airVelocity = upright * Vec3{0, jump_ ? 5.5F * meter : 0};
    patrol.airVelocity += world.options().gravity.value_or(Vec3{}) * dt;

    Vec3 walk = steered_.value_or(Vec3{patrol.heading}) * (3 * meter);
    if (planar) walk = {walk.x, topDown ? -walk.z : 0};
    const Vec3 before = character.position();
    const Result<MoveResult> moved =
        character.moveAndSlide(upright * walk + patrol.airVelocity, dt);
    if (!moved) continue;
    const float progress = std::abs(dot(moved->position - before, upright * Vec3{1, 0}));
    patrol.stuckFor = progress < 0.2F * meter * dt ? patrol.stuckFor + dt : 0;
    if (patrol.stuckFor > 0.5F) patrol = {patrol.airVelocity, -patrol.heading};
  }
}

void Drivers::steer(Vec3 direction, bool handbrake) {
  changed_ = changed_ || direction != direction_ || handbrake != handbrake_;
  direction_ = direction;
  handbrake_ = handbrake;
}

// Input is set only when a key changes, so that the panel's controls work in between.
void Drivers::drive(PhysicsWorld& world) {
  if (!std::exchange(changed_, false)) return;
  const bool planar = world.options().dimension == Dimension::Two;
  for (const BodyId id : world.vehicles()) {
    world.vehicle(id).setInput({.throttle = planar ? direction_.x : -direction_.z,
                                .handbrake = handbrake_ ? 1.0F : 0.0F,
                                .steering = planar ? 0 : direction_.x});
  }
}

}  // namespace keel::sandbox
