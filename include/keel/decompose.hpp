// Cuts a concave mesh into convex parts, so that it can go on a dynamic body. Link keel::decompose.
//
// It is for tools: it takes seconds to minutes, and needs CoACD. Store the result in a scene file,
// as `keel cook` does, and the game need link neither.
#pragma once

#include <cstddef>

#include "keel/options.hpp"
#include "keel/result.hpp"
#include "keel/shapes.hpp"

namespace keel {

struct DecomposeOptions {
  /// How deep a hollow the parts may fill in, from 0.01 to 1 of half the mesh's longest side.
  float concavity{0.05F};

  /// Parts are merged until there are no more than this, from 1 to `limits::kMaxConvexParts`.
  unsigned maxParts{64};

  /// How hard to search for each cut, from 1 to 10. The time grows in proportion.
  unsigned effort{3};

  Units units{};  ///< The mesh's units. They decide only what is too large.
};

/// The most triangles of a mesh that is decomposed.
inline constexpr std::size_t kMaxDecomposedTriangles = 1'000'000;

/// Returns convex parts that together have about the mesh's form. A mesh that is not closed is
/// first wrapped in one that is, which is slightly thicker.
///
/// Fails with `InvalidArgument` on a bad option or a mesh that no world would take, with
/// `LimitExceeded` past the limit above, and with `SolverFailed` if CoACD finds no part.
[[nodiscard]] Result<ConvexParts> decompose(const TriangleMesh& mesh,
                                            const DecomposeOptions& options = {});

}  // namespace keel
