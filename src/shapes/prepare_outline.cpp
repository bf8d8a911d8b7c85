// Prepares the 2D shapes that are made of points.
//
// A polygon is judged against its convex hull: it is convex if it meets the hull's corners in
// order, and never strays from the edge between two of them by more than rounding. Any other is
// cut into convex parts.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "keel/solver/shape_cache.hpp"
#include "shapes/concave_polygon.hpp"
#include "shapes/precise.hpp"
#include "shapes/preparation.hpp"
#include "shapes/shared_geometry.hpp"
#include "shapes/tile_geometry.hpp"

namespace keel::detail {
namespace {

constexpr char kOutlineOwner{};

// A dent or a bump below this fraction of a polygon's size is a point on a straight edge.
constexpr double kStraightness = 1e-5;

struct Vertex {
  Vec3 point;
  std::size_t authored{};
};

using Outline = std::vector<Vertex>;
using Corners = std::vector<std::size_t>;  // Indices into an Outline.

Outline scaled(std::span<const Vec3> points, Vec3 factor) {
  Outline outline;
  outline.reserve(points.size());
  for (const Vec3 point : points) {
    outline.push_back({{point.x * factor.x, point.y * factor.y}, outline.size()});
  }
  return outline;
}

bool coincide(const Vertex& a, const Vertex& b, double tolerance = 0) {
  const double most = std::max(tolerance, roundingNoise(a.point));
  return std::abs(double{a.point.x} - b.point.x) <= 2 * most &&
         between(a.point, b.point).length() <= most;
}

// Drops each point that repeats the one before it, give or take rounding or `tolerance`.
Outline welded(const Outline& outline, bool closed, double tolerance = 0) {
  Outline kept;
  kept.reserve(outline.size());
  for (const Vertex& vertex : outline) {
    if (kept.empty() || !coincide(kept.back(), vertex, tolerance)) kept.push_back(vertex);
  }
  while (closed && kept.size() > 1 && coincide(kept.back(), kept.front(), tolerance))
    kept.pop_back();
  return kept;
}

// How far `point` is to the left of the line from `from` to `to`.
double leftOf(Vec3 from, Vec3 to, Vec3 point) {
  return areaNormal(from, to, point).z / between(from, to).length();
}

// Returns the convex hull's corners counter-clockwise, by Andrew's monotone chain.
Corners hullOf(const Outline& outline) {
  Corners order(outline.size());
  for (std::size_t at = 0; at < order.size(); ++at) order[at] = at;
  std::ranges::stable_sort(order, {}, [&outline](std::size_t at) {
    return std::pair{outline[at].point.x, outline[at].point.y};
  });

  Corners hull;
  for (int half = 0; half < 2; ++half) {
    const std::size_t start = hull.size();
    for (const std::size_t at : order) {
      while (hull.size() >= start + 2 && areaNormal(outline[hull[hull.size() - 2]].point,
                                                    outline[hull.back()].point, outline[at].point)
                                                 .z <= 0) {
        hull.pop_back();
      }
      hull.push_back(at);
    }
    hull.pop_back();
    std::ranges::reverse(order);
  }
  return hull;
}

// The corners that stand out from a straight edge by more than `tolerance`.
std::vector<Vec3> sharpCorners(const Outline& outline, const Corners& hull, double tolerance) {
  std::vector<Vec3> ring;
  for (const std::size_t at : hull) ring.push_back(outline[at].point);

  // Start at the point farthest from another: the first corner is always kept, and that point is
  // never inside an edge.
  const auto distance = [from = ring.front()](Vec3 to) { return between(from, to).length(); };
  std::rotate(ring.begin(), std::ranges::max_element(ring, {}, distance), ring.end());
  ring.push_back(ring.front());

  std::vector<Vec3> corners{ring.front()};
  std::size_t kept = 0;
  for (std::size_t at = 1; at + 1 < ring.size(); ++at) {
    const auto onEdge = [&](Vec3 point) {
      return std::abs(leftOf(ring[kept], ring[at + 1], point)) <= tolerance;
    };
    if (std::ranges::all_of(std::span(ring).subspan(kept + 1, at - kept), onEdge)) continue;
    corners.push_back(ring[at]);
    kept = at;
  }
  return corners;
}

// The least width of a counter-clockwise convex ring, by rotating calipers.
double widthOf(std::span<const Vec3> ring) {
  const std::size_t count = ring.size();
  if (count < 3) return 0;
  double width = std::numeric_limits<double>::infinity();
  std::size_t opposite = 2;
  for (std::size_t at = 0; at < count; ++at) {
    const auto height = [&](std::size_t other) {
      return leftOf(ring[at], ring[(at + 1) % count], ring[other % count]);
    };
    while (height(opposite + 1) > height(opposite)) ++opposite;
    width = std::min(width, height(opposite));
  }
  return width;
}

bool followsHull(const Outline& outline, Corners hull, double tolerance) {
  std::rotate(hull.begin(), std::ranges::min_element(hull), hull.end());
  if (hull[1] > hull.back()) std::reverse(hull.begin() + 1, hull.end());
  if (!std::ranges::is_sorted(hull)) return false;

  hull.push_back(hull.front() + outline.size());
  const auto vertex = [&outline](std::size_t at) { return outline[at % outline.size()]; };
  for (std::size_t edge = 0; edge + 1 < hull.size(); ++edge) {
    const Vec3 from = vertex(hull[edge]).point;
    const Vec3 to = vertex(hull[edge + 1]).point;
    for (std::size_t at = hull[edge] + 1; at < hull[edge + 1]; ++at) {
      if (std::abs(leftOf(from, to, vertex(at).point)) > tolerance) return false;
    }
  }
  return true;
}

bool checkSimple(const Outline& outline, std::span<const Vec3> ring, Checker& check) {
  const auto crossing = findCrossing(ring);
  const auto edge = [&outline](std::size_t at) {
    return fmt::format("points[{}] to points[{}]", outline[at].authored,
                       outline[(at + 1) % outline.size()].authored);
  };
  return !crossing ||
         check.invalid(
             "points",
             "make an outline that crosses itself: the edge from {} meets the edge from {}",
             edge((*crossing)[0]), edge((*crossing)[1]));
}

std::shared_ptr<PointForm> cookConcave(const Outline& outline, double tolerance, Checker& check) {
  if (outline.size() > limits::kMaxConcaveCorners) {
    check.refuse(ErrorCode::LimitExceeded, "points",
                 "holds {}; a concave Polygon must have at most {}, so split it or use a Chain",
                 outline.size(), limits::kMaxConcaveCorners);
    return {};
  }
  std::vector<Vec3> ring;
  for (const Vertex& vertex : outline) ring.push_back(vertex.point);
  if (!checkSimple(outline, ring, check)) return {};

  // Dropping the points on straight edges spares slivers, unless it closes a hairline gap.
  Corners all(outline.size());
  std::iota(all.begin(), all.end(), std::size_t{});
  if (std::vector<Vec3> sharp = sharpCorners(outline, all, tolerance);
      sharp.size() >= 3 && !findCrossing(sharp))
    ring = std::move(sharp);

  double doubledArea = 0;
  double perimeter = 0;
  for (std::size_t at = 0; at < ring.size(); ++at) {
    doubledArea += areaNormal(ring[0], ring[at], ring[(at + 1) % ring.size()]).z;
    perimeter += between(ring[at], ring[(at + 1) % ring.size()]).length();
  }
  if (doubledArea < 0) std::ranges::reverse(ring);
  std::vector<Shape> parts = cutIntoConvexParts(ring);
  if (parts.empty()) {
    check.invalid("points", "make an outline that all but crosses itself");
    return {};
  }

  // For a strip of any form, this is about its width.
  const double width = std::abs(doubledArea) / perimeter;
  const Bounds bounds = boundsOf(ring);
  return std::make_shared<PointForm>(
      PointForm{ShapeAccess::concave(Polygon{std::move(ring)}, std::move(parts)), bounds, width});
}

std::shared_ptr<PointForm> cookPolygon(std::span<const Vec3> points, const Preparation& job) {
  if (!job.checkCount("points", points.size(), 3) || !job.checkPoints("points", points)) return {};

  const Bounds authored = boundsOf(points);
  const Vec3 toPlane{job.factor.x, job.factor.y};
  const Vec3 low = times(authored.low, toPlane);
  const Vec3 high = times(authored.high, toPlane);
  const double tolerance = std::max(
      {roundingNoise(low), roundingNoise(high), kStraightness * between(low, high).length()});

  const Outline outline = welded(scaled(points, job.factor), true, tolerance);
  const Corners hull = hullOf(outline);
  std::vector<Vec3> corners;
  if (hull.size() >= 3) corners = sharpCorners(outline, hull, tolerance);
  if (corners.size() < 3) {
    job.check.invalid("points", "all lie on one line; a Polygon must have an area");
    return {};
  }
  if (!followsHull(outline, hull, tolerance)) return cookConcave(outline, tolerance, job.check);

  const Bounds bounds = boundsOf(corners);
  const double width = widthOf(corners);
  return std::make_shared<PointForm>(PointForm{Polygon{std::move(corners)}, bounds, width});
}

// Maps each remaining segment to its authored index. The map is cached on a canonical outline that
// lost points to welding.
using SegmentNumbers = std::vector<std::uint32_t>;
constexpr char kNumbersOwner{};

std::shared_ptr<SegmentNumbers> numberSegments(const Outline& all, const Outline& kept) {
  auto numbers = std::make_shared<SegmentNumbers>();
  for (const Vertex& start : kept) {
    std::size_t last = start.authored;
    while (last + 1 < all.size() && coincide(start, all[last + 1])) ++last;
    numbers->push_back(static_cast<std::uint32_t>(last));
  }
  return numbers;
}

std::size_t countRunPoints(const Shape& shape) {
  if (const auto* polyline = shape.as<Polyline>()) return polyline->points.size();
  const auto* chain = shape.as<Chain>();
  return chain != nullptr ? chain->points.size() : 0;
}

template <class Run>
std::shared_ptr<PointForm> cookRun(const Run& authored, const Preparation& job) {
  constexpr bool kClosed = std::is_same_v<Run, Chain>;
  constexpr std::size_t kLeast = kClosed ? 3 : 2;
  if (!job.checkCount("points", authored.points.size(), kLeast) ||
      !job.checkPoints("points", authored.points) ||
      !job.checkMaterials(authored.materials, authored.points.size() - (kClosed ? 0 : 1),
                          "segment")) {
    return {};
  }

  const Outline all = scaled(authored.points, job.factor);
  const Outline outline = welded(all, kClosed);
  if (outline.size() < kLeast) {
    job.check.invalid("points", "holds {} once repeats are dropped; a {} must have at least {}",
                      outline.size(), toString(job.shape.type()), kLeast);
    return {};
  }

  auto form = std::make_shared<PointForm>();
  form->feature = std::numeric_limits<double>::infinity();
  for (std::size_t at = 1; at < outline.size() + (kClosed ? 1 : 0); ++at) {
    const Vertex& end = outline[at % outline.size()];
    const double segment = between(outline[at - 1].point, end.point).length();
    if (segment >= form->feature) continue;
    form->feature = segment;
    form->featureAt = end.authored;
  }

  Run run;
  run.points.reserve(outline.size());
  for (const Vertex& vertex : outline) run.points.push_back(vertex.point);
  form->bounds = boundsOf(run.points);
  form->geometry = std::move(run);
  form->highestMaterial = highestIndexIn(authored.materials);
  if (outline.size() < all.size())
    keepCooked(form->geometry, {&kNumbersOwner}, numberSegments(all, outline));
  return form;
}

template <class Run>
Prepared prepareRun(const Run& run, const Preparation& job) {
  const auto form =
      cooked<PointForm>(job.shape, {&kOutlineOwner, job.factor}, [&] { return cookRun(run, job); });
  if (!form) return std::nullopt;
  if (static_cast<float>(form->feature) >= job.rules.smallestFeature) return form->prepared();
  job.check.invalid({"points", form->featureAt},
                    "ends a segment {:g} long; it must be at least {:g}, the solver's smallest "
                    "feature",
                    job.inUnits(form->feature), job.inUnits(job.rules.smallestFeature));
  return std::nullopt;
}

}  // namespace

Prepared prepare(const Polygon& polygon, const Preparation& job) {
  const auto form = cooked<PointForm>(job.shape, {&kOutlineOwner, job.factor},
                                      [&] { return cookPolygon(polygon.points, job); });
  if (!form || !job.checkThickness(form->feature)) return std::nullopt;
  return form->prepared();
}

Prepared prepare(const Polyline& polyline, const Preparation& job) {
  return prepareRun(polyline, job);
}

Prepared prepare(const Chain& chain, const Preparation& job) { return prepareRun(chain, job); }

std::uint32_t authoredPiece(const Shape& authored, const PreparedShape& prepared,
                            std::uint32_t piece) {
  const Shape& geometry = prepared.solver.geometry;
  if (geometry.type() == ShapeType::Polygon) return 0;
  if (geometry.type() == ShapeType::TileMap) return piece / kPiecesPerTile;
  if (countRunPoints(geometry) == countRunPoints(authored)) return piece;
  const auto numbers =
      std::static_pointer_cast<const SegmentNumbers>(findCooked(geometry, {&kNumbersOwner}));
  return numbers && piece < numbers->size() ? (*numbers)[piece] : piece;
}

}  // namespace keel::detail
