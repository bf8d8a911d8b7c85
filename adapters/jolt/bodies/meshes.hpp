// Triangle meshes as Jolt shapes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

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

/// Appends a cooked mesh's form, for `restoreMesh` to read.
void saveMesh(const CookedShape& cooked, std::vector<std::byte>& bytes);

/// Returns nothing unless the bytes are a sound form for a mesh of as many triangles.
std::optional<CookedShape> restoreMesh(const TriangleMesh& mesh, std::span<const std::byte> bytes);

/// Returns `SolverHit::triangle` for a piece of a cooked shape, and 0 for any other shape.
std::uint32_t authoredTriangle(const JPH::Shape& shape, const JPH::SubShapeID& piece);

}  // namespace keel::jolt
