// Water, against Archimedes.
#include <cmath>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class WaterTest : public WorldTest {
 protected:
  /// Its surface is at y = 0.
  static FieldDesc sea(const WaterField& water = {}) {
    return {.law = water, .volume = FieldVolume{box(200, 100), {{0, -100}}}};
  }

  static Sketch solid(const Shape& shape, float density, Vec3 position = {}) {
    return dynamic(shape, position).derivingMass().with(&ColliderDesc::density, density);
  }

  static std::vector<Shape> everySolid(float size) {
    const std::vector<Vec3> corners{{-size, 0}, {size, 0}, {0, size}};
    std::vector<Shape> shapes{round(size), box(size, size / 3), Capsule{size / 2, size}};
    if (planar()) {
      shapes.emplace_back(Polygon{corners});
    } else {
      shapes.insert(shapes.end(), {Cylinder{size, size / 3}, Cone{size, size / 2},
                                   ConvexHull{{corners[0], corners[1], corners[2], {0, 0, size}}}});
    }
    return shapes;
  }

  bool sleepsWithin(RigidBody body, float seconds, float dt = kDt) {
    for (float left = seconds; left > 0 && !body.sleeping(); left -= dt) step(1, dt);
    return body.sleeping();
  }
};

KEEL_SUITE_ON(Water, WaterTest);

TEST_P(Water, ARaftRightsItselfFloatsAQuarterUnderAndSleeps) {
  for (const float dt : {1.0F / 30, kDt, 1.0F / 240}) {
    for (const float size : {0.1F, 1.0F, 10.0F}) {
      SCOPED_TRACE(testing::Message() << dt << ' ' << size);
      open();
      addField(sea());
      const RigidBody raft = add(
          solid(box(size, size / 5), 250, {0, size}).with(&BodyDesc::rotation, Quat::fromAngle(1)));
      ASSERT_TRUE(sleepsWithin(raft, 10 + 20 * std::sqrt(size), dt));
      EXPECT_NEAR(raft.immersion().depth, size / 10, size / 500);
      EXPECT_NEAR(raft.position().y, size / 10, size / 500);
      EXPECT_NEAR(std::abs((raft.rotation() * Vec3{0, 1}).y), 1, 1e-4F);
    }
  }
}

TEST_P(Water, WhereWatersOverlapTheNewestActs) {
  for (const Shape& shape : everySolid(0.5F)) {
    for (const float angle : {0.0F, 0.4F}) {
      SCOPED_TRACE(testing::Message() << toString(shape.type()) << ' ' << angle);
      open();
      addField(sea());
      const Quat turn = planar() ? Quat{} : Quat::fromAxisAngle({0, 1, 0}, angle);
      for (const Vec3 middle : {Vec3{0, -20}, Vec3{20.1F, -20}, Vec3{-19.8F, -20.2F}})
        addField({.law = WaterField{}, .volume = FieldVolume{box(20, 20), {middle, turn}}});
      const RigidBody body = add(solid(shape, 400));
      run(8);
      EXPECT_NEAR(body.immersion().fraction, 0.4F, 0.01F);
    }
  }
  open();
  addField(sea());
  addField({.law = WaterField{.current = {2, 0}}, .volume = FieldVolume{box(100, 2), {{0, -2}}}});
  const RigidBody raft = add(solid(box(1, 0.2F), 400));
  run(15);
  EXPECT_NEAR(raft.linearVelocity().x, 2, 0.1F);
}

