// Checks bytes from outside against the objects that the adapter holds. Box2D trusts every index
// and asserts on much else, so whatever restore.cpp relies on is proved here first.
//
// Numbers are checked for range only. A wrong one that is in range gives a wrong simulation, or at
// worst a step that fails.
#include <algorithm>
#include <bit>
#include <limits>
#include <string>
#include <utility>

#include "keel/limits.hpp"
#include "keel/solver/bytes.hpp"
#include "rollback/format.hpp"
#include "rollback/rollback.hpp"

namespace keel::box2d {
namespace {

using namespace saved;

// A box reaches several times a step's movement beyond its body.
constexpr float kReach = 16 * kFarthest;

// Of two materials multiplied together, and of a surface's speed.
constexpr float kMostSurface = limits::kMaxFactor * limits::kMaxFactor;

bool isBetween(float value, float least, float most) { return value >= least && value <= most; }

bool isSound(const b2AABB& box) {
  return isWithin(box.lowerBound, kReach) && isWithin(box.upperBound, kReach) && box.IsValid();
}

bool isSound(const Placement& placement) {
  const b2Rot turn = placement.transform.q;
  return isWithin(turn.s * turn.s + turn.c * turn.c - 1, 1e-3F) &&
         isWithin(placement.transform.p, 2 * kFarthest) &&
         isWithin(placement.startCenter, 2 * kFarthest) &&
         isWithin(placement.center, 2 * kFarthest) && isWithin(placement.startAngle, kFarthest) &&
         isWithin(placement.angle, kFarthest);
}

// Continuous collision would use a sleeper's velocity before anything had limited it.
bool isSound(const Movement& movement, bool awake) {
  const float most = awake ? kGreatest : 0;
  return isWithin(movement.velocity, most) && isWithin(movement.spin, most) &&
         isWithin(movement.force, most) && isWithin(movement.torque, most) &&
         isBetween(movement.restSeconds, 0, kGreatest);
}

bool isSound(const Touch& touch) {
  const std::uint32_t mostPoints = touch.type == b2Manifold::e_circles ? 1 : b2_maxManifoldPoints;
  return touch.type <= b2Manifold::e_faceB && touch.pointCount >= 1 &&
         touch.pointCount <= mostPoints && isBetween(touch.friction, 0, kMostSurface) &&
         isBetween(touch.restitution, 0, 1) && isWithin(touch.tangentSpeed, kMostSurface) &&
         isWithin(touch.localNormal, 2) && isWithin(touch.localPoint, kReach);
}

bool isSound(const b2ManifoldPoint& point) {
  return isWithin(point.localPoint, kReach) && isBetween(point.normalImpulse, 0, kGreatest) &&
         isWithin(point.tangentImpulse, kGreatest);
}

// Box2D puts a chain before a polygon before a circle, and has no contact for two chains.
bool canMeet(const b2Fixture& a, const b2Fixture& b) {
  return a.GetBody() != b.GetBody() && a.GetType() >= b.GetType() &&
         b.GetType() != b2Shape::e_chain &&
         (a.GetBody()->GetType() == b2_dynamicBody || b.GetBody()->GetType() == b2_dynamicBody);
}

/// Which of some slots have been met.
class Seen {
 public:
  explicit Seen(std::size_t count) : seen_(count) {}

  /// False if it is out of range or was met before.
  bool add(std::size_t index) {
    if (index >= seen_.size() || seen_[index]) return false;
    seen_[index] = true;
    return true;
  }

  bool contains(std::size_t index) const { return index < seen_.size() && seen_[index]; }

 private:
  std::vector<bool> seen_;
};

/// Each check returns false once it has found a fault.
class Checker {
 public:
  Checker(State& state, std::span<const std::byte> bytes)
      : state_(state), in_(bytes), awake_(state.bodies.size()) {}

  Result<> run() {
    Seen edited(state_.bodies.size());
    if (read(header_) && checkHeader() && checkTree() && checkMoves() &&
        checkList(header_.awakeCount, awake_) && checkList(header_.editedCount, edited) &&
        checkBodies() && checkJoints() && checkContacts() &&
        require(in_.finished(), "there are bytes after its end")) {
      return {};
    }
    return Error{ErrorCode::CorruptData, std::string("Box2D's state is damaged: ") + fault_};
  }

 private:
  bool require(bool condition, const char* fault) {
    if (!condition) fault_ = fault;
    return condition;
  }

