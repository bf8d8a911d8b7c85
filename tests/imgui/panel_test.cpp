// The tuning panel, as a designer uses it.
#include <set>

#include "../../scenes/car.hpp"
#include "imgui/panel_fixture.hpp"

namespace keel::conformance {
namespace {

using testing::HasSubstr;
using testing::Not;

KEEL_SUITE_ON(Panel, PanelTest);

TEST_P(Panel, ADragChangesTheSimulationAndOneUndoRestoresIt) {
  const RigidBody body = add(ball().sleepless());
  panel.select({body});
  drag("gravityScale", -100);
  EXPECT_NEAR(body.desc().gravityScale, 0, 0.11F);  // 0.01 a pixel, less the drag's threshold
  ASSERT_GT(edits.size(), 5U);
  EXPECT_EQ(edits.back(), (PanelEdit{{body}, {}, "gravityScale", PanelEditCause::Control}));
  play(60);
  EXPECT_GT(body.linearVelocity().y, -0.12F * kG);

  const Vec3 reached = body.position();
  click("Undo");
  EXPECT_EQ(body.desc().gravityScale, 1);
  EXPECT_EQ(body.position(), reached);
  EXPECT_EQ(edits.back().cause, PanelEditCause::Undo);
  EXPECT_FALSE(panel.undo(*world));
  play(60);
  EXPECT_LT(body.linearVelocity().y, -0.99F * kG);
  click("Redo");
  EXPECT_LT(body.desc().gravityScale, 0.11F);
}

TEST_P(Panel, TwoDragsAreTwoEntriesAndTheKeyboardUndoes) {
  const RigidBody body = add(ball());
  panel.select({body});
  drag("linearDamping", 50);
  const float first = body.desc().linearDamping;
  drag("linearDamping", 50);
  ASSERT_GT(body.desc().linearDamping, first);
  press('Z', true);
  EXPECT_EQ(body.desc().linearDamping, first);
}

TEST_P(Panel, EditsCollidersJointsMaterialsFieldsCharactersAndGravity) {
  const Material rubber = *world->addMaterial({});
  const RigidBody body = add(ball());
  const Joint rope = *world->addJoint({.bodyA = body, .kind = RopeJoint{1}});
  const ForceField wind = *world->addField({.law = DragField{1}});
  const Character walker = *world->addCharacter({.position = {9, 0}});
  const auto editsAndUndoes = [&](PanelSelection object, const char* control, const auto& read) {
    const float before = read();
    panel.select(object);
    drag(control, 40);
    EXPECT_GT(read(), before) << control;
    EXPECT_TRUE(panel.undo(*world));
    EXPECT_EQ(read(), before) << control;
    EXPECT_TRUE(panel.redo(*world) && read() > before && panel.undo(*world)) << control;
  };
  editsAndUndoes({body}, "friction", [&] { return colliderOf(body).desc().friction.value_or(0); });
  EXPECT_EQ(edits.back().collider, colliderOf(body).id());
  editsAndUndoes({.joint = rope}, "maxLength",
                 [&] { return rope.desc().kind.as<RopeJoint>()->maxLength; });
  editsAndUndoes({.material = rubber}, "restitution", [&] { return rubber.desc().restitution; });
  editsAndUndoes({.field = wind}, "coefficient",
                 [&] { return wind.desc().law.as<DragField>()->coefficient; });
  editsAndUndoes({walker}, "slopeLimit", [&] { return walker.desc().slopeLimit; });
  editsAndUndoes({walker}, "position", [&] { return walker.position().x; });
  click("World");
  editsAndUndoes({}, "gravity", [&] { return world->options().gravity->x; });
}

TEST_P(Panel, ShowingEveryKindOfObjectChangesNothing) {
  const RigidBody body =
      add(crate({0.1F, 0.3F}).with(&BodyDesc::rotation, Quat::fromAngle(1)).derivingMass());
  const RigidBody other = add(ball({3, 0}));
  const Motor motor{1, 0.5F};
  std::vector<PanelSelection> objects{{body}, {.material = *world->addMaterial({})}};
  for (const JointKind& kind :
       std::vector<JointKind>{{},
                              HingeJoint{{0, 0, 1}, Limits{-1, 1}, motor},
                              SliderJoint{{1, 0, 0}, Limits{}, motor},
                              SpringJoint{},
                              SphericalJoint{.motor = SphericalMotor{.softness = Softness{}}},
                              WheelJoint{.limits = Limits{}, .motor = Motor{}},
                              DistanceJoint{},
                              TargetJoint{},
                              GearJoint{.rack = Rack{.radius = 1}},
                              PulleyJoint{},
                              GeneralJoint{.linear = {{{Limits{}, Softness{}, Drive{}}}},
                              .swing = RadialLimit{Axis::Y}}}) {
    if (missing(kind.type()).empty())
      objects.push_back({.joint = *world->addJoint({.bodyA = body, .bodyB = other, .kind = kind})});
  }
  for (const FieldLaw& law : std::vector<FieldLaw>{
           {}, WindField{}, RadialField{}, VortexField{}, TurbulenceField{}, WaterField{}}) {
    objects.push_back({.field = *world->addField({.law = law, .volume = FieldVolume{box(1, 1)}})});
  }
  const std::uint64_t before = world->stateHash();
  for (const PanelSelection object : objects) {
    panel.select(object);
    EXPECT_THAT(shown(), HasSubstr("name"));
  }
  for (const char* tab : {"World", "Monitor", "Log"}) click(tab);
  EXPECT_EQ(world->stateHash(), before);
  EXPECT_TRUE(edits.empty());
}

TEST_P(Panel, DrivesAndTunesAVehicle) {
  add(ground());
  const RigidBody chassis = add(scenes::carBody(GetParam().dimension));
  const Vehicle car = *world->addVehicle(scenes::car(chassis));
  panel.select({chassis});
  play(2);
  EXPECT_THAT(shown(), HasSubstr("load 34"));
  drag("throttle", 150);
  EXPECT_EQ(car.input().throttle, 1);
  EXPECT_EQ(edits.back().property, "input");
  play(60);
  EXPECT_GT(car.speed(), 4);

  const VehicleDesc before = car.desc();
  click("Tuning");
  click("wheel");
  EXPECT_EQ(car.desc(), before);
  drag("radius", 20);
  EXPECT_GT(car.desc().wheels[0].radius, 0.4F);
  EXPECT_TRUE(panel.undo(*world));
  EXPECT_EQ(car.desc(), before);
}

TEST_P(Panel, MarksDerivedMassUntilItIsDragged) {
  const RigidBody body = add(crate().derivingMass());
  panel.select({body});
  EXPECT_THAT(shown(), testing::ContainsRegex("mass[^a-z]*derived"));
  drag("mass", 50);
  EXPECT_GT(body.desc().mass.value_or(0), 1.3F);
  EXPECT_THAT(shown(), testing::ContainsRegex("mass[^a-z]*reset"));
  clickAt({kWidth - 35, find("mass").y});
  EXPECT_FALSE(body.desc().mass);
}

TEST_P(Panel, DragsInTheWorldsUnits) {
  open({.units = {0.01F}});
  const RigidBody body = add(fixed(round(50)));
  panel.select({body});
  drag("position", 100);
  EXPECT_NEAR(body.position().x, 100, 11);  // a centimetre a pixel
}

TEST_P(Panel, DoesNotUndoAMoveAcrossAShiftOfTheOrigin) {
  const RigidBody body = add(fixed(round(1)));
  panel.select({body});
  drag("position", 100);
  world->shiftOrigin({512, 0});
  EXPECT_FALSE(panel.undo(*world));
  EXPECT_LT(body.position().x, -510);
}

TEST_P(Panel, DisablesWhatTheAdapterLacksAndSaysWhy) {
  tap->hidesTuning = true;
  open();
  const RigidBody body = add(ball());
  panel.select({body});
  drag("linearDamping", 50);
  EXPECT_TRUE(edits.empty());
  find("linearDamping");
  EXPECT_THAT(shown(), HasSubstr("adapter has no live tuning"));
}

TEST_P(Panel, ShowsARefusedEditsErrorAndRecordsNothing) {
  const RigidBody body = add(fixed(round(1)));
  panel.select({body});
  drag("scale", 50);  // one axis alone, which a round shape cannot take
  EXPECT_THAT(shown(), HasSubstr("Collider::update"));
  EXPECT_EQ(colliderOf(body).desc().scale, (Vec3{1, 1, 1}));
  EXPECT_FALSE(panel.undo(*world));
  diagnostics.clear();
}

TEST_P(Panel, ABodyThatIsRemovedWhileDraggedIsHarmless) {
  const RigidBody body = add(ball());
  panel.select({body});
  drag("linearDamping", 50);
  const ImVec2 at = find("gravityScale");
  point(at, true);
  world->removeBody(body);
  point({at.x + 30, at.y}, true);
  point(at);
  play(2);
  EXPECT_THAT(shown(), HasSubstr("has been removed"));
  EXPECT_FALSE(panel.undo(*world));
}

TEST_P(Panel, AHostMayRemoveTheBodyWhenToldOfAnEdit) {
  const RigidBody body = add(ball());
  panel = TuningPanel({.onEdit = [&](const PanelEdit&) { world->removeBody(body); }});
  panel.select({body});
  drag("position", 50);
  EXPECT_FALSE(body.valid());
}

TEST_P(Panel, NamesAreShownAsTheyAre) {
  const std::string name = "%s##x%n";
  const RigidBody body = add(ball().with(&BodyDesc::name, name));
  add(ball({0, 0.9F}).with(&BodyDesc::name, name));
  panel.diagnosticSink()({Severity::Warning, {}, "warned of %s##y"});
  play(1);
  EXPECT_THAT(shown(), testing::AllOf(HasSubstr(name + " #1"), HasSubstr(name + " #2")));
  click("list");
  EXPECT_EQ(panel.selection(), PanelSelection{body});
  click("name");
  type("!");
  EXPECT_THAT(std::string(body.name()), HasSubstr("!"));
  EXPECT_TRUE(panel.undo(*world));
  click("Log");
  EXPECT_THAT(shown(),
              testing::AllOf(HasSubstr(name + " #2 hits " + name), HasSubstr("warned of %s##y")));
}

TEST_P(Panel, SearchesAWorldOfManySlicesAndReadsOnlyTheRowsOnScreen) {
  std::vector<BodyDesc> crowd(12'000, {.name = "rock", .enabled = false});
  crowd.back().name = "Needle";
  const BodyId needle = world->addBodies(crowd)->back();
  frame();
  EXPECT_LT(ImGui::GetDrawData()->TotalVtxCount, 5000);
  click("search");
  type("nEEd");
  for (int wait = 0; wait < 3; ++wait) frame();
  click("list");
  EXPECT_EQ(panel.selection(), PanelSelection{needle});
  EXPECT_THAT(shown(), Not(HasSubstr("rock")));
}

TEST_P(Panel, PausesStepsOnceAndSlowsDown) {
  click("Pause");
  EXPECT_EQ(play(10), 0);
  click("Step");
  EXPECT_EQ(play(10), 1);
  click("Play");
  panel.setTimeScale(0.25F);
  EXPECT_EQ(play(40), 10);
}

TEST_P(Panel, ScrubsBackAndResumesExactly) {
  KEEL_NEEDS(Feature::ExactRestore);
  int restores = 0;
  panel = TuningPanel({.onRestore = [&restores](const RestoreReport&) { ++restores; }});
  add(ground());
  const RigidBody body = add(crate({0, 2}).spinning(2));
  play(60);
  const Pose end = body.pose();
  click("timeline");
  EXPECT_TRUE(panel.paused());
  EXPECT_GT(restores, 0);
  const auto reached = static_cast<int>(world->stepCount());
  ASSERT_LT(reached, 40);
  EXPECT_EQ(panel.timeline()->last, 60U);

  panel.setPaused(false);
  play(1);
  EXPECT_EQ(panel.timeline()->last, world->stepCount());
  play(59 - reached);
  EXPECT_EQ(body.pose(), end);

  body.setLinearDamping(3);
  ASSERT_TRUE(panel.scrubTo(*world, 0) && panel.scrubTo(*world, 60));
  EXPECT_EQ(body.desc().linearDamping, 3) << "an edit made at the end is kept there";
  EXPECT_FALSE(panel.scrubTo(*world, 61));
}

TEST_P(Panel, KeepsTheTimelineWithinItsBudget) {
  constexpr std::size_t kBudget = 200'000;
  panel = TuningPanel({.timelineBytes = kBudget});
  for (int index = 0; index < 20; ++index) add(ball({2.0F * static_cast<float>(index), 0}));
  play(200);
  const PanelTimeline span = panel.timeline().value_or(PanelTimeline{});
  EXPECT_EQ(span.last, 200U);
  EXPECT_THAT(span.bytes, testing::AllOf(testing::Le(kBudget), testing::Gt(kBudget / 2)));

  // The start and the latest steps are held, and some of those between.
  std::set<std::uint64_t> held;
  for (std::uint64_t step = 0; step <= 200; ++step) {
    ASSERT_TRUE(panel.scrubTo(*world, step));
    EXPECT_LE(world->stepCount(), step);
    EXPECT_LE(step - world->stepCount(), (200 - step) / 2 + 1);
    held.insert(world->stepCount());
  }
  EXPECT_THAT(held, testing::IsSupersetOf({0U, 199U, 200U}));
  EXPECT_LT(held.size(), 200U);
  EXPECT_LT(held.size() * 20 * sizeof(Pose), kBudget);
}

TEST_P(Panel, MonitorsCountsAndHashesAndAsksTheHostToSave) {
  panel = TuningPanel({.onSave = [](PhysicsWorld&) { return Error{{}, "the disk is full"}; }});
  panel.select({add(ball())});
  play(30);
  click("Monitor");
  EXPECT_THAT(shown(), testing::AllOf(HasSubstr(std::to_string(world->checksum())),
                                      HasSubstr("Solver"), HasSubstr("4.9")));
  click("Save");
  EXPECT_THAT(shown(), HasSubstr("the disk is full"));
}

}  // namespace
}  // namespace keel::conformance
