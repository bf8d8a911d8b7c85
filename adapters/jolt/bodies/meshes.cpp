#include "jolt/bodies/meshes.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "jolt/bodies/exact_field.hpp"
#include "jolt/internals/mesh_tree.hpp"
#include "keel/solver/bytes.hpp"
#include "kit/spatial/meshes.hpp"

namespace keel::jolt {
namespace {

constexpr float kMostMagnification = 1024;

// Returns twice the area of the smallest triangle that has any.
float leastAreaOf(const TriangleMesh& mesh) {
  float least = kInfinity;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const Vec3 corner = mesh.vertices[mesh.indices[i]];
    const float doubledArea = length(cross(mesh.vertices[mesh.indices[i + 1]] - corner,
                                           mesh.vertices[mesh.indices[i + 2]] - corner));
    if (doubledArea > 0) least = std::min(least, doubledArea);
  }
  return least;
}

// Jolt drops triangles of under half a square millimetre, whatever scale they are later used at, so
// a mesh that has any is cooked larger. Returns a power of two, so that scaling loses no bit.
// Jolt's tree has half floats, and culls nothing past their range.
float magnificationFor(const TriangleMesh& mesh, float leastArea) {
  constexpr float kSmallestKept = 2e-6F;
  constexpr float kLargestHalfFloat = 65504;
  if (leastArea >= kSmallestKept) return 1;
  float reach = 0;
  for (const Vec3 vertex : mesh.vertices)
    reach = std::max({reach, std::abs(vertex.x), std::abs(vertex.y), std::abs(vertex.z)});
  float magnification = kMostMagnification;
  while (magnification > 1 && reach * magnification > kLargestHalfFloat) magnification /= 2;
  return magnification;
}

}  // namespace

Result<CookedShape> cookMesh(const TriangleMesh& mesh) {
  const float leastArea = leastAreaOf(mesh);
  const float magnification = magnificationFor(mesh, leastArea);

  // Jolt 5.5 knows neighbouring triangles by their indices, and takes any other edge for a ridge.
  const std::vector<std::uint32_t> welded = kit::weld(mesh.vertices);

  JPH::MeshShapeSettings settings;
  settings.mPerTriangleUserData = true;
  settings.mTriangleVertices.reserve(mesh.vertices.size());
  for (const Vec3 vertex : mesh.vertices) {
    const Vec3 magnified = vertex * magnification;
    settings.mTriangleVertices.emplace_back(magnified.x, magnified.y, magnified.z);
  }
  settings.mIndexedTriangles.reserve(mesh.indices.size() / 3);
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    settings.mIndexedTriangles.emplace_back(welded[mesh.indices[i]], welded[mesh.indices[i + 1]],
                                            welded[mesh.indices[i + 2]], 0U,
                                            static_cast<std::uint32_t>(i / 3));
  }
  settings.Sanitize();

  auto shape = toResult(settings.Create(), "triangle mesh");
  if (!shape) return shape.error();
  return CookedShape{*shape, 1 / magnification, leastArea};
}

void saveMesh(const CookedShape& cooked, std::vector<std::byte>& bytes) {
  ByteWriter out(bytes, bytes.size());
  out.put(cooked.scale);
  out.put(cooked.leastArea);
  out.putBytes(treeOf(static_cast<const JPH::MeshShape&>(*cooked.shape)));
}

std::optional<CookedShape> restoreMesh(const TriangleMesh& mesh, std::span<const std::byte> bytes) {
  ByteReader in(bytes);
  CookedShape cooked;
  cooked.scale = in.get<float>();
  cooked.leastArea = in.get<float>();
  if (!(cooked.scale * kMostMagnification >= 1 && cooked.scale <= 1 && cooked.leastArea > 0))
    return std::nullopt;
  cooked.shape = meshWithTree(in.rest(), mesh.indices.size() / 3);
  return cooked.shape != nullptr ? std::optional(cooked) : std::nullopt;
}

std::uint32_t authoredTriangle(const JPH::Shape& shape, const JPH::SubShapeID& piece) {
  if (shape.GetSubType() == JPH::EShapeSubType::Mesh) {
    return userDataIn(static_cast<const JPH::MeshShape&>(shape), piece);
  }
  return shape.GetSubType() == kExactField ? triangleOfExactField(shape, piece) : 0;
}

}  // namespace keel::jolt
