// Checks bytes from outside against the objects that the adapter holds. Box2D trusts every index
// and asserts on much else, so whatever restore.cpp relies on is proved here first.
//
// Numbers are checked for range only. A wrong one that is in range gives a wrong simulation, or at
// worst a step that fails.
#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "box2d/internals/rollback/format.hpp"
#include "box2d/internals/rollback/rollback.hpp"
#include "keel/limits.hpp"
#include "kit/support/slot_set.hpp"

namespace keel::box2d {
namespace {

using namespace saved;

// A leaf's bounding box reaches several times a step's movement beyond its body.
constexpr float kMaxExtent = 16 * kMaxPosition;

// The largest friction of two materials multiplied together, and the largest surface speed.
constexpr float kMostSurface = limits::kMaxFactor * limits::kMaxFactor;

bool isBetween(float value, float least, float most) { return value >= least && value <= most; }

bool isInRange(const b2AABB& box) {
  return isWithin(box.lowerBound, kMaxExtent) && isWithin(box.upperBound, kMaxExtent) &&
         box.IsValid();
}

bool isInRange(const BodyPose& pose) {
  const b2Rot turn = pose.transform.q;
  return isWithin(turn.s * turn.s + turn.c * turn.c - 1, 1e-3F) &&
         isWithin(pose.transform.p, 2 * kMaxPosition) &&
         isWithin(pose.startCenter, 2 * kMaxPosition) && isWithin(pose.center, 2 * kMaxPosition) &&
         isWithin(pose.startAngle, kMaxPosition) && isWithin(pose.angle, kMaxPosition);
}

// Continuous collision would use a sleeper's velocity before anything had limited it.
bool isInRange(const BodyDynamics& dynamics, bool awake) {
  const float most = awake ? kMaxMagnitude : 0;
  return isWithin(dynamics.velocity, most) && isWithin(dynamics.spin, most) &&
         isWithin(dynamics.force, most) && isWithin(dynamics.torque, most) &&
         isBetween(dynamics.restSeconds, 0, kMaxMagnitude);
}

bool isInRange(const Manifold& stored) {
  const std::uint32_t mostPoints = stored.type == b2Manifold::e_circles ? 1 : b2_maxManifoldPoints;
  return stored.type <= b2Manifold::e_faceB && stored.pointCount >= 1 &&
         stored.pointCount <= mostPoints && isBetween(stored.friction, 0, kMostSurface) &&
         isBetween(stored.restitution, 0, 1) && isWithin(stored.tangentSpeed, kMostSurface) &&
         isWithin(stored.localNormal, 2) && isWithin(stored.localPoint, kMaxExtent);
}

bool isInRange(const b2ManifoldPoint& point) {
  return isWithin(point.localPoint, kMaxExtent) &&
         isBetween(point.normalImpulse, 0, kMaxMagnitude) &&
         isWithin(point.tangentImpulse, kMaxMagnitude);
}

// Box2D puts a chain before a polygon before a circle, and has no contact for two chains.
bool canHaveContact(const b2Fixture* a, const b2Fixture* b) {
  return a != nullptr && b != nullptr && a->GetBody() != b->GetBody() &&
         a->GetType() >= b->GetType() && b->GetType() != b2Shape::e_chain &&
         (a->GetBody()->GetType() == b2_dynamicBody || b->GetBody()->GetType() == b2_dynamicBody);
}

// Adds an index that is below `count` to the set. Returns false for any other, and for a repeat.
bool addNew(kit::SlotSet& seen, std::uint32_t index, std::size_t count) {
  return index < count && seen.insert(index);
}

class Checker : kit::StateReader {
 public:
  Checker(State& state, std::span<const std::byte> bytes)
      : StateReader(bytes, "Box2D", kVersion), state_(state), header_(get<Header>()) {}

  Result<> run() {
    if (!checkHeader()) return finish();
    checkTree();
    repeat(header_.moveCount, &Checker::checkMove);
    awake_ = checkBodyList(header_.awakeCount);
    checkBodyList(header_.editedCount);
    repeat(header_.bodyCount, &Checker::checkBody);
    require(claimedLeaves_ == state_.world.GetProxyCount(), "a collider is missing");
    repeat(header_.jointCount, &Checker::checkJointOrLock);
    repeat(header_.contactCount, &Checker::checkContact);
    std::ranges::sort(pairs_);
    require(std::ranges::adjacent_find(pairs_) == pairs_.end(), "a contact is repeated");
    return finish();
  }

 private:
  void repeat(std::uint32_t count, void (Checker::*check)()) {
    for (; count > 0 && ok(); --count) (this->*check)();
  }

  std::size_t capacity() const { return std::size_t{header_.nodeCount} + header_.freeCount; }

  bool checkHeader() {
    constexpr std::size_t kMostNodes = std::numeric_limits<int32>::max() / 2 / sizeof(b2TreeNode);
    b2World& world = state_.world;
    require(std::cmp_equal(header_.bodyCount, world.GetBodyCount() - 1) &&
                std::cmp_equal(header_.jointCount, world.GetJointCount()) &&
                std::cmp_equal(header_.nodeCount, broadPhaseOf(world).*kTree.*kNodeCount),
            "it counts other bodies, joints or shapes than the world has");
    require(capacity() > 0 && capacity() <= std::min(kMostNodes, rest().size() / sizeof(NodeWord)),
            "the tree's capacity is impossible");
    return require(
        header_.forcesApplied <= 1 && isBetween(header_.inverseStep, 0, 2 / limits::kMinStep),
        "a value in its header is out of range");
  }

