// Converts the shapes of KHR_implicit_shapes to Keel's.
#pragma once

#include <vector>

#include "keel/collider.hpp"
#include "modules/io/gltf/notes.hpp"
#include "modules/io/gltf/placement.hpp"

namespace keel::io::detail::gltf {

/// The minimum thickness in metres. Nothing is imported thinner, since a solver would refuse it.
inline constexpr float kMinWidth = 0.002F;

struct ImplicitShape {
  enum class Type { Unknown, Sphere, Box, Capsule, Cylinder, Plane };

  Type type{};
  Vec3 size{};            ///< The size of a box or a plane. 0 means infinite.
  float height{};         ///< The distance between the ends' centres.
  float top{}, bottom{};  ///< The radii of the two ends.
  bool doubleSided{};
};

/// Reads the shapes from the extension, or from the top level where later drafts keep them.
std::vector<Noted<ImplicitShape>> readImplicitShapes(Value root);

/// Returns the shape at the node's scale, with its `offset` in the node's frame. An unknown type
/// gives an empty shape.
ColliderDesc colliderOf(const ImplicitShape& shape, const Placement& node, Notes& notes);

/// The hull of the points, thickened with a note if they are too flat to have one.
ConvexHull solidHull(std::vector<Vec3> points, Notes& notes);

}  // namespace keel::io::detail::gltf
