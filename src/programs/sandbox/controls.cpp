#include "programs/sandbox/controls.hpp"

#include <cmath>
#include <utility>
#include <vector>

#include "math/up.hpp"

namespace keel::sandbox {

BodyId Pull::grab(PhysicsWorld& world, const Ray& pointer, float slack) {
  body_ = {};
  depth_ = 0;
  if (world.options().dimension == Dimension::Two) {
    std::vector<OverlapHit> hits;
    for (const bool sensors : {false, true}) {
      if (hits.empty())
        world.overlapSphere(pointer.origin, slack, hits, {.includeSensors = sensors});
    }
    if (!hits.empty()) body_ = hits.back().target.body;
  } else if (const std::optional<CastHit> hit = world.raycast(pointer)) {
    body_ = hit->target.body;
    depth_ = hit->distance;
  }
  follow(pointer);
  if (body_) onBody_ = inverse(world.body(body_).pose()) * target_;
  return body_;
}

void Pull::follow(const Ray& pointer) { target_ = pointer.origin + pointer.direction * depth_; }

std::optional<DebugLine> Pull::line(PhysicsWorld& world) const {
  const RigidBody body = world.body(body_);
  if (!body.valid() || body.type() != BodyType::Dynamic) return {};
  return DebugLine{body.pose() * onBody_, target_, DebugPalette{}.highlight, DebugLayer::Joints};
}

// The spring is soft enough to be stable at a body's corner, where the effective mass is several
// times lower.
void Pull::apply(PhysicsWorld& world) const {
  constexpr float kStiffness = 120;
  constexpr float kDamping = 14;
  const std::optional<DebugLine> spring = line(world);
  if (!spring) return;
  const RigidBody body = world.body(body_);
  const Vec3 pull =
      (spring->to - spring->from) * kStiffness - body.velocityAtPoint(spring->from) * kDamping;
  body.applyForceAtPoint(pull * body.mass(), spring->from);
}

void Walkers::steer(Vec3 direction, bool jump) {
  if (steered_ || jump || direction != Vec3{}) steered_ = direction;
  jump_ = jump;
}

void Walkers::move(PhysicsWorld& world, float dt) {
  const float meter = world.fromSiLength(1);
  const bool planar = world.options().dimension == Dimension::Two;
  const Quat upright = detail::turnFromY(*world.options().up);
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
