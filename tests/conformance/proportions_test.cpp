// Queries between shapes of very different sizes, where a solver's tolerances show.
#include <algorithm>
#include <cmath>

#include "conformance/query_fixture.hpp"

namespace keel::conformance {
namespace {

using testing::IsEmpty;

class ProportionTest : public QueryTest {
 protected:
  // Spread over -1 to 1, in no order.
  static float scatter(int trial, float rate) { return std::sin(static_cast<float>(trial) * rate); }

  static Vec3 scattered(int trial) {
    return {scatter(trial, 1.7F), 0, depth() * scatter(trial, 2.9F)};
  }

  static Quat turn(int trial) {
    const Vec3 axis{depth() * scatter(trial, 1), depth() * scatter(trial, 3), 1};
    return Quat::fromAxisAngle(axis, static_cast<float>(trial));
  }

  // How far a box with half extents of 1 reaches along Y.
  static float heightOf(Quat rotation) {
    const Vec3 up = inverse(rotation) * Vec3{0, 1};
    return std::abs(up.x) + std::abs(up.y) + std::abs(up.z);
  }

  // Floors with their tops at y = 0, out to at least `half` from the origin.
  std::vector<ColliderDesc> floors(float half) const {
    std::vector<ColliderDesc> all{{.shape = box(half, 1), .offset = {{0, -1}}}};
    const float far = 3 * half;
    std::vector<Vec3> corners{{-far, 0, -far}, {0, 0, far}, {far, 0, -far}};
    if (capabilities().shapes.contains(ShapeType::TriangleMesh))
      all.push_back({.shape = TriangleMesh{corners, {0, 1, 2}}});
    corners.push_back({0, -half, 0});
    if (capabilities().shapes.contains(ShapeType::ConvexHull) && !planar())
      all.push_back({.shape = ConvexHull{corners}});
    if (capabilities().shapes.contains(ShapeType::Cylinder))
      all.push_back({.shape = Cylinder{.radius = half, .halfHeight = 1}, .offset = {{0, -1}}});
    return all;
  }

  static float depth() { return planar() ? 0 : 1; }
};

KEEL_SUITE_ON(Proportions, ProportionTest);

TEST_P(Proportions, ASmallGapAboveALargeRampIsNoOverlap) {
  KEEL_NEEDS(QueryType::Overlap, Need::Crates);
  const Quat slope = Quat::fromAngle(0.35F);
  for (const float half : {20.0F, 100.0F, 1000.0F}) {
    for (const ColliderDesc& floor : floors(half)) {
      open();
      const Ids ramp{addOne({.rotation = slope, .colliders = {floor}})};
      for (int trial = 0; trial < 100; ++trial) {
        const bool ball = trial % 4 == 0;
        const auto at = [&](float gap) {
          const Vec3 up{0, (ball ? 1 : heightOf(turn(trial))) * 0.1F + gap};
          return overlapping(ball ? round(0.1F) : box(0.1F, 0.1F),
                             {slope * (scattered(trial) * (half / 2) + up), slope * turn(trial)});
        };
        EXPECT_THAT(at(0.02F), IsEmpty()) << toString(floor.shape.type()) << " of " << half;
        EXPECT_EQ(at(-0.02F), ramp) << toString(floor.shape.type()) << " of " << half;
      }
    }
  }
}

TEST_P(Proportions, ABoxThatLandsOnALargeFloorHasTheFloorsNormal) {
  KEEL_NEEDS(QueryType::ShapeCast, Need::Crates);
  for (const float half : {20.0F, 100.0F, 1000.0F}) {
    for (const ColliderDesc& floor : floors(half)) {
      open();
      add({.colliders = {floor}});
      float worstNormal = 0;
      float worstHeight = 0;
      for (int trial = 0; trial < 100; ++trial) {
        const Pose pose{scattered(trial) * (half / 2) + Vec3{0, 2},
                        trial % 4 == 0 ? Quat{} : turn(trial)};
        const Vec3 direction = normalized(scattered(trial + 7) + kDown);
        const CastHit hit = sweepAll({box(0.5F, 0.5F), pose, direction}).at(0);
        worstNormal = std::max(worstNormal, length(hit.normal - Vec3{0, 1}));
        const float height = 2 + direction.y * hit.distance - heightOf(pose.rotation) / 2;
        worstHeight = std::max({worstHeight, std::abs(height), std::abs(hit.point.y)});
      }
      EXPECT_LT(worstNormal, 0.02F) << toString(floor.shape.type()) << " of " << half;
      EXPECT_LT(worstHeight, kCastError) << toString(floor.shape.type()) << " of " << half;
    }
  }
}

TEST_P(Proportions, NoCastOfACapsuleStopsShortOfAFloor) {
  KEEL_NEEDS(QueryType::ShapeCast, ShapeType::Capsule, Need::Crates);
  add(ground(12));
  for (int trial = 0; trial < 3000; ++trial) {
    const Quat rotation = turn(trial);
    const Vec3 rest{0, 0.2F + 0.4F * std::abs((rotation * Vec3{0, 1}).y)};
    const Vec3 direction = normalized(scattered(trial + 7) + kDown);
    const Pose start{scattered(trial) * 5 + rest - direction * 4, rotation};
    const std::optional<CastHit> hit = world->shapeCast({Capsule{0.2F, 0.4F}, start, direction});
    ASSERT_NEAR(hit.value().distance, 4, kCastError) << trial;
  }
}

TEST_P(Proportions, ABallThatStartsDeepInALongFloorTouchesItBelowItsCentre) {
  KEEL_NEEDS(QueryType::ShapeCast, Need::Crates, Dimension::Two);
  add(ground(100));
  for (int trial = 0; trial < 400; ++trial) {
    const float x = static_cast<float>(trial) / 10;
    EXPECT_THAT(sweepAll({round(0.5F), {{x, 1e-7F}}, kDown}).at(0).point, isNear({x, 0}));
  }
}

TEST_P(Proportions, ASmallColliderOfALargeBodyIsHitFromAfar) {
  KEEL_NEEDS(QueryType::Raycast);
  const RigidBody level = add(fixed(round(0.05F), {0, 2}).plus({round(250), {{0, -300}}}));
  for (int trial = 0; trial < 50; ++trial) {
    const float aside = 0.03F * scatter(trial, 1);
    const float far = 300 + 100 * scatter(trial, 2);
    const std::vector<CastHit> hits = castAll({{-far, 2 + aside}, kRight});
    ASSERT_EQ(idsOf(hits), Ids{colliderOf(level)}) << trial;
    EXPECT_NEAR(hits[0].distance, far - std::sqrt(0.05F * 0.05F - aside * aside), kCastError);
    EXPECT_THAT(castAll({{-far, 2.06F}, kRight}), IsEmpty()) << trial;
  }
}

TEST_P(Proportions, AShortCastOfASmallBallMeetsTheEdgeOfATriangle) {
  KEEL_NEEDS(QueryType::ShapeCast, ShapeType::TriangleMesh);
  add(fixed(TriangleMesh{{{0, 0, -0.05F}, {0, 0, 0.05F}, {0.1F, 0, 0}}, {0, 1, 2}}));
  const Vec3 direction = normalized(Vec3{1, -1});
  const std::vector<CastHit> hits =
      sweepAll({round(0.01F), {direction * -0.013F}, direction, 0.006F});
  ASSERT_EQ(hits.size(), 1U);
  EXPECT_NEAR(hits[0].distance, 0.003F, kRounding);
}

}  // namespace
}  // namespace keel::conformance
