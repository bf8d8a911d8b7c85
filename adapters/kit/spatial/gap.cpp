#include "kit/spatial/gap.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace keel::kit {
namespace {

using Weights = std::array<double, 4>;

double volume(Vec3d a, Vec3d b, Vec3d c) { return dot(a, cross(b, c)); }

// Returns unnormalised barycentric weights of the point nearest to the origin, on the line, the
// plane or the space that the corners span.
Weights weightsOf(std::span<const Simplex::Corner> corners) {
  const auto p = [corners](std::size_t index) { return corners[index].point; };
  if (corners.size() == 1) return {1};
  const Vec3d edge = p(1) - p(0);
  if (corners.size() == 2) return {dot(edge, p(1)), -dot(edge, p(0))};

  const Vec3d normal = cross(edge, p(2) - p(0));
  if (corners.size() == 3)
    return {volume(normal, p(1), p(2)), volume(normal, p(2), p(0)), volume(normal, p(0), p(1))};
  const double whole = dot(normal, p(3) - p(0));
  return {whole * volume(p(1), p(2), p(3)), whole * volume(p(0), p(3), p(2)),
          whole * volume(p(0), p(1), p(3)), whole * volume(p(0), p(2), p(1))};
}

// Returns that nearest point, if it lies strictly between the corners.
std::optional<Simplex::Corner> nearestWithin(std::span<const Simplex::Corner> corners) {
  const Weights all = weightsOf(corners);
  const std::span weights = std::span(all).first(corners.size());
  if (!std::ranges::all_of(weights, [](double weight) { return weight > 0; })) return std::nullopt;

  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  Simplex::Corner nearest{};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    nearest.point += corners[i].point * (weights[i] / sum);
    nearest.end += corners[i].end * (weights[i] / sum);
  }
  return nearest;
}

}  // namespace

// Any nearer simplex must include the new corner, which leaves at most eight subsets to try.
bool Simplex::advance(const Corner& corner) {
  const Simplex old = *this;
  if (old.count_ == corners_.size()) return false;
  for (unsigned kept = 0; kept < 1U << old.count_; ++kept) {
    Simplex part(corner);
    for (std::size_t i = 0; i < old.count_; ++i) {
      if ((kept >> i & 1) != 0) part.corners_[part.count_++] = old.corners_[i];
    }
    const auto nearest = nearestWithin(std::span(part.corners_).first(part.count_));
    if (!nearest || dot(nearest->point, nearest->point) >= dot(nearest_.point, nearest_.point))
      continue;
    part.nearest_ = *nearest;
    *this = part;
  }
  return nearest_.point != old.nearest_.point;
}

}  // namespace keel::kit
