// Derived mass properties against closed forms, at the default density of 1.
#include <cmath>
#include <vector>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

// Relative. The derivation is in doubles, so only the rounding of inputs and results is left.
constexpr float kClose = 1e-5F;

Mat3 diagonal(float x, float y, float z) { return {{{x, 0, 0}, {0, y, 0}, {0, 0, z}}}; }

std::vector<Vec3> cornersOf(Vec3 half, const Pose& pose = {}) {
  std::vector<Vec3> corners;
  for (const float x : {-half.x, half.x}) {
    for (const float y : {-half.y, half.y}) {
      for (const float z : {-half.z, half.z}) corners.push_back(pose * Vec3{x, y, z});
    }
  }
  return corners;
}

class MassTest : public WorldTest {
 protected:
  static Sketch solid(const Shape& shape) { return dynamic(shape).derivingMass(); }

  // In 2D only the moment about Z is compared.
  void expectMass(const BodyDesc& desc, float mass, const Mat3& inertia, Vec3 center = {},
                  float tolerance = kClose) {
    const RigidBody body = add(desc);
    EXPECT_NEAR(body.mass(), mass, mass * tolerance);
    EXPECT_THAT(body.centerOfMass(), isNear(center, tolerance * (1 + length(center))));
    const float trace = inertia.m[0][0] + inertia.m[1][1] + inertia.m[2][2];
    for (int row = planar() ? 2 : 0; row < 3; ++row) {
      for (int column = planar() ? 2 : 0; column < 3; ++column) {
        EXPECT_NEAR(body.inertia().m[row][column], inertia.m[row][column], trace * tolerance)
            << "m[" << row << "][" << column << "]";
      }
    }
  }

  // Of a 2 by 4 by 6 box that is turned by 45 degrees about Z.
  static Mat3 turnedBrick() { return {{{184, 24, 0}, {24, 184, 0}, {0, 0, 80}}}; }
};

KEEL_SUITE_ON(Mass, MassTest);

TEST_P(Mass, FlatPrimitivesMatchTheirClosedForms) {
  KEEL_NEEDS(Dimension::Two);
  expectMass(solid(Circle{2}), 4 * kPi, diagonal(0, 0, 8 * kPi));
  expectMass(solid(Rectangle{{1, 2, 99}}), 8, diagonal(0, 0, 8 * 20.0F / 12));

  // A 2 by 4 rectangle, and two half discs whose flat sides are 2 from the centre.
  const float ends = kPi * (0.5F + 4 + 16 / (3 * kPi));
  expectMass(solid(Capsule{1, 2}), 8 + kPi, diagonal(0, 0, 8 * 20.0F / 12 + ends));
}

TEST_P(Mass, SolidPrimitivesMatchTheirClosedForms) {
  KEEL_NEEDS(Dimension::Three);
  expectMass(solid(Sphere{3}), 36 * kPi, diagonal(129.6F * kPi, 129.6F * kPi, 129.6F * kPi));
  expectMass(solid(Box{{1, 2, 3}}), 48, diagonal(208, 160, 80));
  expectMass(solid(Cylinder{2, 3}), 24 * kPi, diagonal(96 * kPi, 48 * kPi, 96 * kPi));
  expectMass(solid(Cone{3, 2}), 12 * kPi, diagonal(23.4F * kPi, 32.4F * kPi, 23.4F * kPi), {0, -1});

  const float shaft = 4 * kPi;
  const float ends = 4 * kPi / 3;
  const float across = shaft * (0.25F + 16.0F / 12) + ends * (0.4F + 4 + 1.5F);
  expectMass(solid(Capsule{1, 2}), shaft + ends, diagonal(across, shaft / 2 + 0.4F * ends, across));
}

TEST_P(Mass, ACapsuleWithNoStraightPartIsABall) {
  const RigidBody plain = add(solid(round(0.5F)));
  expectMass(solid(Capsule{0.5F, 0}), planar() ? kPi / 4 : kPi / 6, plain.inertia());
}

