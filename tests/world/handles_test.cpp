// What a handle does once its world is gone, and in a world that is not its own.
#include "conformance/fixture.hpp"
#include "keel/terrain.hpp"

namespace keel::conformance {
namespace {

static_assert(sizeof(RigidBody) == 16 && std::is_trivially_copyable_v<RigidBody>);

class HandleTest : public WorldTest {
 protected:
  // One of each kind. Every world that is given these calls issues the same ids.
  struct Objects {
    explicit Objects(PhysicsWorld& owner)
        : material(*owner.addMaterial({})),
          body(*owner.addBody(ball())),
          second(*owner.addBody(ball({3, 0}))),
          collider(owner.collider(body.colliders()[0])),
          joint(*owner.addJoint({.bodyA = body, .bodyB = second})),
          field(*owner.addField({.law = UniformField{{1, 0}}})),
          character(*owner.addCharacter({.position = {9, 0}})) {}

    int countValid() const {
      const std::array valid{material.valid(), body.valid(),  collider.valid(),
                             joint.valid(),    field.valid(), character.valid()};
      return static_cast<int>(std::ranges::count(valid, true));
    }

    Material material;
    RigidBody body, second;
    Collider collider;
    Joint joint;
    ForceField field;
    Character character;
  };

  static void expectStale(const Objects& objects) {
    EXPECT_EQ(objects.countValid(), 0);
    testing::internal::CaptureStderr();
    EXPECT_EQ(objects.body.teleport({5, 5}).error().code, ErrorCode::StaleHandle);
    EXPECT_EQ(objects.collider.setShape(round(2)).error().code, ErrorCode::StaleHandle);
    EXPECT_FALSE(objects.body.on<BodySleep>([](const BodySleep&) {}).connected());
    EXPECT_TRUE(objects.body.colliders().empty());
    EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("destroyed"));
  }

  bool wasRefusedAsForeign() {
    return reported(ErrorCode::StaleHandle, {"another world's handle"});
  }
};

KEEL_SUITE_ON(Handles, HandleTest);

TEST_P(Handles, AreStaleOnceTheirWorldIsDestroyedThoughAnotherTakesItsPlace) {
  const Objects old(*world);
  world.reset();
  expectStale(old);
  open();
  const Objects fresh(*world);
  expectStale(old);
  EXPECT_EQ(fresh.countValid(), 6);
  EXPECT_FALSE(old.body == fresh.body);
  EXPECT_FALSE(world->removeBody(old.body));
  EXPECT_TRUE(wasRefusedAsForeign());
}

TEST_P(Handles, AreStaleOnceTheirWorldIsAssignedOver) {
  const Objects old(*world);
  PhysicsWorld next = *tryCreate({});
  const Objects fresh(next);
  *world = std::move(next);
  expectStale(old);
  EXPECT_EQ(fresh.countValid(), 6);
  EXPECT_EQ(fresh.body.position(), Vec3{});
}

TEST_P(Handles, OfAnotherWorldAreRefusedByEveryCallAndDescription) {
  PhysicsWorld other = *tryCreate({});
  const Objects foreign(other);
  const Objects own(*world);
  ASSERT_EQ(foreign.body.id(), own.body.id());
  const std::uint64_t before = world->stateHash();

  EXPECT_TRUE(!world->removeBody(foreign.body) && wasRefusedAsForeign());
  EXPECT_TRUE(!world->removeBody(foreign.character) && wasRefusedAsForeign());
  EXPECT_TRUE(!world->removeCollider(foreign.collider) && wasRefusedAsForeign());
  EXPECT_TRUE(!world->removeJoint(foreign.joint) && wasRefusedAsForeign());
  EXPECT_TRUE(!world->removeField(foreign.field) && wasRefusedAsForeign());
  EXPECT_TRUE(!world->removeMaterial(foreign.material) && wasRefusedAsForeign());
  EXPECT_TRUE(!world->addCollider(foreign.body, {round(1)}) && wasRefusedAsForeign());
  EXPECT_TRUE(!own.body.ignore(foreign.second) && wasRefusedAsForeign());
  EXPECT_TRUE(!world->addJoint({.bodyA = foreign.body}) && wasRefusedAsForeign());
  EXPECT_TRUE(!world->addJoint({.bodyA = own.body, .bodyB = foreign.second}) &&
              wasRefusedAsForeign());
  EXPECT_TRUE(!world->body(foreign.body).wake() && wasRefusedAsForeign());
  EXPECT_TRUE(refused(terrainSample(*world, foreign.body, 0), ErrorCode::StaleHandle));

  // The second body is equal to the first in all but the world that its material is from.
  const std::array<BodyDesc, 2> pair{ball().with(&ColliderDesc::material, own.material),
                                     ball().with(&ColliderDesc::material, foreign.material)};
  EXPECT_TRUE(!world->addBodies(pair) && wasRefusedAsForeign());

  EXPECT_FALSE(world->character(foreign.character).valid());
  EXPECT_TRUE(world->raycast({{0, 5}, {0, -1}}, {.ignore = foreign.body}));
  EXPECT_FALSE(world->raycast({{0, 5}, {0, -1}}, {.ignore = own.body}));
  EXPECT_EQ(world->stateHash(), before);
  EXPECT_EQ(foreign.countValid(), 6);
}

TEST_P(Handles, AnIdOrADescriptionThatIsReadBackNamesTheSameObjectInATwin) {
  PhysicsWorld twin = *tryCreate({});
  const Objects twins(twin);
  const Objects own(*world);
  const RigidBody coated = add(ball().with(&ColliderDesc::material, own.material));
  EXPECT_TRUE(twin.body(own.body.id()) == twins.body);
  EXPECT_TRUE(twin.addJoint(own.joint.desc()));
  EXPECT_TRUE(twin.addBody(coated.desc()));
}

}  // namespace
}  // namespace keel::conformance
