#include "crates.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "keel/limits.hpp"
#include "keel/portable_math.hpp"
#include "math/unit_pose.hpp"

namespace keel::nav::detail {
namespace {

using keel::detail::absolute;
using keel::detail::times;

// The room that is left between a character and a crate, as a share of the character's radius.
constexpr float kCrateMargin = 0.15F;

// A box in a collider's frame, grown by a radius, that holds its shape.
struct RoundedBox {
  Vec3 center{}, halfExtents{};
  float radius{};
};

RoundedBox boxOf(const Shape& shape) {
  if (const auto* box = shape.as<Box>()) return {{}, box->halfExtents};
  if (const auto* sphere = shape.as<Sphere>()) return {{}, {}, sphere->radius};
  if (const auto* capsule = shape.as<Capsule>())
    return {{}, {0, capsule->halfHeight, 0}, capsule->radius};
  if (const auto* drum = shape.as<Cylinder>())
    return {{}, {drum->radius, drum->halfHeight, drum->radius}};
  if (const auto* cone = shape.as<Cone>())
    return {{}, {cone->radius, cone->halfHeight, cone->radius}};
  Bounds bounds;
  if (const auto* hull = shape.as<ConvexHull>()) bounds = boundsOf(hull->points);
  if (const auto* solid = shape.as<ConvexParts>()) {
    for (const ConvexHull& part : solid->parts) bounds = merged(bounds, boundsOf(part.points));
  }
  return {bounds.center(), bounds.halfExtents()};
}

Crate crateOf(const ColliderDesc& collider, RigidBodyView body, const NavMesh& mesh) {
  const MeshSpace& space = Access::bakedOf(mesh).space;
  const Pose pose = keel::detail::unitPose(body.pose()) * keel::detail::unitPose(collider.offset);
  const RoundedBox box = boxOf(collider.shape);
  const Vec3 scale = absolute(collider.scale);
  Crate crate{.radius = space.length(box.radius * std::max({scale.x, scale.y, scale.z})),
              .velocity = planOf(space.vector(body.velocityAtPoint(pose.position)))};
  for (unsigned corner = 0; corner < 8; ++corner) {
    const auto sign = [corner](unsigned bit) { return (corner & bit) != 0 ? 1.0F : -1.0F; };
    const Vec3 local = box.center + times(box.halfExtents, {sign(1), sign(2), sign(4)});
    const Vec3 point = space.fromWorld(pose * times(local, collider.scale), Access::originOf(mesh));
    crate.bounds = merged(crate.bounds, point);
    const auto isSame = [point](Vec2 other) { return norm(other - planOf(point)) < kCell / 16; };
    if (std::ranges::none_of(crate.corners(), isSame)) crate.points[crate.count++] = planOf(point);
  }
  crate.bounds = grown(crate.bounds, crate.radius);
  return crate;
}

float distanceBetween(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
  if (turn(b - a, c - a) * turn(b - a, d - a) < 0 && turn(d - c, a - c) * turn(d - c, b - c) < 0)
    return 0;
  return std::min({norm(a - closestOnSegment(a, c, d)), norm(b - closestOnSegment(b, c, d)),
                   norm(c - closestOnSegment(c, a, b)), norm(d - closestOnSegment(d, a, b))});
}

// Returns the distance from a segment to a crate. Its sides are among the lines between its points.
float distanceTo(const Crate& crate, Vec2 a, Vec2 b) {
  float least = kInfinity;
  for (std::size_t first = 0; first < crate.count; ++first) {
    for (std::size_t second = first; second < crate.count; ++second) {
      least = std::min(least, distanceBetween(a, b, crate.points[first], crate.points[second]));
    }
  }
  return least - crate.radius;
}

// One edge of what a crate hides from a character.
struct Tangent {
  float angle{};  // To the left of the character's heading.
  float distance{};
  const Crate* crate{};
};

struct Shadow {
  Tangent right{kInfinity}, left{-kInfinity};
  float distance{kInfinity};  // To the nearest corner.
};

Shadow shadowOf(const Crate& crate, Vec2 eye, Vec2 heading, float clearance) {
  const auto angleBetween = [](Vec2 from, Vec2 to) {
    return portable::atan2(turn(from, to), along(from, to));
  };
  const Vec2 toCenter = planOf(crate.bounds.center()) - eye;
  const float bearing = angleBetween(heading, toCenter);
  Shadow shadow;
  for (const Vec2 corner : crate.corners()) {
    const float distance = norm(corner - eye);
    const float angle = bearing + angleBetween(toCenter, corner - eye);
    shadow.distance = std::min(shadow.distance, distance);
    const float reach = crate.radius + clearance;
    const float spread = distance > reach ? portable::asin(reach / distance) : kPi / 2;
    if (angle - spread < shadow.right.angle) shadow.right = {angle - spread, distance, &crate};
    if (angle + spread > shadow.left.angle) shadow.left = {angle + spread, distance, &crate};
  }
  return shadow;
}

bool areWithin(const Crate& a, const Crate& b, float distance) {
  if (!overlaps(grown(a.bounds, distance), b.bounds)) return false;
  for (std::size_t first = 0; first < a.count; ++first) {
    for (std::size_t second = first; second < a.count; ++second) {
      if (distanceTo(b, a.points[first], a.points[second]) - a.radius < distance) return true;
    }
  }
  return false;
}

// Returns the shadow of the first crate, and of those that must be passed with it: each that leaves
// no room beside one of them, or that stands on the way to one of their tangents. The crates that
// are taken in are moved to the front.
Shadow shadowOfGroup(std::span<Shadow> shadows, float clearance) {
  Shadow whole = shadows.front();
  const auto hides = [](const Shadow& shadow, const Tangent& tangent) {
    return shadow.right.angle < tangent.angle && tangent.angle < shadow.left.angle &&
           shadow.distance < tangent.distance;
  };
  for (std::size_t taken = 1, at = 1; at < shadows.size();) {
    const Shadow next = shadows[at];
    const auto adjoins = [&](const Shadow& member) {
      return areWithin(*member.left.crate, *next.left.crate, 2 * clearance);
    };
    if (next.right.angle > whole.left.angle || next.left.angle < whole.right.angle ||
        !(hides(next, whole.left) || hides(next, whole.right) ||
          std::ranges::any_of(shadows.first(taken), adjoins))) {
      ++at;
      continue;
    }
    if (next.right.angle < whole.right.angle) whole.right = next.right;
    if (next.left.angle > whole.left.angle) whole.left = next.left;
    std::swap(shadows[taken], shadows[at]);
    at = ++taken;
  }
  return whole;
}

// Returns whether the mesh leads to a tangent, and from there on to the middle of its crate's
// flank.
bool leadsPast(const Tangent& tangent, const Place& from, Vec2 direction, const Baked& baked) {
  const Vec3 beside =
      from.point + atHeight(turnedLeft(direction, tangent.angle) * tangent.distance, 0);
  const Ray there = castRay(baked, from, beside);
  if (there.fraction < 1 || there.crossed.empty()) return false;
  const float depth = along(planOf(tangent.crate->bounds.center() - beside), direction);
  return depth <= 0 ||
         castRay(baked, {there.crossed.back(), beside}, beside + atHeight(direction * depth, 0))
                 .fraction == 1;
}

}  // namespace

void findCrates(const PhysicsWorld& world, const NavMesh& mesh, std::span<const Member> members,
                const Bounds& bounds, std::vector<Crate>& out) {
  const MeshSpace& space = Access::bakedOf(mesh).space;
  const Filter own = Access::dataOf(mesh.level()).settings.filter;
  const auto isCrate = [&world, &members](const Party& party) {
    return !std::ranges::binary_search(members, party.body, {}, &Member::character) &&
           world.body(party.body).type() != BodyType::Static;
  };
  const float most = world.fromSiLength(limits::kMaxSize) / 2;
  thread_local std::vector<OverlapHit> hits;
  out.clear();
  if (!world.overlapBox({space.toWorld(bounds.center(), Access::originOf(mesh))},
                        keel::detail::lesser(absolute(space.worldVector(bounds.halfExtents())),
                                             {most, most, most}),
                        hits, {.mask = own.mask, .groups = own.groups, .predicate = isCrate})) {
    return;
  }
  for (const auto& [party] : hits) {
    const ColliderDesc collider = world.collider(party.collider).desc();
    if (!isHollow(collider.shape.type()))
      out.push_back(crateOf(collider, world.body(party.body), mesh));
  }
}

Vec2 headingRound(std::span<const Crate* const> crates, Member& member, const Guidance& guidance,
                  const Baked& baked) {
  const float radius = baked.walker.radius;
  const float clearance = radius * (1 + kCrateMargin);
  const Vec2 eye = planOf(member.feet);
  const Vec2 target = eye + guidance.direction * guidance.distance;

  // A crate that stands on the end of the path has no way round it, and is pushed.
  thread_local std::vector<Shadow> shadows;
  shadows.clear();
  bool blocked = false;
  for (const Crate* crate : crates) {
    const Shadow shadow =
        shadows.emplace_back(shadowOf(*crate, eye, guidance.direction, clearance));
    if ((!blocked || shadow.distance < shadows.front().distance) && shadow.right.angle < 0 &&
        shadow.left.angle > 0 && distanceTo(*crate, eye, target) < clearance &&
        !(guidance.toEnd && distanceTo(*crate, target, target) < clearance)) {
      blocked = true;
      std::swap(shadows.front(), shadows.back());
    }
  }
  const int lastSide = std::exchange(member.detour, 0);
  if (!blocked) member.deadEnds = 0;
  if (!blocked || member.deadEnds >= 2) return guidance.direction;
  const Shadow ahead = shadowOfGroup(shadows, clearance);
  if (ahead.left.angle - ahead.right.angle >= 2 * kPi) return guidance.direction;

  // A side is kept to once it is chosen, so that a long row is followed to its end. If both lead to
  // a wall, the crates are pushed.
  const Place from = inset(baked, placeOf(member.progress));
  const int nearer = ahead.left.angle < -ahead.right.angle ? 1 : -1;
  const int first = lastSide != 0 ? lastSide : nearer;
  for (const int side : {first, -first}) {
    const Tangent tangent = side > 0 ? ahead.left : ahead.right;
    if (leadsPast(tangent, from, guidance.direction, baked)) {
      member.detour = side;
      return turnedLeft(guidance.direction, tangent.angle);
    }
    if (side == lastSide) ++member.deadEnds;
  }
  return guidance.direction;
}

}  // namespace keel::nav::detail
