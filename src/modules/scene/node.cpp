// `Node`: checks each call, and marks what the next sync must look at.
#include "keel/scene/node.hpp"

#include <fmt/format.h>

#include <cmath>

#include "math/unit_pose.hpp"
#include "modules/scene/registration.hpp"
#include "modules/scene/sync.hpp"
#include "modules/scene/transforms.hpp"
#include "schema/tables/table.hpp"

namespace keel::detail {

KEEL_ENUM(scene::Authority, "Manual", "Animation", "Kinematic", "Physics", "Blended", "Constraint",
          "Network");

}  // namespace keel::detail

namespace keel::scene {

using detail::NodeAccess;
using detail::Record;
using detail::Tree;

namespace {

// The context of one public call on one live node.
struct Call {
  Error invalid(std::string_view text) const {
    return refuse(tree, ErrorCode::InvalidArgument, name, node.name, text);
  }

  Result<> check(const char* field, const Transform& transform) const {
    return checkTransform(tree, name, node.name, field, transform);
  }

  Result<> checkWriter(Authority writer) const {
    const Authority owner = authorityOf(tree, node);
    if (writer == owner) return {};
    return warnOnce(tree, node, name,
                    fmt::format("the node's authority is {}; it must be {} for this write",
                                toString(owner), toString(writer)));
  }

