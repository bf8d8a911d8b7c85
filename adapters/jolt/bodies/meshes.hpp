// Triangle meshes as Jolt shapes.
#pragma once

#include <cstdint>

#include "jolt/bodies/shapes.hpp"
#include "keel/result.hpp"
#include "keel/shapes.hpp"

namespace keel::jolt {

/// A cooked shape, as it is cached with its geometry's points.
struct CookedShape {
  ShapeRef shape;
  float scale{1};              ///< Takes `shape` back to the authored size.
  float leastArea{kInfinity};  ///< Twice that of its smallest triangle, at the authored size.
};

Result<CookedShape> cookMesh(const TriangleMesh& mesh);

/// Returns `SolverHit::triangle` for a piece of a cooked shape, and 0 for any other shape.
std::uint32_t authoredTriangle(const JPH::Shape& shape, const JPH::SubShapeID& piece);

}  // namespace keel::jolt
