// A small scene graph, kept in sync with a world. Link keel::scene.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "keel/scene/node.hpp"
#include "keel/world.hpp"

namespace keel::scene {

struct NodeDesc {
  std::string name{};
  Node parent{};  ///< Null makes a root.
  Transform transform{};
  std::optional<BodyDesc> body{};          ///< See `Node::setBody`.
  std::optional<ColliderDesc> collider{};  ///< See `Node::setCollider`.
};

/// Owns nodes, and the bodies and colliders that are registered for them.
///
/// A world takes one graph. The graph follows its moves, and if it is destroyed first, keeps the
/// nodes without their bodies. The cost per step depends on what moved or was written. The graph
/// follows `PhysicsWorld::shiftOrigin` by itself: from that call on, every root and pose target
/// reads as shifted. Use it from one thread at a time.
class Graph {
 public:
  explicit Graph(PhysicsWorld& world);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  /// Removes the nodes' bodies from the world.
  ~Graph();

  /// Adds a node without registering anything in the world: build the subtree, and then call
  /// `addBody`.
  Result<Node> addNode(const NodeDesc& desc = {});

  /// Destroys the node and all below it, with their bodies and colliders, and returns whether it
  /// existed. A listener may call it.
  bool removeNode(Node node);

  std::size_t nodeCount() const;

  /// Registers the node's body with every collider in its subtree, depth first, apart from those
  /// that are at or below another body component. It adds all or nothing, and fails with
  /// `InvalidState` if the node has no body component or is registered.
  Result<RigidBody> addBody(Node node);

  /// Registers a collider that was set after its body was registered. Fails with `InvalidState`
  /// unless the node's `bodyNode` is registered and the collider is not.
  Result<Collider> addCollider(Node node);

  /// Registers a body that the world already has, such as a ragdoll's, for a node with no body
  /// component. The node moves to the body's pose, and the graph takes over the body's `userData`.
  /// Fails with `InvalidState` if the node has a body component, or the body already has a node.
  Result<> adoptBody(Node node, BodyRef body);

  /// Removes the node's body or collider from the world, and returns whether it was registered. The
  /// component stays, with the present settings, and may be added again. A body keeps its
  /// velocities, and will start from the node's pose.
  bool removeBody(Node node);
  bool removeCollider(Node node);

  /// The node behind a body's or collider's `userData`, as events, hits and moved bodies give it.
  /// It is null for an object that is not the graph's. For a destroyed node it is not `valid()`,
  /// and still equals that node's other handles.
  Node nodeOf(std::uint64_t userData) const;
  Node nodeOf(const Party& party) const { return nodeOf(party.bodyUserData); }

  /// The collider's own node, or its body's if it has none.
  Node colliderNodeOf(const Party& party) const;

  /// Subscribes like `PhysicsWorld::on`. When the listener runs, nodes already have the step's
  /// poses.
  template <keel::detail::AnyEvent Event, class F>
  Subscription on(F&& listener) {
    return world_->on<Event>(detail::afterPublishing<Event>(tree_, std::forward<F>(listener)));
  }

  /// Copies every pose target's `current` to its `previous`. Call it once a step, before animation.
  void capturePoseTargets();

  /// Runs `sync`, the world's step, and `publish`, and returns the step's result.
  Result<> step(float dt);

  /// Applies node edits to the world. Call it yourself for queries to see an edit before the next
  /// step.
  void sync();

  /// Copies the last step's poses to the nodes that follow their bodies. If you step the world
  /// yourself, call it after every step.
  void publish();

  /// Moves nodes to their bodies' restored poses, whatever their authority. Call it after every
  /// `restoreSnapshot`. A revived body is its node's again, and a discarded one leaves its node
  /// unregistered. Nodes are neither made nor destroyed, so a body whose node is gone stays in the
  /// world without one.
  void followRestore(const RestoreReport& report);

 private:
  keel::detail::WorldRef world_;
  std::shared_ptr<detail::Tree> tree_;
};

}  // namespace keel::scene
