// Building ragdolls, and how they come to rest.
#include "keel/ragdoll.hpp"

#include "../../scenes/humanoid.hpp"
#include "support/tapped_test.hpp"

namespace keel::conformance {
namespace {

using scenes::humanoid;
using testing::ElementsAre;
using testing::IsEmpty;

// Solvers allow a limit 2 degrees of slop, and a loaded joint gives about as much again.
constexpr float kLimitSlop = 0.08F;

class RagdollTest : public TappedTest {
 protected:
  void SetUp() override {
    TappedTest::SetUp();
    KEEL_NEEDS(ShapeType::Capsule, JointType::Hinge, JointType::Fixed,
               planar() ? JointType::Hinge : JointType::Spherical);
  }

  // Measured from the bodies alone, and not through the joints that are under test.
  void expectLimitsHeld(const RagdollDesc& desc, const Ragdoll& ragdoll, float meter) {
    for (std::size_t index = 1; index < desc.bones.size(); ++index) {
      const Bone& bone = desc.bones[index];
      SCOPED_TRACE(bone.name);
      const Pose local = inverse(world->body(ragdoll.bodies[*bone.parent]).pose()) *
                         world->body(ragdoll.bodies[index]).pose();
      EXPECT_THAT(local.position, isNear(bone.head - desc.bones[*bone.parent].head, 0.02F * meter));
      const Quat turn = local.rotation;
      if (const auto* hinge = bone.joint.as<HingeJoint>()) {
        const float angle = dot(rotationBetween({}, turn), hinge->axis);
        EXPECT_GE(angle, hinge->limits->min - kLimitSlop);
        EXPECT_LE(angle, hinge->limits->max + kLimitSlop);
        EXPECT_THAT(turn * hinge->axis, isNear(hinge->axis, kLimitSlop));
      } else if (const auto* socket = bone.joint.as<SphericalJoint>()) {
        const Vec3 along = normalized(bone.tail - bone.head);
        EXPECT_GE(dot(turn * along, along), std::cos(*socket->coneHalfAngle + kLimitSlop));
        const float twist = 2 * std::atan(dot({turn.x, turn.y, turn.z}, along) / turn.w);
        EXPECT_LE(std::abs(twist), socket->twist->max + kLimitSlop);
      }
    }
  }

  void dropAndExpectRest(Pose placement, float curl, float meter = 1) {
    open({.units = {.metersPerLength = 1 / meter}});
    add(fixed(box(50 * meter, meter), {0, -meter}));
    const RagdollDesc desc = humanoid(meter);
    std::vector<Quat> turns;
    for (const Bone& bone : desc.bones) {
      const auto* hinge = bone.joint.as<HingeJoint>();
      turns.push_back(hinge != nullptr ? Quat::fromAxisAngle(hinge->axis, curl)
                                       : Quat::fromAngle(curl / 4));
    }
    placement.position *= meter;
    const Ragdoll ragdoll = *addRagdoll(*world, desc, poseBones(desc.bones, placement, turns));

    runUntilAsleep(world->body(ragdoll.bodies[0]));
    for (const BodyId id : ragdoll.bodies) {
      EXPECT_TRUE(world->body(id).sleeping());
      EXPECT_GT(world->body(id).centerOfMass().y, 0);
    }
    EXPECT_LT(world->body(ragdoll.bodies[0]).position().y, 0.8F * meter) << "it must have fallen";
    expectLimitsHeld(desc, ragdoll, meter);
  }

