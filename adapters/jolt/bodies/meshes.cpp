#include "jolt/bodies/meshes.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "kit/spatial/meshes.hpp"

namespace keel::jolt {
namespace {

// Jolt 5.5 drops triangles of under half a square millimetre, whatever scale they are later used
// at. A mesh that has any is cooked larger.
bool hasTinyTriangle(const TriangleMesh& mesh) {
  constexpr float kSmallestDoubledArea = 2e-6F;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const Vec3 corner = mesh.vertices[mesh.indices[i]];
    const float doubledArea = length(cross(mesh.vertices[mesh.indices[i + 1]] - corner,
                                           mesh.vertices[mesh.indices[i + 2]] - corner));
    if (doubledArea > 0 && doubledArea < kSmallestDoubledArea) return true;
  }
  return false;
}

// Returns a power of two, so that scaling loses no bit. Jolt's tree has half floats, and culls
// nothing past their range.
float magnificationFor(const TriangleMesh& mesh) {
  constexpr float kLargestHalfFloat = 65504;
  if (!hasTinyTriangle(mesh)) return 1;
  float reach = 0;
  for (const Vec3 vertex : mesh.vertices)
    reach = std::max({reach, std::abs(vertex.x), std::abs(vertex.y), std::abs(vertex.z)});
  float magnification = 1024;
  while (magnification > 1 && reach * magnification > kLargestHalfFloat) magnification /= 2;
  return magnification;
}

bool hasTriangles(const TriangleMesh& mesh) {
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    if (mesh.indices[i] != mesh.indices[i + 1]) return true;
  }
  return false;
}

// Jolt splits each cell along the same diagonal as `kit::toMesh` does.
Result<CookedShape> cookNativeField(const HeightField& field) {
  static_assert(kHole == JPH::HeightFieldShapeConstants::cNoCollisionValue);
  const std::uint32_t side = std::max(field.columns, field.rows);
  const Vec3 corner = kit::cornerOf(field);
  const Vec3 cell = kit::cellOf(field);
  JPH::HeightFieldShapeSettings settings;
  settings.mOffset = {corner.x, corner.y, corner.z};
  settings.mScale = {cell.x, cell.y, cell.z};
  settings.mSampleCount = side;
  settings.mUserData = field.columns - 1;
  settings.mHeightSamples.resize(std::size_t{side} * side,
                                 JPH::HeightFieldShapeConstants::cNoCollisionValue);
  for (std::uint32_t row = 0; row < field.rows; ++row) {
    for (std::uint32_t column = 0; column < field.columns; ++column) {
      settings.mHeightSamples[std::size_t{row} * side + column] = kit::heightAt(field, row, column);
    }
  }

  auto shape = toResult(settings.Create(), "height field");
  if (!shape) return shape.error();
  return CookedShape{*shape};
}

}  // namespace

Result<CookedShape> cookMesh(const TriangleMesh& mesh) {
  const float magnification = magnificationFor(mesh);

  // Jolt 5.5 knows neighbouring triangles by their indices, and takes any other edge for a ridge.
  const std::vector<std::uint32_t> welded = kit::weld(mesh.vertices);

  JPH::MeshShapeSettings settings;
  settings.mPerTriangleUserData = true;
  settings.mTriangleVertices.reserve(mesh.vertices.size());
  for (const Vec3 vertex : mesh.vertices) {
    const Vec3 magnified = vertex * magnification;
    settings.mTriangleVertices.emplace_back(magnified.x, magnified.y, magnified.z);
  }
  settings.mIndexedTriangles.reserve(mesh.indices.size() / 3);
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    settings.mIndexedTriangles.emplace_back(welded[mesh.indices[i]], welded[mesh.indices[i + 1]],
                                            welded[mesh.indices[i + 2]], 0U,
                                            static_cast<std::uint32_t>(i / 3));
  }
  settings.Sanitize();

  auto shape = toResult(settings.Create(), "triangle mesh");
  if (!shape) return shape.error();
  return CookedShape{*shape, 1 / magnification};
}

// Jolt 5.5's height fields are square, have at least three samples a side and round each height to
// 8 bits of its neighbourhood's range. That pays only for a large field that is roughly square.
Result<CookedShape> cookHeightField(const HeightField& field) {
  constexpr std::size_t kMostSamplesAsMesh = std::size_t{65} * 65;
  constexpr std::uint32_t kMostOblong = 16;
  const std::uint32_t side = std::max(field.columns, field.rows);
  if (field.heights.size() > kMostSamplesAsMesh &&
      side / std::min(field.columns, field.rows) <= kMostOblong) {
    return cookNativeField(field);
  }

  // Jolt 5.5 refuses a mesh with no triangles, but takes a field with none.
  const TriangleMesh mesh = kit::toMesh(field);
  return hasTriangles(mesh) ? cookMesh(mesh) : cookNativeField({4, 4, std::vector(16, kHole)});
}

std::uint32_t authoredTriangle(const JPH::Shape& shape, const JPH::SubShapeID& piece) {
  if (shape.GetSubType() == JPH::EShapeSubType::Mesh) {
    return static_cast<const JPH::MeshShape&>(shape).GetTriangleUserData(piece);
  }
  if (shape.GetSubType() != JPH::EShapeSubType::HeightField) return 0;

  JPH::uint column{};
  JPH::uint row{};
  JPH::uint half{};
  static_cast<const JPH::HeightFieldShape&>(shape).GetSubShapeCoordinates(piece, column, row, half);
  const auto cellsInRow = static_cast<std::uint32_t>(shape.GetUserData());
  return 2 * (row * cellsInRow + column) + half;
}

}  // namespace keel::jolt
