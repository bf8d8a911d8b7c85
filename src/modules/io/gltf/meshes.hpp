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

  /// Adds the node's meshes, in the node's own frame.
  void addNode(std::size_t node, bool withChildren);

  /// Returns the gathered mesh, with equal vertices welded so that a solver finds no seams between
  /// triangles. Points and lines leave vertices that no triangle uses. A triangle with a
  /// double-sided material is solid from both sides, unless the mesh is the outside of a solid.
  Noted<TriangleMesh> finish(bool forHull);

 private:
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
  std::vector<std::uint32_t> backFaces_;
};

}  // namespace keel::io::detail::gltf
