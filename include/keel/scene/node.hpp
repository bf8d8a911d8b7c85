// A node of a scene graph: a transform, and optionally a body, a collider and a pose target.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "keel/world.hpp"

namespace keel::scene {

namespace detail {
struct Tree;
struct NodeAccess;

void publishBeforeListener(const std::weak_ptr<Tree>& tree);

/// Wraps a listener so that it finds the step's poses on the nodes.
template <class Event, class F>
auto afterPublishing(std::weak_ptr<Tree> tree, F&& listener) {
  return [tree = std::move(tree), call = std::forward<F>(listener)](const Event& event) mutable {
    publishBeforeListener(tree);
    call(event);
  };
}
}  // namespace detail

/// A transform that scales, then rotates, then translates.
struct Transform {
  Vec3 position{};
  Quat rotation{};
  Vec3 scale{1, 1, 1};  ///< Above 0. To mirror a shape, use `ColliderDesc::scale`.

  Pose pose() const { return {position, rotation}; }

  bool operator==(const Transform&) const = default;
};

/// Who writes a node's transform. Under `Physics` and `Blended` the node follows its body, and
/// under any other the body follows its node.
enum class Authority { Manual, Animation, Kinematic, Physics, Blended, Constraint, Network };

/// The enumerator's name, for logs.
std::string_view toString(Authority authority);

/// Where an animation wants a node, now and one step ago. In the host's space, not the parent's.
struct PoseTarget {
  Pose current{}, previous{};

  bool operator==(const PoseTarget&) const = default;
};

/// The weights of the simulated pose and of the `PoseTarget`. Only their ratio counts.
struct BlendWeights {
  float physics{1}, animation{};

  bool operator==(const BlendWeights&) const = default;
};

struct ControlOptions {
  /// The body takes on this target's motion. The new type must have a velocity.
  std::optional<PoseTarget> inheritVelocityFrom{};
  std::optional<float> dt{};  ///< Seconds between the target's two poses. Omitted: the last step's.
  Wake wake{};
};

/// A handle to a node of a `Graph`, which is stale once either is gone. Null by default.
///
/// Once the node is destroyed, a getter reports it and returns a neutral value, and a write fails
/// with `StaleHandle`. A write that is refused changes nothing. Every failure also goes to the
/// world's `onDiagnostic`, apart from a null handle's, since it has no world.
class Node {
 public:
  bool valid() const;
  bool operator==(const Node&) const = default;

  /// Returns the node's name, which stays valid for as long as the node does.
  std::string_view name() const;

  /// A value for the game's own use. The `userData` of a node's body and collider is the graph's,
  /// which uses it to find the node.
  std::uint64_t userData() const;
  Result<> setUserData(std::uint64_t userData) const;

  Node parent() const;                 ///< Null for a root.
  std::vector<Node> children() const;  ///< In the order of their insertion.

  /// Makes the node the last child of `parent`, or a root if `parent` is null. The node keeps its
  /// local transform. Colliders that this separates from their body are removed from the world.
  Result<> setParent(Node parent) const;

  /// The local transform, in the parent's space.
  Transform transform() const;

  /// The transform in the host's space. The cost grows with the node's depth.
  Transform worldTransform() const;

  /// The world transform for drawing, between the poses before (0) and after (1) the last step. A
  /// node with no moving body of its own is carried by the nearest one above it.
  Transform interpolatedTransform(float alpha) const;

  /// Sets the local transform. Before the next step, the bodies and colliders at and below the node
  /// follow it: a `KinematicPosition` body is driven there, and any other is teleported.
  ///
  /// Fails with `InvalidState` unless `writer` has the authority, and warns once for each node.
  Result<> setTransform(const Transform& transform, Authority writer = Authority::Manual) const;

  /// Who may write the transform. Unless you chose, the authority is `Physics` while the node has a
  /// registered body that is `Dynamic` or `KinematicVelocity`, and otherwise `Manual`. Setting
  /// `std::nullopt` restores that default.
  Authority authority() const;
  Result<> setAuthority(std::optional<Authority> authority) const;

  /// @name Components
  /// Components are descriptions, and reach the world through `Graph::addBody` and
  /// `Graph::addCollider`. Setting `std::nullopt` removes one from the node and from the world.
  /// @{

  /// Sets the body component. A position or rotation other than the default overrides the node's,
  /// and is in the world's coordinates. Any `colliders` are in the body's frame, and take no scale
  /// from the node. Fails with `InvalidState` while the node's body is registered: edit that
  /// through `body()`.
  Result<> setBody(const std::optional<BodyDesc>& desc) const;

  /// Sets the collider component, whose `offset` and `scale` are relative to the node. A registered
  /// collider is edited in place.
  Result<> setCollider(const std::optional<ColliderDesc>& desc) const;

  /// Returns the component, including any edits that were made through `body()` and `collider()`.
  std::optional<BodyDesc> bodyDesc() const;
  std::optional<ColliderDesc> colliderDesc() const;

  /// The nearest node at or above this one that has a body component, or null.
  Node bodyNode() const;

  /// What the world holds for this node's own components. Not `valid()` unless registered.
  RigidBody body() const;
  Collider collider() const;

  /// @}

  /// Sets the target's `current` pose; the first call sets `previous` as well. Under `Blended`, a
  /// `KinematicPosition` body is driven to the target.
  Result<> setPoseTarget(const Pose& target) const;
  std::optional<PoseTarget> poseTarget() const;

  /// Under `Blended`, the node's pose is interpolated from the simulated pose to the target by
  /// these weights, exactly at both ends. The simulation does not depend on them. Neither may be
  /// negative, nor both 0.
  Result<> setBlendWeights(BlendWeights weights) const;
  BlendWeights blendWeights() const;

  /// @name Driving the body
  /// The calls in this group need a registered body, and take vectors in the host's space.
  /// @{

  /// Changes the body's type, as `RigidBody::setControlMode` does.
  Result<> setControlMode(BodyType type, const ControlOptions& options = {}) const;

  /// Places the body at once, pushing nothing. A node that follows its body is written by the next
  /// step. Any other is written now, and `writer` must have the authority.
  Result<> teleport(Vec3 position, std::optional<Quat> rotation = {},
                    Authority writer = Authority::Manual) const;

  /// The velocity setters fail with `InvalidState` unless the authority is `Physics`, and warn once
  /// for each node.
  Result<> setLinearVelocity(Vec3 velocity) const;
  Result<> setAngularVelocity(Vec3 velocity) const;

  /// Sets the angular velocity about the world's Z axis, which in 2D is the plane's normal.
  Result<> setAngularVelocityZ(float velocity) const;

  /// @}

  /// Listens to the node's registered body, or for a trigger to its registered collider. When the
  /// listener runs, nodes already have the step's poses. It lasts as long as that registration, and
  /// without one is refused and reported.
  template <keel::detail::AnyEvent Event, class F>
  Subscription on(F&& listener) const {
    constexpr bool kToCollider = keel::detail::EventOf<Event, keel::detail::Emitter::Collider>;
    if (!canListen(kToCollider)) return {};
    auto call = detail::afterPublishing<Event>(tree(), std::forward<F>(listener));
    if constexpr (kToCollider) {
      return collider().template on<Event>(std::move(call));
    } else {
      return body().template on<Event>(std::move(call));
    }
  }

 private:
  friend struct detail::NodeAccess;

  std::weak_ptr<detail::Tree> tree() const;
  bool canListen(bool toCollider) const;

  std::uint64_t tree_{};  // a key, which finds no tree once the graph is gone
  std::uint64_t tag_{};
};

}  // namespace keel::scene
