// The Jolt adapter's saved state, through the seam.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <random>
#include <span>
#include <utility>
#include <vector>

#include "jolt_scene.hpp"

namespace keel::jolt_scene {
namespace {

using Bytes = std::vector<std::byte>;

SolverBody dynamicAt(Vec3 at) { return {.type = BodyType::Dynamic, .pose = {at}}; }

Bytes save(const Scene& scene) {
  Bytes bytes;
  scene.jolt->stateAccess()->saveState(bytes);
  return bytes;
}

Result<> load(Scene& scene, std::span<const std::byte> bytes) {
  Result<> checked = scene.jolt->stateAccess()->checkState(bytes);
  if (checked) scene.jolt->stateAccess()->restoreState(bytes);
  return checked;
}

void addJoints(Scene& scene) {
  float x = 0;
  for (const JointType type :
       {JointType::Fixed, JointType::Hinge, JointType::Slider, JointType::Rope, JointType::Spring,
        JointType::Spherical, JointType::Hinge}) {
    x += 4;
    SolverBody load = dynamicAt({x, 5, -9});
    load.lockRotation.x = x > 24;
    SolverJoint joint{.type = type,
                      .bodyB = scene.add(load, {{kCrate}}),
                      .frameA = {{x + 1, 5, -9}},
                      .frameB = {{1, 0, 0}},
                      .length = 0.1F,
                      .stiffness = 40,
                      .damping = 1};
    if (type == JointType::Hinge || type == JointType::Slider) joint.motor = {1, 20};
    if (type == JointType::Spherical) joint.coneHalfAngle = 0.2F;
    if (joint.motor || joint.coneHalfAngle) joint.limits = {-0.1F, 0.2F};
    scene.join(joint);
  }
}

// Adds one of everything that a state holds. Returns a body that rests on the floor.
BodyId addPlayground(Scene& scene) {
  scene.fixed({Box{{50, 1, 50}}}, {0, -1, 0});
  scene.fixed({TriangleMesh{{{-2, 0, -2}, {-2, 0, 2}, {2, 0, 2}, {2, 0, -2}}, {0, 1, 2, 0, 2, 3}}},
              {-9, 1, 0});
  scene.add(dynamicAt({-9.5F, 1.5F, 0}), {{kCrate}, {kCrate}, {Sphere{0.5F}}});
  scene.add(
      {.type = BodyType::KinematicVelocity, .pose = {{0, 0.5F, 6}}, .linearVelocity = {0, 0, 1}},
      {{kCrate}});
  scene.add(dynamicAt({0, 0.5F, 7.1F}), {{kCrate}});

  SolverBody sleeper = dynamicAt({0, 0.5F, 0});
  sleeper.sleeping = true;
  scene.add(sleeper, {{kCrate}});
  SolverBody bullet = dynamicAt({0, 0.6F, -39.3F});
  bullet.linearVelocity = {0, 0, 120};
  bullet.gravityScale = 0;
  bullet.ccd = CcdMode::Swept;
  scene.add(bullet, {{Sphere{0.1F}}});
  sleeper.pose.position.x = 3;
  scene.add(sleeper, {{kCrate}});

  addJoints(scene);
  return scene.add(dynamicAt({9, 0.5F, 0}), {{kCrate}});
}

void advance(Scene& scene, int steps) {
  StepOutput ignored;
  for (int i = 0; i < steps; ++i)
    EXPECT_TRUE(scene.jolt->step(i % 3 == 0 ? kDt / 2 : kDt, ignored));
}

auto play(Scene& scene, int steps) {
  std::vector<std::vector<std::vector<float>>> results;
  results.reserve(static_cast<std::size_t>(steps));
  for (int i = 0; i < steps; ++i) results.push_back(scene.step(i % 3 == 0 ? kDt / 2 : kDt));
  return results;
}

TEST(JoltState, GoesOnBitForBitInPlaceAndAfterAnyOtherHistory) {
  for (const int steps : {0, 1, 23, 24, 25, 90}) {
    SCOPED_TRACE(steps);
    Scene original;
    const BodyId resting = addPlayground(original);
    for (int i = 0; i < 50; ++i) {
      original.add(dynamicAt({real(i % 5), 0.5F + real(i / 25), 20 + real(i / 5 % 5)}), {{kCrate}});
    }
    advance(original, steps);
    original.jolt->bodyAccess().setSleeping(resting, false);
    original.jolt->bodyAccess().applyForce(resting, {90, 0, 0}, {0, 9, 0});
    original.jolt->tuningAccess()->setColliderFilter(ColliderId::fromBits(1 << kSlotBits), false,
                                                     {});
    original.jolt->jointAccess()->setMotor(JointId::fromBits(2 << kSlotBits | 1),
                                           SolverMotor{-1, 20});

    const Bytes bytes = save(original);
    const auto future = play(original, 10);
    Scene other(2);
    other.copyBackwards(original);
    for (Scene* scene : {&original, &other}) {
      const Result<> loaded = load(*scene, bytes);
      ASSERT_TRUE(loaded) << loaded.error().message;
      EXPECT_TRUE(save(*scene) == bytes);
      EXPECT_TRUE(play(*scene, 10) == future);
    }
  }
}

TEST(JoltState, ASleeperIsSavedAndRestoredWhereItLiesHoweverItGotThere) {
  Scene scene;
  SolverBody lying = dynamicAt({});
  lying.sleeping = true;
  const BodyId sleeper = scene.add(lying, {{kCrate}});
  SolverBodyAccess& access = scene.jolt->bodyAccess();
  std::vector<std::pair<Bytes, Pose>> saves;
  const auto keep = [&] { saves.emplace_back(save(scene), access.readBody(sleeper).motion.pose); };

  keep();
  access.setPose(sleeper, {{1, 2, 3}});
  keep();
  scene.jolt->tuningAccess()->setMassProperties(sleeper, {1, {0.25F, 0, 0}, {1, 1, 1}});
  keep();
  access.setSleeping(sleeper, false);
  advance(scene, 3);
  access.setSleeping(sleeper, true);
  keep();

  for (const std::size_t index : {2U, 3U, 1U, 0U, 1U}) {
    const Vec3 center{index < 2 ? 0 : 0.25F, 0, 0};
    scene.jolt->tuningAccess()->setMassProperties(sleeper, {1, center, {1, 1, 1}});
    ASSERT_TRUE(load(scene, saves[index].first));
    EXPECT_EQ(access.readBody(sleeper).motion.pose, saves[index].second);
  }
}

TEST(JoltState, AnAdapterThatHasNeverSteppedMakesRoomForTheContacts) {
  Scene original;
  Scene fresh;
  for (Scene* scene : {&original, &fresh}) {
    for (int i = 0; i < 60; ++i) scene->add(dynamicAt({real(i) / 200, 0, 0}), {{Sphere{0.5F}}});
  }
  advance(original, 1);
  ASSERT_TRUE(load(fresh, save(original)));
  EXPECT_TRUE(fresh.step() == original.step());
  EXPECT_GT(fresh.touching, 1000U);
}

// Jolt makes contacts across 2 cm, and the bounds of these two are that far apart as seen from one,
// and a rounding error further as seen from the other.
TEST(JoltState, TheOrderInWhichBodiesWokeDecidesNothing) {
  const auto stateAfterWaking = [](float x, bool leftFirst) {
    Scene scene;
    const Shape chip = Box{{1.0F / 256, 0.5F, 0.5F}};
    const BodyId left = scene.add(dynamicAt({-0.02F, 0, 0}), {{chip}});
    const BodyId right = scene.add(dynamicAt({x, 0, 0}), {{chip}});
    scene.jolt->bodyAccess().setSleeping(leftFirst ? right : left, true);
    scene.jolt->bodyAccess().setSleeping(leftFirst ? right : left, false);
    scene.step();
    return save(scene);
  };
  float x = 1.0F / 128;
  for (int i = 0; i < 4; ++i, x = std::nextafter(x, 1.0F)) {
    EXPECT_TRUE(stateAfterWaking(x, true) == stateAfterWaking(x, false)) << i;
  }
}

TEST(JoltState, StaticBodiesTakeNoRoomAndAGrownBufferIsKept) {
  Scene scene;
  addPlayground(scene);
  scene.step();
  const std::size_t size = save(scene).size();

  Scene crowded;
  addPlayground(crowded);
  for (int i = 0; i < 500; ++i) crowded.fixed({kCrate}, {real(i), -50, 0});
  crowded.step();
  Bytes bytes = save(crowded);
  EXPECT_EQ(bytes.size(), size);

  const std::byte* buffer = bytes.data();
  crowded.jolt->stateAccess()->saveState(bytes);
  EXPECT_EQ(bytes.data(), buffer);
}

TEST(JoltState, TheWrongLengthFormatOrWorldIsRefusedAndChangesNothing) {
  Scene scene;
  addPlayground(scene);
  advance(scene, 24);
  Bytes bytes = save(scene);
  const auto refusal = [&scene](std::span<const std::byte> offered) {
    const Result<> loaded = load(scene, offered);
    return loaded ? std::nullopt : std::optional(loaded.error().code);
  };
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    ASSERT_EQ(refusal(std::span(bytes).first(size)), ErrorCode::CorruptData) << size;
  }
  Bytes changed = bytes;
  changed.emplace_back();
  EXPECT_EQ(refusal(changed), ErrorCode::CorruptData);
  changed.front() = std::byte{200};
  EXPECT_EQ(refusal(changed), ErrorCode::Incompatible);
  EXPECT_TRUE(save(scene) == bytes);

