// Descriptions to a world.
#include "keel/io/scene.hpp"
#include "support/tapped_test.hpp"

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
    EXPECT_THAT(world->fields(), testing::IsEmpty());
    EXPECT_EQ(world->jointCount(), 0U);
  }

  void expectRefused(const io::Scene& scene, const std::string& start) {
    EXPECT_THAT(io::addScene(*world, scene).error().message, testing::StartsWith(start));
    EXPECT_TRUE(reported(ErrorCode::InvalidArgument));
    expectEmpty();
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
  EXPECT_NEAR(rubberBall.position().y, 0.5F, slop());
  EXPECT_LT(world->body(ids.bodies[2]).position().y, -3);
}

TEST_P(AddScene, CharactersAreAddedWithTheRestOrNotAtAll) {
  io::Scene scene = level();
  scene.characters = {{.name = "hero", .position = {5, 1}}, {.name = "blob", .radius = -1}};
  expectRefused(scene, R"(characters[1]: addCharacter "blob": radius is -1)");

  scene.characters.pop_back();
  const io::SceneIds ids = io::addScene(*world, scene).value();
  EXPECT_EQ(ids.characters, world->characters());
  EXPECT_EQ(world->character(ids.characters.at(0)).desc(), scene.characters[0]);
  EXPECT_TRUE(io::needsOf(scene).queries.contains(QueryType::ShapeCast));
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
  expectRefused(badBody, R"(addBodies "last": bodies[3].colliders[0].shape.radius is -1)");

  io::Scene badMaterial = level();
  badMaterial.materials.push_back({.restitution = 2});
  expectRefused(badMaterial, "materials[2]: addMaterial: restitution is 2");

  io::Scene badField = level();
  badField.fields = {{}, {.name = "tide", .law = CustomField{"unregistered"}}};
  expectRefused(badField, R"(fields[1]: addField "tide": law.name is "unregistered")");

  io::Scene badName = level();
  badName.materials.pop_back();
  EXPECT_THAT(io::addScene(*world, badName).error().message, testing::HasSubstr("\"rubber\""));
  expectEmpty();
}

TEST_P(AddScene, JointsAndFieldsActOnTheBodiesOfTheirOwnCopy) {
  KEEL_NEEDS(JointType::Rope);
  io::Scene scene = level();
  scene.joints = {{{.kind = RopeJoint{1}, .anchorB = Vec3{0, 2}}, "ball"},
                  {{.kind = RopeJoint{100}, .collide = true}, "ball", "floor"}};
  scene.fields = {{.law = DragField{1}}};
  const io::SceneIds ids = io::addScene(*world, scene).value();
  EXPECT_EQ(ids.joints, world->joints());
  EXPECT_EQ(ids.fields, world->fields());
  run(1);
  EXPECT_NEAR(world->body(ids.bodies[1]).position().y, 1, slop());

  const io::SceneIds second = io::addScene(*world, scene).value();
  EXPECT_EQ(world->joint(second.joints[0]).desc().bodyB, BodyId{});
  EXPECT_EQ(world->joint(second.joints[1]).desc().bodyA, second.bodies[1]);
  EXPECT_EQ(world->joint(second.joints[1]).desc().bodyB, second.bodies[0]);
}

TEST_P(AddScene, ARefusedJointLeavesNothingEvenOnBodiesThatWereThere) {
  KEEL_NEEDS(JointType::Rope);
  io::Scene scene = level();
  scene.joints = {{{.kind = RopeJoint{1}}, "ball"}, {{.kind = RopeJoint{-1}}, "ball"}};
  expectRefused(scene, "joints[1]: addJoint: kind.maxLength is -1");

  scene.joints[0] = {{.bodyA = add(ball()).id(), .kind = RopeJoint{1}}};
  EXPECT_FALSE(io::addScene(*world, scene));
  EXPECT_TRUE(reported(ErrorCode::InvalidArgument));
  EXPECT_EQ(world->jointCount(), 0U);
  EXPECT_EQ(world->bodyCount(), 1U);
}

TEST_P(AddScene, AnotherDimensionOrOtherUnitsAreRefused) {
  io::Scene scene = level();
  scene.options.units.metersPerLength = 0.01F;
  EXPECT_EQ(io::addScene(*world, scene).error().code, ErrorCode::Incompatible);
  scene.options = {.dimension = planar() ? Dimension::Three : Dimension::Two};
  EXPECT_EQ(io::addScene(*world, scene).error().code, ErrorCode::Incompatible);
  expectEmpty();
}

KEEL_SUITE_ON(SceneNeeds, TappedTest);

TEST_P(SceneNeeds, AreUnmetExactlyWhenAWorldRefusesTheScene) {
  const std::vector<Sketch> bodies{ball(),
                                   crate(),
                                   ground(),
                                   zone({}, 1),
                                   ball().with(&BodyDesc::ccd, CcdMode::Swept),
                                   ball().with(&BodyDesc::lockRotation, {.x = true}),
                                   ball().with(&BodyDesc::lockRotation, {.z = true}),
                                   ball().with(&ColliderDesc::oneWay, Vec3{0, 1}),
                                   ball().with(&ColliderDesc::contactHook, true),
                                   ball().with(&ColliderDesc::surfaceVelocity, {1, 0})};
  const std::vector<std::function<void(Capabilities&)>> losses{
      [](Capabilities& can) { can.shapes.erase(box(1, 1).type()); },
      [](Capabilities& can) { can.dynamicShapes.erase(box(1, 1).type()); },
      [](Capabilities& can) { can.ccdModes = {}; },
      [](Capabilities& can) { can.queries = {}; },
      [](Capabilities& can) { can.features.erase(Feature::AxisLocks); },
      [](Capabilities& can) { can.features.erase(Feature::ContactEditing); },
      [](Capabilities& can) { can.features.erase(Feature::SurfaceVelocity); }};
  for (const auto& loss : losses) {
    openDeclaring(loss);
    for (const Sketch& body : bodies) {
      const io::Scene scene{.options = world->options(), .bodies = {{body}}};
      const Result<io::SceneIds> added = io::addScene(*world, scene);
      EXPECT_EQ(unmetNeeds(capabilities(), io::needsOf(scene)).empty(), added.ok());
      EXPECT_TRUE(added || reported(ErrorCode::Unsupported));
    }
  }
}

TEST(SceneNeedsOfJoints, AreTheirKindsAndReactionsIfOneCanBreak) {
  io::Scene scene{.joints = {{{.kind = RopeJoint{1}}}, {}}};
  EXPECT_EQ(io::needsOf(scene), (SolverNeeds{.joints = {JointType::Rope, JointType::Fixed}}));
  scene.joints[1].desc.breakTorque = 1;
  EXPECT_EQ(io::needsOf(scene).features, EnumSet{Feature::JointReactions});
}

}  // namespace
}  // namespace keel::conformance
