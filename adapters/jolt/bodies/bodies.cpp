#include "jolt/bodies/bodies.hpp"

#include <algorithm>
#include <string>
#include <utility>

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

void Bodies::reserve(std::size_t bodySlots, std::size_t /*colliderSlots*/) {
  space_.expectSlots(capped(bodySlots, kMostBodies));
}

void Bodies::makeRoom(std::size_t bodies, std::size_t colliders) {
  records_.reserve(bodies);
  colliders_.reserve(colliders);
  parts_.reserve(colliders);
  newParts_.reserve(colliders);
  newShapes_.reserve(bodies);
  ids_.reserve(bodies);
}

void Bodies::shrinkToFit() {
  const auto hasId = [](const auto& each) { return static_cast<bool>(each.id); };
  records_.shrinkToFit(hasId);
  colliders_.shrinkToFit(hasId);
  parts_.shrinkToFit([](const ListedPart& part) { return part.shape != nullptr; });
  release(newParts_, newShapes_, ids_);
}

// Only making a shape can fail, so every shape is made before any body is.
Result<> Bodies::createBodies(std::span<const SolverBody> bodies) {
  newParts_.clear();
  newShapes_.clear();
  std::uint32_t slots = 0;
  for (const SolverBody& source : bodies) {
    if (auto made = appendParts(source.colliders); !made) return made;
    auto shape = shapeOf(std::span(newParts_).last(source.colliders.size()), source.mass.center);
    if (!shape) return shape.error();
    newShapes_.push_back(std::move(*shape));
    slots = std::max(slots, slotOf(source.id) + 1);
  }
  if (slots > kMostBodies) {
    return Error{ErrorCode::LimitExceeded,
                 "Jolt holds at most " + std::to_string(kMostBodies) + " bodies"};
  }

  space_.reserveSlots(slots);
  std::span<const Part> parts = newParts_;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    add(bodies[i], *newShapes_[i], parts.first(bodies[i].colliders.size()));
    parts = parts.subspan(bodies[i].colliders.size());
  }
  newParts_.clear();
  newShapes_.clear();
  return {};
}

void Bodies::add(const SolverBody& source, const JPH::Shape& shape, std::span<const Part> parts) {
  JPH::Body& added = space_.add(toJolt(source.id), settingsFor(source, shape), startsAwake(source));
  records_.make(slotOf(source.id)) = {.id = source.id,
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
    if (const ColliderId only = onlyCollider(body(id))) {
      forgetCollider(slotOf(only));
    } else {
      for (std::uint32_t slot = records_[slotOf(id)].firstPart; slot != kEndOfList;)
        forgetCollider(std::exchange(slot, parts_[slot].next));
    }
    records_[slotOf(id)] = {};
  }
  space_.remove(ids_);
}

Result<> Bodies::changeColliders(const ColliderChange& change) {
  JPH::Body& changed = body(change.body);
  newParts_.clear();
  appendPartsOf(changed);
  std::erase_if(newParts_, [&](const Part& part) {
    return std::ranges::binary_search(change.removed, part.collider);
  });
  if (auto made = appendParts(change.added); !made) return made;
  std::ranges::sort(newParts_, {}, &Part::collider);
  const auto shape = shapeOf(newParts_, change.mass.center);
  if (!shape) return shape.error();

  setShape(changed, **shape);
  for (const ColliderId removed : change.removed) forgetCollider(slotOf(removed));
  recordColliders(change.body, change.added);
  storeParts(changed, newParts_);
  newParts_.clear();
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
  JPH::Body& changed = bodyOf(collider);
  if (std::exchange(colliders_[slotOf(collider)].sensor, sensor)) ++record(changed).solids;
  if (sensor) --record(changed).solids;
  updateCollisionFlags(changed);
  space_.markEdited(changed);
}

JPH::Body* Bodies::find(BodyId id) const {
  JPH::Body* found = inSlot(slotOf(id));
  return found != nullptr && record(*found).id == id ? found : nullptr;
}

