// Overwrites the state in place. The objects already match, so nothing is made or destroyed but
// contacts, and members are written directly, since Box2D's setters have side effects.
//
// Box2D prepends a joint or a contact to the world's list and to both bodies' lists at once. So
// appending them in the world's order gives each body's order too.
#include <algorithm>

#include "keel/solver/bytes.hpp"
#include "rollback/format.hpp"
#include "rollback/rollback.hpp"

namespace keel::box2d {
namespace {

using namespace saved;

/// Rebuilds one of the world's lists.
template <class Item>
class Appender {
 public:
  explicit Appender(Item*& first) : end_(&first) { first = nullptr; }

  template <class Parts>
  void append(Item& item, const Parts& parts) {
    *end_ = &item;
    parts.previous = std::exchange(last_, &item);
    parts.next = nullptr;
    end_ = &parts.next;
  }

 private:
  Item** end_;
  Item* last_{};
};

/// Appends to a body's list of edges. `first` is called only for an empty list.
template <class Edge, class First>
void appendEdge(Edge& edge, Edge*& last, First first) {
  (last != nullptr ? last->next : first()) = &edge;
  edge.prev = std::exchange(last, &edge);
  edge.next = nullptr;
}

// A contact's class depends on these two.
bool sameShapes(const b2Contact& contact, const b2Fixture* a, const b2Fixture* b) {
  return contact.GetFixtureA()->GetType() == a->GetType() &&
         contact.GetFixtureB()->GetType() == b->GetType();
}

class Restorer {
 public:
  Restorer(State& state, std::span<const std::byte> bytes, RestoreScratch& scratch)
      : state_(state),
        scratch_(scratch),
        manager_(contactManager(state.world)),
        tree_(partsOf(manager_.m_broadPhase)),
        in_(bytes),
        header_(in_.get<Header>()) {}

  void run() {
    partsOf(state_.world).inverseStep = header_.inverseStep;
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
    if (capacity > tree_.capacity) {
      b2Free(tree_.nodes);
      tree_.nodes = static_cast<b2TreeNode*>(b2Alloc(capacity * int32{sizeof(b2TreeNode)}));
    }
    tree_.capacity = capacity;

    b2TreeNode* nodes = tree_.nodes;
    std::vector<int32>& subtrees = scratch_.subtrees;
    subtrees.clear();
    for (std::uint32_t i = 0; i < header_.nodeCount; ++i) {
      const auto word = in_.get<NodeWord>();
      const auto index = static_cast<int32>(word & kNodeIndex);
      b2TreeNode& node = nodes[index];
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
      b2TreeNode& first = nodes[node.child1];
      b2TreeNode& second = nodes[node.child2];
      first.parent = second.parent = index;
      node.height = 1 + std::max(first.height, second.height);
      node.aabb.Combine(first.aabb, second.aabb);
    }
    tree_.root = subtrees.empty() ? b2_nullNode : subtrees.back();
  }

  void restoreFreeNodes() {
    int32* link = &tree_.firstFree;
    for (std::uint32_t i = 0; i < header_.freeCount; ++i) {
      *link = in_.get<int32>();
      b2TreeNode& node = tree_.nodes[*link];
      node.height = -1;
      link = &node.next;
    }
    *link = b2_nullNode;
  }

  void restoreMoves() {
    tree_.moveCount = 0;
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
    Appender<b2Body> list(partsOf(state_.world).bodies);
    for (std::uint32_t i = 0; i < header_.bodyCount; ++i) {
      BodySlot& slot = state_.bodies[slotOf(in_.get<BodyId>())];
      const BodyParts parts = partsOf(*slot.body);
      list.append(*slot.body, parts);
      parts.joints = nullptr;
      parts.contacts = nullptr;
      restoreMotion(slot, parts);
      restoreFixtures(parts.fixtures);
    }

    // A step that failed may have left a NaN even here.
    const BodyParts ground = partsOf(*state_.ground);
    list.append(*state_.ground, ground);
    ground.joints = nullptr;
    b2Transform identity;
    identity.SetIdentity();
    place(ground, {identity, {0, 0}, {0, 0}, 0, 0});
    move(ground, Movement{});
  }

  static void place(const BodyParts& parts, const Placement& placement) {
    parts.transform = placement.transform;
    parts.sweep.c0 = placement.startCenter;
    parts.sweep.c = placement.center;
    parts.sweep.a0 = placement.startAngle;
    parts.sweep.a = placement.angle;
    parts.sweep.alpha0 = 0;
  }

  static void move(const BodyParts& parts, const Movement& movement) {
    parts.velocity = movement.velocity;
    parts.spin = movement.spin;
    parts.force = movement.force;
    parts.torque = movement.torque;
  }

  void restoreMotion(BodySlot& slot, const BodyParts& parts) {
    place(parts, in_.get<Placement>());
    const Movement movement =
        slot.body->GetType() == b2_staticBody ? Movement{} : in_.get<Movement>();
    slot.body->SetAwake(slot.awake());
    slot.restSeconds = movement.restSeconds;
    move(parts, movement);
  }

