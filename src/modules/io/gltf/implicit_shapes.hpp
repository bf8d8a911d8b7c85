// The shapes of KHR_implicit_shapes, as Keel's.
#pragma once

#include <vector>

#include "keel/collider.hpp"
#include "modules/io/gltf/notes.hpp"
#include "modules/io/gltf/placement.hpp"

namespace keel::io::detail::gltf {

/// Metres. Nothing is imported thinner, since a solver would refuse it.
inline constexpr float kThinnest = 0.002F;

struct ImplicitShape {
  enum class Type { Unknown, Sphere, Box, Capsule, Cylinder, Plane };

  Type type{};
  Vec3 size{};            ///< Of a box or a plane. 0 is endless.
  float height{};         ///< Between the ends' centres.
  float top{}, bottom{};  ///< Radii.
  bool doubleSided{};
};

/// From the extension, or from the top level where later drafts keep them.
std::vector<Noted<ImplicitShape>> readImplicitShapes(Value root);

/// The shape at the node's scale, with its `offset` in the node's frame. Empty if it is unknown.
ColliderDesc colliderOf(const ImplicitShape& shape, const Placement& node, Notes& notes);

/// The hull of the points, thickened with a note if they are too flat to have one.
ConvexHull solidHull(std::vector<Vec3> points, Notes& notes);

}  // namespace keel::io::detail::gltf
