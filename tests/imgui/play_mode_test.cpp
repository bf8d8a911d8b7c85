// The level that a panel keeps apart from the simulation, and the questions that guard its edits.
#include "imgui/panel_fixture.hpp"

namespace keel::conformance {
namespace {

class PlayModeTest : public PanelTest {
 protected:
  /// A boulder falls out of the world within two seconds.
  void SetUp() override {
    PanelTest::SetUp();
    const WorldOptions options{.destroyBelowHeight = -10};
    open(options);
    boulder = add(ball({0, 3}));
    panel = TuningPanel({.onSave =
                             [this](PhysicsWorld& level) {
                               saved.push_back(level.body(boulder.id()).desc());
                               return Result<>();
                             },
                         .beforeSave = [this](const PhysicsWorld&) { return loss; }});
    ASSERT_TRUE(panel.keepLevel(*world, tryCreate(options).value()));
    panel.select({boulder});
  }

  void TearDown() override {
    panel.clear();
    PanelTest::TearDown();
  }

  BodyDesc authored() const { return panel.level()->body(boulder.id()).desc(); }

  RigidBody boulder;
  std::vector<BodyDesc> saved;
  std::string loss;
};

KEEL_SUITE_ON(PlayMode, PlayModeTest);

TEST_P(PlayMode, SaveWritesTheLevelWithItsEditsAndStopReturnsToIt) {
  BodyDesc expected = boulder.desc();
  play(30);
  drag("gravityScale", 100);
  expected.gravityScale = boulder.desc().gravityScale;
  ASSERT_GT(expected.gravityScale, 1.5F);
  play(120);
  ASSERT_FALSE(boulder.valid());
  click("Save");
  EXPECT_THAT(saved, testing::ElementsAre(expected));
  EXPECT_FALSE(panel.unsaved());

  click("Stop");
  EXPECT_TRUE(panel.paused());
  EXPECT_EQ(world->stepCount(), 0U);
  EXPECT_EQ(boulder.desc(), expected);
}

TEST_P(PlayMode, GoingBackKeepsEditsAndTheStepsThatFollow) {
  play(30);
  drag("linearDamping", 50);
  const float damping = boulder.desc().linearDamping;
  ASSERT_GT(damping, 0);
  play(10);
  for (const std::uint64_t step : {20U, 0U, 10U, 40U}) {
    ASSERT_TRUE(panel.scrubTo(*world, step));
    EXPECT_EQ(boulder.desc().linearDamping, damping) << step;
  }
  ASSERT_TRUE(panel.undo(*world) && panel.scrubTo(*world, 35));
  EXPECT_EQ(boulder.desc().linearDamping, 0);
}

TEST_P(PlayMode, AnEditThatIsMadeAfterGoingBackIsInTheLaterStepsToo) {
  play(30);
  ASSERT_TRUE(panel.scrubTo(*world, 10));
  drag("linearDamping", 50);
  ASSERT_TRUE(panel.scrubTo(*world, 30));
  EXPECT_GT(boulder.desc().linearDamping, 0);
}

TEST_P(PlayMode, AChangedFileIsReloadedUnlessThatWouldLoseEditsOrItHasAnError) {
  bool hasChanged = false;
  int reloads = 0;
  Result<> outcome;
  panel = TuningPanel({.onReload = [&] { return ++reloads, outcome; },
                       .hasFileChanged = [&] { return std::exchange(hasChanged, false); }});
  hasChanged = true;
  panel.select({boulder});
  drag("linearDamping", 50);
  EXPECT_EQ(reloads, 1);
  hasChanged = true;
  EXPECT_THAT(shown(), testing::HasSubstr("The file has changed"));
  EXPECT_EQ(reloads, 1);
  outcome = Error{{}, "line 3: a typo"};
  click("Discard them");
  EXPECT_THAT(shown(), testing::HasSubstr("line 3: a typo"));
  EXPECT_TRUE(panel.unsaved());
}

TEST_P(PlayMode, UndoGivesTheLevelItsOwnOldValueEvenOnceTheBodyHasGone) {
  play(30);
  drag("position", 40);
  EXPECT_EQ(authored().position, (Vec3{boulder.position().x, 3})) << "only x was edited";
  play(120);
  ASSERT_TRUE(panel.undo(*world));
  EXPECT_EQ(authored().position, (Vec3{0, 3}));
}

TEST_P(PlayMode, PosesAreTakenOnlyOnRequestAndThatCanBeUndone) {
  play(30);
  click("Keep poses");
  EXPECT_EQ(authored().position, boulder.position());
  EXPECT_EQ(authored().linearVelocity, Vec3{});
  EXPECT_TRUE(panel.unsaved());
  click("Undo");
  EXPECT_EQ(authored().position, (Vec3{0, 3}));
  EXPECT_LT(boulder.position().y, 2);
}

TEST_P(PlayMode, ItAsksBeforeEditsOrPartsOfTheFileAreLost) {
  int left = 0;
  const auto leave = [&] { panel.confirmLeaving([&left] { ++left; }); };
  leave();
  EXPECT_EQ(left, 1);
  drag("linearDamping", 50);
  leave();
  click("Cancel");
  EXPECT_EQ(left, 1);
  leave();
  click("Discard them");
  EXPECT_EQ(left, 2);

  loss = "100%s of the comments";
  leave();
  click("Save them");
  EXPECT_THAT(shown(), testing::HasSubstr(loss));
  EXPECT_TRUE(saved.empty());
  loss = "and a change from outside";
  click("Save anyway");
  EXPECT_TRUE(saved.empty());
  click("Save anyway");
  EXPECT_EQ(saved.size(), 1U);
  EXPECT_EQ(left, 3);
}

}  // namespace
}  // namespace keel::conformance
