// One test for each behaviour of Box2D that its adapters work around.
#include "keel/box2d.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class Box2d : public WorldTest {};
INSTANTIATE_TEST_SUITE_P(, Box2d,
                         testing::Values(Solver{makeBox2dAdapter, Dimension::Two, "box2d_2d"}),
                         testing::PrintToStringParamName());

// Box2D lets bodies sink 5 mm into each other.
constexpr float kSink = 0.0055F;

Shape regularPolygon(int corners, float radius) {
  Polygon polygon;
  for (int i = 0; i < corners; ++i) {
    const float turn = 2 * kPi * static_cast<float>(i) / static_cast<float>(corners);
    polygon.points.push_back(Quat::fromAngle(turn) * Vec3{radius, 0});
  }
  return polygon;
}

Shape flatPolyline(int segments, float spacing) {
  Polyline line;
  for (int i = 0; i <= segments; ++i) line.points.push_back({static_cast<float>(i) * spacing, 0});
  return line;
}

/// Keeps every hit, in the order of distance.
struct HitList final : HitSink {
  bool accepts(ColliderId /*collider*/) override { return true; }
  float add(const SolverHit& hit) override {
    all.insert(std::ranges::upper_bound(all, hit.distance, {}, &SolverHit::distance), hit);
    return kInfinity;
  }
  std::vector<SolverHit> all;
};

template <class Query>
std::vector<SolverHit> ask(const PhysicsWorld& world,
                           void (SolverAdapter::*call)(const Query&, HitSink&) const,
                           const std::type_identity_t<Query>& query) {
  HitList hits;
  (world.adapter().*call)(query, hits);
  return hits.all;
}

// Shapes

TEST_P(Box2d, BodiesRestOnTheirOutlinesAndNotOnTheSkin) {
  add(ground());
  const RigidBody lower = add(crate({0, 0.6F}));
  const RigidBody upper = add(crate({0, 1.7F}));
  const RigidBody disc = add(ball({3, 0.6F}));
  const RigidBody pill = add(
      dynamic(Capsule{0.25F, 1}, {6, 0.3F}).with(&BodyDesc::rotation, Quat::fromAngle(kPi / 2)));
  run(2);
  EXPECT_NEAR(lower.position().y, 0.5F, kSink);
  EXPECT_NEAR(upper.position().y - lower.position().y, 1, kSink);
  EXPECT_NEAR(disc.position().y, 0.5F, kSink);
  EXPECT_NEAR(pill.position().y, 0.25F, kSink);
}

TEST_P(Box2d, APolygonOfManyCornersIsSolidAllRound) {
  add(fixed(regularPolygon(100, 3)).frictionless());
  world->setGravity(kNoGravity);
  for (int i = 0; i < 12; ++i) {
    const Vec3 out = Quat::fromAngle(static_cast<float>(i) * kPi / 6) * Vec3{1, 0};
    const RigidBody probe = add(ball(out * 4, 0.25F).moving(out * -2));
    run(0.5F);
    EXPECT_NEAR(length(probe.position()), 3.25F, 0.02F);
    world->removeBody(probe.id());
  }
}

TEST_P(Box2d, SliversAndShortSegmentsCollide) {
  add(fixed(flatPolyline(200, 0.002F), {-0.2F, 0}));
  add(fixed(Polygon{{{4, 0}, {6, 0}, {5, -0.002F}}}));
  const RigidBody onLine = add(ball({0, 0.5F}, 0.1F));
  const RigidBody onSliver = add(dynamic(box(0.5F, 0.001F), {5, 0.5F}));
  run(2);
  diagnostics.clear();  // the warning about a very small moving collider

  // Such thin shapes cannot shrink, so they keep their skins of 1 cm.
  EXPECT_NEAR(onLine.position().y, 0.1F, 0.01F);
  EXPECT_NEAR(onSliver.position().y, 0.001F, 0.02F);
}

