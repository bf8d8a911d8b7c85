// Who moves a node, and how nodes follow steps, restores and shifts of the origin.
#include "scene/graph_fixture.hpp"
#include "support/allocation_counter.hpp"

namespace keel::conformance {
namespace {

// The plane's X is the host's, and its Y is the host's -Z.
const SimulationPlane kTable{.origin = {0, 10, 0}, .normal = {0, 1, 0}};

KEEL_SUITE_ON(NodeMotion, GraphTest);

TEST_P(NodeMotion, OnlyTheOwnerWritesAndAnotherIsWarnedOnce) {
  const Node stone = actor(kDynamic);
  EXPECT_EQ(stone.authority(), Authority::Physics);
  EXPECT_EQ(stone.setTransform({{1, 0}}).error().code, ErrorCode::InvalidState);
  EXPECT_FALSE(stone.setTransform({{1, 0}}, Authority::Network));
  EXPECT_TRUE(warned({"\"actor\"", "Physics", "Manual"}));
  EXPECT_EQ(at(stone), Vec3{});

  stone.setAuthority(Authority::Network);
  EXPECT_TRUE(stone.setTransform({{1, 0}}, Authority::Network));
  tick();
  EXPECT_EQ(stone.body().position(), (Vec3{1, 0}));
}

TEST_P(NodeMotion, PhysicsLeavesANodeThatTheUserGaveToAnother) {
  const Node stone = node({.body = ball().moving({1, 0})});
  stone.setAuthority(Authority::Animation);
  graph->addBody(stone);
  tick(5);
  EXPECT_EQ(at(stone), Vec3{});
  EXPECT_TRUE(warned({"the solver moved the body", "Animation"}));
}

TEST_P(NodeMotion, VelocitiesNeedThePhysicsAuthority) {
  const Node stone = actor(kDynamic);
  stone.setAuthority(Authority::Constraint);
  EXPECT_FALSE(stone.setLinearVelocity({1, 0}));
  EXPECT_FALSE(stone.setAngularVelocity({0, 0, 1}));
  EXPECT_TRUE(warned({"Node::setLinearVelocity", "Constraint"}));
  EXPECT_EQ(stone.body().linearVelocity(), Vec3{});

  const Node belt = actor(BodyType::KinematicVelocity, {5, 0});
  belt.setLinearVelocity({60, 0});
  belt.setAngularVelocity({0, 0, 6});
  tick();
  EXPECT_THAT(at(belt), isNear({6, 0}));
  EXPECT_NEAR(belt.transform().rotation.angle(), 0.1F, kRounding);
}

TEST_P(NodeMotion, AKinematicNodeDrivesItsBodyThroughItsParentAndPushes) {
  const Node crane = node();
  const Node ram = actor(kDriven, {}, crane);
  const Node stone = actor(kDynamic, {1.5F, 0});
  for (float count = 1; count <= 30; ++count) {
    crane.setTransform({{count * 0.05F, 0}});
    tick();
  }
  EXPECT_EQ(ram.body().position(), at(ram));
  EXPECT_EQ(ram.transform().position, Vec3{});
  EXPECT_GT(stone.body().linearVelocity().x, 2.9F);
}

TEST_P(NodeMotion, ATeleportReachesAPhysicsNodeInTheNextStepAndAnyOtherAtOnce) {
  const Node stone = actor(kDynamic);
  const Node ram = actor(kDriven, {5, 0});
  stone.teleport({0, 9});
  ram.teleport({7, 0});
  EXPECT_EQ(stone.body().position(), (Vec3{0, 9}));
  EXPECT_EQ(at(stone), Vec3{});
  EXPECT_EQ(at(ram), (Vec3{7, 0}));
  tick();
  EXPECT_EQ(at(stone), (Vec3{0, 9}));
  EXPECT_EQ(ram.body().interpolatedPose(0).position, (Vec3{7, 0}));
}

TEST_P(NodeMotion, BodiesArePublishedUnderTransformedAndMovingParents) {
  const Node room = node({.transform = {{10, 0}, Quat::fromAngle(1), {2, 2, 2}}});
  const Node child = actor(kDynamic, {3, 0}, room);  // the lower id, so it is listed first
  const Node parent = actor(kDynamic, {}, room);
  child.setParent(parent);
  const Node idle = node({.parent = parent, .transform = {{-3, 0}}, .body = ball().asleep()});
  graph->addBody(idle);
  const Node rider = actor(kDriven, {0, 9}, parent);
  EXPECT_THAT(child.body().position(), isNear({10 + 6 * std::cos(1.0F), 6 * std::sin(1.0F)}));

  parent.setLinearVelocity({1, 0});
  parent.setAngularVelocity({0, 0, 1});
  child.setLinearVelocity({0, 1});
  tick(20);
  room.setTransform({{-4, 1}, {}, {2, 2, 2}});
  tick();
  for (const Node each : {parent, child, idle}) {
    EXPECT_THAT(at(each), isNear(each.body().position()));
    EXPECT_LT(angleBetween(each.worldTransform().rotation, each.body().rotation()), kRounding);
  }
  parent.setControlMode(BodyType::Static);
  tick();
  EXPECT_EQ(rider.transform().position, (Vec3{0, 9}));
  EXPECT_THAT(rider.body().position(), isNear(at(rider)));
}

TEST_P(NodeMotion, InterpolationCarriesChildrenAndWritesNothing) {
  const Node stone = actor(kDynamic);
  const Node sprite = node({.parent = stone, .transform = {{0, 2}}});
  stone.setLinearVelocity({60, 0});
  tick();
  EXPECT_THAT(sprite.interpolatedTransform(0.25F).position, isNear({0.25F, 2}));
  EXPECT_THAT(at(sprite), isNear({1, 2}));
}

TEST_P(NodeMotion, A2DWorldLiesInItsPlaneAndNodesKeepTheirLayer) {
  KEEL_NEEDS(Dimension::Two);
  reopen({.gravity = kNoGravity, .plane = kTable});
  const Node puck = actor(kDynamic, {1, 10.5F, -2});
  EXPECT_THAT(puck.body().position(), isNear({1, 2}));
  puck.setLinearVelocity({0, 0, -60});
  tick();
  EXPECT_THAT(at(puck), isNear({1, 10.5F, -3}));
  EXPECT_LT(angleBetween(puck.transform().rotation, kTable.frame().rotation), kRounding);
}

TEST_P(NodeMotion, ABlendIsExactAtBothEndsAndLeavesTheSolverAlone) {
  const Node limb = actor(kDynamic, {1, 0});
  const Pose target{{5, 4}, Quat::fromAngle(1)};
  limb.setAuthority(Authority::Blended);
  limb.setPoseTarget(target);
  tick(120);  // asleep by now, so only the weights can move the node
  const std::uint32_t before = world->checksum();
  EXPECT_EQ(limb.transform().pose(), limb.body().pose());

  limb.setBlendWeights({3, 1});
  tick();
  EXPECT_THAT(at(limb), isNear({2, 1}));
  EXPECT_THAT(limb.interpolatedTransform(1).position, isNear({2, 1}));
  EXPECT_NEAR(limb.transform().rotation.angle(), 0.25F, kRounding);
  limb.setBlendWeights({0, 0.3F});
  tick();
  EXPECT_EQ(limb.transform().pose(), target);
  EXPECT_EQ(world->checksum(), before);
}

TEST_P(NodeMotion, ABlendWithNoTargetWarnsOnce) {
  actor(kDynamic).setAuthority(Authority::Blended);
  tick(3);
  EXPECT_TRUE(warned({"no pose target"}));
}

TEST_P(NodeMotion, ABodyInheritsOneCapturedStepOfItsTarget) {
  const Node limb = actor(kDriven);
  limb.setAuthority(Authority::Blended);
  for (float count = 0; count < 4; ++count) {
    graph->capturePoseTargets();
    limb.setPoseTarget({{count * 2 * kDt, 0}, Quat::fromAngle(count * 3 * kDt)});
    tick();
  }
  EXPECT_EQ(limb.body().position(), limb.poseTarget()->current.position);
  const BodyId id = limb.body();
  limb.setControlMode(kDynamic, {.inheritVelocityFrom = limb.poseTarget()});
  EXPECT_EQ(limb.body().id(), id);
  EXPECT_THAT(limb.body().linearVelocity(), isNear({2, 0}));
  EXPECT_THAT(limb.body().angularVelocity(), isNear({0, 0, 3}));

  graph->capturePoseTargets();
  EXPECT_EQ(limb.poseTarget()->previous, limb.poseTarget()->current);
}

TEST_P(NodeMotion, AChangeOfControlModeTurnsTheFeedAndThePublishingRound) {
  const Node door = actor(kDriven);
  door.setControlMode(kDynamic);
  door.setLinearVelocity({60, 0});
  tick();
  EXPECT_THAT(at(door), isNear({1, 0}));
  door.setControlMode(kDriven);
  door.setTransform({{0, 3}});
  tick();
  EXPECT_EQ(door.body().position(), (Vec3{0, 3}));
}

TEST_P(NodeMotion, NodesFollowARestore) {
  const Node stone = actor(kDynamic);
  const Node ram = actor(kDriven, {0, 5});
  const Node removed = actor(kDynamic, {0, 10});
  const Node destroyed = actor(kDynamic, {0, 15});
  const Node horn = part(stone, {1, 0});
  graph->addCollider(horn);
  stone.setLinearVelocity({1, 0});
  const Snapshot snapshot = *world->createSnapshot();
  const std::uint64_t hash = world->stateHash();

  graph->removeCollider(horn);
  graph->addCollider(horn);
  removed.setBody({});
  removed.setTransform({});
  graph->removeNode(destroyed);
  ram.setTransform({{3, 5}});
  const Node late = actor(kDynamic, {0, 20});
  tick(10);
  ram.setTransform({{4, 5}});
  restore(snapshot);
  graph->sync();

  EXPECT_EQ(world->stateHash(), hash);
  EXPECT_EQ(at(stone), Vec3{});
  EXPECT_EQ(at(ram), (Vec3{0, 5}));
  EXPECT_EQ(at(removed), (Vec3{0, 10}));
  EXPECT_TRUE(removed.body().valid() && horn.collider().valid());
  add(ball({0, 30}));  // it gets the id that `late` had
  EXPECT_FALSE(late.body().valid());
  tick();
  EXPECT_THAT(at(stone), isNear({kDt, 0}));
}

TEST_P(NodeMotion, EveryNodeFollowsAShiftOfTheOriginAndARestoreAcrossIt) {
  const Node level = node({.transform = {{100, 0}}});
  const Node rock = actor(BodyType::Static, {0, 5}, level);
  const Node ram = actor(kDriven, {100, 10});
  const Node camera = node({.transform = {{100, 20}}});
  camera.setPoseTarget({{101, 0}});
  const Snapshot snapshot = *world->createSnapshot();

  ram.setTransform({{101, 10}});
  world->shiftOrigin({100, 0});
  EXPECT_EQ(at(camera), (Vec3{0, 20}));
  EXPECT_EQ(camera.poseTarget()->previous.position, (Vec3{1, 0}));
  tick();
  EXPECT_EQ(at(rock), rock.body().position());
  EXPECT_EQ(ram.body().position(), (Vec3{1, 10}));
  EXPECT_EQ(ram.body().interpolatedPose(0).position, (Vec3{0, 10}));

  restore(snapshot);
  EXPECT_EQ(at(camera), (Vec3{100, 20}));
  EXPECT_EQ(at(ram), (Vec3{100, 10}));
  EXPECT_EQ(rock.transform().position, (Vec3{0, 5}));
}

TEST_P(NodeMotion, AShiftOfA2DWorldIsAlongItsPlane) {
  KEEL_NEEDS(Dimension::Two);
  reopen({.plane = kTable});
  const Node post = actor(BodyType::Static, {0, 10, -8});
  world->shiftOrigin({0, 8});
  EXPECT_THAT(at(post), isNear({0, 10, 0}));
}

TEST_P(NodeMotion, EveryMoverOfACrowdIsFedAndPublished) {
  world->addBody(ball({-5, 0}).moving({0, 60}));  // no node's
  std::vector<std::pair<Node, Node>> pairs;
  for (int column = 0; column < 150; ++column) {
    const auto x = static_cast<float>(2 * column);
    const Node ram = actor(kDriven, {x, 0});
    const Node stone = actor(kDynamic, {x, 5});
    ram.setTransform({{x, 1}});
    stone.setLinearVelocity({0, 60});
    pairs.emplace_back(ram, stone);
  }
  tick();
  for (const auto& [ram, stone] : pairs) {
    EXPECT_THAT(ram.body().position(), isNear({at(ram).x, 1}));
    EXPECT_THAT(at(stone), isNear({at(ram).x, 6}));
  }
}

TEST_P(NodeMotion, ASteadyStepAllocatesNothing) {
  const Node stone = actor(kDynamic);
  const Node ram = actor(kDriven, {0, 5}, stone);
  stone.setLinearVelocity({1, 0});
  float height = 5;
  const auto frame = [&] {
    graph->capturePoseTargets();
    ram.setPoseTarget({});
    ram.setTransform({{0, height += 0.01F}});
    tick();
  };
  for (int count = 0; count < 5; ++count) frame();
  EXPECT_EQ(allocationsIn(frame), 0U);
}

TEST_P(NodeMotion, ABodyThatIsHandedToAnimationGoesBackToItsNode) {
  const Node prop = actor(kDynamic);
  prop.setAuthority(Authority::Animation);
  prop.body().setLinearVelocity({6, 0});
  tick(10);
  EXPECT_TRUE(warned({"authority is Animation"}));
  prop.setControlMode(kDriven);
  tick();
  EXPECT_EQ(prop.body().position(), Vec3{});
}

TEST_P(NodeMotion, ADisabledBodyKeepsUpWithItsNode) {
  const Node lift = actor(kDriven);
  lift.body().setEnabled(false);
  lift.setTransform({{0, 3}});
  tick();
  lift.body().setEnabled(true);
  tick();
  EXPECT_EQ(lift.body().position(), (Vec3{0, 3}));
}

TEST_P(NodeMotion, TheStepAfterARestoreIsPublishedThoughTheGraphWasNotTold) {
  const Node mover = actor(kDynamic);
  mover.setAngularVelocityZ(1);
  const Snapshot start = *world->createSnapshot();
  mover.setLinearVelocity({6, 0});
  tick();
  ASSERT_TRUE(world->restoreSnapshot(start, {Restore::Portable}));
  tick();
  EXPECT_EQ(at(mover), Vec3{});
  EXPECT_NEAR(mover.worldTransform().rotation.angle(), kDt, kRounding);
}

}  // namespace
}  // namespace keel::conformance
