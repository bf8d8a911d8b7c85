// A character as a body of its world: the step, events, filters, edits, units and bad input.
#include "conformance/character_fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(Characters, CharacterTest);

TEST_P(Characters, ADescriptionReadsBackAsAuthored) {
  const CharacterDesc desc{.name = "hero",
                           .position = {1, 2},
                           .height = 1.5F,
                           .slopeLimit = 0.5F,
                           .groundSnap = 0.2F,
                           .ridePlatforms = false,
                           .filter = {2, 5},
                           .userData = 9};
  const RigidBody floor = add(ground());
  const Character hero = spawn(desc);
  const Character other = spawn();
  EXPECT_EQ(hero.desc(), desc);
  EXPECT_EQ(hero.body().type(), BodyType::KinematicPosition);
  EXPECT_THAT(world->characters(), testing::ElementsAre(hero.id(), other.id()));
  EXPECT_FALSE(world->character(floor).valid());

  const std::uint64_t hash = world->stateHash();
  hero.update(hero.desc());
  hero.body().update(hero.body().desc());
  colliderOf(hero.body()).update(colliderOf(hero.body()).desc());
  hero.teleport(hero.position());
  EXPECT_EQ(world->stateHash(), hash);

  world->removeBody(hero);
  EXPECT_THAT(world->characters(), testing::ElementsAre(other.id()));
}

TEST_P(Characters, ChangingItsWeightOnASleeperWakesThat) {
  KEEL_NEEDS(Feature::Sleep);
  for (int edit = 0; edit < 4; ++edit) {
    open();
    add(ground());
    const RigidBody pallet = add(crate({0, 0.5F}).with(&BodyDesc::mass, 200.0F));
    const Character hero = stand({0, 1.1F}, {.skinWidth = 0.1F});
    runUntilAsleep(pallet);
    CharacterDesc heavier = hero.desc();
    heavier.mass = 800.0F;
    if (edit == 0) hero.update(heavier);
    if (edit == 1) hero.teleport({9, 0.2F});
    if (edit == 2) hero.body().setEnabled(false);
    if (edit == 3) world->removeBody(hero);
    step();
    EXPECT_FALSE(pallet.sleeping()) << edit;
  }
}

TEST_P(Characters, AJointThatLetsItThroughABodyChangesTheGeometryRevision) {
  KEEL_NEEDS(JointType::Rope);
  const Character hero = spawn();
  const RigidBody load = add(crate({2, 0}));
  const std::uint64_t apart = world->geometryRevision();
  const Joint rope = join({.bodyA = hero, .bodyB = load, .kind = RopeJoint{3}, .collide = false});
  const std::uint64_t joined = world->geometryRevision();
  world->removeJoint(rope);
  EXPECT_GT(joined, apart);
  EXPECT_GT(world->geometryRevision(), joined);
}

TEST_P(Characters, TheStepDrivesItFromWhereTheTickBeganToWhereItEnded) {
  const Character hero = spawn();
  tick(hero, {60, 0});
  const std::uint64_t revision = world->geometryRevision();
  move(hero, {60, 0});
  EXPECT_EQ(move(hero, {0, 120}).geometryRevision, revision);
  const Vec3 end = hero.position();
  EXPECT_THAT(end, isNear({2, 2}));
  std::vector<OverlapHit> found;
  world->overlapShape(round(0.1F), {{2, 3}}, found);
  EXPECT_EQ(found.size(), 1U) << "queries see it at once";
  EXPECT_THAT(hero.body().interpolatedPose(0.5F).position, isNear({0.5F, 0}));

  step();
  ASSERT_EQ(world->movedBodies().size(), 1U);
  EXPECT_THAT(world->movedBodies()[0].previous.position, isNear({1, 0}));
  EXPECT_EQ(world->movedBodies()[0].current.position, end);
  EXPECT_THAT(hero.body().interpolatedPose(0.5F).position, isNear({1.5F, 1}));
  EXPECT_THAT(hero.body().linearVelocity(), isNear({60, 120}));
  EXPECT_EQ(world->geometryRevision(), revision);

  step(2);
  EXPECT_EQ(hero.position(), end);
  EXPECT_TRUE(world->movedBodies().empty());
}

TEST_P(Characters, ATeleportPushesNothingInItsTick) {
  open(kWeightless);
  const RigidBody passed = add(crate({3, 1}));
  const RigidBody met = add(crate({7, 1}));
  const Character hero = spawn();
  move(hero, {6, 0});
  hero.body().teleport({6, 0});
  EXPECT_EQ(tick(hero, {30, 0}).hits.size(), 1U);
  EXPECT_EQ(passed.linearVelocity(), Vec3{});
  EXPECT_EQ(met.linearVelocity(), Vec3{});
  EXPECT_EQ(hero.body().linearVelocity(), Vec3{});
  EXPECT_EQ(hero.body().interpolatedPose(0).position, hero.position());
}

