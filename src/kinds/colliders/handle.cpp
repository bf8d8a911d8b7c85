// Collider: each setter is an update of one field.
#include "keel/collider.hpp"

#include "core/access.hpp"
#include "world/operations.hpp"

namespace keel {

using detail::ColliderRecord;
using detail::worldOf;

namespace {

const ColliderRecord* recordOf(const Collider& handle, const char* call) {
  const detail::World& world = worldOf(handle);
  return detail::lookUp(world, world.state.colliders, handle.id(), call, "collider");
}

template <class Value>
Result<> set(const Collider& handle, const char* call, Value ColliderDesc::*field,
             const Value& value) {
  const ColliderRecord* record = worldOf(handle).state.colliders.find(handle.id());
  ColliderDesc desc = record != nullptr ? record->authored() : ColliderDesc{};
  desc.*field = value;
  return detail::perform<detail::updateCollider>(handle, call, handle.id(), desc);
}

}  // namespace

bool Collider::valid() const { return worldOf(*this).state.colliders.find(id()) != nullptr; }

RigidBody Collider::body() const {
  const ColliderRecord* record = recordOf(*this, "body");
  return detail::HandleAccess::make<RigidBody>(worldOf(*this),
                                               record != nullptr ? record->body : BodyId{});
}

ColliderDesc Collider::desc() const {
  const ColliderRecord* record = recordOf(*this, "desc");
  return record != nullptr ? record->authored() : ColliderDesc{};
}

Result<> Collider::update(const ColliderDesc& desc) const {
  return detail::perform<detail::updateCollider>(*this, "Collider::update", id(), desc);
}

Result<> Collider::setShape(const Shape& shape) const {
  return set(*this, "setShape", &ColliderDesc::shape, shape);
}

Result<> Collider::setFriction(std::optional<float> friction) const {
  return set(*this, "setFriction", &ColliderDesc::friction, friction);
}

Result<> Collider::setRestitution(std::optional<float> restitution) const {
  return set(*this, "setRestitution", &ColliderDesc::restitution, restitution);
}

Result<> Collider::setDensity(std::optional<float> density) const {
  return set(*this, "setDensity", &ColliderDesc::density, density);
}

Result<> Collider::setSensor(bool sensor) const {
  return set(*this, "setSensor", &ColliderDesc::sensor, sensor);
}

Result<> Collider::setFilter(Filter filter) const {
  return set(*this, "setFilter", &ColliderDesc::filter, filter);
}

Result<> Collider::setSurfaceVelocity(Vec3 velocity) const {
  return set(*this, "setSurfaceVelocity", &ColliderDesc::surfaceVelocity, velocity);
}

Subscription Collider::subscribe(detail::Callback callback) const {
  if (recordOf(*this, "on") == nullptr) return {};
  return worldOf(*this).dispatcher.subscribe(detail::sourceOf(id()), std::move(callback));
}

}  // namespace keel
