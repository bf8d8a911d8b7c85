// Two shapes touch when the origin lies in their Minkowski difference, itself a rounded convex
// polygon. So every test here is of a point or a ray against one outline, whose edges are streamed
// and never stored.
#include "kit/planar/convex.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace keel::planar {
namespace {

constexpr double kFar = std::numeric_limits<double>::infinity();

// Below this length, a distance is rounding noise and gives no direction.
constexpr double kNoise = 1e-8;

// Corners this close to a plane lie in it. Poses come as floats, so flush faces are never exact.
constexpr double kFlush = 1e-5;

/// One shape's edges, as seen from `eye`. A point has one edge, of no length.
struct Outline {
  const Convex& shape;
  Vec2 eye;

  double radius() const { return shape.radius(); }

  template <class Visit>
  void forEachEdge(Visit visit) const {
    Vec2 from = shape[shape.size() - 1] - eye;
    for (std::size_t i = 0; i < shape.size(); ++i) {
      const Vec2 to = shape[i] - eye;
      visit(from, to);
      from = to;
    }
  }
};

/// Goes once around a shape, or its mirror image through the origin, from its lowest corner.
template <class Corners>
class Walk {
 public:
  Walk(const Corners& corners, double sign)
      : corners_(corners), sign_(sign), edgesLeft_(corners.size()), here_(corner(0)) {
    for (std::size_t i = 1; i < corners.size(); ++i) {
      const Vec2 other = corner(i);
      if (other.y < here_.y || (other.y == here_.y && other.x < here_.x)) {
        index_ = i;
        here_ = other;
      }
    }
    lookAhead();
  }

  bool done() const { return edgesLeft_ == 0; }
  Vec2 here() const { return here_; }
  Vec2 edge() const { return next_ - here_; }

  void advance() {
    here_ = next_;
    --edgesLeft_;
    lookAhead();
  }

 private:
  Vec2 corner(std::size_t i) const { return corners_[i] * sign_; }

  void lookAhead() {
    index_ = index_ + 1 == corners_.size() ? 0 : index_ + 1;
    next_ = corner(index_);
  }

  const Corners& corners_;
  double sign_;
  std::size_t edgesLeft_, index_{};
  Vec2 here_, next_{};
};

/// Whether `a` comes no later than `b`, turning counter-clockwise from +X.
bool turnsFirst(Vec2 a, Vec2 b) {
  const auto pointsDown = [](Vec2 v) { return v.y < 0 || (v.y == 0 && v.x < 0); };
  return pointsDown(a) == pointsDown(b) ? cross(a, b) >= 0 : pointsDown(b);
}

/// The edges of `target` minus `other`: those of both, merged in order of direction.
struct Difference {
  const Convex& target;
  const Placed& other;

  double radius() const { return target.radius() + other.shape.radius(); }

  template <class Visit>
  void forEachEdge(Visit visit) const {
    Walk a(target, 1);
    Walk b(other, -1);
    Vec2 from = a.here() + b.here();
    while (!a.done() || !b.done()) {
      if (b.done() || (!a.done() && turnsFirst(a.edge(), b.edge()))) {
        a.advance();
      } else {
        b.advance();
      }
      const Vec2 to = a.here() + b.here();
      visit(from, to);
      from = to;
    }
  }
};

/// The point of a segment that is nearest to the origin.
Vec2 nearestOnSegment(Vec2 from, Vec2 to) {
  const Vec2 edge = to - from;
  const double along = -dot(from, edge);
  if (along <= 0) return from;
  const double whole = dot(edge, edge);
  if (along >= whole) return to;

  // Computed along the normal, because going along the edge would leave rounding in that direction,
  // and tilt a short gap.
  return Vec2{edge.y, -edge.x} * (cross(from, edge) / whole);
}

template <class Edges>
Approach distanceFromOrigin(const Edges& edges) {
  Approach face{-kFar, {0, 1}};
  Vec2 nearest{kFar, 0};
  edges.forEachEdge([&](Vec2 from, Vec2 to) {
    const Vec2 candidate = nearestOnSegment(from, to);
    if (dot(candidate, candidate) < dot(nearest, nearest)) nearest = candidate;

    const Vec2 normal = outwardNormal(from, to);
    const double outside = -dot(normal, from);
    if (dot(normal, normal) > 0 && outside > face.distance) face = {outside, normal};
  });

  const double gap = length(nearest);
  const bool inside = face.distance > -kFar && face.distance < -kNoise;
  if (inside) return {face.distance - edges.radius(), face.normal};
  if (gap <= kNoise) return {-edges.radius(), face.normal};
  return {gap - edges.radius(), nearest * (-1 / gap)};
}

/// Where a ray from the origin crosses an edge from its outer side. Two edges that share a corner
/// compute the same side for it, so no ray slips between them.
double crossEdge(Vec2 from, Vec2 to, Vec2 direction) {
  const double left = cross(direction, from);
  const double right = cross(direction, to);
  if (left < 0 || right > 0 || left == right) return kFar;
  return dot(direction, from + (to - from) * (left / (left - right)));
}

/// Where a ray from the origin enters a circle. Measuring across the ray first avoids the
/// cancellation of the usual quadratic.
double enterCircle(Vec2 center, double radius, Vec2 direction) {
  const double across = cross(direction, center);
  const double halfChordSquared = radius * radius - across * across;
  return halfChordSquared < 0 ? kFar : dot(direction, center) - std::sqrt(halfChordSquared);
}

template <class Edges>
std::optional<Approach> castFromOrigin(const Edges& edges, Vec2 direction) {
  const double radius = edges.radius();
  Approach first{kFar, {}};
  const auto comesFirst = [&](double distance) {
    return distance >= -kNoise && distance < first.distance;
  };
  edges.forEachEdge([&](Vec2 from, Vec2 to) {
    const Vec2 lift = radius > 0 ? outwardNormal(from, to) * radius : Vec2{};
    const double toFace = crossEdge(from + lift, to + lift, direction);
    if (comesFirst(toFace)) first = {toFace, outwardNormal(from, to)};

    const double toCorner = radius > 0 ? enterCircle(to, radius, direction) : kFar;
    if (comesFirst(toCorner)) first = {toCorner, normalized(direction * toCorner - to)};
  });
  if (first.distance == kFar) return std::nullopt;
  return Approach{std::max(first.distance, 0.0), first.normal};
}

/// The corner or face that lies furthest along a normal, and its extent along a tangent.
struct Support {
  double height{-kFar}, low{kFar}, high{-kFar};
};

template <class Corners>
Support supportOf(const Corners& corners, Vec2 normal, Vec2 tangent) {
  Support support;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    support.height = std::max(support.height, dot(corners[i], normal));
  }
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec2 corner = corners[i];
    if (dot(corner, normal) < support.height - kFlush) continue;
    support.low = std::min(support.low, dot(corner, tangent));
    support.high = std::max(support.high, dot(corner, tangent));
  }
  return support;
}

}  // namespace