TEST_P(Characters, ATeleportTakesItOffItsGround) {
  add(ground());
  const Character hero = stand();
  hero.teleport({0, 0.08F});
  EXPECT_FALSE(hero.grounded());
  EXPECT_EQ(tick(hero, {}).position, (Vec3{0, 0.08F})) << "it does not snap";
}

TEST_P(Characters, SensorsSeeItAndDoNotBlockIt) {
  add(ground());
  add(zone({2, 1}, 0.2F));
  add(zone({8, 1}, 0.2F));
  const Character hero = stand();
  EXPECT_NEAR(walk(hero, {4, 0}, 60).back().position.x, 4, kPlace);
  EXPECT_EQ(log.enters.size(), 1U);
  EXPECT_EQ(log.exits.size(), 1U);
  tick(hero, {480, 0});
  EXPECT_EQ(log.enters.size(), 2U) << "a dash is seen";
  hero.teleport({});
  step();
  EXPECT_EQ(log.enters.size(), 2U) << "a teleport is not";
}

TEST_P(Characters, FiltersAndIgnoredPairsLetItThrough) {
  add(wall(1, 0.1F).with(&ColliderDesc::filter, {.groups = 2}));
  add(wall(2, 0.1F).with(&ColliderDesc::filter, {.mask = 1}));
  const RigidBody ignored = add(wall(3, 0.1F));
  add(wall(4, 0.1F).with(&BodyDesc::enabled, false));
  add(wall(5, 0.1F));
  const Character hero = spawn({.filter = {.groups = 4, .mask = 1}});
  hero.body().ignore(ignored);
  EXPECT_NEAR(tick(hero, {600, 0}).position.x, 5 - kRadius - kSkin, kPlace);
}

TEST_P(Characters, ItCrouchesAndStandsUpOnlyWithHeadroom) {
  add(ground());
  add(block({1, 1.2F}, {3, 2}));
  const Character hero = stand();
  const CharacterDesc standing = hero.desc();
  CharacterDesc crouching = standing;
  crouching.height = 1;
  hero.update(crouching);
  EXPECT_TRUE(hero.grounded());
  walk(hero, {2, 0}, 60);

  const std::uint64_t hash = world->stateHash();
  EXPECT_TRUE(refused(hero.update(standing), ErrorCode::InvalidState, {"must fit"}));
  EXPECT_EQ(world->stateHash(), hash);
  walk(hero, {2, 0}, 60);
  EXPECT_TRUE(hero.update(standing));
  EXPECT_THAT(hero.position(), isNear({4, kSkin}, kPlace));
  EXPECT_GT(walk(hero, {-2, 0}, 60).back().position.x, 3) << "it is tall again";
}

TEST_P(Characters, EditsThatWouldStopItBeingOneAreRefused) {
  const Character hero = spawn({.name = "hero"});
  const RigidBody body = hero.body();
  const Collider collider = colliderOf(body);
  const std::uint64_t hash = world->stateHash();
  const auto isRefused = [&](const auto& result) {
    return refused(result, ErrorCode::InvalidState, {"\"hero\"", "is a character"});
  };
  BodyDesc turned = body.desc();
  turned.rotation = Quat::fromAngle(1);
  EXPECT_TRUE(isRefused(body.update(turned)));
  EXPECT_TRUE(isRefused(body.teleport({}, turned.rotation)));
  EXPECT_TRUE(isRefused(body.setControlMode(BodyType::Dynamic)));
  EXPECT_TRUE(isRefused(body.setKinematicTarget({{1, 0}})));
  EXPECT_TRUE(isRefused(collider.setShape(round(1))));
  EXPECT_TRUE(isRefused(collider.setSensor(true)));
  EXPECT_FALSE(world->removeCollider(collider));
  EXPECT_TRUE(reported(ErrorCode::InvalidState, {"is a character"}));
  EXPECT_EQ(world->stateHash(), hash);
}

TEST_P(Characters, ADisabledOneDoesNotMove) {
  add(ground());
  const Character hero = stand();
  const Vec3 end = move(hero, {6, 0}).position;
  hero.body().setEnabled(false);
  EXPECT_TRUE(refused(hero.moveAndSlide({1, 0}, kDt), ErrorCode::InvalidState, {"enabled"}));
  step();
  EXPECT_EQ(hero.position(), end);
  hero.body().setEnabled(true);
  EXPECT_TRUE(tick(hero, {0, -1}).grounded);
}

