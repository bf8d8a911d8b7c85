// Selecting, moving, turning and resizing in the host's view.
#include "imgui/editor_fixture.hpp"

namespace keel::conformance {
namespace {

constexpr Vec3 kRight{1, 0, 0};
constexpr Vec3 kUpward{0, 1, 0};

KEEL_SUITE_ON(View, EditorTest);

TEST_P(View, ClicksAndBoxesSelect) {
  const RigidBody left = add(fixed(round(1), {-4, 0}));
  const RigidBody right = add(ball({4, 0}));
  const RigidBody hidden = add(ball({0, 6}).with(&BodyDesc::enabled, false));
  const Joint joint = *world->addJoint({.bodyA = right, .anchor = Vec3{4, 3}});
  const ForceField field = *world->addField({.volume = FieldVolume{round(1), {{0, -5}}}});
  keep();
  for (const auto& [at, object] :
       std::vector<std::pair<Vec3, PanelSelection>>{{{-4, 0}, {left}},
                                                    {{4, 0}, {right}},
                                                    {{0, 6}, {hidden}},
                                                    {{4, 3}, {.joint = joint}},
                                                    {{0, -5}, {.field = field}},
                                                    {{}, {}}}) {
    clickAt(pixelOf(at));
    EXPECT_EQ(panel.selection(), object);
  }
  dragBetween({-7, 2}, {7, -2});
  EXPECT_THAT(panel.selections(),
              testing::ElementsAre(PanelSelection{left}, PanelSelection{right}));
  holdModifiers(false, true);
  clickAt(pixelOf({-4, 0}));
  EXPECT_THAT(panel.selections(), testing::ElementsAre(PanelSelection{right}));
  EXPECT_TRUE(edits.empty());
}

TEST_P(View, PullingDrawsABodyAlongAndIsNoEdit) {
  open({.gravity = kNoGravity});
  const RigidBody body = add(ball());
  keep();
  panel.setPaused(false);
  hold({}, {3, 0});
  play(120);
  EXPECT_NEAR(body.position().x, 3, 0.7F);  // it is held by its surface
  EXPECT_FALSE(panel.unsaved());
}

TEST_P(View, AnArrowMovesAlongItsAxisAndSnapsInAnyUnits) {
  for (const float meter : {1.0F, 64.0F}) {
    panel.clear();
    open({.gravity = Vec3{0, planar() && meter > 1 ? 600.0F : -10.0F}, .units = {1 / meter}});
    const RigidBody body = add(fixed(round(meter), Vec3{0.1F, 0.3F} * meter));
    const Vec3 start = body.position();
    keep();
    panel.select({body});
    useTool('W');
    Vec3 grip = findGrip("move y", start, kUpward);
    dragBetween(grip, grip + Vec3{0, 2} * meter);
    EXPECT_EQ(body.position().x, start.x);
    EXPECT_NEAR(body.position().y, 2.3F * meter, kPixel * meter);
    ASSERT_TRUE(panel.undo(*world));
    EXPECT_EQ(body.position(), start) << "a drag is one entry";

    grip = findGrip("move x", start, kRight);
    holdModifiers(true, false);
    dragBetween(grip, grip + Vec3{2.9F, 0} * meter);
    holdModifiers(false, false);
    EXPECT_EQ(body.position(), (Vec3{3 * meter, start.y}));
    EXPECT_EQ(differences(level(), *world->createSnapshot()), "");
  }
}

TEST_P(View, EscapeTakesADragBack) {
  const RigidBody body = add(ball());
  keep();
  useTool('W');
  hold({}, {3, 0});
  EXPECT_GT(body.position().x, 2);
  press(kEscapeCode);
  point(pixelOf({5, 0}), true);
  point(pixelOf({5, 0}));
  EXPECT_EQ(body.position(), Vec3{});
  EXPECT_FALSE(panel.unsaved() || panel.redo(*world));
}

TEST_P(View, MovingTheGroundNeitherLiftsNorWakesWhatLiesOnItInTheLevel) {
  const RigidBody floor = add(fixed(box(8, 0.5F), {0, -0.5F}));
  const RigidBody sleeper = add(crate({4, 0.5F}).with(&BodyDesc::sleeping, true));
  const Character walker = *world->addCharacter({.position = {-4, 0.01F}});
  keep();
  const Snapshot before = level();
  panel.select({floor});
  useTool('W');
  const Vec3 grip = findGrip("move y", floor.position(), kUpward);
  dragBetween(grip, grip + kUpward);
  EXPECT_GT(floor.position().y, 0.4F);
  EXPECT_TRUE(sleeper.sleeping());
  EXPECT_EQ(walker.position().y, 0.01F);
  EXPECT_EQ(differences(level(), *world->createSnapshot()), "");
  ASSERT_TRUE(panel.undo(*world));
  EXPECT_EQ(differences(level(), before), "");
}

TEST_P(View, GoingBackKeepsAMovedBodyWithItsAnchor) {
  const RigidBody body = add(ball());
  const Joint hinge = *world->addJoint({.bodyA = body, .kind = HingeJoint{}, .anchor = Vec3{1, 0}});
  keep();
  panel.setPaused(false);
  play(30);
  panel.select({body});
  useTool('W');
  const Vec3 grip = findGrip("move x", body.position(), kRight);
  dragBetween(grip, grip + Vec3{4, 0});
  ASSERT_TRUE(panel.scrubTo(*world, 10));
  const JointFrames ends = *hinge.desc().frames;
  EXPECT_LT(length(body.pose() * ends.onA.position - ends.onB.position), 0.01F);
}

TEST_P(View, ABodyThatIsMovedWhileItRunsIsHeldAndTheLevelTakesNoSimulatedPose) {
  const RigidBody body = add(ball({0, 4}).spinning(3));
  const BodyDesc authored = body.desc();
  keep();
  panel.setPaused(false);
  play(40);
  const Vec3 fallen = body.position();
  panel.select({body});
  useTool('W');
  const Vec3 grip = findGrip("move x", fallen, kRight);
  hold(grip, grip + Vec3{2, 0});
  for (int wait = 0; wait < 60; ++wait) play(1), frame();
  EXPECT_EQ(body.position().y, fallen.y);

  BodyDesc moved = authored;
  moved.position.x = body.position().x;
  EXPECT_NEAR(moved.position.x, 2, kPixel);
  EXPECT_EQ(panel.level()->body(body.id()).desc(), moved);
}

TEST_P(View, SeveralTurnAboutTheFirstAndTakeTheirAnchorsOnTheWorldAlong) {
  const RigidBody hub = add(crate());
  const RigidBody rim = add(crate({4, 0}));
  const Joint hinge = *world->addJoint({.bodyA = rim, .kind = HingeJoint{}, .anchor = Vec3{5, 0}});
  const Character walker = *world->addCharacter({.position = {-3, 0}});
  const ForceField field = *world->addField({.law = RadialField{{0, 2}, 1}});
  keep();
  panel.selectAll(std::array<PanelSelection, 4>{{{hub}, {rim}, {walker}, {.field = field}}});
  useTool('E');
  const Vec3 grip = findGrip("turn z", {}, normalized(Vec3{1, 1}));
  holdModifiers(true, false);
  dragBetween(grip, Quat::fromAngle(1.5F) * grip);
  EXPECT_NEAR(hub.rotation().angle(), kPi / 2, 1e-6F);
  EXPECT_EQ(hub.position(), Vec3{});
  EXPECT_EQ(rim.position(), (Vec3{0, 4}));
  EXPECT_EQ(walker.position(), (Vec3{0, -3}));
  EXPECT_EQ(field.desc().law.as<RadialField>()->center, (Vec3{-2, 0}));
  EXPECT_EQ(hinge.desc().frames->onB.position, (Vec3{0, 5}));
  EXPECT_NEAR(hinge.position(), 0, 1e-5F);
  EXPECT_EQ(differences(level(), *world->createSnapshot()), "");
}

TEST_P(View, ResizingMovesOneSideAndLeavesTheOtherAndTheJoints) {
  const Shape hull = planar() ? Shape(Polygon{{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}})
                              : Shape(ConvexHull{{{-1, -1, -1},
                                                  {1, -1, -1},
                                                  {1, 1, 1},
                                                  {-1, 1, 1},
                                                  {-1, 1, -1},
                                                  {1, 1, -1},
                                                  {1, -1, 1},
                                                  {-1, -1, 1}}});
  for (const Shape& shape : {box(1, 1), round(1), Shape(Capsule{0.5F, 0.5F}), hull}) {
    SCOPED_TRACE(toString(shape.type()));
    panel.clear();
    open();
    const RigidBody body = add(fixed(shape).with(&BodyDesc::type, BodyType::Dynamic));
    const Joint joint = *world->addJoint({.bodyA = body, .anchor = Vec3{0, -1}});
    keep();
    panel.select({body});
    useTool('R');
    holdModifiers(true, false);
    dragBetween({0, 1}, {0, 3.05F});
    holdModifiers(false, false);
    EXPECT_NEAR(world->raycast({{0, 9}, -kUpward})->point.y, 3, 0.011F);
    EXPECT_NEAR(world->raycast({{0, -9}, kUpward})->point.y, -1, 0.011F);
    EXPECT_EQ(body.pose() * joint.desc().frames->onA.position, (Vec3{0, -1}));
    EXPECT_EQ(differences(level(), *world->createSnapshot()), "");
  }
}

TEST_P(View, CharactersAndFieldsAreResizedToo) {
  const Character walker = *world->addCharacter({.position = {-4, 0}});
  const ForceField pool = *world->addField({.law = WaterField{}, .volume = FieldVolume{box(1, 1)}});
  keep();
  useTool('R');
  holdModifiers(true, false);
  panel.select({walker});
  dragBetween({-4, 1.8F}, {-4, 3});
  EXPECT_NEAR(walker.desc().height.value_or(0), 3, 0.03F);  // less its skin
  EXPECT_EQ(walker.position(), (Vec3{-4, 0}));
  panel.select({.field = pool});
  dragBetween({1, 0}, {3, 0});
  EXPECT_EQ(pool.desc().volume->pose.position, (Vec3{1, 0}));
}

TEST_P(View, AJointsLimitsAndAnchorsHaveGrips) {
  const RigidBody body = add(ball({0, -6}));
  const Joint hinge = *world->addJoint(
      {.bodyA = body, .kind = HingeJoint{.limits = Limits{-1, 0.5F}}, .anchor = Vec3{}});
  const Joint slider = *world->addJoint(
      {.bodyA = body, .kind = SliderJoint{.limits = Limits{-2, 2}}, .anchor = Vec3{0, 6}});
  const Joint rope = *world->addJoint({.bodyA = body, .kind = RopeJoint{9}, .anchorB = Vec3{5, 0}});
  keep();
  holdModifiers(true, false);
  panel.select({.joint = hinge});
  const Vec3 knob = findGrip("upper limit", {}, Quat::fromAngle(0.5F) * kRight);
  dragBetween(knob, Quat::fromAngle(1.1F) * knob);
  EXPECT_NEAR(hinge.desc().kind.as<HingeJoint>()->limits->max, kPi / 2, 1e-6F);

  panel.select({.joint = slider});
  dragBetween({-2, 6}, {4, 6});
  EXPECT_EQ(slider.desc().kind.as<SliderJoint>()->limits, (Limits{2, 2}))
      << "but not past the other";

  panel.select({.joint = rope});
  dragBetween({5, 0}, {3, 0});
  EXPECT_EQ(rope.desc().frames->onB.position, (Vec3{3, 0}));

  holdModifiers(false, false);
  panel.select({.joint = hinge});
  useTool('W');
  holdModifiers(true, false);
  dragBetween({}, {-2, 0});
  EXPECT_EQ(hinge.desc().frames->onB.position, (Vec3{-2, 0}));
  EXPECT_EQ(body.pose() * hinge.desc().frames->onA.position, (Vec3{-2, 0}));
  EXPECT_EQ(differences(level(), *world->createSnapshot()), "");
}

TEST_P(View, APlotShowsStepsFromBeforeTheSelectionAndScrubs) {
  const RigidBody body = add(ball());
  const Joint rail = *world->addJoint({.bodyA = body, .kind = SliderJoint{{0, -1, 0}}});
  play(60);
  panel.setPaused(true);
  panel.select({body});
  click("Monitor");
  EXPECT_THAT(shown(), testing::ContainsRegex("9.8[0-9]*, from 0 to 9.8"));
  panel.select({.joint = rail});
  EXPECT_THAT(shown(), testing::ContainsRegex("from -?0 to 4.9"));
  click("curve");
  EXPECT_NEAR(static_cast<float>(world->stepCount()), 26, 2);
}

TEST_P(View, ABlankCameraDrawsNothing) {
  panel.select({add(ball())});
  camera = PanelCamera{};
  clickAt({kWidth + 100, 100});
  EXPECT_TRUE(panel.selection().body);
}

}  // namespace
}  // namespace keel::conformance
