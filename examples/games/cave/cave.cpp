#include "cave.hpp"

#include <algorithm>
#include <keel/box2d.hpp>
#include <keel/portable_math.hpp>

namespace games {
namespace {

constexpr float kDt = 1.0F / 60;
constexpr float kGravity = 900;  // All of these are in pixels and seconds.
constexpr float kRunSpeed = 180;
constexpr float kJumpSpeed = 420;
constexpr float kSwimSpeed = 100;
constexpr keel::Vec3 kChest{0, -28};

}  // namespace

Cave::Cave()
    : world(*keel::PhysicsWorld::create(
          keel::makeBox2dAdapter(),
          {.gravity = keel::Vec3{0, kGravity}, .units = {.metersPerLength = 1 / kTile}})) {}

keel::net::Timeline<Buttons> Cave::start() {
  return *keel::net::Timeline<Buttons>::create(
      world, {.advance = [this](const keel::net::Frame<Buttons>& frame) { advance(frame); },
              .state =
                  [this](keel::net::Archive& archive) {
                    archive("players", players_);
                    archive("deeds", deeds_);
                  }});
}

std::vector<Goal> Cave::goals() const {
  return {{"Dig through the dirt", deeds_[Dug]},
          {"Ride a lift", deeds_[Rode]},
          {"Swing on the rope", deeds_[Swung]},
          {"Swim", deeds_[Swam]},
          {"Hit your friend", deeds_[Hit]},
          {"Both reach the flag", deeds_[FirstHome] && deeds_[SecondHome]}};
}

void Cave::advance(const keel::net::Frame<Buttons>& frame) {
  // Each lift waits for a while at both ends.
  const float wave =
      -keel::portable::cos(2 * keel::kPi * static_cast<float>(frame.number() % 360) / 360);
  for (const CaveLevel::Lift& lift : level.lifts) {
    const float share = std::clamp(0.5F + 0.7F * wave, 0.0F, 1.0F);
    world.body(lift.body).setKinematicTarget({keel::lerp(lift.from, lift.to, share)});
  }
  for (std::size_t seat = 0; seat < players_.size(); ++seat) {
    const Buttons buttons = frame.input(static_cast<int>(seat));
    const keel::Character hero = world.character(level.heroes[seat]);
    Player& player = players_[seat];
    if (buttons.sideways() != 0) player.facing = buttons.sideways();
    hero.setFacing({player.facing, 0});
    useSword(hero, player, buttons);
    useRope(hero, player, buttons);
    move(hero, player, buttons);
    player.last = buttons;
  }
  world.step(kDt);
  for (const keel::TriggerEnter& event : world.events<keel::TriggerEnter>()) touch(event);
}

// A stroke also digs: ahead, or with the down button below.
void Cave::useSword(keel::Character hero, Player& player, Buttons buttons) {
  const bool strikes = buttons.act && !player.last.act;
  player.swordFrames = strikes ? 10 : std::max(player.swordFrames - 1, 0);
  world.collider(hero.body().colliders().back())
      .setFilter(player.swordFrames > 0 ? keel::Filter{CaveLevel::Blade, CaveLevel::Flesh}
                                        : keel::Filter{0, 0});
  if (!strikes) return;
  const keel::Collider map = world.collider(level.map);
  for (const float height : {-10.0F, -40.0F}) {
    const keel::Vec3 reach =
        buttons.down ? keel::Vec3{0, 10} : keel::Vec3{30 * player.facing, height};
    const std::optional<keel::TileCell> cell = map.cellAt(hero.position() + reach);
    if (cell && map.tile(*cell) >= CaveLevel::Dirt && map.setTile(*cell, CaveLevel::Air))
      deeds_.set(Dug);
  }
}

// The up button holds on to the rope, and a jump leaves it.
void Cave::useRope(keel::Character hero, Player& player, Buttons buttons) {
  const bool jumps = buttons.jump && !player.last.jump;
  if ((!buttons.up || jumps) && world.removeJoint(std::exchange(player.grip, {})) && jumps)
    hero.setKnockback({0, -kJumpSpeed - hero.velocity().y});
  if (!buttons.up || buttons.jump || player.grip) return;
  const keel::Vec3 hands = hero.position() + kChest;
  const std::optional<keel::CastHit> link =
      world.closestPoint(hands, 20, {.mask = CaveLevel::Rope});
  if (!link) return;
  player.grip = *world.addJoint({.bodyA = hero,
                                 .bodyB = link->target.body,
                                 .kind = keel::RopeJoint{20},
                                 .anchorA = hands,
                                 .anchorB = link->point});
  deeds_.set(Swung);
}

void Cave::move(keel::Character hero, const Player& player, Buttons buttons) {
  keel::Vec3 velocity{kRunSpeed * buttons.sideways(), hero.velocity().y + kGravity * kDt};
  const bool jumps = buttons.jump && !player.last.jump;
  if (const float wet = hero.immersion().fraction; wet > 0.5F && velocity.y > -kSwimSpeed) {
    const float floating = 2 * (0.7F - wet);  // which keeps the head out
    velocity = keel::Vec3{buttons.sideways(), buttons.down ? 1 : floating} * kSwimSpeed;
    if (jumps) velocity.y = -kJumpSpeed;
    deeds_.set(Swam);
  } else if (jumps && !buttons.down && hero.grounded()) {
    velocity.y = -kJumpSpeed;
  }
  hero.moveAndSlide(velocity, kDt, {.dropThroughOneWay = jumps && buttons.down});
  if (hero.grounded() && hero.ground()->velocity.y < -kTile) deeds_.set(Rode);
}

void Cave::touch(const keel::TriggerEnter& event) {
  for (std::size_t seat = 0; seat < players_.size(); ++seat) {
    if (event.other.body != level.heroes[seat]) continue;
    if (event.sensor.body == level.flag) deeds_.set(FirstHome + seat);
    if (event.sensor.body != level.heroes[1 - seat]) continue;
    world.character(event.other.body).setKnockback({150 * players_[1 - seat].facing, -200});
    deeds_.set(Hit);
  }
}

}  // namespace games
