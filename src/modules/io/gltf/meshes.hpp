// Collects the triangles of a mesh, or of a node and all below it.
#pragma once

#include <tiny_gltf.h>

#include <cstddef>
#include <vector>

#include "keel/shapes.hpp"
#include "modules/io/gltf/nodes.hpp"
#include "modules/io/gltf/notes.hpp"

namespace keel::io::detail::gltf {

/// Gathers meshes into one coordinate frame, with the file's default morph weights and skin pose
/// applied.
class MeshGatherer {
 public:
  MeshGatherer(Source& source, const tinygltf::Model& model, const Forest& forest)
      : source_(source), model_(model), forest_(forest) {}

  void addMesh(std::size_t mesh);

  /// Adds the node's meshes, in the node's own frame. Without `withInstances`, the node's own mesh
  /// is added once.
  void addNode(std::size_t node, bool withChildren, bool withInstances);

  /// Returns the gathered mesh, with equal vertices welded so that a solver finds no seams between
  /// triangles. Points and lines leave vertices that no triangle uses. A triangle with a
  /// double-sided material is solid from both sides, unless the mesh is the outside of a solid.
  Noted<TriangleMesh> finish(bool forHull);

  /// After `finish`, the file's material for each number in the mesh's `materials`, or -1 for none.
  /// A mesh of one material has no such numbers, and this has that one.
  const std::vector<int>& materials() const { return palette_; }

 private:
  std::uint8_t numberOf(int material);
  void addMeshOf(const Node& node, const Affine& toRoot, const Node& root);
  void addPrimitive(const tinygltf::Primitive& primitive, std::vector<Vec3> vertices,
                    bool mirrored);
  std::vector<Vec3> verticesOf(const tinygltf::Primitive& primitive,
                               std::span<const double> weights);
  std::vector<Affine> bonesOf(const tinygltf::Skin& skin, const Affine& fromWorld);
  void applySkin(const tinygltf::Primitive& primitive, std::span<const Affine> bones,
                 std::vector<Vec3>& vertices);
  bool hasCount(int accessor, std::size_t numbers, std::size_t expected);

  Source& source_;
  const tinygltf::Model& model_;
  const Forest& forest_;
  Noted<TriangleMesh> gathered_;
  TriangleMesh backFaces_;  // has no vertices of its own
  std::vector<int> palette_;
};

}  // namespace keel::io::detail::gltf
