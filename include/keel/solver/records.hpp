// What the core hands an adapter. Every record is in SI units and already checked against the
// adapter's capabilities and `keel::limits`. Rotations are unit length, and in 2D everything lies
// exactly in the plane. Spans last only for the call.
#pragma once

#include <optional>
#include <span>

#include "keel/body_desc.hpp"
#include "keel/collider.hpp"
#include "keel/ids.hpp"
#include "keel/material.hpp"
#include "keel/math.hpp"
#include "keel/options.hpp"
#include "keel/shapes.hpp"

namespace keel {

struct SolverSettings {
  Dimension dimension{Dimension::Three};
  Vec3 gravity{};
  bool sleepEnabled{};
  float sleepLinearThreshold{}, sleepAngularThreshold{}, sleepSeconds{};
  float bounceThreshold{};
  int iterations{};
  int threads{1};  ///< The threads of a step, the caller's included. 1 without `Feature::Threads`.

  /// If not null, the other `threads - 1` are its workers, and the adapter must start none.
  JobSystem* jobs{};
};

/// A shape with its scale and units applied, and in a canonical form:
/// - every size is positive, and a `Capsule` with no straight part has become a `Circle` or
///   `Sphere`;
/// - a `Polygon` winds counter-clockwise, with any number of points, and is strictly convex unless
///   the adapter declares `Feature::ConcavePolygons`;
/// - a `Polyline` or `Chain` has no segment shorter than `SolverLimits::smallestFeature`;
/// - a `ConvexHull` holds only the corners of the hull;
/// - a `TileMap` is read through <keel/solver/tile_edges.hpp>.
struct SolverShape {
  Shape geometry{};

  /// Still to be applied to a `TriangleMesh` or a `HeightField`, which are too large to copy for
  /// each scale. It may mirror, which must keep the solid side. It is 1 for every other shape. A
  /// mesh has at least one triangle with an area, but may have some without.
  Vec3 scale{1, 1, 1};
};

/// Returns the convex parts of a canonical solid that is concave, and none for any other shape. A
/// polygon's have at most 8 corners each. The solver treats them as it would separate colliders,
/// and the core mends any contact on the faces between them. The span lasts as long as the shape.
std::span<const Shape> convexPartsOf(const Shape& geometry);

/// One collider's own values. `ContactRules` combines two of them, as do `combineFriction` and
/// `combineRestitution` for a solver whose callbacks carry no context.
struct SolverMaterial {
  float friction{}, restitution{};
  std::optional<Combine> frictionCombine{}, restitutionCombine{};

  /// Whether `ContactResponse::needsResolve` holds for every contact of this collider.
  bool needsResolve{};

  /// Whether the collider's pieces differ in material, so that their contacts must not be merged.
  bool variesByPiece{};
};

struct SolverCollider {
  ColliderId id{};
  SolverShape shape{};
  Pose offset{};  ///< The collider's pose in the body's frame.
  SolverMaterial material{};

  /// A sensor exists in the solver only for queries; the core makes the trigger events.
  /// `ContactRules::shouldCollide` covers this and `filter`, which are here for early rejection.
  bool sensor{};
  Filter filter{};
};

/// A dynamic body's mass, which the solver must use as it is. Other bodies get all zeros: they turn
/// about their origin.
struct MassProperties {
  float mass{};
  Vec3 center{};   ///< The centre of mass, in the body's frame.
  Vec3 moments{};  ///< Principal moments of inertia about `center`. 2D has only `z`.
  Quat axes{};     ///< Turns the principal axes into the body's frame.

  bool operator==(const MassProperties&) const = default;
};

struct SolverBody {
  BodyId id{};
  BodyType type{};  ///< The two kinematic types are the same to a solver, which gets velocities.
  Pose pose{};      ///< The pose of the body's origin.

  /// The velocities at `mass.center`. Zero on locked axes, and while asleep.
  Vec3 linearVelocity{}, angularVelocity{};

  MassProperties mass{};
  float linearDamping{}, angularDamping{};  ///< A step divides a velocity by `1 + damping * dt`.
  float gravityScale{1};
  CcdMode ccd{};  ///< A solver may ignore this unless it declares `SolverTraits::sweeps`.
  std::optional<float> ccdPredictionDistance{};

  /// Axis locks, set only on dynamic bodies. All may be set at once, and the body must still report
  /// its contacts.
  AxisLocks lockTranslation{}, lockRotation{};

  bool canSleep{true};
  bool sleeping{};  ///< Set only on dynamic bodies.

  /// The colliders, in ascending id. There may be none.
  std::span<const SolverCollider> colliders{};
};

/// One change to a body's set of colliders. An id in both lists is a collider being rebuilt.
struct ColliderChange {
  BodyId body{};
  std::span<const ColliderId> removed{};    ///< In ascending id.
  std::span<const SolverCollider> added{};  ///< In ascending id.
  MassProperties mass{};                    ///< The body's mass after the change.

  /// A hint that one polyline, height field or tile map is replaced by another that differs only in
  /// its points, heights or tiles. An adapter may then keep the pieces that are the same.
  bool onlyPointsDiffer{};
};

/// Where a body is and how it moves.
struct BodyMotion {
  BodyId body{};
  Pose pose{};  ///< The pose of the body's origin.
  Vec3 linearVelocity{}, angularVelocity{};
  bool sleeping{};
};

}  // namespace keel