  Tree& tree;
  Record& node;
  const char* name;
};

Record* resolve(Node handle) {
  Tree* tree = NodeAccess::treeOf(handle);
  if (tree == nullptr) return nullptr;
  followOrigin(*tree);
  return find(*tree, handle);
}

template <class F>
auto read(Node handle, const char* name, F&& get) {
  Tree* tree = NodeAccess::treeOf(handle);
  if (Record* node = resolve(handle)) return get(*tree, *node);
  refuseStale(tree, name);
  return std::invoke_result_t<F, Tree&, Record&>{};
}

template <class F>
Result<> write(Node handle, const char* name, F&& edit) {
  Tree* tree = NodeAccess::treeOf(handle);
  if (Record* node = resolve(handle)) return edit(Call{*tree, *node, name});
  return refuseStale(tree, name);
}

template <class F>
Result<> writeBody(Node handle, const char* name, F&& edit) {
  return write(handle, name, [&](const Call& call) -> Result<> {
    if (const RigidBody body = bodyOf(call.tree, call.node); body.valid()) return edit(call, body);
    return refuse(call.tree, ErrorCode::InvalidState, name, call.node.name,
                  "the node has no registered body; call Graph::addBody");
  });
}

Result<> setVelocity(Node handle, const char* name, Vec3 velocity,
                     Result<> (RigidBody::*set)(Vec3, Wake) const) {
  return writeBody(handle, name, [&](const Call& call, RigidBody body) {
    if (Result<> allowed = call.checkWriter(Authority::Physics); !allowed) return allowed;
    return (body.*set)(call.tree.space.directionToWorld(velocity), Wake::Yes);
  });
}

void markIfBlended(const Call& call) {
  if (call.node.authority == Authority::Blended) markWritten(call.tree, call.node);
}

}  // namespace

std::string_view toString(Authority authority) { return keel::detail::nameOf(authority); }

bool Node::valid() const { return resolve(*this) != nullptr; }

std::weak_ptr<Tree> Node::tree() const { return NodeAccess::treeOf(*this)->weak_from_this(); }

bool Node::canListen(bool toCollider) const {
  const auto check = [toCollider](const Call& call) -> Result<> {
    if (toCollider ? colliderOf(call.tree, call.node).valid()
                   : bodyOf(call.tree, call.node).valid())
      return {};
    return refuse(call.tree, ErrorCode::InvalidState, call.name, call.node.name,
                  fmt::format("the node has no registered {}; call Graph::addBody",
                              toCollider ? "collider" : "body"));
  };
  return write(*this, "Node::on", check).ok();
}

std::string_view Node::name() const {
  return read(*this, "Node::name",
              [](Tree&, Record& node) -> std::string_view { return node.name; });
}

std::uint64_t Node::userData() const {
  return read(*this, "Node::userData", [](Tree&, Record& node) { return node.userData; });
}

Result<> Node::setUserData(std::uint64_t userData) const {
  return write(*this, "Node::setUserData", [&](const Call& call) -> Result<> {
    call.node.userData = userData;
    return {};
  });
}

Node Node::parent() const {
  return read(*this, "Node::parent",
              [](Tree& tree, Record& node) { return handleOf(tree, node.parent); });
}

std::vector<Node> Node::children() const {
  return read(*this, "Node::children", [](Tree& tree, Record& node) {
    std::vector<Node> children;
    for (const Record* child = node.firstChild; child != nullptr; child = child->next) {
      children.push_back(handleOf(tree, child));
    }
    return children;
  });
}

Result<> Node::setParent(Node parent) const {
  return write(*this, "Node::setParent", [&](const Call& call) -> Result<> {
    Record* next = find(call.tree, parent);
    if (next == nullptr && parent != Node{}) return refuseStale(&call.tree, call.name, "parent");
    for (const Record* above = next; above != nullptr; above = above->parent) {
      if (above == &call.node) return call.invalid("parent is the node or is below it");
    }
    const Record* newOwner = next != nullptr ? bodyNodeOf(*next) : nullptr;
    if (!call.node.bodyDesc && bodyNodeOf(call.node) != newOwner) {
      removeColliders(call.tree, call.node);
    }
    relink(call.node, next);
    markWritten(call.tree, call.node, true);
    return {};
  });
}

Transform Node::transform() const {
  return read(*this, "Node::transform", [](Tree&, Record& node) { return node.local; });
}

Transform Node::worldTransform() const {
  return read(*this, "Node::worldTransform",
              [](Tree&, Record& node) { return transformIn(nullptr, node); });
}

Transform Node::interpolatedTransform(float alpha) const {
  return read(*this, "Node::interpolatedTransform", [alpha](Tree& tree, Record& node) {
    return detail::interpolatedTransform(tree, node, alpha);
  });
}

Result<> Node::setTransform(const Transform& transform, Authority writer) const {
  return write(*this, "Node::setTransform", [&](const Call& call) -> Result<> {
    if (Result<> sound = call.check("", transform); !sound) return sound;
    if (Result<> allowed = call.checkWriter(writer); !allowed) return allowed;
    Record& node = call.node;
    if (transform == node.local) return {};
    markWritten(call.tree, node, !node.bodyDesc || transform.scale != node.local.scale);
    node.local = {transform.position, normalized(transform.rotation), transform.scale};
    return {};
  });
}

Authority Node::authority() const { return read(*this, "Node::authority", detail::authorityOf); }

Result<> Node::setAuthority(std::optional<Authority> authority) const {
  return write(*this, "Node::setAuthority", [&](const Call& call) -> Result<> {
    if (authority && (*authority < Authority::Manual || *authority > Authority::Network)) {
      return call.invalid(fmt::format("authority is {}; it must be one of its enumerators",
                                      static_cast<int>(*authority)));
    }
    call.node.authority = authority;
    markWritten(call.tree, call.node);
    return {};
  });
}

Result<> Node::setBody(const std::optional<BodyDesc>& desc) const {
  return write(*this, "Node::setBody", [&](const Call& call) -> Result<> {
    if (desc && bodyOf(call.tree, call.node).valid()) {
      return refuse(call.tree, ErrorCode::InvalidState, call.name, call.node.name,
                    "the node is registered; edit its body(), or call Graph::removeBody first");
    }
    setBodyComponent(call.tree, call.node, desc ? &*desc : nullptr);
    return {};
  });
}

Result<> Node::setCollider(const std::optional<ColliderDesc>& desc) const {
  return write(*this, "Node::setCollider", [&](const Call& call) -> Result<> {
    Record& node = call.node;
    const Collider live = colliderOf(call.tree, node);
    if (!desc) {
      call.tree.world->removeCollider(live);
    } else if (live.valid() && bodyNodeOf(node) != nullptr) {
      if (Result<> edited = live.update(fitted(call.tree, node, *desc)); !edited) return edited;
    }
    addToAncestorCounts(node, 0, (desc ? 1 : 0) - (node.colliderDesc ? 1 : 0));
    node.colliderDesc = desc ? std::make_unique<ColliderDesc>(*desc) : nullptr;
    return {};
  });
}

std::optional<BodyDesc> Node::bodyDesc() const {
  return read(*this, "Node::bodyDesc", [](Tree& tree, Record& node) -> std::optional<BodyDesc> {
    if (const RigidBody body = bodyOf(tree, node); body.valid()) return detail::componentOf(body);
    return node.bodyDesc ? std::optional(*node.bodyDesc) : std::nullopt;
  });
}

std::optional<ColliderDesc> Node::colliderDesc() const {
  return read(*this, "Node::colliderDesc", [](Tree& tree, Record& node) {
    keepColliderEdits(tree, node);
    return node.colliderDesc ? std::optional(*node.colliderDesc) : std::nullopt;
  });
}

Node Node::bodyNode() const {
  return read(*this, "Node::bodyNode",
              [](Tree& tree, Record& node) { return handleOf(tree, bodyNodeOf(node)); });
}

RigidBody Node::body() const { return read(*this, "Node::body", detail::bodyOf); }
Collider Node::collider() const { return read(*this, "Node::collider", detail::colliderOf); }

Result<> Node::setPoseTarget(const Pose& target) const {
  return write(*this, "Node::setPoseTarget", [&](const Call& call) -> Result<> {
    if (Result<> sound = call.check("", {target.position, target.rotation}); !sound) return sound;
    Record& node = call.node;
    const Pose pose = keel::detail::unitPose(target);
    if (!node.target) node.target = std::make_unique<PoseTarget>(PoseTarget{pose, pose});
    node.target->current = pose;
    if (!std::exchange(node.retargeted, true)) call.tree.retargeted.push_back(&node);
    markIfBlended(call);
    return {};
  });
}

std::optional<PoseTarget> Node::poseTarget() const {
  return read(*this, "Node::poseTarget", [](Tree&, Record& node) {
    return node.target ? std::optional(*node.target) : std::nullopt;
  });
}

Result<> Node::setBlendWeights(BlendWeights weights) const {
  return write(*this, "Node::setBlendWeights", [&](const Call& call) -> Result<> {
    const float sum = weights.physics + weights.animation;
    if (weights.physics < 0 || weights.animation < 0 || sum == 0 || !std::isfinite(sum)) {
      return call.invalid(
          fmt::format("weights are {} and {}; they must be finite, at least 0, and not both 0",
                      weights.physics, weights.animation));
    }
    call.node.weights = weights;
    markIfBlended(call);
    return {};
  });
}

BlendWeights Node::blendWeights() const {
  return read(*this, "Node::blendWeights", [](Tree&, Record& node) { return node.weights; });
}

Result<> Node::setControlMode(BodyType type, const ControlOptions& options) const {
  return writeBody(*this, "Node::setControlMode", [&](const Call& call, RigidBody body) {
    ControlModeOptions inWorld{.dt = options.dt, .wake = options.wake};
    if (options.inheritVelocityFrom) {
      inWorld.previousTarget = call.tree.space.toWorld(options.inheritVelocityFrom->previous);
      inWorld.currentTarget = call.tree.space.toWorld(options.inheritVelocityFrom->current);
    }
    const bool followed =
        call.node.authority != Authority::Blended && followsBody(call.tree, call.node);
    Result<> changed = body.setControlMode(type, inWorld);
    if (changed && !followed) markWritten(call.tree, call.node);
    return changed;
  });
}

Result<> Node::teleport(Vec3 position, std::optional<Quat> rotation, Authority writer) const {
  return writeBody(*this, "Node::teleport", [&](const Call& call, RigidBody body) {
    const bool follows = followsBody(call.tree, call.node);
    const Pose inHost{position, rotation.value_or(transformIn(nullptr, call.node).rotation)};
    Result<> done = call.check("", {inHost.position, inHost.rotation});
    if (done && !follows) done = call.checkWriter(writer);
    if (!done) return done;

    const Pose pose = call.tree.space.toWorld(inHost);
    done = body.teleport(pose.position, rotation || !follows ? pose.rotation : body.rotation());
    if (done && !follows) {
      setHostPose(call.tree, call.node, {position, normalized(inHost.rotation)});
      markWritten(call.tree, call.node);
    }
    return done;
  });
}

Result<> Node::setLinearVelocity(Vec3 velocity) const {
  return setVelocity(*this, "Node::setLinearVelocity", velocity, &RigidBody::setLinearVelocity);
}

Result<> Node::setAngularVelocity(Vec3 velocity) const {
  return setVelocity(*this, "Node::setAngularVelocity", velocity, &RigidBody::setAngularVelocity);
}

Result<> Node::setAngularVelocityZ(float velocity) const {
  return writeBody(*this, "Node::setAngularVelocityZ", [&](const Call& call, RigidBody body) {
    const Result<> allowed = call.checkWriter(Authority::Physics);
    return allowed ? body.setAngularVelocityZ(velocity) : allowed;
  });
}

}  // namespace keel::scene
