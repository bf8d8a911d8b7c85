// Pairs of runs that must agree: repeated, observed, edited instead of created, or in other units.
#include <algorithm>
#include <cmath>
#include <thread>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class TwinTest : public WorldTest {
 protected:
  // Balls thrown about in a yard, which bounce, roll and come to rest.
  std::vector<RigidBody> buildYard() {
    add(ground());
    add(wall(6));
    add(wall(-8));
    std::vector<RigidBody> balls;
    for (int index = 0; index < 12; ++index) {
      const auto at = static_cast<float>(index);
      balls.push_back(add(ball({at - 5.5F, 1 + 0.3F * at}, 0.4F)
                              .moving({3 * std::sin(at), 0})
                              .spinning(at)
                              .with(&BodyDesc::angularDamping, 3)
                              .with(&ColliderDesc::restitution, 0.4F)));
    }
    return balls;
  }

  // The exact state of every body after four seconds, with a removal and a spawn on the way.
  std::vector<BodyDesc> playYard(
      const WorldOptions& options = {}, const std::function<void()>& eachStep = [] {}) {
    open(options);
    const std::vector<RigidBody> balls = buildYard();
    for (int done = 0; done < 240; ++done) {
      if (done == 70) world->removeBody(balls[3]);
      if (done == 80) add(ball({0, 5}));
      eachStep();
      step();
    }
    std::vector<BodyDesc> state;
    for (const BodyId id : world->bodies()) state.push_back(world->body(id).desc());
    return state;
  }

  // Where a ball ends up after being pushed, thrown at the ground and left to bounce.
  Pose flight(const Sketch& desc, const std::function<void(RigidBody)>& edit) {
    open();
    step();  // before the first step, an edit may reach the solver as a rebuild
    add(ground().frictionless());  // So that the ball's own friction decides whether it skids.
    const RigidBody body = add(desc);
    edit(body);
    body.applyImpulseAtPoint({2, -1}, desc.position + Vec3{0, 0.2F});
    body.applyForce({30, 0});
    run(1.5F);
    return body.pose();
  }

  void expectEditActsLike(const Sketch& created, const std::function<void(RigidBody)>& edit) {
    const Pose expected = flight(created, [](RigidBody) {});
    const Pose unedited = flight(plain(), [](RigidBody) {});
    const Pose edited = flight(plain(), edit);
    EXPECT_THAT(edited.position, isNear(expected.position));
    EXPECT_NEAR(angleBetween(edited.rotation, expected.rotation), 0, kRounding);
    EXPECT_NE(unedited, expected) << "the value must matter to this scene";
  }

  static Sketch plain() { return ball({0, 2}).derivingMass(); }
};

KEEL_SUITE_ON(Twins, TwinTest);

TEST_P(Twins, TheSameCallsGiveTheSameBitsAndEvents) {
  KEEL_NEEDS(Need::Determinism);
  const std::vector<BodyDesc> first = playYard();
  const EventLog events = log;
  const std::uint32_t checksum = world->checksum();
  EXPECT_TRUE(playYard() == first);
  EXPECT_TRUE(log == events);
  EXPECT_EQ(world->checksum(), checksum);
  EXPECT_GE(events.starts.size(), 12U);
}

TEST_P(Twins, ObservingNeverChangesTheSimulation) {
  KEEL_NEEDS(Need::Determinism);
  const std::vector<BodyDesc> unobserved = playYard();
  const std::vector<CollisionStart> starts = log.starts;
  EXPECT_TRUE(
      unobserved == playYard({}, [&] {
        world->collectStayEvents(world->stepCount() % 20 < 10);
        world->on<CollisionStart>([&](const CollisionStart&) { world->checksum(); }).detach();
      }));
  EXPECT_TRUE(log.starts == starts);
  EXPECT_FALSE(log.stays.empty());
}

