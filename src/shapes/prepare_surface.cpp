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
  Triangle largest{};
};

// The indices of the lowest and highest samples. They point at a hole only if every sample is a
// hole.
struct HeightSurvey {
  std::size_t lowest{}, highest{};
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
  for (std::size_t at = 0; at < mesh.indices.size(); ++at) {
    if (mesh.indices[at] < mesh.vertices.size()) continue;
    return check.invalid({"indices", at}, "is {}; it must be below {}, the number of vertices",
                         mesh.indices[at], mesh.vertices.size());
  }
  return true;
}

std::shared_ptr<MeshSurvey> surveyMesh(const TriangleMesh& mesh, const Preparation& job) {
  if (!job.checkCount("vertices", mesh.vertices.size(), 3) || !checkIndices(mesh, job.check)) {
    return {};
  }
  if (!std::ranges::all_of(mesh.vertices, isFinite)) {
    job.checkPoints("vertices", mesh.vertices);
    return {};
  }

  auto survey = std::make_shared<MeshSurvey>();
  survey->bounds = boundsOf(mesh.vertices);
  double largestArea = 0;
  for (std::size_t at = 0; at < mesh.indices.size(); at += 3) {
    const Triangle triangle{mesh.vertices[mesh.indices[at]], mesh.vertices[mesh.indices[at + 1]],
                            mesh.vertices[mesh.indices[at + 2]]};
    const double area = areaOf(triangle);
    if (area <= largestArea || isSliver(triangle)) continue;
    largestArea = area;
    survey->largest = triangle;
  }
  if (largestArea > 0) return survey;
  job.check.invalid("indices", "make no triangle with an area; a TriangleMesh must have one");
  return {};
}

bool checkLargestTriangle(Triangle triangle, const Preparation& job) {
  for (Vec3& corner : triangle) corner = times(corner, job.factor);
  const double side = std::sqrt(2 * areaOf(triangle));
  return side >= job.rules.smallestFeature ||
         job.check.invalid("vertices",
                           "make no triangle over {:g} across; one must be at least {:g}, the "
                           "solver's smallest feature",
                           job.inUnits(side), job.inUnits(job.rules.smallestFeature));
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

std::shared_ptr<HeightSurvey> surveyHeights(std::span<const float> heights, Checker& check) {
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
  if (!inRange || !checkLargestTriangle(survey->largest, job)) return std::nullopt;
  return PreparedShape{{job.shape, job.factor}, {}, bounds};
}

Prepared prepare(const HeightField& field, const Preparation& job) {
  const bool valid = checkGrid(field, job.check) &&
                     checkSpan("scale.x", field.scale.x, field.columns, job.factor.x, job) &&
                     job.check.number("scale.y", field.scale.y, positive(limits::kMaxSize),
                                      std::abs(job.factor.y)) &&
                     checkSpan("scale.z", field.scale.z, field.rows, job.factor.z, job);
  if (!valid) return std::nullopt;

  const auto survey = cooked<HeightSurvey>(job.shape, {&kSurveyOwner},
                                           [&] { return surveyHeights(field.heights, job.check); });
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
  return PreparedShape{{job.shape, job.factor}, {}, scaledBounds(grid, toSi)};
}

}  // namespace keel::detail
