// Writes the state as format.hpp lays it out. It only reads Box2D.
#include <algorithm>
#include <concepts>

#include "keel/solver/bytes.hpp"
#include "rollback/format.hpp"
#include "rollback/rollback.hpp"

namespace keel::box2d {
namespace {

using namespace saved;

std::uint32_t word(std::integral auto value) { return static_cast<std::uint32_t>(value); }

Header headerOf(State& state, const BroadPhaseParts& tree) {
  return {.nodeCount = word(tree.nodeCount),
          .freeCount = word(tree.capacity - tree.nodeCount),
          .moveCount = word(tree.moveCount),
          .awakeCount = word(state.awake.size()),
          .editedCount = word(state.edited.size()),
          .bodyCount = word(state.world.GetBodyCount() - 1),
          .jointCount = word(state.world.GetJointCount()),
          .contactCount = word(state.world.GetContactCount()),
          .forcesApplied = word(state.forcesApplied),
          .inverseStep = partsOf(state.world).inverseStep};
}

// It climbs by the nodes' parents, so it needs no stack.
void saveTree(const BroadPhaseParts& tree, ByteWriter& out) {
  const b2TreeNode* nodes = tree.nodes;
  for (int32 at = tree.root; at != b2_nullNode;) {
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
  for (int32 at = tree.firstFree; at != b2_nullNode; at = nodes[at].next) out.put(at);
}

void saveBody(const State& state, b2Body& body, ByteWriter& out) {
  const BodySlot& slot = state.bodies[slotOf(body)];
  const BodyParts parts = partsOf(body);
  out.put(slot.id);
  out.put(Placement{parts.transform, parts.sweep.c0, parts.sweep.c, parts.sweep.a0, parts.sweep.a});
  if (body.GetType() != b2_staticBody) {
    out.put(Movement{parts.velocity, parts.force, parts.spin, parts.torque, slot.restSeconds});
  }

  for (b2Fixture* fixture = parts.fixtures; fixture != nullptr; fixture = fixture->GetNext()) {
    const ColliderSlot& collider = state.colliders[slotOf(*fixture)];
    if (fixture == collider.firstFixture) out.put(collider.id);
    out.put(word(hasFlag(*fixture, kLiveSurface)));
    for (const b2FixtureProxy& proxy : partsOf(*fixture).proxies) out.put(proxy.proxyId);
  }
  out.put(ColliderId{});
}

void saveJoint(const State& state, b2Joint& joint, ByteWriter& out) {
  Carried carried{};
  std::ranges::transform(carriedBy(joint), carried.begin(),
                         [](const float* value) { return value != nullptr ? *value : 0; });
  if (slotOf(joint) == kUnlisted) {
    out.put(JointRole::Lock);
    out.put(state.bodies[slotOf(*joint.GetBodyB())].id);
    out.put(carried);
    out.put(anchorOf(joint));
  } else {
    const JointSlot& slot = state.joints[slotOf(joint)];
    out.put(JointRole::Joint);
    out.put(slot.id);
    out.put(carried);
    out.put(Reaction{slot.force, slot.torque});
  }
}

std::uint32_t leafOf(b2Fixture& fixture, int32 child) {
  return word(partsOf(fixture).proxies[static_cast<std::size_t>(child)].proxyId);
}

void saveContact(b2Contact& contact, ByteWriter& out) {
  const ContactParts parts = partsOf(contact);
  out.put(Pair{leafOf(*parts.fixtureA, parts.childA), leafOf(*parts.fixtureB, parts.childB),
               parts.flags & kLastingFlags});
  if (!contact.IsTouching()) return;

  const b2Manifold& manifold = *contact.GetManifold();
  out.put(Touch{contact.GetFriction(), contact.GetRestitution(), contact.GetTangentSpeed(),
                static_cast<std::uint32_t>(manifold.type), word(manifold.pointCount),
                manifold.localNormal, manifold.localPoint});
  for (int32 i = 0; i < manifold.pointCount; ++i) out.put(manifold.points[i]);
}

}  // namespace

void Rollback::saveState(std::vector<std::byte>& bytes) {
  b2World& world = state_.world;
  const BroadPhaseParts tree = partsOf(contactManager(world).m_broadPhase);

  ByteWriter out(bytes);
  out.put(headerOf(state_, tree));
  saveTree(tree, out);
  out.putBytes(std::as_bytes(std::span(tree.moves, word(tree.moveCount))));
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