  void restoreFixtures(b2Fixture*& first) {
    b2Fixture** link = &first;
    while (const auto id = in_.get<ColliderId>()) {
      state_.colliders[slotOf(id)].forEachFixture([&](b2Fixture& fixture) {
        const FixtureParts parts = partsOf(fixture);
        *std::exchange(link, &parts.next) = &fixture;
        fixture.GetUserData().pointer &= ~kLiveSurface;
        if (in_.get<std::uint32_t>() != 0) setFlag(fixture, kLiveSurface);
        for (b2FixtureProxy& proxy : parts.proxies) {
          proxy.proxyId = in_.get<int32>();
          tree_.nodes[proxy.proxyId].userData = &proxy;
          proxy.aabb = tree_.nodes[proxy.proxyId].aabb;  // only `b2Fixture::GetAABB` reads this
        }
      });
    }
    *link = nullptr;
  }

  b2Joint& restoreJoint() {
    const bool isLock = in_.get<JointRole>() == JointRole::Lock;
    const std::uint32_t index = slotOf(in_.get<JointId>());
    b2Joint& joint = isLock ? *state_.bodies[index].lock : *state_.joints[index].joint;
    for (float* value : carriedBy(joint)) {
      const auto carried = in_.get<float>();
      if (value != nullptr) *value = carried;
    }
    if (isLock) {
      anchorOf(joint) = in_.get<b2Vec2>();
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
      appendEdge(
          edge, &body == state_.ground ? lastOfGround : scratch_.lastJoints[slotOf(body)],
          [&body]() -> auto& { return partsOf(body).joints; });
    };

    Appender<b2Joint> list(partsOf(state_.world).joints);
    for (std::uint32_t i = 0; i < header_.jointCount; ++i) {
      b2Joint& joint = restoreJoint();
      const JointParts parts = partsOf(joint);
      list.append(joint, parts);
      link(parts.edgeA, *joint.GetBodyA());
      link(parts.edgeB, *joint.GetBodyB());
    }
  }

  // Any old contact of the right class will do, since all that it holds is overwritten.
  b2Contact& takeContact(const b2FixtureProxy& a, const b2FixtureProxy& b) {
    if (spare_ != nullptr) {
      b2Contact& old = *std::exchange(spare_, spare_->GetNext());
      if (sameShapes(old, a.fixture, b.fixture)) return old;
      freeContact(manager_, old);
    }
    return allocateContact(manager_, a, b);
  }

  void restoreTouch(b2Contact& contact) {
    b2Manifold& manifold = *contact.GetManifold();
    manifold.pointCount = 0;
    if (!contact.IsTouching()) return;

    const auto touch = in_.get<Touch>();
    contact.SetFriction(touch.friction);
    contact.SetRestitution(touch.restitution);
    contact.SetTangentSpeed(touch.tangentSpeed);
    manifold.type = static_cast<b2Manifold::Type>(touch.type);
    manifold.pointCount = static_cast<int32>(touch.pointCount);
    manifold.localNormal = touch.localNormal;
    manifold.localPoint = touch.localPoint;
    for (std::uint32_t i = 0; i < touch.pointCount; ++i)
      manifold.points[i] = in_.get<b2ManifoldPoint>();
  }

  void restoreContacts() {
    scratch_.lastContacts.assign(state_.bodies.size(), nullptr);
    const auto link = [this](b2ContactEdge& edge, b2Contact& contact, b2Body& body, b2Body& other) {
      edge.contact = &contact;
      edge.other = &other;
      appendEdge(
          edge, scratch_.lastContacts[slotOf(body)], [&body]() -> auto& {
            return partsOf(body).contacts;
          });
    };

    spare_ = manager_.m_contactList;
    Appender<b2Contact> list(manager_.m_contactList);
    for (std::uint32_t i = 0; i < header_.contactCount; ++i) {
      const auto pair = in_.get<Pair>();
      const auto& a = *static_cast<const b2FixtureProxy*>(tree_.nodes[pair.leafA].userData);
      const auto& b = *static_cast<const b2FixtureProxy*>(tree_.nodes[pair.leafB].userData);
      b2Contact& contact = takeContact(a, b);
      const ContactParts parts = partsOf(contact);
      parts.fixtureA = a.fixture;
      parts.fixtureB = b.fixture;
      parts.childA = a.childIndex;
      parts.childB = b.childIndex;
      parts.flags = pair.flags;
      restoreTouch(contact);

      list.append(contact, parts);
      link(parts.edgeA, contact, *a.fixture->GetBody(), *b.fixture->GetBody());
      link(parts.edgeB, contact, *b.fixture->GetBody(), *a.fixture->GetBody());
    }
    while (spare_ != nullptr) freeContact(manager_, *std::exchange(spare_, spare_->GetNext()));
    manager_.m_contactCount = static_cast<int32>(header_.contactCount);
  }

  State& state_;
  RestoreScratch& scratch_;
  b2ContactManager& manager_;
  BroadPhaseParts tree_;
  ByteReader in_;
  Header header_;
  b2Contact* spare_{};  ///< The old contacts that are still to be reused or freed.
};

}  // namespace

void Rollback::restoreState(std::span<const std::byte> bytes) {
  Restorer(state_, bytes, scratch_).run();
}

}  // namespace keel::box2d