  template <class T>
  bool read(T& value) {
    value = in_.get<T>();
    return require(in_.ok(), "it ends too soon");
  }

  std::size_t capacity() const { return std::size_t{header_.nodeCount} + header_.freeCount; }

  bool checkHeader() {
    constexpr std::size_t kMostNodes = std::numeric_limits<int32>::max() / 2 / sizeof(b2TreeNode);
    const auto is = [](std::uint32_t count, int32 held) { return std::cmp_equal(count, held); };
    b2World& world = state_.world;
    return require(is(header_.bodyCount, world.GetBodyCount() - 1) &&
                       is(header_.jointCount, world.GetJointCount()) &&
                       is(header_.nodeCount, partsOf(contactManager(world).m_broadPhase).nodeCount),
                   "it counts other bodies, joints or shapes than the world has") &&
           require(capacity() > 0 &&
                       capacity() <= std::min(kMostNodes, in_.rest().size() / sizeof(NodeWord)),
                   "the tree's capacity is impossible") &&
           require(header_.forcesApplied <= 1 &&
                       isBetween(header_.inverseStep, 0, 2 / limits::kMinStep),
                   "a value in its header is out of range");
  }

  // Nodes that come children first make one tree if they leave one subtree over.
  bool checkTree() {
    Seen nodes(capacity());
    leaves_.resize(capacity());
    std::uint32_t subtrees = 0;
    for (std::uint32_t i = 0; i < header_.nodeCount; ++i) {
      NodeWord word{};
      if (!read(word) ||
          !require(nodes.add(word & kNodeIndex), "a tree node is repeated or out of range"))
        return false;
      if ((word & kLeaf) == 0) {
        if (!require(subtrees-- >= 2 && (word & kMoved) == 0, "a tree node lacks children"))
          return false;
        continue;
      }
      b2AABB box;
      if (!read(box) || !require(isSound(box), "a bounding box is out of range")) return false;
      leaves_[word & kNodeIndex].present = true;
      ++subtrees;
    }
    for (std::uint32_t i = 0; i < header_.freeCount; ++i) {
      std::uint32_t index{};
      if (!read(index) || !require(nodes.add(index), "a free node is in use or out of range"))
        return false;
    }
    return require(subtrees <= 1, "the tree is in pieces");
  }

  bool checkMoves() {
    for (std::uint32_t i = 0; i < header_.moveCount; ++i) {
      int32 index{};
      if (!read(index) ||
          !require(index >= b2BroadPhase::e_nullProxy && std::cmp_less(index, capacity()),
                   "a moved node is out of range"))
        return false;
    }
    return true;
  }

  bool checkList(std::uint32_t count, Seen& listed) {
    for (std::uint32_t i = 0; i < count; ++i) {
      std::uint32_t slot{};
      if (!read(slot) || !require(listed.add(slot) && state_.bodies[slot].id,
                                  "a listed body is repeated or unknown"))
        return false;
    }
    return true;
  }

  bool checkMotion(const BodySlot& slot) {
    const bool awake = awake_.contains(slotOf(slot.id));
    Placement placement;
    if (!read(placement) || !require(isSound(placement), "a body's pose is out of range"))
      return false;
    if (slot.body->GetType() == b2_staticBody) return require(!awake, "a static body is awake");
    Movement movement;
    return read(movement) && require(isSound(movement, awake), "a body's motion is out of range");
  }

  bool checkFixture(b2Fixture& fixture) {
    std::uint32_t live{};
    if (!read(live) || !require(live <= 1, "a fixture has unknown flags")) return false;
    for (std::size_t child = 0; child < partsOf(fixture).proxies.size(); ++child) {
      std::uint32_t index{};
      if (!read(index) || !require(index < leaves_.size() && leaves_[index].present &&
                                       leaves_[index].fixture == nullptr,
                                   "a fixture has no leaf of its own"))
        return false;
      leaves_[index].fixture = &fixture;
      ++claimedLeaves_;
    }
    return true;
  }

  bool checkColliders(BodyId body, Seen& colliders) {
    for (ColliderId id; read(id);) {
      if (!id) return true;
      const ColliderSlot* collider = findSlot(state_.colliders, id);
      bool sound = require(collider != nullptr && slotOf(collider->body()) == slotOf(body) &&
                               colliders.add(slotOf(id)),
                           "a collider is repeated or not its body's");
      if (sound)
        collider->forEachFixture([&](b2Fixture& piece) { sound = sound && checkFixture(piece); });
      if (!sound) break;
    }
    return false;
  }

