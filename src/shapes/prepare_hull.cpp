// Reduces a ConvexHull, or each of a ConvexParts, to its corners, and refuses one that is flat.
#include <algorithm>
#include <cstddef>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "keel/solver/shape_cache.hpp"
#include "shapes/hull.hpp"
#include "shapes/precise.hpp"
#include "shapes/preparation.hpp"
#include "shapes/shared_geometry.hpp"

namespace keel::detail {
namespace {

constexpr char kHullOwner{};

// A thin solid is thin across its largest faces, and measuring across all would be quadratic.
constexpr std::size_t kFacesMeasured = 16;

double widthAlong(const Precise& normal, std::span<const Vec3> corners) {
  double low = 0;
  double high = 0;
  for (const Vec3 corner : corners) {
    const double height = normal.dot(between(corners.front(), corner));
    low = std::min(low, height);
    high = std::max(high, height);
  }
  return high > low ? (high - low) / normal.length() : 0;
}

// Estimates a hull's thickness. The estimate is never too low, and is 0 for an empty hull.
double thicknessOf(const Hull& hull, std::span<const Vec3> points, std::span<const Vec3> corners) {
  std::vector<Precise> normals;
  normals.reserve(hull.triangles.size());
  for (const auto& [a, b, c] : hull.triangles) {
    normals.push_back(areaNormal(points[a], points[b], points[c]));
  }
  if (normals.empty()) return 0;
  std::ranges::stable_sort(normals, {}, [](const Precise& normal) { return -normal.dot(normal); });
  normals.resize(std::min(normals.size(), kFacesMeasured));

  double thickness = std::numeric_limits<double>::infinity();
  for (const Precise& normal : normals)
    thickness = std::min(thickness, widthAlong(normal, corners));
  return thickness;
}

std::shared_ptr<PointForm> cookHull(std::vector<Vec3> points, const Preparation& job) {
  if (!job.checkCount("points", points.size(), 4) || !job.checkPoints("points", points)) return {};
  for (Vec3& point : points) point = times(point, job.factor);

  const Hull hull = buildHull(points);
  std::vector<Vec3> corners;
  corners.reserve(hull.corners.size());
  for (const std::uint32_t corner : hull.corners) corners.push_back(points[corner]);

  const Bounds bounds = boundsOf(corners);
  const double thickness = thicknessOf(hull, points, corners);
  if (thickness <= std::max(roundingNoise(bounds.low), roundingNoise(bounds.high))) {
    job.check.invalid("points", "all lie in one plane; a ConvexHull must have a volume");
    return {};
  }
  return std::make_shared<PointForm>(PointForm{ConvexHull{std::move(corners)}, bounds, thickness});
}

// The solid is as thick as its parts are on average, so that one sliver does not condemn it.
std::shared_ptr<PointForm> cookParts(const ConvexParts& solid, const Preparation& job) {
  if (!job.checkCount("parts", solid.parts.size(), 1)) return {};
  if (solid.parts.size() > limits::kMaxConvexParts) {
    job.check.refuse(ErrorCode::LimitExceeded, "parts", "holds {}; it must hold at most {}",
                     solid.parts.size(), limits::kMaxConvexParts);
    return {};
  }
  auto form = std::make_shared<PointForm>();
  ConvexParts whole;
  std::vector<Shape> parts;
  for (const ConvexHull& hull : solid.parts) {
    const Checker::Scope scope(job.check, {"parts", parts.size()});
    const std::shared_ptr<PointForm> part = cookHull(hull.points, job);
    if (!part) return {};
    parts.push_back(part->geometry);
    whole.parts.push_back(*part->geometry.as<ConvexHull>());
    form->bounds = merged(form->bounds, part->bounds);
    form->feature += part->feature / static_cast<double>(solid.parts.size());
  }
  form->geometry = ShapeAccess::concave(std::move(whole), std::move(parts));
  return form;
}

}  // namespace

Prepared prepare(const ConvexParts& solid, const Preparation& job) {
  const auto form = cooked<PointForm>(job.shape, {&kHullOwner, job.factor},
                                      [&] { return cookParts(solid, job); });
  if (!form || !job.checkThickness(form->feature)) return std::nullopt;
  return form->prepared();
}

Prepared prepare(const ConvexHull& hull, const Preparation& job) {
  const auto form = cooked<PointForm>(job.shape, {&kHullOwner, job.factor},
                                      [&] { return cookHull(hull.points, job); });
  if (!form || !job.checkThickness(form->feature)) return std::nullopt;
  return form->prepared();
}

}  // namespace keel::detail
