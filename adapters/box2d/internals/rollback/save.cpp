// Writes the state as format.hpp lays it out. It only reads Box2D.
#include <concepts>

#include "box2d/internals/rollback/format.hpp"
#include "box2d/internals/rollback/rollback.hpp"
#include "keel/solver/bytes.hpp"

namespace keel::box2d {
namespace {

using namespace saved;

std::uint32_t word(std::integral auto value) { return static_cast<std::uint32_t>(value); }

Header headerOf(State& state, const b2DynamicTree& tree) {
  return {.nodeCount = word(tree.*kNodeCount),
          .freeCount = word(tree.*kNodeCapacity - tree.*kNodeCount),
          .moveCount = word(broadPhaseOf(state.world).*kMoveCount),
          .awakeCount = word(state.awake.size()),
          .editedCount = word(state.edited.size()),
          .bodyCount = word(state.world.GetBodyCount() - 1),
          .jointCount = word(state.world.GetJointCount()),
          .contactCount = word(state.world.GetContactCount()),
          .forcesApplied = word(state.forcesApplied),
          .inverseStep = state.world.*kInverseStep};
}

// Climbs the tree by the nodes' parents, and so needs no stack.
void saveTree(const b2DynamicTree& tree, ByteWriter& out) {
  const b2TreeNode* nodes = tree.*kNodes;
  for (int32 at = tree.*kRoot; at != b2_nullNode;) {
    while (!nodes[at].IsLeaf()) at = nodes[at].child1;
    out.put(word(at) | kLeaf | (nodes[at].moved ? kMoved : 0));
    out.put(nodes[at].aabb);

    int32 parent = nodes[at].parent;
    while (parent != b2_nullNode && nodes[parent].child2 == at) {
      out.put(parent);
      at = std::exchange(parent, nodes[parent].parent);
    }
    at = parent == b2_nullNode ? b2_nullNode : nodes[parent].child2;
  }
  for (int32 at = tree.*kFreeList; at != b2_nullNode; at = nodes[at].next) out.put(at);
}

void saveBody(const State& state, b2Body& body, ByteWriter& out) {
  const BodySlot& slot = state.bodies[slotOf(body)];
  const b2Sweep& sweep = body.*kSweep;
  out.put(slot.id);
  out.put(BodyPose{body.GetTransform(), sweep.c0, sweep.c, sweep.a0, sweep.a});
  if (body.GetType() != b2_staticBody) {
    out.put(BodyDynamics{body.*kLinearVelocity, body.*kForce, body.*kAngularVelocity, body.*kTorque,
                         slot.restSeconds});
  }

  for (b2Fixture* fixture = body.GetFixtureList(); fixture != nullptr;
       fixture = fixture->GetNext()) {
    const ColliderSlot& collider = state.colliders[slotOf(*fixture)];
    if (fixture == collider.firstFixture) out.put(collider.id);
    out.put(word(hasFlag(*fixture, kSurfaceEveryStep)));
    for (const b2FixtureProxy& proxy : proxiesOf(*fixture)) out.put(proxy.proxyId);
  }
  out.put(ColliderId{});
}

void saveWarmStart(const WarmStart& warmStart, ByteWriter& out) {
  for (const float* value : warmStart) out.put(value != nullptr ? *value : 0.0F);
}

void saveJoint(const State& state, b2Joint& joint, ByteWriter& out) {
  if (slotOf(joint) == kUnlisted) {
    out.put(JointRole::Lock);
    out.put(state.bodies[slotOf(*joint.GetBodyB())].id);
    saveWarmStart(lockWarmStart(joint), out);
    out.put(lockAnchor(joint));
  } else {
    const JointSlot& slot = state.joints[slotOf(joint)];
    out.put(JointRole::Joint);
    out.put(slot.id);
    saveWarmStart(slot.warmStart(joint), out);
    out.put(Reaction{slot.force, slot.torque});
  }
}

std::uint32_t leafOf(b2Fixture& fixture, int32 child) {
  return word(proxiesOf(fixture)[static_cast<std::size_t>(child)].proxyId);
}

void saveContact(b2Contact& contact, ByteWriter& out) {
  out.put(Pair{leafOf(*contact.GetFixtureA(), contact.GetChildIndexA()),
               leafOf(*contact.GetFixtureB(), contact.GetChildIndexB()),
               contact.*kContactFlags & ContactMembers::kLastingFlags});
  if (!contact.IsTouching()) return;

  const b2Manifold& manifold = *contact.GetManifold();
  out.put(Manifold{contact.GetFriction(), contact.GetRestitution(), contact.GetTangentSpeed(),
                   static_cast<std::uint32_t>(manifold.type), word(manifold.pointCount),
                   manifold.localNormal, manifold.localPoint});
  for (int32 i = 0; i < manifold.pointCount; ++i) out.put(manifold.points[i]);
}

}  // namespace

void Rollback::saveState(std::vector<std::byte>& bytes) {
  b2World& world = state_.world;
  const b2DynamicTree& tree = broadPhaseOf(world).*kTree;

  ByteWriter out(bytes);
  out.put(kVersion);
  out.put(headerOf(state_, tree));
  saveTree(tree, out);
  out.putBytes(std::as_bytes(movesOf(broadPhaseOf(world))));
  out.putBytes(std::as_bytes(std::span(state_.awake)));
  out.putBytes(std::as_bytes(std::span(state_.edited)));
  for (b2Body* body = world.GetBodyList(); body != state_.ground; body = body->GetNext()) {
    saveBody(state_, *body, out);
  }
  for (b2Joint* joint = world.GetJointList(); joint != nullptr; joint = joint->GetNext()) {
    saveJoint(state_, *joint, out);
  }
  for (b2Contact* contact = world.GetContactList(); contact != nullptr;
       contact = contact->GetNext()) {
    saveContact(*contact, out);
  }
}

}  // namespace keel::box2d
