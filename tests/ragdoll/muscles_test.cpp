// Ragdolls that follow an animation by muscle.
#include <cmath>

#include "../../scenes/humanoid.hpp"
#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

constexpr float kFiveDegrees = 5 * kPi / 180;

class MuscleTest : public WorldTest {
 protected:
  void SetUp() override {
    WorldTest::SetUp();
    KEEL_NEEDS(ShapeType::Capsule, JointType::Target,
               planar() ? JointType::Hinge : JointType::Spherical);
  }

  std::vector<Pose> poseAt(double seconds) const {
    return poseBones(desc.bones, {},
                     scenes::walk(desc.bones, static_cast<float>(seconds), planar()));
  }

  void pin(float meter = 1, float mass = 70) {
    desc = scenes::humanoid(meter);
    desc.mass = mass;
    figure = *addRagdoll(*world, desc, poseAt(0));
    world->body(figure.bodies[0]).setControlMode(BodyType::KinematicPosition);
  }

  float errorOf(std::size_t bone) const {
    return angleBetween(world->body(figure.bodies[bone]).rotation(),
                        poseAt(world->time())[bone].rotation);
  }

  /// Returns the greatest error of any bone, in world space.
  float walkFor(float seconds, float dt = kDt, const Muscles& muscles = {}) {
    float worst = 0;
    for (const double end = world->time() + seconds; world->time() < end;) {
      driveRagdoll(*world, figure, poseAt(world->time() + dt), dt, muscles);
      step(1, dt);
      for (std::size_t bone = 0; bone < desc.bones.size(); ++bone)
        worst = std::max(worst, errorOf(bone));
    }
    return worst;
  }

  RagdollDesc desc;
  Ragdoll figure;
};

KEEL_SUITE_ON(PoweredRagdolls, MuscleTest);

TEST_P(PoweredRagdolls, TrackAWalkWithinFiveDegrees) {
  for (const float dt : {1.0F / 30, kDt, 1.0F / 240}) {
    for (const auto& [size, mass] : {std::pair(1.0F, 70.0F), {0.15F, 0.2F}, {5.0F, 9000.0F}}) {
      SCOPED_TRACE(testing::Message() << dt << ' ' << size);
      open();
      pin(size, mass);
      walkFor(0.25F, dt);
      EXPECT_LT(walkFor(2, dt), kFiveDegrees);
    }
  }
}

TEST_P(PoweredRagdolls, SpeakTheWorldsUnits) {
  open({.units = {.metersPerLength = 0.01F, .kilogramsPerMass = 0.001F}});
  pin(100, 70'000);
  walkFor(0.25F);
  EXPECT_LT(walkFor(1), kFiveDegrees);
}

TEST_P(PoweredRagdolls, GiveWhenHitAndRecover) {
  pin();
  walkFor(0.5F);
  add(ball({0.45F, 2.2F}, 0.15F).with(&BodyDesc::mass, 30.0F).moving({0, -12}));
  EXPECT_GT(walkFor(0.5F), 4 * kFiveDegrees);
  walkFor(1);
  EXPECT_LT(walkFor(1), kFiveDegrees);
}

TEST_P(PoweredRagdolls, LetABoneWithNoStrengthHang) {
  pin();
  std::vector<float> strengths(desc.bones.size(), 1);
  constexpr std::size_t kRightArm = 3;
  strengths[kRightArm] = strengths[kRightArm + 1] = 0;
  const std::vector<Pose> rest = poseBones(desc.bones, {});
  driveRagdoll(*world, figure, rest, kDt, {.boneStrengths = strengths});
  driveRagdoll(*world, figure, rest, kDt, {.boneStrengths = strengths});
  runUntilAsleep(world->body(figure.bodies[1]));
  for (std::size_t bone = 0; bone < rest.size(); ++bone) {
    const float error = angleBetween(world->body(figure.bodies[bone]).rotation(), {});
    EXPECT_EQ(error > kFiveDegrees, strengths[bone] == 0) << bone;
  }
}

TEST_P(PoweredRagdolls, AreWeakerWithLessStrength) {
  float last = 0;
  for (const float strength : {1.0F, 0.2F, 0.03F}) {
    open();
    pin();
    const float worst = walkFor(2, kDt, {strength});
    EXPECT_GT(worst, 1.5F * last) << strength;
    last = worst;
  }
}

TEST_P(PoweredRagdolls, BearTheirOwnWeightAndSleepInAStillPose) {
  add(ground());
  desc = scenes::humanoid();
  figure = *addRagdoll(*world, desc);
  const RigidBody pelvis = world->body(figure.bodies[0]);
  join({.bodyA = pelvis, .kind = TargetJoint{.maxForce = 0, .holdsRotation = true}});
  for (int frame = 0; frame < 300; ++frame) {
    driveRagdoll(*world, figure, poseBones(desc.bones, {}), kDt);
    step();
  }
  EXPECT_NEAR(pelvis.position().y, 0.98F, 0.03F);
  EXPECT_TRUE(pelvis.sleeping());
}

TEST_P(PoweredRagdolls, RollBackExactly) {
  KEEL_NEEDS(Feature::ExactRestore);
  pin();
  walkFor(0.5F);
  const Snapshot saved = *world->createSnapshot();
  walkFor(0.5F);
  const std::uint64_t hash = world->stateHash();
  ASSERT_TRUE(world->restoreSnapshot(saved));
  walkFor(0.5F);
  EXPECT_EQ(world->stateHash(), hash);
}

TEST_P(PoweredRagdolls, GoOnWithoutALimbThatWasTornOff) {
  pin();
  world->removeBody(figure.bodies[4]);
  EXPECT_TRUE(driveRagdoll(*world, figure, poseAt(0), kDt));
  world->removeBodies(figure.bodies);
  EXPECT_TRUE(refused(driveRagdoll(*world, figure, poseAt(0), kDt), ErrorCode::StaleHandle));
}

TEST_P(PoweredRagdolls, RefuseBadValuesAndChangeNothing) {
  pin();
  const std::uint64_t hash = world->stateHash();
  std::vector<Pose> poses = poseAt(0);
  const std::array two{1.0F, 1.0F};
  EXPECT_TRUE(invalid(driveRagdoll(*world, figure, {}, kDt), {"poses", "11 bones"}));
  EXPECT_TRUE(invalid(driveRagdoll(*world, figure, poses, 0), {"dt"}));
  EXPECT_TRUE(invalid(driveRagdoll(*world, figure, poses, kDt, {-1}), {"strength"}));
  EXPECT_TRUE(invalid(driveRagdoll(*world, figure, poses, kDt, {1, two}), {"boneStrengths"}));
  poses.back().rotation.w = kNan;
  EXPECT_TRUE(invalid(driveRagdoll(*world, figure, poses, kDt), {"poses[10]"}));
  EXPECT_EQ(world->stateHash(), hash);
}

}  // namespace
}  // namespace keel::conformance
