// A platformer in pixels, on a tile map. A scripted player jumps a pit, crawls through a tunnel,
// jumps up through a one-way deck to a coin, drops back and rides a lift to the top of the wall.
#include <keel/box2d.hpp>
#include <keel/keel.hpp>
#include <keel/tiles.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <string>
#include <string_view>

namespace {

constexpr float kTile = 16;  // pixels
constexpr float kDt = 1.0F / 60;
constexpr float kGravity = 900;
constexpr float kRunSpeed = 120;
constexpr float kJumpSpeed = 330;  // about 60 pixels high
constexpr float kStanding = 28;
constexpr float kCrouching = 14;

constexpr std::array<std::string_view, 8> kMap{
    "#............................#",  //
    "#............................#",  //
    "#..........###...........#####",  //
    "#..........###...........#####",  //
    "#..........###...........#####",  //
    "#..........###...........#####",  //
    "#........................#####",  //
    "#####...######################",
};

keel::BodyDesc level() {
  keel::TileGrid grid{.columns = static_cast<std::uint32_t>(kMap[0].size()),
                      .rows = kMap.size(),
                      .tileSize = {kTile, kTile},
                      .origin = {0, -kTile}};
  for (const std::string_view row : kMap) {
    for (const char tile : row) grid.solid.push_back(tile == '#');
  }
  keel::BodyDesc body{.name = "level"};
  for (const keel::Chain& loop : keel::outlineTiles(grid).value())
    body.colliders.push_back({.shape = loop});
  body.colliders.push_back({.shape = keel::Rectangle{{24, 2}},
                            .offset = {{18 * kTile, 3 * kTile - 2}},
                            .oneWay = keel::Vec3{0, 1}});
  return body;
}

struct Buttons {
  bool right{}, jump{}, down{};
};

class Player {
 public:
  explicit Player(keel::Character character) : character_(character) {}

  void update(Buttons buttons) {
    crouch(buttons.down);
    velocity_.x = buttons.right ? kRunSpeed : 0;
    velocity_.y -= kGravity * kDt;
    if (buttons.jump && !buttons.down && character_.grounded()) velocity_.y = kJumpSpeed;
    velocity_ =
        character_
            .moveAndSlide(velocity_, kDt, {.dropThroughOneWay = buttons.jump && buttons.down})
            ->velocity;
  }

 private:
  void crouch(bool wanted) {
    keel::CharacterDesc desc = character_.desc();
    const float height = wanted ? kCrouching : kStanding;
    if (desc.height == height) return;
    desc.height = height;
    character_.update(desc);  // refused under a low ceiling, so it is tried again next tick
  }

  keel::Character character_;
  keel::Vec3 velocity_;
};

}  // namespace

int main() {
  const auto log = [](const keel::Diagnostic& diagnostic) {
    if (diagnostic.code != keel::ErrorCode::InvalidState)  // no room to stand up
      std::fprintf(stderr, "%s\n", std::string(diagnostic.message).c_str());
  };
  auto world =
      keel::PhysicsWorld::create(keel::makeBox2dAdapter(), {.gravity = keel::Vec3{0, -kGravity},
                                                            .units = {.metersPerLength = 1 / kTile},
                                                            .onDiagnostic = log});
  if (!world || !world->addBody(level())) return 1;

  const keel::RigidBody lift =
      *world->addBody({.type = keel::BodyType::KinematicPosition,
                       .position = {24 * kTile, 1},
                       .colliders = {{.shape = keel::Rectangle{{16, 1}}}}});
  const keel::RigidBody coin =
      *world->addBody({.position = {18 * kTile, 4 * kTile},
                       .colliders = {{.shape = keel::Circle{4}, .sensor = true}}});
  const keel::Subscription collecting =
      world->on<keel::TriggerEnter>([&](const keel::TriggerEnter&) { world->removeBody(coin); });
  const keel::Character hero =
      *world->addCharacter({.position = {2 * kTile, kTile}, .radius = 6, .height = kStanding});
  Player player(hero);

  // Holds the buttons until something is so, for at most five seconds.
  const auto play = [&](const char* what, Buttons buttons, const std::function<bool()>& done) {
    for (int tick = 0; tick < 300; ++tick) {
      // The lift is told where to go first, so that its rider goes with it in the same tick.
      const bool ridden = hero.grounded() && hero.ground()->on.body == lift.id();
      if (ridden && lift.position().y < 5 * kTile - 1)
        lift.setKinematicTarget({lift.position() + keel::Vec3{0, 1}});
      player.update(buttons);
      world->step(kDt);
      if (!done()) continue;
      std::printf("%-32s (%5.1f, %4.1f)\n", what, hero.position().x, hero.position().y);
      return true;
    }
    std::printf("failed: %s\n", what);
    return false;
  };
  const auto isPast = [&](float column) {
    return [&hero, column] { return hero.position().x > column * kTile; };
  };
  const auto standsOn = [&](float row) {
    return
        [&hero, row] { return hero.grounded() && std::abs(hero.position().y - row * kTile) < 1; };
  };
  const auto isStuck = [&] { return hero.body().linearVelocity().x < 1; };
  const auto isTall = [&] { return hero.desc().height == kStanding; };
  const auto isAirborne = [&] { return !hero.grounded(); };

  const bool won = play("runs to the pit", {.right = true}, isPast(4.5F)) &&
                   play("jumps it", {.right = true, .jump = true}, standsOn(0)) &&
                   play("is too tall for the tunnel", {.right = true}, isStuck) && !isPast(11)() &&
                   play("crawls in", {.right = true, .down = true}, isPast(12)) &&
                   play("stands up when there is room", {.right = true}, isTall) && isPast(14)() &&
                   play("runs under the deck", {.right = true}, isPast(18)) && coin.valid() &&
                   play("jumps up through it", {.jump = true}, standsOn(3)) && !coin.valid() &&
                   play("drops", {.jump = true, .down = true}, isAirborne) &&
                   play("lands", {}, standsOn(0)) &&
                   play("steps onto the lift", {.right = true}, isPast(24)) &&
                   play("rides it", {}, standsOn(5)) &&
                   play("walks off at the top", {.right = true}, isPast(27)) && standsOn(5)();
  return won ? 0 : 1;
}
