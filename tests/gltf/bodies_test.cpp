// Nodes, motion, materials, filters and triggers.
#include "gltf/gltf_fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(GltfBodies, GltfTest);

const std::string kFalls = R"("motion": {}, )";
const std::string kQuarterAboutY = R"("rotation": [0, 0.70710678, 0, 0.70710678])";

std::string moving(const std::string& motion, const std::string& own = "") {
  return gltfNode(R"("motion": {)" + motion + "}, " + gltfCollider(0), own);
}

TEST_P(GltfBodies, AnEmptyMotionFallsAndAColliderWithoutOneStays) {
  load({gltfList({gltfFloor(), moving("", R"("name": "箱", "translation": [1, 3, 2])")})});
  run(2);
  EXPECT_EQ(bodyOf(0).type(), BodyType::Static);
  EXPECT_THAT(bodyOf(1).position(), isNear({1, 0.5F, 2}, slop()));
  EXPECT_EQ(bodyOf(0).name(), "node 0");
  EXPECT_EQ(bodyOf(1).name(), "箱");
  EXPECT_EQ(bodyOf(1).userData(), 1U);
}

TEST_P(GltfBodies, CollidersJoinTheNearestMotionAboveAndNestedMotionIsApart) {
  load({gltfList({R"({"children": [1], "translation": [10, 0, 0], "scale": [2, 2, 2], )" +
                      kQuarterAboutY + "}",
                  gltfNode(kFalls + gltfCollider(0), R"("children": [2, 4])"),
                  R"({"children": [3], "translation": [0, 0, 1]})",
                  gltfNode(gltfCollider(1), R"("translation": [0, 0, 2])"),
                  moving("", R"("translation": [0, 0, -5])")})});
  EXPECT_EQ(world->bodyCount(), 2U);
  EXPECT_FALSE(ids.nodes[0].body);
  EXPECT_EQ(ids.nodes[2].body, ids.nodes[1].body);
  EXPECT_EQ(world->collider(ids.nodes[3].collider).body().id(), ids.nodes[1].body);
  EXPECT_EQ(colliderAt(3).userData, 3U);

  // The parent turns +Z into +X, and doubles everything.
  EXPECT_THAT(surface({16, 0, 0}), isNear({16, 1, 0}));
  EXPECT_THAT(bodyOf(4).position(), isNear({0, 0, 0}));
  EXPECT_NEAR(bodyOf(1).mass(), 8 + 4 * kPi / 3, kRounding);

  // A renderer can place any node from its body.
  EXPECT_THAT((bodyOf(2).pose() * gltf.nodes[2].offset).position, isNear({12, 0, 0}));
  EXPECT_EQ(gltf.nodes[2].scale, (Vec3{2, 2, 2}));
  EXPECT_EQ(gltf.nodes[0].offset.position, (Vec3{10, 0, 0}));
}

TEST_P(GltfBodies, AMatrixIsReadColumnByColumn) {
  load({gltfNode(gltfCollider(0), R"("matrix": [0,0,-2,0, 0,3,0,0, 4,0,0,0, 5,6,7,1])")});
  EXPECT_THAT(surface({5, 6, 7}), isNear({5, 7.5F, 7}));
  EXPECT_THAT(surface({5, 6, 7}, {-1, 0, 0}), isNear({7, 6, 7}));
  EXPECT_THAT(surface({5, 6, 7}, {0, 0, -1}), isNear({5, 6, 8}));
}

TEST_P(GltfBodies, MotionIsInTheNodesFrame) {
  load({moving(R"("mass": 3, "linearVelocity": [0, 0, 2], "angularVelocity": [1, 0, 0],
                  "centerOfMass": [0, 0.25, 0], "gravityFactor": -0.5, "inertiaDiagonal": [2, 3, 4],
                  "inertiaOrientation": [0, 0, 0.70710678, 0.70710678])",
               kQuarterAboutY + R"(, "scale": [2, 2, 2])")});
  const BodyDesc desc = bodyOf(0).desc();
  EXPECT_THAT(desc.linearVelocity, isNear({2, 0, 0}));
  EXPECT_THAT(desc.angularVelocity, isNear({0, 0, -1}));
  EXPECT_EQ(desc.mass, 3.0F);
  EXPECT_EQ(desc.centerOfMass, (Vec3{0, 0.5F, 0}));
  const Mat3 inertia = desc.inertia.value();
  EXPECT_THAT((Vec3{inertia.m[0][0], inertia.m[1][1], inertia.m[2][2]}), isNear({3, 2, 4}));
  run(1);
  EXPECT_NEAR(bodyOf(0).linearVelocity().y, kG / 2, 0.01F);
}

