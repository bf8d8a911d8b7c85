// Every shape is solid where its description says, with any offset, scale and mirroring.
#include <algorithm>
#include <cmath>

#include "conformance/fixture.hpp"
#include "conformance/specimens.hpp"

namespace keel::conformance {
namespace {

class ShapeTest : public WorldTest {
 protected:
  // Drops a ball on a static body from just above `height`, where its surface should be.
  void expectSurfaceAt(const BodyDesc& support, float height, float x = 0, float z = 0) {
    open();
    add(support);
    const RigidBody probe = add(ball({x, height + 0.4F, z}, 0.25F));
    run(0.4F);  // Soon after landing, as a ball balanced on a round top need not stay there.
    EXPECT_NEAR(probe.position().y, height + 0.25F, slop(0.5F));
    EXPECT_EQ(log.starts.size(), 1U);
  }

  void expectRestsAt(const Sketch& desc, float height) {
    open();
    add(ground());
    const RigidBody body = add(desc.derivingMass().with(&BodyDesc::position, {0, height + 0.1F}));
    run(0.5F);
    EXPECT_NEAR(body.position().y, height, slop());
    EXPECT_EQ(log.starts.size(), 1U);
  }

  void expectSupports(ShapeType type) {
    KEEL_NEEDS(type);
    const Sketch support = fixed(specimen(type));
    expectSurfaceAt(support, 0.5F);
    expectSurfaceAt(support.with(&ColliderDesc::offset, {{5, 1}}), 1.5F, 5);
    expectSurfaceAt(support.with(&ColliderDesc::scale, {2, 2, 2}), 1);
    expectSurfaceAt(support.with(&ColliderDesc::scale, {-2, 2, 2}), 1);
    expectSurfaceAt(support.as(BodyType::KinematicVelocity), 0.5F);
  }

  void expectSupportsAndRests(ShapeType type) {
    KEEL_NEEDS(type);
    if (type != ShapeType::Cone) expectSupports(type);
    if (!capabilities().dynamicShapes.contains(type)) {
      GTEST_SKIP() << "Needs: " << toString(type) << " on a dynamic body";
    }
    const Sketch body = dynamic(specimen(type));
    expectRestsAt(body, 0.5F);
    expectRestsAt(body.with(&ColliderDesc::offset, {{3, -1}}), 1.5F);
    expectRestsAt(body.with(&ColliderDesc::scale, {2, 2, 2}), 1);
    expectRestsAt(body.with(&ColliderDesc::scale, {-2, 2, 2}), 1);
  }

  // Flat ground of 1 m pieces at y = 0, from x = -2 to 38.
  static Shape tiledGround() {
    std::vector<Vec3> points;
    std::vector<std::uint32_t> indices;
    const std::uint32_t across = planar() ? 1 : 5;
    for (std::uint32_t column = 0; column <= 40; ++column) {
      for (std::uint32_t row = 0; row < across; ++row) {
        const float z = planar() ? 0 : static_cast<float>(row) - 2;
        points.push_back({static_cast<float>(column) - 2, 0, z});
        if (column == 0 || row == 0) continue;
        const std::uint32_t at = column * across + row;
        indices.insert(indices.end(),
                       {at - across - 1, at - across, at, at - across - 1, at, at - 1});
      }
    }
    return planar() ? Shape(Polyline{points}) : Shape(TriangleMesh{points, indices});
  }

