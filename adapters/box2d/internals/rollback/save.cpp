// Writes the state as format.hpp lays it out.
#include <concepts>

#include "box2d/internals/rollback/format.hpp"
#include "box2d/internals/rollback/rollback.hpp"
#include "keel/solver/bytes.hpp"

namespace keel::box2d {
namespace {

using namespace saved;

std::uint32_t word(std::integral auto value) { return static_cast<std::uint32_t>(value); }

Header headerOf(const State& state, std::size_t moveCount) {
  return {.moveCount = word(moveCount),
          .awakeCount = word(state.awake.size()),
          .editedCount = word(state.edited.size()),
          .bodyCount = state.movableCount,
          .jointCount = word(state.world.GetJointCount()),
          .contactCount = word(state.world.GetContactCount()),
          .inverseStep = state.world.*kInverseStep};
}

void saveBody(State& state, b2Body& body, ByteWriter& out) {
  const BodySlot& slot = state.bodies[slotOf(body)];
  const b2Sweep& sweep = body.*kSweep;
  out.put(slot.id);
  out.put(BodyPose{body.GetTransform(), sweep.c0, sweep.c, sweep.a0, sweep.a});
  out.put(BodyDynamics{body.*kLinearVelocity, body.*kForce, body.*kAngularVelocity, body.*kTorque,
                       slot.restSeconds});

  for (b2Fixture* fixture = body.GetFixtureList(); fixture != nullptr;
       fixture = fixture->GetNext()) {
    const ColliderSlot& collider = state.colliders[slotOf(*fixture)];
    if (fixture == collider.firstFixture) out.put(collider.id);
    for (const b2FixtureProxy& leaf : proxiesOf(*fixture))
      out.put(treeOf(state.world).GetFatAABB(leaf.proxyId));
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

void saveContact(const State& state, b2Contact& contact, ByteWriter& out) {
  out.put(Pair{nameOfLeaf(state, *contact.GetFixtureA(), contact.GetChildIndexA()),
               nameOfLeaf(state, *contact.GetFixtureB(), contact.GetChildIndexB()),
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
  listMoves(state_, moveScratch_);

  ByteWriter out(bytes);
  out.put(kVersion);
  out.put(headerOf(state_, moveScratch_.size()));
  out.putBytes(std::as_bytes(std::span(moveScratch_)));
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
    saveContact(state_, *contact, out);
  }
}

}  // namespace keel::box2d
