// The EnTT binding: components become objects, and the world moves their entities.
#include "ecs/binding_fixture.hpp"
#include "support/allocation_counter.hpp"

namespace keel::conformance {
namespace {

using testing::ElementsAre;

KEEL_SUITE_ON(Ecs, BindingTest);

TEST_P(Ecs, ABodyIsBuiltAtItsTransformWhenFirstSeen) {
  binding.reset();
  const entity early = spawn(ball({1, 2}));
  binding.emplace(registry, *world);
  const entity bare = registry.create();
  registry.emplace<ecs::Body>(bare, ball({7, 0}));
  registry.destroy(spawn(ball()));
  EXPECT_EQ(world->bodyCount(), 0U);

  binding->sync();
  EXPECT_EQ(binding->body(early).position(), (Vec3{1, 2}));
  EXPECT_EQ(binding->body(bare).position(), (Vec3{7, 0}));
  tick(2);
  EXPECT_EQ(world->bodyCount(), 2U);
  EXPECT_EQ(at(early), binding->body(early).position());
  EXPECT_FALSE(registry.all_of<Place>(bare));
}

TEST_P(Ecs, OnlyMovedBodiesWriteTransforms) {
  struct Writes {
    void note(entt::registry& /*registry*/, entity written) { entities.push_back(written); }
    std::vector<entity> entities;
  } writes;
  spawn(ground());
  spawn(ball({5, 5}).asleep());
  const entity falling = spawn(ball({0, 5}));
  registry.get<Place>(falling).size = 3;
  const entt::scoped_connection watching =
      registry.on_update<Place>().connect<&Writes::note>(writes);
  tick(2);
  EXPECT_THAT(writes.entities, ElementsAre(falling, falling));
  EXPECT_EQ(registry.get<Place>(falling).size, 3);
  EXPECT_EQ(binding->interpolatedPose(falling, 0.5F),
            binding->body(falling).interpolatedPose(0.5F));
}

TEST_P(Ecs, APatchEditsInPlaceAndLeavesTheMotionAlone) {
  const entity stone = spawn(ball());
  tick(10);
  const RigidBody body = binding->body(stone);
  const BodyDesc before = body.desc();
  const ColliderId first = body.colliders()[0];
  edit(stone, ball({}, 2).with(&BodyDesc::mass, 9.0F).plus({round(1)}).frictionless());
  binding->sync();
  EXPECT_EQ(binding->body(stone), body);
  EXPECT_EQ(body.mass(), 9);
  EXPECT_EQ(body.position(), before.position);
  EXPECT_EQ(body.linearVelocity(), before.linearVelocity);
  EXPECT_EQ(body.colliders().size(), 2U);
  EXPECT_EQ(world->collider(first).desc().shape, round(2));

  edit(stone, ball());
  binding->sync();
  EXPECT_EQ(body.colliders().size(), 1U);
  const std::uint64_t revision = world->geometryRevision();
  edit(stone, ball().with(&BodyDesc::linearDamping, 1).frictionless());
  binding->sync();
  EXPECT_EQ(world->geometryRevision(), revision);
}

TEST_P(Ecs, OnePatchMayTurnABodyIntoTerrainAndBack) {
  const Shape terrain = planar()
                            ? Shape(Polyline{{{-1, 0}, {1, 0}}})
                            : Shape(TriangleMesh{{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}, {0, 1, 2}});
  KEEL_NEEDS(terrain.type());
  const entity stone = spawn(ball());
  for (const BodyDesc& desc : {ball(), fixed(terrain), ball()}) {
    edit(stone, desc);
    EXPECT_TRUE(binding->sync());
    EXPECT_EQ(binding->body(stone).type(), desc.type);
  }
  EXPECT_EQ(serialOf(binding->body(stone).id()), 1U);
}

TEST_P(Ecs, APatchedTransformDrivesAKinematicBodyAndTeleportsAnyOther) {
  const entity ram = spawn(ball().as(BodyType::KinematicPosition));
  const entity post = spawn(fixed(round(1), {0, 5}));
  tick();
  move(ram, {1, 0});
  move(post, {1, 5});
  binding->sync();
  EXPECT_EQ(binding->body(ram).position(), Vec3{});
  EXPECT_EQ(binding->body(post).position(), (Vec3{1, 5}));
  tick();
  EXPECT_EQ(binding->body(ram).position(), (Vec3{1, 0}));

  binding->body(post).teleport({2, 5});
  registry.patch<Place>(post, [](Place& place) { place.size = 2; });
  tick();
  EXPECT_EQ(at(post), (Vec3{2, 5}));
}

TEST_P(Ecs, ARefusedComponentIsReportedOnceAndTriedAgainWhenPatched) {
  const entity bad = spawn(ball({}, -1));
  const entity good = spawn(ball());
  EXPECT_TRUE(invalid(binding->sync(), {"radius"}));
  tick(2);
  EXPECT_TRUE(binding->body(good).valid());
  edit(bad, ball());
  EXPECT_TRUE(binding->sync());
  EXPECT_TRUE(binding->body(bad).valid());

  registry.emplace<ecs::Character>(good);
  EXPECT_TRUE(refused(binding->sync(), ErrorCode::InvalidState, {"a Body and a Character"}));
}

TEST_P(Ecs, ARefusedPatchChangesNothing) {
  const ColliderDesc small = ball({}, 0.2F).colliders[0];
  const ColliderDesc bad = ball({}, -1).colliders[0];
  for (const BodyType from : {BodyType::Static, BodyType::Dynamic}) {
    for (const BodyType to : {BodyType::Static, BodyType::Dynamic}) {
      BodyDesc desc = ball();
      desc.type = from;
      const entity thing = spawn(desc);
      ASSERT_TRUE(binding->sync());
      const std::uint64_t before = world->stateHash();

      desc.type = to;
      desc.gravityScale = 2;
      desc.colliders = {small, bad};
      edit(thing, desc);
      EXPECT_TRUE(invalid(binding->sync(), {"colliders[1]", "radius"}));
      desc.colliders = {small, small};
      desc.linearDamping = -1;
      edit(thing, desc);
      EXPECT_TRUE(invalid(binding->sync(), {"linearDamping"}));
      EXPECT_EQ(world->stateHash(), before);

      desc.linearDamping = 1;
      edit(thing, desc);
      EXPECT_TRUE(binding->sync());
      EXPECT_EQ(binding->body(thing).type(), to);
      EXPECT_EQ(binding->body(thing).desc().colliders, desc.colliders);
    }
  }
}

TEST_P(Ecs, DestroyingAnEntityOrItsComponentRemovesItsObjects) {
  KEEL_NEEDS(JointType::Fixed);
  const entity a = spawn(ball());
  const entity b = spawn(ball({2, 0}));
  const entity weld = tie(a, b);
  const entity pin = tie(b, kNone);
  tick();
  const RigidBody old = binding->body(b);
  registry.destroy(pin);
  registry.erase<ecs::Body>(b);
  registry.emplace<ecs::Body>(b, ball());
  tick();
  EXPECT_FALSE(old.valid());
  EXPECT_EQ(binding->joint(weld).desc().bodyB, binding->body(b).id());
  EXPECT_EQ(world->jointCount(), 1U);

  registry.destroy(a);
  const entity recycled = spawn(ball({9, 0}));
  tick();
  EXPECT_EQ(world->bodyCount(), 2U);
  EXPECT_EQ(world->jointCount(), 0U);
  EXPECT_TRUE(binding->body(recycled).valid() && !binding->body(a).valid());
}

TEST_P(Ecs, AJointWaitsForBothBodiesAndIsPatchedWhereItIs) {
  KEEL_NEEDS(JointType::Hinge);
  const entity a = registry.create();
  const entity b = registry.create();
  const entity hinge = tie(a, b, {.kind = HingeJoint{}, .anchor = Vec3{}});
  tick();
  registry.emplace<ecs::Body>(a, fixed(round(0.1F)));
  tick();
  EXPECT_EQ(world->jointCount(), 0U);
  registry.emplace<ecs::Body>(b, ball({2, 0}));
  tick(20);
  const Joint built = binding->joint(hinge);
  const JointDesc before = built.desc();

  registry.patch<ecs::Joint>(hinge, [](ecs::Joint& joint) {
    joint.desc.kind = HingeJoint{.limits = Limits{-2, 2}};
  });
  tick();
  EXPECT_EQ(built.desc().frames, before.frames);
  EXPECT_TRUE(built.desc().kind.as<HingeJoint>()->limits);
}

TEST_P(Ecs, ABrokenJointsEntityGoesOneStepLater) {
  KEEL_NEEDS(JointType::Fixed, Feature::JointReactions);
  const entity weld = tie(spawn(ball()), kNone, {.breakForce = 1});
  const entity both = spawn(ball({5, 0}));
  registry.emplace<ecs::Joint>(both, both, kNone, JointDesc{.breakForce = 1});
  tick();
  EXPECT_EQ(ecs::entityOf(world->events<JointBreak>()[0].userData), weld);
  EXPECT_TRUE(registry.get<ecs::Joint>(weld).broken);
  tick();
  EXPECT_FALSE(registry.valid(weld));
  EXPECT_TRUE(binding->body(both).valid() && !registry.all_of<ecs::Joint>(both));
  EXPECT_EQ(world->jointCount(), 0U);
}

TEST_P(Ecs, AFallenBodysEntityGoesOneStepLaterUnlessItIsLiftedBack) {
  reopen({.destroyBelowHeight = -1.0F});
  const entity lost = spawn(ball({0, -2}));
  const entity saved = spawn(ball({5, -2}));
  const Subscription rescue = world->on<FellOutOfWorld>([&](const FellOutOfWorld& event) {
    if (ecs::entityOf(event.userData) == saved) move(saved, {5, 9});
  });
  tick();
  EXPECT_TRUE(registry.valid(lost));
  tick();
  EXPECT_FALSE(registry.valid(lost));
  EXPECT_THAT(at(saved), isNear({5, 9}, slop()));
}

TEST_P(Ecs, EventsNameEntitiesEvenEntityZeroAndTheDestroyed) {
  const entity stone = spawn(ball({0, 0.6F}));
  ASSERT_EQ(stone, entity{0});
  add(ground());  // its user data is 0 as well
  std::vector<entity> named;
  const Subscription hit = binding->on<CollisionStart>([&](const CollisionStart& event) {
    named = {ecs::entityOf(event.a), ecs::entityOf(event.b)};
    EXPECT_EQ(at(stone), binding->body(stone).position());
    registry.destroy(stone);
  });
  const Subscription parted = world->on<CollisionEnd>(
      [&](const CollisionEnd& event) { named.push_back(ecs::entityOf(event.b)); });
  tick(30);
  EXPECT_THAT(named, ElementsAre(kNone, stone, stone));
}

TEST_P(Ecs, ADestroyedBindingIsDeafAndTheNextTakesOver) {
  const entity stone = spawn(ball());
  const entity gone = spawn(ball({5, 0}));
  tick();
  const RigidBody body = binding->body(stone);
  binding.reset();
  EXPECT_TRUE(registry.on_update<Place>().empty() && registry.on_construct<Place>().empty());
  EXPECT_TRUE(registry.on_destroy<ecs::Body>().empty() && registry.on_update<ecs::Joint>().empty());
  registry.destroy(gone);

  binding.emplace(registry, *world);
  tick();
  EXPECT_EQ(binding->body(stone), body);
  EXPECT_EQ(world->bodyCount(), 1U);
}

TEST_P(Ecs, A2DWorldLiesInItsPlaneAndEntitiesKeepTheirLayer) {
  KEEL_NEEDS(Dimension::Two);
  reopen({.gravity = kNoGravity, .plane = {.origin = {0, 10, 0}, .normal = {0, 1, 0}}});
  const entity puck = spawn(ball({1, 10.5F, -2}).moving({0, 60}));
  tick();
  EXPECT_THAT(binding->body(puck).position(), isNear({1, 3}));
  EXPECT_THAT(at(puck), isNear({1, 10.5F, -3}));
}

TEST_P(Ecs, EveryMoverOfACrowdIsFedAndPublished) {
  reopen(kWeightless);
  world->addBody(ball({-5, 0}).moving({0, 60}));  // no entity's
  std::vector<std::pair<entity, entity>> pairs;
  for (int column = 0; column < 150; ++column) {
    const auto x = static_cast<float>(2 * column);
    const entity ram = spawn(ball({x, 0}).as(BodyType::KinematicPosition));
    pairs.emplace_back(ram, spawn(ball({x, 5}).moving({0, 60})));
  }
  binding->sync();
  for (const auto& [ram, stone] : pairs) move(ram, at(ram) + Vec3{0, 1});
  tick();
  for (const auto& [ram, stone] : pairs) {
    EXPECT_THAT(binding->body(ram).position(), isNear({at(ram).x, 1}));
    EXPECT_THAT(at(stone), isNear({at(ram).x, 6}));
  }
}

TEST_P(Ecs, ASteadyStepAllocatesNothing) {
  spawn(ball({5, 0}));
  const entity ram = spawn(ball().as(BodyType::KinematicPosition));
  const auto frame = [&] {
    move(ram, at(ram) + Vec3{0, 0.01F});
    tick();
  };
  for (int count = 0; count < 5; ++count) frame();
  EXPECT_EQ(allocationsIn(frame), 0U);
}

TEST_P(Ecs, ACharacterWalksKeepsItsFacingAndIsEditedInPlace) {
  KEEL_NEEDS(QueryType::ShapeCast, QueryType::Overlap, ShapeType::Capsule);
  spawn(ground());
  const entity hero = registry.create();
  registry.emplace<Place>(hero, Vec3{0, 0.01F});
  registry.emplace<ecs::Character>(hero);
  binding->sync();
  const Character walker = binding->character(hero);
  const Quat facing = Quat::fromAxisAngle({0, 1, 0}, 1);
  walker.moveAndSlide({60, 0}, kDt);
  registry.patch<Place>(hero, [facing](Place& place) { place.facing = facing; });
  tick();
  EXPECT_THAT(at(hero), isNear({1, 0}, slop()));
  EXPECT_EQ(registry.get<Place>(hero).facing, facing);

  registry.patch<ecs::Character>(hero, [](ecs::Character& own) { own.desc.height = 1.0F; });
  move(hero, {5, 1});
  tick();
  EXPECT_EQ(walker.desc().height, 1.0F);
  EXPECT_EQ(walker.position(), (Vec3{5, 1}));

  const Saved saved = save();
  registry.destroy(hero);
  tick();
  EXPECT_FALSE(walker.valid());
  restore(saved, Entities::FollowWorld);
  EXPECT_EQ(registry.get<ecs::Character>(hero).desc.height, 1.0F);
  EXPECT_EQ(binding->character(hero), walker);
}

}  // namespace
}  // namespace keel::conformance
