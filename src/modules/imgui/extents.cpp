#include "extents.hpp"

#include "decimals.hpp"
#include "math/up.hpp"
#include "schema/tables/shapes.hpp"

namespace keel::detail::panel {
namespace {

Bounds around(Vec3 half) { return {-half, half}; }

Bounds extentOfHeights(const HeightField& field) {
  Bounds bounds;
  for (const float height : field.heights) {
    if (height != kHole) bounds = merged(bounds, Vec3{0, height * field.scale.y});
  }
  const Vec3 half{field.scale.x / 2, 0, field.scale.z / 2};
  return bounds.empty() ? around(half) : Bounds{bounds.low - half, bounds.high + half};
}

}  // namespace

Bounds extentOf(const Shape& shape) {
  return visitHeld(shape, []<class Geometry>(const Geometry& held) -> Bounds {
    if constexpr (requires { held.halfExtents; }) {
      return around(held.halfExtents);
    } else if constexpr (std::is_same_v<Geometry, Capsule>) {
      return around({held.radius, held.radius + held.halfHeight, held.radius});
    } else if constexpr (requires { held.halfHeight; }) {
      return around({held.radius, held.halfHeight, held.radius});
    } else if constexpr (requires { held.radius; }) {
      return around({held.radius, held.radius, held.radius});
    } else if constexpr (requires { held.points; }) {
      return boundsOf(held.points);
    } else if constexpr (std::is_same_v<Geometry, TriangleMesh>) {
      return boundsOf(held.vertices);
    } else if constexpr (std::is_same_v<Geometry, HeightField>) {
      return extentOfHeights(held);
    } else if constexpr (std::is_same_v<Geometry, TileMap>) {
      return {{0, -held.tileSize.y * static_cast<float>(held.rows)},
              {held.tileSize.x * static_cast<float>(held.columns), 0}};
    } else if constexpr (std::is_same_v<Geometry, ConvexParts>) {
      Bounds bounds;
      for (const ConvexHull& part : held.parts) bounds = merged(bounds, boundsOf(part.points));
      return bounds;
    } else {
      return around({});
    }
  });
}

Bounds extentOf(const PhysicsWorld& world, BodyId body) {
  Bounds all;
  for (const ColliderId id : world.body(body).colliders()) {
    const ColliderDesc desc = world.collider(id).desc();
    const Bounds own = extentOf(desc.shape);
    const std::array corners{times(own.low, desc.scale), times(own.high, desc.scale)};
    all = merged(all, transformed(boundsOf(corners), desc.offset));
  }
  return all.empty() ? around({}) : all;
}

Vec3 stretched(Vec3 vector, Vec3 axis, float factor) {
  const Vec3 along = times(vector, absolute(axis));
  return vector - along + withoutNoise(along * factor, 0);
}

ColliderDesc stretched(ColliderDesc collider, Vec3 axis, float factor) {
  const Vec3 own = nearestAxis(inverse(collider.offset.rotation) * axis);
  const auto scaled = [factor](float size) { return withoutNoise(size * factor, 0); };
  collider.offset.position = stretched(collider.offset.position, axis, factor);
  visitHeld(Shape(collider.shape), [&]<class Geometry>(const Geometry& held) {
    if constexpr (requires { held.halfExtents; }) {
      collider.shape = Geometry{stretched(held.halfExtents, own, factor)};
    } else if constexpr (std::is_same_v<Geometry, Capsule>) {
      const float reach = scaled(held.radius + held.halfHeight);
      collider.shape = own.y == 0 ? Capsule{scaled(held.radius), held.halfHeight}
                                  : Capsule{std::min(held.radius, reach),
                                            std::max(decimalSum(reach, -held.radius), 0.0F)};
    } else if constexpr (requires { held.halfHeight; }) {
      collider.shape = own.y == 0 ? Geometry{scaled(held.radius), held.halfHeight}
                                  : Geometry{held.radius, scaled(held.halfHeight)};
    } else if constexpr (requires { held.radius; }) {
      collider.shape = Geometry{scaled(held.radius)};
    } else {
      collider.scale = stretched(collider.scale, own, factor);
    }
  });
  return collider;
}

}  // namespace keel::detail::panel
