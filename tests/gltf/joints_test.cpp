// Limits and drives, as Keel's joints.
#include "gltf/gltf_fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(GltfJoints, GltfTest);

std::string limit(const char* kind, const char* axes, const char* range = R"("min": 0, "max": 0)") {
  return std::string("{\"") + kind + "Axes\": [" + axes + "], " + range + "}";
}

const std::string kPinned = limit("linear", "0, 1, 2");
const std::string kUnturned = limit("angular", "0, 1, 2");
const std::string kToNodeOne = R"("joint": {"connectedNode": 1, "joint": 0})";

// Node 0 is on the world, and node 1 is a unit box.
GltfFile jointOf(std::initializer_list<std::string> limits, const std::string& drives = "") {
  return {
      .nodes = gltfList({gltfNode(kToNodeOne), gltfNode(R"("motion": {}, )" + gltfCollider(0))}),
      .joints = R"({"limits": [)" + gltfList(limits) + R"(], "drives": [)" + drives + "]}"};
}

TEST_P(GltfJoints, BecomeThePlainestKindThatDoesTheSame) {
  const char* const range = R"("min": -0.5, "max": 1)";
  const Limits limits{-0.5F, 1};
  const std::pair<GltfFile, JointKind> cases[] = {
      {jointOf({kPinned, kUnturned}), FixedJoint{}},
      {jointOf({kPinned}), SphericalJoint{}},
      {jointOf({kPinned, limit("angular", "0, 2")}), HingeJoint{{0, 1, 0}}},
      {jointOf({limit("linear", "0"), limit("linear", "2"), limit("linear", "1"),
                limit("angular", "2"), limit("angular", "1"), limit("angular", "0", range)}),
       HingeJoint{{1, 0, 0}, limits}},
      {jointOf({limit("linear", "0, 1"), limit("linear", "2", range), kUnturned}),
       SliderJoint{{0, 0, 1}, limits}},
      {jointOf({kPinned, limit("angular", "0, 1", R"("max": 0.5)"), limit("angular", "2", range)}),
       SphericalJoint{{0, 0, 1}, 0.5F, limits}},
      {jointOf({limit("linear", "0, 1, 2", R"("min": 0, "max": 2)")}), RopeJoint{2}},
      {jointOf({limit("linear", "0, 1, 2", R"("min": 2, "max": 2, "stiffness": 9, "damping": 1)")}),
       SpringJoint{2, 9, 1}},
      {jointOf({limit("linear", "0, 2", R"("min": 1, "max": 2)"), limit("angular", "1", range)}),
       GeneralJoint{.angular = {JointAxis{}, JointAxis{limits}, JointAxis{}},
                    .distance = RadialLimit{Axis::Y, {1, 2}}}}};
  for (const auto& [file, kind] : cases) {
    load(file);
    EXPECT_TRUE(world->joint(ids.nodes[0].joint).desc().kind == kind) << file.joints;
  }
}

TEST_P(GltfJoints, TheConnectedNodeIsMeasuredInTheJointNodesFrame) {
  GltfFile file =
      jointOf({limit("linear", "1, 2"), limit("linear", "0", R"("min": 2, "max": 2)"), kUnturned});
  const std::string turned = R"("rotation": [0, 0.70710678, 0, 0.70710678])";
  file.nodes = gltfList(
      {gltfNode(kToNodeOne, turned), gltfNode(R"("motion": {}, )" + gltfCollider(0), turned)});
  load(file);
  run(1);
  EXPECT_THAT(bodyOf(1).position(), isNear({0, 0, -2}, 0.01F));

  // The same with the body first, and the world second.
  file.nodes = gltfList({gltfNode(kToNodeOne + R"(, "motion": {}, )" + gltfCollider(0)), "{}"});
  load(file);
  run(1);
  EXPECT_THAT(bodyOf(0).position(), isNear({-2, 0, 0}, 0.01F));
}

TEST_P(GltfJoints, ADriveIsASpring) {
  load(jointOf(
      {kPinned, limit("angular", "1, 2")},
      R"({"type": "angular", "mode": "acceleration", "axis": 0, "velocityTarget": 2, "damping": 1})"));
  run(1);
  EXPECT_NEAR(bodyOf(1).angularVelocity().x, 2 * (1 - std::exp(-1.0F)), 0.02F);

  // The box weighs 1 kg.
  load(jointOf(
      {limit("linear", "0, 2"), kUnturned},
      R"({"type": "linear", "mode": "force", "axis": 1, "positionTarget": 2, "stiffness": 100,
                   "velocityTarget": 0, "damping": 20})"));
  run(3);
  EXPECT_NEAR(bodyOf(1).position().y, 2 - kG / 100, 0.01F);
}

TEST_P(GltfJoints, TheTwoBodiesCollideOnlyIfAsked) {
  for (const bool collide : {false, true}) {
    // Both have the same name, which a scene could not refer to.
    load({.nodes = gltfList({gltfNode(gltfCollider(2), R"("name": "a", "children": [2])"),
                             gltfNode(R"("motion": {}, )" + gltfCollider(0),
                                      R"("name": "a", "translation": [0, 1, 0])"),
                             gltfNode(std::string(R"("joint": {"connectedNode": 1, "joint": 0)") +
                                      (collide ? R"(, "enableCollision": true})" : "}"))}),
          .joints = R"({"limits": [)" + limit("linear", "0, 2") + "," + kUnturned + "]}"});
    run(1);
    EXPECT_EQ(bodyOf(1).position().y > 0.9F, collide);
  }
}

TEST_P(GltfJoints, WhatCannotBeKeptIsWarnedOf) {
  GltfFile file = jointOf({kPinned});
  file.nodes = gltfList({gltfNode(kToNodeOne), "{}"});
  load(file, {"node 0: its joint has no motion at either end"});
  EXPECT_EQ(world->bodyCount() + world->jointCount(), 0U);
  file.nodes =
      gltfList({gltfNode(kToNodeOne + R"(, "motion": {"mass": 1})", R"("children": [1])"), "{}"});
  load(file, {"both ends on one body"});

  load(jointOf({limit("linear", "0"), limit("linear", "0", R"("max": 1, "stiffness": 5)")}),
       {"limits the same thing twice"});
  load(jointOf({limit("angular", "0", R"("min": 0, "max": 4)")}), {"past half a turn"});
}

TEST_P(GltfJoints, TheLargestFloatIsNoLimit) {
  load(jointOf({kPinned, limit("angular", "1, 2"),
                limit("angular", "0", R"("min": -3.4e38, "max": 3.4e38)")}));
  EXPECT_TRUE(world->joint(ids.nodes[0].joint).desc().kind == JointKind(HingeJoint{{1, 0, 0}}));
}

TEST_P(GltfJoints, AnAnimatedEndGetsABodyToDrive) {
  GltfFile file = jointOf({kPinned});
  file.nodes += "," + gltfNode(gltfCollider(1), R"("children": [0])");
  file.more = R"("animations": [{"channels": [{"target": {"path": "pointer", "extensions":
      {"KHR_animation_pointer": {"pointer": "/nodes/0/translation"}}}}]}],)";
  load(file, {"node 0: it is animated"});
  EXPECT_EQ(bodyOf(0).type(), BodyType::KinematicPosition);
  EXPECT_EQ(bodyOf(2).type(), BodyType::Static);
}

}  // namespace
}  // namespace keel::conformance
