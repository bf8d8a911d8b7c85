// The contacts that a step is solving, whose classes are private and differ by version.
#pragma once

#include <span>

#include "jolt/internals/members.hpp"

namespace keel::jolt {
namespace {

KEEL_EXPOSE(kContactConstraints, JPH::ContactConstraintManager::mConstraints);

#ifdef KEEL_JOLT_MANIFOLD_FRICTION

KEEL_EXPOSE(kContactOffsets, JPH::ContactConstraintManager::mConstraintIdxToOffset);
KEEL_EXPOSE(kFirstBody, JPH::ContactConstraintManager::ContactConstraintBase::mBody1);
KEEL_EXPOSE(kWrittenCache, JPH::ContactConstraintManager::mWriteCache);
KEEL_EXPOSE(kManifolds, JPH::ContactConstraintManager::ManifoldCache::mCachedManifolds);

template <class Member, class Class>
Class& objectAt(void* place, Member Class::* /*anyMember*/) {
  return *static_cast<Class*>(place);
}

inline auto& contactAt(JPH::ContactConstraintManager& manager, JPH::uint32 index) {
  return objectAt(manager.*kContactConstraints + (manager.*kContactOffsets)[index], kFirstBody);
}

template <class Contact, class Visit>
void forEachCachedPoint(JPH::ContactConstraintManager& manager, Contact& contact, Visit visit) {
  auto& manifolds = (manager.*kWrittenCache)->*kManifolds;
  auto& manifold = manifolds.FromHandle(contact.mCachedManifoldHandle)->GetValue();
  for (auto& point : std::span(&manifold.mContactPoints[0], contact.mNumContactPoints))
    visit(point);
}

#else

inline auto& contactAt(JPH::ContactConstraintManager& manager, JPH::uint32 index) {
  return (manager.*kContactConstraints)[index];
}

template <class Contact, class Visit>
void forEachCachedPoint(JPH::ContactConstraintManager& /*manager*/, Contact& contact, Visit visit) {
  for (auto& point : contact.mContactPoints) visit(*point.mContactPoint);
}

#endif

}  // namespace
}  // namespace keel::jolt