  bool checkBodies() {
    Seen bodies(state_.bodies.size());
    Seen colliders(state_.colliders.size());
    for (std::uint32_t i = 0; i < header_.bodyCount; ++i) {
      BodyId id;
      if (!read(id)) return false;
      const BodySlot* slot = findSlot(state_.bodies, id);
      if (!require(slot != nullptr && bodies.add(slotOf(id)), "a body is repeated or unknown") ||
          !checkMotion(*slot) || !checkColliders(id, colliders))
        return false;
    }
    return require(claimedLeaves_ == state_.world.GetProxyCount(), "a collider is missing");
  }

  bool checkCarried(b2Joint& joint) {
    return std::ranges::all_of(carriedBy(joint), [this](const float* place) {
      float value{};
      return read(value) && require(place != nullptr ? isWithin(value, kGreatest)
                                                     : std::bit_cast<std::uint32_t>(value) == 0,
                                    "a joint's impulse is out of range");
    });
  }

  bool checkJoint(Seen& joints) {
    JointId id;
    if (!read(id)) return false;
    const JointSlot* slot = findSlot(state_.joints, id);
    Reaction reaction;
    return require(slot != nullptr && joints.add(slotOf(id)), "a joint is repeated or unknown") &&
           checkCarried(*slot->joint) && read(reaction) &&
           require(reaction.force.IsValid() && b2IsValid(reaction.torque),
                   "a joint's reaction is not finite");
  }

  bool checkLock(Seen& locks) {
    BodyId id;
    if (!read(id)) return false;
    const BodySlot* slot = findSlot(state_.bodies, id);
    b2Vec2 anchor;
    return require(slot != nullptr && slot->lock != nullptr && locks.add(slotOf(id)),
                   "a lock is repeated or unknown") &&
           checkCarried(*slot->lock) && read(anchor) &&
           require(isWithin(anchor, kFarthest), "a lock's anchor is out of range");
  }

  bool checkJoints() {
    Seen joints(state_.joints.size());
    Seen locks(state_.bodies.size());
    for (std::uint32_t i = 0; i < header_.jointCount; ++i) {
      JointRole role{};
      if (!read(role) || !require(role <= JointRole::Lock, "a joint has an unknown role") ||
          !(role == JointRole::Lock ? checkLock(locks) : checkJoint(joints)))
        return false;
    }
    return true;
  }

  bool checkTouch() {
    Touch touch;
    if (!read(touch) || !require(isSound(touch), "a contact's manifold is out of range"))
      return false;
    for (std::uint32_t i = 0; i < touch.pointCount; ++i) {
      b2ManifoldPoint point;
      if (!read(point) || !require(isSound(point), "a contact point is out of range")) return false;
    }
    return true;
  }

  bool checkContacts() {
    const auto fixtureAt = [this](std::uint32_t index) {
      return index < leaves_.size() ? leaves_[index].fixture : nullptr;
    };
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
    for (std::uint32_t i = 0; i < header_.contactCount; ++i) {
      Pair pair;
      if (!read(pair)) return false;
      const b2Fixture* a = fixtureAt(pair.leafA);
      const b2Fixture* b = fixtureAt(pair.leafB);
      if (!require(a != nullptr && b != nullptr && canMeet(*a, *b),
                   "a contact is between shapes that cannot meet") ||
          !require((pair.flags & ~kLastingFlags) == 0, "a contact has unknown flags") ||
          ((pair.flags & kTouching) != 0 && !checkTouch()))
        return false;
      pairs.emplace_back(std::minmax(pair.leafA, pair.leafB));
    }
    std::ranges::sort(pairs);
    return require(std::ranges::adjacent_find(pairs) == pairs.end(), "a contact is repeated");
  }

  struct Leaf {
    bool present{};
    const b2Fixture* fixture{};
  };

  State& state_;
  ByteReader in_;
  Header header_;
  Seen awake_;
  std::vector<Leaf> leaves_;  ///< By node index.
  int32 claimedLeaves_{};
  const char* fault_{};
};

}  // namespace

Result<> Rollback::checkState(std::span<const std::byte> bytes) {
  ByteReader in(bytes);
  if (const auto version = in.get<std::uint32_t>(); in.ok() && version != kVersion) {
    return Error{ErrorCode::Incompatible, "Box2D's state is in format " + std::to_string(version) +
                                              "; this adapter reads " + std::to_string(kVersion)};
  }
  return Checker(state_, bytes).run();
}

}  // namespace keel::box2d