TEST_P(Box2d, APlankSlidesOverACrestWithoutBeingFlung) {
  add(fixed(Polyline{{{-10, 0}, {0, 0}, {10, -5}}}).frictionless());
  const RigidBody plank = add(dynamic(box(2, 0.05F), {-2.5F, 0.06F}).frictionless());
  step(10);
  const float level = plank.position().y;
  plank.setLinearVelocity({1, 0});

  // The body lies flat until its centre nears the crest.
  for (int i = 0; i < 130; ++i) {
    step();
    ASSERT_THAT(plank.linearVelocity(), isNear({1, 0}, 0.2F)) << "at step " << i;
    ASSERT_NEAR(plank.position().y, level, 0.01F) << "at step " << i;
  }
}

TEST_P(Box2d, APolylineIsSolidFromBelowAndAtItsTips) {
  open(kWeightless);
  add(fixed(flatPolyline(4, 1)));
  const RigidBody below = add(crate({2, -2}).moving({0, 3}));
  const RigidBody endOn = add(ball({-2, 0}).moving({3, 0}));
  const RigidBody boxEndOn = add(crate({6, 0}).moving({-3, 0}));
  run(1);
  EXPECT_NEAR(below.position().y, -0.5F, 0.02F);
  EXPECT_NEAR(endOn.position().x, -0.5F, 0.02F);
  EXPECT_NEAR(boxEndOn.position().x, 4.5F, 0.02F);
}

// Bodies

TEST_P(Box2d, ATinyInertiaSurvivesBesideAFarCentre) {
  open(kWeightless);
  const RigidBody body =
      add(ball()
              .with(&BodyDesc::centerOfMass, Vec3{1000, 0})
              .with(&BodyDesc::inertia, Mat3{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1e-3F}}}));
  body.applyTorqueZ(0.06F);
  step();
  if (world->adapter().version() != "2.4.1") GTEST_SKIP() << "Only 2.4 keeps it exactly";
  EXPECT_NEAR(body.angularVelocityZ(), 0.06F / 1e-3F * kDt, kRounding);
}

TEST_P(Box2d, RemovingAColliderKeepsMassAndVelocity) {
  open(kWeightless);
  const RigidBody body =
      add(crate().plus({.shape = round(0.5F), .offset = {{2, 0}}}).moving({1, 0}).spinning(2));
  world->removeCollider(body.colliders()[1]);
  const Vec3 before = body.linearVelocity();
  body.applyForce({0, 60});
  step();
  EXPECT_THAT(body.linearVelocity(), isNear(before + Vec3{0, 1}));
}

TEST_P(Box2d, AHugeTorqueOnATinyBodyStaysFinite) {
  add(ground());
  const RigidBody speck = add(crate({0, 0.5F}).with(&BodyDesc::mass, 1e-12F));
  speck.applyTorqueZ(1e18F);
  speck.applyForce({0, -1e18F});
  step(3);
  diagnostics.clear();  // the warning about the speed limit
  EXPECT_TRUE(speck.enabled());
  EXPECT_LT(length(speck.position()), 7);  // 2 m a step at most
}

TEST_P(Box2d, ALockedAxisHoldsOnASlopeAndAfterATeleport) {
  add(ground().with(&BodyDesc::rotation, Quat::fromAngle(0.5F)).frictionless());
  const RigidBody body = add(ball({0, 3}).with(&BodyDesc::lockTranslation, {.x = true}));
  run(2);
  EXPECT_EQ(body.position().x, 0);
  body.teleport({2, 5});
  run(2);
  EXPECT_EQ(body.position().x, 2);
  EXPECT_LT(body.position().y, 2);
}

TEST_P(Box2d, APinnedBodyBearsAFarHeavierOne) {
  if (world->adapter().version() != "2.4.1") GTEST_SKIP() << "Only 2.4 pins it exactly";
  const RigidBody pin = add(crate()
                                .with(&BodyDesc::lockTranslation, {.x = true, .y = true})
                                .with(&BodyDesc::lockRotation, {.z = true}));
  const RigidBody load = add(crate({0, 2}).with(&BodyDesc::mass, 1e5F));
  run(2);
  EXPECT_EQ(pin.position(), Vec3{});
  EXPECT_NEAR(load.position().y, 1, kSink);
}

