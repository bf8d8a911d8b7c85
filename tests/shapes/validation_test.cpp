// A bad shape is refused with its field, its value and the rule, and adds nothing.
#include <string>
#include <vector>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class ShapeTest : public WorldTest {
 protected:
  testing::AssertionResult refuses(const Shape& shape, Words words, Vec3 scale = {1, 1, 1}) {
    const std::size_t before = world->bodyCount();
    const auto result = world->addBody(fixed(shape).with(&ColliderDesc::scale, scale));
    EXPECT_EQ(world->bodyCount(), before);
    return invalid(result, words);
  }

  bool takes(const Shape& shape, Vec3 scale = {1, 1, 1}) {
    return world->addBody(fixed(shape).with(&ColliderDesc::scale, scale)).ok();
  }

  const std::vector<Vec3> triangle{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}};
};

KEEL_SUITE_ON(ShapeChecks, ShapeTest);

TEST_P(ShapeChecks, AnEmptyShapeOrOneOfTheOtherDimensionIsRefused) {
  EXPECT_TRUE(refuses({}, {"colliders[0].shape is empty"}));
  EXPECT_TRUE(planar() ? refuses(Sphere{1}, {"shape is a Sphere", "2D world"})
                       : refuses(Circle{1}, {"shape is a Circle", "3D world"}));
}

TEST_P(ShapeChecks, SizesMustBeFinitePositiveAndWithinLimits) {
  EXPECT_TRUE(refuses(round(-0.5F), {"shape.radius is -0.5; it must be above 0"}));
  EXPECT_TRUE(refuses(round(0), {"shape.radius is 0; it must be above 0"}));
  EXPECT_TRUE(refuses(round(kNan), {"shape.radius", "finite"}));
  EXPECT_TRUE(refuses(round(2e6F), {"shape.radius", "at most"}));
  EXPECT_TRUE(refuses(round(1e-6F), {"shape.radius", "smallest feature"}));
  EXPECT_TRUE(refuses(box(1, kInfinity), {"shape.halfExtents.y is inf"}));
  EXPECT_TRUE(refuses(Capsule{1, -1}, {"shape.halfHeight is -1; it must be at least 0"}));
}

// A description that held one would not equal its own copy.
TEST_P(ShapeChecks, EvenAValueThat2DIgnoresMustBeFinite) {
  KEEL_NEEDS(Dimension::Two);
  EXPECT_TRUE(refuses(Rectangle{{1, 1, kNan}}, {"shape.halfExtents.z", "finite"}));
  const Mat3 inertia{{{1, kNan, 0}, {0, 1, 0}, {0, 0, 1}}};
  EXPECT_TRUE(
      invalid(world->addBody(ball().with(&BodyDesc::inertia, inertia)), {"inertia.m[0][1]"}));
}

TEST_P(ShapeChecks, ScaleMustBeNonZeroAndKeepRoundShapesRound) {
  EXPECT_TRUE(refuses(box(1, 1), {"scale.y is 0"}, {1, 0, 1}));
  EXPECT_TRUE(refuses(box(1, 1), {"scale.x", "finite"}, {kNan, 1, 1}));
  EXPECT_TRUE(refuses(box(1, 1), {"halfExtents.x", "at this scale"}, {1e-6F, 1, 1}));
  EXPECT_TRUE(refuses(round(1), {"scale is (1, 2, 1)", "round"}, {1, 2, 1}));
  EXPECT_TRUE(refuses(Capsule{1, 1}, {"Capsule", "round"}, {1, 2, 1}));
  EXPECT_TRUE(takes(round(1), {-2, 2, planar() ? 0.0F : 2.0F}));
  if (planar()) return;
  EXPECT_TRUE(takes(Cylinder{1, 1}, {2, 5, -2}));
  EXPECT_TRUE(refuses(Cone{1, 1}, {"x and z", "Cone"}, {2, 2, 3}));
}

TEST_P(ShapeChecks, APolygonMustBeConvexFlatAndHaveAnArea) {
  KEEL_NEEDS(Dimension::Two);
  EXPECT_TRUE(refuses(Polygon{{{0, 0}, {1, 0}}}, {"shape.points holds 2", "at least 3"}));
  EXPECT_TRUE(refuses(Polygon{{{0, 0}, {0.1F, 0.3F}, {0.7F, 2.1F}}}, {"one line"}));
  EXPECT_TRUE(refuses(Polygon{{{1, 1}, {1, 1}, {1, 1}}}, {"one line"}));
  EXPECT_TRUE(refuses(Polygon{{{0, 0}, {1, 0}, {0, 1e-4F}}}, {"thick", "smallest feature"}));
  EXPECT_TRUE(refuses(Polygon{{{0, 0}, {1, 0, 1}, {0, 1}}}, {"shape.points[1].z is 1"}));
  EXPECT_TRUE(refuses(Polygon{{{0, 0}, {1, 0}, {0, kNan}}}, {"shape.points[2].y", "finite"}));
  EXPECT_TRUE(refuses(Polygon{{{0, 0}, {1, 1}, {1, 0}, {0, 1}}},
                      {"crosses itself", "points[0]", "points[2]"}));

  // A star turns the same way at every point.
  EXPECT_TRUE(refuses(Polygon{{{0, 10}, {6, -8}, {-9, 3}, {9, 3}, {-6, -8}}}, {"crosses itself"}));
  EXPECT_TRUE(takes(Polygon{{{0, 0}, {1, 0, 1e-7F}, {0, 1}}}));
}

