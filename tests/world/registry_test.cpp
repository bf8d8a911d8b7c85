// Adding, reading back and removing objects, and what becomes of their ids.
#include <unordered_set>

#include "support/tapped_test.hpp"

namespace keel::conformance {
namespace {

using testing::ElementsAre;

KEEL_SUITE_ON(Registry, TappedTest);

TEST_P(Registry, IdsOrderByCreationAndSlotsAreUsedAgain) {
  const RigidBody first = add(ball());
  const RigidBody second = add(ball());
  EXPECT_TRUE(world->removeBody(first));
  const RigidBody third = add(ball());
  EXPECT_LT(second.id(), third.id());
  EXPECT_EQ(serialOf(first.id()), 1U);
  EXPECT_EQ(serialOf(third.id()), 3U);
  EXPECT_EQ(slotOf(third.id()), slotOf(first.id()));
  EXPECT_NE(slotOf(third.id()), slotOf(second.id()));
  EXPECT_FALSE(first.valid());
  EXPECT_THAT(world->bodies(), ElementsAre(second.id(), third.id()));
  EXPECT_TRUE(world->body(BodyId::fromBits(third.id().bits())) == third);
  EXPECT_EQ((std::unordered_set<BodyId>{first, second, third, third}).size(), 3U);
}

TEST_P(Registry, ABodyReadsBackBitForBitInAnyUnits) {
  open({.units = {0.013F, 0.37F}});
  const MaterialDesc rubber{
      .name = "rubber", .friction = 0.9F, .density = 0.3F, .frictionCombine = Combine::Minimum};
  const Material material = *world->addMaterial(rubber);
  const BodyDesc desc{.name = "{} 100% \"crate\"",
                      .type = BodyType::Dynamic,
                      .position = {0.1F, 123.456F},
                      .rotation = Quat::fromAngle(0.7F),
                      .linearVelocity = {1.1F, -7.3F},
                      .angularVelocity = {0, 0, 0.3F},
                      .mass = 3.3F,
                      .centerOfMass = Vec3{0.7F, 0.1F},
                      .inertia = Mat3{{{7.1F, 0, 0}, {0, 7.2F, 0}, {0, 0, 7.3F}}},
                      .linearDamping = 0.1F,
                      .angularDamping = 0.2F,
                      .gravityScale = -0.3F,
                      .canSleep = false,
                      .userData = ~std::uint64_t{},
                      .colliders = {{.shape = box(33.3F, 11.1F),
                                     .offset = {{1.7F, 2.9F}, Quat::fromAngle(0.2F)},
                                     .scale = {-1.1F, 1.3F, 1},
                                     .material = material,
                                     .restitution = 0.3F,
                                     .filter = {5, 6},
                                     .userData = 9}}};
  const RigidBody body = add(desc);
  EXPECT_TRUE(body.desc() == desc);
  EXPECT_TRUE(colliderOf(body).desc() == desc.colliders[0]);
  EXPECT_TRUE(material.desc() == rubber);
  EXPECT_TRUE(colliderOf(body).body() == body);
  EXPECT_EQ(body.name(), desc.name);
  EXPECT_EQ(body.userData(), desc.userData);
  EXPECT_EQ(body.pose(), (Pose{desc.position, desc.rotation}));
  EXPECT_EQ(body.linearVelocity(), desc.linearVelocity);
  EXPECT_EQ(body.mass(), 3.3F);
  EXPECT_FLOAT_EQ(body.inverseMass(), 1 / 3.3F);

  body.teleport({77.7F, 0.3F});
  body.setLinearVelocity({9.9F, 0.7F});
  EXPECT_EQ(body.position(), (Vec3{77.7F, 0.3F}));
  EXPECT_EQ(body.linearVelocity(), (Vec3{9.9F, 0.7F}));
}

TEST_P(Registry, UpdateEditsEverythingButTheColliders) {
  const RigidBody body = add(ball());
  BodyDesc desc = ball({3, 4}).with(&BodyDesc::name, "renamed").with(&BodyDesc::userData, 5);
  desc.colliders.clear();
  body.update(desc);
  desc.colliders = ball().colliders;
  EXPECT_TRUE(body.desc() == desc);
  step();
  EXPECT_EQ(world->movedBodies()[0].userData, 5U);
  EXPECT_EQ(body.desc().position, body.position());
  EXPECT_EQ(body.desc().linearVelocity, body.linearVelocity());
}

TEST_P(Registry, MassIsDerivedForAnyTypeAndAgainAfterAnEdit) {
  const Material lead = *world->addMaterial({.density = 10.0F});
  const RigidBody body = add(fixed(box(0.5F, 0.5F)).with(&ColliderDesc::material, lead));
  EXPECT_FLOAT_EQ(body.mass(), 10);
  EXPECT_EQ(body.inverseMass(), 0);
  EXPECT_EQ(add({}).mass(), 0);
  body.setControlMode(BodyType::Dynamic);
  lead.update({.density = 20.0F});
  EXPECT_FLOAT_EQ(body.mass(), 20);
  colliderOf(body).setDensity(3.0F);
  EXPECT_FLOAT_EQ(body.mass(), 3);
  body.setMass(6.0F);
  EXPECT_FLOAT_EQ(body.inertia().m[2][2], 1);
  body.setMass(std::nullopt);
  EXPECT_FLOAT_EQ(body.mass(), 3);
  EXPECT_FALSE(body.desc().mass);
  step();
  EXPECT_FLOAT_EQ(tap->bodies->readBody(body).mass, 3);
}

TEST_P(Registry, BatchesReturnIdsInOrderAndRemovalCountsWhatExisted) {
  const std::vector<BodyDesc> descs{ball({0, 1}), ball({0, 2}), ball({0, 3})};
  const std::vector<BodyId> ids = *world->addBodies(descs);
  ASSERT_EQ(world->bodies(), ids);
  EXPECT_EQ(world->body(ids[2]).position().y, 3);

  const std::vector<ColliderDesc> extra{{.shape = round(1)}, {.shape = round(2)}};
  const std::vector<ColliderId> added = *world->addColliders(ids[1], extra);
  ASSERT_EQ(added.size(), 2U);
  EXPECT_EQ(colliderOf(world->body(ids[1]), 2).id(), added[1]);
  EXPECT_EQ(world->colliderCount(), 5U);

  EXPECT_EQ(world->removeColliders(std::vector{added[0], added[0], ColliderId{}}), 1U);
  EXPECT_EQ(world->removeBodies(std::vector{ids[1], BodyId{}, ids[0], ids[1]}), 2U);
  EXPECT_FALSE(world->collider(added[1]).valid());
  EXPECT_EQ(world->bodyCount(), 1U);
  EXPECT_EQ(world->colliderCount(), 1U);
  EXPECT_TRUE(world->addBodies({})->empty());
  step();
}

TEST_P(Registry, ABatchWithOneBadEntryAddsNothingAndSpendsNoId) {
  const RigidBody body = add(ball());
  const std::vector<BodyDesc> descs{ball(), ball({}, -1).with(&BodyDesc::name, "bad"), ball()};
  EXPECT_TRUE(invalid(world->addBodies(descs), {"addBodies", "bad", "radius", "-1"}));
  const std::vector<ColliderDesc> colliders{{.shape = round(1)}, {.shape = round(kNan)}};
  EXPECT_TRUE(invalid(world->addColliders(body, colliders), {"addColliders", "[1]", "radius"}));
  EXPECT_EQ(world->bodyCount(), 1U);
  EXPECT_EQ(world->colliderCount(), 1U);
  EXPECT_EQ(tap->created.size(), 1U);
  const RigidBody next = add(ball());
  EXPECT_EQ(serialOf(next.id()), 2U);
  EXPECT_EQ(serialOf(colliderOf(next).id()), 2U);
}

TEST_P(Registry, WhatTheSolverRefusesIsNotAdded) {
  const RigidBody body = add(ball().derivingMass());
  const BodyDesc before = body.desc();
  const float mass = body.mass();
  tap->failsCreation = true;
  EXPECT_TRUE(refused(world->addBody(ball()), ErrorCode::LimitExceeded, {"planted"}));
  EXPECT_TRUE(refused(world->addCollider(body, {.shape = round(1)}), ErrorCode::LimitExceeded));
  EXPECT_TRUE(refused(colliderOf(body).setShape(round(1)), ErrorCode::LimitExceeded));
  tap->failsCreation = false;
  EXPECT_TRUE(body.desc() == before);
  EXPECT_EQ(body.mass(), mass);
  EXPECT_EQ(world->colliderCount(), 1U);
  EXPECT_EQ(serialOf(add(ball({5, 0})).id()), 2U);
  step();
}

TEST_P(Registry, PendingCommandsDieWithTheirBody) {
  const RigidBody doomed = add(ball());
  doomed.applyForce({100, 0});
  doomed.applyImpulse({100, 0});
  doomed.setMass(9.0F);
  doomed.sleep();
  world->removeBody(doomed);
  const RigidBody heir = add(ball());
  step();
  EXPECT_THAT(heir.linearVelocity(), isNear({0, -kG * kDt}));
}

TEST_P(Registry, AMaterialCannotBeRemovedWhileInUse) {
  const Material used = *world->addMaterial({.name = "ice"});
  const Material spare = *world->addMaterial({});
  const RigidBody body = add(ball().with(&ColliderDesc::material, used));
  EXPECT_THAT(world->materials(), ElementsAre(used.id(), spare.id()));
  EXPECT_FALSE(world->removeMaterial(used));
  EXPECT_TRUE(reported(ErrorCode::InvalidState, {"removeMaterial"}));
  colliderOf(body).update(ball().with(&ColliderDesc::material, spare).colliders[0]);
  EXPECT_TRUE(world->removeMaterial(used));
  world->removeBody(body);
  EXPECT_TRUE(world->removeMaterial(spare));
  EXPECT_FALSE(world->removeMaterial(spare));
}

TEST_P(Registry, IgnoringHoldsBothWaysInCreationOrderAndEndsWithRemoval) {
  const RigidBody a = add(ball());
  const RigidBody b = add(ball());
  const RigidBody c = add(ball());
  const auto ignoredBy = [](RigidBody body) {
    return std::vector(body.ignoredBodies().begin(), body.ignoredBodies().end());
  };
  b.ignore(c);
  a.ignore(b);
  b.ignore(a);
  EXPECT_THAT(ignoredBy(b), ElementsAre(a.id(), c.id()));
  EXPECT_THAT(ignoredBy(c), ElementsAre(b.id()));
  world->removeBody(a);
  c.ignore(b, false);
  EXPECT_TRUE(b.ignoredBodies().empty());
}

class StaleTest : public WorldTest {
 protected:
  // The removed objects' slots are taken again, which is when a stale id is most dangerous.
  void SetUp() override {
    WorldTest::SetUp();
    material = *world->addMaterial({.friction = 0.9F});
    body = add(ball({1, 2}).moving({3, 4}).with(&BodyDesc::name, "gone"));
    collider = colliderOf(body);
    world->removeBody(body);
    world->removeMaterial(material);
    world->addMaterial({.friction = 0.9F});
    heir = add(ball({5, 6}).moving({7, 8}).spinning(1).with(&BodyDesc::userData, 9));
  }