  scene.add(dynamicAt({0, 50, 0}), {{kCrate}});
  EXPECT_EQ(refusal(bytes), ErrorCode::CorruptData);
}

TEST(JoltState, FormatOneLosesNothingButTheImpulsesOfBoundedJoints) {
  Scene scene;
  addPlayground(scene);
  advance(scene, 24);
  const Bytes present = save(scene);
  Bytes old = present;
  old.front() = std::byte{1};
  ASSERT_TRUE(load(scene, old));

  const Bytes migrated = save(scene);
  ASSERT_EQ(migrated.size(), present.size());
  std::size_t cleared = 0;
  for (std::size_t at = 0; at < present.size(); ++at) {
    if (migrated[at] == present[at]) continue;
    EXPECT_EQ(migrated[at], std::byte{}) << at;
    ++cleared;
  }
  constexpr std::size_t kBoundedJoints = 5;
  EXPECT_GT(cleared, 0U);
  EXPECT_LE(cleared, kBoundedJoints * 9 * sizeof(float));
}

// Counts and ids, then floats: 1e7, -1e12, 1e19, the greatest, infinity and NaN.
constexpr std::array<std::uint32_t, 10> kWords{
    0, 1, 3, 0xFFFFFFFF, 0x4B189680, 0xD368D4A5, 0x5F0AC723, 0x7F7FFFFF, 0x7F800000, 0x7FC00000};

// Returns whether the bytes were accepted.
bool expectSafeIfAccepted(Scene& scene, const Bytes& bytes) {
  if (!load(scene, bytes)) return false;
  EXPECT_TRUE(save(scene) == bytes || bytes.front() == std::byte{1});  // format 1 is migrated
  StepOutput output;
  EXPECT_TRUE(scene.jolt->step(kDt, output) && scene.jolt->step(kDt, output));
  float sum = 0;  // one infinity or NaN spoils it
  for (const auto& [id, pose, linear, angular, sleeping] : output.moved) {
    for (const Vec3 v : {pose.position, linear, angular}) sum += v.x + v.y + v.z;
    sum += pose.rotation.w;
  }
  EXPECT_TRUE(std::isfinite(sum));
  return true;
}

TEST(JoltState, WhateverDamageIsAcceptedRestoresAndStepsSafely) {
  Scene scene;
  addPlayground(scene);
  advance(scene, 24);
  const Bytes sound = save(scene);

  int accepted = 0;
  int refused = 0;
  for (std::size_t at = 0; at + 4 <= sound.size() && !HasFailure(); ++at) {
    SCOPED_TRACE(at);
    const auto offer = [&](const Bytes& bytes) {
      ++(expectSafeIfAccepted(scene, bytes) ? accepted : refused);
    };
    Bytes bytes = sound;
    bytes[at] ^= static_cast<std::byte>(1 << (at / 4 + at) % 8);
    offer(bytes);
    for (const std::uint32_t word : kWords) {
      bytes = sound;
      std::memcpy(&bytes[at], &word, sizeof(word));
      offer(bytes);
    }
  }
  EXPECT_GT(accepted, 1000);
  EXPECT_GT(refused, 1000);
}

TEST(JoltState, DamageThatPilesUpIsStillSafe) {
  Scene scene;
  addPlayground(scene);
  advance(scene, 24);
  const Bytes sound = save(scene);
  for (std::uint32_t seed = 1; seed <= 40 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    Bytes kept = sound;
    for (int i = 0; i < 3000; ++i) {
      Bytes bytes = kept;
      const auto word =
          i % 2 == 0 ? kWords[random() % kWords.size()] : static_cast<std::uint32_t>(random());
      std::memcpy(&bytes[random() % (bytes.size() - 3)], &word, sizeof(word));
      if (scene.jolt->stateAccess()->checkState(bytes)) kept = bytes;
    }
    EXPECT_TRUE(kept != sound && expectSafeIfAccepted(scene, kept));
    advance(scene, 10);
  }
}

}  // namespace
}  // namespace keel::jolt_scene
