// Version 1 held Box2D's whole tree and the static bodies, and named a leaf by its node's index.
//
//   1
//   OldHeader
//   tree      its nodes: an index with flags, and for a leaf its box; then the free nodes' indices
//   moves     the index of each moved leaf, or -1. It may name a node that has since been freed.
//   awake, edited
//   bodies    id, `BodyPose`, and unless it is static `BodyDynamics`; then its colliders, ended by
//             a null id: an id, and for each fixture whether its contacts ask for their surface on
//             every step, and its leaves' indices
//   joints
//   contacts  idle and active ones mixed, each with an `OldPair` in place of the `Pair`
//
// The parts that are not described are as in format.hpp.
#include "box2d/internals/rollback/version1.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "box2d/internals/rollback/format.hpp"
#include "kit/support/slot_set.hpp"

namespace keel::box2d {
namespace {

using namespace saved;

struct OldHeader {
  std::uint32_t nodeCount{}, freeCount{}, moveCount{}, awakeCount{}, editedCount{};
  std::uint32_t bodyCount{}, jointCount{}, contactCount{};
  std::uint32_t forcesApplied{};
  float inverseStep{};
};

struct OldPair {
  std::uint32_t leafA{}, leafB{}, flags{};
};

constexpr std::uint32_t kOldLeafFlag = 1U << 30;
constexpr std::uint32_t kOldNodeIndex = kOldLeafFlag - 1;

class Migration : kit::StateReader {
 public:
  Migration(const State& state, std::span<const std::byte> bytes)
      : StateReader(bytes, "Box2D", 1), state_(state), old_(get<OldHeader>()) {}

  Result<std::vector<std::byte>> run() {
    readTree();
    const std::span oldMoves = getWords(old_.moveCount);
    const std::span awake = getWords(old_.awakeCount);
    const std::span edited = getWords(old_.editedCount);
    noteAwake(awake);
    for (std::uint32_t i = 0; i < old_.bodyCount && ok(); ++i) readBody();
    for (std::uint32_t i = 0; i < old_.jointCount && ok(); ++i) readJoint();
    for (std::uint32_t i = 0; i < old_.contactCount && ok(); ++i) readContact();
    if (const Result<> read = finish(); !read) return read.error();

    const std::set<LeafName> moves = namesOf(oldMoves);
    std::vector<std::byte> bytes;
    append(bytes, kVersion);
    append(bytes,
           Header{static_cast<std::uint32_t>(moves.size()), old_.awakeCount, old_.editedCount,
                  movableCount_, old_.jointCount, old_.contactCount, old_.inverseStep});
    for (const LeafName name : moves) append(bytes, name);
    for (const Bytes part : {awake, edited, Bytes(objects_), Bytes(idle_), Bytes(active_)})
      appendBytes(bytes, part);
    return bytes;
  }

 private:
  using Bytes = std::span<const std::byte>;

  struct Node {
    b2AABB box{};
    LeafName name{};
    bool isLeaf{}, isClaimed{}, isAwake{}, asksEveryStep{};
  };

  static void appendBytes(std::vector<std::byte>& to, Bytes part) {
    to.insert(to.end(), part.begin(), part.end());
  }

  template <class T>
  static void append(std::vector<std::byte>& to, const T& value) {
    ByteWriter(to, to.size()).put(value);
  }

  Bytes getWords(std::uint32_t count) {
    return require(count <= rest().size() / 4, "a count is too large")
               ? getBytes(std::size_t{count} * 4)
               : Bytes();
  }

  const Node* claimedLeaf(std::uint32_t index) const {
    return index < nodes_.size() && nodes_[index].isClaimed ? &nodes_[index] : nullptr;
  }

  void readTree() {
    const std::uint64_t capacity = std::uint64_t{old_.nodeCount} + old_.freeCount;
    require(std::cmp_equal(old_.bodyCount, state_.world.GetBodyCount() - 1),
            "it counts other bodies than the world has");
    if (!require(capacity <= rest().size() / 4, "the tree's capacity is impossible")) return;
    nodes_.resize(static_cast<std::size_t>(capacity));
    for (std::uint32_t i = 0; i < old_.nodeCount; ++i) {
      const auto word = get<std::uint32_t>();
      if (!require((word & kOldNodeIndex) < capacity, "a tree node is out of range")) return;
      if ((word & kOldLeafFlag) != 0)
        nodes_[word & kOldNodeIndex] = {.box = get<b2AABB>(), .isLeaf = true};
    }
    getWords(old_.freeCount);
  }

