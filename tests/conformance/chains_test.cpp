// Joints hold a load that is far heavier than their bodies, and report it.
#include <algorithm>

#include "conformance/level_fixture.hpp"

namespace keel::conformance {
namespace {

struct ChainDesc {
  int links;
  float linkMass, load, length;
};

class ChainTest : public LevelTest {
 protected:
  void SetUp() override {
    LevelTest::SetUp();
    KEEL_NEEDS(JointType::Hinge, Need::Crates, QueryType::Overlap);
  }

  JointKind pin() const { return planar() ? JointKind(HingeJoint{}) : JointKind(SphericalJoint{}); }

  // Joins links from each point to the next, the first to `from` or else to the world.
  void lay(const std::vector<Vec3>& points, float linkMass, const JointKind& kind, BodyId from = {},
           float halfWidth = 0.02F) {
    links.clear();
    joints.clear();
    for (std::size_t at = 1; at < points.size(); ++at) {
      const Vec3 span = points[at] - points[at - 1];
      links.push_back(
          add(dynamic(block({length(span) / 2, 0.02F, halfWidth}), points[at] - span / 2)
                  .with(&BodyDesc::rotation, Quat::fromAngle(std::atan2(span.y, span.x)))
                  .with(&BodyDesc::mass, linkMass)
                  .with(&ColliderDesc::filter, kAlone)));
      tie(links.back(), from, points[at - 1], kind);
      from = links.back();
    }
  }

  void tie(BodyId body, BodyId to, Vec3 anchor, const JointKind& kind) {
    joints.push_back(join(
        {.bodyA = to ? to : body, .bodyB = to ? body : BodyId{}, .kind = kind, .anchor = anchor}));
  }

  static std::vector<Vec3> line(Vec3 from, Vec3 to, int count) {
    std::vector<Vec3> points;
    for (int at = 0; at <= count; ++at)
      points.push_back(lerp(from, to, static_cast<float>(at) / static_cast<float>(count)));
    return points;
  }

  RigidBody weight(Vec3 at, float mass) {
    return add(ball(at, 0.2F).with(&BodyDesc::mass, mass).with(&ColliderDesc::filter, kAlone));
  }

  RigidBody hang(const ChainDesc& chain, Vec3 direction, const JointKind& kind) {
    lay(line({}, direction * chain.length, chain.links), chain.linkMass, kind);
    const RigidBody load = weight(direction * (chain.length + 0.2F), chain.load);
    tie(load, links.back(), direction * chain.length, kind);
    return load;
  }

  // The sum of the gaps in the joints.
  float stretch() {
    float sum = 0;
    for (const Joint joint : joints) {
      const JointDesc desc = joint.desc();
      const Pose b = desc.bodyB ? world->body(desc.bodyB).pose() : Pose{};
      sum += length(world->body(desc.bodyA).pose() * desc.frames->onA.position -
                    b * desc.frames->onB.position);
    }
    return sum;
  }

  float worstStretch(float seconds, float dt = kDt) {
    float worst = 0;
    for (int done = 0; static_cast<float>(done) * dt < seconds; ++done) {
      step(1, dt);
      worst = std::max(worst, stretch());
    }
    return worst;
  }

