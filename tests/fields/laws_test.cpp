// What each law gives, and where, on what and in what order a field acts.
#include <algorithm>
#include <cmath>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class FieldTest : public WorldTest {
 protected:
  void SetUp() override { open(kWeightless); }

  // What the world's fields do to such a body, measured over one step.
  Vec3 accelerationOf(const BodyDesc& desc) {
    const RigidBody probe = add(desc);
    step();
    const Vec3 change = probe.linearVelocity() - desc.linearVelocity;
    world->removeBody(probe);
    return change / kDt;
  }

  Vec3 valueOf(const FieldDesc& desc, Vec3 position, Vec3 velocity = {}) {
    const ForceField field = addField(desc);
    const Vec3 value = accelerationOf(ball(position).moving(velocity));
    world->removeField(field);
    return value;
  }

  float weightOf(const FieldVolume& volume, Vec3 position) {
    return valueOf({.law = UniformField{{1, 0}}, .volume = volume}, position).x;
  }

  static FieldDesc waking(const FieldLaw& law) { return {.law = law, .wakesSleepers = true}; }
};

KEEL_SUITE_ON(FieldLaws, FieldTest);
KEEL_SUITE_ON(FieldReach, FieldTest);

TEST_P(FieldLaws, DragAndWindFollowTheRelativeVelocity) {
  EXPECT_THAT(valueOf({.law = DragField{2}}, {}, {3, -1}), isNear({-6, 2}));
  EXPECT_THAT(valueOf({.law = WindField{{5, 0}, 2}}, {}, {3, -1}), isNear({4, 2}));
}

TEST_P(FieldLaws, DragAndWindNeverOvershootHoweverStrong) {
  for (const FieldEffect effect : {FieldEffect::Force, FieldEffect::Acceleration}) {
    for (const int copies : {1, 3}) {
      open(kWeightless);
      const RigidBody body = add(ball().with(&BodyDesc::mass, 0.01F).moving({3, 0}));
      for (int count = 0; count < copies; ++count) {
        addField({.law = WindField{{0, 1}, 1e9F},
                  .effect = effect,
                  .volume = FieldVolume{.shape = round(2), .falloff = 4}});
      }
      step();
      EXPECT_THAT(body.linearVelocity(), isNear({0, 1})) << copies;
    }
  }
}

TEST_P(FieldLaws, StrongWindsThatDisagreeMeetAtTheirWeightedMean) {
  const RigidBody body = add(ball());
  addField({.law = WindField{{4, 0}, 3e6F}});
  addField({.law = DragField{1e6F}});
  step(3);
  EXPECT_THAT(body.linearVelocity(), isNear({3, 0}));
}

TEST_P(FieldLaws, RadialIsInverseSquareOutwardWithAFlooredDistance) {
  const FieldDesc field{.law = RadialField{{1, 1}, 50}};
  EXPECT_THAT(valueOf(field, {4, 5}), isNear({1.2F, 1.6F}));
  EXPECT_THAT(valueOf(field, {1, -1}), isNear({0, -12.5F}));
  EXPECT_THAT(valueOf(field, {1, 1}), isNear({}));
  EXPECT_THAT(valueOf({.law = RadialField{{}, -0.1F}}, {0.01F, 0}), isNear({-10, 0}));
  EXPECT_THAT(valueOf({.law = RadialField{{}, 8, 2.0F}}, {1, 0}), isNear({2, 0}));
}

TEST_P(FieldLaws, AVortexTurnsCounterClockwiseAboutItsAxis) {
  EXPECT_THAT(valueOf({.law = VortexField{{1, 0}, {0, 0, 5}, 6}}, {3, 0}), isNear({0, 3}));
  EXPECT_THAT(valueOf({.law = VortexField{{}, {0, 0, -1}, 6}}, {0, 3}), isNear({2, 0}));
  EXPECT_THAT(valueOf({.law = VortexField{{}, {0, 0, 1}, 6, 2.0F}}, {1, 0}), isNear({0, 3}));
  EXPECT_THAT(valueOf({.law = VortexField{.strength = 6}}, {}), isNear({}));
  if (planar()) return;
  EXPECT_THAT(valueOf({.law = VortexField{{}, {0, 1, 0}, 6}}, {2, 50, 0}), isNear({0, 0, -3}));
}

