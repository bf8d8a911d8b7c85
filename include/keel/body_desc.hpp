// The description of a body, as `PhysicsWorld::addBody` takes it and `RigidBody::desc` returns it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "keel/collider.hpp"
#include "keel/math.hpp"

namespace keel {

enum class BodyType {
  Static,             ///< Moves only when teleported.
  Dynamic,            ///< Moved by gravity, forces and contacts.
  KinematicPosition,  ///< Goes to each step's target, pushing dynamic bodies aside.
  KinematicVelocity,  ///< Keeps the velocity that it is given, pushing dynamic bodies aside.
};

/// Returns the enumerator's name, for logs.
std::string_view toString(BodyType type);

/// How a fast dynamic body is kept from passing through things. `Speculative` and `Swept` are
/// refused unless the adapter lists them in `Capabilities::ccdModes`.
enum class CcdMode {
  Automatic,  ///< Passes through no collider. It costs nothing while the body is slow.

  /// Also brakes for whatever it would hit within `ccdPredictionDistance`.
  Speculative,

  Swept,     ///< Also does not sink into a dynamic body. Sensors see its whole path.
  Disabled,  ///< Promises nothing about tunnelling.
};

/// Returns the enumerator's name, for logs.
std::string_view toString(CcdMode mode);

/// Which world axes are locked. A 2D world ignores the ones that it does not move on.
struct AxisLocks {
  bool x{}, y{}, z{};

  bool operator==(const AxisLocks&) const = default;
};

struct BodyDesc {
  std::string name{};  ///< A name for messages and tools. It need not be unique.
  BodyType type{BodyType::Static};
  Vec3 position{};
  Quat rotation{};

  /// The velocities are in world space. A dynamic body turns about its centre of mass and a
  /// kinematic one about its origin; `linearVelocity` is that point's. Ignored on a static or
  /// position-driven body.
  Vec3 linearVelocity{}, angularVelocity{};

  /// Mass, centre and inertia are derived from the solid colliders when omitted. An authored mass
  /// scales the derived inertia, which is taken about an authored centre. With no solid collider,
  /// the inertia is that of a ball 1 m across.
  std::optional<float> mass{};
  std::optional<Vec3> centerOfMass{};  ///< In the body's frame.
  std::optional<Mat3> inertia{};  ///< About the centre, in the body's frame. 2D reads `m[2][2]`.

  /// Damping is per second: each step divides the velocity by `1 + damping * dt`.
  float linearDamping{}, angularDamping{};
  float gravityScale{1};

  CcdMode ccd{CcdMode::Automatic};
  std::optional<float> ccdPredictionDistance{};  ///< For `Speculative`. Omitted: a step's travel.

  /// A dynamic body neither moves along nor turns about a locked axis, whatever it is given.
  AxisLocks lockTranslation{}, lockRotation{};

  bool canSleep{true};
  bool sleeping{};  ///< Ignored unless the body is dynamic and allowed to sleep.

  /// A disabled body keeps its id and state, but does not move, collide, trigger or answer queries.
  bool enabled{true};

  std::uint64_t userData{};  ///< The game's own value, returned in events, hits and moved bodies.
  std::vector<ColliderDesc> colliders{};

  bool operator==(const BodyDesc&) const = default;
};

}  // namespace keel
