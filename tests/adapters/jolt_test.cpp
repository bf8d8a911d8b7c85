// Each of Jolt's behaviours that the adapter hides, seen through a world.
#include "keel/jolt.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <typeinfo>
#include <vector>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class Jolt : public WorldTest {
 protected:
  std::unique_ptr<SolverAdapter> makeAdapter() override { return makeJoltAdapter(); }

  // A level mesh of square cells, with no vertex shared between triangles.
  static TriangleMesh soup(int cellsAlong, int cellsAcross, float cell) {
    TriangleMesh mesh;
    for (int i = 0; i < cellsAlong * cellsAcross; ++i) {
      const int column = i % cellsAlong - cellsAlong / 2;
      const int row = i / cellsAlong - cellsAcross / 2;
      const Vec3 corner = Vec3{static_cast<float>(column), 0, static_cast<float>(row)} * cell;
      for (const Vec3 to : {Vec3{}, {0, 0, 1}, {1, 0, 1}, Vec3{}, {1, 0, 1}, {1, 0, 0}}) {
        mesh.indices.push_back(static_cast<std::uint32_t>(mesh.vertices.size()));
        mesh.vertices.push_back(corner + to * cell);
      }
    }
    return mesh;
  }

  static Sketch bullet(Vec3 position, Vec3 velocity) {
    return ball(position, 0.05F).moving(velocity).weightless().with(&BodyDesc::ccd, CcdMode::Swept);
  }

  // Two crates of one body, side by side.
  static Sketch twins(Vec3 position) {
    return crate(position).plus({.shape = box(0.5F, 0.5F), .offset = {{1, 0, 0}}});
  }
};

INSTANTIATE_TEST_SUITE_P(, Jolt,
                         testing::Values(Solver{makeJoltAdapter, Dimension::Three, "jolt_3d"}),
                         testing::PrintToStringParamName());

TEST_P(Jolt, TheAdapterHasTypeInformation) {
  const SolverAdapter& adapter = world->adapter();
  EXPECT_THAT(typeid(adapter).name(), testing::HasSubstr("JoltAdapter"));
  EXPECT_THAT(std::string(adapter.version()), testing::StartsWith("5."));
}

// Bodies

TEST_P(Jolt, ASmallInertiaIsKept) {
  open(kWeightless);
  const RigidBody die = add(dynamic(box(0.03F, 0.03F)).with(&BodyDesc::mass, 2e-4F));
  die.applyTorqueZ(die.inertia().m[2][2] / kDt);
  step();
  EXPECT_NEAR(die.angularVelocityZ(), 1, kRounding);
}

TEST_P(Jolt, DampingDividesAtEveryLengthOfStep) {
  open(kWeightless);
  const RigidBody body = add(ball().moving({90, 0, 0}).with(&BodyDesc::linearDamping, 4));
  step(1, 0.5F);
  step(1, 0.25F);
  EXPECT_NEAR(body.linearVelocity().x, 90.0F / 3 / 2, kRounding);
}

TEST_P(Jolt, AHugeForceReachesTheSpeedLimit) {
  open(kWeightless);
  const RigidBody mote = add(ball().with(&BodyDesc::mass, 1e-9F));
  mote.applyForce({1e17F, 0, 0});
  mote.applyTorqueZ(1e17F);
  step();
  EXPECT_NEAR(mote.linearVelocity().x, capabilities().limits.maxSpeed, 1);
  EXPECT_NEAR(mote.angularVelocityZ(), capabilities().limits.maxAngularSpeed, 1);
  diagnostics.clear();  // the world may warn of the limit
}

TEST_P(Jolt, ABodyWithEveryAxisLockedHoldsALoadAndReportsIt) {
  const AxisLocks all{true, true, true};
  const RigidBody post =
      add(crate().with(&BodyDesc::lockTranslation, all).with(&BodyDesc::lockRotation, all));
  const RigidBody load = add(crate({0.3F, 1.5F, 0.3F}));
  run(1);
  EXPECT_EQ(post.pose(), Pose{});
  EXPECT_NEAR(load.position().y, 1, 0.01F);
  EXPECT_EQ(log.starts.size(), 1U);
}

TEST_P(Jolt, AKinematicMeshLiftsAtACrawl) {
  add(fixed(soup(4, 4, 1)).as(BodyType::KinematicVelocity).moving({0, 0.01F, 0}));
  const RigidBody load = add(crate({0, 0.5F, 0}));
  run(5);
  EXPECT_NEAR(load.position().y, 0.55F, 0.006F);
}

TEST_P(Jolt, AKinematicBodyHasNoSpeedLimit) {
  const RigidBody body = add(crate().as(BodyType::KinematicVelocity).moving({6000, 0, 0}));
  step();
  EXPECT_NEAR(body.position().x, 100, kRounding);
}

// Sleep