  // An upper bone along +X, and a lower one that bends from 0 to 1 radian.
  static RagdollDesc arm() {
    return {.name = "arm",
            .bones = {{.name = "upper", .tail = {1, 0}, .radius = 0.1F},
                      {.name = "lower",
                       .parent = 0,
                       .head = {1, 0},
                       .tail = {2, 0},
                       .radius = 0.1F,
                       .joint = HingeJoint{.limits = Limits{0, 1}}}}};
  }
};

KEEL_SUITE_ON(Ragdolls, RagdollTest);

TEST_P(Ragdolls, ADroppedHumanoidSleepsWithItsLimitsHeldFromAnyPose) {
  KEEL_NEEDS(Feature::Sleep);
  const Vec3 axis = planar() ? Vec3{0, 0, 1} : Vec3{1, 0.5F, 1};
  for (const float tilt : {0.2F, 1.0F, 1.6F, 3.0F, -2.2F}) {
    for (const float curl : {0.0F, 0.7F, 1.5F}) {
      SCOPED_TRACE(testing::Message() << "tilt " << tilt << ", curl " << curl);
      dropAndExpectRest({{0, 2.5F}, Quat::fromAxisAngle(axis, tilt)}, curl);
    }
  }
}

TEST_P(Ragdolls, ItDoesSoInCentimetresToo) {
  KEEL_NEEDS(Feature::Sleep);
  dropAndExpectRest({{0, 2}, Quat::fromAngle(1)}, 0.7F, 100);
}

TEST_P(Ragdolls, LimitsAreMeasuredFromTheRestPoseAndNotFromTheSpawn) {
  RagdollDesc desc = arm();
  desc.bones[0].rotation = Quat::fromAngle(-2);
  desc.bones[1].rotation = Quat::fromAngle(0.5F);
  const Quat turns[]{{}, Quat::fromAngle(0.8F)};
  const Ragdoll ragdoll = *addRagdoll(*world, desc, poseBones(desc.bones, {{3, 4}}, turns));
  const Joint elbow = world->joint(ragdoll.joints[1]);
  EXPECT_NEAR(elbow.position(), 0.8F, kRounding);

  world->body(ragdoll.bodies[0]).setControlMode(BodyType::Static);
  run(2);
  EXPECT_NEAR(elbow.position(), 0, kLimitSlop);
  EXPECT_THAT(world->body(ragdoll.bodies[1]).centerOfMass(), isNear({4.5F, 4}, slop()));
}

// An animation often bends a limb further than the ragdoll's limits, or stretches it.
TEST_P(Ragdolls, ASpawnPosePastTheLimitsIsMendedAndThrowsNothing) {
  for (const float dt : {1.0F / 30, kDt, 1.0F / 240}) {
    for (const float excess : {0.1F, 0.5F, 1.2F}) {
      for (const float stretch : {1.0F, 1.15F}) {
        SCOPED_TRACE(testing::Message() << dt << ' ' << excess << ' ' << stretch);
        open(kWeightless);
        const RagdollDesc desc = humanoid();
        std::vector<Quat> turns;
        for (const Bone& bone : desc.bones) {
          const auto* hinge = bone.joint.as<HingeJoint>();
          const auto* ball = bone.joint.as<SphericalJoint>();
          turns.push_back(
              hinge != nullptr ? Quat::fromAxisAngle(hinge->axis, hinge->limits->min - excess)
              : ball != nullptr && bone.parent ? Quat::fromAngle(*ball->coneHalfAngle + excess)
                                               : Quat{});
        }
        std::vector<Pose> poses = poseBones(desc.bones, {}, turns);
        for (Pose& pose : poses) pose.position *= stretch;
        const Ragdoll ragdoll = *addRagdoll(*world, desc, poses);
        float fastest = 0;
        while (world->time() < 2) {
          step(1, dt);
          for (const BodyId id : ragdoll.bodies)
            fastest = std::max(fastest, length(world->body(id).linearVelocity()));
        }
        EXPECT_LT(fastest, 0.01F);
        expectLimitsHeld(desc, ragdoll, 1);
      }
    }
  }
}

TEST_P(Ragdolls, EachCapsuleRunsFromHeadToTail) {
  KEEL_NEEDS(QueryType::Point);
  for (const Vec3 tail : {Vec3{0, -1}, Vec3{-1, 0}, Vec3{1, 1, planar() ? 0.0F : 1.0F}, Vec3{}}) {
    open();
    addRagdoll(*world, {.bones = {{.tail = tail, .radius = 0.1F, .rotation = Quat::fromAngle(1)}}});
    const Vec3 out = tail == Vec3{} ? Vec3{0, 1} : normalized(tail);
    std::vector<OverlapHit> hits;
    for (const float beyond : {0.08F, 0.13F}) {
      for (const Vec3 point : {tail + out * beyond, out * -beyond}) {
        world->pointQuery(point, hits);
        EXPECT_EQ(hits.size(), beyond < 0.1F ? 1U : 0U);
      }
    }
  }
}

TEST_P(Ragdolls, TheMassIsSharedOutByDensityInTheWorldsUnits) {
  open({.units = {.kilogramsPerMass = 0.001F}});
  RagdollDesc desc = arm();
  desc.bones[0].relativeDensity = 4;
  const Ragdoll ragdoll = *addRagdoll(*world, desc);
  EXPECT_NEAR(world->body(ragdoll.bodies[0]).mass(), 56000, 1);
  EXPECT_NEAR(world->body(ragdoll.bodies[1]).mass(), 14000, 1);
  EXPECT_EQ(world->body(ragdoll.bodies[1]).name(), "arm/lower");
}

TEST_P(Ragdolls, BonesThatOverlapAtRestPassThroughEachOtherAndTheRestDoNot) {
  open(kWeightless);
  RagdollDesc desc = arm();
  desc.bones.push_back({.parent = 0, .head = {1.5F, -1}, .tail = {1.6F, 1}, .radius = 0.1F});
  desc.bones.push_back({.parent = 0, .head = {0, 0.3F}, .tail = {1.2F, 0.3F}, .radius = 0.1F});
  const Ragdoll ragdoll = *addRagdoll(*world, desc);
  step(10);
  EXPECT_THAT(log.starts, IsEmpty());
  EXPECT_THAT(world->body(ragdoll.bodies[2]).ignoredBodies()[0], ragdoll.bodies[1]);
  EXPECT_TRUE(world->body(ragdoll.bodies[3]).ignoredBodies().empty());
}

TEST_P(Ragdolls, BadInputIsRefusedByNameAndChangesNothing) {
  const std::uint64_t before = world->stateHash();
  const auto with = [this](auto field, auto value) {
    RagdollDesc desc = arm();
    desc.bones[1].*field = value;
    return addRagdoll(*world, desc);
  };
  EXPECT_TRUE(invalid(addRagdoll(*world, {}), {"addRagdoll", "bones is empty"}));
  EXPECT_TRUE(invalid(with(&Bone::parent, 1U), {"\"arm\"", "bones[1].parent is 1"}));
  EXPECT_TRUE(invalid(with(&Bone::parent, std::nullopt), {"bones[1].parent is omitted"}));
  EXPECT_TRUE(invalid(with(&Bone::radius, 0.0F), {"bones[1].radius is 0"}));
  EXPECT_TRUE(invalid(with(&Bone::tail, Vec3{kNan}), {"bones[1].tail.x"}));
  EXPECT_TRUE(invalid(with(&Bone::relativeDensity, -1.0F), {"bones[1].relativeDensity"}));
  EXPECT_TRUE(invalid(with(&Bone::joint, RopeJoint{1}), {"bones[1].joint is a RopeJoint"}));
  EXPECT_TRUE(invalid(with(&Bone::joint, HingeJoint{.limits = Limits{1, 0}}), {"limits.max is 0"}));
  EXPECT_TRUE(invalid(with(&Bone::joint, SphericalJoint{.coneHalfAngle = 4.0F}), {"coneHalf"}));
  EXPECT_TRUE(invalid(addRagdoll(*world, arm(), std::vector<Pose>(3)), {"poses has 3"}));
  EXPECT_TRUE(invalid(addRagdoll(*world, arm(), std::vector<Pose>(2, {{kNan}})), {"poses[0]"}));
  EXPECT_EQ(world->stateHash(), before);
}

TEST_P(Ragdolls, AJointThatTheWorldRefusesLeavesNoBodyBehind) {
  RagdollDesc desc = humanoid();
  desc.bones.back().joint = HingeJoint{.motor = Motor{.maxEffort = -1}};
  EXPECT_TRUE(invalid(addRagdoll(*world, desc), {"humanoid/left shin", "maxEffort"}));
  EXPECT_THAT(world->bodies(), ElementsAre());
  EXPECT_EQ(world->jointCount(), 0U);
}

TEST_P(Ragdolls, AnAdapterWithoutTheJointIsRefused) {
  openDeclaring([](Capabilities& can) { can.joints = {JointType::Fixed}; });
  EXPECT_TRUE(refused(addRagdoll(*world, arm()), ErrorCode::Unsupported, {"bones[1].joint"}));
}

TEST_P(Ragdolls, BonesThatSpawnInEachOtherPassThrough) {
  RagdollDesc desc = arm();
  desc.bones.push_back({.parent = 1, .head = {2, 0}, .tail = {4, 0}, .radius = 0.1F});
  const Quat turns[] = {{}, {}, Quat::fromAngle(kPi)};
  const Ragdoll folded = *addRagdoll(*world, desc, poseBones(desc.bones, {}, turns));
  EXPECT_EQ(world->body(folded.bodies[0]).ignoredBodies().size(), 1U);
  EXPECT_TRUE(world->body(addRagdoll(*world, desc)->bodies[0]).ignoredBodies().empty());
}

}  // namespace
}  // namespace keel::conformance