TEST_P(Twins, WritingWhatAGetterReturnedChangesNothing) {
  KEEL_NEEDS(Need::Determinism);
  const std::vector<BodyDesc> untouched = playYard();
  const EventLog events = log;
  EXPECT_TRUE(untouched == playYard({}, [&] {
                for (const BodyId id : world->bodies()) {
                  const RigidBody body = world->body(id);
                  body.update(body.desc());
                  body.teleport(body.position(), body.rotation());
                  colliderOf(body).update(colliderOf(body).desc());
                  if (body.type() != BodyType::Dynamic) continue;
                  body.setLinearVelocity(body.linearVelocity());
                  body.setAngularVelocity(body.angularVelocity());
                }
              }));
  EXPECT_TRUE(log == events);
}

TEST_P(Twins, ARotationTypedToTwoPlacesActsAsTheUnitOneNearestToIt) {
  KEEL_NEEDS(Need::Determinism, Need::Crates, JointType::Hinge);

  // A quarter turn lays this wall flat. A concave one has seams, which the core has to place too.
  const Shape floor =
      planar() && missing(Feature::ConcavePolygons).empty()
          ? Shape(Polygon{{{0, -40}, {0, 40}, {-1, 40}, {-1, 9}, {-2, 9}, {-2, -40}}})
          : Shape(box(1, 40));
  const auto play = [&](Quat turn) {
    open();
    const RigidBody level = add(fixed(floor, {0, -1}).with(&BodyDesc::rotation, turn));
    const RigidBody slider = add(crate({-14, 0.6F}).frictionless().moving({9, -2}));
    const RigidBody raft =
        add(dynamic(box(0.2F, 1), {20, 8}).spinning(2).with(&BodyDesc::rotation, turn));
    addField({.law = WaterField{}, .volume = FieldVolume{box(3, 3), {{20, 6}, turn}}});
    const RigidBody arm = add(crate({30, 4}).moving({0, -20}).with(&BodyDesc::rotation, turn));
    join({.bodyA = arm, .bodyB = level, .kind = HingeJoint{}, .anchor = Vec3{28, 4}});
    run(2);
    return std::array{slider.pose(), raft.pose(), arm.pose()};
  };
  for (const float part : {0.71F, 0.702F}) {
    const Quat typed{0, 0, part, part};
    EXPECT_EQ(play(typed), play(normalized(typed))) << part;
  }
}

TEST_P(Twins, ResultsDoNotDependOnTheThreadCount) {
  KEEL_NEEDS(Need::Determinism, Feature::Threads);
  const std::vector<BodyDesc> alone = playYard();
  const EventLog events = log;
  EXPECT_TRUE(playYard({.threads = 3}) == alone);
  EXPECT_TRUE(log == events);
}

TEST_P(Twins, SeparateWorldsMayStepOnSeparateThreads) {
  KEEL_NEEDS(Need::Determinism);
  std::vector<PhysicsWorld> worlds;
  for (int index = 0; index < 3; ++index) {
    open();
    buildYard();
    worlds.push_back(std::move(*world));
  }
  const auto play = [](PhysicsWorld* one) {
    for (int done = 0; done < 200; ++done) one->step(kDt);
  };
  play(&worlds[0]);
  std::thread other(play, &worlds[1]);
  play(&worlds[2]);
  other.join();
  EXPECT_EQ(worlds[1].checksum(), worlds[0].checksum());
  EXPECT_EQ(worlds[2].checksum(), worlds[0].checksum());
}

TEST_P(Twins, WorldsOnSeparateThreadsTakeTurnsAtASharedSink) {
  constexpr int kEach = 200;
  int calls = 0;
  const auto count = [&calls](const Diagnostic&) {
    const int before = calls;
    std::this_thread::yield();
    calls = before + 1;
  };
  const auto blunder = [&] {
    PhysicsWorld own = *PhysicsWorld::create(makeAdapter(), {.dimension = GetParam().dimension,
                                                             .determinism = Determinism::Off,
                                                             .onDiagnostic = count});
    for (int done = 0; done < kEach; ++done) own.step(kNan);
  };
  std::thread other(blunder);
  blunder();
  other.join();
  EXPECT_EQ(calls, 2 * kEach);
}

