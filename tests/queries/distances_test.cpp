// Closest points, distances and penetrations, against brute force on every pair of shapes.

#include "conformance/level_fixture.hpp"
#include "queries/brute_force.hpp"

namespace keel::conformance {
namespace {

class DistancesTest : public LevelTest {
 protected:
  /// The brute force finds a direction to about this, on shapes a metre across.
  static constexpr float kBruteError = 3e-3F;

  Vec3 anyPoint(float reach) {
    return {between(-reach, reach), between(-reach, reach), planar() ? 0 : between(-reach, reach)};
  }

  /// Returns how far the point is outside the shape, or minus how deep it is in a piece.
  static float gapTo(const brute::Sample& sample, const Pose& pose, Vec3 point) {
    return brute::gapBetween(sample, pose, {{}, {{{{}}}}}, {point}, planar());
  }

  template <class Check>
  void forEachPair(float reach, const Check& check) {
    constexpr int kPoses = 6;
    const std::vector<brute::Sample> all = brute::samples(planar());
    for (std::size_t first = 0; first < all.size(); ++first) {
      for (std::size_t second = first; second < all.size(); ++second) {
        for (int pose = 0; pose < kPoses; ++pose) {
          const brute::Sample& a = all[pose % 2 == 0 ? first : second];
          const brute::Sample& b = all[pose % 2 == 0 ? second : first];
          SCOPED_TRACE(a.name() + " and " + b.name() + ", pose " + std::to_string(pose));
          const Pose atA{anyPoint(5), anyTurn()};
          check(a, atA, b, Pose{atA.position + anyPoint(reach), anyTurn()});
        }
      }
    }
  }
};

KEEL_SUITE_ON(Distances, DistancesTest);

TEST_P(Distances, AgreeWithBruteForce) {
  forEachPair(2, [this](const auto& a, const Pose& atA, const auto& b, const Pose& atB) {
    const Distance found = world->distance({a.shape, atA}, {b.shape, atB}).value();
    const float expected = std::max(brute::gapBetween(a, atA, b, atB, planar()), 0.0F);
    EXPECT_THAT(found.distance - expected,
                testing::AllOf(testing::Ge(-1e-5F), testing::Le(kBruteError)));
    EXPECT_NEAR(length(found.pointOnB - found.pointOnA), found.distance, 1e-5F);
    EXPECT_LE(gapTo(a, atA, found.pointOnA), 1e-5F);
    EXPECT_LE(gapTo(b, atB, found.pointOnB), 1e-5F);
  });
}

TEST_P(Distances, APenetrationPartsThemByTheShortestMove) {
  int overlaps = 0;
  forEachPair(0.5F, [&](const auto& a, const Pose& atA, const auto& b, const Pose& atB) {
    const std::optional<Penetration> found =
        world->penetration({a.shape, atA}, {b.shape, atB}).value();
    const float gap = brute::gapBetween(a, atA, b, atB, planar());
    if (!found) {
      EXPECT_GT(gap, -kBruteError);
      return;
    }
    ++overlaps;
    const auto distanceAfter = [&](Vec3 move) {
      return world->distance({a.shape, {atA.position + move, atA.rotation}}, {b.shape, atB})
          ->distance;
    };
    EXPECT_LT(gap, 0);
    EXPECT_LT(distanceAfter(found->direction * found->depth), 1e-4F);
    const Pose parted{atA.position + found->direction * found->depth, atA.rotation};
    EXPECT_GT(brute::gapBetween(a, parted, b, atB, planar()), -kBruteError);
    EXPECT_THAT(found->pointOnA + found->direction * found->depth, isNear(found->pointOnB, 1e-4F));
    EXPECT_LE(gapTo(a, atA, found->pointOnA), 1e-5F);

    const auto isOneSided = [](const Shape& shape) {
      return isHollow(shape.type()) && (!planar() || shape.type() == ShapeType::TileMap);
    };
    if (a.lumps.size() + b.lumps.size() == 2) {
      EXPECT_LE(found->depth, -gap + 1e-4F);
    } else if (!isOneSided(a.shape) && !isOneSided(b.shape)) {
      for (const Vec3 way : brute::directions(planar(), 100))
        ASSERT_EQ(distanceAfter(way * (0.97F * found->depth)), 0);
    }
  });
  EXPECT_GT(overlaps, 50);
}

TEST_P(Distances, ShapesOnOneSpotOrFlushHaveTheirExactAnswers) {
  for (const float size : {0.004F, 1.0F, 900.0F}) {
    std::vector<std::pair<Shape, float>> depths{
        {round(size), 2}, {block({size, 2 * size, 3 * size}), 2}, {Capsule{size, size}, 2}};
    if (!planar())
      depths.insert(depths.end(), {{Cylinder{size, 2 * size}, 2}, {Cylinder{size, size / 2}, 1}});
    for (const auto& [shape, depth] : depths)
      EXPECT_NEAR(world->penetration({shape, {}}, {shape, {}})->value().depth / size, depth, 1e-4F);

    const Shape cube = block({size, size, size});
    EXPECT_EQ(world->penetration({cube, {}}, {cube, {{2 * size, size}}}).value(), std::nullopt);
    const Penetration sunk = world->penetration({cube, {{0, 1.75F * size}}}, {cube, {}})->value();
    EXPECT_NEAR(sunk.depth / size, 0.25F, 1e-5F);
    EXPECT_THAT(sunk.direction, isNear({0, 1}, 1e-6F));
  }
  const Collider floor = colliderOf(add(ground(5000)));
  EXPECT_NEAR(world->distance({block({0.01F, 0.01F, 0.01F}), {{4000, 0.011F}}}, floor)->distance,
              1e-3F, 1e-6F);
}

TEST_P(Distances, AShapeLeavesGroundOnItsSolidSideHoweverDeep) {
  std::vector<Sketch> grounds;
  for (const Shape& shape : planar() ? std::vector<Shape>() : surfaces(16, 0.25F))
    grounds.push_back(fixed(shape));
  if (planar())
    grounds.push_back(
        fixed(TileMap{16, 8, std::vector<std::uint8_t>(128, 1), {0.25F, 0.25F}}, {-2, 0}));
  for (const Sketch& level : grounds) {
    for (const float mirror : {1.0F, -1.0F}) {
      const Collider floor = colliderOf(add(level.with(&ColliderDesc::scale, {1, 1, mirror})));
      for (const float height : {0.45F, 0.0F, -0.4F}) {
        const Penetration found =
            world->penetration({round(0.5F), {{0.1F, height}}}, floor)->value();
        EXPECT_NEAR(found.depth, 0.5F - height, 1e-4F) << nameOf(level);
        EXPECT_THAT(found.direction, isNear({0, 1}, 0.01F)) << nameOf(level);
      }
    }
  }
}

TEST_P(Distances, TheClosestPointInAWorldIsThatOfItsNearestCollider) {
  open({.units = {.metersPerLength = 2}});
  EXPECT_EQ(world->closestPoint({}), std::nullopt);
  const std::vector<brute::Sample> all = brute::samples(planar());
  std::vector<RigidBody> bodies;
  bodies.reserve(all.size());
  for (const brute::Sample& sample : all)
    bodies.push_back(add(fixed(sample.shape, anyPoint(3)).with(&BodyDesc::rotation, anyTurn())));
  for (int round = 0; round < 40; ++round) {
    const Vec3 point = anyPoint(round % 8 == 0 ? 50 : 3);
    float least = kInfinity;
    for (std::size_t at = 0; at < all.size(); ++at) {
      const float own = world->closestPointOn(colliderOf(bodies[at]), point)->distance;
      if (round % 4 == 1) {
        EXPECT_NEAR(own, std::max(gapTo(all[at], bodies[at].pose(), point), 0.0F), kBruteError);
      }
      least = std::min(least, own);
    }
    const CastHit hit = world->closestPoint(point).value();
    EXPECT_EQ(hit.distance, least);
    EXPECT_THAT(hit.point + hit.normal * hit.distance, isNear(point, 1e-4F));
    EXPECT_EQ(world->closestPoint(point, least * 0.99F).has_value(), least == 0);
    EXPECT_GE(world->closestPoint(point, kInfinity, {.ignore = hit.target.body})->distance, least);
    EXPECT_NE(world->closestPoint(point, kInfinity, {.ignore = hit.target.body})->target,
              hit.target);
  }
}

TEST_P(Distances, APointInsideIsItsOwnClosestAndKnowsTheWayOut) {
  const RigidBody first = add(crate());
  add(crate());
  const CastHit hit = world->closestPoint({0.1F, -0.4F}).value();
  EXPECT_EQ(hit.target.body, first.id());
  EXPECT_EQ(hit.distance, 0);
  EXPECT_THAT(hit.point, isNear({0.1F, -0.4F}, 1e-6F));
  EXPECT_THAT(hit.normal, isNear({0, -1}));
}

TEST_P(Distances, BadInputIsRefused) {
  const Collider gone = colliderOf(add(crate()));
  world->removeBody(gone.body());
  const ShapeOrCollider fine{round(1), {}};
  const Shape bare =
      planar() ? Shape(TileMap{1, 1, {0}}) : Shape(HeightField{2, 2, {kHole, 0, 0, 0}});
  EXPECT_TRUE(refused(world->distance(fine, gone), ErrorCode::StaleHandle, {"distance: b"}));
  EXPECT_TRUE(refused(world->closestPointOn(gone, {}), ErrorCode::StaleHandle));
  EXPECT_TRUE(invalid(world->penetration({round(-1), {}}, fine), {"a.shape.radius"}));
  EXPECT_TRUE(invalid(world->distance(fine, {round(1), {{kNan, 0}}}), {"b.pose"}));
  EXPECT_TRUE(invalid(world->distance(fine, {bare, {}}), {"no surface"}));
  EXPECT_FALSE(world->closestPoint({kNan, 0}));
  EXPECT_TRUE(reported(ErrorCode::InvalidArgument, {"point"}));
  EXPECT_FALSE(world->closestPoint({}, -1));
  EXPECT_TRUE(reported(ErrorCode::InvalidArgument, {"maxDistance"}));
}

}  // namespace
}  // namespace keel::conformance