  RigidBody body, heir;
  Collider collider;
  Material material;
};

KEEL_SUITE_ON(StaleHandles, StaleTest);

TEST_P(StaleHandles, EveryWriteFailsAndReachesNothing) {
  const BodyDesc before = heir.desc();
  const auto stale = [this](const auto& result, std::string_view call) {
    EXPECT_TRUE(refused(result, ErrorCode::StaleHandle, {call}));
  };
  stale(body.update(ball()), "update");
  stale(body.applyForce({1, 0}), "applyForce");
  stale(body.applyForceAtPoint({1, 0}, {}), "applyForceAtPoint");
  stale(body.applyImpulse({1, 0}), "applyImpulse");
  stale(body.applyImpulseAtPoint({1, 0}, {}), "applyImpulseAtPoint");
  stale(body.applyTorqueZ(1), "applyTorque");
  stale(body.applyAngularImpulseZ(1), "applyAngularImpulse");
  stale(body.setKinematicTarget({}), "setKinematicTarget");
  stale(body.wake(), "wake");
  stale(body.sleep(), "sleep");
  stale(body.setMass(2.0F), "setMass");
  stale(body.setLinearDamping(1), "setLinearDamping");
  stale(body.setAngularDamping(1), "setAngularDamping");
  stale(body.setGravityScale(2), "setGravityScale");
  stale(body.setCcd(CcdMode::Swept), "setCcd");
  stale(body.teleport({}), "teleport");
  stale(body.setLinearVelocity({}), "setLinearVelocity");
  stale(body.setAngularVelocity({}), "setAngularVelocity");
  stale(body.setControlMode(BodyType::Static), "setControlMode");
  stale(body.setEnabled(false), "setEnabled");
  stale(body.ignore(heir), "ignore");
  stale(heir.ignore(body), "ignore");
  stale(collider.update({.shape = round(1)}), "update");
  stale(collider.setShape(round(1)), "setShape");
  stale(collider.setFriction(1.0F), "setFriction");
  stale(collider.setRestitution(1.0F), "setRestitution");
  stale(collider.setDensity(1.0F), "setDensity");
  stale(collider.setSensor(true), "setSensor");
  stale(collider.setFilter({2, 2}), "setFilter");
  stale(collider.setSurfaceVelocity({1, 0}), "setSurfaceVelocity");
  stale(material.update({}), "update");
  stale(world->addCollider(body, {.shape = round(1)}), "addCollider");
  stale(world->addBody(ball().with(&ColliderDesc::material, material)), "colliders[0].material");
  EXPECT_TRUE(heir.desc() == before);
}

TEST_P(StaleHandles, EveryGetterReportsAndReturnsANeutralValue) {
  const auto neutral = [this](bool isNeutral, std::string_view call) {
    EXPECT_TRUE(isNeutral) << call;
    EXPECT_TRUE(reported(ErrorCode::StaleHandle, {call}));
  };
  neutral(body.desc() == BodyDesc{}, "desc");
  neutral(body.name().empty(), "name");
  neutral(body.type() == BodyType::Static, "type");
  neutral(body.userData() == 0, "userData");
  neutral(!body.enabled(), "enabled");
  neutral(body.pose() == Pose{}, "pose");
  neutral(body.position() == Vec3{}, "position");
  neutral(body.rotation() == Quat{}, "rotation");
  neutral(body.interpolatedPose(0.5F) == Pose{}, "interpolatedPose");
  neutral(body.linearVelocity() == Vec3{}, "linearVelocity");
  neutral(body.angularVelocity() == Vec3{}, "angularVelocity");
  neutral(body.velocityAtPoint({1, 1}) == Vec3{}, "velocityAtPoint");
  neutral(body.mass() == 0, "mass");
  neutral(body.inverseMass() == 0, "inverseMass");
  neutral(body.inertia() == Mat3{}, "inertia");
  neutral(body.centerOfMass() == Vec3{}, "centerOfMass");
  neutral(!body.sleeping(), "sleeping");
  neutral(body.colliders().empty(), "colliders");
  neutral(body.ignoredBodies().empty(), "ignoredBodies");
  neutral(!body.on<BodySleep>([](const BodySleep&) {}).connected(), "on");
  neutral(!collider.body().valid(), "body");
  neutral(collider.desc() == ColliderDesc{}, "desc");
  neutral(material.desc() == MaterialDesc{}, "desc");
}

TEST_P(StaleHandles, AskingAndRemovingAreSilent) {
  EXPECT_FALSE(body.valid() || collider.valid() || material.valid());
  EXPECT_FALSE(world->removeBody(body) || world->removeCollider(collider));
  EXPECT_FALSE(world->body({}).valid());
  EXPECT_FALSE(world->body(BodyId::fromBits(~std::uint64_t{})).valid());
  EXPECT_TRUE(heir.valid());
}

TEST_P(StaleHandles, AHandleOfNoWorldIsStaleToo) {
  EXPECT_FALSE(RigidBody{}.valid() || Collider{}.valid() || Material{}.valid());
  testing::internal::CaptureStderr();
  EXPECT_EQ(RigidBody{}.position(), Vec3{});
  EXPECT_EQ(RigidBody{}.wake().error().code, ErrorCode::StaleHandle);
  EXPECT_NE(testing::internal::GetCapturedStderr(), "");
}

}  // namespace
}  // namespace keel::conformance
