// Every edge moves by the same distance, so the polygon keeps its normals and stays convex.
#include "kit/planar/inset.hpp"

#include <algorithm>

namespace keel::planar {

double inset(const Convex& polygon, double wanted, double reach, std::vector<Vec2>& corners) {
  const std::size_t count = polygon.size();
  const auto after = [count](std::size_t i) { return i + 1 == count ? 0 : i + 1; };

  // First, how far each corner moves for a unit of inset.
  constexpr double kSharpest = 1e-12;  // keeps the tip of a needle finite
  corners.resize(count);
  Vec2 before = outwardNormal(polygon[count - 1], polygon[0]);
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2 normal = outwardNormal(polygon[i], polygon[after(i)]);
    const Vec2 bisector = before + normal;
    corners[i] = bisector * (-2 / std::max(dot(bisector, bisector), kSharpest * kSharpest));
    before = normal;
  }

  double distance = wanted;
  for (std::size_t i = 0; i < count; ++i) {
    const double speed = length(corners[i]);
    if (distance * speed > reach) distance = reach / speed;

    const Vec2 edge = polygon[after(i)] - polygon[i];
    const double shrinkage = dot(corners[i] - corners[after(i)], edge);
    if (2 * distance * shrinkage > dot(edge, edge)) distance = dot(edge, edge) / (2 * shrinkage);
  }

  for (std::size_t i = 0; i < count; ++i) corners[i] = polygon[i] + corners[i] * distance;
  return distance;
}

}  // namespace keel::planar
