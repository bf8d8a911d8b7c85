// The layout comes from Jolt's own codecs, so a Jolt that changes it fails to compile here, or has
// its trees refused and cooked again.
#include "jolt/internals/mesh_tree.hpp"

#include <Jolt/AABBTree/NodeCodec/NodeCodecQuadTreeHalfFloat.h>
#include <Jolt/AABBTree/TriangleCodec/TriangleCodecIndexed8BitPackSOA4Flags.h>
#include <Jolt/Physics/Collision/SortReverseAndStore.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "jolt/common/tight_ray.hpp"
#include "kit/support/expose.hpp"

namespace keel::jolt {
namespace {

KEEL_EXPOSE(kMeshTree, JPH::MeshShape::mTree);
KEEL_EXPOSE_VALUE(kTriangleIdBits, JPH::MeshShape::NumTriangleBits);

using NodeCodec = JPH::NodeCodecQuadTreeHalfFloat;
using TriangleCodec = JPH::TriangleCodecIndexed8BitPackSOA4Flags;

constexpr std::size_t kTreeHeaders = NodeCodec::HeaderSize + TriangleCodec::TriangleHeaderSize;
constexpr std::size_t kBlockHeader = sizeof(TriangleCodec::TriangleBlockHeader);
constexpr std::size_t kBlock = sizeof(TriangleCodec::TriangleBlock);

template <class T>
T readAt(std::span<const std::byte> tree, std::size_t offset) {
  T value;
  std::memcpy(static_cast<void*>(&value), &tree[offset], sizeof value);
  return value;
}

class TreeCheck {
 public:
  TreeCheck(std::span<const std::byte> tree, std::size_t triangles)
      : tree_(tree), triangles_(triangles), visitsLeft_(tree.size() / kBlock) {}

  bool isSound() {
    if (tree_.size() < kTreeHeaders) return false;
    const auto header = readAt<NodeCodec::Header>(tree_, 0);
    const auto packing = readAt<TriangleCodec::TriangleHeader>(tree_, NodeCodec::HeaderSize);
    const auto isModest = [](const JPH::Float3& v) {
      return std::abs(v.x) + std::abs(v.y) + std::abs(v.z) < 1e10F;
    };
    idBits_ = header.mBlockIDBits;
    return idBits_ <= NodeCodec::OFFSET_BITS && isModest(header.mRootBoundsMin) &&
           isModest(header.mRootBoundsMax) && isModest(packing.mOffset) &&
           isModest(packing.mScale) && holds(header.mRootProperties, 0);
  }

 private:
  bool fits(std::uint64_t offset, std::uint64_t size) const {
    return offset >= kTreeHeaders && offset + size <= tree_.size();
  }

  // Each level puts up to three more nodes on the stack of Jolt's search.
  bool holds(std::uint32_t properties, int depth) {
    const std::uint32_t count = properties >> NodeCodec::TRIANGLE_COUNT_SHIFT;
    const std::uint32_t id = properties & NodeCodec::OFFSET_MASK;
    const std::size_t offset = std::size_t{id} << NodeCodec::OFFSET_NON_SIGNIFICANT_BITS;
    if (count == NodeCodec::TRIANGLE_COUNT_MASK) return depth > 0;  // pads a node
    if (visitsLeft_-- == 0 || 3 * depth + 4 >= NodeCodec::StackSize) return false;
    if (count > 0) return id >> idBits_ == 0 && holdsTriangles(offset, count);
    return fits(offset, sizeof(NodeCodec::Node)) &&
           std::ranges::all_of(readAt<NodeCodec::Node>(tree_, offset).mNodeProperties,
                               [&](std::uint32_t child) { return holds(child, depth + 1); });
  }

  bool holdsTriangles(std::size_t offset, std::size_t count) const {
    const std::size_t blocks = (count + 3) / 4;
    const std::size_t userData = offset + kBlockHeader + blocks * kBlock;
    if (count > std::size_t{1} << kTriangleIdBits ||
        !fits(offset, userData + count * sizeof(std::uint32_t) - offset))
      return false;
    const auto flags = readAt<std::uint32_t>(tree_, offset);
    const std::uint64_t vertices =
        offset + (std::uint64_t{flags & TriangleCodec::OFFSET_TO_VERTICES_MASK}
                  << TriangleCodec::OFFSET_NON_SIGNIFICANT_BITS);

    // An index has 8 bits, so only the last vertices are near enough to the end to need a look.
    std::size_t highest = UINT8_MAX;
    if (!fits(vertices, (highest + 1) * sizeof(TriangleCodec::VertexData))) {
      highest = 0;
      for (std::size_t at = 0; at < blocks; ++at) {
        for (const auto& corner : readAt<std::array<std::array<std::uint8_t, 4>, 3>>(
                 tree_, offset + kBlockHeader + at * kBlock))
          highest = std::max<std::size_t>(highest, std::ranges::max(corner));
      }
    }
    bool known = true;
    for (std::size_t at = 0; at < count; ++at)
      known &= readAt<std::uint32_t>(tree_, userData + at * sizeof(std::uint32_t)) < triangles_;
    return known && flags >> TriangleCodec::OFFSET_TO_VERTICES_BITS == blocks &&
           fits(vertices, (highest + 1) * sizeof(TriangleCodec::VertexData));
  }