TEST_P(Water, EverySolidDisplacesItsOwnWeight) {
  for (const Shape& shape : everySolid(0.5F)) {
    for (const float density : {50.0F, 500.0F, 900.0F}) {
      SCOPED_TRACE(testing::Message() << toString(shape.type()) << ' ' << density);
      open();
      addField(sea());
      const RigidBody body =
          add(solid(shape, density, {0, 1}).with(&BodyDesc::rotation, Quat::fromAngle(0.3F)));
      ASSERT_TRUE(sleepsWithin(body, 60));
      const Immersion wet = body.immersion();
      EXPECT_NEAR(wet.fraction, density / 1000, density / 50'000);
      EXPECT_NEAR(wet.center.x, body.centerOfMass().x, 0.005F);
    }
  }
}

TEST_P(Water, ABallsWetPartIsItsCap) {
  addField(sea());
  const RigidBody body = add(ball({}, 1));
  for (const float depth : {0.2F, 0.5F, 1.0F, 1.5F, 2.5F}) {
    body.teleport({0, 1 - depth});
    const float cap = std::min(depth, 2.0F);
    const float angle = std::acos(1 - cap);
    const float expected =
        planar() ? (angle - std::sin(angle) * std::cos(angle)) / kPi : cap * cap * (3 - cap) / 4;
    EXPECT_NEAR(body.immersion().fraction, expected, 0.01F) << depth;
    EXPECT_NEAR(body.immersion().depth, depth, kRounding);
  }
  body.teleport({0, 1.01F});
  EXPECT_EQ(body.immersion(), Immersion{});
}

TEST_P(Water, ACrateOfTheDefaultDensityBobsUpAndStaysOnTheSurface) {
  for (const float dt : {1.0F / 30, kDt, 1.0F / 240}) {
    for (const float half : {0.05F, 0.5F, 2.0F}) {
      for (const float tilt : {0.0F, 0.4F}) {
        SCOPED_TRACE(testing::Message() << dt << ' ' << half << ' ' << tilt);
        open();
        addField(sea());
        const RigidBody body = add(dynamic(box(half, half), {0, -10 * half})
                                       .derivingMass()
                                       .with(&BodyDesc::rotation, Quat::fromAngle(tilt)));
        float highest = 0;
        for (float left = 20; left > 0 && !body.sleeping(); left -= dt) {
          step(1, dt);
          highest = std::max(highest, body.position().y);
        }
        EXPECT_LT(highest, 2 * half + 0.02F);
        EXPECT_TRUE(body.sleeping());
        EXPECT_NEAR(body.position().y, half, half / 100);
      }
    }
  }
}

TEST_P(Water, ARaftSinksByTheWeightOfItsLoadAndIsNotThrownWhenThatGoes) {
  const float area = planar() ? 2 : 4;
  for (const float density : {1.0F, 30.0F, 300.0F}) {
    for (const float dt : {1.0F / 30, kDt, 1.0F / 144}) {
      SCOPED_TRACE(testing::Message() << density << ' ' << dt);
      open();
      addField(sea());
      const RigidBody raft = add(solid(box(1, 0.15F), density, {0, 0.15F}));
      const RigidBody load = add(dynamic(box(0.2F, 0.1F), {0, 0.42F}).with(&BodyDesc::mass, 80));
      ASSERT_TRUE(sleepsWithin(raft, 20, dt));
      const float draught = (raft.mass() + 80) / (1000 * area);
      EXPECT_NEAR(raft.immersion().depth, draught, draught / 20);

      world->removeBody(load);
      for (int done = 0; done < 60; ++done) {
        step(1, dt);
        ASSERT_LT(raft.position().y, 0.2F);
      }
    }
  }
}

TEST_P(Water, ARaftBearsACharacterAndTiltsTowardsIt) {
  const float area = planar() ? 4 : 16;
  for (const float density : {1.0F, 400.0F}) {
    for (const int subSteps : {1, 3}) {
      SCOPED_TRACE(testing::Message() << density << ' ' << subSteps);
      open({.subSteps = subSteps});
      addField(sea());
      const RigidBody raft = add(solid(box(2, 0.2F), density, {0, 0.2F - density / 2500}));
      const Character sailor = *world->addCharacter({.position = {0.5F, 0.5F}, .mass = 80});
      for (int done = 0; done < 600; ++done) {
        sailor.moveAndSlide({0, -1}, kDt);
        step();
      }
      EXPECT_TRUE(sailor.grounded());
      const float displaced = raft.immersion().fraction * area * 0.4F * 1000;
      EXPECT_NEAR(displaced - raft.mass(), 80, 4);
      EXPECT_NEAR((raft.immersion().center.x - raft.position().x) * displaced,
                  (sailor.position().x - raft.position().x) * 80, 4);
    }
  }
}

TEST_P(Water, ATetheredBuoyPullsWithAllItsLift) {
  for (const float density : {1.0F, 200.0F}) {
    open();
    addField(sea());
    const RigidBody buoy = add(solid(box(0.5F, 0.5F), density, {0, -3}));
    const Joint rope =
        join({.bodyA = buoy, .kind = RopeJoint{2}, .anchorA = Vec3{0, -3}, .anchorB = Vec3{0, -5}});
    run(3);
    EXPECT_NEAR(length(rope.reaction().force), (1000 - density) * kG, 20 * kG) << density;
  }
}

TEST_P(Water, LiftActsOnEachColliderOfABody) {
  addField(sea());
  Sketch catamaran = solid(box(0.5F, 0.5F), 200, {0, 1});
  catamaran.colliders.push_back(catamaran.colliders[0]);
  catamaran.colliders[0].offset.position.x = -3;
  catamaran.colliders[1].offset.position.x = 3;
  catamaran.colliders[1].density = 600;
  catamaran.colliders.push_back({.shape = round(9), .sensor = true});
  catamaran.lockRotation.x = !planar();
  const RigidBody body = add(catamaran);
  ASSERT_TRUE(sleepsWithin(body, 60));
  EXPECT_NEAR((body.pose() * Vec3{-3, 0}).y, 0.3F, 0.01F);
  EXPECT_NEAR((body.pose() * Vec3{3, 0}).y, -0.1F, 0.01F);
}

TEST_P(Water, TwoPoolsSideBySideLiftAsOne) {
  for (const float x : {-50.0F, 50.0F})
    addField({.law = WaterField{}, .volume = FieldVolume{box(50, 5), {{x, -5}}}});
  const RigidBody raft = add(solid(box(1, 0.2F), 500, {0.3F, 0.3F}));
  ASSERT_TRUE(sleepsWithin(raft, 30));
  EXPECT_NEAR(raft.position().y, 0, 0.004F);
  EXPECT_EQ(log.splashes.size(), 2U);
}

TEST_P(Water, ACurrentCarriesAFloaterAndDragSlowsAStone) {
  addField(sea({.current = {2, 0}}));
  const RigidBody raft = add(solid(box(1, 0.2F), 500));
  const RigidBody stone = add(solid(round(0.2F), 2500, {-9, -1}).spinning(20));
  run(15);
  EXPECT_THAT(raft.linearVelocity(), isNear({2, 0}, 0.02F));
  EXPECT_NEAR(stone.linearVelocity().x, 2, 0.02F);
  EXPECT_NEAR(stone.linearVelocity().y, -2.5F, 1);
  EXPECT_LT(length(stone.angularVelocity()), 0.1F);
}

TEST_P(Water, WithNoDragItGivesExactlyItsLift) {
  addField({.law = WaterField{.linearDrag = 0, .angularDrag = 0}});
  const RigidBody stone = add(solid(round(0.5F), 2000));
  run(1);
  EXPECT_NEAR(stone.linearVelocity().y, -kG / 2, 0.01F);
}

TEST_P(Water, ASleeperFollowsTheSurfaceAndFallsWhenTheWaterGoes) {
  const ForceField water = addField(sea());
  const RigidBody raft = add(solid(box(1, 0.2F), 500));
  ASSERT_TRUE(sleepsWithin(raft, 30));
  FieldDesc tide = sea();
  tide.volume->pose.position.y += 1;
  water.update(tide);
  step();
  ASSERT_TRUE(sleepsWithin(raft, 30));
  EXPECT_NEAR(raft.position().y, 1, 0.004F);

  world->removeField(water);
  run(1);
  EXPECT_LT(raft.position().y, -3);
  EXPECT_THAT(log.surfacings.back(), testing::Eq(WaterExit{raft.id(), 0, water.id(), true}));
}

TEST_P(Water, ItFloatsAlikeInPixelsWithYDown) {
  open({.gravity = Vec3{0, 981}, .units = {.metersPerLength = 0.01F}});
  addField({.law = WaterField{}, .volume = FieldVolume{box(2000, 500), {{0, 500}}}});
  const RigidBody raft = add(solid(box(100, 20), planar() ? 0.025F : 0.00025F, {0, -50}));
  ASSERT_TRUE(sleepsWithin(raft, 30));
  EXPECT_NEAR(raft.position().y, -10, 0.2F);
  EXPECT_NEAR(raft.immersion().depth, 10, 0.2F);
}

TEST_P(Water, BodiesAndCharactersAreToldOfGoingInAndComingOut) {
  const ForceField water = addField(sea());
  add(fixed(box(1, 1), {-9, 0}));
  const RigidBody stone = add(solid(round(0.5F), 3000, {0, 5.5F}).with(&BodyDesc::userData, 7));
  int heard = 0;
  const Subscription splash = stone.on<WaterEnter>([&heard](const WaterEnter&) { ++heard; });
  run(2);
  ASSERT_EQ(log.splashes.size(), 1U);
  EXPECT_EQ(heard, 1);
  EXPECT_NEAR(log.splashes[0].velocity.y, -std::sqrt(10 * kG), 0.3F);
  EXPECT_THAT(log.splashes[0].point, isNear({}, 0.1F));
  world->removeBody(stone);
  step();
  EXPECT_THAT(log.surfacings, testing::ElementsAre(WaterExit{stone.id(), 7, water.id(), true}));

  log.clear();
  const Character diver = *world->addCharacter({.position = {5, 0.5F}});
  step();
  EXPECT_THAT(log.splashes, testing::IsEmpty());
  diver.moveAndSlide({0, -1.4F / kDt}, kDt, {.snapToGround = false});
  step(5);
  EXPECT_EQ(log.splashes.size(), 1U);
  EXPECT_NEAR(diver.immersion().depth, 0.9F, 0.03F);
  EXPECT_NEAR(diver.immersion().fraction, 0.5F, 0.02F);
  diver.teleport({5, 1});
  step();
  EXPECT_EQ(log.surfacings.size(), 1U);
}

TEST_P(Water, ALoadedRaftRollsBackExactlyFromBytes) {
  KEEL_NEEDS(Feature::ExactRestore);
  addField(sea());
  add(solid(box(1, 0.15F), 5, {0, 0.2F}));
  add(dynamic(box(0.2F, 0.1F), {0.3F, 0.5F}).with(&BodyDesc::mass, 80));
  step(30);
  const Snapshot saved = *Snapshot::fromBytes(world->createSnapshot()->toBytes());
  step(60);
  PhysicsWorld other = *tryCreate({});
  ASSERT_TRUE(other.restoreSnapshot(saved));
  for (int done = 0; done < 60; ++done) other.step(kDt);
  EXPECT_EQ(other.stateHash(), world->stateHash());
}

TEST_P(Water, SlowsABodyInTheStepThatAKickTakesItIn) {
  for (const float speed : {30.0F, 100.0F}) {
    open(kWeightless);
    addField(sea());
    const auto ballAt = [&](float x) {
      return add(solid(round(0.1F), 500, {x, 0.1F + speed * kDt / 2}));
    };
    const RigidBody thrown = ballAt(0);
    const RigidBody kicked = ballAt(2);
    const RigidBody pushed = ballAt(4);
    thrown.setLinearVelocity({0, -speed});
    kicked.applyImpulse({0, -speed * kicked.mass()});
    pushed.applyForce({0, -speed * pushed.mass() / kDt});
    step();
    const float slowed = thrown.linearVelocity().y;
    EXPECT_GT(slowed, -0.9F * speed);
    EXPECT_NEAR(kicked.linearVelocity().y, slowed, speed / 50);
    EXPECT_NEAR(pushed.linearVelocity().y, slowed, speed / 50);
  }
}

TEST_P(Water, BadValuesAreRefused) {
  const std::uint64_t before = world->stateHash();
  EXPECT_TRUE(invalid(world->addField(sea({.density = -1})), {"density"}));
  EXPECT_TRUE(invalid(world->addField(sea({.linearDrag = kNan})), {"linearDrag"}));
  EXPECT_TRUE(invalid(world->addField({.law = WaterField{}, .volume = FieldVolume{round(1)}}),
                      {"water must be in a"}));
  EXPECT_EQ(world->stateHash(), before);
}

}  // namespace
}  // namespace keel::conformance
