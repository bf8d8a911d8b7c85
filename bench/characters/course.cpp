// One course for both controllers. Every figure is a fault, so less is better.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <string>

#include "arena.hpp"

namespace keel::bench {
namespace {

using Path = std::span<const Stance>;

struct Measure {
  const char* name;
  std::function<float(Path)> of;
};

struct Obstacle {
  std::string name;
  Level level;
  Vec3 start, velocity;
  int ticks;
  std::vector<Measure> measures;
};

constexpr float kMillimeters = 1000;
constexpr int kLiftTurn = 120;

float liftSpeed(int tick) { return tick < kLiftTurn ? 2.0F : -2.0F; }

// The first stance is where it had settled before it set off.
std::vector<Stance> walk(Arena& arena, const Obstacle& obstacle) {
  arena.addCharacter(obstacle.start);
  std::vector<Stance> path(1);
  for (int tick = 0; tick < 60; ++tick) {
    path[0] = arena.walk(0, {});
    arena.step();
  }
  for (int tick = 0; tick < obstacle.ticks; ++tick) {
    if (obstacle.level[0].type != BodyType::Static) arena.setLiftVelocity({0, liftSpeed(tick)});
    path.push_back(arena.walk(0, obstacle.velocity));
    arena.step();
  }
  return path;
}

float airborneTicks(Path path) {
  return static_cast<float>(std::ranges::count(path, false, &Stance::grounded));
}

// Those that make under half of their way.
Measure stalls(Vec3 velocity) {
  return {"ticks stalled", [velocity](Path path) {
            float count = 0;
            for (std::size_t at = 1; at < path.size(); ++at) {
              const float made = dot(path[at].feet - path[at - 1].feet, velocity);
              if (made < lengthSquared(velocity) * kTick / 2) ++count;
            }
            return count;
          }};
}

Measure miss(Vec3 velocity) {
  return {"mm off its goal", [velocity](Path path) {
            Vec3 off = path.back().feet - path[0].feet -
                       velocity * (kTick * static_cast<float>(path.size() - 1));
            off.y = 0;
            return length(off) * kMillimeters;
          }};
}

float lastSecondsTravel(Path path) {
  float travel = 0;
  for (std::size_t at = path.size() - 60; at < path.size(); ++at)
    travel += length(path[at].feet - path[at - 1].feet);
  return travel * kMillimeters;
}

float heightGained(Path path) {
  const auto height = [](const Stance& stance) { return stance.feet.y; };
  return (height(std::ranges::max(path, {}, height)) - height(path[0])) * kMillimeters;
}

float distanceFromDeck(Path path) {
  float deck = path[0].feet.y;
  float most = 0;
  for (std::size_t at = 1; at < path.size(); ++at) {
    deck += liftSpeed(static_cast<int>(at) - 1) * kTick;
    most = std::max(most, std::abs(path[at].feet.y - deck));
  }
  return most * kMillimeters;
}

BodyDesc floorSlab() { return block({-30, -1, -30}, {30, 0, 30}); }

// Turned about the origin.
BodyDesc turned(BodyDesc body, Vec3 axis, float degrees) {
  body.rotation = Quat::fromAxisAngle(axis, degrees * kPi / 180);
  body.position = body.rotation * body.position;
  return body;
}

BodyDesc slope(float degrees) { return turned(floorSlab(), {0, 0, 1}, degrees); }

std::vector<Obstacle> course() {
  const Measure airborne{"ticks airborne", airborneTicks};
  const Measure jitter{"mm of jitter in a second", lastSecondsTravel};
  const Vec3 before{-1, 0.1F};
  std::vector<Obstacle> all;
  const auto addCrossing = [&](std::string name, Level level, Vec3 start, Vec3 velocity,
                               int ticks) {
    all.push_back({std::move(name),
                   std::move(level),
                   start,
                   velocity,
                   ticks,
                   {miss(velocity), stalls(velocity), airborne}});
  };

  Level stairs{floorSlab()};
  for (const float stair : {0.0F, 1.0F, 2.0F, 3.0F, 4.0F})
    stairs.push_back(block({0.4F * stair, 0, -2}, {9, 0.2F * (stair + 1), 2}));
  for (const int speed : {1, 4, 10}) {
    addCrossing(fmt::format("Five stairs at {} m/s", speed), stairs, before,
                {static_cast<float>(speed), 0}, 240 / speed);
  }
  addCrossing("Up 40° at 3 m/s", {floorSlab(), slope(40)}, before, {3, 0}, 120);
  addCrossing("Down 40° at 3 m/s", {slope(-40)}, {0, 0.2F}, {3, 0}, 120);
  all.push_back({"Standing on 40°", {slope(40)}, {0, 0.2F}, {}, 180, {miss({}), airborne}});
  all.push_back({"Into 50° at 3 m/s",
                 {floorSlab(), slope(50)},
                 before,
                 {3, 0},
                 180,
                 {{"mm climbed", heightGained}, jitter, airborne}});
  all.push_back({"Into a 20° corner at 3 m/s",
                 {floorSlab(), turned(block({-9, 0, 0}, {1, 3, 1}), {0, 1}, 10),
                  turned(block({-9, 0, -1}, {1, 3, 0}), {0, 1}, -10)},
                 {-5, 0.1F},
                 {3, 0, 0.3F},
                 240,
                 {jitter, airborne}});
  addCrossing("A flat mesh of 0.5 m cells",
              {{.colliders = {{.shape = meshOf(hills(32, 0.5F, 0))}}}}, {-10, 0.1F}, {4, 0, 1},
              300);
  addCrossing("A height field of hills", {{.colliders = {{.shape = hills(64, 0.5F, 0.8F)}}}},
              {-10, 1}, {4, 0, 1}, 300);

  BodyDesc lift = block({-2, -0.2F, -2}, {2, 0, 2});
  lift.type = BodyType::KinematicVelocity;
  all.push_back({"A lift, up and down at 2 m/s",
                 {lift},
                 {0, 0.1F},
                 {},
                 2 * kLiftTurn,
                 {{"mm off the deck", distanceFromDeck}, airborne}});
  return all;
}

}  // namespace

bool runCourse() {
  bool noWorse = true;
  fmt::print("| Obstacle | Measures | Keel | `CharacterVirtual` |\n|---|---|---|---|\n");
  for (const Obstacle& obstacle : course()) {
    const std::vector<Stance> keel = walk(*onKeel(obstacle.level), obstacle);
    const std::vector<Stance> jolt = walk(*onCharacterVirtual(obstacle.level), obstacle);
    std::string names;
    std::string ours;
    std::string theirs;
    for (const Measure& measure : obstacle.measures) {
      const char* comma = names.empty() ? "" : ", ";
      const long own = std::lround(measure.of(keel));
      const long other = std::lround(measure.of(jolt));
      names += fmt::format("{}{}", comma, measure.name);
      ours += fmt::format("{}{}", comma, own);
      theirs += fmt::format("{}{}", comma, other);
      noWorse = noWorse && own <= other;
    }
    fmt::print("| {} | {} | {} | {} |\n", obstacle.name, names, ours, theirs);
  }
  return noWorse;
}

}  // namespace keel::bench
