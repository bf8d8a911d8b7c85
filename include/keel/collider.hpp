// Colliders: the shapes of a body, and what they are like to touch.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "keel/detail/handle.hpp"
#include "keel/detail/listening.hpp"
#include "keel/ids.hpp"
#include "keel/math.hpp"
#include "keel/result.hpp"
#include "keel/shapes.hpp"
#include "keel/subscription.hpp"

namespace keel {

inline constexpr std::uint64_t kAllGroups = ~std::uint64_t{};

/// Two colliders interact only if each one's `groups` overlap the other's `mask`.
struct Filter {
  std::uint64_t groups{1}, mask{kAllGroups};

  bool operator==(const Filter&) const = default;
};

struct ColliderDesc {
  Shape shape{};
  Pose offset{};  ///< In the body's frame.

  /// The scale is applied to the shape before `offset`. A negative factor mirrors it and keeps the
  /// solid side. Round shapes need the same size of factor across their round part.
  Vec3 scale{1, 1, 1};

  MaterialRef material{};                                     ///< Null: `MaterialDesc`'s defaults.
  std::optional<float> friction{}, restitution{}, density{};  ///< Each overrides the material's.

  /// A sensor reports overlaps as triggers. It pushes nothing and adds no mass.
  bool sensor{};
  Filter filter{};

  /// Makes the collider solid only from this side, in the collider's frame: `{0, 1}` is a deck to
  /// jump up through. It holds a body only once that body is wholly on the solid side. Queries
  /// ignore it.
  std::optional<Vec3> oneWay{};

  /// Makes a conveyor: friction carries resting bodies along it. In the collider's frame.
  Vec3 surfaceVelocity{};

  std::uint64_t userData{};  ///< The game's own value, returned in events and hits.

  /// Sends the collider's contacts through the world's `ContactHook`.
  bool contactHook{};

  /// The materials that a hollow shape's triangles, cells, segments or tiles refer to by index. A
  /// null one stands for `material`, and so does every index if this is empty.
  std::vector<MaterialRef> materials{};

  bool operator==(const ColliderDesc&) const = default;
};

class RigidBody;
class RigidBodyView;

/// A read-only handle to a collider, as a const world gives. On a stale one, a getter reports it
/// and returns a neutral value.
class ColliderView : public detail::Handle<ColliderId> {
 public:
  bool valid() const;
  RigidBodyView body() const;

  /// Returns the description as authored.
  ColliderDesc desc() const;

  /// Returns the material of one piece of the shape, numbered as `CastHit::triangle` is. It is null
  /// where there is none.
  MaterialId materialAt(std::uint32_t triangle) const;

  /// Returns the cell of a `TileMap` that holds a point in world space. Returns nothing for a point
  /// outside the map, and for any other shape.
  std::optional<TileCell> cellAt(Vec3 point) const;

  /// Returns a `TileMap`'s tile number. It is 0 outside the map, and for any other shape.
  std::uint8_t tile(TileCell cell) const;
};

/// A handle to a collider.
///
/// On a stale handle, a write fails with `StaleHandle`. A write that is refused changes nothing.
class Collider : public ColliderView {
 public:
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): it gives a writable handle
  RigidBody body() const;

  /// Applies an edited `desc()`, all or nothing. Queries see it at once. The body's mass is derived
  /// again, and any sleeper that would feel the edit wakes. The setters are short forms of it.
  Result<> update(const ColliderDesc& desc) const;

  /// A resize ends no contact or trigger by itself.
  Result<> setShape(const Shape& shape) const;

  /// Changes tiles of a `TileMap`, at a cost that does not grow with the map. Only bodies that
  /// touch a changed cell wake, and one that a new tile would bury is moved out. Fails with
  /// `InvalidState` on any other shape, and with `InvalidArgument` on a cell or a number that the
  /// map lacks.
  Result<> setTile(TileCell cell, std::uint8_t number) const;
  Result<> setTiles(const TileRegion& region) const;

  /// A new value reaches existing contacts too. `std::nullopt` goes back to the material's value.
  Result<> setFriction(std::optional<float> friction) const;
  Result<> setRestitution(std::optional<float> restitution) const;
  Result<> setDensity(std::optional<float> density) const;

  /// Pairs that no longer apply end in the next step.
  Result<> setSensor(bool sensor) const;
  Result<> setFilter(Filter filter) const;

  Result<> setSurfaceVelocity(Vec3 velocity) const;

  /// Calls `listener` with each `TriggerEnter` or `TriggerExit` of which this collider is the
  /// sensor.
  template <detail::EventOf<detail::Emitter::Collider> Event, class F>
  Subscription on(F&& listener) const {
    return subscribe(detail::makeCallback<Event>(std::forward<F>(listener)));
  }

 private:
  Subscription subscribe(detail::Callback callback) const;
};

}  // namespace keel