TEST_P(Mass, APolygonIsTheSameHoweverItIsWritten) {
  KEEL_NEEDS(Dimension::Two);
  const std::vector<Polygon> spellings{
      {{{0, 0}, {3, 0}, {0, 6}}},
      {{{0, 6}, {3, 0}, {0, 0}}},
      {{{0, 0}, {3, 0}, {0, 6}, {0, 0}}},
      {{{1, 0}, {3, 0}, {3, 0}, {2.9F, 0.2F}, {0.7F, 4.6F}, {0, 6}, {0, 0}}}};
  for (const Polygon& triangle : spellings) {
    expectMass(solid(triangle), 9, diagonal(0, 0, 22.5F), {1, 2});
  }
}

TEST_P(Mass, APolygonMayHaveAnyNumberOfPoints) {
  KEEL_NEEDS(Dimension::Two);
  Polygon disc;
  for (int at = 0; at <= 10'000; ++at) {
    disc.points.push_back(Quat::fromAngle(2 * kPi * static_cast<float>(at) / 10'000) * Vec3{1, 0});
  }
  // Points within 3e-5 of an edge are dropped, and the moment goes with the radius to the fourth.
  expectMass(solid(disc), kPi, diagonal(0, 0, kPi / 2), {}, 2e-4F);
}

TEST_P(Mass, AHullIgnoresRepeatedCoplanarAndInnerPoints) {
  KEEL_NEEDS(Dimension::Three);
  ConvexHull grid;
  for (int x = 0; x <= 6; ++x) {
    for (int y = 0; y <= 6; ++y) {
      for (int z = 0; z <= 6; ++z) {
        const Vec3 half{static_cast<float>(x) / 6, static_cast<float>(y) / 3,
                        static_cast<float>(z) / 2};
        for (const Vec3 point : cornersOf(half)) grid.points.push_back(point);
      }
    }
  }
  expectMass(solid(grid), 48, diagonal(208, 160, 80));

  for (Vec3& point : grid.points) point = Quat::fromAngle(kPi / 4) * point;
  expectMass(solid(grid), 48, turnedBrick());
}

TEST_P(Mass, AHullOfManyPointsOnABallIsThatBall) {
  KEEL_NEEDS(Dimension::Three);
  constexpr int kCount = 5000;
  ConvexHull spiral;
  for (int at = 0; at < kCount; ++at) {
    const float z = (2 * static_cast<float>(at) + 1) / kCount - 1;
    const Quat turn = Quat::fromAngle(2.399963F * static_cast<float>(at));
    spiral.points.push_back(turn * Vec3{std::sqrt(1 - z * z), 0, z});
  }
  // Flat faces cut about 6 / kCount off the volume.
  const float moment = 8 * kPi / 15;
  expectMass(solid(spiral), 4 * kPi / 3, diagonal(moment, moment, moment), {}, 3e-3F);
}

TEST_P(Mass, AnOffsetMovesTheCentreAndTurnsTheTensor) {
  KEEL_NEEDS(Dimension::Three);
  const Pose offset{{5, 6, 7}, Quat::fromAngle(kPi / 4)};
  expectMass(solid(Box{{1, 2, 3}}).with(&ColliderDesc::offset, offset), 48, turnedBrick(),
             offset.position);
  expectMass(solid(ConvexHull{cornersOf({1, 2, 3}, offset)}), 48, turnedBrick(), offset.position);
}

TEST_P(Mass, ASmallShapeFarFromTheOriginKeepsItsInertia) {
  // Powers of two, so that the corners are exact as floats.
  constexpr float kSide = 1.0F / 64;
  const Vec3 center{4096, -2048};
  std::vector<Vec3> points = cornersOf({kSide / 2, kSide / 2, planar() ? 0 : kSide / 2}, {center});
  if (planar()) points = {points[0], points[2], points[6], points[4]};
  const Shape shape = planar() ? Shape{Polygon{points}} : Shape{ConvexHull{points}};

  const float mass = kSide * kSide * (planar() ? 1 : kSide);
  const float moment = mass * kSide * kSide / 6;
  const Mat3 inertia = diagonal(moment, moment, moment);
  expectMass(solid(shape), mass, inertia, center);
  expectMass(solid(box(kSide / 2, kSide / 2)).with(&ColliderDesc::offset, {center}), mass, inertia,
             center);
}

TEST_P(Mass, CollidersAddUpByDensityAndSensorsAddNothing) {
  const Shape cube = box(0.5F, 0.5F);
  const Sketch pair = solid(cube)
                          .plus({.shape = cube, .offset = {{4, 4}}, .density = 3.0F})
                          .plus({.shape = cube, .offset = {{-9, 0}}, .sensor = true});

  // Masses of 1 and 3 have a reduced mass of 3/4, and are 4 apart on each of two axes.
  const float own = 4.0F / 6;
  expectMass(pair, 4, {{{own + 12, -12, 0}, {-12, own + 12, 0}, {0, 0, own + 24}}}, {3, 3});
}

TEST_P(Mass, AnAuthoredMassScalesTheInertiaAndAnAuthoredCentreShiftsIt) {
  const Sketch heavy = crate().with(&BodyDesc::mass, 6.0F);
  expectMass(heavy, 6, diagonal(1, 1, 1));
  expectMass(heavy.with(&ColliderDesc::density, 0.0F), 6, diagonal(1, 1, 1));
  expectMass(heavy.with(&BodyDesc::centerOfMass, Vec3{0, -1}), 6, diagonal(7, 1, 7), {0, -1});
  expectMass(heavy.with(&BodyDesc::inertia, turnedBrick()), 6, turnedBrick());
}

TEST_P(Mass, ABodyWithNoColliderTurnsLikeABallOneMetreAcross) {
  const float moment = planar() ? 5 : 4;
  expectMass({.type = BodyType::Dynamic, .mass = 40.0F}, 40, diagonal(moment, moment, moment));
}

TEST_P(Mass, ScaleStretchesAndMirrors) {
  if (planar()) {
    const Sketch wedge = solid(Polygon{{{0, 0}, {1, 0}, {0, 1}}});
    expectMass(wedge.with(&ColliderDesc::scale, {-3, 6}), 9, diagonal(0, 0, 22.5F), {-1, 2});
    return;
  }
  const Sketch hull = solid(ConvexHull{cornersOf({1, 1, 1}, {{1, 0, 0}})});
  expectMass(hull.with(&ColliderDesc::scale, {-1, 2, 3}), 48, diagonal(208, 160, 80), {-1, 0});
  expectMass(solid(Cone{1, 1}).with(&ColliderDesc::scale, {3, -2, 3}), 12 * kPi,
             diagonal(23.4F * kPi, 32.4F * kPi, 23.4F * kPi), {0, 1});
}

TEST_P(Mass, OneShapeAtManyScalesGivesTheSameEachTime) {
  const Shape shape = planar() ? Shape{Polygon{{{0, 0}, {1, 0}, {0, 2}}}}
                               : Shape{ConvexHull{{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}}}};
  const RigidBody first = add(solid(shape));
  for (int size = 2; size < 40; ++size) {
    const auto factor = static_cast<float>(size);
    const RigidBody wide = add(solid(shape).with(&ColliderDesc::scale, {factor, 1, 1}));
    EXPECT_FLOAT_EQ(wide.mass(), factor);
  }
  EXPECT_EQ(add(solid(shape)).inertia(), first.inertia());
}

TEST_P(Mass, ABadInertiaIsRefused) {
  const auto with = [this](const Mat3& m) {
    return world->addBody(ball().with(&BodyDesc::inertia, m));
  };
  EXPECT_TRUE(invalid(with(diagonal(1, 1, kNan)), {"inertia.m[2][2]", "finite"}));
  EXPECT_TRUE(invalid(with(diagonal(1, 1, 0)), {"inertia"}));
  if (planar()) return;
  EXPECT_TRUE(invalid(with({{{1, 0.5F, 0}, {0, 1, 0}, {0, 0, 1}}}), {"inertia", "symmetric"}));
  EXPECT_TRUE(invalid(with({{{1, 2, 0}, {2, 1, 0}, {0, 0, 1}}}), {"principal moment of -1"}));
}

}  // namespace
}  // namespace keel::conformance