TEST_P(FieldLaws, TurbulenceIsBoundedSmoothAndDecidedByItsSeed) {
  const auto gust = [this](float x, std::uint64_t seed) {
    return valueOf({.law = TurbulenceField{2, 4.0F, 0, seed}}, {x, -3});
  };
  Vec3 sum;
  float strongest = 0;
  for (int index = -100; index < 100; ++index) {
    const float x = static_cast<float>(index) * 3.7F;
    const Vec3 value = gust(x, 1);
    strongest = std::max({strongest, std::abs(value.x), std::abs(value.y), std::abs(value.z)});
    sum += value;
    EXPECT_THAT(gust(x + 0.04F, 1), isNear(value, 0.11F));  // smoothstep's slope is at most 1.5
  }
  EXPECT_GT(strongest, 1);
  EXPECT_LE(strongest, 2 + kRounding);
  EXPECT_THAT(sum / 200, isNear({}, 0.3F));  // four standard errors
  EXPECT_EQ(gust(5, 1), gust(5, 1));
  EXPECT_NE(gust(5, 1), gust(5, 2));
}

TEST_P(FieldLaws, TurbulenceChangesWithSimulationTime) {
  const FieldDesc field{.law = TurbulenceField{.amplitude = 1, .frequency = 2}};
  const Vec3 first = valueOf(field, {});
  EXPECT_THAT(valueOf(field, {}), isNear(first, 0.02F));
  run(0.5F);
  EXPECT_GT(length(valueOf(field, {}) - first), 0.1F);
  open(kWeightless);
  EXPECT_EQ(valueOf(field, {}), first);
}

TEST_P(FieldLaws, ACustomLawGetsTheCentreOfMassItsVelocityAndTheTime) {
  std::vector<FieldSample> samples;
  world->registerFieldLaw("probe", [&samples](const FieldSample& sample) {
    samples.push_back(sample);
    return Vec3{1, 2};
  });
  addField({.law = CustomField{"probe"}});
  step(2, 0.25F);
  const Sketch body = ball({1, 1}).with(&ColliderDesc::offset, {{2, 0}}).moving({0, 3});
  EXPECT_THAT(accelerationOf(body), isNear({1, 2}));
  ASSERT_EQ(samples.size(), 1U);
  EXPECT_THAT(samples[0].position, isNear({3, 1}));
  EXPECT_EQ(samples[0].velocity, (Vec3{0, 3}));
  EXPECT_EQ(samples[0].time, 0.5);

  world->registerFieldLaw("probe", [](const FieldSample&) { return Vec3{-4, 0}; });
  EXPECT_THAT(accelerationOf(ball()), isNear({-4, 0}));
}

TEST_P(FieldLaws, AValueThatIsNotFiniteIsReportedOnceAndCountsAsZero) {
  world->registerFieldLaw("bad", [](const FieldSample&) { return Vec3{1, kNan}; });
  addField({.name = "storm", .law = CustomField{"bad"}});
  addField({.law = UniformField{{1, 0}}});
  const RigidBody body = add(ball().with(&BodyDesc::name, "kite"));
  run(1);
  EXPECT_TRUE(reported(ErrorCode::InvalidArgument, {"storm", "kite", "nan"}));
  EXPECT_THAT(body.linearVelocity(), isNear({1, 0}));
}

TEST_P(FieldLaws, ALawMayReadTheWorldButNotWriteToIt) {
  const RigidBody body = add(ball({1, 2}));
  world->registerFieldLaw("meddler", [&](const FieldSample&) {
    EXPECT_TRUE(refused(body.teleport({}), ErrorCode::InvalidState, {"teleport"}));
    EXPECT_TRUE(refused(world->addField({}), ErrorCode::InvalidState, {"addField"}));
    EXPECT_TRUE(refused(world->step(kDt), ErrorCode::InvalidState, {"step"}));
    return body.position();
  });
  addField({.law = CustomField{"meddler"}});
  step();
  EXPECT_THAT(body.linearVelocity() / kDt, isNear({1, 2}));
}