TEST_P(GltfBodies, AMirrorReflectsVelocityAndReversesSpin) {
  load({moving(R"("linearVelocity": [1, 2, 0], "angularVelocity": [1, 2, 0])",
               R"("scale": [-1, 1, 1])")});
  EXPECT_THAT(bodyOf(0).linearVelocity(), isNear({-1, 2, 0}));
  EXPECT_THAT(bodyOf(0).angularVelocity(), isNear({1, -2, 0}));
}

TEST_P(GltfBodies, AKinematicNodeKeepsItsVelocity) {
  load({moving(R"("isKinematic": true, "linearVelocity": [1, 0, 0])")});
  run(2);
  EXPECT_THAT(bodyOf(0).position(), isNear({2, 0, 0}));
}

TEST_P(GltfBodies, ZeroMassAndInertiaAreInfinite) {
  const auto struck = [this](const std::string& motion, Words warnings = {}) {
    load({moving(R"("gravityFactor": 0, )" + motion)}, warnings);
    if (bodyOf(0).type() == BodyType::Dynamic) {
      bodyOf(0).applyImpulse({1, 0, 0});
      bodyOf(0).applyAngularImpulse({1, 1, 1});
    }
    step();
    return bodyOf(0);
  };
  RigidBody body = struck(R"("mass": 0, "inertiaDiagonal": [0, 2, 0])");
  EXPECT_EQ(body.linearVelocity(), Vec3{});
  EXPECT_THAT(body.angularVelocity(), isNear({0, 0.5F, 0}));

  body = struck(R"("mass": 2, "inertiaDiagonal": [0, 0, 0])");
  EXPECT_THAT(body.linearVelocity(), isNear({0.5F, 0, 0}));
  EXPECT_EQ(body.angularVelocity(), Vec3{});

  body = struck(R"("mass": 2, "inertiaDiagonal": [1, 1, 0])", {"infinite inertia"});
  EXPECT_THAT(body.angularVelocity(), isNear({1, 1, 0}, 0.05F));

  body = struck(R"("mass": 0, "linearVelocity": [0, 1, 0])");
  EXPECT_EQ(body.type(), BodyType::KinematicVelocity);
  EXPECT_THAT(body.linearVelocity(), isNear({0, 1, 0}));
}

TEST_P(GltfBodies, ABodyWithNothingToWeighIsGivenAMass) {
  load({gltfNode(R"("motion": {})", R"("name": "%s{}")")}, {R"(node 0 "%s{}": it has no mass)"});
  EXPECT_EQ(bodyOf(0).mass(), 1);
  EXPECT_EQ(gltf.warnings[0].node, 0U);
}

TEST_P(GltfBodies, AnimationOutranksSimulation) {
  const auto channel = [](const char* node, const char* path) {
    return std::string(R"({"target": {"node": )") + node + R"(, "path": ")" + path + "\"}}";
  };
  load({.nodes = gltfList({moving(""), R"({"children": [2]})", gltfNode(gltfCollider(0)),
                           moving("", R"("translation": [9, 0, 0])")}),
        .more = R"("animations": [{"channels": [)" +
                gltfList({channel("0", "rotation"), channel("1", "translation"),
                          channel("3", "weights")}) +
                "]}],"},
       {"node 0: it is animated", "node 2: it is animated"});
  EXPECT_EQ(bodyOf(0).type(), BodyType::KinematicPosition);
  EXPECT_EQ(bodyOf(2).type(), BodyType::KinematicPosition);
  EXPECT_EQ(bodyOf(3).type(), BodyType::Dynamic);
}

