// Pointers to Jolt's private members. Only this folder may use them.
//
// The compiler checks each name, and `checkSavedLayouts` checks the linked library.
#pragma once

#include "jolt/common/solver.hpp"
#include "kit/support/expose.hpp"

namespace keel::jolt {

namespace {

KEEL_EXPOSE(kBodyManager, JPH::PhysicsSystem::mBodyManager);
KEEL_EXPOSE(kBroadPhase, JPH::PhysicsSystem::mBroadPhase);
KEEL_EXPOSE(kContactManager, JPH::PhysicsSystem::mContactManager);
KEEL_EXPOSE(kConstraintManager, JPH::PhysicsSystem::mConstraintManager);
KEEL_EXPOSE(kIslandBuilder, JPH::PhysicsSystem::mIslandBuilder);

KEEL_EXPOSE(kBodyId, JPH::Body::mID);
KEEL_EXPOSE(kBodyCount, JPH::BodyManager::mNumBodies);
KEEL_EXPOSE(kActiveBodies, JPH::BodyManager::mActiveBodies);

KEEL_EXPOSE(kTrackedSlots, JPH::BroadPhaseQuadTree::mMaxBodies);
KEEL_EXPOSE(kTracking, JPH::BroadPhaseQuadTree::mTracking);
KEEL_EXPOSE(kTrees, JPH::BroadPhaseQuadTree::mLayers);
KEEL_EXPOSE(kNodePool, JPH::BroadPhaseQuadTree::mAllocator);
KEEL_EXPOSE(kRoots, JPH::QuadTree::mRootNode);
KEEL_EXPOSE(kCurrentRoot, JPH::QuadTree::mRootNodeIndex);
KEEL_EXPOSE(kNodePages, JPH::QuadTree::Allocator::mPages);
KEEL_EXPOSE(kNodePageCount, JPH::QuadTree::Allocator::mNumPages);
KEEL_EXPOSE(kNodePageSize, JPH::QuadTree::Allocator::mPageSize);
KEEL_EXPOSE(kNodesAllocated, JPH::QuadTree::Allocator::mNumObjectsAllocated);
#ifdef JPH_ENABLE_ASSERTS
KEEL_EXPOSE(kNodesFree, JPH::QuadTree::Allocator::mNumFreeObjects);
#endif

KEEL_EXPOSE(kConstraints, JPH::ConstraintManager::mConstraints);
KEEL_EXPOSE(kContactCaches, JPH::ContactConstraintManager::mCache);
KEEL_EXPOSE(kNextContactCache, JPH::ContactConstraintManager::mCacheWriteIdx);
KEEL_EXPOSE(kUpdateContext, JPH::ContactConstraintManager::mUpdateContext);

[[maybe_unused]] inline JPH::BroadPhaseQuadTree& treesOf(JPH::PhysicsSystem& system) {
  return static_cast<JPH::BroadPhaseQuadTree&>(*(system.*kBroadPhase));
}

}  // namespace
}  // namespace keel::jolt
