#include "scenes.hpp"

#include <cmath>
#include <random>

#include "scenes/pile.hpp"

namespace keel::bench {
namespace {

using scenes::block;

constexpr Vec3 kUnit{0.5F, 0.5F, 0.5F};

float toFloat(int number) { return static_cast<float>(number); }

void add(Scene& scene, BodyDesc body) {
  body.userData = scene.bodies.size();
  scene.bodies.push_back(std::move(body));
}

// A square of them on the ground in 3D, and upright in 2D.
Vec3 inGrid(Dimension dimension, int index, int count, float spacing) {
  const auto side = static_cast<int>(std::ceil(std::sqrt(count)));
  const float across = toFloat(index % side) * spacing;
  const float along = toFloat(index / side) * spacing;
  return dimension == Dimension::Three ? Vec3{across, 0, along} : Vec3{across, along};
}

Scene amongStatic(Dimension dimension, int shrink) {
  Scene scene = pileOf(dimension, 100);
  for (const BodyDesc& body : scenes::scenery(dimension, 20'000 / shrink)) add(scene, body);
  scene.warmUp = 2;
  return scene;
}

// The sleepers rest on shelves, which are where the static scenery would be.
Scene amongAsleep(Dimension dimension, int shrink) {
  Scene scene = pileOf(dimension, 100);
  for (BodyDesc& body : scene.bodies) body.canSleep = false;
  const std::size_t awake = scene.bodies.size();
  for (BodyDesc body : scenes::scenery(dimension, 20'000 / shrink)) {
    if ((scene.bodies.size() - awake) % 201 == 0) {
      add(scene, {.position = {0, body.position.y - 1, 0},
                  .colliders = {{.shape = block(dimension, {305, 0.5F, 1})}}});
    }
    body.type = BodyType::Dynamic;
    add(scene, body);
  }
  scene.sleep = true;
  scene.sleepers = scene.bodies.size() - awake;
  scene.warmUp = 45;
  return scene;
}

// Each hangs from a static link, and is given a push so that it sways.
Scene chains(Dimension dimension, int shrink) {
  constexpr int kLinks = 20;
  Scene scene{.frames = 360};
  for (int chain = 0; chain < 100 / shrink; ++chain) {
    for (int link = 0; link <= kLinks; ++link) {
      const Vec3 place{toFloat(chain) * 4, toFloat(30 - link)};
      const auto index = static_cast<std::uint32_t>(scene.bodies.size());
      add(scene, {.type = link == 0 ? BodyType::Static : BodyType::Dynamic,
                  .position = place,
                  .linearVelocity = {0.05F * toFloat(link), 0},
                  .colliders = {{.shape = block(dimension, {0.125F, 0.5F, 0.125F})}}});
      if (link > 0) scene.hinges.push_back({index - 1, index, place + Vec3{0, 0.5F}});
    }
  }
  return scene;
}

// The movers drift through a grid of sensors, and are in one for about half of the time.
Scene sensors(Dimension dimension, int shrink) {
  Scene scene{.warmUp = 2, .frames = 240};
  const int count = 10'000 / shrink;
  for (int index = 0; index < count; ++index) {
    add(scene, {.position = inGrid(dimension, index, count, 4),
                .colliders = {{.shape = block(dimension, {1, 1, 1}), .sensor = true}}});
  }
  for (int index = 0; index < count / 10; ++index) {
    add(scene, {.type = BodyType::Dynamic,
                .position = inGrid(dimension, index, count / 10, 10.37F),
                .linearVelocity = dimension == Dimension::Three ? Vec3{5, 0, 2} : Vec3{5, 2},
                .gravityScale = 0,
                .colliders = {{.shape = block(dimension, kUnit)}}});
  }
  return scene;
}

// Each lives for five steps, in flight.
Scene churn(Dimension dimension, int shrink) {
  Scene scene = freeFall(dimension, 1000 / shrink);
  scene.respawned = scene.bodies.size() / 5;
  scene.warmUp = 10;
  scene.frames = 360;
  return scene;
}

// Small elastic boxes, which cannot turn, fly between a floor and a ceiling at 50 m/s. Each is in a
// lane of its own.
template <CcdMode Mode>
Scene fast(Dimension dimension, int shrink) {
  constexpr float kHalfRoom = 20;
  const int count = 1000 / shrink;
  Scene scene{.warmUp = 2, .frames = 240};
  for (const float side : {-1.0F, 1.0F}) {
    add(scene,
        {.position = {0, (2 + side) * kHalfRoom},
         .colliders = {{.shape = block(dimension, {dimension == Dimension::Three ? 40.0F : 1100.0F,
                                                   0.1F, 40})}}});
  }
  std::mt19937 random(1);
  for (int index = 0; index < count; ++index) {
    const Vec3 lane = dimension == Dimension::Three ? inGrid(dimension, index, count, 1)
                                                    : Vec3{toFloat(index), 0};
    const float height = kHalfRoom + 1 + static_cast<float>(random() % 3800) / 100;
    add(scene,
        {.type = BodyType::Dynamic,
         .position = lane + Vec3{0, height},
         .linearVelocity = {0, index % 2 == 0 ? 50.0F : -50.0F},
         .gravityScale = 0,
         .ccd = Mode,
         .lockRotation = {true, true, true},
         .colliders = {{.shape = block(dimension, {0.1F, 0.1F, 0.1F}), .restitution = 1.0F}}});
  }
  scene.continuous = true;
  return scene;
}

// What a game that moves to Keel from a solver it has not tuned would see.
Scene pileOnDefaults(Dimension dimension, int boxes) {
  Scene scene = pileOf(dimension, boxes);
  scene.solverDefaults = true;
  return scene;
}

Scene level(Dimension dimension, int count) {
  Scene scene{.frames = 1, .timesLoading = true};
  for (int index = 0; index < count; ++index) {
    add(scene, {.position = inGrid(dimension, index, count, 3),
                .colliders = {{.shape = block(dimension, kUnit)}}});
  }
  return scene;
}

template <Scene (*Make)(Dimension, int), int Boxes>
Scene of(Dimension dimension, int shrink) {
  return Make(dimension, Boxes / shrink);
}

constexpr SceneEntry kScenes[] = {
    {"pile", 1.04, of<pileOf, 5000>, of<pileOf, 50'000>},
    {"pile_defaults", 1.10, of<pileOnDefaults, 5000>, of<pileOnDefaults, 50'000>},
    {"free_fall", 1.25, of<freeFall, 5000>},
    {"among_static", 1.15, amongStatic},
    {"among_asleep", 1.15, amongAsleep},
    {"chains", 1.10, chains},
    {"sensors", 1.5, sensors},
    {"rays", 1.25, of<rays, 1000>},
    {"churn", 1.5, churn},
    {"level", 1.5, of<level, 100'000>, of<level, 1'000'000>},
    {"fast", 1.25, fast<CcdMode::Automatic>},
    {"fast_swept", 1.25, fast<CcdMode::Swept>},
};

}  // namespace

Scene pileOf(Dimension dimension, int boxes) {
  return {.bodies = scenes::pile(dimension, boxes), .frames = 360};
}

Scene withLoadedChain(Scene scene, Dimension dimension) {
  constexpr int kLinks = 20;
  constexpr float kLink = 0.25F;
  const Vec3 top{-1000, 30};
  for (int link = 0; link <= kLinks + 1; ++link) {
    const Vec3 place = top - Vec3{0, kLink * toFloat(link)};
    const auto index = static_cast<std::uint32_t>(scene.bodies.size());
    const bool isLoad = link > kLinks;
    add(scene, {.type = link == 0 ? BodyType::Static : BodyType::Dynamic,
                .position = place,
                .linearVelocity = {isLoad ? 2.0F : 0.0F, 0},
                .mass = isLoad ? 2000.0F : 5.0F,
                .colliders = {{.shape = block(dimension, {0.03F, kLink / 2, 0.03F})}}});
    if (link > 0) scene.hinges.push_back({index - 1, index, place + Vec3{0, kLink / 2}});
  }
  return scene;
}

Scene freeFall(Dimension dimension, int boxes) {
  Scene scene{.warmUp = 2, .frames = 120};
  for (const BodyDesc& body : scenes::pile(dimension, boxes)) {
    if (body.type == BodyType::Dynamic) add(scene, body);
  }
  return scene;
}

// From all round the settled pile, at where its boxes began.
Scene rays(Dimension dimension, int boxes) {
  Scene scene = pileOf(dimension, boxes);
  scene.warmUp = 240;
  scene.frames = 200;
  std::mt19937 random(1);
  const auto share = [&random] { return static_cast<float>(random() % 1000) / 1000; };
  for (int ray = 0; ray < 1000; ++ray) {
    Vec3 aim = scene.bodies[1 + random() % (scene.bodies.size() - 1)].position;
    aim.y /= 2.4F;
    const Vec3 away{2 * share() - 1, share() + 0.1F,
                    dimension == Dimension::Three ? 2 * share() - 1 : 0};
    scene.rays.push_back({aim + normalized(away) * 80, -normalized(away), 160});
  }
  return scene;
}

std::span<const SceneEntry> allScenes() { return kScenes; }

}  // namespace keel::bench
