#include "jolt/bodies/bodies.hpp"

#include <algorithm>
#include <string>

namespace keel::jolt {
namespace {

JPH::EAllowedDOFs allowedDofsOf(const SolverBody& body) {
  using Dof = JPH::EAllowedDOFs;
  const auto unless = [](bool locked, Dof axis) { return locked ? Dof::None : axis; };
  return unless(body.lockTranslation.x, Dof::TranslationX) |
         unless(body.lockTranslation.y, Dof::TranslationY) |
         unless(body.lockTranslation.z, Dof::TranslationZ) |
         unless(body.lockRotation.x, Dof::RotationX) | unless(body.lockRotation.y, Dof::RotationY) |
         unless(body.lockRotation.z, Dof::RotationZ);
}

constexpr JPH::EAllowedDOFs kTranslation = JPH::EAllowedDOFs::TranslationX |
                                           JPH::EAllowedDOFs::TranslationY |
                                           JPH::EAllowedDOFs::TranslationZ;

JPH::BodyCreationSettings settingsFor(const SolverBody& body, const JPH::Shape& shape) {
  const bool moving = body.type != BodyType::Static;
  JPH::BodyCreationSettings settings(&shape, toJolt(body.pose.position), toJolt(body.pose.rotation),
                                     JPH::EMotionType::Static, layerOf(moving, true));
  if (!moving) return settings;

  // A placeholder mass, until `applyMass` writes the true one. Jolt 5.5 derives none for a mesh.
  settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
  settings.mMassPropertiesOverride = {.mMass = 1, .mInertia = JPH::Mat44::sIdentity()};
  settings.mLinearDamping = body.linearDamping;
  settings.mAngularDamping = body.angularDamping;

  if (body.type == BodyType::Dynamic) {
    settings.mMotionType = JPH::EMotionType::Dynamic;
    settings.mGravityFactor = body.gravityScale;
    settings.mAllowSleeping = body.canSleep;
    settings.mMaxLinearVelocity = kMaxSpeed;
    settings.mMaxAngularVelocity = kMaxAngularSpeed;
    settings.mAllowedDOFs = allowedDofsOf(body);

    // Jolt 5.5 forbids locking all six axes, so such a body gets one free axis, with no inverse
    // inertia.
    if (settings.mAllowedDOFs == JPH::EAllowedDOFs::None) {
      settings.mAllowedDOFs = JPH::EAllowedDOFs::RotationX;
    }
  } else {
    // Jolt 5.5 would put a slow kinematic body to sleep, which stops it. A kinematic body that is
    // told to stop is deactivated instead.
    settings.mMotionType = JPH::EMotionType::Kinematic;
    settings.mAllowSleeping = false;
    settings.mGravityFactor = 0;
    settings.mMaxLinearVelocity = settings.mMaxAngularVelocity = JPH::cLargeFloat;
  }
  return settings;
}

// Whether the body's shape is just that of its collider, if it has one.
bool isPlain(std::span<const Part> parts) {
  return parts.empty() || (parts.size() == 1 && parts.front().offset == Pose{});
}

bool startsAwake(const SolverBody& body) {
  if (body.type == BodyType::Static) return false;
  if (body.type == BodyType::Dynamic) return !body.sleeping;
  return body.linearVelocity != Vec3{} || body.angularVelocity != Vec3{};
}

}  // namespace

void Bodies::reserve(std::size_t bodySlots, std::size_t colliderSlots) {
  space_.reserve({.bodies = static_cast<std::uint32_t>(bodySlots)});
  space_.reserveSlots(bodySlots);
  reserveSlots(records_, bodySlots);
  reserveSlots(colliders_, colliderSlots);
}

// Only making a shape can fail, so every shape is made before any body is.
Result<> Bodies::createBodies(std::span<const SolverBody> bodies) {
  newParts_.clear();
  newShapes_.clear();
  std::uint32_t slots = 0;
  for (const SolverBody& source : bodies) {
    if (auto made = appendParts(source.colliders, newParts_); !made) return made;
    auto shape = shapeOf(std::span(newParts_).last(source.colliders.size()), source.mass.center);
    if (!shape) return shape.error();
    newShapes_.push_back(std::move(*shape));
    slots = std::max(slots, slotOf(source.id) + 1);
  }
  if (slots > kLastCapacity.bodies) {
    return Error{ErrorCode::LimitExceeded,
                 "Jolt holds at most " + std::to_string(kLastCapacity.bodies) + " bodies"};
  }

  space_.reserve({.bodies = slots});
  reserveSlots(records_, slots);
  if (records_.size() < slots) records_.resize(slots);
  std::span<const Part> parts = newParts_;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    add(bodies[i], *newShapes_[i], parts.first(bodies[i].colliders.size()));
    parts = parts.subspan(bodies[i].colliders.size());
  }
  releaseScratch(newParts_);
  releaseScratch(newShapes_);
  return {};
}

