// Overwrites the state in place. The objects already match, so nothing is made or destroyed but
// contacts, and members are written directly, since Box2D's setters have side effects.
//
// A joint or a contact joins the world's list and both bodies' lists at the front. So adding them
// in the reverse of the world's order gives each body's order too.
#include <utility>

#include "box2d/internals/contact_list.hpp"
#include "box2d/internals/linked_list.hpp"
#include "box2d/internals/rollback/format.hpp"
#include "box2d/internals/rollback/rollback.hpp"
#include "box2d/internals/rollback/version1.hpp"
#include "keel/solver/bytes.hpp"

namespace keel::box2d {
namespace {

using namespace saved;

void setMotion(b2Body& body, const BodyPose& pose, const BodyDynamics& dynamics) {
  body.*kTransform = pose.transform;
  b2Sweep& sweep = body.*kSweep;
  sweep.c0 = pose.startCenter;
  sweep.c = pose.center;
  sweep.a0 = pose.startAngle;
  sweep.a = pose.angle;
  sweep.alpha0 = 0;
  body.*kLinearVelocity = dynamics.velocity;
  body.*kAngularVelocity = dynamics.spin;
  body.*kForce = dynamics.force;
  body.*kTorque = dynamics.torque;
}

// A contact's C++ class depends on the types of its two shapes.
bool sameShapes(const b2Contact& contact, const b2Fixture* a, const b2Fixture* b) {
  return contact.GetFixtureA()->GetType() == a->GetType() &&
         contact.GetFixtureB()->GetType() == b->GetType();
}

class Restorer {
 public:
  Restorer(State& state, std::span<const std::byte> bytes)
      : state_(state),
        manager_(state.world.*kContactManager),
        in_(bytes.subspan(sizeof kVersion)),
        header_(in_.get<Header>()) {}

  void run() {
    state_.world.*kInverseStep = header_.inverseStep;
    restoreMoves();
    restoreList<AwakeList>(header_.awakeCount);
    restoreList<EditedList>(header_.editedCount);
    restoreBodies();
    restoreJoints();
    restoreContacts();
  }

 private:
  void restoreMoves() {
    forgetMoves(state_.world);
    for (std::uint32_t i = 0; i < header_.moveCount; ++i)
      manager_.m_broadPhase.TouchProxy(findLeaf(state_, in_.get<LeafName>())->proxyId);
  }

  template <class List>
  void restoreList(std::uint32_t count) {
    List::clear(state_);
    for (std::uint32_t i = 0; i < count; ++i) List::add(state_, in_.get<std::uint32_t>());
  }

  // Each body in turn goes just before the ground body, which leaves them in the saved order.
  void restoreBodies() {
    for (std::uint32_t i = 0; i < header_.bodyCount; ++i) {
      BodySlot& slot = state_.bodies[slotOf(in_.get<BodyId>())];
      b2Body& body = *slot.body;
      if (body.GetNext() != state_.ground) {
        unlink(body, state_.world.*kBodyList, kPreviousBody, kNextBody);
        insertAfter(body, *(state_.ground->*kPreviousBody), kPreviousBody, kNextBody);
      }
      const auto pose = in_.get<BodyPose>();
      const auto dynamics = in_.get<BodyDynamics>();
      body.SetAwake(slot.awake());
      slot.restSeconds = dynamics.restSeconds;
      setMotion(body, pose, dynamics);
      restoreFixtures(body.*kFixtureList);
    }

    // A step that failed may have left a NaN even in the ground body.
    setMotion(*state_.ground, {toTransform({}), {0, 0}, {0, 0}, 0, 0}, {});
  }

  void restoreFixtures(b2Fixture*& first) {
    b2Fixture** link = &first;
    while (const auto id = in_.get<ColliderId>()) {
      state_.colliders[slotOf(id)].forEachFixture([&](b2Fixture& fixture) {
        *std::exchange(link, &(fixture.*kNextFixture)) = &fixture;
        for (b2FixtureProxy& leaf : proxiesOf(fixture)) {
          leaf.aabb = in_.get<b2AABB>();  // only `b2Fixture::GetAABB` reads this copy
          setLeafBox(state_.world, leaf, leaf.aabb);
        }
      });
    }
    *link = nullptr;
  }