  // Nodes that come children first make one tree if they leave one subtree over.
  void checkTree() {
    kit::SlotSet nodes;
    leafOwners_.resize(capacity());
    std::uint32_t subtrees = 0;
    for (std::uint32_t i = 0; i < header_.nodeCount; ++i) {
      const auto word = get<NodeWord>();
      const std::uint32_t index = word & kNodeIndex;
      if (!require(addNew(nodes, index, capacity()), "a tree node is repeated or out of range"))
        return;
      if ((word & kLeaf) == 0) {
        require(subtrees-- >= 2 && (word & kMoved) == 0, "a tree node lacks children");
        continue;
      }
      require(isInRange(get<b2AABB>()), "a bounding box is out of range");
      leaves_.insert(index);
      ++subtrees;
    }
    for (std::uint32_t i = 0; i < header_.freeCount; ++i) {
      require(addNew(nodes, get<std::uint32_t>(), capacity()),
              "a free node is in use or out of range");
    }
    require(subtrees <= 1, "the tree is in pieces");
  }

  void checkMove() {
    const auto index = get<int32>();
    require(index >= b2BroadPhase::e_nullProxy && std::cmp_less(index, capacity()),
            "a moved node is out of range");
  }

  kit::SlotSet checkBodyList(std::uint32_t count) {
    kit::SlotSet listed;
    for (; count > 0 && ok(); --count) {
      const auto slot = get<std::uint32_t>();
      require(addNew(listed, slot, state_.bodies.size()) && state_.bodies[slot].id,
              "a listed body is repeated or unknown");
    }
    return listed;
  }

  void checkBody() {
    const auto id = get<BodyId>();
    const BodySlot* slot = findSlot(state_.bodies, id);
    if (!require(slot != nullptr && bodies_.insert(slotOf(id)), "a body is repeated or unknown"))
      return;
    const bool awake = awake_.contains(slotOf(id));
    require(isInRange(get<BodyPose>()), "a body's pose is out of range");
    if (slot->body->GetType() == b2_staticBody) {
      require(!awake, "a static body is awake");
    } else {
      require(isInRange(get<BodyDynamics>(), awake), "a body's motion is out of range");
    }
    while (const auto collider = get<ColliderId>()) checkCollider(collider, *slot->body);
  }

  void checkCollider(ColliderId id, const b2Body& body) {
    const ColliderSlot* slot = findSlot(state_.colliders, id);
    if (require(slot != nullptr && &slot->body() == &body && colliders_.insert(slotOf(id)),
                "a collider is repeated or not its body's"))
      slot->forEachFixture([this](const b2Fixture& fixture) { checkFixture(fixture); });
  }

  void checkFixture(const b2Fixture& fixture) {
    require(get<std::uint32_t>() <= 1, "a fixture has unknown flags");
    for (std::size_t child = 0; child < proxiesOf(fixture).size(); ++child) {
      const auto index = get<std::uint32_t>();
      if (!require(leaves_.contains(index) && leafOwners_[index] == nullptr,
                   "a fixture has no leaf of its own"))
        return;
      leafOwners_[index] = &fixture;
      ++claimedLeaves_;
    }
  }

  void checkWarmStart(const WarmStart& warmStart) {
    for (const float* place : warmStart) {
      const auto value = get<float>();
      require(place != nullptr ? isWithin(value, kMaxMagnitude)
                               : std::bit_cast<std::uint32_t>(value) == 0,
              "a joint's impulse is out of range");
    }
  }

  void checkJointOrLock() {
    const auto role = get<JointRole>();
    require(role <= JointRole::Lock, "a joint has an unknown role");
    role == JointRole::Lock ? checkLock(get<BodyId>()) : checkJoint(get<JointId>());
  }

  void checkJoint(JointId id) {
    const JointSlot* slot = findSlot(state_.joints, id);
    if (!require(slot != nullptr && joints_.insert(slotOf(id)), "a joint is repeated or unknown"))
      return;
    checkWarmStart(slot->warmStart(*slot->joint));
    const auto [force, torque] = get<Reaction>();
    require(force.IsValid() && b2IsValid(torque), "a joint's reaction is not finite");
  }

  void checkLock(BodyId id) {
    const BodySlot* slot = findSlot(state_.bodies, id);
    if (!require(slot != nullptr && slot->lock != nullptr && locks_.insert(slotOf(id)),
                 "a lock is repeated or unknown"))
      return;
    checkWarmStart(lockWarmStart(*slot->lock));
    require(isWithin(get<b2Vec2>(), kMaxPosition), "a lock's anchor is out of range");
  }

  void checkContact() {
    const auto pair = get<Pair>();
    require(leaves_.contains(pair.leafA) && leaves_.contains(pair.leafB) &&
                canHaveContact(leafOwners_[pair.leafA], leafOwners_[pair.leafB]),
            "a contact is between shapes that cannot meet");
    require((pair.flags & ~ContactMembers::kLastingFlags) == 0, "a contact has unknown flags");
    pairs_.emplace_back(std::minmax(pair.leafA, pair.leafB));
    if ((pair.flags & ContactMembers::kTouching) == 0) return;

    const auto stored = get<Manifold>();
    if (!require(isInRange(stored), "a contact's manifold is out of range")) return;
    for (std::uint32_t i = 0; i < stored.pointCount; ++i)
      require(isInRange(get<b2ManifoldPoint>()), "a contact point is out of range");
  }

  State& state_;
  Header header_;

  /// The slots and tree nodes that have been read so far.
  kit::SlotSet awake_, leaves_, bodies_, colliders_, joints_, locks_;

  /// The fixture that has claimed each leaf, by node index.
  std::vector<const b2Fixture*> leafOwners_;

  int32 claimedLeaves_{};
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs_;
};

}  // namespace

Result<> Rollback::checkState(std::span<const std::byte> bytes) {
  return Checker(state_, bytes).run();
}

}  // namespace keel::box2d
