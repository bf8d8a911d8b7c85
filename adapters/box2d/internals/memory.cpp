#include "box2d/internals/memory.hpp"

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include "box2d/internals/leaves.hpp"
#include "box2d/internals/members.hpp"

namespace keel::box2d {
namespace {

// The capacity with which Box2D starts its arrays.
constexpr int32 kLeastCapacity = 16;

// Box2D defines `b2Chunk`, `b2Block` and the size of a chunk in a source file, and not in a header.
struct FreeBlock {
  FreeBlock* next;
};

struct Chunk {
  int32 blockSize;
  FreeBlock* blocks;
};

constexpr int32 kChunkBytes = 16 * 1024;

std::span<Chunk> chunksOf(b2BlockAllocator& allocator) {
  return {reinterpret_cast<Chunk*>(allocator.*kChunks),
          static_cast<std::size_t>(allocator.*kChunkCount)};
}

template <class Visit>
void forEachFreeBlock(b2Block* first, Visit visit) {
  for (auto* block = reinterpret_cast<FreeBlock*>(first); block != nullptr;)
    visit(*std::exchange(block, block->next));
}

template <class T>
T* allocateArray(int32 count) {
  return static_cast<T*>(b2Alloc(count * int32{sizeof(T)}));
}

template <class T>
void reallocateArray(T*& array, int32 used, int32 capacity) {
  T* fresh = allocateArray<T>(capacity);
  std::copy_n(array, used, fresh);
  b2Free(std::exchange(array, fresh));
}

int32 nodesFor(std::size_t leaves) {
  const auto nodes = static_cast<int32>(2 * std::min(leaves, kMostLeaves));
  return std::max(nodes + nodes / 8, kLeastCapacity);
}

// Adds the nodes from `first` to the tree's capacity to its free list.
void freeNodesFrom(b2DynamicTree& tree, int32 first) {
  for (int32 index = tree.*kNodeCapacity; index-- > first;) {
    b2TreeNode& node = (tree.*kNodes)[index];
    node.height = -1;
    node.next = std::exchange(tree.*kFreeList, index);
  }
}

// Moves the nodes that are in use to the start of a smaller array.
void shrinkTree(b2World& world) {
  b2DynamicTree& tree = treeOf(world);
  const int32 capacity = nodesFor(static_cast<std::size_t>(world.GetProxyCount()));
  if (capacity >= tree.*kNodeCapacity) return;

  // An old node's height is no longer needed once it is copied, and holds its new index.
  const std::span old(tree.*kNodes, static_cast<std::size_t>(tree.*kNodeCapacity));
  auto* nodes = allocateArray<b2TreeNode>(capacity);
  int32 count = 0;
  for (b2TreeNode& node : old) {
    if (node.height < 0) continue;
    nodes[count] = node;
    node.height = count++;
  }
  const auto renumber = [old](int32& index) {
    if (index != b2_nullNode) index = old[static_cast<std::size_t>(index)].height;
  };
  for (b2TreeNode& node : std::span(nodes, static_cast<std::size_t>(count))) {
    if (node.IsLeaf()) renumber(static_cast<b2FixtureProxy*>(node.userData)->proxyId);
    for (int32* link : {&node.parent, &node.child1, &node.child2}) renumber(*link);
  }
  for (int32& proxy : movesOf(broadPhaseOf(world))) renumber(proxy);
  renumber(tree.*kRoot);

  b2Free(std::exchange(tree.*kNodes, nodes));
  tree.*kNodeCapacity = capacity;
  tree.*kFreeList = b2_nullNode;
  freeNodesFrom(tree, count);
}

void shrinkBuffers(b2BroadPhase& broadPhase) {
  broadPhase.*kMoveCapacity = std::max(broadPhase.*kMoveCount, kLeastCapacity);
  reallocateArray(broadPhase.*kMoveBuffer, broadPhase.*kMoveCount, broadPhase.*kMoveCapacity);
  broadPhase.*kPairCapacity = kLeastCapacity;
  reallocateArray(broadPhase.*kPairBuffer, 0, kLeastCapacity);
}

void freeEmptyChunks(b2BlockAllocator& allocator) {
  const std::span chunks = chunksOf(allocator);
  std::ranges::sort(chunks, {}, &Chunk::blocks);
  const auto chunkOf = [chunks](FreeBlock& block) {
    const auto after = std::ranges::upper_bound(chunks, &block, {}, &Chunk::blocks);
    return static_cast<std::size_t>(after - chunks.begin() - 1);
  };

  detail::Vector<int32> used;
  for (const Chunk& chunk : chunks) used.push_back(kChunkBytes / chunk.blockSize);
  for (b2Block* list : allocator.*kFreeBlocks)
    forEachFreeBlock(list, [&](FreeBlock& block) { --used[chunkOf(block)]; });

  for (b2Block*& list : allocator.*kFreeBlocks) {
    FreeBlock* kept = nullptr;
    forEachFreeBlock(list, [&](FreeBlock& block) {
      if (used[chunkOf(block)] > 0) block.next = std::exchange(kept, &block);
    });
    list = reinterpret_cast<b2Block*>(kept);
  }

  std::size_t count = 0;
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    if (used[i] > 0) {
      chunks[count++] = chunks[i];
    } else {
      b2Free(chunks[i].blocks);
    }
  }
  allocator.*kChunkCount = static_cast<int32>(count);
}

}  // namespace

void reserveLeaves(b2World& world, std::size_t leaves) {
  b2DynamicTree& tree = treeOf(world);
  const int32 old = tree.*kNodeCapacity;
  if (nodesFor(leaves) <= old) return;
  tree.*kNodeCapacity = std::clamp(2 * old, nodesFor(leaves), nodesFor(kMostLeaves));
  reallocateArray(tree.*kNodes, old, tree.*kNodeCapacity);
  freeNodesFrom(tree, old);
}

void shrinkWorld(b2World& world) {
  tidyMoves(world);
  shrinkTree(world);
  shrinkBuffers(broadPhaseOf(world));
  freeEmptyChunks(world.*kBlockAllocator);
}

bool probeChunks() {
  constexpr int32 kBlockBytes = 64;
  b2BlockAllocator allocator;
  const void* block = allocator.Allocate(kBlockBytes);
  const std::span chunks = chunksOf(allocator);
  if (chunks.size() != 1 || chunks[0].blockSize != kBlockBytes || chunks[0].blocks != block)
    return false;
  int32 blocks = 1;
  for (b2Block* list : allocator.*kFreeBlocks)
    forEachFreeBlock(list, [&](FreeBlock&) { ++blocks; });
  return blocks == kChunkBytes / kBlockBytes;
}

}  // namespace keel::box2d
