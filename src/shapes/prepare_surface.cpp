// Prepares meshes and height fields, which go to the solver as authored, with a separate scale.
//
// Each shape is scanned once, into a cached survey of its extremes. Checks that depend on the scale
// use the survey.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <memory>

#include "keel/limits.hpp"
#include "keel/solver/shape_cache.hpp"
#include "shapes/precise.hpp"
#include "shapes/preparation.hpp"

namespace keel::detail {
namespace {

constexpr char kSurveyOwner{};
constexpr Range kSizeRange = within(limits::kMaxSize);

using Triangle = std::array<Vec3, 3>;

struct MeshSurvey {
  Bounds bounds;  // Covers all the vertices, used or not.
  std::uint8_t highestMaterial{};
};

// The indices of the lowest and highest samples. They point at a hole only if every sample is a
// hole.
struct HeightSurvey {
  std::size_t lowest{}, highest{};
  std::uint8_t highestMaterial{};
};

Bounds scaledBounds(const Bounds& bounds, Vec3 factor) {
  const Vec3 a = times(bounds.low, factor);
  const Vec3 b = times(bounds.high, factor);
  return {lesser(a, b), greater(a, b)};
}

double areaOf(const Triangle& triangle) {
  return areaNormal(triangle[0], triangle[1], triangle[2]).length() / 2;
}

// Whether the triangle's corners are collinear, give or take rounding.
bool isSliver(const Triangle& triangle) {
  double longest = 0;
  double noise = 0;
  for (std::size_t at = 0; at < 3; ++at) {
    longest = std::max(longest, between(triangle[at], triangle[(at + 1) % 3]).length());
    noise = std::max(noise, roundingNoise(triangle[at]));
  }
  return 2 * areaOf(triangle) <= longest * noise;
}

bool checkIndices(const TriangleMesh& mesh, Checker& check) {
  if (mesh.indices.empty() || mesh.indices.size() % 3 != 0) {
    return check.invalid("indices", "holds {}; it must hold 3 for each of one or more triangles",
                         mesh.indices.size());
  }
  // A loop with no early exit is several times quicker, which counts in loading a stored mesh.
  const auto count = static_cast<std::uint32_t>(mesh.vertices.size());
  std::uint32_t beyond = 0;
  for (const std::uint32_t index : mesh.indices) beyond |= index >= count ? 1U : 0U;
  if (beyond == 0) return true;
  std::size_t at = 0;
  while (mesh.indices[at] < count) ++at;
  return check.invalid({"indices", at}, "is {}; it must be below {}, the number of vertices",
                       mesh.indices[at], count);
}

std::shared_ptr<MeshSurvey> surveyMesh(const TriangleMesh& mesh, const Preparation& job) {
  if (!job.checkCount("vertices", mesh.vertices.size(), 3) || !checkIndices(mesh, job.check) ||
      !job.checkMaterials(mesh.materials, mesh.indices.size() / 3, "triangle")) {
    return {};
  }
  if (!std::ranges::all_of(mesh.vertices, [](Vec3 vertex) { return isFinite(vertex); })) {
    job.checkPoints("vertices", mesh.vertices);
    return {};
  }
  return std::make_shared<MeshSurvey>(
      MeshSurvey{boundsOf(mesh.vertices), highestIndexIn(mesh.materials)});
}

// The search ends at the first triangle that is large enough, which is nearly always the first.
bool checkLargestTriangle(const TriangleMesh& mesh, const Preparation& job) {
  double largest = 0;
  for (std::size_t at = 0; at < mesh.indices.size(); at += 3) {
    Triangle triangle{mesh.vertices[mesh.indices[at]], mesh.vertices[mesh.indices[at + 1]],
                      mesh.vertices[mesh.indices[at + 2]]};
    if (isSliver(triangle)) continue;
    for (Vec3& corner : triangle) corner = times(corner, job.factor);
    largest = std::max(largest, std::sqrt(2 * areaOf(triangle)));
    if (largest >= job.rules.smallestFeature) return true;
  }
  if (largest == 0)
    return job.check.invalid("indices",
                             "make no triangle with an area; a TriangleMesh must have one");
  return job.check.invalid("vertices",
                           "make no triangle over {:g} across; one must be at least {:g}, the "
                           "solver's smallest feature",
                           job.inUnits(largest), job.inUnits(job.rules.smallestFeature));
}

bool checkGrid(const HeightField& field, Checker& check) {
  const auto samples = [&check](const char* name, std::uint32_t count) {
    return count >= 2 || check.invalid(name, "is {}; it must be at least 2", count);
  };
  const std::uint64_t count = std::uint64_t{field.columns} * field.rows;
  return samples("columns", field.columns) && samples("rows", field.rows) &&
         (field.heights.size() == count ||
          check.invalid("heights", "holds {}; it must hold {}, for {} columns by {} rows",
                        field.heights.size(), count, field.columns, field.rows));
}

bool checkSpan(const char* name, float span, std::uint32_t samples, float factor,
               const Preparation& job) {
  const float toSi = std::abs(factor);
  const float least = job.rules.smallestFeature * static_cast<float>(samples - 1);
  return job.check.number(name, span, positive(2 * limits::kMaxSize), toSi) &&
         (span * toSi >= least ||
          job.check.invalid(name,
                            "is {}; it must be at least {:g}, or a cell is below the solver's "
                            "smallest feature",
                            span, least / toSi));
}

std::shared_ptr<HeightSurvey> surveyHeights(const HeightField& field, Checker& check) {
  const std::span<const float> heights = field.heights;
  auto survey = std::make_shared<HeightSurvey>();
  for (std::size_t at = 0; at < heights.size(); ++at) {
    if (!std::isfinite(heights[at])) {
      check.number({"heights", at}, heights[at], kSizeRange);
      return {};
    }
    if (heights[at] == kHole) continue;
    if (heights[survey->lowest] == kHole) *survey = {at, at};
    if (heights[at] < heights[survey->lowest]) survey->lowest = at;
    if (heights[at] > heights[survey->highest]) survey->highest = at;
  }
  survey->highestMaterial = highestIndexIn(field.materials);
  return survey;
}

}  // namespace

Prepared prepare(const TriangleMesh& mesh, const Preparation& job) {
  const auto survey =
      cooked<MeshSurvey>(job.shape, {&kSurveyOwner}, [&] { return surveyMesh(mesh, job); });
  if (!survey) return std::nullopt;

  // The vertices are read again only on failure, to name the one that is too far out.
  const Bounds bounds = scaledBounds(survey->bounds, job.factor);
  const bool inRange = contains(grown({{}, {}}, limits::kMaxSize), bounds) ||
                       job.checkPoints("vertices", mesh.vertices);
  if (!inRange || !checkLargestTriangle(mesh, job)) return std::nullopt;
  return PreparedShape{{job.shape, job.factor}, {}, bounds, 0, survey->highestMaterial};
}

Prepared prepare(const HeightField& field, const Preparation& job) {
  const bool valid =
      checkGrid(field, job.check) &&
      job.checkMaterials(field.materials, std::size_t{field.columns - 1} * (field.rows - 1),
                         "cell") &&
      checkSpan("scale.x", field.scale.x, field.columns, job.factor.x, job) &&
      job.check.number("scale.y", field.scale.y, positive(limits::kMaxSize),
                       std::abs(job.factor.y)) &&
      checkSpan("scale.z", field.scale.z, field.rows, job.factor.z, job);
  if (!valid) return std::nullopt;

  const auto survey = cooked<HeightSurvey>(job.shape, {&kSurveyOwner},
                                           [&] { return surveyHeights(field, job.check); });
  if (!survey) return std::nullopt;

  const Vec3 toSi = times(field.scale, job.factor);
  const auto height = [&field](std::size_t at) {
    return field.heights[at] == kHole ? 0 : field.heights[at];
  };
  for (const std::size_t at : {survey->lowest, survey->highest}) {
    if (!job.check.number({"heights", at}, height(at), kSizeRange, std::abs(toSi.y))) {
      return std::nullopt;
    }
  }
  const Bounds grid{{-0.5F, height(survey->lowest), -0.5F}, {0.5F, height(survey->highest), 0.5F}};
  return PreparedShape{
      {job.shape, job.factor}, {}, scaledBounds(grid, toSi), 0, survey->highestMaterial};
}

}  // namespace keel::detail
