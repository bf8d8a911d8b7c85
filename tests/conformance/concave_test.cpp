// Concave solids: a Polygon in 2D and ConvexParts in 3D, each one collider with no seams inside.
#include <algorithm>
#include <cmath>

#include "conformance/level_fixture.hpp"

namespace keel::conformance {
namespace {

class ConcaveTest : public LevelTest {
 protected:
  using Outline = std::vector<Vec3>;

  void SetUp() override {
    LevelTest::SetUp();
    KEEL_NEEDS(Need::Crates, QueryType::Overlap, QueryType::Raycast, QueryType::Point);
    if (planar()) {
      KEEL_NEEDS(Feature::ConcavePolygons);
    } else {
      KEEL_NEEDS(ShapeType::ConvexParts);
    }
  }

  /// In 2D the outline. In 3D the parts that tile it, each as deep along Z as `depth`.
  static Shape solid(const Outline& outline, const std::vector<Outline>& parts, float depth) {
    if (planar()) return Polygon{outline};
    ConvexParts whole;
    for (const Outline& part : parts) {
      ConvexHull& hull = whole.parts.emplace_back();
      for (const Vec3 point : part) {
        for (const float z : {-depth / 2, depth / 2}) hull.points.push_back({point.x, point.y, z});
      }
    }
    return whole;
  }

  /// A U that is 3 wide and 2 high, with walls and a floor 1 thick, standing on y = 0.
  static Shape trough() {
    return solid({{-1.5F, 0},
                  {1.5F, 0},
                  {1.5F, 2},
                  {0.5F, 2},
                  {0.5F, 1},
                  {-0.5F, 1},
                  {-0.5F, 2},
                  {-1.5F, 2}},
                 {{{-1.5F, 0}, {-0.5F, 0}, {-0.5F, 2}, {-1.5F, 2}},
                  {{-0.5F, 0}, {0.5F, 0}, {0.5F, 1}, {-0.5F, 1}},
                  {{0.5F, 0}, {1.5F, 0}, {1.5F, 2}, {0.5F, 2}}},
                 1);
  }