  std::vector<RigidBody> links;
  std::vector<Joint> joints;
};

KEEL_SUITE_ON(Chains, ChainTest);

constexpr ChainDesc kChains[] = {{8, 0.5F, 60, 2}, {20, 5, 2000, 5}, {20, 2, 70, 5},
                                 {40, 1, 400, 4},  {3, 1, 400, 6},   {20, 1, 10, 2}};

TEST_P(Chains, ANudgedLoadSwingsOnAsAPendulum) {
  for (const ChainDesc& chain : kChains) {
    for (const float dt : {1.0F / 30, kDt, 1.0F / 144}) {
      open();
      SCOPED_TRACE(testing::Message() << chain.links << " links, " << chain.load << " kg, " << dt);
      const RigidBody load = hang(chain, {0, -1}, dt == kDt ? pin() : HingeJoint{});
      load.setLinearVelocity({1, 0});
      EXPECT_LT(worstStretch(2, dt), 0.05F * chain.length);
      if (chain.load < 100 * chain.linkMass) continue;
      float fastest = 0;
      for (int done = 0; static_cast<float>(done) * dt < 2.6F; ++done) {
        step(1, dt);
        fastest = std::max(fastest, length(load.linearVelocity()));
      }
      EXPECT_NEAR(fastest, 0.95F, 0.07F);  // the links take a few per cent of the nudge
    }
  }
}

TEST_P(Chains, ALoadThatIsReleasedLevelOrDroppedStretchesNothingAndGainsNoHeight) {
  for (const ChainDesc& chain : kChains) {
    for (const float angle : {0.0F, 1.3F}) {
      open();
      SCOPED_TRACE(testing::Message()
                   << chain.links << " links, " << chain.load << " kg, " << angle);
      const RigidBody load = hang(chain, Quat::fromAngle(angle) * Vec3{1, 0}, pin());
      const float start = load.position().y;
      for (int part = 0; part < 40; ++part) {
        ASSERT_LT(worstStretch(0.1F), 0.05F * chain.length);
        ASSERT_LT(load.position().y, start + 0.2F);
      }
    }
  }
}

TEST_P(Chains, EachJointReportsTheWeightBelowItAndTheChainSleeps) {
  KEEL_NEEDS(Feature::JointReactions, Feature::Sleep);
  for (const ChainDesc& chain : kChains) {
    open();
    SCOPED_TRACE(testing::Message() << chain.links << " links, " << chain.load << " kg");
    const RigidBody load = hang(chain, {0, -1}, pin());
    run(3);
    EXPECT_TRUE(load.sleeping());
    for (std::size_t at = 0; at < joints.size(); ++at) {
      const float below =
          kG * (chain.load + chain.linkMass * static_cast<float>(links.size() - at));
      EXPECT_THAT(joints[at].reaction().force, isNear({0, below}, below / 50)) << at;
    }
  }
}

TEST_P(Chains, BeadsOnRopesHoldAHeavyLoad) {
  KEEL_NEEDS(JointType::Rope);
  RigidBody last;
  for (int bead = 1; bead <= 12; ++bead) {
    const Vec3 at{0.25F * static_cast<float>(bead), 0};
    const RigidBody next = add(ball(at, 0.03F)
                                   .with(&BodyDesc::mass, bead < 12 ? 0.25F : 100.0F)
                                   .with(&ColliderDesc::filter, kAlone));
    join({.bodyA = next,
          .bodyB = bead > 1 ? last.id() : BodyId{},
          .kind = RopeJoint{0.25F},
          .anchorB = at - Vec3{0.25F, 0}});
    last = next;
  }
  float farthestSwing = 0;
  for (int done = 0; done < 240; ++done) {
    step();
    ASSERT_LT(length(last.position()), 3 * 1.05F);
    farthestSwing = std::min(farthestSwing, last.position().x);
  }
  EXPECT_LT(farthestSwing, -2.8F);
}

TEST_P(Chains, ABridgeCarriesAHeavyCrate) {
  for (const float load : {50.0F, 400.0F}) {
    open();
    std::vector<Vec3> points = line({-4, 0}, {4, 0}, 16);
    for (Vec3& point : points) point.y = (point.x * point.x - 16) / 40;
    lay(points, 1, HingeJoint{});
    tie(links.back(), {}, points.back(), HingeJoint{});
    const RigidBody crate = add(dynamic(box(0.3F, 0.3F), {0, 0.5F}).with(&BodyDesc::mass, load));
    EXPECT_LT(worstStretch(4), 0.05F * 8) << load;
    EXPECT_GT(crate.position().y, links[8].position().y + 0.25F) << load;
  }
}

TEST_P(Chains, ACrateComesToRestOnATautBridgeOfWidePlanks) {
  for (const float sag : {0.0F, 0.3F}) {
    for (const float load : {10.0F, 400.0F}) {
      open();
      std::vector<Vec3> points = line({-5, 0}, {5, 0}, 20);
      for (Vec3& point : points) point.y = sag * (point.x * point.x / 25 - 1);
      lay(points, 1, HingeJoint{}, {}, 1);
      tie(links.back(), {}, points.back(), HingeJoint{});
      const RigidBody crate =
          add(dynamic(box(0.4F, 0.4F), {0, 0.47F - sag}).with(&BodyDesc::mass, load));
      run(10);
      float fastest = 0;
      for (int done = 0; done < 60; ++done) {
        step();
        fastest = std::max(fastest, length(crate.linearVelocity()));
      }
      EXPECT_LT(fastest, 0.1F) << sag << ' ' << load;

      // Each end bears half of the weight. A light bridge may still sway a little.
      const float half = (load + 20) * kG / 2;
      EXPECT_NEAR(std::abs(joints[0].reaction().force.y), half, half / 4) << sag << ' ' << load;
    }
  }
}

TEST_P(Chains, AChainThatOnlyHangsDoesNotBreak) {
  KEEL_NEEDS(Feature::JointReactions);
  for (const int count : {3, 10}) {
    for (const float load : {10.0F, 50.0F, 300.0F}) {
      open();
      hang({count, 1, load, 0.4F * static_cast<float>(count)}, {0, -1}, pin());
      for (const Joint joint : joints) {
        JointDesc desc = joint.desc();
        desc.breakForce = 1.2F * (load + static_cast<float>(count)) * kG;
        joint.update(desc);
      }
      run(2);
      EXPECT_EQ(world->joints().size(), joints.size()) << count << ' ' << load;
    }
  }
}

TEST_P(Chains, AChainOverABeamHoldsTwoLoads) {
  for (const float mass : {40.0F, 400.0F}) {
    open();
    add(fixed(planar() ? round(0.3F) : Shape(Cylinder{0.3F, 1}))
            .with(&BodyDesc::rotation,
                  planar() ? Quat{} : Quat::fromAxisAngle({1, 0, 0}, kPi / 2)));
    std::vector<Vec3> points = line({0.34F, -1.4F}, {0.34F, -0.2F}, 6);
    for (int at = 0; at <= 6; ++at)
      points.push_back(Quat::fromAngle(kPi * static_cast<float>(at) / 6) * Vec3{0.34F, 0});
    for (const Vec3 point : line({-0.34F, -0.2F}, {-0.34F, -1.4F}, 6)) points.push_back(point);
    const RigidBody first = weight(points.front() - Vec3{0, 0.2F}, mass);
    lay(points, 1, pin(), first);
    const RigidBody second =
        weight(points.back() - Vec3{0, 0.2F}, 1.2F * mass);  // friction holds the rest
    tie(second, links.back(), points.back(), pin());
    EXPECT_LT(worstStretch(3), 0.05F * 3.9F) << mass;
    for (const RigidBody link : links) EXPECT_GT(length(link.position()), 0.3F) << mass;
    EXPECT_NEAR(second.position().y, -1.6F, 0.2F) << mass;
  }
}

TEST_P(Chains, ALeverDoesNotPriseALinkOffItsPin) {
  for (const float rate : {30.0F, 60.0F, 120.0F}) {
    for (const float mass : {4.0F, 15.0F}) {
      for (const float leverage : {3.0F, 10.0F, 25.0F}) {
        open();
        const RigidBody link = add(ball({}, 0.1F));
        const RigidBody lever = add(dynamic(block({6, 0.2F, 0.2F}), {5 - 5 / leverage, 0.3F})
                                        .with(&BodyDesc::mass, mass)
                                        .frictionless());
        tie(link, {}, {}, pin());
        tie(lever, {}, {-5 / leverage, 0.3F}, HingeJoint{});
        float worst = 0;
        for (int done = 0; static_cast<float>(done) < 4 * rate; ++done) {
          step(1, 1 / rate);
          worst = std::max(worst, length(link.position()));
        }

        // A joint may part by 3% of the distance to the corner of its body's bounds.
        EXPECT_LT(worst, 0.006F) << rate << " Hz, " << mass << " kg, " << leverage;
      }
    }
  }
}

TEST_P(Chains, AHeavyCarOnLightWheelsReachesItsSpeedWithItsHubsUp) {
  KEEL_NEEDS(JointType::Slider, JointType::Spring);
  add(fixed(block({400, 0.5F, 20}), {380, -0.5F}).with(&ColliderDesc::friction, 1.0F));
  const RigidBody chassis = add(dynamic(block({2, 0.25F, 0.8F}), {0, 0.9F})
                                    .with(&BodyDesc::mass, 1200.0F)
                                    .with(&ColliderDesc::filter, kAlone));
  std::vector<RigidBody> wheels;
  for (int corner = 0; corner < 4; ++corner) {
    const Vec3 hub{corner % 2 == 0 ? 1.4F : -1.4F, 0.35F, planar() ? 0 : corner < 2 ? 0.9F : -0.9F};
    const auto part = [&](float radius) {
      return add(ball(hub, radius)
                     .with(&BodyDesc::mass, 20.0F)
                     .with(&ColliderDesc::filter, kAlone)
                     .with(&ColliderDesc::friction, 1.0F));
    };
    const RigidBody knuckle = part(0.1F);
    wheels.push_back(part(0.35F));
    join({.bodyA = chassis,
          .bodyB = knuckle,
          .kind = SliderJoint{.axis = {0, 1}, .limits = Limits{-0.2F, 0.2F}},
          .anchor = hub});
    join({.bodyA = chassis,
          .bodyB = knuckle,
          .kind = SpringJoint{0.55F, 35'000, 3000},
          .anchorA = hub + Vec3{0, 0.5F},
          .anchorB = hub});
    join({.bodyA = knuckle,
          .bodyB = wheels.back(),
          .kind = HingeJoint{.motor = Motor{.targetVelocity = -30 / 0.35F, .maxEffort = 400}},
          .anchor = hub});
  }
  float lowest = 1;
  for (int done = 0; done < 720; ++done) {
    step();
    for (const RigidBody wheel : wheels) lowest = std::min(lowest, wheel.position().y);
  }
  EXPECT_GT(lowest, 0.33F);
  EXPECT_THAT(chassis.linearVelocity(), isNear({30, 0}, 0.5F));
  EXPECT_NEAR(chassis.position().z, 0, 1);
}

TEST_P(Chains, AChainThatIsPulledApartStaysCalmAndItsJointIsNamed) {
  const RigidBody tug = add(fixed(round(0.1F), {1, 0})
                                .as(BodyType::KinematicVelocity)
                                .with(&ColliderDesc::sensor, true)
                                .moving({1, 0}));
  lay(line({}, {1, 0}, 4), 1, pin());
  tie(links.back(), tug, {1, 0}, pin());
  for (int done = 0; done < 90; ++done) {
    step();
    for (const RigidBody link : links) ASSERT_LT(length(link.linearVelocity()), 5);
  }
  ASSERT_FALSE(diagnostics.empty());
#if GTEST_USES_SIMPLE_RE
  constexpr const char* kParted = "joint #\\d+ has parted";
#else
  constexpr const char* kParted = "joint #[0-9]+ has parted";
#endif
  for (const Report& report : std::exchange(diagnostics, {}))
    EXPECT_THAT(report.message, testing::ContainsRegex(kParted));
}

TEST_P(Chains, ABreakingWeldPassesOnOnlyWhatItCanBear) {
  KEEL_NEEDS(JointType::Fixed, Feature::JointReactions, CcdMode::Swept);
  for (const float dt : {kDt, 1.0F / 240}) {
    for (const float strength : {2e3F, 2e4F, 6e4F}) {
      for (const int subSteps : {1, 4}) {
        open({.gravity = kNoGravity, .subSteps = subSteps});
        const RigidBody panel =
            add(dynamic(block({0.1F, 1, 1}), {3, 0}).with(&BodyDesc::mass, 40.0F));
        const Joint weld = join({.bodyA = panel, .kind = FixedJoint{}, .breakForce = strength});
        const RigidBody shot =
            add(ball()
                    .moving({25, 0})
                    .with(&BodyDesc::mass, 100.0F)
                    .with(&BodyDesc::ccd, strength < 1e4F ? CcdMode::Swept : CcdMode::Automatic));
        step(static_cast<int>(0.2F / dt), dt);
        SCOPED_TRACE(testing::Message() << strength << " N, " << dt << ", " << subSteps);
        ASSERT_TRUE(weld.broken());
        EXPECT_GT(log.breaks[0].force, strength);
        EXPECT_NEAR(100 * shot.linearVelocity().x + 40 * panel.linearVelocity().x,
                    2500 - strength * dt, strength * dt / 10);
        EXPECT_NEAR(shot.linearVelocity().x, (2500 - strength * dt) / 140, 0.7F);
      }
    }
  }
}

TEST_P(Chains, OnlyTheWeakestLinkBreaks) {
  KEEL_NEEDS(Feature::JointReactions);
  const RigidBody load = hang({6, 1, 100, 2}, {0, -1}, pin());
  for (std::size_t at = 0; at < joints.size(); ++at) {
    JointDesc desc = joints[at].desc();
    desc.breakForce = at == 3 ? 3000 : 4000;
    joints[at].update(desc);
  }
  run(1);
  EXPECT_TRUE(log.breaks.empty());
  load.setLinearVelocity({0, -5});
  run(1);
  ASSERT_EQ(log.breaks.size(), 1U);
  EXPECT_TRUE(joints[3].broken());
}

}  // namespace
}  // namespace keel::conformance