TEST_P(Twins, ARefusedForceLeavesNoTrace) {
  KEEL_NEEDS(Need::Determinism, Need::Crates);
  std::vector<std::uint32_t> checksums;
  for (const bool poisoned : {false, true}) {
    open();
    add(ground());
    add(crate({0, 0.5F}));
    const RigidBody middle = add(crate({0, 1.5F}));
    add(crate({0, 2.5F}));
    if (poisoned) {
      EXPECT_TRUE(invalid(middle.applyForce({50, kNan}), {"applyForce", "nan"}));
    }
    step(60);
    checksums.push_back(world->checksum());
  }
  EXPECT_EQ(checksums[0], checksums[1]);
}

KEEL_SUITE_ON(LiveEdits, TwinTest);

TEST_P(LiveEdits, ABodysSettersActLikeCreatingItSo) {
  KEEL_NEEDS(Need::LiveProperties);
  expectEditActsLike(plain().with(&BodyDesc::mass, 4.0F), [](RigidBody b) { b.setMass(4.0F); });
  expectEditActsLike(plain().with(&BodyDesc::linearDamping, 2),
                     [](RigidBody b) { b.setLinearDamping(2); });
  expectEditActsLike(plain().with(&BodyDesc::angularDamping, 2),
                     [](RigidBody b) { b.setAngularDamping(2); });
  expectEditActsLike(plain().with(&BodyDesc::gravityScale, 0.5F),
                     [](RigidBody b) { b.setGravityScale(0.5F); });
}

TEST_P(LiveEdits, ACollidersSettersActLikeCreatingItSo) {
  KEEL_NEEDS(Need::LiveProperties);
  expectEditActsLike(plain().frictionless(), [&](RigidBody b) { colliderOf(b).setFriction(0.0F); });
  expectEditActsLike(plain().with(&ColliderDesc::restitution, 0.7F),
                     [&](RigidBody b) { colliderOf(b).setRestitution(0.7F); });
  expectEditActsLike(plain().with(&ColliderDesc::density, 3.0F),
                     [&](RigidBody b) { colliderOf(b).setDensity(3.0F); });
  expectEditActsLike(plain().with(&ColliderDesc::shape, round(0.8F)),
                     [&](RigidBody b) { colliderOf(b).setShape(round(0.8F)); });
}

TEST_P(LiveEdits, UpdateActsLikeCreatingItSo) {
  KEEL_NEEDS(Need::LiveProperties);
  for (const Sketch& desc : {
           plain().with(&BodyDesc::centerOfMass, Vec3{0.1F, 0}),
           plain().with(&BodyDesc::inertia, Mat3{{{2, 0, 0}, {0, 2, 0}, {0, 0, 2}}}),
           plain().with(&BodyDesc::rotation, Quat::fromAngle(1)).moving({1, 2}).spinning(3),
           plain().as(BodyType::KinematicVelocity).moving({1, 0}),
           plain().with(&BodyDesc::enabled, false),
           plain().with(&ColliderDesc::offset, {{0, -0.3F}}).with(&ColliderDesc::scale, {2, 2, 2}),
       }) {
    expectEditActsLike(desc, [&](RigidBody body) {
      body.update(desc);
      colliderOf(body).update(desc.colliders[0]);
    });
  }
}

TEST_P(LiveEdits, EditingAMaterialActsLikeAuthoringItsValues) {
  KEEL_NEEDS(Need::LiveProperties);
  const std::pair<Sketch, MaterialDesc> cases[] = {
      {plain().frictionless(), {.friction = 0}},
      {plain().with(&ColliderDesc::restitution, 0.7F), {.restitution = 0.7F}},
      {plain().with(&ColliderDesc::density, 3.0F), {.density = 3.0F}}};
  for (const auto& each : cases) {
    expectEditActsLike(each.first, [&](RigidBody body) {
      const Material material = *world->addMaterial({});
      colliderOf(body).update({.shape = round(0.5F), .material = material});
      material.update(each.second);
    });
  }
}

