#include "yard.hpp"

#include <algorithm>
#include <keel/jolt.hpp>

#include "../../../scenes/humanoid.hpp"

namespace games {
namespace {

using keel::Vec3;

constexpr float kWalkSpeed = 4;

void walk(keel::Character character, Vec3 velocity, bool jumps = false) {
  velocity *= 1 - 0.6F * character.immersion().fraction;
  velocity.y = jumps && character.grounded() ? 5 : character.velocity().y - 9.81F * Yard::kDt;
  character.moveAndSlide(velocity, Yard::kDt);
}

}  // namespace

Yard::Yard()
    : world(*keel::PhysicsWorld::create(keel::makeJoltAdapter())),
      mesh_(*keel::nav::NavMesh::bake(world)),
      shutDoor_(*mesh_.add(
          keel::nav::Obstacle{keel::Box{{0.1F, 1, 0.7F}}, {YardLevel::kDoorway + Vec3{0, 1}}})) {
  for (const keel::Character& follower : level.followers) crowd_.add(follower, 3.5F);
}

std::vector<Goal> Yard::goals() const {
  return {{"Lead your followers out of the shed", deeds_[Followed]},
          {"Wade in, and push the raft", deeds_[Pushed]},
          {"Drive over the bridge", deeds_[Crossed]},
          {"Knock the guard down", deeds_[Felled]}};
}

void Yard::advance(Buttons buttons) {
  if (buttons.act && !last_.act) act();
  last_ = buttons;
  if (isDriving_) {
    level.car.setInput({.throttle = buttons.upwards(),
                        .brake = buttons.jump ? 1.0F : 0.0F,
                        .steering = buttons.sideways()});
  } else {
    walk(level.hero, normalized(Vec3{buttons.sideways(), 0, -buttons.upwards()}) * kWalkSpeed,
         buttons.jump);
  }
  leadFollowers();
  animateGuard();
  world.step(kDt);
  judge();
}

// Gets into or out of the car, or works the door.
void Yard::act() {
  const keel::RigidBody chassis = world.body(level.car);
  if (length(avatar().position() - chassis.position()) < 3.5F) {
    isDriving_ = !isDriving_;
    level.car.setInput({});
    level.hero.teleport(chassis.pose() * Vec3{0, 0, -1.6F});
    level.hero.body().setEnabled(!isDriving_);
  } else if (length(avatar().position() - YardLevel::kDoorway) < 3) {
    isDoorOpen_ = !isDoorOpen_;
    level.door.setMotor(keel::Motor{.targetPosition = isDoorOpen_ ? 1.5F : 0, .maxEffort = 300});
    mesh_.setEnabled(shutDoor_, !isDoorOpen_);
  }
}

// They keep a few steps behind.
void Yard::leadFollowers() {
  const Vec3 leader = avatar().position();
  for (const keel::Character& follower : level.followers) {
    if (length(leader - follower.position()) < 2.5F) {
      crowd_.clearGoal(follower);
    } else if (world.stepCount() % 15 == 0) {
      crowd_.setGoal(mesh_, follower, leader);
    }
  }
  for (const keel::nav::CrowdMove& move : *crowd_.steer(world, mesh_, kDt))
    walk(world.character(move.character), move.velocity);
}

// He marches on the spot until a blow breaks the joint that holds him up, and then goes limp.
void Yard::animateGuard() {
  if (isGuardHit_) return;
  isGuardHit_ = !level.guardsBalance.valid();
  const std::vector<keel::Quat> turns =
      keel::scenes::walk(level.figure.bones, static_cast<float>(world.time()), false);
  keel::driveRagdoll(world, level.guard, keel::poseBones(level.figure.bones, {}, turns), kDt,
                     {.strength = isGuardHit_ ? 0.0F : 1.0F});
}

void Yard::judge() {
  const auto isOutside = [](const keel::Character& follower) {
    return follower.position().x > YardLevel::kDoorway.x + 1;
  };
  if (std::ranges::all_of(level.followers, isOutside)) deeds_.set(Followed);
  if (length(level.raft.position() - raftMooring_) > 2) deeds_.set(Pushed);
  const std::optional<keel::WheelContact> rear = level.car.wheel(3).contact;
  if (rear && world.body(rear->ground.body).name() == "plank" &&
      rear->point.x > YardLevel::kRiverX + 4)
    deeds_.set(Crossed);
  if (isGuardHit_ && world.body(level.guard.bodies[2]).position().y < 0.5F) deeds_.set(Felled);
}

}  // namespace games
