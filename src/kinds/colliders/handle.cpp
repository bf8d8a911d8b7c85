// The public calls on colliders. Each setter is an update of one field.

#include "core/perform.hpp"
#include "core/surfaces.hpp"
#include "kinds/colliders/kind.hpp"

namespace keel {

using namespace detail;

namespace {

const ColliderRecord* recordOf(const ColliderView& handle, const char* call) {
  const World& world = worldOf(handle);
  return lookUp(world, world.state.colliders, handle.id(), call, "collider");
}

template <class Value>
Result<> set(const Collider& handle, const char* call, Value ColliderDesc::*field,
             const Value& value) {
  const ColliderRecord* record = worldOf(handle).state.colliders.find(handle.id());
  ColliderDesc desc = record != nullptr ? record->authored() : ColliderDesc{};
  desc.*field = value;
  return perform<Colliders>(handle, call, UpdateCollider{handle.id(), &desc});
}

}  // namespace

Result<Collider> PhysicsWorld::addCollider(BodyRef body, const ColliderDesc& desc) {
  return performAdd<Colliders, Collider>(*this, "addCollider",
                                         AddCollider{idIn(worldOf(*this), body), &desc});
}

Result<std::vector<ColliderId>> PhysicsWorld::addColliders(BodyRef body,
                                                           std::span<const ColliderDesc> descs) {
  return perform<Colliders>(*this, "addColliders", AddColliders{idIn(worldOf(*this), body), descs});
}

bool PhysicsWorld::removeCollider(ColliderRef collider) {
  const ColliderId id = collider;
  return acceptForRemoval(*this, collider, "removeCollider", "collider") &&
         performRemoval<Colliders>(*this, "removeCollider", RemoveColliders{{&id, 1}}) > 0;
}

std::size_t PhysicsWorld::removeColliders(std::span<const ColliderId> colliders) {
  return performRemoval<Colliders>(*this, "removeColliders", RemoveColliders{colliders});
}

Collider PhysicsWorld::collider(ColliderRef id) { return handleIn<Collider>(*this, id); }
std::size_t PhysicsWorld::colliderCount() const { return worldOf(*this).state.colliders.size(); }

void PhysicsWorld::collidersAfter(ColliderId last, std::vector<ColliderId>& out) const {
  worldOf(*this).state.colliders.idsAfter(last, out);
}

std::vector<ColliderId> PhysicsWorld::colliders() const {
  return worldOf(*this).state.colliders.ids();
}

bool ColliderView::valid() const { return worldOf(*this).state.colliders.find(id()) != nullptr; }

RigidBodyView ColliderView::body() const {
  const ColliderRecord* record = recordOf(*this, "body");
  return HandleAccess::make<RigidBodyView>(worldOf(*this),
                                           record != nullptr ? record->body : BodyId{});
}

ColliderDesc ColliderView::desc() const {
  const ColliderRecord* record = recordOf(*this, "desc");
  return record != nullptr ? record->authored() : ColliderDesc{};
}

MaterialId ColliderView::materialAt(std::uint32_t triangle) const {
  const ColliderRecord* record = recordOf(*this, "materialAt");
  return record != nullptr ? detail::materialAt(record->desc(), triangle) : MaterialId{};
}

RigidBody Collider::body() const {
  return HandleAccess::make<RigidBody>(worldOf(*this), ColliderView::body().id());
}

Result<> Collider::update(const ColliderDesc& desc) const {
  return perform<Colliders>(*this, "Collider::update", UpdateCollider{id(), &desc});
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
  return worldOf(*this).dispatcher.subscribe(sourceOf(id()), std::move(callback));
}

}  // namespace keel
