// The packed tree of a Jolt mesh, which is all of its cooked form. Jolt trusts every offset in it,
// and in the id of one of its triangles, so whatever comes from a file is checked here first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "jolt/common/solver.hpp"

namespace keel::jolt {

std::span<const std::byte> treeOf(const JPH::MeshShape& mesh);

/// Returns a mesh with this tree, or null unless the bytes are a sound tree whose triangles' user
/// data are all below `triangles`.
JPH::RefConst<JPH::Shape> meshWithTree(std::span<const std::byte> tree, std::size_t triangles);

/// Casts a ray at the front faces, as `JPH::MeshShape::CastRay` does, but with no gaps. Jolt 5.5
/// rounds the corners after it has bounded them, and so misses a triangle near the edge of its box.
void castRayAt(const JPH::MeshShape& mesh, const JPH::RayCast& ray,
               const JPH::SubShapeIDCreator& ids, JPH::CastRayCollector& hits);

/// Returns a triangle's user data. For an id that names no triangle it returns any number.
std::uint32_t userDataIn(const JPH::MeshShape& mesh, const JPH::SubShapeID& piece);

}  // namespace keel::jolt
