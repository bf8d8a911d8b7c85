// The EnTT binding across restores, whether the entities follow the world or are rolled back too.
#include "ecs/binding_fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(EcsRestore, BindingTest);

TEST_P(EcsRestore, EntitiesCanFollowARestoredWorld) {
  KEEL_NEEDS(JointType::Fixed);
  const entity kept = spawn(ball());
  const entity destroyed = spawn(ball({2, 0}));
  const entity stripped = spawn(ball({4, 0}));
  const entity doomed = spawn(ball({6, 0}));
  const entity weld = tie(kept, destroyed);
  const Saved saved = save();

  const entity late = spawn(ball({8, 0}));
  const entity lateWeld = tie(kept, late);
  registry.destroy(destroyed);
  registry.destroy(weld);
  registry.erase<ecs::Body>(stripped);
  tick(10);
  registry.destroy(doomed);  // none of these three is synced
  edit(kept, ball({}, 3));
  move(kept, {9, 9});
  restore(saved, Entities::FollowWorld);

  EXPECT_FALSE(registry.valid(late) || registry.valid(lateWeld));
  for (const entity each : {kept, destroyed, stripped, doomed}) {
    EXPECT_EQ(at(each), (Vec3{2.0F * static_cast<float>(each), 0}));
    EXPECT_EQ(registry.get<ecs::Body>(each).desc.colliders[0].shape, round(0.5F));
  }
  EXPECT_EQ(registry.get<ecs::Joint>(weld).entityB, destroyed);
  EXPECT_TRUE(binding->joint(weld).valid());
}

TEST_P(EcsRestore, ARevivedBodyWhoseIdentifierIsTakenGetsAnotherForGood) {
  KEEL_NEEDS(JointType::Fixed);
  const entity old = spawn(ball({3, 0}));
  const entity pin = tie(old, kNone);
  const Saved saved = save();
  const RigidBody body = binding->body(old);
  registry.destroy(old);
  const entity squatter = registry.create();
  tick();

  restore(saved, Entities::FollowWorld);
  const entity renamed = ecs::entityOf(body.userData());
  EXPECT_TRUE(registry.valid(squatter) && registry.orphan(squatter));
  EXPECT_EQ(registry.get<ecs::Joint>(pin).entityA, renamed);
  tick(5);
  restore(saved, Entities::FollowWorld);
  EXPECT_EQ(binding->body(renamed), body);
  EXPECT_EQ(at(renamed), (Vec3{3, 0}));
}

TEST_P(EcsRestore, ARolledBackRegistryGetsNoSecondBodyAndReplaysExactly) {
  KEEL_NEEDS(JointType::Fixed, Feature::JointReactions, Feature::ExactRestore);
  reopen({.destroyBelowHeight = -3.0F});
  spawn(ground(5));
  const entity stone = spawn(ball({0, 0.6F}));
  const entity victim = spawn(ball({2, 1}));
  const entity fallen = spawn(ball({9, -2.95F}));
  const entity weld = tie(spawn(ball({-2, 3})), kNone, {.breakForce = 20});
  tie(stone, victim);
  const auto play = [&](std::size_t frame) {
    if (frame == 2) registry.emplace<ecs::Body>(registry.create(entity{50}), ball({4, 4}));
    if (frame == 3) registry.patch<ecs::Joint>(weld, [](auto& own) { own.desc.breakForce = 1; });
    if (frame == 5) edit(stone, ball({}, 0.55F));
    if (frame == 8) registry.destroy(victim);
    tick();
    return save();
  };
  std::vector<Saved> frames{save()};
  for (std::size_t frame = 1; frame < 12; ++frame) frames.push_back(play(frame));
  ASSERT_FALSE(registry.valid(weld) || registry.valid(fallen));

  for (std::size_t from = 0; from < frames.size(); ++from) {
    restore(frames[from], Entities::RolledBack);
    for (std::size_t frame = from + 1; frame < frames.size(); ++frame) {
      const Saved again = play(frame);
      EXPECT_EQ(again.hash, frames[frame].hash) << from << " to " << frame;
      EXPECT_EQ(again.entries.size(), frames[frame].entries.size()) << from << " to " << frame;
    }
  }
}

TEST_P(EcsRestore, TheRegistryMayBeRolledBackFirstAndSaysWhatExists) {
  const entity first = spawn(ball());
  const entity second = spawn(ball({2, 0}));
  Saved saved = save();
  const RigidBody body = binding->body(first);
  std::erase_if(saved.entries, [second](const Saved::Entry& entry) { return entry.id == second; });
  const entity late = spawn(ball({4, 0}));
  tick();
  saved.entries.push_back({late, Place{{4, 0}}, ecs::Body{ball()}});

  rollBackRegistry(saved);
  binding->followRestore(restoreWorld(saved), Entities::RolledBack);
  binding->sync();
  EXPECT_EQ(binding->body(first), body);
  EXPECT_EQ(binding->body(late).position(), (Vec3{4, 0}));
  EXPECT_FALSE(registry.valid(second));
  EXPECT_EQ(world->bodyCount(), 2U);
}

TEST_P(EcsRestore, AnIdThatAnotherTimelineGaveToAnotherEntityGoesBack) {
  const Saved start = save();
  const entity first = registry.create(entity{5});
  registry.emplace<ecs::Body>(first, ball());
  const Saved branch = save();
  for (const Entities entities : {Entities::RolledBack, Entities::FollowWorld}) {
    restore(start, entities);
    const entity other = registry.create(entity{6});
    registry.emplace<ecs::Body>(other, ball({3, 0}));
    tick();
    restore(branch, entities);
    EXPECT_TRUE(binding->body(first).valid() && !registry.valid(other));
  }
}

TEST_P(EcsRestore, TransformsAndJointsFollowAShiftOfTheOriginAndARestoreAcrossIt) {
  KEEL_NEEDS(JointType::Hinge);
  const entity post = spawn(fixed(round(1), {100, 5}));
  const entity bob = spawn(ball({100, 0}));
  const entity hinge = tie(bob, kNone, {.kind = HingeJoint{}, .anchor = Vec3{100, 1}});
  const Saved saved = save();
  for (const Entities entities : {Entities::FollowWorld, Entities::RolledBack}) {
    const entity unbuilt = spawn(fixed(round(1), {100, 9}));
    world->shiftOrigin({100, 0});
    if (entities == Entities::FollowWorld) {
      EXPECT_EQ(binding->followOrigin(), (Vec3{100, 0}));
    }
    registry.patch<ecs::Joint>(hinge);
    tick(10);
    EXPECT_EQ(at(post), (Vec3{0, 5}));
    EXPECT_THAT(at(bob), isNear({}, slop()));
    EXPECT_EQ(binding->body(unbuilt).position(), (Vec3{0, 9}));

    restore(saved, entities);
    EXPECT_EQ(at(post), (Vec3{100, 5}));
    EXPECT_EQ(registry.get<ecs::Joint>(hinge).desc.frames->onB.position, (Vec3{100, 1}));
  }
}

}  // namespace
}  // namespace keel::conformance
