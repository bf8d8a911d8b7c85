// Estimates the impulse of an impact between two bodies, as if nothing else were in the world. A
// solver with speculative contacts or sub-steps reports only a part of it in the first step.
#pragma once

#include <algorithm>
#include <array>

#include "keel/solver/memory.hpp"
#include "kit/spatial/inverse_mass.hpp"

namespace keel::kit {

/// Returns the impulse that changes the speed between two bodies at one point by `speedChange`.
/// `inverseMass` is the sum of theirs along the normal at that point.
inline float impactAtPoint(float speedChange, float inverseMass) {
  return inverseMass > 0 ? speedChange / inverseMass : 0;
}

/// Shares a 3D impact among several points, by sequential impulses without friction.
class ImpactEstimator {
 public:
  void reserve(std::size_t points) { points_.reserve(points); }

  void begin(const InverseMass& a, const InverseMass& b) {
    bodies_ = {a, b};
    points_.clear();
  }

  /// `arms` run from each body's centre of mass to the point. `impulse` must be 0, and `solve`
  /// writes the estimate to it.
  void addPoint(Vec3f normal, const std::array<Vec3f, 2>& arms, float speedChange, float& impulse) {
    Point point{.normal = normal, .speedChange = speedChange, .impulse = &impulse};
    float inverseMass = 0;
    for (std::size_t side = 0; side < 2; ++side) {
      const Vec3f linear = bodies_[side].linear * normal;
      point.linear += linear;
      point.lever[side] = cross(arms[side], normal);
      point.angular[side] = bodies_[side].spinFrom(point.lever[side]);
      inverseMass += dot(linear, normal) + dot(point.angular[side], point.lever[side]);
    }
    if (inverseMass <= 0) return;
    point.mass = 1 / inverseMass;
    points_.push_back(point);
  }

  void solve() const {
    // Each body's change of velocity is measured away from the other, so the two simply add up.
    constexpr int kIterations = 10;
    Vec3f linear;
    std::array<Vec3f, 2> angular{};
    for (int iteration = 0; iteration < kIterations; ++iteration) {
      for (const Point& point : points_) {
        const float changed = dot(linear, point.normal) + dot(angular[0], point.lever[0]) +
                              dot(angular[1], point.lever[1]);
        const float total =
            std::max(0.0F, *point.impulse + (point.speedChange - changed) * point.mass);
        const float more = total - *point.impulse;
        *point.impulse = total;
        linear += point.linear * more;
        for (std::size_t side = 0; side < 2; ++side) angular[side] += point.angular[side] * more;
      }
    }
  }

 private:
  struct Point {
    Vec3f normal{};
    std::array<Vec3f, 2> lever{};    ///< Takes each body's spin to its speed along the normal.
    Vec3f linear{};                  ///< The relative velocity that a unit impulse adds.
    std::array<Vec3f, 2> angular{};  ///< The spin that a unit impulse adds to each body.
    float mass{}, speedChange{};
    float* impulse{};
  };

  std::array<InverseMass, 2> bodies_{};
  detail::Vector<Point> points_;
};

}  // namespace keel::kit
