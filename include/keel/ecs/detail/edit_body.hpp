// Makes a live body match its patched component.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "keel/world.hpp"

namespace keel::ecs::detail {

// New colliders are added before old ones are removed, so that the body is never left without a
// mass.
inline Result<> editColliders(PhysicsWorld& world, RigidBody body,
                              std::span<const ColliderDesc> descs) {
  const std::size_t shared = (std::min)(body.colliders().size(), descs.size());
  for (std::size_t index = 0; index < shared; ++index) {
    Result<> edited = world.collider(body.colliders()[index]).update(descs[index]);
    if (!edited) return edited;
  }
  if (descs.size() > shared) {
    const auto added = world.addColliders(body, descs.subspan(shared));
    if (!added) return added.error();
  } else if (const auto extra = body.colliders().subspan(shared); !extra.empty()) {
    world.removeColliders(std::vector(extra.begin(), extra.end()));
  }
  return {};
}

inline Result<> editSettings(RigidBody body, BodyDesc desc) {
  desc.position = body.position();
  desc.rotation = body.rotation();
  desc.linearVelocity = body.linearVelocity();
  desc.angularVelocity = body.angularVelocity();
  desc.sleeping = body.sleeping();
  desc.userData = body.userData();
  return body.update(desc);
}

/// Only a dynamic body restricts its colliders. So a body gets its new colliders before it becomes
/// dynamic, and stops being dynamic before its colliders change.
inline Result<> editBody(PhysicsWorld& world, RigidBody body, const BodyDesc& desc) {
  if (desc.type == BodyType::Dynamic && body.type() != BodyType::Dynamic) {
    const Result<> edited = editColliders(world, body, desc.colliders);
    return edited ? editSettings(body, desc) : edited;
  }
  const Result<> edited = editSettings(body, desc);
  return edited ? editColliders(world, body, desc.colliders) : edited;
}

}  // namespace keel::ecs::detail