TEST_P(Jolt, OnlyTheTwoSpeedsDecideSleepOnceBothAreRaised) {
  open({.gravity = kNoGravity, .sleeping = {.linearThreshold = 0.2F, .angularThreshold = 1.0F}});
  const RigidBody drifting = add(ball({0, 0, 0}).moving({0.19F, 0, 0}));
  const RigidBody faster = add(ball({0, 5, 0}).moving({0.21F, 0, 0}));
  const RigidBody large = add(ball({0, 20, 0}, 5).spinning(0.9F));
  const RigidBody small = add(ball({0, 40, 0}, 0.02F).spinning(1.1F));
  run(1);
  EXPECT_TRUE(drifting.sleeping());
  EXPECT_FALSE(faster.sleeping());
  EXPECT_TRUE(large.sleeping());
  EXPECT_FALSE(small.sleeping());
}

TEST_P(Jolt, AStackOfTenFallsAsleepWithinAFewMillimetres) {
  add(ground());
  std::vector<RigidBody> stack;
  stack.reserve(10);
  for (int i = 0; i < 10; ++i) stack.push_back(add(crate({0, 0.6F + static_cast<float>(i), 0})));
  run(5);
  EXPECT_TRUE(stack.back().sleeping());
  EXPECT_NEAR(stack.front().position().y, 0.5F, 0.006F);
  EXPECT_EQ(log.openContacts(), 10U);
}

TEST_P(Jolt, EachBodySinksByItsOwnSizeAndItsContactSaysHowFar) {
  open({.sleeping = {.enabled = false}});
  add(ground());
  const std::array<float, 4> sizes{0.04F, 0.25F, 1, 4};
  std::vector<RigidBody> boxes;
  boxes.reserve(sizes.size());
  for (const float size : sizes)
    boxes.push_back(add(dynamic(box(size / 2, size / 2), {5 * size, 0.4F * size, 0})));
  world->collectStayEvents(true);
  run(2);
  log.clear();
  step();
  ASSERT_EQ(log.stays.size(), sizes.size());

  // Each began a tenth of its size deep. It ends between 0.6% and 0.8% of its size deep, counting
  // no size above 1 m, or 0.5 mm deep if that is more.
  constexpr float kTilt = 2e-4F;  // the corners do not come out quite together
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const float depth = sizes[i] / 2 - boxes[i].position().y;
    const float scale = std::min(sizes[i], 1.0F);
    EXPECT_LE(depth, std::max(0.008F * scale, 0.0005F) + kTilt) << sizes[i];
    EXPECT_GE(depth, 0.006F * scale - kTilt) << sizes[i];
    EXPECT_NEAR(-log.stays[i].contact.separation, depth, 0.001F * scale + kTilt) << sizes[i];
  }
}

TEST_P(Jolt, ABulletMovesItsTargetWheneverItArrivesAndEndsNoContact) {
  for (int wait = 26; wait < 36; ++wait) {
    SCOPED_TRACE(wait);  // the target falls asleep within this range
    open();
    add(ground());
    const RigidBody target = add(crate({0, 0.5F, 0}).with(&BodyDesc::mass, 100.0F));
    step(wait);
    add(bullet({-1.5F, 0.5F, 0}, {120, 0, 0}));
    step();
    EXPECT_NEAR(target.linearVelocity().x, 120.0F / 101, 0.05F);
    EXPECT_THAT(log.ends, testing::IsEmpty());
  }
}

// Contacts

TEST_P(Jolt, AnImpactIsWholeFromAnyGap) {
  for (int millimetres = 0; millimetres < 90; millimetres += 3) {
    SCOPED_TRACE(millimetres);
    open(kWeightless);
    add(wall(1));
    const float x = -static_cast<float>(millimetres) / 1000;
    add(crate({x, 0, 0}).with(&BodyDesc::mass, 2.0F).moving({5, 0, 0}));
    runUntilStart();
    EXPECT_NEAR(length(log.starts.front().totalImpulse), 10, 0.1F);
  }
}

TEST_P(Jolt, AGlancingSweptHitHasItsImpulse) {
  add(wall(1).frictionless());
  add(bullet({}, {100, 100, 0}).frictionless());
  step();
  ASSERT_EQ(log.starts.size(), 1U);
  EXPECT_NEAR(length(log.starts.front().totalImpulse), 100, 2);
}

TEST_P(Jolt, ANeighbourWithinJoltsMarginDoesNotTouch) {
  open(kWeightless);
  add(crate());
  add(crate({1.015F, 0, 0}));
  step(5);
  EXPECT_THAT(log.starts, testing::IsEmpty());
}

TEST_P(Jolt, CoplanarCollidersEachTouchAndShareTheImpact) {
  open(kWeightless);
  add(ground());
  add(twins({0, 1, 0}).moving({0, -5, 0}));
  runUntilStart();
  ASSERT_EQ(log.starts.size(), 2U);
  EXPECT_NEAR(length(log.starts[0].totalImpulse + log.starts[1].totalImpulse), 5, 0.1F);
}

