#include "box2d3/sweeps.hpp"

#include <algorithm>
#include <utility>

namespace keel::box2d3 {
namespace {

b2ShapeProxy proxyOf(b2ShapeId shape) {
  if (b2Shape_GetType(shape) == b2_circleShape) {
    const b2Circle circle = b2Shape_GetCircle(shape);
    return b2MakeProxy(&circle.center, 1, circle.radius);
  }
  if (b2Shape_GetType(shape) == b2_capsuleShape) {
    const b2Capsule capsule = b2Shape_GetCapsule(shape);
    return {{capsule.center1, capsule.center2}, 2, capsule.radius};
  }
  const b2Polygon polygon = b2Shape_GetPolygon(shape);
  return b2MakeProxy(polygon.vertices, polygon.count, 0);
}

}  // namespace

void Sweeps::beginStep() {
  paths_.clear();
  if (state_.swept.size() < 2) return;
  for (const std::uint32_t index : state_.swept) {
    const BodySlot& slot = state_.bodies[index];
    Path& path = paths_.emplace_back(Path{.body = slot.body, .box = b2Body_ComputeAABB(slot.body)});
    path.sweep.localCenter = slot.mass.center;
    path.sweep.c1 = b2Body_GetWorldCenterOfMass(slot.body);
    path.sweep.q1 = b2Body_GetRotation(slot.body);
    const b2Vec2 half = b2AABB_Extents(path.box);
    path.halfSize = std::min(half.x, half.y);
  }
}

void Sweeps::endStep() {
  for (Path& path : paths_) {
    path.sweep.c2 = b2Body_GetWorldCenterOfMass(path.body);
    path.sweep.q2 = b2Body_GetRotation(path.body);
    path.box = b2AABB_Union(path.box, b2Body_ComputeAABB(path.body));
  }
  std::erase_if(paths_, [](const Path& path) { return !b2IsValidAABB(path.box); });
  std::ranges::sort(paths_, {}, [](const Path& path) {
    return std::pair(path.box.lowerBound.x, path.body.index1);
  });

  for (auto a = paths_.begin(); a != paths_.end(); ++a) {
    for (auto b = a + 1; b != paths_.end() && b->box.lowerBound.x <= a->box.upperBound.x; ++b) {
      if (b2AABB_Overlaps(a->box, b->box)) cross(*a, *b);
    }
    if (a->stop == 1) continue;
    const b2Transform at = b2GetSweepTransform(&a->sweep, a->stop);
    b2Body_SetTransform(a->body, at.p, at.q);
  }
}

void Sweeps::cross(Path& a, Path& b) {
  const b2Vec2 closing = (a.sweep.c2 - a.sweep.c1) - (b.sweep.c2 - b.sweep.c1);
  if (2 * b2Length(closing) <= std::min(a.halfSize, b.halfSize)) return;

  const std::span<const b2ShapeId> ofA = state_.shapesOf(a.body);
  shapes_.assign(ofA.begin(), ofA.end());
  for (const b2ShapeId second : state_.shapesOf(b.body)) {
    for (const b2ShapeId first : shapes_) {
      if (!rules_.shouldCollide(state_.pieceOf(first).collider, state_.pieceOf(second).collider))
        continue;
      const b2TOIInput input{proxyOf(first), proxyOf(second), a.sweep, b.sweep, 1};
      const float fraction = b2TimeOfImpact(&input).fraction;
      if (fraction <= 0 || fraction >= 1 || !blocks(first, second, input, fraction)) continue;
      a.stop = std::min(a.stop, fraction);
      b.stop = std::min(b.stop, fraction);
    }
  }
}

bool Sweeps::blocks(b2ShapeId a, b2ShapeId b, const b2TOIInput& input, float fraction) const {
  const b2DistanceInput meeting{input.proxyA, input.proxyB,
                                b2GetSweepTransform(&input.sweepA, fraction),
                                b2GetSweepTransform(&input.sweepB, fraction), true};
  b2SimplexCache cache{};
  const b2DistanceOutput gap = b2ShapeDistance(&meeting, &cache, nullptr, 0);
  return rules_
      .resolve({state_.pieceOf(a).collider, state_.pieceOf(b).collider, toVec3(gap.pointA),
                toVec3(gap.pointB), toVec3(gap.normal)})
      .enabled;
}

}  // namespace keel::box2d3