void Bodies::add(const SolverBody& source, const JPH::Shape& shape, std::span<const Part> parts) {
  JPH::Body& added = space_.add(toJolt(source.id), settingsFor(source, shape), startsAwake(source));
  record(added) = {.id = source.id,
                   .linearDamping = source.linearDamping,
                   .angularDamping = source.angularDamping,
                   .ccd = static_cast<std::uint8_t>(source.ccd),
                   .pinned = allowedDofsOf(source) == JPH::EAllowedDOFs::None};
  recordColliders(source.id, source.colliders);
  storeParts(added, parts);
  if (added.IsStatic()) return;

  applyMass(added, source.mass);
  added.SetLinearVelocityClamped(toJolt(source.linearVelocity));
  added.SetAngularVelocityClamped(toJolt(source.angularVelocity));
}

void Bodies::destroyBodies(std::span<const BodyId> bodies) {
  ids_.clear();
  for (const BodyId id : bodies) {
    ids_.push_back(toJolt(id));
    records_[slotOf(id)] = {};
  }
  space_.remove(ids_);
}

Result<> Bodies::changeColliders(const ColliderChange& change) {
  JPH::Body& changed = body(change.body);
  std::vector<Part> parts = partsOf(changed);
  std::erase_if(parts, [&](const Part& part) {
    return std::ranges::binary_search(change.removed, part.collider);
  });
  if (auto made = appendParts(change.added, parts); !made) return made;
  std::ranges::sort(parts, {}, &Part::collider);
  const auto shape = shapeOf(parts, change.mass.center);
  if (!shape) return shape.error();

  setShape(changed, **shape);
  recordColliders(change.body, change.added);
  storeParts(changed, parts);
  if (changed.IsDynamic()) applyMass(changed, change.mass);
  return {};
}

void Bodies::setMassProperties(BodyId id, const MassProperties& mass) {
  JPH::Body& changed = body(id);
  if (mass.center != record(changed).center) {
    setShape(changed, *centeredAt(uncentered(*changed.GetShape()), mass.center));
  }
  applyMass(changed, mass);
}

void Bodies::setShape(JPH::Body& body, const JPH::Shape& shape) {
  space_.markEdited(body);
  space_.bodyInterface().SetShape(body.GetID(), &shape, false, JPH::EActivation::DontActivate);
}

// Marking the body as edited makes Jolt ask again which of its colliders collide.
void Bodies::setColliderFilter(ColliderId collider, bool sensor, Filter /*filter*/) {
  colliders_[slotOf(collider)].sensor = sensor;
  JPH::Body& changed = bodyOf(collider);
  updateCollisionFlags(changed);
  space_.markEdited(changed);
}

JPH::Body* Bodies::find(BodyId id) const {
  return findSlot(records_, id) != nullptr ? &body(id) : nullptr;
}

const JPH::Shape* Bodies::findShape(ColliderId id) const {
  if (slotOf(id) >= colliders_.size()) return nullptr;
  const JPH::Body* owner = inSlot(colliders_[slotOf(id)].body);
  if (owner == nullptr) return nullptr;
  for (const Part& part : partsOf(*owner)) {
    if (part.collider == id) return part.shape;
  }
  return nullptr;
}

bool Bodies::isSolidAt(const JPH::Body& body, const JPH::SubShapeID& piece) const {
  const JPH::Shape& shape = uncentered(*body.GetShape());
  const bool exists = onlyCollider(body) ||
                      (shape.GetType() == JPH::EShapeType::Compound &&
                       static_cast<const JPH::CompoundShape&>(shape).IsSubShapeIDValid(piece));
  return exists && !colliders_[slotOf(colliderAt(body, piece))].sensor;
}