  void expectARollingBallMeetsNoSeams(const BodyDesc& surface) {
    add(surface);
    const RigidBody roller = add(ball({0, 0.25F}, 0.25F).moving({5, 0}).spinning(-20));
    for (int done = 0; done < 240; ++done) {
      step();
      ASSERT_LT(roller.position().y, 0.25F + 0.02F) << "step " << done;
      ASSERT_NEAR(roller.position().z, 0, 0.05F) << "step " << done;
    }
    EXPECT_NEAR(roller.position().x, 20, 1);  // It rolls from the start, so it hardly slows.
    EXPECT_EQ(log.starts.size(), 1U);
    EXPECT_EQ(log.ends.size(), 0U);
  }
};

KEEL_SUITE_ON(Shapes, ShapeTest);

TEST_P(Shapes, ACircleSupportsAndRests) { expectSupportsAndRests(ShapeType::Circle); }
TEST_P(Shapes, ARectangleSupportsAndRests) { expectSupportsAndRests(ShapeType::Rectangle); }
TEST_P(Shapes, APolygonSupportsAndRests) { expectSupportsAndRests(ShapeType::Polygon); }
TEST_P(Shapes, ACapsuleSupportsAndRests) { expectSupportsAndRests(ShapeType::Capsule); }
TEST_P(Shapes, ASphereSupportsAndRests) { expectSupportsAndRests(ShapeType::Sphere); }
TEST_P(Shapes, ABoxSupportsAndRests) { expectSupportsAndRests(ShapeType::Box); }
TEST_P(Shapes, ACylinderSupportsAndRests) { expectSupportsAndRests(ShapeType::Cylinder); }
TEST_P(Shapes, AConeRestsOnItsBase) { expectSupportsAndRests(ShapeType::Cone); }
TEST_P(Shapes, AConvexHullSupportsAndRests) { expectSupportsAndRests(ShapeType::ConvexHull); }
TEST_P(Shapes, APolylineSupports) { expectSupports(ShapeType::Polyline); }
TEST_P(Shapes, AChainSupports) { expectSupports(ShapeType::Chain); }
TEST_P(Shapes, AMeshSupports) { expectSupports(ShapeType::TriangleMesh); }
TEST_P(Shapes, AHeightFieldSupports) { expectSupports(ShapeType::HeightField); }

TEST_P(Shapes, AConeMirroredInYHasItsBaseOnTop) {
  KEEL_NEEDS(ShapeType::Cone);
  expectSurfaceAt(fixed(Cone{1, 0.5F}).with(&ColliderDesc::scale, {1, -2, 1}), 1, 0.6F);
}

TEST_P(Shapes, ScaleComesBeforeTheOffsetAndTheOffsetBeforeTheBodysPose) {
  const Quat quarter = Quat::fromAngle(kPi / 2);
  const Sketch plank = fixed(box(1, 0.5F)).with(&ColliderDesc::scale, {3, 1, 1});
  expectSurfaceAt(plank.with(&ColliderDesc::offset, {{0, 1}, quarter}), 4);
  expectSurfaceAt(plank.with(&ColliderDesc::offset, {{2, 0}}).with(&BodyDesc::rotation, quarter),
                  5);
}

TEST_P(Shapes, MirroringMovesALopsidedShapeToTheOtherSide) {
  KEEL_NEEDS(planar() ? ShapeType::Polygon : ShapeType::TriangleMesh);
  const Shape ledge = planar() ? Shape(Polygon{{{2, 0}, {6, 0}, {6, 1}, {2, 1}}})
                               : Shape(TriangleMesh{{{2, 1, -3}, {2, 1, 3}, {8, 1, 0}}, {0, 1, 2}});
  expectSurfaceAt(fixed(ledge).with(&ColliderDesc::scale, {-1, 1, 1}), 1, -4);
}

TEST_P(Shapes, ACapsuleLiesOnItsSideAtItsRadius) {
  KEEL_NEEDS(ShapeType::Capsule, Need::Crates);
  expectRestsAt(dynamic(Capsule{0.3F, 1}).with(&BodyDesc::rotation, Quat::fromAngle(kPi / 2)),
                0.3F);
  expectRestsAt(dynamic(Capsule{0.3F, 0}), 0.3F);
}

TEST_P(Shapes, APolygonOfManyPointsIsOneColliderWithOneEvent) {
  KEEL_NEEDS(ShapeType::Polygon, Need::Crates);
  Polygon disc;
  for (int corner = 0; corner < 40; ++corner) {
    disc.points.push_back(Quat::fromAngle(kPi * static_cast<float>(corner) / 20) * Vec3{1, 0});
  }
  expectRestsAt(dynamic(disc), 1);
}

TEST_P(Shapes, AnOutlineIsSolidFromBothSides) {
  KEEL_NEEDS(ShapeType::Polyline, ShapeType::Chain);
  expectSurfaceAt(fixed(Polyline{{{-2, 0}, {2, 0}}}), 0);
  expectSurfaceAt(fixed(Polyline{{{2, 0}, {-2, 0}}}), 0);
  expectSurfaceAt(fixed(Chain{{{-2, 0}, {2, 0}, {0, 5}}}), 0);
  expectSurfaceAt(fixed(Chain{{{2, 0}, {-2, 0}, {0, 5}}}), 0);
}

TEST_P(Shapes, AChainIsClosedAndAPolylineIsOpen) {
  KEEL_NEEDS(ShapeType::Polyline, ShapeType::Chain);
  const std::vector<Vec3> cup{{-2, 3}, {-2, 0}, {2, 0}, {2, 3}};
  expectSurfaceAt(fixed(Chain{cup}), 3);
  open();
  add(fixed(Polyline{cup}));
  const RigidBody dropped = add(ball({0, 4}));
  run(2);
  EXPECT_NEAR(dropped.position().y, 0.5F, slop());
}

TEST_P(Shapes, AMeshIsNotSolidFromBehind) {
  KEEL_NEEDS(ShapeType::TriangleMesh);
  add(fixed(specimen(ShapeType::TriangleMesh)));
  const RigidBody rising = add(ball({0.3F, -1}, 0.25F).weightless().moving({0, 3}));
  run(1);
  EXPECT_GT(rising.position().y, 1.9F);
}

TEST_P(Shapes, HeightRowsRunAlongZAndColumnsAlongXCentredOnTheOrigin) {
  KEEL_NEEDS(ShapeType::HeightField);
  // Four terraces, on samples 2 m apart along X and 4 m apart along Z.
  const Shape terraces =
      HeightField{.columns = 5,
                  .rows = 4,
                  .heights = {0, 0, 0, 1, 1, 0, 0, 0, 1, 1, 2, 2, 2, 3, 3, 2, 2, 2, 3, 3},
                  .scale = {8, 0.5F, 12}};
  expectSurfaceAt(fixed(terraces), 0, -3, -4);
  expectSurfaceAt(fixed(terraces), 0.5F, 3, -4);
  expectSurfaceAt(fixed(terraces), 1, -3, 4);
  expectSurfaceAt(fixed(terraces), 1.5F, 3, 4);
  expectSurfaceAt(fixed(terraces).with(&ColliderDesc::scale, {-1, 1, 1}), 1.5F, -3, 4);
}

TEST_P(Shapes, ABallRollsOverAMeshOrPolylineWithoutMeetingSeams) {
  KEEL_NEEDS(tiledGround().type());
  expectARollingBallMeetsNoSeams(fixed(tiledGround()));
}

TEST_P(Shapes, ABallRollsOverAHeightFieldWithoutMeetingSeams) {
  KEEL_NEEDS(ShapeType::HeightField);
  expectARollingBallMeetsNoSeams(
      fixed(HeightField{41, 5, std::vector<float>(205), {40, 1, 4}}, {18, 0}));
}

TEST_P(Shapes, CratesRestOnMirroredGroundAsOnAnyOther) {
  KEEL_NEEDS(ShapeType::HeightField, Need::Crates, Feature::Sleep);
  for (const std::uint32_t side : {33U, 81U}) {
    const float width = 0.5F * static_cast<float>(side - 1);
    const HeightField flat{
        side, side, std::vector<float>(std::size_t{side} * side), {width, 1, width}};
    for (const Vec3 scale : {Vec3{1, 1, 1}, Vec3{-1, 1, 1}, Vec3{1, 1, -0.9F}, Vec3{-1, 1, -1}}) {
      open();
      add(fixed(flat).with(&ColliderDesc::scale, scale));
      std::vector<RigidBody> crates;
      for (int index = 0; index < 16; ++index) {
        const auto [row, column] = std::div(index, 4);
        const Vec3 place{2.13F * static_cast<float>(column) - 3, 0.5F,
                         2.07F * static_cast<float>(row) - 3};
        const Quat turn = Quat::fromAxisAngle({0, 1, 0}, 0.37F * static_cast<float>(index));
        crates.push_back(add(crate(place).with(&BodyDesc::rotation, turn)));
      }
      run(1);
      EXPECT_EQ(std::ranges::count_if(crates, &RigidBody::sleeping), 16)
          << side << ", " << testing::PrintToString(scale);
    }
  }
}

TEST_P(Shapes, ABoxSlidesOverAMeshOrPolylineWithoutMeetingSeams) {
  KEEL_NEEDS(tiledGround().type(), Need::Crates, Feature::AxisLocks);
  add(fixed(tiledGround()).frictionless());
  const RigidBody slider = add(dynamic(box(0.4F, 0.4F), {0, 0.4F})
                                   .frictionless()
                                   .moving({5, 0})
                                   .with(&BodyDesc::lockRotation, {true, true, true}));
  run(6);
  EXPECT_THAT(slider.linearVelocity(), isNear({5, 0}, 0.25F));
}

TEST_P(Shapes, ABodyStandsOnAllItsCollidersWithAnEventForEach) {
  add(ground());
  Sketch stool = dynamic(round(0.25F), {0, 1.5F});
  for (const Vec3 foot : {Vec3{-1, -1, -1}, Vec3{1, -1, -1}, Vec3{0, -1, 1}}) {
    stool =
        stool.plus({.shape = round(0.25F), .offset = {{foot.x, foot.y, planar() ? 0 : foot.z}}});
  }
  const RigidBody body = add(stool);
  run(1);
  EXPECT_THAT(body.position(), isNear({0, 1.25F}, slop()));
  EXPECT_EQ(log.openContacts(), 3U);
}

TEST_P(Shapes, CollidersCanBeAddedResizedAndRemovedUnderARestingBody) {
  const RigidBody slab = add(ground());
  const RigidBody body = add(ball({0, 3}));
  const Collider shelf = *world->addCollider(slab, {.shape = box(1, 0.5F), .offset = {{0, 2}}});
  run(2);
  EXPECT_NEAR(body.position().y, 2.5F, slop());
  shelf.setShape(box(1, 0.25F));
  run(2);
  EXPECT_NEAR(body.position().y, 2.25F, slop());
  world->removeCollider(shelf);
  run(2);
  EXPECT_NEAR(body.position().y, 0.5F, slop());
}

TEST_P(Shapes, AddingAColliderKeepsTheOriginAndMovesTheCentreOfMass) {
  const RigidBody body = add(ball({1, 1}).weightless().derivingMass().moving({2, 0}));
  const float alone = body.mass();
  EXPECT_NEAR(alone, planar() ? kPi / 4 : kPi / 6, 1e-6F);
  world->addCollider(body, {.shape = round(0.5F), .offset = {{0, 2}}});
  EXPECT_THAT(body.centerOfMass(), isNear({1, 2}));
  body.applyForce(Vec3{0, 2 * alone} / kDt);
  step();
  EXPECT_THAT(body.linearVelocity(), isNear({2, 1}));
  EXPECT_THAT(body.position(), isNear({1 + 2 * kDt, 1 + kDt}));
}

}  // namespace
}  // namespace keel::conformance
