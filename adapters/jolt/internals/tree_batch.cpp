#include "jolt/internals/tree_batch.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <utility>

#include "jolt/internals/members.hpp"
#include "jolt/internals/resizing.hpp"

namespace keel::jolt {
namespace {

using Entries = std::span<TreeBatch::Entry>;
using Subtree = JPH::QuadTree::AddState;  // a node or a single body, with its bounds
using NodeId = decltype(Subtree::mLeafID);

// Reorders the entries, and returns how many are in the first half.
std::size_t splitInTwo(Entries entries) {
  if (entries.size() <= 4) return entries.size() / 2;
  JPH::AABox centers;
  for (const auto& entry : entries) centers.Encapsulate(JPH::Vec3::sLoadFloat3Unsafe(entry.center));
  const int axis = centers.GetSize().GetHighestComponentIndex();
  const float middle = centers.GetCenter()[static_cast<JPH::uint>(axis)];

  // Every entry is swapped, since a branch here would be mispredicted half of the time.
  std::size_t below = 0;
  for (auto& entry : entries) {
    const bool isBelow = entry.center[axis] < middle;
    std::swap(entry, entries[below]);
    below += isBelow ? 1 : 0;
  }
  return below > 0 && below < entries.size() ? below : entries.size() / 2;
}

std::array<Entries, 4> splitInFour(Entries entries) {
  const Entries low = entries.first(splitInTwo(entries));

  // Up to seven bodies fit in two nodes, where even quarters would take up to four.
  if (entries.size() > 4 && entries.size() <= 7)
    return {entries.first(1), entries.subspan(1, 1), entries.subspan(2, 1), entries.subspan(3)};

  const Entries high = entries.subspan(low.size());
  const std::size_t inLow = splitInTwo(low);
  const std::size_t inHigh = splitInTwo(high);
  return {low.first(inLow), low.subspan(inLow), high.first(inHigh), high.subspan(inHigh)};
}

// No other thread looks at a tree while bodies are added to it.
template <class T, class Value>
void setUnshared(std::atomic<T>& target, Value value) {
  target.store(value, std::memory_order_relaxed);
}

class SubtreeBuilder {
 public:
  explicit SubtreeBuilder(JPH::PhysicsSystem& system)
      : bodies_(bodyTableOf(system)),
        tracking_(treesOf(system).*kTracking),
        nodes_(treesOf(system).*kNodePool) {}

  Subtree build(Entries entries, bool fetched = false) {
    if (!fetched && entries.size() <= kFetchedAtOnce) {
      fetch(entries);
      fetched = true;
    }
    if (entries.size() == 1) return enter(*bodies_[entries.front().id.GetIndex()]);

    const std::uint32_t index = nodes_.ConstructObject(/*inIsChanged=*/false);
    auto& node = nodes_.Get(index);
    Subtree whole{NodeId::sFromNodeIndex(index), {}};
    std::uint32_t place = 0;
    for (const Entries part : splitInFour(entries)) {
      if (part.empty()) continue;
      const auto [child, bounds] = build(part, fetched);
      node.mChildNodeID[place] = child;
      setUnshared(node.mBoundsMinX[place], bounds.mMin.GetX());
      setUnshared(node.mBoundsMinY[place], bounds.mMin.GetY());
      setUnshared(node.mBoundsMinZ[place], bounds.mMin.GetZ());
      setUnshared(node.mBoundsMaxX[place], bounds.mMax.GetX());
      setUnshared(node.mBoundsMaxY[place], bounds.mMax.GetY());
      setUnshared(node.mBoundsMaxZ[place], bounds.mMax.GetZ());
      if (child.IsNode()) {
        setUnshared(nodes_.Get(child.GetNodeIndex()).mParentNodeIndex, index);
      } else {
        setUnshared(tracking_[child.GetBodyID().GetIndex()].mBodyLocation, index | place << 30);
      }
      whole.mLeafBounds.Encapsulate(bounds);
      ++place;
    }
    return whole;
  }

 private:
  static constexpr std::size_t kFetchedAtOnce = 256;

  // Tracks the bodies, in a loop of plain reads whose cache misses overlap. The locked writes that
  // come later would wait for each in turn.
  void fetch(Entries entries) {
    for (const auto& entry : entries) {
      const JPH::Body& body = *bodies_[entry.id.GetIndex()];
      auto& tracked = tracking_[entry.id.GetIndex()];
      setUnshared(tracked.mBroadPhaseLayer, body.GetBroadPhaseLayer().GetValue());
      setUnshared(tracked.mObjectLayer, body.GetObjectLayer());
    }
  }

  static Subtree enter(JPH::Body& body) {
    body.SetInBroadPhaseInternal(true);
    return {NodeId::sFromBodyID(body.GetID()), body.GetWorldSpaceBounds()};
  }

  const JPH::BodyVector& bodies_;
  JPH::QuadTree::TrackingVector& tracking_;
  JPH::QuadTree::Allocator& nodes_;
};

// Marks every node around `point` as changed, so that the next refresh groups a new body there with
// its neighbours. Jolt 5.5 would group it with whole subtrees, which overlap more with each spawn.
void openAround(JPH::QuadTree::Allocator& nodes, NodeId id, JPH::Vec3Arg point) {
  auto& node = nodes.Get(id.GetNodeIndex());
  setUnshared(node.mIsChanged, 1U);
  for (int place = 0; place < 4; ++place) {
    const NodeId child = node.mChildNodeID[place];
    if (!child.IsValid() || child.IsBody()) continue;
    JPH::AABox bounds;
    node.GetChildBounds(place, bounds);
    if (bounds.Contains(point)) openAround(nodes, child, point);
  }
}

}  // namespace

void TreeBatch::insertInto(JPH::PhysicsSystem& system) {
  if (entries_.empty()) return;
  allowTreeNodes(system, static_cast<std::uint32_t>(entries_.size()));
  const JPH::Body& any = *bodyTableOf(system)[entries_.front().id.GetIndex()];
  JPH::QuadTree& tree = (treesOf(system).*kTrees)[any.GetBroadPhaseLayer().GetValue()];
  if (any.IsStatic()) {
    constexpr std::size_t kMostOpened = 8;  // a large batch has neighbours enough of its own
    const NodeId root = (tree.*kRoots)[tree.*kCurrentRoot].GetNodeID();
    for (const Entry& entry : std::span(entries_).first(std::min(entries_.size(), kMostOpened)))
      openAround(treesOf(system).*kNodePool, root, JPH::Vec3(entry.center));
  }
  tree.AddBodiesFinalize(treesOf(system).*kTracking, static_cast<int>(entries_.size()),
                         SubtreeBuilder(system).build(entries_));
  entries_.clear();
}

}  // namespace keel::jolt