TEST_P(FieldReach, AVolumeIsPlacedByItsPoseAndFadesTowardsItsSurface) {
  const FieldVolume globe{round(4), {{10, 0}}, 2};
  EXPECT_NEAR(weightOf(globe, {11, 1}), 1, kRounding);
  EXPECT_NEAR(weightOf(globe, {10, 3.5F}), 0.25F, kRounding);
  EXPECT_EQ(weightOf(globe, {13, 3}), 0);

  const FieldVolume shaft{box(5, 1), {{10, 0}, Quat::fromAngle(kPi / 2)}, 0.5F};
  EXPECT_NEAR(weightOf(shaft, {10, 4}), 1, kRounding);
  EXPECT_NEAR(weightOf(shaft, {10.9F, 4.75F}), 0.2F, kRounding);
  EXPECT_EQ(weightOf(shaft, {11.1F, 0}), 0);

  EXPECT_NEAR(weightOf({box(1, 1)}, {0.99F, 0.99F}), 1, kRounding);
  if (planar()) return;
  EXPECT_EQ(weightOf({box(1, 1)}, {0, 0, 1.01F}), 0);
}

TEST_P(FieldReach, AMaskPicksBodiesByAnyOfTheirColliders) {
  constexpr std::uint64_t kTop = std::uint64_t{1} << 63;
  addField({.law = UniformField{{1, 0}}, .mask = kTop});
  addField({.law = UniformField{{0, 1}}, .mask = 1});
  const ColliderDesc sail{.shape = round(1), .filter = {.groups = kTop}};
  EXPECT_THAT(accelerationOf(ball()), isNear({0, 1}));
  EXPECT_THAT(accelerationOf(ball().plus(sail).plus(sail)), isNear({1, 1}));
  EXPECT_THAT(accelerationOf(ball().with(&ColliderDesc::filter, {.groups = 2})), isNear({}));
  EXPECT_THAT(accelerationOf(ball().with(&BodyDesc::colliders, {})), isNear({0, 1}));
}

TEST_P(FieldReach, OnlyAwakeDynamicBodiesAreSampledInCreationOrder) {
  KEEL_NEEDS(Feature::Sleep);
  std::vector<std::pair<char, float>> asked;
  std::vector<ForceField> fields;
  for (const char name : {'x', 'a', 'b'}) {
    world->registerFieldLaw({&name, 1}, [&asked, name](const FieldSample& sample) {
      asked.emplace_back(name, sample.position.x);
      return Vec3{};
    });
    fields.push_back(addField({.law = CustomField{{name}}}));
    if (name == 'a') world->removeField(fields[0]);  // so that the next takes an earlier slot
  }
  const RigidBody late = add(ball({1, 0}).asleep());
  add(ball({3, 0}));
  add(ball({5, 0}).asleep());
  add(ball({7, 0}).with(&BodyDesc::enabled, false));
  add(ball({9, 0}).as(BodyType::KinematicVelocity).moving({1, 0}));
  add(fixed(round(0.5F), {0, 9}));
  late.wake();
  step();
  EXPECT_EQ(asked, (decltype(asked){{'a', 1}, {'b', 1}, {'a', 3}, {'b', 3}}));
  EXPECT_EQ(world->fields(), (std::vector<FieldId>{fields[1], fields[2]}));
}

