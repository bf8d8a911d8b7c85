// X. Wei and others, "Approximate convex decomposition for 3D meshes with collision-aware concavity
// and tree search" (2022), through its C interface, which any standard library can call.
#include "keel/decompose.hpp"

#include <coacd.h>
#include <fmt/format.h>

#include <array>
#include <exception>
#include <map>
#include <span>
#include <vector>

#include "keel/limits.hpp"
#include "keel/triangulate.hpp"

namespace keel {
namespace {

Result<> checkDecomposition(const TriangleMesh& mesh, const DecomposeOptions& options) {
  const auto refuse = [](const char* name, auto value, auto least, auto most) {
    return Error{
        ErrorCode::InvalidArgument,
        fmt::format("decompose: {} is {}; it must be from {} to {}", name, value, least, most)};
  };
  if (!(options.concavity >= 0.01F && options.concavity <= 1))
    return refuse("concavity", options.concavity, 0.01F, 1);
  if (options.maxParts < 1 || options.maxParts > limits::kMaxConvexParts)
    return refuse("maxParts", options.maxParts, 1, limits::kMaxConvexParts);
  if (options.effort < 1 || options.effort > 10) return refuse("effort", options.effort, 1, 10);
  if (mesh.indices.size() / 3 > kMaxDecomposedTriangles) {
    return Error{ErrorCode::LimitExceeded,
                 fmt::format("decompose: the mesh has {} triangles; it may have at most {}",
                             mesh.indices.size() / 3, kMaxDecomposedTriangles)};
  }
  const Result<TriangleMesh> checked = triangulate(mesh, {.units = options.units});
  if (checked) return {};
  return Error{checked.error().code,
               "decompose: the mesh is refused by " + checked.error().message};
}

// CoACD knows neighbours by their indices, so equal vertices are merged.
class CoacdInput {
 public:
  explicit CoacdInput(const TriangleMesh& mesh) {
    std::map<std::array<float, 3>, int> numbers;
    for (std::size_t at = 0; at < mesh.indices.size(); at += 3) {
      std::array<int, 3> corners{};
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const Vec3 point = mesh.vertices[mesh.indices[at + corner]];
        const auto [entry, isNew] =
            numbers.try_emplace({point.x, point.y, point.z}, static_cast<int>(numbers.size()));
        if (isNew) vertices_.insert(vertices_.end(), {point.x, point.y, point.z});
        corners[corner] = entry->second;
      }
      if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0])
        indices_.insert(indices_.end(), corners.begin(), corners.end());
    }
  }

  CoACD_Mesh mesh() {
    return {vertices_.data(), vertices_.size() / 3, indices_.data(), indices_.size() / 3};
  }

 private:
  std::vector<double> vertices_;
  std::vector<int> indices_;
};

CoACD_MeshArray runCoacd(const CoACD_Mesh& mesh, const DecomposeOptions& options) {
  constexpr int kVoxelsAcross = 50;
  constexpr int kSamples = 2000;
  constexpr int kCutsTried = 20;
  constexpr int kRoundsPerEffort = 50;
  constexpr int kCutsAhead = 3;
  constexpr int kMostCorners = 64;
  CoACD_setLogLevel("off");
  return CoACD_run(
      mesh, options.concavity, static_cast<int>(options.maxParts), preprocess_auto, kVoxelsAcross,
      kSamples, kCutsTried, kRoundsPerEffort * static_cast<int>(options.effort), kCutsAhead,
      /*pca=*/false, /*merge=*/true, /*decimate=*/true, kMostCorners,
      /*extrude=*/false, /*extrude_margin=*/0, apx_ch, /*seed=*/0, /*real_metric=*/false);
}

}  // namespace

Result<ConvexParts> decompose(const TriangleMesh& mesh, const DecomposeOptions& options) {
  if (const Result<> valid = checkDecomposition(mesh, options); !valid) return valid.error();
  CoACD_MeshArray found{};
  try {
    found = runCoacd(CoacdInput(mesh).mesh(), options);
  } catch (const std::exception& failure) {
    return Error{ErrorCode::SolverFailed,
                 fmt::format("decompose: CoACD failed: {}", failure.what())};
  }

  ConvexParts solid;
  for (const CoACD_Mesh& part :
       std::span(found.meshes_ptr, static_cast<std::size_t>(found.meshes_count))) {
    ConvexHull hull;
    for (std::span rest(part.vertices_ptr, 3 * static_cast<std::size_t>(part.vertices_count));
         !rest.empty(); rest = rest.subspan(3))
      hull.points.push_back(
          {static_cast<float>(rest[0]), static_cast<float>(rest[1]), static_cast<float>(rest[2])});
    if (triangulate(hull, {.units = options.units}))
      solid.parts.push_back(hull);  // unless it is flat
  }
  CoACD_freeMeshArray(found);
  if (!solid.parts.empty()) return solid;
  return Error{ErrorCode::SolverFailed, "decompose: CoACD found no part with a volume"};
}

}  // namespace keel