TEST_P(Box2d, BodiesRemovedBeforeTheirFirstStepLeaveNothingBehind) {
  std::vector<BodyId> doomed;
  doomed.reserve(200);
  for (int i = 0; i < 200; ++i) doomed.push_back(add(crate({static_cast<float>(i), 5})).id());
  add(ground());
  const RigidBody kept = add(crate({0, 0.5F}));
  world->removeBodies(doomed);
  const RigidBody late = add(crate({3, 0.5F}));
  step();
  ASSERT_EQ(log.starts.size(), 2U);
  EXPECT_EQ(log.starts[0].b.body, kept.id());
  EXPECT_EQ(log.starts[1].b.body, late.id());
}

// Sleep and contacts

TEST_P(Box2d, AnIslandSleepsWholeAtTheAuthoredThresholds) {
  open({.sleeping = {.linearThreshold = 0.5F, .seconds = 2.0F}});
  add(ground().frictionless());
  const RigidBody lower = add(crate({0, 0.5F}).frictionless().moving({0.2F, 0}));
  const RigidBody upper = add(crate({0, 1.5F}).moving({0.2F, 0}));
  run(1.9F);
  EXPECT_TRUE(log.sleeps.empty());
  run(0.3F);
  EXPECT_TRUE(lower.sleeping() && upper.sleeping());
  EXPECT_TRUE(log.wakes.empty());
}

TEST_P(Box2d, ABulletThatWakesAStackEndsNoneOfItsContacts) {
  add(ground());
  add(crate({0, 0.5F}).with(&BodyDesc::mass, 100.0F));
  const RigidBody top = add(crate({0, 1.5F}).with(&BodyDesc::mass, 100.0F));
  runUntilAsleep(top);
  log.clear();
  add(ball({0, 5}, 0.1F).moving({0, -100}).with(&BodyDesc::ccd, CcdMode::Swept));
  runUntilStart();
  EXPECT_FALSE(top.sleeping());
  EXPECT_TRUE(log.ends.empty());
}

TEST_P(Box2d, AStackCreatedAsleepWakesAsOne) {
  add(ground());
  std::vector<RigidBody> stack;
  for (const float y : {0.5F, 1.5F, 2.5F, 3.5F}) stack.push_back(add(crate({0, y}).asleep()));
  step();
  EXPECT_TRUE(log.wakes.empty());
  stack.back().wake();
  step();
  EXPECT_EQ(log.openContacts(), 4U);
  for (const RigidBody body : stack) EXPECT_THAT(body.linearVelocity(), isNear({}, 0.1F));
}

TEST_P(Box2d, AFilterThatNowAllowsAPairActsInTheNextStep) {
  add(ground());
  const RigidBody body =
      add(crate({0, 0.5F}).weightless().sleepless().with(&ColliderDesc::filter, {.mask = 0}));
  step(2);
  colliderOf(body).setFilter({});
  step();
  EXPECT_EQ(log.starts.size(), 1U);
}

// Queries

