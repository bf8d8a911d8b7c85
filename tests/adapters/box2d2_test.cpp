// What the Box2D 2.4 adapter does and version 3 cannot: stiff hinges on long arms, spins above an
// eighth of a turn in a step, and bounces within one. Also the limit that only it has, and what it
// does to keep idle bodies out of a step and a save.
#include <algorithm>
#include <cmath>

#include "conformance/fixture.hpp"
#include "keel/box2d.hpp"

namespace keel::conformance {
namespace {

class Box2d2 : public WorldTest {
 protected:
  static constexpr float kOpen = 0.005F;  // Box2D leaves a joint this far open

  /// 1 kg on a level arm of 1 m. Its own inertia is a thousandth of the arm's.
  Joint hingeBead(const HingeJoint& hinge) {
    return join({.bodyA = add(ball({1, 0}, 0.045F)).id(), .kind = hinge, .anchor = Vec3{}});
  }
};
INSTANTIATE_TEST_SUITE_P(, Box2d2,
                         testing::Values(Solver{makeBox2dAdapter, Dimension::Two, "box2d_2d"}),
                         testing::PrintToStringParamName());

TEST_P(Box2d2, ALimitStopsASmallBodyOnALongArm) {
  const Joint hinge = hingeBead({.limits = Limits{-0.5F, 0.5F}});
  float lowest = 0;
  for (int i = 0; i < 60; ++i) {
    step();
    lowest = std::min(lowest, hinge.position());
  }
  EXPECT_NEAR(lowest, -0.5F, kOpen);
  EXPECT_THAT(hinge.reaction().force, isNear({0, kG}, 0.01F));
  EXPECT_NEAR(hinge.reaction().torque.z, kG * std::cos(0.5F), 0.05F);  // kOpen of arm
}

TEST_P(Box2d2, AMotorTurnsASmallBodyOnALongArmAtOnce) {
  const Joint hinge = hingeBead({.motor = Motor{.targetVelocity = 1}});
  run(1);
  EXPECT_NEAR(hinge.position(), 1, kOpen);
}

TEST_P(Box2d2, AHingeOutsideItsLimitsIsBroughtIn) {
  const Joint hinge = hingeBead({.limits = Limits{2, 2.5F}});
  step(20);
  EXPECT_THAT(hinge.position(), testing::AllOf(testing::Ge(2 - kOpen), testing::Le(2.5F + kOpen)));
}

TEST_P(Box2d2, AMotorStalledOnItsLimitDoesNotWindUp) {
  const Joint hinge = hingeBead({.limits = Limits{-1, 0}, .motor = Motor{.targetVelocity = 1000}});
  step(5000);
  EXPECT_NEAR(hinge.reaction().torque.z, kG, 0.01F);
}

TEST_P(Box2d2, ASmallBodyIsHeldFarFromItsAnchor) {
  const Vec3 place{24, -18};
  for (const JointKind& kind : std::initializer_list<JointKind>{
           FixedJoint{}, HingeJoint{.limits = Limits{0, 0}}, SliderJoint{.limits = Limits{0, 0}}}) {
    SCOPED_TRACE(toString(kind.type()));
    open();
    const RigidBody bead = add(ball(place, 0.1F).sleepless());
    const Joint joint = join({.bodyA = bead.id(), .kind = kind, .anchor = Vec3{}});
    bead.teleport(place + Vec3{0.1F, 0.1F});
    run(2);
    EXPECT_THAT(bead.position(), isNear(place, kOpen));
    EXPECT_NEAR(joint.reaction().torque.z, kG * place.x, kG * kOpen);
  }
}

TEST_P(Box2d2, JointsKeepTheirAnglesWhileTheirBodiesSpinAndAreTeleported) {
  open(kWeightless);
  const Sketch wheel = ball().spinning(80).sleepless();
  const RigidBody hub = add(wheel.with(&BodyDesc::rotation, Quat::fromAngle(3)));
  const RigidBody welded =
      add(wheel.with(&BodyDesc::rotation, Quat::fromAngle(-2)).with(&ColliderDesc::sensor, true));
  const RigidBody hinged = add(wheel.with(&ColliderDesc::sensor, true));
  const RigidBody sliding = add(wheel.with(&ColliderDesc::sensor, true));
  join({.bodyA = hub.id(), .bodyB = welded.id()});
  join({.bodyA = hub.id(), .bodyB = hinged.id(), .kind = HingeJoint{.limits = Limits{0, 0}}});
  join({.bodyA = hub.id(), .bodyB = sliding.id(), .kind = SliderJoint{}});

  const auto offsets = [&] {
    const auto to = [&](RigidBody body) {
      return (inverse(hub.rotation()) * body.rotation()).angle();
    };
    return Vec3{to(welded), to(hinged), to(sliding)};
  };
  const Vec3 before = offsets();
  for (int i = 0; i < 10'000; ++i) {  // 2,000 turns
    if (i % 7 == 0) hub.teleport(hub.position(), hub.rotation());
    step();
    ASSERT_THAT(offsets(), isNear(before)) << i;
  }
  EXPECT_NEAR(hub.angularVelocity().z, 80, 0.01F);
}

TEST_P(Box2d2, AHingeMeetsALimitThousandsOfTurnsAway) {
  open(kWeightless);
  const HingeJoint winch{.limits = Limits{0, 7000}, .motor = Motor{.targetVelocity = 60}};
  const Joint hinge = join({.bodyA = add(ball()).id(), .kind = winch});
  step(7100);
  EXPECT_NEAR(hinge.position(), 7000, kOpen);
}

TEST_P(Box2d2, ASlowSpinIsKeptAfterManyTurns) {
  open(kWeightless);
  const RigidBody wheel = add(ball().spinning(90).sleepless());
  step(10'000);  // 15,000 rad, where a float resolves only a milliradian
  wheel.setAngularVelocityZ(0.02F);
  const Quat before = wheel.rotation();
  step(600);
  EXPECT_NEAR(angleBetween(before, wheel.rotation()), 0.2F, kRounding);
  EXPECT_GE(wheel.rotation().w, 0);
}

TEST_P(Box2d2, ASweptBounceIsDescribedWhereItHappened) {
  open(kWeightless);
  add(wall(1));
  const RigidBody body =
      add(ball({}, 0.1F).moving({100, 0}).with(&ColliderDesc::restitution, 1.0F));
  step();
  ASSERT_EQ(log.starts.size(), 1U);
  EXPECT_LT(body.position().x, 0.5F);
  EXPECT_THAT(log.starts[0].contact.pointOnA, isNear({1, 0}));
  EXPECT_THAT(log.starts[0].contact.pointOnB, isNear({1, 0}, 0.02F));  // the body stops 12 mm deep
  EXPECT_THAT(log.starts[0].totalImpulse, isNear({-200, 0}, 0.1F));
}

TEST_P(Box2d2, AnOutlineThatItsTreeCannotHoldIsRefused) {
  std::vector<Vec3> points(4'100'000);
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i] = {static_cast<float>(i) / 8, static_cast<float>(i % 2)};
  EXPECT_TRUE(refused(world->addBody(fixed(Polyline{std::move(points)})), ErrorCode::LimitExceeded,
                      {"8000000 pieces"}));
  EXPECT_EQ(world->bodyCount(), 0U);
}

// The other level's tree has another shape and other indices, and its floor has been nudged and put
// back, which Box2D would remember in the floor's box.
TEST_P(Box2d2, NeitherASaveNorAResultDependsOnStaticBodiesOrTheirHistory) {
  const auto play = [](bool hasHistory) {
    std::unique_ptr<SolverAdapter> adapter = makeBox2dAdapter();
    SolverAdapter& solver = *adapter;
    PhysicsWorld game = *PhysicsWorld::create(std::move(adapter));
    const RigidBody floor = *game.addBody(ground());
    for (int i = 0; i < 30; ++i) {
      const Vec3 place{0.4F * static_cast<float>(i % 5), 1 + 1.1F * static_cast<float>(i)};
      BodyDesc desc = i % 3 == 0 ? ball(place) : crate(place);
      desc.linearVelocity = {0, -40};
      if (i % 6 == 0) desc.ccd = CcdMode::Swept;
      game.addBody(desc);
    }
    game.step(kDt);
    const Vec3 home = floor.position();
    if (hasHistory) {
      for (int i = 0; i < 200; ++i) {
        const RigidBody scenery =
            *game.addBody(fixed(box(1, 1), {static_cast<float>(i - 100), -9}));
        if (i % 2 == 0) game.removeBody(scenery.id());
      }
      game.shrinkToFit();
      floor.teleport(home + Vec3{30, 0});
      floor.teleport(home + Vec3{0, 0.05F});
      floor.teleport(home);
    }
    for (int done = 0; done < 90; ++done) game.step(kDt);
    std::vector<std::byte> bytes;
    solver.stateAccess()->saveState(bytes);
    return bytes;
  };
  EXPECT_TRUE(play(true) == play(false));
}

// The tree mixes the capsules' pieces, and a restore may leave it in another shape.
TEST_P(Box2d2, QueriesReportInAWayThatTheTreeDoesNotDecide) {
  struct Colliders final : HitSink {
    bool accepts(ColliderId /*collider*/) override { return true; }
    float add(const SolverHit& hit) override {
      heard.push_back(hit.collider);
      return kInfinity;
    }
    std::vector<ColliderId> heard;
  };
  std::vector<ColliderId> capsules;
  for (const float x : {0.0F, 0.3F, 0.6F, 0.9F})
    capsules.push_back(colliderOf(add(fixed(Capsule{0.1F, 3}, {x, 0}))).id());

  const SolverShape wide{Rectangle{{2, 5}}};
  Colliders overlapped;
  world->adapter().overlap({.shape = wide}, overlapped);
  EXPECT_THAT(overlapped.heard, testing::UnorderedElementsAreArray(capsules));

  Colliders swept;
  world->adapter().shapeCast(
      {.shape = wide, .pose = {{-5, 0}}, .direction = {1, 0}, .maxDistance = 9}, swept);
  EXPECT_EQ(swept.heard, capsules);
}

TEST_P(Box2d2, ABodyOfManyCollidersHasOneContactForEachAsItSlides) {
  add(ground(200));
  Sketch comb = dynamic(box(0.4F, 0.5F), {0, 0.5F});
  for (int i = 1; i < 100; ++i)
    comb = comb.plus({.shape = box(0.4F, 0.5F), .offset = {{static_cast<float>(i), 0}}});
  const RigidBody body = add(comb);
  body.setLinearVelocity({10, 0});
  step(20);
  EXPECT_EQ(world->statistics().contacts, 100U);

  std::vector<std::byte> bytes = world->createSnapshot()->toBytes();
  EXPECT_TRUE(world->restoreSnapshot(*Snapshot::fromBytes(bytes)));  // refuses a repeated contact
}

}  // namespace
}  // namespace keel::conformance