TEST_P(ShapeChecks, RunsOfSegmentsWeldRepeatsAndRefuseShortSegments) {
  KEEL_NEEDS(Dimension::Two);
  EXPECT_TRUE(takes(Polyline{{{0, 0}, {1, 0}, {1, 0}, {2, 1}}}));
  EXPECT_TRUE(takes(Chain{{{0, 0}, {1, 0}, {1, 1}, {0, 0}}}));
  EXPECT_TRUE(refuses(Polyline{{{1, 1}, {1, 1}}}, {"holds 1 once repeats are dropped"}));
  EXPECT_TRUE(refuses(Chain{{{0, 0}, {1, 0}, {0, 0}}}, {"Chain must have at least 3"}));
  EXPECT_TRUE(refuses(Polyline{{{0, 0}, {1, 0}, {1, 1e-4F}}}, {"shape.points[2] ends a segment"}));
  EXPECT_TRUE(refuses(Chain{{{0, 0}, {1, 0}, {1, 1}, {0, 1e-4F}}}, {"points[0] ends a segment"}));
}

TEST_P(ShapeChecks, AHullMustHaveAVolume) {
  KEEL_NEEDS(Dimension::Three);
  EXPECT_TRUE(refuses(ConvexHull{triangle}, {"shape.points holds 3", "at least 4"}));
  EXPECT_TRUE(refuses(ConvexHull{std::vector<Vec3>(9, {1, 2, 3})}, {"one plane"}));
  EXPECT_TRUE(refuses(ConvexHull{{{0, 0}, {1, 0}, {0, 1}, {0, 0, kNan}}}, {"points[3].z"}));

  const Quat tilt = Quat::fromAxisAngle({1, 2, 3}, 0.7F);
  const auto tent = [tilt](float height) {
    return ConvexHull{{tilt * Vec3{1, 0}, tilt * Vec3{0, 1}, tilt * Vec3{-1, 0}, tilt * Vec3{0, -1},
                       tilt * Vec3{0, 0, height}}};
  };
  EXPECT_TRUE(refuses(tent(0), {"one plane"}));
  EXPECT_TRUE(refuses(tent(1e-4F), {"thick", "smallest feature"}));
  EXPECT_TRUE(takes(tent(0.05F)));
}

TEST_P(ShapeChecks, AMeshNeedsSoundIndicesAndOneRealTriangle) {
  KEEL_NEEDS(Dimension::Three);
  EXPECT_TRUE(refuses(TriangleMesh{triangle, {}}, {"shape.indices holds 0"}));
  EXPECT_TRUE(refuses(TriangleMesh{triangle, {0, 1, 2, 0}}, {"shape.indices holds 4"}));
  EXPECT_TRUE(refuses(TriangleMesh{triangle, {0, 1, 3}}, {"shape.indices[2] is 3", "below 3"}));
  EXPECT_TRUE(refuses(TriangleMesh{triangle, {0, 1, 1}}, {"no triangle with an area"}));
  EXPECT_TRUE(refuses(TriangleMesh{{{0, 0}, {kNan, 0}, {0, 1}}, {0, 1, 2}}, {"vertices[1].x"}));
  EXPECT_TRUE(takes(TriangleMesh{triangle, {0, 1, 1, 0, 1, 2}}));
}

TEST_P(ShapeChecks, AShapeThatWasTakenAtOneScaleIsStillCheckedAtAnother) {
  KEEL_NEEDS(Dimension::Three);
  const Shape mesh = TriangleMesh{{{0, 0, 0}, {0, 0, 10}, {10, 0, 0}}, {0, 1, 2}};
  EXPECT_TRUE(takes(mesh));
  EXPECT_TRUE(refuses(mesh, {"vertices[2].x is 10", "at most 1"}, {1e6F, 1, 1}));
  EXPECT_TRUE(refuses(mesh, {"smallest feature"}, {1e-6F, 1, 1e-6F}));
  EXPECT_TRUE(takes(mesh, {-2, 1, 1}));
}

TEST_P(ShapeChecks, AHeightFieldNeedsAFullGrid) {
  KEEL_NEEDS(Dimension::Three);
  EXPECT_TRUE(refuses(HeightField{1, 2, {0, 0}}, {"shape.columns is 1"}));
  EXPECT_TRUE(refuses(HeightField{2, 3, {0, 0, 0, 0}}, {"heights holds 4; it must hold 6"}));
  EXPECT_TRUE(refuses(HeightField{65536, 65536, {}}, {"it must hold 4294967296"}));
  EXPECT_TRUE(refuses(HeightField{2, 2, {0, 0, kNan, 0}}, {"shape.heights[2]", "finite"}));
  EXPECT_TRUE(refuses(HeightField{2, 2, {0, -9, 0, 0}, {1, 1e6F, 1}}, {"shape.heights[1] is -9"}));
  EXPECT_TRUE(refuses(HeightField{2, 2, {0, 0, 0, 0}, {0, 1, 1}}, {"shape.scale.x is 0"}));
  EXPECT_TRUE(refuses(HeightField{2, 2, {0, 0, 0, 0}, {1, 1, 1e-5F}}, {"scale.z", "a cell"}));
  EXPECT_TRUE(takes(HeightField{2, 3, {0, 1, 2, 3, 4, 5}}));
}

TEST_P(ShapeChecks, LimitsAreInMetresWhateverTheUnits) {
  const Shape shape = planar() ? Shape{Polygon{{{0, 0}, {1, 0}, {0, 1}}}}
                               : Shape{ConvexHull{{{0, 0}, {1, 0}, {0, 1}, {0, 0, 1}}}};
  EXPECT_TRUE(takes(shape));
  open({.units = {.metersPerLength = 1e-4F}});
  EXPECT_TRUE(refuses(shape, {"smallest feature"}));
  EXPECT_TRUE(takes(round(2e6F)));
}

}  // namespace
}  // namespace keel::conformance