Convex::Convex(const Shape& solid) {
  if (const auto* rectangle = solid.as<Rectangle>()) {
    const Vec2 half = toVec2(rectangle->halfExtents);
    inline_ = {-half, Vec2{half.x, -half.y}, half, Vec2{-half.x, half.y}};
    size_ = 4;
  } else if (const auto* circle = solid.as<Circle>()) {
    radius_ = circle->radius;
  } else if (const auto* capsule = solid.as<Capsule>()) {
    inline_ = {Vec2{0, -capsule->halfHeight}, Vec2{0, capsule->halfHeight}};
    size_ = 2;
    radius_ = capsule->radius;
  } else if (const auto* polygon = solid.as<Polygon>()) {
    borrowed_ = polygon->points.data();
    size_ = polygon->points.size();
  }
}

Bounds boundsOf(const Placed& placed) {
  Vec2 lower = placed[0];
  Vec2 upper = lower;
  for (std::size_t i = 1; i < placed.size(); ++i) {
    const Vec2 corner = placed[i];
    lower = {std::min(lower.x, corner.x), std::min(lower.y, corner.y)};
    upper = {std::max(upper.x, corner.x), std::max(upper.y, corner.y)};
  }
  const Vec2 rounding{placed.shape.radius(), placed.shape.radius()};
  return {lower - rounding, upper + rounding};
}

bool contains(const Convex& target, Vec2 point) {
  const Outline outline{target, point};
  if (target.size() < 3 || target.radius() > 0) return distanceFromOrigin(outline).distance <= 0;
  bool inside = true;
  outline.forEachEdge([&](Vec2 from, Vec2 to) { inside = inside && cross(from, to - from) >= 0; });
  return inside;
}

Approach separation(const Convex& target, const Placed& other) {
  return distanceFromOrigin(Difference{target, other});
}

std::optional<Approach> castRay(const Convex& target, Vec2 origin, Vec2 direction) {
  return castFromOrigin(Outline{target, origin}, direction);
}

std::optional<Approach> castShape(const Convex& target, const Placed& moving, Vec2 direction) {
  return castFromOrigin(Difference{target, moving}, direction);
}

Vec2 facingPoint(const Convex& target, const Placed& other, Vec2 normal) {
  const Vec2 tangent{-normal.y, normal.x};
  const Support own = supportOf(target, normal, tangent);
  const Support facing = supportOf(other, -normal, tangent);
  const double middle = (std::max(own.low, facing.low) + std::min(own.high, facing.high)) / 2;

  // A query at a pose that a solver has made infinite finds no support, and so an empty range.
  const double along = std::min(std::max(middle, own.low), own.high);
  return normal * (own.height + target.radius()) + tangent * along;
}

Vec2 faceNormal(const Convex& target, Vec2 point, Vec2 normal, Vec2 preferred) {
  if (target.radius() > 0) return normal;
  Vec2 best = normal;
  double bestScore = -kFar;
  Outline{target, point}.forEachEdge([&](Vec2 from, Vec2 to) {
    if (length(nearestOnSegment(from, to)) > 2 * kFlush) return;
    const Vec2 face = outwardNormal(from, to);
    const bool facesAway = dot(face, normal) < -kFlush;  // as the back of a segment does
    if (facesAway || dot(face, preferred) <= bestScore) return;
    best = face;
    bestScore = dot(face, preferred);
  });
  return best;
}

}  // namespace keel::planar
