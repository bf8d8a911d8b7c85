// Turns a `geometry` of the extension into a collider's shape. Colliders that use the same mesh
// share one `Shape`, so it is checked and cooked once.
#pragma once

#include <tiny_gltf.h>

#include <map>

#include "modules/io/gltf/implicit_shapes.hpp"
#include "modules/io/gltf/nodes.hpp"

namespace keel::io::detail::gltf {

class Geometries {
 public:
  /// `model` is null if the file's meshes are compressed, which fails only a collider that has one.
  Geometries(Source& source, const tinygltf::Model* model, const Forest& forest);

  // `of` and `drawnBy` return a collider with its shape, scale and offset in the node's frame. An
  // empty shape means that the collider is dropped, with a note.

  ColliderDesc of(Value geometry, const Placement& node, bool dynamic, Notes& notes);

  /// Returns a collider for the node's render mesh.
  ColliderDesc drawnBy(std::size_t node, Notes& notes);

 private:
  enum class From { Mesh, Node, Subtree };

  struct Origin {
    From from;
    std::size_t index;
    bool hull;

    auto operator<=>(const Origin&) const = default;
  };

  struct Gathered {
    Shape shape;
    Notes notes;
    float thickness{kInfinity};  ///< A hull's thickness, or the side of a mesh's largest triangle.
  };

  Origin originOf(std::size_t node, bool withChildren, bool hull) const;
  const Gathered& gather(Origin origin);
  ColliderDesc place(Origin origin, const Placement& node, Notes& notes);

  Source& source_;
  const tinygltf::Model* model_;
  const Forest& forest_;
  std::vector<Noted<ImplicitShape>> shapes_;
  std::size_t meshCount_;
  std::map<Origin, Gathered> gathered_;
};

}  // namespace keel::io::detail::gltf
