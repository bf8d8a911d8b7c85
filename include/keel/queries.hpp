// The inputs and results of casts, overlaps and distance queries. All are in world space and the
// world's units.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <type_traits>

#include "keel/collider.hpp"
#include "keel/events.hpp"
#include "keel/math.hpp"
#include "keel/shapes.hpp"

namespace keel {

class Snapshot;

/// A time in a world's past, between two snapshots that the world took. `SnapshotRing::at` makes
/// one. The colliders are those of `before`, each moved `alpha` of the way to its pose in `after`.
struct PastTime {
  const Snapshot* before{};  ///< Null for the present.
  const Snapshot* after{};   ///< May be null.
  float alpha{};             ///< From 0 to 1.
};

/// Selects the colliders that a query can hit. A collider must pass every test.
struct QueryFilter {
  std::uint64_t mask{kAllGroups};         ///< The collider's groups must overlap this.
  std::optional<std::uint64_t> groups{};  ///< If set, the collider's mask must overlap this.
  BodyRef ignore{};
  std::span<const BodyId> ignoredBodies{};
  std::span<const ColliderId> ignoredColliders{};
  bool includeSensors{};

  /// A custom test, called after the others, on the querying thread. It gets candidates in no
  /// useful order and perhaps more than once. It may read and query the world; writes from it are
  /// refused.
  std::function<bool(const Party&)> predicate{};

  /// Only this many hits are kept, from the start of the sorted list.
  std::size_t maxHits{SIZE_MAX};

  /// Asks the world as it was, for lag compensation. A hit may then name what has since been
  /// removed. The query also costs time for each body that has been awake or edited since.
  PastTime at{};
};

struct Ray {
  Vec3 origin{};
  Vec3 direction{};  ///< Need not be unit length, but must not be zero.
  float maxDistance{kInfinity};

  bool operator==(const Ray&) const = default;
};

/// A shape that is swept along a line without rotating. The shape cannot be hollow.
struct ShapeCast {
  Shape shape{};
  Pose pose{};
  Vec3 direction{};  ///< Need not be unit length, but must not be zero.
  float maxDistance{kInfinity};

  bool operator==(const ShapeCast&) const = default;
};

/// Where a cast first meets one collider.
struct CastHit {
  Party target{};
  Vec3 point{};      ///< The hit point, on the target.
  Vec3 normal{};     ///< Unit length, out of the target. Opposes a ray that starts inside it.
  float distance{};  ///< How far the cast went. 0 if it starts inside the target.

  /// The index of a mesh's triangle, an outline's segment, a map's tile or a `ConvexParts`' part.
  /// For a height field, `2 * (row * (columns - 1) + column)` of the cell, plus 0 or 1. Otherwise
  /// 0.
  std::uint32_t triangle{};

  MaterialId material{};  ///< The material at the point, or null if there is none.

  bool operator==(const CastHit&) const = default;
};

struct OverlapHit {
  Party target{};

  bool operator==(const OverlapHit&) const = default;
};

/// One side of `PhysicsWorld::distance` or `penetration`: a collider where it is now, or any shape
/// at a pose.
struct ShapeOrCollider {
  ShapeOrCollider(const Shape& anyShape, const Pose& at) : shape(anyShape), pose(at) {}

  template <class From, class = std::enable_if_t<std::is_convertible_v<const From&, ColliderRef>>>
  ShapeOrCollider(const From& from) : collider(from) {}

  std::optional<ColliderRef> collider{};
  Shape shape{};
  Pose pose{};
};

/// The nearest points of two shapes.
struct Distance {
  float distance{};  ///< 0 if they touch or overlap. The two points are then one, which both have.
  Vec3 pointOnA{}, pointOnB{};
  std::uint32_t triangleA{}, triangleB{};  ///< As `CastHit::triangle`.

  bool operator==(const Distance&) const = default;
};

/// How to part two shapes that overlap: move the first by `direction * depth`.
struct Penetration {
  float depth{};
  Vec3 direction{};             ///< Unit length.
  Vec3 pointOnA{}, pointOnB{};  ///< The two points that touch after that move, as they are now.

  bool operator==(const Penetration&) const = default;
};

}  // namespace keel