TEST_P(Box2d, RaysAreExactFromAfarFromInsideAndAtAnyLength) {
  add(fixed(round(1)));
  for (const float reach : {10'000.0F, std::numeric_limits<float>::max()}) {
    const auto far = ask(*world, &SolverAdapter::raycast, {{-10'000, 0.6F}, {1, 0}, reach});
    ASSERT_EQ(far.size(), 1U);
    EXPECT_THAT(far[0].point, isNear({-0.8F, 0.6F}, 1e-5F));
    EXPECT_THAT(far[0].normal, isNear({-0.8F, 0.6F}, 1e-5F));
  }
  const auto inside = ask(*world, &SolverAdapter::raycast, {{0.5F, 0}, {0, 1}, 0});
  ASSERT_EQ(inside.size(), 1U);
  EXPECT_EQ(inside[0].distance, 0);
  EXPECT_TRUE(ask(*world, &SolverAdapter::raycast, {{1.05F, 0}, {-1, 0}, 0}).empty());
}

TEST_P(Box2d, ARayHitsASegmentOnceFromEitherSide) {
  add(fixed(flatPolyline(4, 1)));
  for (const float side : {1.0F, -1.0F}) {
    const auto hits = ask(*world, &SolverAdapter::raycast, {{2.5F, side}, {0, -side}, 5});
    ASSERT_EQ(hits.size(), 1U);
    EXPECT_EQ(hits[0].triangle, 2U);
    EXPECT_THAT(hits[0].normal, isNear({0, side}));
  }
}

TEST_P(Box2d, OverlapsMeasureSignedDepthWithoutTheSkin) {
  add(fixed(box(0.5F, 0.5F)));
  const auto at = [&](float x, float margin) {
    return ask(
        *world, &SolverAdapter::overlap,
        {.shape = {box(0.5F, 0.5F)}, .pose = {{x, 0.5F}}, .margin = margin, .detailed = true});
  };
  EXPECT_TRUE(at(1.002F, 0).empty());
  for (const float x : {1.002F, 0.9F}) {
    const auto hits = at(x, 0.01F);
    ASSERT_EQ(hits.size(), 1U);
    EXPECT_NEAR(hits[0].depth, 1 - x, 1e-5F);
    EXPECT_THAT(hits[0].normal, isNear({1, 0}));
    EXPECT_THAT(hits[0].point, isNear({0.5F, 0.25F}));
  }
}

TEST_P(Box2d, ACastOntoACornerGivesBothNormals) {
  add(fixed(box(1, 1)));
  const auto hits = ask(
      *world, &SolverAdapter::shapeCast,
      {.shape = {Capsule{0.5F, 1}}, .pose = {{1.4F, 10}}, .direction = {0, -1}, .maxDistance = 20});
  ASSERT_EQ(hits.size(), 1U);
  EXPECT_NEAR(hits[0].distance, 7.7F, 1e-5F);
  EXPECT_THAT(hits[0].point, isNear({1, 1}));
  EXPECT_THAT(hits[0].normal, isNear({0.8F, 0.6F}));
  EXPECT_THAT(hits[0].surfaceNormal, isNear({0, 1}));
}

TEST_P(Box2d, APointQueryFollowsTheOutlineOfASplitPolygon) {
  add(fixed(regularPolygon(40, 1)));
  for (int i = 0; i < 40; ++i) {
    const Vec3 corner = Quat::fromAngle(static_cast<float>(i) * kPi / 20) * Vec3{1, 0};
    HitList inside;
    HitList outside;
    world->adapter().pointQuery(corner * 0.999F, inside);
    world->adapter().pointQuery(corner * 1.001F, outside);
    EXPECT_FALSE(inside.all.empty());
    EXPECT_TRUE(outside.all.empty());
  }
}

TEST_P(Box2d, ARayAimedAtACornerOfAnOutlineHitsIt) {
  Polyline hills;
  for (int at = 0; at < 200; ++at) {
    const auto x = static_cast<float>(at);
    hills.points.push_back({x * 0.7F, 3 * std::sin(x * x)});
  }
  add(fixed(hills));
  for (const Vec3 corner : std::span(hills.points).subspan(1, 198)) {
    const std::optional<CastHit> hit = world->raycast({{corner.x, 10}, {0, -1}, 100});
    ASSERT_TRUE(hit) << corner.x;
    EXPECT_THAT(hit->point, isNear(corner));
  }
}

TEST_P(Box2d, ABulletOfAnyShapeHitsAHookedColliderOfAnyShape) {
  for (const Shape& target : {round(0.3F), Shape(Capsule{0.3F, 1}), box(0.3F, 1)}) {
    for (const Shape& bullet : {round(0.05F), Shape(Capsule{0.05F, 0.05F}), box(0.05F, 0.05F)}) {
      open(kWeightless);
      world->setContactHook({"unit", [](PendingContact& contact) {
                               EXPECT_NEAR(length(contact.normal), 1, kRounding);
                             }});
      add(fixed(target, {4.2F, 0}).with(&ColliderDesc::contactHook, true));
      const RigidBody body = add(dynamic(bullet)
                                     .moving({100, 0})
                                     .with(&BodyDesc::ccd, CcdMode::Swept)
                                     .with(&BodyDesc::lockRotation, {.z = true}));
      step(5);
      EXPECT_LT(body.position().x, 4)
          << toString(bullet.type()) << " on " << toString(target.type());
    }
  }
}

}  // namespace
}  // namespace keel::conformance