TEST_P(LiveEdits, EditingAJointActsLikeCreatingItSo) {
  KEEL_NEEDS(JointType::Hinge, JointType::Slider, JointType::Rope, JointType::Spring);
  const std::pair<JointKind, JointKind> cases[] = {
      {HingeJoint{}, HingeJoint{.limits = Limits{-0.2F, 9}}},
      {HingeJoint{.motor = Motor{5}}, HingeJoint{.motor = Motor{1, 1.0F, 20}}},
      {SliderJoint{}, SliderJoint{{1, 1}, Limits{-1, 1}}},
      {RopeJoint{1}, SpringJoint{0.5F, 10, 1}}};
  for (const auto& each : cases) {
    const auto joined = [this](RigidBody body, const JointKind& kind) {
      return join({.bodyA = body, .kind = kind, .anchor = Vec3{-1, 2}});
    };
    const Pose created = flight(plain(), [&](RigidBody body) { joined(body, each.second); });
    const Pose edited = flight(plain(), [&](RigidBody body) {
      const Joint joint = joined(body, each.first);
      JointDesc desc = joint.desc();
      desc.kind = each.second;
      joint.update(desc);
    });
    EXPECT_THAT(edited.position, isNear(created.position));
  }
}

TEST_P(LiveEdits, ANewDensityLeavesAnAuthoredMassAlone) {
  KEEL_NEEDS(Need::LiveProperties);
  const RigidBody body = add(ball().weightless());
  colliderOf(body).setDensity(50.0F);
  body.applyForce({60, 0});
  step();
  EXPECT_EQ(body.desc().mass, 1.0F);
  EXPECT_THAT(body.linearVelocity(), isNear({1, 0}));
}

TEST_P(LiveEdits, APushInTheSameFrameActsOnTheNewMass) {
  KEEL_NEEDS(Need::LiveProperties);
  const RigidBody body = add(ball().weightless());
  body.setMass(20.0F);
  body.applyImpulse({40, 0});
  body.applyForce({0, 1200});
  step();
  EXPECT_THAT(body.linearVelocity(), isNear({2, 1}));
}

TEST_P(LiveEdits, ANewCentreOfMassKeepsThePoseAndVelocities) {
  KEEL_NEEDS(Need::LiveProperties);
  const RigidBody body = add(ball().weightless().moving({1, 0}).spinning(2));
  BodyDesc desc = body.desc();
  desc.centerOfMass = Vec3{0, 1};
  body.update(desc);
  step();
  EXPECT_THAT(body.linearVelocity(), isNear({1, 0}));
  EXPECT_THAT(body.centerOfMass(), isNear({kDt, 1}));
}

class UnitsTest : public WorldTest {
 protected:
  struct Outcome {
    std::uint32_t checksum{};
    Vec3 position{}, velocity{}, center{}, moved{};
    float mass{}, inertia{};
    CollisionStart impact{};
  };

  // One scene, authored with `meter` length units to the metre and `kilo` to the kilogram.
  Outcome play(float meter, float kilo) {
    open({.units = {1 / meter, 1 / kilo}});
    add(fixed(box(50 * meter, meter), {0, -meter}));
    const float perVolume = kilo / std::pow(meter, planar() ? 2.0F : 3.0F);
    const RigidBody body = add(ball(Vec3{0, 2} * meter, 0.5F * meter)
                                   .derivingMass()
                                   .moving({meter, 0})
                                   .with(&ColliderDesc::offset, {{0.25F * meter, 0}})
                                   .with(&ColliderDesc::density, 4 * perVolume)
                                   .with(&ColliderDesc::restitution, 0.5F));
    body.applyForceAtPoint(Vec3{30, 0} * meter * kilo, Vec3{0, 2.5F} * meter);
    body.applyImpulse(Vec3{1, 1} * meter * kilo);
    body.applyTorqueZ(3 * meter * meter * kilo);
    body.applyAngularImpulseZ(0.5F * meter * meter * kilo);
    run(1);
    return {world->checksum(),
            body.position(),
            body.linearVelocity(),
            body.centerOfMass(),
            world->movedBodies().back().current.position,
            body.mass(),
            body.inertia().m[2][2],
            log.starts.at(0)};
  }
};

KEEL_SUITE_ON(OtherUnits, UnitsTest);