  /// A strip `2 * half` long and 1 thick. Its top is near y = 0, and zigzags by `ripple`, which
  /// puts a seam at every metre.
  static Shape strip(int half, float ripple) {
    Outline outline;
    std::vector<Outline> parts;
    const auto top = [ripple](int at) {
      return Vec3{static_cast<float>(at), at % 2 == 0 ? 0 : -ripple};
    };
    const auto bottom = [](int at) {
      return Vec3{static_cast<float>(at), at % 2 == 0 ? -1 : -0.9F};
    };
    for (int at = -half; at <= half; ++at) outline.push_back(bottom(at));
    for (int at = half; at >= -half; --at) outline.push_back(top(at));
    for (int at = -half; at < half; ++at)
      parts.push_back({bottom(at), bottom(at + 1), top(at + 1), top(at)});
    return solid(outline, parts, 4);
  }
};

KEEL_SUITE_ON(Concave, ConcaveTest);

TEST_P(Concave, HasTheMassOfItsPartsAtAnyScale) {
  for (const Vec3 scale : {Vec3{1, 1, 1}, Vec3{-0.05F, 0.1F, 1}, Vec3{8, -3, 1}}) {
    const RigidBody whole = add(dynamic(trough()).derivingMass().with(&ColliderDesc::scale, scale));
    Sketch pieces = Sketch{}.as(BodyType::Dynamic);
    for (const auto& [x, height] : {std::pair(-1.0F, 2.0F), {0.0F, 1.0F}, {1.0F, 2.0F}}) {
      pieces = pieces.plus({.shape = block({0.5F, height / 2, 0.5F}),
                            .offset = {{x * scale.x, height / 2 * scale.y}},
                            .scale = scale});
    }
    const RigidBody expected = add(pieces);
    EXPECT_EQ(whole.colliders().size(), 1U);
    EXPECT_NEAR(whole.mass() / expected.mass(), 1, 1e-5F);
    EXPECT_THAT(whole.centerOfMass(), isNear(expected.centerOfMass(), 1e-5F));
    EXPECT_NEAR(whole.inertia().m[2][2] / expected.inertia().m[2][2], 1, 1e-5F);
  }
}

TEST_P(Concave, HoldsABallInItsHollowAsOneCollider) {
  for (const float size : {0.1F, 1.0F, 8.0F}) {
    open();
    add(ground());
    const RigidBody cup =
        add(dynamic(trough(), {0, 0.1F}).with(&ColliderDesc::scale, {size, size, size}));
    const RigidBody marble = add(ball({0.1F * size, 2.5F * size}, 0.3F * size));
    int starts = 0;
    const Subscription counting = world->on<CollisionStart>([&](const auto&) { ++starts; });
    runUntilAsleep(marble);
    EXPECT_NEAR(cup.position().y, 0, slop(size)) << size;
    EXPECT_NEAR(marble.position().y - cup.position().y, 1.3F * size, slop(size)) << size;
    EXPECT_EQ(starts, 2) << size;
  }
}

TEST_P(Concave, QueriesSeeItsHollowAndItsInside) {
  KEEL_NEEDS(QueryType::ShapeCast);
  const RigidBody cup = add(fixed(trough()));
  std::vector<OverlapHit> found;
  std::vector<CastHit> hits;
  world->pointQuery({0, 1.5F}, found);
  EXPECT_THAT(found, testing::IsEmpty());
  world->pointQuery({1, 1.5F}, found);
  EXPECT_EQ(found.size(), 1U);
  world->overlapSphere({0, 1.6F}, 0.4F, found);
  EXPECT_THAT(found, testing::IsEmpty());
  world->overlapSphere({0, 1.3F}, 0.6F, found);
  EXPECT_EQ(found.size(), 1U);
  EXPECT_THAT(world->raycast({{0, 5}, {0, -1}})->point, isNear({0, 1}));
  world->raycastAll({{5, 1.5F}, {-1, 0}}, hits);
  ASSERT_EQ(hits.size(), 1U);
  EXPECT_EQ(hits[0].triangle, planar() ? 0U : 2U);
  EXPECT_NEAR(world->shapeCast({round(0.3F), {{0, 5}}, {0, -1}})->distance, 3.7F, kRounding);

  // As the query's own shape, upside down over a post.
  world->removeBody(cup);
  add(fixed(block({0.2F, 1, 0.2F}), {0, -1}));
  const Quat over = Quat::fromAngle(kPi);
  EXPECT_NEAR(world->shapeCast({trough(), {{0, 5}, over}, {0, -1}})->distance, 4, kRounding);
  world->overlapShape(trough(), {{0, 1.5F}, over}, found);
  EXPECT_THAT(found, testing::IsEmpty());
}

TEST_P(Concave, NothingThatSlidesAlongItCatchesOnASeam) {
  KEEL_NEEDS(Feature::AxisLocks);
  for (const BodyType type : {BodyType::Static, BodyType::Dynamic}) {
    for (const Shape& shape : {block({0.3F, 0.3F, 0.3F}), round(0.3F)}) {
      for (const float speed : {1.0F, 4.0F, 11.0F}) {
        open();
        add(ground().with(&BodyDesc::position, {0, -1.5F}));
        add(dynamic(strip(10, 0.001F)).as(type).frictionless().with(&BodyDesc::mass, 10));
        const RigidBody slider = add(dynamic(shape, {-9.3F, 0.33F}).frictionless().sleepless());
        run(0.3F);
        slider.setLinearVelocity({speed, 0});
        run(std::min(17 / speed, 4.0F));

        // The ripple tilts by a thousandth. A seam would stop it, or throw it up.
        SCOPED_TRACE(nameOf(shape) + " at " + std::to_string(speed));
        EXPECT_THAT(slider.linearVelocity(), isNear({speed, 0}, 0.03F * speed));
        EXPECT_NEAR(slider.position().y, 0.3F, 2 * slop());
      }
    }
  }
}

TEST_P(Concave, ItSlidesOverAPegWithoutCatching) {
  KEEL_NEEDS(Feature::AxisLocks);
  for (const float speed : {1.0F, 5.0F}) {
    open();
    add(fixed(block({0.2F, 0.5F, 0.5F}), {0, -0.5F}).frictionless());
    const RigidBody sledge = add(dynamic(strip(6, 0.001F), {-5.4F, 0.02F})
                                     .frictionless()
                                     .sleepless()
                                     .with(&ColliderDesc::scale, {1, -1, 1})
                                     .with(&BodyDesc::lockRotation, {true, true, true}));
    run(0.3F);
    sledge.setLinearVelocity({speed, 0});
    run(std::min(10 / speed, 4.0F));
    EXPECT_THAT(sledge.linearVelocity(), isNear({speed, 0}, 0.03F * speed));
  }
}

TEST_P(Concave, NothingFallsThroughBesideACornerThatIsNearlyFlat) {
  KEEL_NEEDS(Dimension::Two, Feature::AxisLocks);
  for (const float rise : {0.002F, 0.02F}) {
    const Polygon ridge{{{-2, -1}, {2, -1}, {2, -rise}, {0, 0}, {-2, -rise}}};
    for (const float x : {-0.6F, -0.35F, -0.24F, 0.24F, 0.35F, 0.6F}) {
      for (const bool isGroundFirst : {false, true}) {
        open();
        if (isGroundFirst) add(fixed(ridge));
        const RigidBody crate = add(
            dynamic(box(0.2F, 0.2F), {x, 0.22F}).with(&BodyDesc::lockRotation, {true, true, true}));
        if (!isGroundFirst) add(fixed(ridge));
        run(0.5F);
        EXPECT_THAT(crate.position(), isNear({x, 0.2F}, slop())) << rise;
      }
    }
  }
}

TEST_P(Concave, ACornerDoesNotSinkIntoASeam) {
  KEEL_NEEDS(Feature::AxisLocks);
  add(fixed(strip(3, 0.001F)));
  const RigidBody diamond = add(dynamic(block({0.3F, 0.3F, 0.3F}), {0, 0.6F})
                                    .with(&BodyDesc::rotation, Quat::fromAngle(kPi / 4))
                                    .with(&BodyDesc::lockRotation, {true, true, true}));
  runUntilAsleep(diamond);
  EXPECT_NEAR(diamond.position().y, 0.3F * std::sqrt(2.0F), 2 * slop());
}

TEST_P(Concave, ABodyThatBeginsInsideComesOut) {
  for (const float x : {0.0F, 0.07F, 0.9F}) {
    open();
    add(fixed(strip(3, 0.001F)));
    const RigidBody buried = add(ball({x, -0.3F}, 0.1F));
    run(3);
    EXPECT_NEAR(buried.position().y, 0.1F, 2 * slop()) << x;
  }
}

TEST_P(Concave, FastOnesAreStoppedAndStopOthers) {
  for (const float speed : {30.0F, 300.0F}) {
    open(kWeightless);
    add(fixed(trough()));
    const RigidBody bullet = add(ball({0, 6}, 0.05F).moving({0, -speed}));
    add(wall(20, 0.02F));
    const RigidBody thrown = add(dynamic(trough(), {8, 0})
                                     .with(&ColliderDesc::scale, {0.1F, 0.1F, 0.1F})
                                     .moving({speed, 0})
                                     .spinning(5));
    run(0.6F);
    EXPECT_GT(bullet.position().y, 1);
    EXPECT_LT(thrown.position().x, 20);
  }
}

TEST_P(Concave, FloatsWithTheVolumeOfItsParts) {
  KEEL_NEEDS(Feature::AxisLocks);
  addField({.law = WaterField{.density = 1}, .volume = FieldVolume{box(20, 10), {{0, -10}}}});
  const RigidBody hull = add(dynamic(trough(), {0, -1.4F})
                                 .with(&BodyDesc::mass, 4)
                                 .with(&BodyDesc::lockRotation, {true, true, true}));
  run(12);
  EXPECT_NEAR(hull.position().y, -1.5F, 0.03F);  // 3 for the floor, and half of each wall's 1
}

TEST_P(Concave, ACharacterWalksAcrossItsSeams) {
  KEEL_NEEDS(ShapeType::Capsule, QueryType::ShapeCast);
  add(fixed(strip(6, 0.001F)));
  const Character walker = world->addCharacter({.position = {-5, 0.02F}}).value();
  for (int tick = 0; tick < 180; ++tick) {
    EXPECT_TRUE(walker.moveAndSlide({3, -1}, kDt)->grounded) << tick;
    step();
  }
  EXPECT_THAT(walker.position(), isNear({4, 0}, 0.05F));
  EXPECT_TRUE(invalid(world->addCharacter({.shape = trough()}), {"concave", "must be convex"}));
}

TEST_P(Concave, AHeapOfThemFallsAsleep) {
  KEEL_NEEDS(Feature::Sleep);
  for (int heap = 0; heap < 16; ++heap) {
    open();
    add(ground());
    for (int at = 0; at < 8; ++at) {
      const Vec3 place{between(-0.5F, 0.5F), 1.2F + 2.1F * static_cast<float>(at)};
      add(dynamic(trough(), place)
              .with(&ColliderDesc::scale, {0.4F, 0.4F, 0.4F})
              .with(&BodyDesc::rotation, anyTurn()));
    }
    step();
    while (!world->movedBodies().empty()) {
      ASSERT_LT(world->time(), 30) << heap;
      step();
    }
  }
}

TEST_P(Concave, AHeapOfThemRollsBackExactly) {
  KEEL_NEEDS(Feature::ExactRestore);
  add(fixed(strip(6, 0.2F)));
  for (int at = 0; at < 8; ++at) {
    add(dynamic(trough(), {between(-1, 1), static_cast<float>(at)})
            .with(&BodyDesc::rotation, anyTurn())
            .with(&ColliderDesc::scale, {0.25F, 0.25F, 0.25F}));
  }
  step(50);
  const Snapshot saved = Snapshot::fromBytes(world->createSnapshot()->toBytes()).value();
  step(60);
  const std::uint64_t expected = world->stateHash();
  open();
  ASSERT_TRUE(world->restoreSnapshot(saved));
  for (int tick = 0; tick < 60; ++tick) world->step(kDt);
  EXPECT_EQ(world->stateHash(), expected);
}

}  // namespace
}  // namespace keel::conformance
