// Questions about space, and their answers. All in world space and the world's units.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "keel/collider.hpp"
#include "keel/events.hpp"
#include "keel/math.hpp"
#include "keel/shapes.hpp"

namespace keel {

/// Which colliders a query sees. One must pass every part.
struct QueryFilter {
  std::uint64_t mask{kAllGroups};         ///< The collider's groups must overlap this.
  std::optional<std::uint64_t> groups{};  ///< If set, the collider's mask must overlap this.
  BodyId ignore{};
  std::span<const BodyId> ignoredBodies{};
  std::span<const ColliderId> ignoredColliders{};
  bool includeSensors{};

  /// Asked last, on the querying thread, about candidates in no useful order and perhaps more than
  /// once. It may read and query the world; writes from it are refused.
  std::function<bool(const Party&)> predicate{};

  /// Keeps only the first of the sorted hits.
  std::size_t maxHits{SIZE_MAX};
};

struct Ray {
  Vec3 origin{};
  Vec3 direction{};  ///< Of any length but zero.
  float maxDistance{kInfinity};

  bool operator==(const Ray&) const = default;
};

/// A shape that slides without turning. It cannot be hollow.
struct ShapeCast {
  Shape shape{};
  Pose pose{};
  Vec3 direction{};  ///< Of any length but zero.
  float maxDistance{kInfinity};

  bool operator==(const ShapeCast&) const = default;
};

/// Where a cast first meets one collider.
struct CastHit {
  Party target{};
  Vec3 point{};      ///< On the target.
  Vec3 normal{};     ///< Unit length, out of the target. Against a ray that starts inside it.
  float distance{};  ///< How far the cast went. 0 if it starts inside the target.

  /// The index of a mesh's triangle or an outline's segment. For a height field,
  /// `2 * (row * (columns - 1) + column)` of the cell, plus 0 or 1. Otherwise 0.
  std::uint32_t triangle{};

  bool operator==(const CastHit&) const = default;
};

struct OverlapHit {
  Party target{};

  bool operator==(const OverlapHit&) const = default;
};

}  // namespace keel