  b2Joint& restoreJoint() {
    const bool isLock = in_.get<JointRole>() == JointRole::Lock;
    const std::uint32_t index = slotOf(in_.get<JointId>());
    b2Joint& joint = isLock ? *state_.bodies[index].lock : *state_.joints[index].joint;
    for (float* value : isLock ? lockWarmStart(joint) : state_.joints[index].warmStart(joint)) {
      const auto stored = in_.get<float>();
      if (value != nullptr) *value = stored;
    }
    if (isLock) {
      lockAnchor(joint) = in_.get<b2Vec2>();
    } else {
      const auto reaction = in_.get<Reaction>();
      state_.joints[index].force = reaction.force;
      state_.joints[index].torque = reaction.torque;
    }
    return joint;
  }

  void restoreJoints() {
    b2Joint* reversed = nullptr;
    for (std::uint32_t i = 0; i < header_.jointCount; ++i) {
      b2Joint& joint = restoreJoint();
      joint.GetBodyA()->*kJointEdges = joint.GetBodyB()->*kJointEdges = nullptr;
      joint.*kNextJoint = std::exchange(reversed, &joint);
    }

    state_.world.*kJointList = nullptr;
    while (reversed != nullptr) {
      b2Joint& joint = *std::exchange(reversed, reversed->GetNext());
      pushFront(joint, state_.world.*kJointList, kPreviousJoint, kNextJoint);
      pushFront(joint.*kJointEdgeA, joint.GetBodyA()->*kJointEdges);
      pushFront(joint.*kJointEdgeB, joint.GetBodyB()->*kJointEdges);
    }
  }

  void freeContact(b2Contact& contact) {
    contact.GetManifold()->pointCount = 0;  // otherwise Box2D would wake the bodies
    ContactMembers::Destroy(&contact, manager_.m_allocator);
  }

  // Any old contact of the right class will do, since all that it holds is overwritten.
  b2Contact& takeContact(const b2FixtureProxy& a, const b2FixtureProxy& b) {
    if (spare_ != nullptr) {
      b2Contact& old = *std::exchange(spare_, spare_->GetNext());
      if (sameShapes(old, a.fixture, b.fixture)) return old;
      freeContact(old);
    }
    return *ContactMembers::Create(a.fixture, a.childIndex, b.fixture, b.childIndex,
                                   manager_.m_allocator);
  }

  void restoreManifold(b2Contact& contact) {
    b2Manifold& manifold = *contact.GetManifold();
    manifold.pointCount = 0;
    if (!contact.IsTouching()) return;

    const auto stored = in_.get<Manifold>();
    contact.SetFriction(stored.friction);
    contact.SetRestitution(stored.restitution);
    contact.SetTangentSpeed(stored.tangentSpeed);
    manifold.type = static_cast<b2Manifold::Type>(stored.type);
    manifold.pointCount = static_cast<int32>(stored.pointCount);
    manifold.localNormal = stored.localNormal;
    manifold.localPoint = stored.localPoint;
    for (std::uint32_t i = 0; i < stored.pointCount; ++i)
      manifold.points[i] = in_.get<b2ManifoldPoint>();
  }

  void restoreContacts() {
    spare_ = takeAllContacts(state_);
    b2Contact* reversed = nullptr;
    for (std::uint32_t i = 0; i < header_.contactCount; ++i) {
      const auto pair = in_.get<Pair>();
      const b2FixtureProxy& a = *findLeaf(state_, pair.a);
      const b2FixtureProxy& b = *findLeaf(state_, pair.b);
      b2Contact& contact = takeContact(a, b);
      contact.*kFixtureA = a.fixture;
      contact.*kFixtureB = b.fixture;
      contact.*kChildA = a.childIndex;
      contact.*kChildB = b.childIndex;
      contact.*kContactFlags = pair.flags;
      restoreManifold(contact);
      contact.*kNextContact = std::exchange(reversed, &contact);
    }
    while (spare_ != nullptr) freeContact(*std::exchange(spare_, spare_->GetNext()));

    const ActiveContactsOnly apart(state_);
    while (reversed != nullptr) fileContact(state_, *std::exchange(reversed, reversed->GetNext()));
  }

  State& state_;
  b2ContactManager& manager_;
  ByteReader in_;
  Header header_;
  b2Contact* spare_{};  ///< The old contacts that are still to be reused or freed.
};

}  // namespace

void Rollback::restoreState(std::span<const std::byte> bytes) {
  if (isVersion1(bytes)) return Restorer(state_, *migrateVersion1(state_, bytes)).run();
  Restorer(state_, bytes).run();
}

}  // namespace keel::box2d