TEST_P(OtherUnits, AGameInPixelsAndGramsSimulatesLikeOneInMetresAndKilograms) {
  const Outcome si = play(1, 1);
  const Outcome game = play(100, 1000);
  EXPECT_THAT(game.position / 100, isNear(si.position));
  EXPECT_THAT(game.velocity / 100, isNear(si.velocity));
  EXPECT_THAT(game.center / 100, isNear(si.center));
  EXPECT_THAT(game.moved / 100, isNear(si.moved));
  EXPECT_NEAR(game.mass / 1000, si.mass, kRounding);
  EXPECT_NEAR(game.inertia / 1e7F, si.inertia, kRounding);
  EXPECT_THAT(game.impact.contact.pointOnB / 100, isNear(si.impact.contact.pointOnB));
  EXPECT_THAT(game.impact.contact.normal, isNear(si.impact.contact.normal));
  EXPECT_NEAR(game.impact.contact.separation / 100, si.impact.contact.separation, kRounding);
  EXPECT_NEAR(game.impact.contact.impulse / 1e5F, si.impact.contact.impulse, kRounding);
  EXPECT_THAT(game.impact.relativeVelocity / 100, isNear(si.impact.relativeVelocity));
  EXPECT_THAT(game.impact.totalImpulse / 1e5F, isNear(si.impact.totalImpulse));
}

TEST_P(OtherUnits, TheChecksumSeesSi) {
  KEEL_NEEDS(Need::Determinism);
  // Powers of two convert without rounding.
  EXPECT_EQ(play(64, 8).checksum, play(1, 1).checksum);
}

TEST_P(OtherUnits, TargetsTeleportsAndGravityAreInTheWorldsUnits) {
  open({.gravity = Vec3{0, -500}, .units = {.metersPerLength = 0.01F}});
  const RigidBody slab = add(fixed(box(200, 50)).as(BodyType::KinematicPosition));
  const RigidBody body = add(ball({}, 50));
  body.teleport({1000, 200});
  slab.teleport({990, 0});
  slab.setKinematicTarget({{1000, 0}});
  step();
  EXPECT_NEAR(body.linearVelocity().y, -500 * kDt, kRounding);
  EXPECT_NEAR(slab.linearVelocity().x, 600, 100 * kRounding);
  run(2);
  EXPECT_THAT(body.position(), isNear({1000, 100}, 100 * slop()));
}

TEST_P(OtherUnits, SpeedLimitsAreInMetresAndAClampIsNeverSilent) {
  open({.gravity = kNoGravity, .units = {.metersPerLength = 0.01F}});
  const RigidBody brisk = add(ball({}, 50).moving({3000, 0}));
  run(1);
  EXPECT_NEAR(brisk.position().x, 3000, 100 * kRounding);
  EXPECT_TRUE(diagnostics.empty());

  const RigidBody fast = add(ball({0, 500}, 50).moving({100'000, 0}));
  run(1);
  if (fast.linearVelocity().x < 99'999) {
    EXPECT_TRUE(warned());
  }
}

TEST_P(OtherUnits, SensorsAndBreakingJointsAreInTheWorldsUnits) {
  KEEL_NEEDS(Need::Sensors, JointType::Fixed, Feature::JointReactions);
  open({.units = {0.01F, 0.001F}});
  const float weight = 1000 * 100 * kG;
  const auto hang = [&](float x, float strength) {
    return join({.bodyA = add(ball({x, 0}, 50).with(&BodyDesc::mass, 1000.0F)),
                 .breakForce = strength * weight});
  };
  const Joint weak = hang(0, 0.9F);
  hang(200, 1.1F);
  add(zone({0, -650}, 100));
  while (log.enters.empty() && world->time() < 2) step();
  EXPECT_NEAR(world->time(), std::sqrt(2 * 5 / kG), 2 * kDt);
  ASSERT_EQ(log.breaks.size(), 1U);
  EXPECT_EQ(log.breaks[0].joint, weak.id());
  EXPECT_NEAR(log.breaks[0].force / weight, 1, kRounding);
}

TEST_P(Twins, ASimulationPlaneChangesNoCoordinateOfTheWorlds) {
  KEEL_NEEDS(Need::Determinism, Dimension::Two);
  const SimulationPlane table{.origin = {1, 2, 3}, .normal = {0, 1, 0}};
  const std::vector<BodyDesc> upright = playYard();
  EXPECT_TRUE(playYard({.plane = table}) == upright);
  EXPECT_EQ(world->options().plane, table);
}

}  // namespace
}  // namespace keel::conformance
