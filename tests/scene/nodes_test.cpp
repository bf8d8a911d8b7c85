// Building a graph, registering its bodies and colliders, and the events that name its nodes.
#include "scene/graph_fixture.hpp"

namespace keel::conformance {
namespace {

using testing::ElementsAre;

KEEL_SUITE_ON(Nodes, GraphTest);

TEST_P(Nodes, TheScanIsDepthFirstThroughGroupsAndStopsAtAnotherBody) {
  const Node top = node({.body = BodyDesc{}});
  const Node deep = part(node({.parent = node({.parent = top})}));
  const Node inner = node({.parent = top, .body = BodyDesc{}});
  const Node claimed = part(inner);
  const Node last = part(top);

  const RigidBody body = *graph->addBody(top);
  EXPECT_THAT(std::vector(body.colliders().begin(), body.colliders().end()),
              ElementsAre(deep.collider().id(), last.collider().id()));
  EXPECT_EQ(deep.bodyNode(), top);
  EXPECT_FALSE(claimed.collider().valid());
  graph->addBody(inner);
  EXPECT_EQ(claimed.collider().body(), inner.body());
}

TEST_P(Nodes, AVeryDeepTreeIsScannedAndDestroyed) {
  const Node top = node({.body = BodyDesc{}});
  Node leaf = top;
  for (int depth = 0; depth < 100000; ++depth) leaf = node({.parent = leaf});
  leaf = part(leaf);
  graph->addBody(top);
  EXPECT_TRUE(leaf.collider().valid());
  graph->removeNode(top);
  EXPECT_EQ(graph->nodeCount(), 0U);
}

TEST_P(Nodes, AChildsTransformIsItsCollidersOffsetAndStaysSo) {
  const Node top = node({.transform = {.scale = {2, 2, 2}}, .body = BodyDesc{}});
  const Node arm = node({.parent = top, .transform = {{1, 0}, Quat::fromAngle(kPi / 2)}});
  const Node hand = part(arm, {1, 0});
  graph->addBody(top);
  EXPECT_THAT(hand.collider().desc().offset.position, isNear({2, 2}));
  EXPECT_EQ(hand.collider().desc().scale, (Vec3{2, 2, 2}));

  hand.collider().setFriction(0.9F);
  arm.setTransform({{3, 0}});
  top.setTransform({});
  graph->sync();
  EXPECT_THAT(hand.collider().desc().offset.position, isNear({4, 0}));
  EXPECT_EQ(hand.collider().desc().scale, (Vec3{1, 1, 1}));
  EXPECT_EQ(hand.collider().desc().friction, 0.9F);
}

TEST_P(Nodes, AnUnevenScaleReachesATurnedColliderOnTheRightAxis) {
  const Node top = node({.transform = {.scale = {3, 1, 1}}, .body = BodyDesc{}});
  const Node plank = node({.parent = top,
                           .transform = {.rotation = Quat::fromAngle(kPi / 2)},
                           .collider = ColliderDesc{box(1, 1)}});
  graph->addBody(top);
  EXPECT_THAT(plank.collider().desc().scale, isNear({1, 3, 1}));
}

TEST_P(Nodes, ADescriptorsPoseWinsOverTheNodes) {
  const scene::Transform own{{1, 2}, Quat::fromAngle(1)};
  const Node plain = node({.transform = own, .body = BodyDesc{}});
  const Node authored = node({.transform = own, .body = BodyDesc{.position = {7, 8}}});
  EXPECT_EQ(graph->addBody(plain)->position(), (Vec3{1, 2}));
  EXPECT_EQ(graph->addBody(authored)->position(), (Vec3{7, 8}));
  EXPECT_EQ(at(authored), (Vec3{7, 8}));
  EXPECT_NEAR(authored.body().rotation().angle(), 1, kRounding);
}

TEST_P(Nodes, ALateColliderCountsOnlyOnceItIsHandedOver) {
  const Node top = actor(kDynamic);
  const float mass = top.body().mass();
  const Node shield = part(top, {1, 0});
  tick();
  EXPECT_EQ(world->colliderCount(), 1U);
  graph->addCollider(shield);
  EXPECT_GT(top.body().mass(), mass);
  EXPECT_TRUE(refused(graph->addCollider(shield), ErrorCode::InvalidState, {"already"}));

  const ColliderId id = shield.collider();
  shield.setCollider(ColliderDesc{.shape = round(0.1F), .friction = 0.02F});
  EXPECT_EQ(world->collider(id).desc().friction, 0.02F);
  EXPECT_TRUE(invalid(shield.setCollider(ColliderDesc{round(-1)}), {"radius"}));

  EXPECT_TRUE(graph->removeCollider(shield));
  EXPECT_FALSE(graph->removeCollider(shield));
  EXPECT_EQ(top.body().mass(), mass);
  EXPECT_EQ(graph->addCollider(shield)->desc().friction, 0.02F);
}

TEST_P(Nodes, RegistrationIsRefusedWholeAndByName) {
  const auto wrong = [this](const auto& result, std::string_view words) {
    return refused(result, ErrorCode::InvalidState, {words});
  };
  const Node top = node({.name = "cart", .body = BodyDesc{}});
  EXPECT_TRUE(wrong(graph->addBody(node()), "no body component"));
  EXPECT_TRUE(wrong(graph->addCollider(top), "no collider"));
  EXPECT_TRUE(wrong(graph->addCollider(part({})), "at or above"));
  EXPECT_TRUE(wrong(graph->addCollider(part(top)), "not registered"));
  EXPECT_TRUE(wrong(top.teleport({}), "no registered body"));

  const Node bad = node({.parent = top, .collider = ColliderDesc{round(-1)}});
  EXPECT_TRUE(invalid(graph->addBody(top), {"\"cart\"", "colliders[1]"}));
  EXPECT_EQ(world->bodyCount(), 0U);
  bad.setCollider({});
  EXPECT_TRUE(graph->addBody(top));
  EXPECT_TRUE(wrong(graph->addBody(top), "already registered"));
  EXPECT_TRUE(wrong(top.setBody(BodyDesc{}), "is registered"));
}

TEST_P(Nodes, BadValuesAreRefusedAndChangeNothing) {
  const Node top = node({.name = "lamp"});
  EXPECT_TRUE(invalid(top.setTransform({{kNan}}), {"\"lamp\"", "position", "finite"}));
  EXPECT_TRUE(invalid(top.setTransform({.scale = {1, 0, 1}}), {"scale is (1, 0, 1)"}));
  EXPECT_TRUE(invalid(top.setPoseTarget({.rotation = {0, 0, 0, 2}}), {"unit quaternion"}));
  EXPECT_TRUE(invalid(graph->addNode({.transform = {{kInfinity}}}), {"transform.position"}));
  EXPECT_TRUE(invalid(top.setBlendWeights({0, 0}), {"weights"}));
  EXPECT_TRUE(invalid(top.setBlendWeights({kNan, 1}), {"weights"}));
  EXPECT_TRUE(invalid(top.setParent(node({.parent = top})), {"below it"}));
  EXPECT_EQ(top.transform(), scene::Transform{});
  EXPECT_EQ(top.parent(), Node{});
  EXPECT_FALSE(top.poseTarget());
}

TEST_P(Nodes, ARemovedBodyComesBackFromItsNodeAsItWas) {
  const Node top = actor(kDynamic);
  top.body().setGravityScale(3);
  top.setLinearVelocity({1, 0});
  EXPECT_TRUE(graph->removeBody(top));
  EXPECT_FALSE(graph->removeBody(top));
  EXPECT_TRUE(top.setTransform({{5, 5}}));
  const BodyDesc again = graph->addBody(top)->desc();
  EXPECT_EQ(again.position, (Vec3{5, 5}));
  EXPECT_EQ(again.gravityScale, 3);
  EXPECT_EQ(again.linearVelocity, (Vec3{1, 0}));
  EXPECT_EQ(again.colliders.size(), 1U);
}

TEST_P(Nodes, DestroyingANodeRemovesAllBelowItAndLeavesItsHandlesSafe) {
  KEEL_NEEDS(JointType::Fixed);
  const Node top = actor(kDynamic);
  const Node group = node({.parent = top});
  const Node inner = actor(BodyType::KinematicPosition, {3, 0}, group);
  graph->addCollider(part(group));
  join({.bodyA = top.body(), .bodyB = inner.body()});
  inner.setTransform({{4, 0}});
  inner.setPoseTarget({});

  EXPECT_TRUE(graph->removeNode(group));
  EXPECT_FALSE(graph->removeNode(group));
  const Node reused = node();
  graph->capturePoseTargets();
  tick();
  EXPECT_EQ(world->bodyCount(), 1U);
  EXPECT_EQ(world->colliderCount(), 1U);
  EXPECT_EQ(world->jointCount(), 0U);
  EXPECT_TRUE(top.children().empty());
  EXPECT_TRUE(reused.valid() && !inner.valid() && !Node{}.valid());
  EXPECT_TRUE(refused(inner.setTransform({}), ErrorCode::StaleHandle, {"Node::setTransform"}));
  EXPECT_EQ(inner.name(), "");
  EXPECT_TRUE(reported(ErrorCode::StaleHandle, {"Node::name"}));

  graph.reset();
  EXPECT_EQ(world->bodyCount(), 0U);
}

TEST_P(Nodes, AColliderThatChangesOwnerLeavesItsOldBody) {
  const Node first = actor(kDynamic);
  const Node second = actor(kDynamic, {5, 0});
  const Node hat = part(first, {0, 1});
  graph->addCollider(hat);
  hat.setParent(node({.parent = first, .transform = {{0, 1}}}));
  graph->sync();
  EXPECT_THAT(hat.collider().desc().offset.position, isNear({0, 2}));

  hat.setParent(second);
  EXPECT_EQ(first.body().colliders().size(), 1U);
  EXPECT_EQ(graph->addCollider(hat)->body(), second.body());
  hat.setBody(BodyDesc{});
  EXPECT_EQ(second.body().colliders().size(), 1U);
}

TEST_P(Nodes, AnAdoptedBodyMovesItsNode) {
  const RigidBody body = add(ball({2, 0}).moving({60, 0}));
  const Node top = node();
  graph->adoptBody(top, body);
  EXPECT_EQ(at(top), (Vec3{2, 0}));
  tick();
  EXPECT_THAT(at(top), isNear({3, 0}));
  EXPECT_TRUE(refused(graph->adoptBody(node(), body), ErrorCode::InvalidState, {"has a node"}));
}

TEST_P(Nodes, EventsNameNodesThatAreAlreadyInPlaceAndMayBeDestroyed) {
  const Node target = actor(BodyType::Static);
  const Node shot = actor(kDynamic, {-2, 0});
  shot.setLinearVelocity({5, 0});
  std::vector<Node> named;
  const Subscription hit = shot.on<CollisionStart>([&](const CollisionStart& event) {
    named = {graph->nodeOf(event.a), graph->nodeOf(event.b)};
    EXPECT_EQ(at(shot), shot.body().position());
    graph->removeNode(shot);
  });
  const Subscription parted = graph->on<CollisionEnd>(
      [&](const CollisionEnd& event) { named.push_back(graph->nodeOf(event.b)); });
  tick(30);
  EXPECT_THAT(named, ElementsAre(target, shot, shot));
  EXPECT_FALSE(shot.valid());
  EXPECT_EQ(graph->nodeOf(add(ball({9, 9})).userData()), Node{});
}

TEST_P(Nodes, ATriggerGoesToTheSensorsNode) {
  KEEL_NEEDS(Need::Sensors);
  const Node gate = node({.body = BodyDesc{}});
  const Node eye = node({.parent = gate, .collider = {{.shape = round(1), .sensor = true}}});
  graph->addBody(gate);
  const Node visitor = actor(kDynamic);
  std::vector<Node> named;
  const Subscription seen = eye.on<TriggerEnter>([&](const TriggerEnter& event) {
    named = {graph->nodeOf(event.sensor), graph->colliderNodeOf(event.sensor),
             graph->nodeOf(event.other)};
  });
  tick();
  EXPECT_THAT(named, ElementsAre(gate, eye, visitor));
}

TEST_P(Nodes, AFallenBodyLeavesItsNodeUnregistered) {
  reopen({.destroyBelowHeight = -1.0F});
  const Node stone = actor(kDynamic);
  tick(60);
  EXPECT_FALSE(stone.body().valid());
  stone.setTransform({});
  EXPECT_TRUE(graph->addBody(stone));
}

TEST_P(Nodes, ComponentsKeepTheirLiveEditsAndReadBack) {
  const Node crate = actor(kDynamic);
  crate.collider().setFriction(0.02F);
  crate.body().setGravityScale(3);
  EXPECT_EQ(crate.bodyDesc()->gravityScale, 3);
  graph->removeBody(crate);
  graph->addBody(crate);
  EXPECT_EQ(crate.collider().desc().friction, 0.02F);

  crate.collider().setRestitution(0.5F);
  graph->removeCollider(crate);
  diagnostics.clear();  // it has nothing left to derive a mass from
  EXPECT_EQ(crate.colliderDesc()->restitution, 0.5F);
  EXPECT_FALSE(node().bodyDesc() || node().colliderDesc());
}

TEST_P(Nodes, KeepTheirOwnUserDataAndWeights) {
  const Node limb = actor(kDynamic);
  limb.setUserData(7);
  limb.setBlendWeights({1, 3});
  EXPECT_EQ(limb.userData(), 7U);
  EXPECT_EQ(limb.blendWeights(), (scene::BlendWeights{1, 3}));
}

TEST_P(Nodes, ListeningToOneThatIsNotRegisteredIsExplained) {
  EXPECT_FALSE(node().on<BodySleep>([](const BodySleep&) {}).connected());
  EXPECT_TRUE(reported(ErrorCode::InvalidState, {"Node::on", "no registered body"}));
}

}  // namespace
}  // namespace keel::conformance