  void noteAwake(Bytes slots) {
    for (ByteReader in(slots); !in.rest().empty();) {
      const auto slot = in.get<std::uint32_t>();
      if (require(state_.bodies.findAt(slot) != nullptr, "a listed body is unknown"))
        awake_.insert(slot);
    }
  }

  std::set<LeafName> namesOf(Bytes indices) const {
    std::set<LeafName> names;
    for (ByteReader in(indices); !in.rest().empty();) {
      if (const Node* leaf = claimedLeaf(in.get<std::uint32_t>())) names.insert(leaf->name);
    }
    return names;
  }

  void readBody() {
    const auto id = get<BodyId>();
    const BodySlot* slot = state_.bodies.find(id);
    if (!require(slot != nullptr, "a body is unknown")) return;
    const bool movable = slot->body->GetType() != b2_staticBody;
    const std::size_t start = objects_.size();

    append(objects_, id);
    appendBytes(objects_, getBytes(sizeof(BodyPose) + (movable ? sizeof(BodyDynamics) : 0)));
    while (const auto collider = get<ColliderId>()) readCollider(collider);
    append(objects_, ColliderId{});

    if (movable) {
      ++movableCount_;
    } else {
      objects_.resize(start);
    }
  }

  void readCollider(ColliderId id) {
    const ColliderSlot* slot = state_.colliders.find(id);
    if (!require(slot != nullptr, "a collider is unknown")) return;
    append(objects_, id);
    LeafName name{slotOf(id), 0};
    slot->forEachFixture([&](const b2Fixture& fixture) {
      const bool asks = get<std::uint32_t>() != 0;
      for (std::size_t child = 0; child < proxiesOf(fixture).size(); ++child, ++name.index) {
        const auto index = get<std::uint32_t>();
        if (!require(index < nodes_.size() && nodes_[index].isLeaf && !nodes_[index].isClaimed,
                     "a fixture has no leaf of its own"))
          return;
        Node& leaf = nodes_[index];
        leaf = {leaf.box, name, true, true, awake_.contains(slotOf(slot->body())), asks};
        append(objects_, leaf.box);
      }
    });
  }

  void readJoint() {
    const auto role = get<JointRole>();
    append(objects_, role);
    appendBytes(objects_, getBytes(sizeof(JointId) + WarmStart().size() * sizeof(float) +
                                   (role == JointRole::Lock ? sizeof(b2Vec2) : sizeof(Reaction))));
  }

  void readContact() {
    const auto pair = get<OldPair>();
    const Node* a = claimedLeaf(pair.leafA);
    const Node* b = claimedLeaf(pair.leafB);
    if (!require(a != nullptr && b != nullptr, "a contact is between unknown shapes")) return;

    std::vector<std::byte>& list = a->isAwake || b->isAwake ? active_ : idle_;
    const bool asks = a->asksEveryStep || b->asksEveryStep;
    append(list, Pair{a->name, b->name, pair.flags | (asks ? ContactMembers::kAsksEveryStep : 0)});
    if ((pair.flags & ContactMembers::kTouching) == 0) return;

    const auto manifold = get<Manifold>();
    if (!require(manifold.pointCount <= b2_maxManifoldPoints, "a contact has too many points"))
      return;
    append(list, manifold);
    appendBytes(list, getBytes(manifold.pointCount * sizeof(b2ManifoldPoint)));
  }

  const State& state_;
  OldHeader old_;
  std::vector<Node> nodes_;
  kit::SlotSet awake_;
  std::uint32_t movableCount_{};

  /// Parts of the result: the bodies and joints, and the two lists of contacts.
  std::vector<std::byte> objects_, idle_, active_;
};

}  // namespace

bool isVersion1(std::span<const std::byte> bytes) {
  return ByteReader(bytes).get<std::uint32_t>() == 1;
}

Result<std::vector<std::byte>> migrateVersion1(const State& state,
                                               std::span<const std::byte> bytes) {
  return Migration(state, bytes).run();
}

}  // namespace keel::box2d