TEST_P(GltfBodies, OnlyTheChosenSceneIsLoaded) {
  const GltfFile file{.nodes = gltfList({gltfFloor(), moving("")}),
                      .more = R"("scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [1]}],)"};
  load(file);
  EXPECT_EQ(world->bodies(), std::vector{ids.nodes[1].body});
  load(file, {}, {.scene = 0});
  EXPECT_EQ(world->bodies(), std::vector{ids.nodes[0].body});
  EXPECT_THAT(io::parseGltf(file.glb(), {}, {.scene = 2}).error().message,
              testing::HasSubstr("the file has 2"));
}

TEST_P(GltfBodies, AnEmptyMaterialKeepsItsIndexAndHasTheDefaults) {
  load({.nodes = gltfList({gltfFloor(R"("physicsMaterial": 0)"),
                           gltfNode(gltfCollider(0, R"("physicsMaterial": 1)")),
                           gltfNode(gltfCollider(0, R"("physicsMaterial": 2)"))}),
        .materials = R"({}, {"name": "ice", "staticFriction": 0.3, "dynamicFriction": 0.1,
                             "restitution": 0.5, "frictionCombine": "minimum"}, {"name": "ice"})"},
       {"node 1: its static friction of 0.3 is dropped for the dynamic one, 0.1"});
  const auto materialAt = [this](std::size_t node) {
    return world->material(colliderAt(node).material).desc();
  };
  EXPECT_EQ(materialAt(0).friction, 0.6F);
  EXPECT_EQ(materialAt(2).friction, 0.6F);
  EXPECT_EQ(materialAt(1).friction, 0.1F);
  EXPECT_EQ(materialAt(1).restitution, 0.5F);
  EXPECT_EQ(materialAt(1).frictionCombine, Combine::Minimum);
}

TEST_P(GltfBodies, ACombineModeThatWouldWinOnlyInGltfIsWarnedOf) {
  const auto pair = [](const std::string& first, const std::string& second) {
    return GltfFile{.nodes = gltfList({gltfFloor(R"("physicsMaterial": 0)"),
                                       gltfFloor(R"("physicsMaterial": 1)")}),
                    .materials = R"({"frictionCombine": ")" + first +
                                 R"("}, {"frictionCombine": ")" + second + "\"}"};
  };
  load(pair("maximum", "multiply"));
  load(pair("maximum", "average"), {"node 1: its frictionCombine gives way"});
}

