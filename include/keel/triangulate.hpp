// Any 3D shape as triangles, to bake from or to draw. It needs no world, and is safe on any thread.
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
  /// this is. Omitted: 32.
  std::optional<float> tolerance{};

  Units units{};  ///< Of the shape and the result. They decide only what is too large.
};

/// The shape's surface, with its vertices on it and each triangle counter-clockwise from the solid
/// side, mirrored or not. That of a solid is closed. A height field's holes are left out, so there
/// may be no triangles; some vertices may be unused, and some triangles may have no area.
///
/// Fails with `InvalidArgument` on a 2D shape, and on one that no world would take.
[[nodiscard]] Result<TriangleMesh> triangulate(const Shape& shape,
                                               const TriangulateOptions& options = {});

}  // namespace keel