TEST_P(FieldReach, AnEditOrARemovalActsFromTheNextStep) {
  FieldDesc desc{.name = "fan", .law = UniformField{{1, 0}}, .enabled = false, .userData = 7};
  const ForceField field = addField(desc);
  EXPECT_EQ(field.desc(), desc);
  EXPECT_THAT(accelerationOf(ball()), isNear({}));
  desc.enabled = true;
  desc.law = WindField{{0, 2}, 1};
  field.update(desc);
  EXPECT_EQ(world->field(field).desc(), desc);
  EXPECT_THAT(accelerationOf(ball()), isNear({0, 2}));
  EXPECT_TRUE(world->removeField(field));
  EXPECT_THAT(accelerationOf(ball()), isNear({}));

  EXPECT_FALSE(world->removeField(field) || field.valid());
  EXPECT_TRUE(refused(field.update(desc), ErrorCode::StaleHandle, {"update"}));
  EXPECT_EQ(field.desc(), FieldDesc{});
  EXPECT_TRUE(reported(ErrorCode::StaleHandle, {"desc"}));
}

TEST_P(FieldReach, ASleeperWakesHoweverItAndTheFieldComeTogether) {
  KEEL_NEEDS(Feature::Sleep);
  FieldDesc desc = waking(UniformField{{1, 0}});
  desc.volume = FieldVolume{round(5)};
  const ForceField field = addField(desc);
  const RigidBody carried = add(ball({20, 0}).asleep());
  const RigidBody reached = add(ball({40, 0}).asleep());
  step(2);
  const RigidBody added = add(ball().asleep());
  const RigidBody bare = add(ball({0, -2}).with(&BodyDesc::colliders, {}).asleep());
  carried.teleport({0, 2}, {}, Wake::No);
  step();
  EXPECT_FALSE(added.sleeping());
  EXPECT_FALSE(bare.sleeping());
  EXPECT_FALSE(carried.sleeping());
  EXPECT_TRUE(reached.sleeping());
  desc.volume->pose.position.x = 40;
  field.update(desc);
  step();
  EXPECT_FALSE(reached.sleeping());
}

TEST_P(FieldReach, ASleeperWakesOnlyWhenItWouldBePushed) {
  KEEL_NEEDS(Feature::Sleep);
  const RigidBody body = add(ball().asleep());
  world->registerFieldLaw("later",
                          [](const FieldSample& at) { return Vec3{at.time > 1 ? 1.0F : 0}; });
  addField(waking(DragField{1}));
  addField(waking(CustomField{"later"}));
  addField({.law = UniformField{{1, 0}}, .mask = 2, .wakesSleepers = true});
  addField({.law = UniformField{{1, 0}}, .wakesSleepers = true, .enabled = false});
  run(0.9F);
  EXPECT_TRUE(body.sleeping());
  run(0.2F);
  EXPECT_FALSE(body.sleeping());
}

// The gusts reach 1.5 times the weight of the light crate, and a sixtieth of the heavy one's.
TEST_P(FieldReach, ABodyThatGustsCanMoveDoesNotSleepInALullAndAHeavyOneDoes) {
  KEEL_NEEDS(Feature::Sleep, Need::Crates);
  for (const FieldLaw& law : {FieldLaw{TurbulenceField{.amplitude = 15, .frequency = 0.4F}},
                              FieldLaw{CustomField{"surf"}}}) {
    for (const float dt : {1.0F / 30, 1.0F / 240}) {
      open();
      world->registerFieldLaw("surf", [](const FieldSample& at) {
        return Vec3{15 * portable::sin(0.5F * static_cast<float>(at.time))};
      });
      add(ground(500));
      const RigidBody light = add(dynamic(box(0.5F, 0.1F), {0, 0.1F}));
      const RigidBody heavy = add(crate({-400, 0.5F}).with(&BodyDesc::mass, 90.0F));
      addField({.law = law});
      float lateTravel = 0;
      while (world->time() < 40) {
        step(1, dt);
        if (world->time() > 20) lateTravel += length(light.linearVelocity()) * dt;
      }
      EXPECT_GT(lateTravel, 0.1F) << dt;
      EXPECT_FALSE(light.sleeping()) << dt;
      EXPECT_TRUE(heavy.sleeping()) << dt;
    }
  }
}

