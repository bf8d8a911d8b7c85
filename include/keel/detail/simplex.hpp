// The simplex of the distance method of Gilbert, Johnson and Keerthi (1988), which the core and the
// adapters share. `Point` has three doubles, their arithmetic, `dot` and `cross`.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>

namespace keel::detail {

/// Up to four points of the Minkowski difference of two shapes, which close in on the origin.
template <class Point>
class Simplex {
 public:
  struct Corner {
    Point point;  ///< A point of the Minkowski difference.
    Point end;    ///< The support point on the second shape that gave `point`.
  };

  explicit Simplex(const Corner& first) : corners_{first}, nearest_(first) {}

  /// The simplex's nearest point to the origin.
  const Corner& nearest() const { return nearest_; }
  std::span<const Corner> corners() const { return std::span(corners_).first(count_); }

  /// Adds the corner, and keeps only the corners that `nearest` lies between. Returns false if
  /// `nearest` has come no nearer.
  bool advance(const Corner& corner) {
    const Simplex old = *this;
    if (old.count_ == corners_.size()) return false;
    // Any nearer simplex must include the new corner, which leaves at most eight subsets to try.
    for (unsigned kept = 0; kept < 1U << old.count_; ++kept) {
      Simplex part(corner);
      for (std::size_t i = 0; i < old.count_; ++i) {
        if ((kept >> i & 1) != 0) part.corners_[part.count_++] = old.corners_[i];
      }
      const std::optional<Corner> found = part.nearestWithin();
      if (!found || dot(found->point, found->point) >= dot(nearest_.point, nearest_.point))
        continue;
      part.nearest_ = *found;
      *this = part;
    }
    return nearest_.point != old.nearest_.point;
  }

 private:
  static double volume(Point a, Point b, Point c) { return dot(a, cross(b, c)); }

  // Returns unnormalised barycentric weights of the point nearest to the origin, on the line, the
  // plane or the space that the corners span.
  std::array<double, 4> weights() const {
    const auto p = [this](std::size_t index) { return corners_[index].point; };
    if (count_ == 1) return {1};
    const Point edge = p(1) - p(0);
    if (count_ == 2) return {dot(edge, p(1)), -dot(edge, p(0))};

    const Point normal = cross(edge, p(2) - p(0));
    if (count_ == 3)
      return {volume(normal, p(1), p(2)), volume(normal, p(2), p(0)), volume(normal, p(0), p(1))};
    const double whole = dot(normal, p(3) - p(0));
    return {whole * volume(p(1), p(2), p(3)), whole * volume(p(0), p(3), p(2)),
            whole * volume(p(0), p(1), p(3)), whole * volume(p(0), p(2), p(1))};
  }

  // Returns that nearest point, if it lies strictly between the corners.
  std::optional<Corner> nearestWithin() const {
    const std::array<double, 4> all = weights();
    double sum = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      if (!(all[i] > 0)) return std::nullopt;
      sum += all[i];
    }
    Corner found{};
    for (std::size_t i = 0; i < count_; ++i) {
      found.point = found.point + corners_[i].point * (all[i] / sum);
      found.end = found.end + corners_[i].end * (all[i] / sum);
    }
    return found;
  }

  std::array<Corner, 4> corners_;
  std::size_t count_{1};
  Corner nearest_;
};

}  // namespace keel::detail
