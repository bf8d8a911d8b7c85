// Ray and shape casts against every shape: where they hit, and in what order.
#include <cmath>

#include "conformance/query_fixture.hpp"
#include "conformance/specimens.hpp"
#include "keel/triangulate.hpp"

namespace keel::conformance {
namespace {

using testing::IsEmpty;

class CastTest : public QueryTest {
 protected:
  std::vector<ShapeType> targets() const { return typesIn(capabilities().shapes, planar()); }

  static void expectHit(const std::vector<CastHit>& hits, float distance, Vec3 point, Vec3 normal) {
    ASSERT_EQ(hits.size(), 1U);
    EXPECT_NEAR(hits[0].distance, distance, kCastError);
    EXPECT_THAT(hits[0].point, isNear(point, 4 * kCastError));
    EXPECT_THAT(hits[0].normal, isNear(normal, 0.02F));
  }

  // Three layers, 1 m apart from y = 0 down, in one collider.
  static Shape shelves() {
    if (planar()) return Polyline{{{-1, -2}, {1, -2}, {1, -1}, {-1, -1}, {-1, 0}, {1, 0}}};
    TriangleMesh mesh;
    for (const float y : {-2.0F, -1.0F, 0.0F}) {
      for (const Vec3 corner : {Vec3{-2, y, -2}, Vec3{0, y, 2}, Vec3{2, y, -2}}) {
        mesh.indices.push_back(static_cast<std::uint32_t>(mesh.vertices.size()));
        mesh.vertices.push_back(corner);
      }
    }
    return mesh;
  }
};

class RayTest : public CastTest {
 protected:
  void SetUp() override {
    CastTest::SetUp();
    KEEL_NEEDS(QueryType::Raycast);
  }
};

class SweepTest : public CastTest {
 protected:
  void SetUp() override {
    CastTest::SetUp();
    KEEL_NEEDS(QueryType::ShapeCast);
  }
};

KEEL_SUITE_ON(Rays, RayTest);
KEEL_SUITE_ON(ShapeCasts, SweepTest);

TEST_P(Rays, AHitNamesItsTargetAndSaysWhere) {
  const RigidBody body =
      add(ball({3, 0}, 1).with(&BodyDesc::userData, 7).with(&ColliderDesc::userData, 8));
  const std::vector<CastHit> hits = castAll({{0, 0.6F}, kRight});
  expectHit(hits, 2.2F, {2.2F, 0.6F}, {-0.8F, 0.6F});
  EXPECT_EQ(hits.at(0).target, (Party{body, colliderOf(body), 7, 8}));
  EXPECT_EQ(hits.at(0).triangle, 0U);
  EXPECT_THAT(castAll({{0, 1.01F}, kRight}), IsEmpty());
  EXPECT_THAT(castAll({{0, 0}, -kRight}), IsEmpty());
}

TEST_P(Rays, EveryShapeIsHitOnItsTrueOutline) {
  for (const ShapeType type : targets()) {
    SCOPED_TRACE(toString(type));
    open();
    const bool cone = type == ShapeType::Cone;
    const Vec3 aim = cone ? Vec3{0.5F, 0} : Vec3{0, 0.5F};
    const Vec3 normal = cone ? normalized(Vec3{1, 1}) : -kDown;
    const RigidBody body = add(fixed(specimen(type)));
    expectHit(castAll({aim + Vec3{0, 3}, kDown}), 3, aim, normal);
    EXPECT_THAT(castAll({{2.1F, 3}, kDown}), IsEmpty());

    ColliderDesc desc = colliderOf(body).desc();
    desc.scale = {-2, 2, 2};
    desc.offset = {{1, 2}, Quat::fromAngle(0.4F)};
    colliderOf(body).update(desc);
    body.teleport({-4, 5}, planar() ? Quat::fromAngle(2) : Quat::fromAxisAngle({1, 2, 3}, 2));
    const Pose pose = body.pose() * desc.offset;
    expectHit(castAll({pose * (aim * 2 + Vec3{0, 3}), pose.rotation * kDown}), 3, pose * (aim * 2),
              pose.rotation * normal);
  }
}

TEST_P(Rays, ADirectionMayHaveAnyLength) {
  add(ground());
  for (const float size : {1e-30F, 0.2F, 7.0F, 1e30F}) {
    expectHit(castAll({{0, 4}, Vec3{3, -4} * size}), 5, {3, 0}, -kDown);
  }
}

TEST_P(Rays, StopAtTheirMaxDistance) {
  add(ground());
  EXPECT_THAT(castAll({{0, 2}, kDown, 1.99F}), IsEmpty());
  EXPECT_THAT(castAll({{0, 2}, kDown, 0}), IsEmpty());
  for (const float reach : {2.01F, 1e30F, kInfinity}) {
    expectHit(castAll({{0, 2}, kDown, reach}), 2, {}, -kDown);
  }
}

TEST_P(Rays, HitASmallBallFromKilometresAway) {
  add(fixed(round(0.5F)));
  const std::vector<CastHit> hits = castAll({{-5000, 0.3F}, kRight});
  ASSERT_EQ(hits.size(), 1U);
  EXPECT_NEAR(hits[0].distance, 4999.6F, 0.01F);  // floats are 0.5 mm apart there
  EXPECT_THAT(hits[0].normal, isNear({-0.8F, 0.6F}, 0.03F));
}

TEST_P(Rays, ThatStartInsideASolidHitItAtOnce) {
  for (const ShapeType type : targets()) {
    if (isHollow(type)) continue;
    SCOPED_TRACE(toString(type));
    open();
    add(fixed(specimen(type)));
    for (const float reach : {0.0F, kInfinity}) {
      const std::vector<CastHit> hits = castAll({{0.1F, 0}, {3, 4}, reach});
      expectHit(hits, 0, {0.1F, 0}, {-0.6F, -0.8F});
      EXPECT_EQ(hits.at(0).distance, 0);
    }
  }
}

TEST_P(Rays, HitOutlinesFromBothSidesAndSurfacesFromOne) {
  for (const ShapeType type : targets()) {
    if (!isHollow(type)) continue;
    SCOPED_TRACE(toString(type));
    open();
    add(fixed(specimen(type)));
    const std::vector<CastHit> fromBelow = castAll({{0.1F, 0}, -kDown});
    if (planar()) {
      expectHit(fromBelow, 0.5F, {0.1F, 0.5F}, kDown);
    } else {
      EXPECT_THAT(fromBelow, IsEmpty());
    }
  }
}

TEST_P(Rays, HitsComeByDistanceAndThenByCollider) {
  const ColliderId far = addOne(fixed(round(1), {9, 0}));
  const ColliderId twin = addOne(fixed(round(1), {6, 0}));
  const ColliderId near = addOne(ball({3, 0}));
  Ids expected{near, twin};
  for (int count = 0; count < 8; ++count) expected.push_back(addOne(fixed(round(1), {6, 0})));
  expected.push_back(far);
  EXPECT_EQ(idsOf(castAll({{}, kRight})), expected);
  EXPECT_EQ(castAll({{4, 0}, kRight}).at(0).target.collider, twin);
}

TEST_P(Rays, EachColliderOfABodyGivesItsOwnHit) {
  const RigidBody body = add(ball({5, 0}).plus({.shape = round(0.5F), .offset = {{-2, 0}}}));
  EXPECT_EQ(idsOf(castAll({{}, kRight})), (Ids{colliderOf(body, 1), colliderOf(body, 0)}));
}

TEST_P(Rays, AColliderOfManyPiecesGivesOneHitWithItsIndex) {
  KEEL_NEEDS(shelves().type());
  add(fixed(shelves()));
  for (const std::uint32_t layer : {0U, 1U, 2U}) {
    const float y = static_cast<float>(layer) - 2;
    const std::vector<CastHit> hits = castAll({{0, y + 0.5F}, kDown});
    expectHit(hits, 0.5F, {0, y}, -kDown);
    EXPECT_EQ(hits.at(0).triangle, planar() ? 2 * layer : layer);
  }
}

TEST_P(Rays, AnOutlinesSegmentsKeepTheirNumbersWhenPointsRepeat) {
  KEEL_NEEDS(Dimension::Two, ShapeType::Polyline, ShapeType::Chain);
  const std::vector<Vec3> points{{0, 0}, {0, 0}, {1, 1}, {1, 1}, {1, 1}, {2, 0}, {2, 0}, {0, 0}};
  for (const Shape& outline : {Shape{Polyline{points}}, Shape{Chain{points}}}) {
    open();
    add(fixed(outline));
    EXPECT_EQ(castAll({{0.5F, 5}, kDown}).at(0).triangle, 1U);
    EXPECT_EQ(castAll({{1.5F, 5}, kDown}).at(0).triangle, 4U);
    EXPECT_EQ(castAll({{1, -5}, -kDown}).at(0).triangle, 6U);
  }
}

TEST_P(Rays, APolygonOfManyPointsHasNoInnerEdges) {
  KEEL_NEEDS(ShapeType::Polygon);
  Polygon disc;
  for (int index = 0; index < 40; ++index) {
    disc.points.push_back(Quat::fromAngle(static_cast<float>(index) * kPi / 20) * Vec3{2, 0});
  }
  add(fixed(disc));
  for (const Vec3 corner : disc.points) {
    const Vec3 out = normalized(Quat::fromAngle(kPi / 40) * corner);
    const float apothem = 2 * std::cos(kPi / 40);
    expectHit(castAll({out * 5, -out}), 5 - apothem, out * apothem, out);
    expectHit(castAll({out, -out}), 0, out, out);
  }
}

TEST_P(Rays, AHeightFieldsHitNamesItsCell) {
  KEEL_NEEDS(ShapeType::HeightField);
  add(fixed(HeightField{5, 3, std::vector<float>(15), {4, 1, 2}}));
  for (std::uint32_t cell = 0; cell < 8; ++cell) {
    const std::uint32_t row = cell / 4;
    const Vec3 above{static_cast<float>(cell % 4) - 1.7F, 1, static_cast<float>(row) - 0.4F};
    EXPECT_EQ(castAll({above, kDown}).at(0).triangle / 2, cell);
  }
}

TEST_P(Rays, IgnoreOneWay) {
  KEEL_NEEDS(Feature::ContactEditing);
  add(ground().with(&ColliderDesc::oneWay, Vec3{0, 1}));
  expectHit(castAll({{0, -3}, -kDown}), 2, {0, -1}, kDown);
}

TEST_P(ShapeCasts, AHitIsOnTheTargetAndItsNormalPointsOutOfIt) {
  const RigidBody body = add(ball({5, 0}, 1).with(&BodyDesc::userData, 7));
  const std::vector<CastHit> hits = sweepAll({round(0.5F), {{0, 0.9F}}, kRight * 3});
  expectHit(hits, 3.8F, {4.2F, 0.6F}, {-0.8F, 0.6F});
  EXPECT_EQ(hits.at(0).target, (Party{body, colliderOf(body), 7, 0}));
  EXPECT_THAT(sweepAll({round(0.5F), {{0, 1.51F}}, kRight}), IsEmpty());
}

TEST_P(ShapeCasts, EveryShapeLandsOnEveryOther) {
  for (const ShapeType target : targets()) {
    open();
    add(fixed(specimen(target), {2, 1}));
    for (const ShapeType type : typesIn(capabilities().dynamicShapes, planar())) {
      SCOPED_TRACE(testing::Message() << toString(type) << " on " << toString(target));
      const std::vector<CastHit> hits = sweepAll({specimen(type), {{2, 5}}, kDown});
      ASSERT_EQ(hits.size(), 1U);
      EXPECT_NEAR(hits[0].distance, 3, kCastError);
      EXPECT_NEAR(hits[0].point.y, 1.5F, kCastError);
      EXPECT_THAT(hits[0].normal, isNear(-kDown, 0.05F));
      EXPECT_THAT(sweepAll({specimen(type), {{2, 5}}, kDown, 2.98F}), IsEmpty());
      EXPECT_THAT(sweepAll({specimen(type), {{2, 5}}, -kDown}), IsEmpty());
    }
  }
}

TEST_P(ShapeCasts, ThatStartInContactHitAtOnceWhicheverWayTheyGo) {
  for (const ShapeType target : targets()) {
    open();
    add(fixed(specimen(target)));
    for (const ShapeType type : typesIn(capabilities().dynamicShapes, planar())) {
      for (const Vec3 direction : {kDown, -kDown, kRight}) {
        SCOPED_TRACE(testing::Message() << toString(type) << " in " << toString(target) << " along "
                                        << testing::PrintToString(direction));
        for (const float reach : {0.0F, 5.0F}) {
          const std::vector<CastHit> hits =
              sweepAll({specimen(type), {{0, 0.9F}}, direction, reach});
          ASSERT_EQ(hits.size(), 1U) << reach;
          EXPECT_EQ(hits[0].distance, 0);
          EXPECT_NEAR(length(hits[0].normal), 1, kRounding);
        }
      }
    }
  }
}

TEST_P(ShapeCasts, TheShapeKeepsItsRotation) {
  KEEL_NEEDS(Need::Crates);
  add(ground());
  const float corner = std::sqrt(0.5F);
  const std::vector<CastHit> hits =
      sweepAll({box(0.5F, 0.5F), {{1, 3}, Quat::fromAngle(kPi / 4)}, kDown});
  ASSERT_EQ(hits.size(), 1U);
  EXPECT_NEAR(hits[0].distance, 3 - corner, 0.02F);  // a solver may round a corner this much
  EXPECT_NEAR(hits[0].point.x, 1, 0.02F);
}

// The plane through the point, across the normal, must have one box wholly on each side.
TEST_P(ShapeCasts, TheNormalSeparatesTwoBoxesHoweverTheyMeet) {
  KEEL_NEEDS(Need::Crates);
  const auto reach = [](const Pose& pose, Vec3 direction) {
    const Vec3 local = inverse(pose.rotation) * direction;
    return dot(pose.position, direction) + std::abs(local.x) + std::abs(local.y) +
           std::abs(local.z);
  };
  const auto turn = [](float at) {
    return Quat::fromAxisAngle(planar() ? Vec3{0, 0, 1} : Vec3{std::sin(at), std::cos(3 * at), 1},
                               at);
  };
  const RigidBody target = add(fixed(box(1, 1)));
  const bool meshes = !planar() && capabilities().shapes.contains(ShapeType::TriangleMesh);
  for (int trial = 0; trial < (meshes ? 600 : 300); ++trial) {
    if (trial == 300) colliderOf(target).update({.shape = *triangulate(box(1, 1))});
    const auto at = static_cast<float>(trial);
    target.teleport({}, trial % 3 == 0 ? Quat{} : turn(at));
    Pose pose{turn(at * 7) * Vec3{std::sin(at * 5), 6},
              trial % 2 == 0 ? target.rotation() : turn(at * 11)};
    const Vec3 direction = turn(at * 7) * kDown;
    const CastHit hit = sweepAll({box(1, 1), pose, direction}).at(0);
    pose.position += direction * hit.distance;
    EXPECT_NEAR(reach(target.pose(), hit.normal), dot(hit.point, hit.normal), 0.02F) << trial;
    EXPECT_NEAR(reach(pose, -hit.normal), dot(hit.point, -hit.normal), 0.02F) << trial;
  }
}

TEST_P(ShapeCasts, ABoxThatLandsJustInsideAnEdgeHasTheFacesNormal) {
  KEEL_NEEDS(Need::Crates);
  add(fixed(box(1, 1)));
  for (const float run : {0.3F, 1.0F, 10.0F}) {
    const Pose start{{-1.497F - run, 2.5F}};
    EXPECT_THAT(sweepAll({box(0.5F, 0.5F), start, {run, -1}}).at(0).normal, isNear({0, 1}, 0.02F))
        << run;
  }
}

TEST_P(ShapeCasts, GlideJustAboveAFloor) {
  add(ground());
  const ColliderId end = addOne(wall(10));
  for (const ShapeType type : typesIn(capabilities().dynamicShapes, planar())) {
    EXPECT_EQ(idsOf(sweepAll({specimen(type), {{0, 0.51F}}, kRight})), Ids{end}) << toString(type);
  }
}

TEST_P(ShapeCasts, HitsComeByDistanceAndThenByCollider) {
  const ColliderId far = addOne(fixed(round(1), {9, 1}));
  const ColliderId twin = addOne(fixed(round(1), {6, 0}));
  const ColliderId near = addOne(ball({3, 0}));
  Ids expected{near, twin};
  for (int count = 0; count < 8; ++count) expected.push_back(addOne(fixed(round(1), {6, 0})));
  expected.push_back(far);
  EXPECT_EQ(idsOf(sweepAll({round(0.25F), {}, kRight})), expected);
  EXPECT_EQ(sweepAll({round(0.25F), {{4, 0}}, kRight}).at(0).target.collider, twin);
}

TEST_P(ShapeCasts, AColliderOfManyPiecesGivesOneHitWithItsIndex) {
  KEEL_NEEDS(shelves().type());
  add(fixed(shelves()));
  const std::vector<CastHit> hits = sweepAll({round(0.25F), {{0, 3}}, kDown});
  expectHit(hits, 2.75F, {}, -kDown);
  EXPECT_EQ(hits.at(0).triangle, planar() ? 4U : 2U);
}

}  // namespace
}  // namespace keel::conformance