ColliderId Bodies::colliderInCompound(const JPH::Body& body, const JPH::SubShapeID& piece) const {
  const auto& compound = static_cast<const JPH::CompoundShape&>(uncentered(*body.GetShape()));
  JPH::SubShapeID rest;
  return colliders_[compound.GetCompoundUserData(compound.GetSubShapeIndexFromID(piece, rest))].id;
}

Result<> Bodies::appendParts(std::span<const SolverCollider> colliders, std::vector<Part>& parts) {
  for (const SolverCollider& collider : colliders) {
    auto shape = shapes_.make(collider.shape);
    if (!shape) return shape.error();
    parts.push_back({collider.id, std::move(*shape), collider.offset});
  }
  return {};
}

// A body that is not dynamic is centred on its origin, so Jolt holds its position exactly.
Result<ShapeRef> Bodies::shapeOf(std::span<const Part> parts, Vec3 center) const {
  if (parts.empty()) return centeredAt(*space_.emptyShape(), center);
  if (isPlain(parts)) return centeredAt(*parts.front().shape, center);
  const auto combined = combine(parts);
  if (!combined) return combined.error();
  return centeredAt(**combined, center);
}

std::vector<Part> Bodies::partsOf(const JPH::Body& body) const {
  if (const auto& parts = record(body).parts) return *parts;
  if (const ColliderId only = onlyCollider(body)) return {{only, &uncentered(*body.GetShape())}};
  return {};
}

void Bodies::recordColliders(BodyId body, std::span<const SolverCollider> colliders) {
  for (const SolverCollider& collider : colliders) {
    slotFor(colliders_, collider.id) = {collider.id, slotOf(body), collider.sensor};
  }
}

void Bodies::storeParts(JPH::Body& body, std::span<const Part> parts) {
  body.SetUserData(parts.size() == 1 ? parts.front().collider.bits() : 0);
  record(body).parts =
      isPlain(parts) ? nullptr : std::make_unique<std::vector<Part>>(parts.begin(), parts.end());
  updateCollisionFlags(body);
}

void Bodies::updateCollisionFlags(JPH::Body& body) {
  std::size_t solids = 0;
  const auto count = [&](ColliderId id) { solids += colliders_[slotOf(id)].sensor ? 0U : 1U; };
  if (const ColliderId only = onlyCollider(body)) {
    count(only);
  } else if (const auto& parts = record(body).parts) {
    for (const Part& part : *parts) count(part.collider);
  }

  const JPH::ObjectLayer layer = layerOf(!body.IsStatic(), solids > 0);
  if (layer != body.GetObjectLayer()) space_.bodyInterface().SetObjectLayer(body.GetID(), layer);

  // Jolt 5.5 merges the coplanar contacts of a body, whichever colliders they are on.
  body.SetUseManifoldReduction(solids <= 1);

  // Without internal edge removal, a body that slides over a mesh catches on the edges between its
  // triangles.
  body.SetEnhancedInternalEdgeRemoval(body.GetShape()->MustBeStatic());
}

// Jolt 5.5's own setter replaces a small inertia with that of a ball a metre in radius.
void Bodies::applyMass(JPH::Body& body, const MassProperties& mass) {
  JPH::MotionProperties& motion = *body.GetMotionProperties();
  BodyRecord& kept = record(body);
  kept.mass = mass.mass;
  kept.center = mass.center;

  const JPH::EAllowedDOFs freedom = motion.GetAllowedDOFs();
  const bool slides = body.IsDynamic() && (freedom & kTranslation) != JPH::EAllowedDOFs::None;
  const bool turns =
      body.IsDynamic() && !kept.pinned && (freedom & ~kTranslation) != JPH::EAllowedDOFs::None;
  motion.SetInverseMass(slides ? 1 / mass.mass : 0);
  motion.SetInverseInertia(turns ? toJolt(mass.moments).Reciprocal() : JPH::Vec3::sZero(),
                           toJolt(mass.axes));
}

}  // namespace keel::jolt
