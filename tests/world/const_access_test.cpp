// A const world can be read through read-only handles, and cannot be written.
#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

template <class View>
concept CanUpdate = requires(View view) {
  view.update(view.desc());
};

static_assert(CanUpdate<RigidBody> && !CanUpdate<RigidBodyView>);
static_assert(CanUpdate<Collider> && !CanUpdate<ColliderView>);
static_assert(CanUpdate<Joint> && !CanUpdate<JointView>);
static_assert(CanUpdate<Character> && !CanUpdate<CharacterView>);
static_assert(CanUpdate<Material> && !CanUpdate<MaterialView>);
static_assert(CanUpdate<ForceField> && !CanUpdate<ForceFieldView>);

// Nothing that a const world gives leads back to a handle that can write.
static_assert(!std::is_convertible_v<RigidBodyView, RigidBody>);
static_assert(!CanUpdate<decltype(std::declval<const PhysicsWorld&>().body({}))>);
static_assert(!CanUpdate<decltype(ColliderView().body())> &&
              CanUpdate<decltype(Collider().body())>);
static_assert(!CanUpdate<decltype(CharacterView().body())> &&
              CanUpdate<decltype(Character().body())>);

KEEL_SUITE(ConstWorld);

TEST_P(ConstWorld, ReadsEveryKindOfObjectAsItsWritableHandleDoes) {
  add(ground());
  const Material rubber = *world->addMaterial({.name = "rubber"});
  const RigidBody body = add(ball({0, 3}));
  const Joint rope = join({.bodyA = body, .kind = RopeJoint{1}, .anchorB = Vec3{0, 4}});
  const ForceField drag = addField({.law = DragField{1}});
  const Character hero = *world->addCharacter({.position = {5, 0.1F}});
  hero.moveAndSlide({0, -10}, kDt);
  step(30);

  const PhysicsWorld& seen = *world;
  EXPECT_TRUE(seen.body(body) == body);
  EXPECT_TRUE(seen.body(body).desc() == body.desc());
  EXPECT_EQ(seen.collider(body.colliders()[0]).body().pose(), body.pose());
  EXPECT_EQ(seen.material(rubber).desc().name, "rubber");
  EXPECT_TRUE(seen.field(drag).desc() == drag.desc());
  EXPECT_NEAR(seen.joint(rope).position(), 1, 0.01F);  // taut, within the solvers' slop
  EXPECT_EQ(seen.joint(rope).reaction().force, rope.reaction().force);
  EXPECT_TRUE(seen.character(hero).grounded());
  EXPECT_EQ(seen.character(hero).body().position(), hero.position());
}

TEST_P(ConstWorld, AReadOnlyHandleFollowsItsObjectAndGoesStaleWithIt) {
  const RigidBody body = add(ball());
  const RigidBodyView view = body;
  body.teleport({1, 2});
  EXPECT_EQ(view.position(), (Vec3{1, 2}));
  world->removeBody(view);
  EXPECT_FALSE(view.valid());
  EXPECT_EQ(view.position(), Vec3{});
  EXPECT_TRUE(reported(ErrorCode::StaleHandle));
}

}  // namespace
}  // namespace keel::conformance
