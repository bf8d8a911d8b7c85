#include "modules/scene/sync.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "keel/detail/prefetch.hpp"
#include "modules/scene/registration.hpp"
#include "modules/scene/transforms.hpp"

namespace keel::scene::detail {
namespace {

// Parents come before their children.
auto rankByDepth(const std::pair<int, Record*>& entry) {
  return std::pair(entry.first, entry.second->tag);
}

bool solverMoves(BodyType type) {
  return type == BodyType::Dynamic || type == BodyType::KinematicVelocity;
}

int depthOf(const Record& node) {
  int depth = 0;
  for (const Record* above = node.parent; above != nullptr; above = above->parent) ++depth;
  return depth;
}

void enqueue(Tree& tree, Record& node) {
  if (!std::exchange(node.queued, true)) tree.queued.push_back(&node);
}

Pose toHost(const Tree& tree, const Record& node, const Pose& inWorld) {
  if (!tree.space.planar()) return inWorld;
  return tree.space.toHost(inWorld, transformIn(nullptr, node).position);
}

bool blends(const Record& node) { return node.authority == Authority::Blended && node.target; }

Pose blend(const Record& node, const Pose& solved, const Pose& target) {
  const double animation = node.weights.animation;
  return interpolate(solved, target,
                     static_cast<float>(animation / (node.weights.physics + animation)));
}

void pushToBody(Tree& tree, Record& node, RigidBody body) {
  const bool driven = body.type() == BodyType::KinematicPosition && body.enabled();
  if (followsBody(tree, node)) {
    if (driven && blends(node)) body.setKinematicTarget(tree.space.toWorld(node.target->current));
    return enqueue(tree, node);
  }
  const Pose pose = tree.space.toWorld(transformIn(nullptr, node).pose());
  driven ? body.setKinematicTarget(pose) : body.teleport(pose.position, pose.rotation);
}

void refitCollider(Tree& tree, Record& node) {
  const Collider collider = colliderOf(tree, node);
  if (!collider.valid() || bodyNodeOf(node) == nullptr) return;
  const ColliderDesc now = fitted(tree, node, *node.colliderDesc);
  ColliderDesc desc = collider.desc();
  if (desc.offset == now.offset && desc.scale == now.scale) return;
  desc.offset = now.offset;
  desc.scale = now.scale;
  collider.update(desc);
}

void pushSubtree(Tree& tree, Record& top) {
  if (!std::exchange(top.written, false)) return;
  const bool reshaped = std::exchange(top.reshaped, false);
  walk(top, [&](Record& node) {
    if (const RigidBody body = bodyOf(tree, node); body.valid()) pushToBody(tree, node, body);
    if (reshaped && node.colliderDesc) refitCollider(tree, node);
    return node.bodiesBelow > 0 || (reshaped && node.collidersBelow > 0);
  });
}

// Queues the bodies below a node that has moved. Each either stays in place and needs a new local
// transform, or moves with the node.
void queueBodiesBelow(Tree& tree, Record& top) {
  walk(top, [&](Record& node) {
    if (&node == &top || !bodyOf(tree, node).valid()) return node.bodiesBelow > 0;
    if (followsBody(tree, node)) {
      enqueue(tree, node);
      return false;
    }
    markWritten(tree, node);
    return node.bodiesBelow > 0;
  });
}

void pullFromBody(Tree& tree, Record& node) {
  const RigidBody body = bodyOf(tree, node);
  if (!body.valid() || !followsBody(tree, node)) return;
  const Pose solved = toHost(tree, node, body.pose());
  if (node.authority == Authority::Blended && !node.target) {
    warnOnce(tree, node, "Graph::publish",
             "the authority is Blended and there is no pose target, so it takes the solved pose");
  }
  setHostPose(tree, node, blends(node) ? blend(node, solved, node.target->current) : solved);
}

// Moves the queued nodes to their bodies. Parents go first, since a local transform depends on
// them.
void pullQueued(Tree& tree) {
  tree.byDepth.clear();
  bool nested = false;
  while (!tree.queued.empty()) {
    Record& node = *tree.queued.back();
    tree.queued.pop_back();
    if (!node.queued) continue;
    tree.byDepth.emplace_back(depthOf(node), &node);
    nested = nested || node.bodiesBelow > 0;
    if (node.bodiesBelow > 0) queueBodiesBelow(tree, node);
  }
  if (nested) std::ranges::sort(tree.byDepth, {}, rankByDepth);
  for (const auto& [depth, node] : tree.byDepth) {
    if (std::exchange(node->queued, false)) pullFromBody(tree, *node);
  }
}

void prefetchBatch(Tree& tree, std::span<const MovedBody> batch) {
  for (const MovedBody& moved : batch) {
    const std::size_t slot = moved.userData % kGeneration;
    if (slot < tree.records.size()) keel::detail::prefetch(tree.records[slot]);
  }
  // Calling `valid` loads the world's index of active bodies into the cache.
  for (const MovedBody& moved : batch) static_cast<void>(tree.world->body(moved.body).valid());
}

void queueMoved(Tree& tree, const MovedBody& moved) {
  Record* node = find(tree, moved.userData);
  if (node == nullptr || !bodyOf(tree, *node).valid()) return;
  if (followsBody(tree, *node)) {
    enqueue(tree, *node);
  } else if (!node->warned && moved.current != moved.previous &&
             solverMoves(bodyOf(tree, *node).type())) {
    warnOnce(tree, *node, "Graph::publish",
             fmt::format("the solver moved the body, but the node's authority is {}",
                         toString(authorityOf(tree, *node))));
  }
}

// Whether an ancestor that follows its body carries the node, so that the node's own body must not
// set its local transform.
bool isCarried(Tree& tree, const Record& node) {
  for (const Record* above = node.parent; above != nullptr; above = above->parent) {
    if (bodyOf(tree, *above).valid() && followsBody(tree, *above)) return true;
  }
  return false;
}

// A node that the game has already put back is left bit for bit as it is.
void restoreNode(Tree& tree, Record& node, RigidBody body) {
  if (followsBody(tree, node)) return enqueue(tree, node);
  if (isCarried(tree, node)) return markWritten(tree, node);
  if (tree.space.toWorld(transformIn(nullptr, node).pose()) == body.pose()) return;
  moveToBody(tree, node);
}

}  // namespace

Authority authorityOf(Tree& tree, const Record& node) {
  if (node.authority) return *node.authority;
  const RigidBody body = bodyOf(tree, node);
  return body.valid() && solverMoves(body.type()) ? Authority::Physics : Authority::Manual;
}

bool followsBody(Tree& tree, const Record& node) {
  const Authority authority = authorityOf(tree, node);
  return authority == Authority::Physics || authority == Authority::Blended;
}

void markWritten(Tree& tree, Record& node, bool reshaped) {
  if (!node.bodyDesc && !node.colliderDesc && node.bodiesBelow + node.collidersBelow == 0) return;
  node.reshaped = node.reshaped || reshaped;
  if (!std::exchange(node.written, true)) tree.written.push_back(&node);
}

void moveToBody(Tree& tree, Record& node) {
  setHostPose(tree, node, toHost(tree, node, bodyOf(tree, node).pose()));
  queueBodiesBelow(tree, node);
}

Transform interpolatedTransform(Tree& tree, const Record& node, float alpha) {
  for (const Record* mover = &node; mover != nullptr; mover = mover->parent) {
    const RigidBody body = bodyOf(tree, *mover);
    if (!body.valid()) continue;
    if (!followsBody(tree, *mover) && body.type() != BodyType::KinematicPosition) continue;
    Pose pose = toHost(tree, *mover, body.interpolatedPose(alpha));
    if (blends(*mover)) {
      pose =
          blend(*mover, pose, interpolate(mover->target->previous, mover->target->current, alpha));
    }
    return compose({pose.position, pose.rotation, transformIn(nullptr, *mover).scale},
                   transformIn(mover, node));
  }
  return transformIn(nullptr, node);
}

void sync(Tree& tree) {
  followOrigin(tree);
  if (tree.world->stepCount() < tree.publishedStep) {  // The graph was not told of a restore.
    tree.publishedStep = tree.world->stepCount();
    for (Record& node : tree.records) {
      if (node.alive && bodyOf(tree, node).valid() && followsBody(tree, node)) enqueue(tree, node);
    }
  }
  std::ranges::sort(tree.written, {}, [](const Record* node) { return node->tag; });
  keel::detail::inBatches(std::span(tree.written), [&](std::span<Record*> batch) {
    keel::detail::fetchBodies(*tree.world, batch, [](const Record* node) { return node->body; });
    for (Record* top : batch) pushSubtree(tree, *top);
  });
  tree.written.clear();
}

void publish(Tree& tree) {
  followOrigin(tree);
  const std::uint64_t step = tree.world->stepCount();
  if (std::exchange(tree.publishedStep, step) == step) return;
  keel::detail::inBatches(tree.world->movedBodies(), [&](std::span<const MovedBody> batch) {
    prefetchBatch(tree, batch);
    for (const MovedBody& moved : batch) queueMoved(tree, moved);
  });
  pullQueued(tree);
}

void publishBeforeListener(const std::weak_ptr<Tree>& tree) {
  if (const std::shared_ptr<Tree> alive = tree.lock()) publish(*alive);
}

void followRestore(Tree& tree, const RestoreReport& report) {
  followOrigin(tree);
  tree.publishedStep = tree.world->stepCount();
  Vector<std::pair<int, Record*>>& nodes = tree.byDepth;
  nodes.clear();
  for (const std::span<const BodyId> ids : {report.revived, report.moved}) {
    for (const BodyId id : ids) {
      const RigidBody body = tree.world->body(id);
      Record* node = body.valid() ? find(tree, body.userData()) : nullptr;
      if (node == nullptr) continue;
      node->body = id;
      if (!node->bodyDesc) {
        addToAncestorCounts(*node, 1, 0);
        node->bodyDesc = std::make_unique<BodyDesc>(componentOf(body));
      }
      nodes.emplace_back(depthOf(*node), node);
    }
  }
  std::ranges::sort(nodes, {}, rankByDepth);
  for (const auto& [depth, node] : nodes) restoreNode(tree, *node, bodyOf(tree, *node));
  pullQueued(tree);
}

void followOrigin(Tree& tree) {
  const std::optional<Vec3> shift = tree.space.takeShift(*tree.world);
  if (!shift) return;
  const Vec3 inHost = tree.space.directionToHost(*shift);
  for (Record& node : tree.records) {
    if (node.alive && node.parent == nullptr) node.local.position -= inHost;
    if (!node.target) continue;
    node.target->current.position -= inHost;
    node.target->previous.position -= inHost;
  }
}

}  // namespace keel::scene::detail
