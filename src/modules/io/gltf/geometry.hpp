// Turns a `geometry` of the extension into a collider's shape. Colliders that use the same mesh
// share one `Shape`, so it is checked and cooked once.
#pragma once

#include <tiny_gltf.h>

#include <map>

#include "modules/io/gltf/implicit_shapes.hpp"
#include "modules/io/gltf/nodes.hpp"

namespace keel::io::detail::gltf {

/// A collider with its shape, scale and offset in its placement's frame. An empty shape means that
/// the collider is dropped, with a note.
struct Geometry {
  ColliderDesc desc{};
  std::vector<int> materials{};  ///< As `MeshGatherer::materials`.
};

/// How a mesh on a body is taken.
enum class MeshUse { Surface, HullOfDynamic, ToDecompose };

class Geometries {
 public:
  /// `model` is null if the file's meshes are compressed, which fails only a collider that has one.
  Geometries(Source& source, const tinygltf::Model* model, const Forest& forest);

  /// Returns the places in the node's frame at which it has this geometry, or with none its render
  /// mesh. That is at each instance of the node, unless the geometry is that of other nodes.
  std::vector<Placement> copiesOf(std::size_t node, std::optional<Value> geometry);

  /// Returns one copy of a geometry of the node, for a copy that is at `placed` in the world.
  Geometry of(std::size_t node, Value geometry, const Placement& placed, MeshUse use, Notes& notes);

  /// Returns one copy of the node's render mesh.
  Geometry drawnBy(std::size_t node, const Placement& placed, Notes& notes);

 private:
  enum class From { Mesh, OneInstance, Node, Subtree };

  struct Origin {
    From from;
    std::size_t index;
    bool hull;

    auto operator<=>(const Origin&) const = default;
  };

  struct Gathered {
    Shape shape;
    Notes notes;
    std::vector<int> materials;
    float thickness{kInfinity};  ///< A hull's thickness, or the side of a mesh's largest triangle.
  };

  Origin originOf(std::size_t node, From most, bool hull) const;
  const Gathered& gather(Origin origin);
  bool hasMeshes();
  bool isOwnMesh(std::size_t node, Value geometry) const;
  Geometry place(Origin origin, const Placement& node, Notes& notes);

  Source& source_;
  const tinygltf::Model* model_;
  const Forest& forest_;
  std::vector<Noted<ImplicitShape>> shapes_;
  std::size_t meshCount_;
  std::map<Origin, Gathered> gathered_;
};

}  // namespace keel::io::detail::gltf
