// The nodes of a graph, and how they are linked.
//
// The tree keeps no copy of the world's state apart from ids, and those are checked against the
// object's user data before use. So a restore or a direct edit of the world cannot leave a node
// inconsistent.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <string_view>

#include "keel/detail/binding.hpp"
#include "keel/scene/graph.hpp"
#include "keel/solver/memory.hpp"
#include "support/anchor.hpp"

namespace keel::scene::detail {

using keel::detail::Vector;

/// A node's tag packs this prefix, a generation and a slot. The tag is the user data of the node's
/// body and collider.
inline constexpr std::uint64_t kTagPrefix = std::uint64_t{0x4B4E} << 48;
inline constexpr std::uint64_t kGeneration = std::uint64_t{1} << kSlotBits;

constexpr bool isTag(std::uint64_t userData) { return userData >> 48 == kTagPrefix >> 48; }

struct Record {
  std::uint64_t tag{};
  bool alive{};
  bool written{};   ///< The node is in `Tree::written`.
  bool reshaped{};  ///< The write may have changed a collider's place on its body.
  bool queued{};    ///< The node is in `Tree::queued`.
  bool retargeted{}, warned{};
  Record *parent{}, *firstChild{}, *lastChild{}, *previous{}, *next{};

  /// The number of components strictly below the node, so that a walk skips the branches that have
  /// none.
  int bodiesBelow{}, collidersBelow{};

  Transform local{};
  std::optional<Authority> authority{};
  BodyId body{};
  ColliderId collider{};
  BlendWeights weights{};
  std::unique_ptr<PoseTarget> target{};
  std::unique_ptr<BodyDesc> bodyDesc{};
  std::unique_ptr<ColliderDesc> colliderDesc{};
  std::uint64_t userData{};
  std::string name{};
};

struct Tree : std::enable_shared_from_this<Tree> {
  explicit Tree(PhysicsWorld& physics)
      : world(physics), space(physics), publishedStep(physics.stepCount()) {}

  keel::detail::WorldRef world;
  keel::detail::HostSpace space;
  std::uint64_t publishedStep;

  std::deque<Record, HookedAllocator<Record>> records;  ///< Indexed by slot. A record never moves.
  Vector<Record*> freeRecords;

  // A destroyed node's entries stay in the next three lists, and are recognised by its cleared
  // flags.
  Vector<Record*> written;     ///< Nodes whose bodies and colliders need updating.
  Vector<Record*> queued;      ///< Nodes that need their bodies' poses.
  Vector<Record*> retargeted;  ///< Nodes whose targets were set since the last capture.

  Vector<std::pair<int, Record*>> byDepth;  // scratch
  Vector<const Record*> path;               // scratch

  keel::detail::Anchor anchor{this};  ///< Lets a node outlive its graph.
};

struct NodeAccess {
  static Tree* treeOf(Node node) {
    return static_cast<Tree*>(keel::detail::Anchor::find(node.tree_));
  }
  static std::uint64_t tagOf(Node node) { return node.tag_; }

  static Node make(const Tree& tree, std::uint64_t tag) {
    Node node;
    node.tree_ = tree.anchor.key();
    node.tag_ = tag;
    return node;
  }
};

inline Node handleOf(Tree& tree, const Record* node) {
  return node != nullptr ? NodeAccess::make(tree, node->tag) : Node{};
}

/// Returns the node's record, or null unless the node is alive and in this tree.
Record* find(Tree& tree, std::uint64_t tag);
Record* find(Tree& tree, Node node);

/// Reports the error `call "node": text`, and returns it.
Error refuse(const Tree& tree, ErrorCode code, const char* call, std::string_view name,
             std::string_view text);
Error refuseStale(const Tree* tree, const char* call, const char* field = "the node");

/// Returns an `InvalidState` error, and reports it as a warning only the first time for each node.
Error warnOnce(const Tree& tree, Record& node, const char* call, std::string_view text);

/// Returns a free record, or null if there is no slot left.
Record* allocate(Tree& tree);

/// Frees the node and all below it.
void release(Tree& tree, Record& node);

void relink(Record& node, Record* parent);

/// Adds to `bodiesBelow` and `collidersBelow` of every ancestor of the node.
void addToAncestorCounts(const Record& node, int bodies, int colliders);

Record* bodyNodeOf(Record& node);

/// Visits `top` and then, wherever `visit` returns true, the children, in their order.
template <class F>
void walk(Record& top, F&& visit) {
  Record* node = &top;
  for (;;) {
    if (visit(*node) && node->firstChild != nullptr) {
      node = node->firstChild;
      continue;
    }
    while (node != &top && node->next == nullptr) node = node->parent;
    if (node == &top) return;
    node = node->next;
  }
}

}  // namespace keel::scene::detail
