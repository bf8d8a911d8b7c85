// Converts any 3D shape, or a polygon, to triangles, for baking or drawing. It needs no world, and
// is safe on any thread.
#pragma once

#include <optional>

#include "keel/math.hpp"
#include "keel/options.hpp"
#include "keel/result.hpp"
#include "keel/shapes.hpp"

namespace keel {

struct TriangulateOptions {
  Vec3 scale{1, 1, 1};  ///< As `ColliderDesc::scale`.

  /// How far a flat edge may lie inside a round surface. A circle gets from 8 to 256 edges whatever
  /// the tolerance. Omitted: 32 edges.
  std::optional<float> tolerance{};

  Units units{};  ///< The units of the shape and the result. They decide only what is too large.
};

/// Returns the shape's surface, with its vertices on it and each triangle counter-clockwise from
/// the solid side, mirrored or not. The surface of a solid shape is closed. A height field's holes
/// are left out, so there may be no triangles; some vertices may be unused, and some triangles may
/// have no area. A `ConvexParts` gives the surface of each part, and a `Polygon` its filled area.
///
/// Fails with `InvalidArgument` on any other 2D shape, and on one that no world would take.
[[nodiscard]] Result<TriangleMesh> triangulate(const Shape& shape,
                                               const TriangulateOptions& options = {});

}  // namespace keel
