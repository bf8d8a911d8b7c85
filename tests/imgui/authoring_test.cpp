// Creating, duplicating and deleting objects in the panel.
#include <random>
#include <set>

#include "../../scenes/car.hpp"
#include "imgui/editor_fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(Authoring, EditorTest);

auto countsIn(const PhysicsWorld& world) {
  return std::array{world.bodyCount(),     world.colliderCount(),     world.jointCount(),
                    world.fields().size(), world.characters().size(), world.vehicles().size()};
}

TEST_P(Authoring, EverythingInTheMenuGoesIntoBothWorldsAndCanBeUndone) {
  add(ground());
  const RigidBody body = add(crate({4, 3}));
  keep();
  const Snapshot before = level();
  const auto counts = countsIn(*world);
  for (const char* item :
       {"Box", "Ball", "Static block", "Sensor", "Character", "Car", "Field", "Water", "Collider",
        "Wheels", "Hinge joint", "Slider joint", "Fixed joint", "Rope joint", "Spring joint"}) {
    SCOPED_TRACE(item);
    panel.select({body});
    addFromMenu(item);
    const auto added = countsIn(*world);
    EXPECT_NE(added, counts);
    EXPECT_EQ(differences(level(), *world->createSnapshot()), "");
    ASSERT_TRUE(panel.undo(*world));
    EXPECT_EQ(countsIn(*world), counts);
    EXPECT_EQ(differences(level(), before), "");
    ASSERT_TRUE(panel.redo(*world));
    EXPECT_EQ(countsIn(*world), added);
    EXPECT_EQ(countsIn(*panel.level()), added);
    ASSERT_TRUE(panel.undo(*world));
  }
}

TEST_P(Authoring, NewThingsStandClearAndWorkInAnyUnitsAndWhicheverWayIsUp) {
  for (const float meter : {1.0F, 64.0F}) {
    const float up = meter == 1 ? 1.0F : -1.0F;
    panel.clear();
    open({.gravity = Vec3{0, -10 * up * meter}, .units = {1 / meter}});
    add(fixed(box(90 * meter, meter), {0, -up * meter}));
    keep();
    addFromMenu("Box");
    const RigidBody first = world->body(panel.selection().body);
    addFromMenu("Box");
    const RigidBody second = world->body(panel.selection().body);
    EXPECT_EQ(second.name(), "box 2");
    EXPECT_NEAR(first.position().y * up, 0.5F * meter, 0.01F * meter);
    EXPECT_GE(second.position().y * up, 1.49F * meter);
    ASSERT_TRUE(panel.undo(*world) && panel.undo(*world));

    addFromMenu("Car");
    const Vehicle car = world->vehicle(panel.selection().body);
    car.setInput({.throttle = 1});
    panel.setPaused(false);
    play(120);
    EXPECT_GT(car.speed(), 3 * meter);
  }
}

TEST_P(Authoring, UndoingADeletionBringsBackAllThatWentWithIt) {
  const RigidBody post = add(fixed(round(1), {-5, 0}));
  const RigidBody chassis = add(scenes::carBody(GetParam().dimension));
  const RigidBody other = add(ball({5, 0}));
  world->addVehicle(scenes::car(chassis));
  world->addJoint({.bodyA = post, .bodyB = chassis, .kind = RopeJoint{9}});
  chassis.ignore(other);
  keep();
  const Snapshot before = level();
  const std::vector<BodyId> ids = panel.level()->bodies();
  const auto counts = countsIn(*world);

  panel.select({chassis});
  click("Delete");
  EXPECT_FALSE(chassis.valid());
  EXPECT_EQ(edits.back(), (PanelEdit{{chassis}, {}, "removed"}));
  EXPECT_EQ(panel.level()->bodyCount(), 2U);
  click("Undo");
  EXPECT_EQ(countsIn(*world), counts);
  EXPECT_EQ(other.ignoredBodies().size(), 1U);
  EXPECT_TRUE(world->vehicle(panel.selection().body).valid()) << "it is still selected";
  EXPECT_EQ(differences(level(), before), "");
  EXPECT_EQ(panel.level()->bodies(), ids) << "so it keeps its place in the file";
}

TEST_P(Authoring, AnEditCanBeUndoneAfterItsObjectWasDeletedAndBroughtBack) {
  const RigidBody body = add(ball());
  keep();
  panel.select({body});
  drag("friction", 40);
  press(kDeleteCode);
  ASSERT_EQ(world->bodyCount(), 0U);
  ASSERT_TRUE(panel.undo(*world) && panel.undo(*world));
  EXPECT_FALSE(world->collider(world->colliders().at(0)).desc().friction);
  EXPECT_EQ(differences(level(), *world->createSnapshot()), "");
}

