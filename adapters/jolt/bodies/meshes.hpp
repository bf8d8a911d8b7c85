// Triangle meshes and height fields as Jolt shapes.
#pragma once

#include <cstdint>

#include "jolt/bodies/shapes.hpp"
#include "keel/result.hpp"
#include "keel/shapes.hpp"

namespace keel::jolt {

/// What is kept with a geometry's points.
struct Cooked {
  ShapeRef shape;
  float scale{1};  ///< Takes `shape` back to the authored size.
};

Result<Cooked> cookMesh(const TriangleMesh& mesh);
Result<Cooked> cookHeightField(const HeightField& field);

/// `SolverHit::triangle` for a piece of a cooked shape, and 0 for any other shape.
std::uint32_t authoredTriangle(const JPH::Shape& shape, const JPH::SubShapeID& piece);

}  // namespace keel::jolt