TEST_P(GltfBodies, BothFiltersMustPass) {
  const auto dropped = [](int filter) {
    return gltfNode(kFalls + gltfCollider(0, R"("collisionFilter": )" + std::to_string(filter)),
                    R"("translation": [)" + std::to_string(3 * filter) + ", 1, 0]");
  };
  load({.nodes = gltfList({gltfFloor(R"("collisionFilter": 0)"), dropped(1), dropped(2), dropped(3),
                           dropped(4), moving("", R"("translation": [-3, 1, 0])")}),
        .filters = R"({"collisionSystems": ["ground"], "notCollideWithSystems": ["ghost"]},
                      {"collisionSystems": ["crate"], "collideWithSystems": ["ground"]},
                      {"collisionSystems": ["crate"], "collideWithSystems": ["crate"]},
                      {"collisionSystems": ["ghost"]},
                      {"notCollideWithSystems": ["ground"]})"});
  run(1);
  for (const std::size_t held : {1U, 5U}) EXPECT_NEAR(bodyOf(held).position().y, 0.5F, slop());
  for (const std::size_t fallen : {2U, 3U, 4U}) EXPECT_LT(bodyOf(fallen).position().y, -3);
  EXPECT_EQ(gltf.systems[0].name, "ground");
  EXPECT_EQ(colliderAt(0).filter.groups, gltf.systems[0].group);
}

TEST_P(GltfBodies, OneSharedSystemIsEnoughWithAWarning) {
  load({.nodes = gltfList({gltfFloor(R"("collisionFilter": 0)"),
                           gltfNode(kFalls + gltfCollider(0, R"("collisionFilter": 1)"),
                                    R"("translation": [0, 1, 0])")}),
        .filters = R"({"collisionSystems": ["a", "b"], "collideWithSystems": ["a", "b"]},
                      {"collisionSystems": ["a"], "collideWithSystems": ["a"]})"},
       {"node 0: it is in several collision systems"});
  run(1);
  EXPECT_NEAR(bodyOf(1).position().y, 0.5F, slop());
}

TEST_P(GltfBodies, TriggersReportAndDoNotHold) {
  const std::string part = R"("trigger": {"geometry": {"shape": 0}})";
  load({.nodes = gltfList({gltfNode(R"("trigger": {"nodes": [1, 2], "collisionFilter": 0})",
                                    R"("children": [1, 2])"),
                           gltfNode(part), gltfNode(part, R"("translation": [5, 0, 0])"),
                           moving("", R"("translation": [0, 2, 0])")}),
        .filters = R"({"collisionSystems": ["zone"]})"},
       {"node 0: its compound trigger"});
  std::vector<ColliderId> entered;
  const Subscription listening = world->on<TriggerEnter>(
      [&](const TriggerEnter& event) { entered.push_back(event.sensor.collider); });
  run(1.5F);
  EXPECT_EQ(entered, std::vector{ids.nodes[1].trigger});
  EXPECT_LT(bodyOf(3).position().y, -5);
  EXPECT_EQ(world->collider(ids.nodes[2].trigger).desc().filter.groups, gltf.systems[0].group);
}

TEST_P(GltfBodies, AnUnknownKeyOrAnotherPhysicsExtensionIsWarnedOf) {
  load(
      {.nodes = moving(R"("mas": 2, "extras": {})"),
       .more = R"("extensionsUsed": ["OMI_physics_body", "KHR_lights_punctual"],)"},
      {R"(the file: its extension "OMI_physics_body" is ignored)",
       R"(node 0: its motion has the unknown key "mas", which is ignored; the nearest valid one is "mass")"});
}

TEST_P(GltfBodies, ARefusedBodyLeavesNothing) {
  io::Gltf read =
      io::parseGltf(
          GltfFile{.nodes = gltfList({gltfFloor(), moving(R"("mass": 1e30)")}), .materials = "{}"}
              .glb())
          .value();
  EXPECT_TRUE(invalid(io::addGltf(*world, read), {"node 1", "mass"}));
  read.scene.bodies.pop_back();
  EXPECT_THAT(io::addGltf(*world, read).error().message, testing::HasSubstr("nodes[1]"));
  EXPECT_EQ(world->bodyCount(), 0U);
  EXPECT_THAT(world->materials(), testing::IsEmpty());
}

TEST_P(GltfBodies, ARefusedColliderIsNamedByItsNode) {
  const GltfFile file{
      gltfList({gltfNode(R"("motion": {})", R"("children": [1])"),
                gltfNode(gltfCollider(0), R"("name": "wheel", "scale": [1e9, 1, 1])")})};
  EXPECT_THAT(io::addGltf(*world, io::parseGltf(file.glb()).value()).error().message,
              testing::StartsWith(R"(node 1 "wheel": )"));
  EXPECT_TRUE(reported(ErrorCode::InvalidArgument));
}

TEST_P(GltfBodies, AnInfiniteMomentLeavesASmallOneItsValue) {
  load({moving(R"("inertiaDiagonal": [0.001, 0, 10], "inertiaOrientation": [0.1, 0.5, 0.3, 0.8])")},
       {"infinite inertia"});
  EXPECT_EQ(world->bodyCount(), 1U);
}

TEST_P(GltfBodies, ALongNameIsCutBetweenCharacters) {
  std::string name;
  for (int letter = 0; letter < 200; ++letter) name += "é";
  load({moving("", R"("name": ")" + name + "\"")});
  EXPECT_EQ(gltf.nodes[0].name, name);
  EXPECT_EQ(bodyOf(0).name(), name.substr(0, 254));
}

}  // namespace
}  // namespace keel::conformance