TEST_P(Authoring, ACopyStandsBesideTheOriginalWithItsOwnNameAndJoints) {
  const RigidBody door = add(crate({1, 0}).with(&BodyDesc::name, "door 7"));
  const RigidBody knob = add(ball({2, 0}));
  const RigidBody bystander = add(ball({-5, 0}));
  world->addJoint({.bodyA = door, .kind = HingeJoint{}, .anchor = Vec3{0.5F, 0}});
  world->addJoint({.bodyA = door, .bodyB = knob});
  world->addJoint({.bodyA = door, .bodyB = bystander, .kind = RopeJoint{20}});
  keep();
  panel.selectAll(std::array{PanelSelection{door}, PanelSelection{knob}});
  click("Duplicate");
  ASSERT_EQ(panel.selections().size(), 2U);
  const RigidBody copy = world->body(panel.selection().body);
  EXPECT_EQ(copy.name(), "door 2");
  EXPECT_EQ(copy.position(), (Vec3{3, 0}));
  ASSERT_EQ(copy.joints().size(), 2U);
  EXPECT_EQ(world->joint(copy.joints()[0]).desc().frames->onB.position, (Vec3{2.5F, 0}));
  EXPECT_EQ(world->joint(copy.joints()[1]).desc().bodyB, panel.selections()[1].body);
  EXPECT_EQ(differences(level(), *world->createSnapshot()), "");
}

TEST_P(Authoring, CollidersAndWheelsHaveButtonsOfTheirOwn) {
  const RigidBody body = add(fixed(round(1)));
  const RigidBody chassis = add(scenes::carBody(GetParam().dimension));
  world->addVehicle(scenes::car(chassis));
  keep();
  panel.select({body});
  click("Duplicate collider");
  EXPECT_EQ(body.colliders().size(), 2U);
  click("Delete collider");
  click("Delete collider");
  EXPECT_EQ(panel.level()->colliderCount(), 1U);
  panel.select({chassis});
  click("Delete wheels");
  EXPECT_TRUE(chassis.valid() && panel.level()->vehicles().empty());
  ASSERT_TRUE(panel.undo(*world) && panel.undo(*world));
  EXPECT_EQ(differences(level(), *world->createSnapshot()), "");
  EXPECT_EQ(countsIn(*world), (std::array<std::size_t, 6>{2, 2, 0, 0, 0, 1}));
}

TEST_P(Authoring, APropertyGoesToEverySelectedBodyUnlessItIsEachOnesOwn) {
  const RigidBody first = add(ball());
  const RigidBody second = add(ball({3, 0}));
  keep();
  const ImVec2 row = find("list");
  clickAt(row);
  holdModifiers(false, true);
  clickAt({row.x, row.y + ImGui::GetTextLineHeightWithSpacing()});
  holdModifiers(false, false);
  drag("friction", 40);
  drag("position", 40);
  EXPECT_GT(colliderOf(second).desc().friction, 0.5F);
  EXPECT_EQ(colliderOf(second).desc().friction, colliderOf(first).desc().friction);
  EXPECT_EQ(second.position(), (Vec3{3, 0}));
  const float x = first.position().x;
  EXPECT_EQ(x, static_cast<float>(std::round(x * 100.0) / 100)) << "as someone would type it";
  ASSERT_TRUE(panel.undo(*world) && panel.undo(*world));
  EXPECT_FALSE(colliderOf(second).desc().friction);
}

TEST_P(Authoring, WhatIsAddedWhileTheGameSpawnsIsInTheLevelAndOutlastsGoingBack) {
  keep();
  panel.setPaused(false);
  play(10);
  const BodyId bullet = add(ball({9, 9}));
  play(10);
  ASSERT_TRUE(panel.add(*world, fixed(round(1)).with(&BodyDesc::name, "lamp")));
  drag("friction", 40);
  EXPECT_EQ(panel.level()->bodyCount(), 1U);

  edits.clear();
  ASSERT_TRUE(panel.scrubTo(*world, 5));
  ASSERT_EQ(world->bodyCount(), 1U);
  const RigidBody lamp = world->body(panel.selection().body);
  EXPECT_GT(colliderOf(lamp).desc().friction, 0.5F);
  EXPECT_THAT(edits, testing::ElementsAre(PanelEdit{{lamp}, {}, "added", PanelEditCause::Redo}));

  ASSERT_TRUE(panel.stop(*world));
  EXPECT_FALSE(world->body(bullet).valid()) << "the lamp does not take the bullet's id";
  EXPECT_EQ(world->body(panel.selection().body).name(), "lamp");
  ASSERT_TRUE(panel.undo(*world) && panel.undo(*world));
  EXPECT_EQ(world->bodyCount() + panel.level()->bodyCount(), 0U);
}