TEST_P(Jolt, AStayCarriesTheWeightAboveIt) {
  world->collectStayEvents(true);
  add(ground());
  for (int i = 0; i < 5; ++i) add(crate({0, 0.5F + static_cast<float>(i), 0}).sleepless());
  run(2);
  log.clear();
  step();
  ASSERT_EQ(log.stays.size(), 5U);
  EXPECT_NEAR(log.stays.front().totalImpulse.y, 5 * kG * kDt, 0.02F);
  EXPECT_NEAR(log.stays.back().totalImpulse.y, kG * kDt, 0.01F);
}

TEST_P(Jolt, ASweepThatPassesAOneWayDeckStopsAtWhatIsBehindIt) {
  add(fixed(box(5, 0.05F), {0, 1, 0}).with(&ColliderDesc::oneWay, Vec3{0, 1, 0}));
  add(fixed(box(5, 0.05F), {0, 2, 0}));
  const RigidBody shot = add(bullet({}, {0, 200, 0}));
  step(2);
  EXPECT_NEAR(shot.position().y, 1.9F, slop(0.2F));
}

TEST_P(Jolt, ARebuiltBodyDoesNotInheritItsOldContacts) {
  add(ground());
  const RigidBody body = add(twins({0, 0.5F, 0}).sleepless());
  run(1);
  body.setEnabled(false);
  colliderOf(body, 0).setShape(box(0.5F, 0.25F));
  colliderOf(body, 1).setShape(box(0.5F, 0.25F));
  body.setEnabled(true);
  run(1);
  EXPECT_NEAR(body.position().y, 0.25F, 0.01F);
}

TEST_P(Jolt, SlidingOverAMeshMeetsNoEdges) {
  for (const Shape& shape : {round(0.25F), box(0.25F, 0.25F), Shape(Cylinder{0.25F, 0.25F})}) {
    SCOPED_TRACE(toString(shape.type()));
    open();
    add(fixed(soup(100, 8, 0.5F)).frictionless());
    const RigidBody body = add(dynamic(shape, {-20, 0.25F, 0.1F}).frictionless().moving({8, 0, 0}));
    float highest = 0;
    for (int i = 0; i < 240; ++i) {
      step();
      highest = std::max(highest, body.position().y);
    }
    EXPECT_LT(highest, 0.252F);
    EXPECT_THAT(body.linearVelocity(), isNear({8, 0, 0}, 0.02F));
    EXPECT_EQ(log.starts.size(), 1U);
    EXPECT_THAT(log.ends, testing::IsEmpty());
  }
}

TEST_P(Jolt, ABallRollsStraightAlongTheEdgesOfAMesh) {
  add(fixed(soup(50, 4, 1)));
  const RigidBody roller = add(ball({-10, 0.25F, 0}, 0.25F).moving({5, 0, 0}).spinning(-20));
  run(4);
  EXPECT_THAT(roller.position(), isNear({10, 0.25F, 0}, 0.01F));
}

TEST_P(Jolt, AHullOfManyCornersRestsOnItsFace) {
  ConvexHull drum;
  for (int i = 0; i < 200; ++i) {
    const float turn = 2 * kPi * static_cast<float>(i) / 200;
    for (const float y : {-0.25F, 0.25F})
      drum.points.push_back({std::cos(turn), y, std::sin(turn)});
  }
  add(ground());
  const RigidBody body = add(dynamic(drum, {0, 1, 0}));
  runUntilAsleep(body);
  EXPECT_NEAR(body.position().y, 0.25F, 0.006F);
}

// Growth

TEST_P(Jolt, ManyBodiesLandOnAFineMeshAtOnce) {
  add(fixed(soup(100, 100, 0.2F)));
  std::vector<RigidBody> bodies;
  for (int i = 0; i < 25; ++i) {
    const int row = i / 5;
    bodies.push_back(
        add(twins({3 * static_cast<float>(i % 5) - 7, 0.6F, 2 * static_cast<float>(row) - 5})));
  }
  step(20);
  for (const RigidBody body : bodies) EXPECT_NEAR(body.position().y, 0.5F, 0.01F);
  EXPECT_EQ(log.openContacts(), 50U);
}

// Otherwise the order of the broad phase would decide, which a rollback changes.
TEST_P(Jolt, ABulletThatMeetsTwoBodiesAtOnceHitsTheSameOneWhicheverIsFoundFirst) {
  for (const std::size_t variant : {0U, 1U, 2U, 3U}) {
    open(kWeightless);
    const Sketch slab = variant < 2 ? wall(1) : wall(1).with(&ColliderDesc::oneWay, Vec3{-1, 0});
    const RigidBody walls[] = {add(slab), add(slab)};
    world->addCollider(walls[variant % 2], {.shape = round(1), .offset = {{-2, 4}}});
    add(ball({}, 0.125F).moving({96, 0}).with(&BodyDesc::ccd, CcdMode::Swept));
    step(1, 1.0F / 64);
    ASSERT_EQ(log.starts.size(), 1U);
    EXPECT_EQ(log.starts[0].a.body, walls[0].id());
  }
}

}  // namespace
}  // namespace keel::conformance