TEST_P(Characters, BadInputIsRefusedByNameAndChangesNothing) {
  const RigidBody floor = add(ground());
  const Character hero = stand();
  const std::uint64_t hash = world->stateHash();
  const std::vector<std::pair<const char*, CharacterDesc>> descs{
      {"radius", {.radius = -1}},
      {"height", {.height = kNan}},
      {"twice the radius", {.height = 0.5F}},
      {"omitted", {.radius = 1, .shape = round(1)}},
      {"shape", {.shape = Shape{}}},
      {"interior", {.shape = sheet({{0, 0}, {1, 0}}).colliders[0].shape}},
      {"slopeLimit", {.slopeLimit = 45}},
      {"stepHeight", {.stepHeight = -1}},
      {"skinWidth", {.skinWidth = 0}},
      {"groundSnap", {.groundSnap = kInfinity}},
      {"mass", {.mass = -1}},
      {"maxPushForce", {.maxPushForce = kNan}}};
  for (const auto& [words, desc] : descs) {
    EXPECT_TRUE(invalid(world->addCharacter(desc), {"addCharacter", words}));
    EXPECT_TRUE(invalid(hero.update(desc), {words}));
  }
  EXPECT_TRUE(invalid(world->addCharacter({.position = {kNan, 0}}), {"position.x"}));
  EXPECT_TRUE(invalid(hero.teleport({0, kInfinity}), {"position.y"}));
  EXPECT_TRUE(invalid(hero.moveAndSlide({kNan, 0}, kDt), {"velocity.x"}));
  EXPECT_TRUE(invalid(hero.moveAndSlide({}, 0), {"dt"}));
  EXPECT_TRUE(invalid(hero.moveAndSlide({1e6F, 0}, 60), {"end of the move"}));
  if (planar()) {
    EXPECT_TRUE(invalid(hero.moveAndSlide({0, 0, 1}, kDt), {"velocity"}));
  }

  const Character impostor = world->character(floor);
  EXPECT_TRUE(refused(impostor.teleport({}), ErrorCode::StaleHandle, {"not a character"}));
  EXPECT_TRUE(refused(impostor.moveAndSlide({}, kDt), ErrorCode::StaleHandle));
  EXPECT_EQ(impostor.position(), Vec3{});
  EXPECT_TRUE(reported(ErrorCode::StaleHandle));
  EXPECT_EQ(world->stateHash(), hash);

  move(hero, {1, 0});
  world->removeBody(hero);
  step();
  EXPECT_TRUE(refused(hero.update({}), ErrorCode::StaleHandle));
}

TEST_P(Characters, ShiftingTheOriginBetweenMovesChangesNothingElse) {
  const RigidBody platform = add(ground(3).as(BodyType::KinematicVelocity));
  const Character hero = stand();
  platform.setLinearVelocity({6, 0});
  move(hero, {6, -1});
  world->shiftOrigin({100, 50});
  EXPECT_TRUE(tick(hero, {6, -1}).grounded);
  EXPECT_THAT(hero.body().linearVelocity(), isNear({18, 0}, 0.1F));  // rounding, over a tick
  EXPECT_THAT(tick(hero, {0, -1}).position, isNear({0.4F - 100, kSkin - 50}, kPlace));
}

TEST_P(Characters, UnitsChangeNothingButTheNumbers) {
  const auto play = [&](float perMeter, float perKilogram) {
    open({.units = {.metersPerLength = 1 / perMeter, .kilogramsPerMass = 1 / perKilogram}});
    add(block(Vec3{-5, -1} * perMeter, Vec3{20, 0} * perMeter));
    add(block(Vec3{1, 0} * perMeter, Vec3{20, 0.25F} * perMeter));
    add(dynamic(box(perMeter / 2, perMeter / 2), Vec3{3, 0.75F} * perMeter)
            .with(&BodyDesc::mass, 30 * perKilogram));
    const Character hero = spawn({.maxPushForce = 300 * perMeter * perKilogram});
    for (int count = 0; count < 90; ++count) tick(hero, Vec3{3, -1} * perMeter);
    EXPECT_NEAR(hero.ground().value().point.y / perMeter, 0.25F, kRounding);
    return hero.position() / perMeter;
  };
  const Vec3 inMeters = play(1, 1);
  EXPECT_GT(inMeters.x, 3);
  EXPECT_THAT(play(32, 1000), isNear(inMeters, 0.02F));  // the two solves round differently
}

}  // namespace
}  // namespace keel::conformance