  std::span<const std::byte> tree_;
  std::size_t triangles_;
  std::size_t visitsLeft_;  // bounds the walk of a tree whose nodes are shared
  unsigned idBits_{};
};

// Jolt's search of a tree calls the members whose names begin with a capital.
class RayVisitor {
 public:
  RayVisitor(const NodeCodec::Header& header, const JPH::RayCast& ray,
             const JPH::SubShapeIDCreator& ids, JPH::CastRayCollector& hits)
      : ray_(ray),
        origin_(ray.mOrigin),
        inverse_(ray.mDirection),
        ids_(ids),
        hits_(hits),
        idBits_(header.mBlockIDBits) {
    // A corner has 21 bits within the mesh's bounds.
    const JPH::Vec3 size = JPH::Vec3(header.mRootBoundsMax) - JPH::Vec3(header.mRootBoundsMin);
    margin_ = JPH::Vec4::sReplicate(1e-6F * (size.ReduceMax() + origin_.Abs().ReduceMax()));
  }

  // NOLINTBEGIN(readability-identifier-naming)
  bool ShouldAbort() const { return hits_.ShouldEarlyOut(); }

  bool ShouldVisitNode(int top) const {
    return entries_[static_cast<std::size_t>(top)] < hits_.GetEarlyOutFraction();
  }

  int VisitNodes(JPH::Vec4Arg lowX, JPH::Vec4Arg lowY, JPH::Vec4Arg lowZ, JPH::Vec4Arg highX,
                 JPH::Vec4Arg highY, JPH::Vec4Arg highZ, JPH::UVec4& children, int top) {
    const JPH::Vec4 entries =
        JPH::RayAABox4(origin_, inverse_, lowX - margin_, lowY - margin_, lowZ - margin_,
                       highX + margin_, highY + margin_, highZ + margin_);
    return JPH::SortReverseAndStore(entries, hits_.GetEarlyOutFraction(), children,
                                    &entries_[static_cast<std::size_t>(top)]);
  }

  void VisitTriangles(const TriangleCodec::DecodingContext& codec, const void* block,
                      std::uint32_t count, std::uint32_t id) {
    std::array<JPH::Vec3, 3U << kTriangleIdBits> corners;
    codec.Unpack(block, count, corners.data());
    for (std::uint32_t at = 0; at < count; ++at) {
      const JPH::Vec3* own = &corners[std::size_t{3} * at];
      JPH::RayCastResult hit;
      hit.mFraction = ray_.fractionTo(own[0], own[1], own[2]);
      if (hit.mFraction >= hits_.GetEarlyOutFraction()) continue;
      hit.mSubShapeID2 = ids_.PushID(id, idBits_).PushID(at, kTriangleIdBits).GetID();
      hits_.AddHit(hit);
    }
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  TightRay ray_;
  JPH::Vec3 origin_;
  JPH::RayInvDirection inverse_;
  JPH::Vec4 margin_;
  JPH::SubShapeIDCreator ids_;
  JPH::CastRayCollector& hits_;
  unsigned idBits_;
  std::array<float, NodeCodec::StackSize> entries_;
};

}  // namespace

void castRayAt(const JPH::MeshShape& mesh, const JPH::RayCast& ray,
               const JPH::SubShapeIDCreator& ids, JPH::CastRayCollector& hits) {
  const JPH::uint8* tree = (mesh.*kMeshTree).data();
  const auto header = readAt<NodeCodec::Header>(treeOf(mesh), 0);
  const auto packing = readAt<TriangleCodec::TriangleHeader>(treeOf(mesh), NodeCodec::HeaderSize);
  RayVisitor visitor(header, ray, ids, hits);
  NodeCodec::DecodingContext(&header).WalkTree(tree, TriangleCodec::DecodingContext(&packing),
                                               visitor);
}

std::span<const std::byte> treeOf(const JPH::MeshShape& mesh) {
  return std::as_bytes(std::span((mesh.*kMeshTree).data(), (mesh.*kMeshTree).size()));
}

JPH::RefConst<JPH::Shape> meshWithTree(std::span<const std::byte> tree, std::size_t triangles) {
  if (!TreeCheck(tree, triangles).isSound()) return nullptr;
  const JPH::Ref<JPH::MeshShape> mesh = new JPH::MeshShape;
  JPH::ByteBuffer& own = (*mesh).*kMeshTree;
  own.resize(tree.size());
  std::memcpy(own.data(), tree.data(), tree.size());
  return mesh.GetPtr();
}

std::uint32_t userDataIn(const JPH::MeshShape& mesh, const JPH::SubShapeID& piece) {
  const std::span tree = treeOf(mesh);
  JPH::SubShapeID inBlock;
  JPH::SubShapeID rest;
  std::size_t offset =
      std::size_t{piece.PopID(readAt<NodeCodec::Header>(tree, 0).mBlockIDBits, inBlock)}
      << NodeCodec::OFFSET_NON_SIGNIFICANT_BITS;
  if (offset + kBlockHeader > tree.size()) return 0;
  const std::size_t blocks =
      readAt<std::uint32_t>(tree, offset) >> TriangleCodec::OFFSET_TO_VERTICES_BITS;
  offset +=
      kBlockHeader + blocks * kBlock + inBlock.PopID(kTriangleIdBits, rest) * sizeof(std::uint32_t);
  return offset + sizeof(std::uint32_t) <= tree.size() ? readAt<std::uint32_t>(tree, offset) : 0;
}

}  // namespace keel::jolt
