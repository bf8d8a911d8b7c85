#include "modules/scene/registration.hpp"

#include "modules/scene/sync.hpp"
#include "modules/scene/transforms.hpp"

namespace keel::scene::detail {
namespace {

// Visits the nodes with a collider at and below `top`, down to the next body component.
template <class F>
void forEachColliderNode(Record& top, F&& visit) {
  walk(top, [&](Record& node) {
    if (&node != &top && node.bodyDesc) return false;
    if (node.colliderDesc) visit(node);
    return node.collidersBelow > 0;
  });
}

}  // namespace

RigidBody bodyOf(Tree& tree, const Record& node) {
  const RigidBody body = tree.world->body(node.body);
  return body.valid() && body.userData() == node.tag ? body : tree.world->body({});
}

// Returns the node's registered collider. A restore does not list the colliders that it revives, so
// the stored id is only a hint.
Collider colliderOf(Tree& tree, Record& node) {
  const auto isOwn = [&](ColliderId id) {
    const Collider collider = tree.world->collider(id);
    return collider.valid() && collider.desc().userData == node.tag;
  };
  if (!node.collider || isOwn(node.collider)) return tree.world->collider(node.collider);
  const Record* owner = bodyNodeOf(node);
  if (owner != nullptr && bodyOf(tree, *owner).valid()) {
    for (const ColliderId id : bodyOf(tree, *owner).colliders()) {
      if (isOwn(id)) return tree.world->collider(node.collider = id);
    }
  }
  return tree.world->collider({});
}

ColliderDesc fitted(const Tree& tree, Record& node, ColliderDesc desc) {
  const Record* owner = bodyNodeOf(node);
  const Transform inNode{desc.offset.position, desc.offset.rotation, desc.scale};
  const Transform inBody = compose({.scale = transformIn(nullptr, *owner).scale},
                                   compose(transformIn(owner, node), inNode));
  desc.offset = tree.space.planar() ? SimulationPlane{}.toPlane(inBody.pose()) : inBody.pose();
  desc.scale = inBody.scale;
  desc.userData = node.tag;
  return desc;
}

void keepColliderEdits(Tree& tree, Record& node) {
  const Collider live = colliderOf(tree, node);
  if (!live.valid() || !node.colliderDesc) return;
  ColliderDesc desc = live.desc();
  desc.offset = node.colliderDesc->offset;
  desc.scale = node.colliderDesc->scale;
  desc.userData = node.colliderDesc->userData;
  *node.colliderDesc = std::move(desc);
}

void setBodyComponent(Tree& tree, Record& node, const BodyDesc* desc) {
  if (desc == nullptr) removeBody(tree, node);
  if (desc != nullptr && !node.bodyDesc) removeColliders(tree, node);
  addToAncestorCounts(node, (desc != nullptr ? 1 : 0) - (node.bodyDesc ? 1 : 0), 0);
  node.bodyDesc = desc != nullptr ? std::make_unique<BodyDesc>(*desc) : nullptr;
}

void removeColliders(Tree& tree, Record& node) {
  std::vector<ColliderId> ids;
  forEachColliderNode(node, [&](Record& each) {
    keepColliderEdits(tree, each);
    if (const Collider collider = colliderOf(tree, each); collider.valid()) ids.push_back(collider);
  });
  if (!ids.empty()) tree.world->removeColliders(ids);
}

void removeBodies(Tree& tree, Record& node) {
  std::vector<BodyId> ids;
  walk(node, [&](const Record& each) {
    if (const RigidBody body = bodyOf(tree, each); body.valid()) ids.push_back(body);
    return each.bodiesBelow > 0;
  });
  if (!ids.empty()) tree.world->removeBodies(ids);
}

Result<RigidBody> addBody(Tree& tree, Record& node) {
  if (!node.bodyDesc || bodyOf(tree, node).valid()) {
    return refuse(tree, ErrorCode::InvalidState, "Graph::addBody", node.name,
                  node.bodyDesc ? "the node is already registered"
                                : "the node has no body component; give it one with setBody");
  }
  BodyDesc desc = *node.bodyDesc;
  const bool authored = Pose{desc.position, desc.rotation} != Pose{};
  const Pose own = tree.space.toWorld(transformIn(nullptr, node).pose());
  if (desc.position == Vec3{}) desc.position = own.position;
  if (desc.rotation == Quat{}) desc.rotation = own.rotation;
  if (desc.name.empty()) desc.name = node.name;
  desc.userData = node.tag;

  std::size_t index = desc.colliders.size();
  forEachColliderNode(node, [&](Record& each) {
    desc.colliders.push_back(fitted(tree, each, *each.colliderDesc));
  });
  Result<RigidBody> body = tree.world->addBody(desc);
  if (!body) return body;
  node.body = body->id();
  forEachColliderNode(node, [&](Record& each) { each.collider = body->colliders()[index++]; });
  if (authored) moveToBody(tree, node);
  if (node.authority == Authority::Blended) markWritten(tree, node);
  return body;
}

Result<Collider> addCollider(Tree& tree, Record& node) {
  const auto wrong = [&](const char* text) {
    return refuse(tree, ErrorCode::InvalidState, "Graph::addCollider", node.name, text);
  };
  const Record* owner = bodyNodeOf(node);
  if (!node.colliderDesc) return wrong("the node has no collider; give it one with setCollider");
  if (owner == nullptr) return wrong("there is no body component at or above the node");
  if (!bodyOf(tree, *owner).valid()) return wrong("its body is not registered; call addBody");
  if (colliderOf(tree, node).valid()) return wrong("the collider is already registered");

  Result<Collider> collider =
      tree.world->addCollider(owner->body, fitted(tree, node, *node.colliderDesc));
  if (collider) node.collider = collider->id();
  return collider;
}

Result<> adoptBody(Tree& tree, Record& node, BodyId id) {
  constexpr const char* kCall = "Graph::adoptBody";
  const RigidBody body = tree.world->body(id);
  if (!body.valid()) {
    return refuse(tree, ErrorCode::StaleHandle, kCall, node.name, "the body is null or removed");
  }
  if (node.bodyDesc || find(tree, body.userData()) != nullptr) {
    return refuse(
        tree, ErrorCode::InvalidState, kCall, node.name,
        node.bodyDesc ? "the node already has a body component" : "the body already has a node");
  }
  BodyDesc desc = body.desc();
  desc.userData = node.tag;
  if (Result<> tagged = body.update(desc); !tagged) return tagged;
  const BodyDesc component = componentOf(body);
  setBodyComponent(tree, node, &component);
  node.body = id;
  moveToBody(tree, node);
  return {};
}

bool removeBody(Tree& tree, Record& node) {
  const RigidBody body = bodyOf(tree, node);
  if (!body.valid()) return false;
  forEachColliderNode(node, [&](Record& each) { keepColliderEdits(tree, each); });
  BodyDesc component = componentOf(body);
  if (!tree.world->removeBody(body)) return false;
  if (node.bodyDesc) *node.bodyDesc = std::move(component);
  return true;
}

BodyDesc componentOf(RigidBody body) {
  BodyDesc desc = body.desc();
  desc.position = {};
  desc.rotation = {};
  std::erase_if(desc.colliders, [](const ColliderDesc& each) { return isTag(each.userData); });
  return desc;
}

}  // namespace keel::scene::detail