TEST_P(FieldReach, ABodySleepsUnderASteadyLawOfTheGamesOwn) {
  KEEL_NEEDS(Feature::Sleep, Need::Crates);
  world->registerFieldLaw("planet", [](const FieldSample&) { return Vec3{0, -10}; });
  add(ground());
  const RigidBody body = add(crate({0, 1}));
  addField({.law = CustomField{"planet"}});
  run(3);
  EXPECT_TRUE(body.sleeping());
}

TEST_P(FieldLaws, BadFieldsAreRefusedByNameAndChangeNothing) {
  std::vector<std::pair<FieldDesc, const char*>> cases{
      {{.law = UniformField{{kNan, 0}}}, "law.value.x"},
      {{.law = DragField{-1}}, "law.coefficient"},
      {{.law = WindField{{0, kInfinity}, 1}}, "law.velocity.y"},
      {{.law = WindField{{}, kNan}}, "law.coefficient"},
      {{.law = RadialField{{1e30F, 0}, 1}}, "law.center.x"},
      {{.law = RadialField{{}, kInfinity}}, "law.strength"},
      {{.law = RadialField{{}, 1, 0.0F}}, "law.minDistance"},
      {{.law = VortexField{.axis = {}}}, "law.axis"},
      {{.law = TurbulenceField{-1}}, "law.amplitude"},
      {{.law = TurbulenceField{1, 0.0F}}, "law.wavelength"},
      {{.law = TurbulenceField{.frequency = kNan}}, "law.frequency"},
      {{.law = CustomField{"{unknown}"}}, "{unknown}"},
      {{.effect = static_cast<FieldEffect>(9)}, "effect"},
      {{.volume = FieldVolume{}}, "volume.shape"},
      {{.volume = FieldVolume{round(-1)}}, "volume.shape.radius"},
      {{.volume = FieldVolume{Capsule{1, 1}}}, "Capsule"},
      {{.volume = FieldVolume{round(1), {{kNan, 0}}}}, "volume.pose.position.x"},
      {{.volume = FieldVolume{round(1), {}, -1}}, "volume.falloff"},
  };
  if (planar()) {
    cases.insert(cases.end(), {{{.law = UniformField{{0, 0, 1}}}, "law.value.z"},
                               {{.law = VortexField{.axis = {0, 1, 0}}}, "law.axis"},
                               {{.volume = FieldVolume{Sphere{1}}}, "Sphere"}});
  }
  const ForceField field = addField({});
  for (auto [desc, words] : cases) {
    desc.name = "fan";
    EXPECT_TRUE(invalid(world->addField(desc), {"addField \"fan\"", words}));
    EXPECT_TRUE(invalid(field.update(desc), {"update", words}));
  }
  EXPECT_EQ(field.desc(), FieldDesc{});
  EXPECT_EQ(world->fields().size(), 1U);
  EXPECT_TRUE(
      invalid(world->registerFieldLaw("", [](const FieldSample&) { return Vec3{}; }), {"name"}));
  EXPECT_TRUE(invalid(world->registerFieldLaw("wind", {}), {"wind", "law"}));
}

TEST_P(FieldLaws, TheStrongestAcceptedFieldsLeaveEveryBodyFinite) {
  const RigidBody mote = add(ball().with(&BodyDesc::mass, 1e-12F));
  const RigidBody moon = add(ball({0, 9}).with(&BodyDesc::mass, 1e15F));
  for (const FieldLaw& law : std::initializer_list<FieldLaw>{
           UniformField{{1e18F, 1e18F}}, WindField{{1e6F, 0}, 1e18F}, TurbulenceField{1e18F, 1e-6F},
           RadialField{{1e-6F, 9}, 1e18F, 1e-6F}}) {
    addField({.law = law});
    addField({.law = law, .effect = FieldEffect::Acceleration});
  }
  step(3);
  for (const RigidBody body : {mote, moon}) {
    EXPECT_TRUE(body.enabled() && std::isfinite(length(body.position())));
  }
  std::erase_if(diagnostics, [](const Report& r) { return r.severity == Severity::Warning; });
}

}  // namespace
}  // namespace keel::conformance