const JPH::Shape* Bodies::findShape(ColliderId id) const {
  const ColliderRecord* collider = colliders_.find(slotOf(id));
  if (!id || collider == nullptr || collider->id != id) return nullptr;
  const JPH::Body& owner = space_.body(collider->body);
  if (record(owner).firstPart == kEndOfList) return &uncentered(*owner.GetShape());
  return parts_[slotOf(id)].shape;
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

Result<> Bodies::appendParts(std::span<const SolverCollider> colliders) {
  for (const SolverCollider& collider : colliders) {
    auto shape = shapes_.make(collider.shape);
    if (!shape) return shape.error();
    newParts_.push_back({collider.id, std::move(*shape), collider.offset});
  }
  return {};
}

// A body that is not dynamic is centred on its origin, so Jolt holds its position exactly.
Result<ShapeRef> Bodies::shapeOf(std::span<const Part> parts, Vec3 center) const {
  if (parts.empty()) return centeredAt(*emptyShape_, center);
  if (isPlain(parts)) return centeredAt(*parts.front().shape, center);
  const auto combined = combine(parts);
  if (!combined) return combined.error();
  return centeredAt(**combined, center);
}

void Bodies::appendPartsOf(const JPH::Body& body) {
  const std::uint32_t first = record(body).firstPart;
  if (const ColliderId only = onlyCollider(body); only && first == kEndOfList)
    newParts_.push_back({only, &uncentered(*body.GetShape())});
  for (std::uint32_t slot = first; slot != kEndOfList; slot = parts_[slot].next)
    newParts_.push_back({colliders_[slot].id, parts_[slot].shape, parts_[slot].offset});
}

void Bodies::recordColliders(BodyId body, std::span<const SolverCollider> colliders) {
  for (const SolverCollider& collider : colliders) {
    colliders_.make(slotOf(collider.id)) = {
        collider.id, slotOf(body), collider.sensor,
        collider.material.variesByPiece ||
            collider.shape.geometry.type() == ShapeType::ConvexParts};
  }
}

void Bodies::forgetCollider(std::uint32_t slot) {
  colliders_[slot] = {};
  if (parts_.find(slot) != nullptr) parts_[slot] = {};
}

void Bodies::storeParts(JPH::Body& body, std::span<const Part> parts) {
  body.SetUserData(parts.size() == 1 ? parts.front().collider.bits() : 0);
  BodyRecord& kept = record(body);
  kept.solids = 0;
  kept.keepsPiecesApart = false;
  kept.firstPart = kEndOfList;
  std::uint32_t* link = &kept.firstPart;
  for (const Part& part : parts) {
    const std::uint32_t slot = slotOf(part.collider);
    kept.solids += colliders_[slot].sensor ? 0U : 1U;
    kept.keepsPiecesApart = kept.keepsPiecesApart || colliders_[slot].keepsPiecesApart;
    if (isPlain(parts)) continue;
    parts_.make(slot) = {part.shape, part.offset};
    *link = slot;
    link = &parts_[slot].next;
  }
  updateCollisionFlags(body);
}

// Each flag is read first, because Jolt writes one with a locked instruction.
void Bodies::updateCollisionFlags(JPH::Body& body) {
  const std::uint32_t solids = record(body).solids;
  const JPH::ObjectLayer layer = layerOf(!body.IsStatic(), solids > 0);
  if (layer != body.GetObjectLayer()) space_.bodyInterface().SetObjectLayer(body.GetID(), layer);

  // Jolt 5.5 merges the coplanar contacts of a body, whichever colliders or triangles they are on.
  if (const bool merges = solids <= 1 && !record(body).keepsPiecesApart;
      merges != body.GetUseManifoldReduction())
    body.SetUseManifoldReduction(merges);

  // Without internal edge removal, a body that slides over a mesh catches on the edges between its
  // triangles.
  if (const bool removes = body.GetShape()->MustBeStatic();
      removes != body.GetEnhancedInternalEdgeRemoval())
    body.SetEnhancedInternalEdgeRemoval(removes);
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
