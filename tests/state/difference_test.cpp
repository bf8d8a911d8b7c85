// Comparing two snapshots names the object, the field and both values.
#include "keel/difference.hpp"

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class DifferenceTest : public WorldTest {
 protected:
  void SetUp() override {
    WorldTest::SetUp();
    add(ground());
    body = add(crate({0, 3}).with(&BodyDesc::name, "crate {}"));
    joint = *world->addJoint({.name = "pin", .bodyA = body, .kind = HingeJoint{}});
    before = *world->createSnapshot();
  }

  std::string sinceBefore() {
    const auto difference =
        firstDifference(before, *Snapshot::fromBytes(world->createSnapshot()->toBytes()));
    before = *world->createSnapshot();
    return difference ? toString(*difference) : "none";
  }

  RigidBody body;
  Joint joint;
  Snapshot before;
};

KEEL_SUITE_ON(Differences, DifferenceTest);

TEST_P(Differences, NameABodyItsFieldAndBothValuesToTheLastBit) {
  EXPECT_EQ(sinceBefore(), "none");
  body.teleport({0, std::nextafter(3.0F, 4.0F)});
  EXPECT_EQ(firstDifference(before, *world->createSnapshot()),
            (Difference{0, body, "body \"crate {}\" (#2)", "position.y", "3", "3.0000002"}));
}

TEST_P(Differences, ReachOneAxisOfAGeneralJointAsTheHashDoes) {
  KEEL_NEEDS(JointType::General);
  const auto aimAt = [this](float target) {
    JointDesc desc = joint.desc();
    desc.kind = GeneralJoint{.angular = {{{}, {.drive = Drive{target}}}}};
    joint.update(desc);
    return world->stateHash();
  };
  const std::uint64_t hash = aimAt(0.0F);
  sinceBefore();
  EXPECT_NE(aimAt(-0.0F), hash);
  EXPECT_THAT(sinceBefore(),
              testing::HasSubstr("kind.angular[1].drive.targetPosition is 0 in the first and -0"));
}

TEST_P(Differences, ReachEveryKindOfObject) {
  body.setMass(std::nullopt);
  EXPECT_EQ(sinceBefore(),
            "step 0: body \"crate {}\" (#2): mass is 1 in the first and omitted in the second");
  colliderOf(body).setFriction(0.25F);
  EXPECT_THAT(sinceBefore(),
              testing::HasSubstr("collider #2 of body \"crate {}\" (#2): friction is omitted"));
  joint.setLimits(Limits{0, 1});
  sinceBefore();
  joint.setLimits(Limits{0, 2});
  EXPECT_THAT(sinceBefore(),
              testing::HasSubstr("joint \"pin\" (#1): kind.limits.max is 1 in the first and 2"));
  world->addField({.name = "wind"});
  EXPECT_THAT(sinceBefore(),
              testing::HasSubstr("field \"wind\" (#1) is absent in the first and present"));
  body.applyForce({2, 0});
  EXPECT_THAT(sinceBefore(), testing::HasSubstr("the command waiting for body \"crate {}\" (#2)"));
  world->removeBody(body);
  EXPECT_THAT(sinceBefore(), testing::HasSubstr("(#2) is present in the first and absent"));
  world->setGravity({0, -1});
  EXPECT_THAT(sinceBefore(), testing::HasSubstr("world: gravity.y is -9.81 in the first and -1"));
}

TEST_P(Differences, IgnoreHowManyEditsLedToTheSameState) {
  const RigidBody post = add(fixed(round(1), {9, 9}));
  post.teleport({8, 9});
  const std::uint64_t revision = world->geometryRevision();
  before = *world->createSnapshot();
  post.teleport({7, 9});
  post.teleport({8, 9});
  EXPECT_GT(world->geometryRevision(), revision);
  // The solver's part is compared last, and a broad phase may remember the moves.
  EXPECT_THAT(sinceBefore(), testing::AnyOf("none", testing::HasSubstr("solverPart")));
}

TEST_P(Differences, IgnoreNamesAndUserData) {
  BodyDesc desc = body.desc();
  desc.name = "other";
  desc.userData = 9;
  body.update(desc);
  EXPECT_EQ(sinceBefore(), "none");
  EXPECT_TRUE(firstDifference(before, Snapshot{}));
  EXPECT_FALSE(firstDifference(Snapshot{}, Snapshot{}));
}

}  // namespace
}  // namespace keel::conformance
