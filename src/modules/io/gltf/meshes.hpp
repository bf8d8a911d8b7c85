// The triangles that a mesh, or a node and all below it, stand for.
#pragma once

#include <tiny_gltf.h>

#include <cstddef>
#include <vector>

#include "keel/shapes.hpp"
#include "modules/io/gltf/nodes.hpp"
#include "modules/io/gltf/notes.hpp"

namespace keel::io::detail::gltf {

/// Gathers meshes in one frame, morphed and skinned as the file stands.
class MeshGatherer {
 public:
  MeshGatherer(Source& source, const tinygltf::Model& model, const Forest& forest)
      : source_(source), model_(model), forest_(forest) {}

  void addMesh(std::size_t mesh);

  /// In the node's own frame.
  void addNode(std::size_t node, bool withChildren);

  /// Equal vertices are one, so that a solver finds no seams between triangles. Points and lines
  /// leave vertices that no triangle uses. A triangle whose material is drawn from both sides is
  /// solid from both, unless the mesh is the outside of a solid.
  Noted<TriangleMesh> finish(bool forHull);

 private:
  void addMeshOf(const Node& node, const Affine& toRoot, const Node& root);
  void addPrimitive(const tinygltf::Primitive& primitive, std::vector<Vec3> vertices,
                    bool mirrored);
  std::vector<Vec3> verticesOf(const tinygltf::Primitive& primitive,
                               std::span<const double> weights);
  std::vector<Affine> bonesOf(const tinygltf::Skin& skin, const Affine& fromWorld);
  void bend(const tinygltf::Primitive& primitive, std::span<const Affine> bones,
            std::vector<Vec3>& vertices);
  bool hasCount(int accessor, std::size_t numbers, std::size_t expected);

  Source& source_;
  const tinygltf::Model& model_;
  const Forest& forest_;
  Noted<TriangleMesh> gathered_;
  std::vector<std::uint32_t> backs_;
};

}  // namespace keel::io::detail::gltf