TEST_P(Authoring, AnUndoAfterStopGivesTheLevelsValuesToBothWorlds) {
  for (const char* action : {"Delete", "Keep poses", "position"}) {
    panel.clear();
    open();
    const RigidBody body = add(ball({0, 5}));
    keep();
    const Snapshot before = level();
    panel.setPaused(false);
    play(30);
    panel.select({body});
    action == std::string_view("position") ? drag(action, 40) : click(action);
    ASSERT_TRUE(panel.stop(*world) && panel.undo(*world)) << action;
    EXPECT_EQ(differences(before, level()) + differences(before, *world->createSnapshot()), "");
  }
}

TEST_P(Authoring, UndoingALockBringsBackTheVelocity) {
  const RigidBody body = add(ball().with(&BodyDesc::linearVelocity, Vec3{3, 0}));
  keep();
  panel.select({body});
  click("lockTranslation");
  ASSERT_EQ(body.linearVelocity(), Vec3{});
  ASSERT_TRUE(panel.undo(*world));
  EXPECT_EQ(panel.level()->body(body.id()).linearVelocity(), (Vec3{3, 0}));
}

TEST_P(Authoring, AnyDeletionCanBeUndoneEvenAcrossAShiftOfTheOrigin) {
  const RigidBody hollow = add(ball({9, 0}).derivingMass());
  colliderOf(hollow).setDensity(0.0F);
  const RigidBody parked = add(scenes::carBody(GetParam().dimension));
  world->addVehicle(scenes::car(parked));
  parked.setControlMode(BodyType::Static);
  panel.selectAll(std::array<PanelSelection, 2>{{{hollow}, {parked}}});
  ASSERT_TRUE(panel.removeSelection(*world) && world->shiftOrigin({8, 0}) && panel.undo(*world));
  EXPECT_EQ(world->body(panel.selection().body).position(), (Vec3{1, 0}));
  EXPECT_EQ(world->body(world->vehicles().at(0)).type(), BodyType::Static);
  diagnostics.clear();
}

TEST_P(Authoring, CopiesMatchInBothWorldsWhenTheGameHasRemovedAnOriginal) {
  const RigidBody lost = add(ball().with(&BodyDesc::name, "a"));
  const RigidBody left = add(ball({0, 3}).with(&BodyDesc::name, "b"));
  keep();
  panel.selectAll(std::array<PanelSelection, 2>{{{lost}, {left}}});
  world->removeBody(lost);
  add(ball({9, 9}));
  ASSERT_TRUE(panel.duplicateSelection(*world));
  panel.select(panel.selection());
  ASSERT_TRUE(panel.removeSelection(*world) && panel.stop(*world));
  EXPECT_EQ(world->body(world->bodies().back()).name(), "b 2");
}

TEST_P(Authoring, ARefusedBodyChangesNothing) {
  keep();
  EXPECT_FALSE(panel.add(*world, ball().with(&BodyDesc::linearDamping, -1.0F)));
  EXPECT_FALSE(panel.duplicateSelection(*world) || panel.removeSelection(*world));
  EXPECT_FALSE(panel.unsaved() || panel.undo(*world));
  diagnostics.clear();
}

// The host follows the world by the panel's reports alone.
TEST_P(Authoring, AnySequenceKeepsTheHostInStepAndUndoesToTheLevel) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    std::set<BodyId> known;
    panel = TuningPanel({.onEdit =
                             [&](const PanelEdit& edit) {
                               if (edit.property == "added") known.insert(edit.object.body);
                               if (edit.property == "removed") known.erase(edit.object.body);
                               known.erase(BodyId{});
                             },
                         .onRestore =
                             [&](const RestoreReport& report) {
                               for (const BodyId id : report.discarded) known.erase(id);
                               known.insert(report.revived.begin(), report.revived.end());
                             }});
    open();
    known = {add(ball()), add(ball({2, 0}))};
    world->addJoint({.bodyA = *known.begin(), .bodyB = *known.rbegin()});
    keep();
    const Snapshot original = level();
    std::mt19937 random(seed);
    for (int turn = 0; turn < 80; ++turn) {
      const std::vector<BodyId> all = world->bodies();
      if (!all.empty()) panel.select({all[random() % all.size()]});
      const Vec3 place{0, 3 * static_cast<float>(turn + 1)};
      switch (random() % 9) {
        case 0: panel.add(*world, ball(place)); break;
        case 1: panel.duplicateSelection(*world); break;
        case 2: panel.removeSelection(*world); break;
        case 3: panel.undo(*world); break;
        case 4: panel.redo(*world); break;
        case 5: known.insert(add(ball(place))); break;
        case 6: panel.scrubTo(*world, random() % (world->stepCount() + 3)); break;
        case 7: ASSERT_TRUE(random() % 3 > 0 || panel.stop(*world)); break;
        default: panel.setPaused(false), play(3);
      }
      ASSERT_THAT(world->bodies(), testing::ElementsAreArray(known)) << turn;
    }
    for (int turn = 0; turn < 80; ++turn) panel.undo(*world);
    EXPECT_EQ(differences(level(), original), "");
  }
}

}  // namespace
}  // namespace keel::conformance
