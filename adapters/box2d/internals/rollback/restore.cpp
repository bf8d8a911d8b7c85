// Overwrites the state in place. The objects already match, so nothing is made or destroyed but
// contacts, and members are written directly, since Box2D's setters have side effects.
//
// Box2D prepends a joint or a contact to the world's list and to both bodies' lists at once. So
// appending them in the world's order gives each body's order too.
#include <algorithm>

#include "box2d/internals/rollback/format.hpp"
#include "box2d/internals/rollback/rollback.hpp"
#include "keel/solver/bytes.hpp"

namespace keel::box2d {
namespace {

using namespace saved;

// Appends to one of Box2D's doubly linked lists. `last` is null while the list is empty.
template <class Item>
void append(Item& item, Item*& first, Item*& last, Item* Item::*previous = &Item::prev,
            Item* Item::*next = &Item::next) {
  (last != nullptr ? last->*next : first) = &item;
  item.*previous = std::exchange(last, &item);
  item.*next = nullptr;
}

void setMotion(b2Body& body, const BodyPose& pose, const BodyDynamics& dynamics) {
  body.*kTransform = pose.transform;
  body.*kSweep = {body.GetLocalCenter(), pose.startCenter, pose.center,
                  pose.startAngle,       pose.angle,       0};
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
  Restorer(State& state, std::span<const std::byte> bytes, RestoreScratch& scratch)
      : state_(state),
        scratch_(scratch),
        manager_(state.world.*kContactManager),
        tree_(manager_.m_broadPhase.*kTree),
        in_(bytes.subspan(sizeof kVersion)),
        header_(in_.get<Header>()) {}

  void run() {
    state_.world.*kInverseStep = header_.inverseStep;
    state_.forcesApplied = header_.forcesApplied != 0;
    restoreTree();
    restoreFreeNodes();
    restoreMoves();
    restoreList<AwakeList>(header_.awakeCount);
    restoreList<EditedList>(header_.editedCount);
    restoreBodies();
    restoreJoints();
    restoreContacts();
  }

 private:
  void restoreTree() {
    // A larger array may stay: Box2D replaces it once it has outgrown the capacity that it is told.
    const auto capacity = static_cast<int32>(header_.nodeCount + header_.freeCount);
    if (capacity > tree_.*kNodeCapacity) {
      b2Free(nodes_);
      nodes_ = static_cast<b2TreeNode*>(b2Alloc(capacity * int32{sizeof(b2TreeNode)}));
    }
    tree_.*kNodeCapacity = capacity;

    std::vector<int32>& subtrees = scratch_.subtrees;
    subtrees.clear();
    for (std::uint32_t i = 0; i < header_.nodeCount; ++i) {
      const auto word = in_.get<NodeWord>();
      const auto index = static_cast<int32>(word & kNodeIndex);
      b2TreeNode& node = nodes_[index];
      node.userData = nullptr;
      node.parent = node.child1 = node.child2 = b2_nullNode;
      node.height = 0;
      node.moved = (word & kMoved) != 0;
      if ((word & kLeaf) != 0) {
        node.aabb = in_.get<b2AABB>();
        subtrees.push_back(index);
        continue;
      }
      node.child2 = subtrees.back();
      subtrees.pop_back();
      node.child1 = std::exchange(subtrees.back(), index);
      b2TreeNode& first = nodes_[node.child1];
      b2TreeNode& second = nodes_[node.child2];
      first.parent = second.parent = index;
      node.height = 1 + std::max(first.height, second.height);
      node.aabb.Combine(first.aabb, second.aabb);
    }
    tree_.*kRoot = subtrees.empty() ? b2_nullNode : subtrees.back();
  }

  void restoreFreeNodes() {
    int32* link = &(tree_.*kFreeList);
    for (std::uint32_t i = 0; i < header_.freeCount; ++i) {
      *link = in_.get<int32>();
      b2TreeNode& node = nodes_[*link];
      node.height = -1;
      link = &node.next;
    }
    *link = b2_nullNode;
  }

  void restoreMoves() {
    manager_.m_broadPhase.*kMoveCount = 0;
    for (std::uint32_t i = 0; i < header_.moveCount; ++i) {
      manager_.m_broadPhase.TouchProxy(in_.get<int32>());
    }
  }

  template <class List>
  void restoreList(std::uint32_t count) {
    List::clear(state_);
    for (std::uint32_t i = 0; i < count; ++i) List::add(state_, in_.get<std::uint32_t>());
  }

  void restoreBodies() {
    b2Body* last = nullptr;
    const auto link = [&](b2Body& body) {
      append(body, state_.world.*kBodyList, last, kPreviousBody, kNextBody);
      body.*kJointEdges = nullptr;
      body.*kContactEdges = nullptr;
    };
    for (std::uint32_t i = 0; i < header_.bodyCount; ++i) {
      BodySlot& slot = state_.bodies[slotOf(in_.get<BodyId>())];
      b2Body& body = *slot.body;
      link(body);
      const auto pose = in_.get<BodyPose>();
      const BodyDynamics dynamics =
          body.GetType() == b2_staticBody ? BodyDynamics{} : in_.get<BodyDynamics>();
      body.SetAwake(slot.awake());
      slot.restSeconds = dynamics.restSeconds;
      setMotion(body, pose, dynamics);
      restoreFixtures(body.*kFixtureList);
    }

    // A step that failed may have left a NaN even in the ground body.
    link(*state_.ground);
    setMotion(*state_.ground, {toTransform({}), {0, 0}, {0, 0}, 0, 0}, {});
  }

  void restoreFixtures(b2Fixture*& first) {
    b2Fixture** link = &first;
    while (const auto id = in_.get<ColliderId>()) {
      state_.colliders[slotOf(id)].forEachFixture([&](b2Fixture& fixture) {
        *std::exchange(link, &(fixture.*kNextFixture)) = &fixture;
        fixture.GetUserData().pointer &= ~kSurfaceEveryStep;
        if (in_.get<std::uint32_t>() != 0) setFlag(fixture, kSurfaceEveryStep);
        for (b2FixtureProxy& proxy : proxiesOf(fixture)) {
          proxy.proxyId = in_.get<int32>();
          nodes_[proxy.proxyId].userData = &proxy;
          proxy.aabb = nodes_[proxy.proxyId].aabb;  // only `b2Fixture::GetAABB` reads this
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
    if (header_.jointCount == 0) return;
    scratch_.lastJoints.assign(state_.bodies.size(), nullptr);
    b2JointEdge* lastOfGround = nullptr;
    const auto link = [&](b2JointEdge& edge, b2Body& body) {
      append(edge, body.*kJointEdges,
             &body == state_.ground ? lastOfGround : scratch_.lastJoints[slotOf(body)]);
    };

    b2Joint* last = nullptr;
    for (std::uint32_t i = 0; i < header_.jointCount; ++i) {
      b2Joint& joint = restoreJoint();
      append(joint, state_.world.*kJointList, last, kPreviousJoint, kNextJoint);
      link(joint.*kJointEdgeA, *joint.GetBodyA());
      link(joint.*kJointEdgeB, *joint.GetBodyB());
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
    scratch_.lastContacts.assign(state_.bodies.size(), nullptr);
    const auto link = [this](b2ContactEdge& edge, b2Contact& contact, b2Body& body, b2Body& other) {
      edge.contact = &contact;
      edge.other = &other;
      append(edge, body.*kContactEdges, scratch_.lastContacts[slotOf(body)]);
    };

    spare_ = std::exchange(manager_.m_contactList, nullptr);
    b2Contact* last = nullptr;
    for (std::uint32_t i = 0; i < header_.contactCount; ++i) {
      const auto pair = in_.get<Pair>();
      const auto& a = *static_cast<const b2FixtureProxy*>(nodes_[pair.leafA].userData);
      const auto& b = *static_cast<const b2FixtureProxy*>(nodes_[pair.leafB].userData);
      b2Contact& contact = takeContact(a, b);
      contact.*kFixtureA = a.fixture;
      contact.*kFixtureB = b.fixture;
      contact.*kChildA = a.childIndex;
      contact.*kChildB = b.childIndex;
      contact.*kContactFlags = pair.flags;
      restoreManifold(contact);

      append(contact, manager_.m_contactList, last, kPreviousContact, kNextContact);
      link(contact.*kContactEdgeA, contact, *a.fixture->GetBody(), *b.fixture->GetBody());
      link(contact.*kContactEdgeB, contact, *b.fixture->GetBody(), *a.fixture->GetBody());
    }
    while (spare_ != nullptr) freeContact(*std::exchange(spare_, spare_->GetNext()));
    manager_.m_contactCount = static_cast<int32>(header_.contactCount);
  }

  State& state_;
  RestoreScratch& scratch_;
  b2ContactManager& manager_;
  b2DynamicTree& tree_;
  b2TreeNode*& nodes_{tree_.*kNodes};  ///< Allocated by `b2Alloc`.
  ByteReader in_;
  Header header_;
  b2Contact* spare_{};  ///< The old contacts that are still to be reused or freed.
};

}  // namespace

void Rollback::restoreState(std::span<const std::byte> bytes) {
  Restorer(state_, bytes, scratch_).run();
}

}  // namespace keel::box2d
