#include "surfaces.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <tuple>
#include <vector>

namespace keel::jolt {
namespace {

// For each vertex, the first that is at the same place. Jolt 5.5 knows neighbouring triangles by
// their indices, and takes every other edge for a ridge.
std::vector<std::uint32_t> weld(const std::vector<Vec3>& vertices) {
  std::vector<std::uint32_t> order(vertices.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::sort(order, {}, [&](std::uint32_t i) {
    return std::tuple(vertices[i].x, vertices[i].y, vertices[i].z, i);
  });

  std::vector<std::uint32_t> first(vertices.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    const bool repeats = i > 0 && vertices[order[i]] == vertices[order[i - 1]];
    first[order[i]] = repeats ? first[order[i - 1]] : order[i];
  }
  return first;
}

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

// A power of two, so that no bit is lost. Jolt's tree has half floats, and culls nothing past them.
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

Vec3 cornerOf(const HeightField& field) { return {-field.scale.x / 2, 0, -field.scale.z / 2}; }

Vec3 cellOf(const HeightField& field) {
  return {field.scale.x / static_cast<float>(field.columns - 1), 1,
          field.scale.z / static_cast<float>(field.rows - 1)};
}

float heightAt(const HeightField& field, std::uint32_t row, std::uint32_t column) {
  static_assert(kHole == JPH::HeightFieldShapeConstants::cNoCollisionValue);
  const float height = field.heights[std::size_t{row} * field.columns + column];
  return height == kHole ? kHole : height * field.scale.y;
}

// Cells are split along the same diagonal, and numbered in the same order, as in Jolt's own field.
// A triangle at a hole is given one corner three times, so that the others keep their numbers.
TriangleMesh toMesh(const HeightField& field) {
  const Vec3 corner = cornerOf(field);
  const Vec3 cell = cellOf(field);
  TriangleMesh mesh;
  const auto addTriangle = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    if (std::max({field.heights[a], field.heights[b], field.heights[c]}) == kHole) b = c = a;
    mesh.indices.insert(mesh.indices.end(), {a, b, c});
  };
  for (std::uint32_t row = 0; row < field.rows; ++row) {
    for (std::uint32_t column = 0; column < field.columns; ++column) {
      const float height = heightAt(field, row, column);
      mesh.vertices.push_back(corner + Vec3{static_cast<float>(column) * cell.x,
                                            height == kHole ? 0 : height,
                                            static_cast<float>(row) * cell.z});
      if (row + 1 == field.rows || column + 1 == field.columns) continue;
      const std::uint32_t here = row * field.columns + column;
      const std::uint32_t next = here + field.columns;
      addTriangle(here, next, next + 1);
      addTriangle(here, next + 1, here + 1);
    }
  }
  return mesh;
}

bool hasTriangles(const TriangleMesh& mesh) {
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    if (mesh.indices[i] != mesh.indices[i + 1]) return true;
  }
  return false;
}

Result<Cooked> cookNativeField(const HeightField& field) {
  const std::uint32_t side = std::max(field.columns, field.rows);
  const Vec3 corner = cornerOf(field);
  const Vec3 cell = cellOf(field);
  JPH::HeightFieldShapeSettings settings;
  settings.mOffset = {corner.x, corner.y, corner.z};
  settings.mScale = {cell.x, cell.y, cell.z};
  settings.mSampleCount = side;
  settings.mUserData = field.columns - 1;
  settings.mHeightSamples.resize(std::size_t{side} * side,
                                 JPH::HeightFieldShapeConstants::cNoCollisionValue);
  for (std::uint32_t row = 0; row < field.rows; ++row) {
    for (std::uint32_t column = 0; column < field.columns; ++column) {
      settings.mHeightSamples[std::size_t{row} * side + column] = heightAt(field, row, column);
    }
  }

  auto shape = toResult(settings.Create(), "height field");
  if (!shape) return shape.error();
  return Cooked{*shape};
}

}  // namespace

Result<Cooked> cookMesh(const TriangleMesh& mesh) {
  const float magnification = magnificationFor(mesh);
  const std::vector<std::uint32_t> welded = weld(mesh.vertices);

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
  return Cooked{*shape, 1 / magnification};
}

// Jolt 5.5's height fields are square, have at least three samples a side and round each height to
// 8 bits of its neighbourhood's range. That pays only for a large field that is roughly square.
Result<Cooked> cookHeightField(const HeightField& field) {
  constexpr std::size_t kMostSamplesAsMesh = std::size_t{65} * 65;
  constexpr std::uint32_t kMostOblong = 16;
  const std::uint32_t side = std::max(field.columns, field.rows);
  if (field.heights.size() > kMostSamplesAsMesh &&
      side / std::min(field.columns, field.rows) <= kMostOblong) {
    return cookNativeField(field);
  }

  // Jolt 5.5 refuses a mesh with no triangles, but takes a field with none.
  const TriangleMesh mesh = toMesh(field);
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
