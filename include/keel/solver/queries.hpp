// How the core asks a solver about space. An adapter streams raw hits, piece by piece and in any
// order; filtering, merging and sorting are the core's. All of it is in SI units and world space,
// against the shapes' true outlines, without any skin that the solver adds for contacts.
#pragma once

#include <cstdint>

#include "keel/ids.hpp"
#include "keel/math.hpp"
#include "keel/solver/records.hpp"

namespace keel {

struct SolverHit {
  ColliderId collider{};
  Vec3 point{};  ///< The hit's point, on the collider.

  /// The unit direction in which to move the query to get clear of the collider.
  Vec3 normal{};

  /// The unit normal of the collider's face at `point`. It differs from `normal` on an edge, where
  /// it is that of the face that opposes the query most.
  Vec3 surfaceNormal{};

  /// How far a cast went; 0 if it starts in contact, and for other queries.
  float distance{};

  /// How far an overlap, or a shape cast that starts in contact, is inside. Negative across a gap.
  float depth{};

  /// The index in `SolverShape::geometry` of a mesh's triangle or an outline's segment. For a
  /// height field, `2 * (row * (columns - 1) + column)` of the cell, plus 0 or 1. For a tile map,
  /// `TileEdge::piece`, and for a concave solid the index in `convexPartsOf`. Otherwise 0.
  std::uint32_t triangle{};
};

/// Receives the hits of one query, on behalf of the core.
class HitSink {
 public:
  /// `add` returns this when it wants no more hits.
  static constexpr float kStop = -1;

  /// Whether the collider counts. Ask before testing it; the answer does not change within a query.
  virtual bool accepts(ColliderId collider) = 0;

  /// Takes one hit, and returns the distance beyond which no more are wanted, or `kStop`. Hits at
  /// exactly that distance are still wanted, so that the core can break ties.
  virtual float add(const SolverHit& hit) = 0;

 protected:
  ~HitSink() = default;
};

/// A ray that starts inside a solid hits it at distance 0, at `origin`, with the normal against
/// `direction`. Meshes and height fields are hit only from their solid side.
struct SolverRay {
  Vec3 origin{};
  Vec3 direction{};     ///< Unit length.
  float maxDistance{};  ///< Finite; may be 0.
};

/// Reports each piece that the shape overlaps, or comes within `margin` of.
struct SolverOverlap {
  SolverShape shape{};  ///< A convex one of `Capabilities::dynamicShapes`.
  Pose pose{};
  float margin{};

  /// If not null, the sink accepts no other collider, so the adapter may skip its broad phase.
  ColliderId only{};

  /// If false, the sink reads only `SolverHit::collider`, and one hit for each is enough. A mesh or
  /// height field then counts from either side.
  bool detailed{};
};

/// Sweeps a shape without turning it. A piece that it starts inside is hit at distance 0.
struct SolverShapeCast {
  SolverShape shape{};  ///< A convex one of `Capabilities::dynamicShapes`.
  Pose pose{};
  Vec3 direction{};     ///< Unit length.
  float maxDistance{};  ///< Finite; may be 0.
  ColliderId only{};    ///< If not null, the only collider that the sink accepts.

  /// Lets the adapter leave out pieces that the shape starts inside and is not moving deeper into.
  bool skipReceding{};
};

}  // namespace keel
