// Descriptions to a world.
#include "conformance/fixture.hpp"
#include "keel/io/scene.hpp"

namespace keel::conformance {
namespace {

class AddSceneTest : public WorldTest {
 protected:
  // The ghost falls through the floor, and the ball lands on it.
  static io::Scene level() {
    const io::SceneCollider rubber{{.shape = round(0.5F)}, "rubber"};
    return {.options = {.dimension = GetParam().dimension},
            .materials = {{.name = "unused"}, {.name = "rubber", .density = 6.0F}},
            .bodies = {{ground().with(&BodyDesc::name, "floor")},
                       {{.name = "ball", .type = BodyType::Dynamic, .position = {0, 1}}, {rubber}},
                       {ball({3, 1}), {}, {"floor"}}}};
  }

  void expectEmpty() {
    EXPECT_EQ(world->bodyCount(), 0U);
    EXPECT_THAT(world->materials(), testing::IsEmpty());
  }
};

KEEL_SUITE_ON(AddScene, AddSceneTest);

TEST_P(AddScene, NamesBecomeIds) {
  const io::Scene scene = level();
  const io::SceneIds ids = io::addScene(*world, scene).value();
  EXPECT_EQ(ids.bodies, world->bodies());
  EXPECT_EQ(ids.materials, world->materials());
  EXPECT_EQ(io::findBody(scene, "ball"), 1U);
  EXPECT_EQ(io::findBody(scene, "Ball"), std::nullopt);

  const RigidBody rubberBall = world->body(ids.bodies[1]);
  EXPECT_EQ(colliderOf(rubberBall).desc().material, ids.materials[1]);
  EXPECT_NEAR(rubberBall.mass(), planar() ? 1.5F * kPi : kPi, kRounding);
  run(1);
  EXPECT_NEAR(rubberBall.position().y, 0.5F, kSlop);
  EXPECT_LT(world->body(ids.bodies[2]).position().y, -3);
}

TEST_P(AddScene, EachCopyRefersToItsOwnParts) {
  const io::Scene scene = level();
  ASSERT_TRUE(io::addScene(*world, scene));
  const io::SceneIds second = io::addScene(*world, scene).value();
  EXPECT_EQ(world->bodyCount(), 6U);
  EXPECT_EQ(colliderOf(world->body(second.bodies[1])).desc().material, second.materials[1]);
  ASSERT_EQ(world->body(second.bodies[2]).ignoredBodies().size(), 1U);
  EXPECT_EQ(world->body(second.bodies[2]).ignoredBodies()[0], second.bodies[0]);
}

TEST_P(AddScene, ARefusedPartLeavesNothing) {
  io::Scene badBody = level();
  badBody.bodies.push_back({ball({}, -1).with(&BodyDesc::name, "last")});
  EXPECT_TRUE(invalid(io::addScene(*world, badBody), {"last", "radius is -1"}));
  expectEmpty();

  io::Scene badMaterial = level();
  badMaterial.materials.push_back({.restitution = 2});
  EXPECT_TRUE(invalid(io::addScene(*world, badMaterial), {"restitution is 2"}));
  expectEmpty();

  io::Scene badName = level();
  badName.materials.pop_back();
  EXPECT_THAT(io::addScene(*world, badName).error().message, testing::HasSubstr("\"rubber\""));
  expectEmpty();
}

TEST_P(AddScene, AnotherDimensionOrOtherUnitsAreRefused) {
  io::Scene scene = level();
  scene.options.units.metersPerLength = 0.01F;
  EXPECT_EQ(io::addScene(*world, scene).error().code, ErrorCode::Incompatible);
  scene.options = {.dimension = planar() ? Dimension::Three : Dimension::Two};
  EXPECT_EQ(io::addScene(*world, scene).error().code, ErrorCode::Incompatible);
  expectEmpty();
}

}  // namespace
}  // namespace keel::conformance
