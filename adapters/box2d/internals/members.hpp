// Pointers to Box2D's private and protected members. Only this folder may use them.
//
// The compiler checks each name, and `checkLibrary` checks the linked library.
// The members are those of 2.4.1. Version 2.4.2 has the same ones, and reports itself as 2.4.1.
#pragma once

#include <span>
#include <type_traits>

#include "box2d/common/state.hpp"
#include "kit/support/expose.hpp"

namespace keel::box2d {

namespace {

KEEL_EXPOSE(kBodyList, b2World::m_bodyList);
KEEL_EXPOSE(kJointList, b2World::m_jointList);
KEEL_EXPOSE(kBodyCount, b2World::m_bodyCount);
KEEL_EXPOSE(kJointCount, b2World::m_jointCount);
KEEL_EXPOSE(kBlockAllocator, b2World::m_blockAllocator);
KEEL_EXPOSE(kContactManager, b2World::m_contactManager);
KEEL_EXPOSE(kInverseStep, b2World::m_inv_dt0);
KEEL_EXPOSE(kLocked, b2World::m_locked);
KEEL_EXPOSE(kStepComplete, b2World::m_stepComplete);
KEEL_EXPOSE(kSolve, b2World::Solve);
KEEL_EXPOSE(kSolveToi, b2World::SolveTOI);

KEEL_EXPOSE(kChunks, b2BlockAllocator::m_chunks);
KEEL_EXPOSE(kChunkCount, b2BlockAllocator::m_chunkCount);
KEEL_EXPOSE(kFreeBlocks, b2BlockAllocator::m_freeLists);

KEEL_EXPOSE(kMoveBuffer, b2BroadPhase::m_moveBuffer);
KEEL_EXPOSE(kMoveCount, b2BroadPhase::m_moveCount);
KEEL_EXPOSE(kMoveCapacity, b2BroadPhase::m_moveCapacity);
KEEL_EXPOSE(kPairBuffer, b2BroadPhase::m_pairBuffer);
KEEL_EXPOSE(kPairCapacity, b2BroadPhase::m_pairCapacity);
KEEL_EXPOSE(kTree, b2BroadPhase::m_tree);
KEEL_EXPOSE(kNodes, b2DynamicTree::m_nodes);
KEEL_EXPOSE(kNodeCapacity, b2DynamicTree::m_nodeCapacity);
KEEL_EXPOSE(kRoot, b2DynamicTree::m_root);
KEEL_EXPOSE(kFreeList, b2DynamicTree::m_freeList);
KEEL_EXPOSE(kInsertLeaf, b2DynamicTree::InsertLeaf);
KEEL_EXPOSE(kRemoveLeaf, b2DynamicTree::RemoveLeaf);

KEEL_EXPOSE(kBodyFlags, b2Body::m_flags);
KEEL_EXPOSE(kPreviousBody, b2Body::m_prev);
KEEL_EXPOSE(kNextBody, b2Body::m_next);
KEEL_EXPOSE(kFixtureList, b2Body::m_fixtureList);
KEEL_EXPOSE(kJointEdges, b2Body::m_jointList);
KEEL_EXPOSE(kContactEdges, b2Body::m_contactList);
KEEL_EXPOSE(kTransform, b2Body::m_xf);
KEEL_EXPOSE(kSweep, b2Body::m_sweep);
KEEL_EXPOSE(kLinearVelocity, b2Body::m_linearVelocity);
KEEL_EXPOSE(kAngularVelocity, b2Body::m_angularVelocity);
KEEL_EXPOSE(kForce, b2Body::m_force);
KEEL_EXPOSE(kTorque, b2Body::m_torque);
KEEL_EXPOSE(kInverseMass, b2Body::m_invMass);
KEEL_EXPOSE(kInertia, b2Body::m_I);
KEEL_EXPOSE(kInverseInertia, b2Body::m_invI);
KEEL_EXPOSE(kMoveLeaves, b2Body::SynchronizeFixtures);
KEEL_EXPOSE(kBodiesCollide, b2Body::ShouldCollide);

KEEL_EXPOSE(kNextFixture, b2Fixture::m_next);
KEEL_EXPOSE(kProxies, b2Fixture::m_proxies);
KEEL_EXPOSE(kProxyCount, b2Fixture::m_proxyCount);

KEEL_EXPOSE(kPreviousJoint, b2Joint::m_prev);
KEEL_EXPOSE(kNextJoint, b2Joint::m_next);
KEEL_EXPOSE(kJointEdgeA, b2Joint::m_edgeA);
KEEL_EXPOSE(kJointEdgeB, b2Joint::m_edgeB);
KEEL_EXPOSE(kJointInIsland, b2Joint::m_islandFlag);

KEEL_EXPOSE(kPreviousContact, b2Contact::m_prev);
KEEL_EXPOSE(kNextContact, b2Contact::m_next);
KEEL_EXPOSE(kContactEdgeA, b2Contact::m_nodeA);
KEEL_EXPOSE(kContactEdgeB, b2Contact::m_nodeB);
KEEL_EXPOSE(kFixtureA, b2Contact::m_fixtureA);
KEEL_EXPOSE(kFixtureB, b2Contact::m_fixtureB);
KEEL_EXPOSE(kChildA, b2Contact::m_indexA);
KEEL_EXPOSE(kChildB, b2Contact::m_indexB);
KEEL_EXPOSE(kContactFlags, b2Contact::m_flags);
KEEL_EXPOSE(kImpactCount, b2Contact::m_toiCount);
KEEL_EXPOSE(kUpdateContact, b2Contact::Update);

// An enumerator has no address, so it is named by value.
KEEL_EXPOSE_VALUE(kBodyInIsland, uint16{b2Body::e_islandFlag});

}  // namespace

inline b2BroadPhase& broadPhaseOf(b2World& world) { return (world.*kContactManager).m_broadPhase; }
inline b2DynamicTree& treeOf(b2World& world) { return broadPhaseOf(world).*kTree; }

/// The leaves of the tree that stand for the fixture: one, or one for each segment of a chain.
inline std::span<b2FixtureProxy> proxiesOf(const b2Fixture& fixture) {
  return {fixture.*kProxies, static_cast<std::size_t>(fixture.*kProxyCount)};
}

/// The proxies that will search for new pairs. An entry may be -1, or name a freed node.
inline std::span<int32> movesOf(b2BroadPhase& broadPhase) {
  return {broadPhase.*kMoveBuffer, static_cast<std::size_t>(broadPhase.*kMoveCount)};
}

struct ContactMembers : b2Contact {
  using b2Contact::Create;
  using b2Contact::Destroy;

  static constexpr uint32 kTouching = e_touchingFlag;
  static constexpr uint32 kRefilter = e_filterFlag;

  // The adapter's own flags, in bits that Box2D leaves alone. contact_list.hpp describes them.
  static constexpr uint32 kAsksEveryStep = 0x100;
  static constexpr uint32 kFiled = 0x200;  ///< Clear only in a contact that Box2D has just made.
  static constexpr uint32 kIdle = 0x400;

  /// The flags that are saved. The others are reset before they are read.
  static constexpr uint32 kLastingFlags = kTouching | e_enabledFlag | kRefilter | kAsksEveryStep;
  static_assert(kTouching == 0x2 && kLastingFlags == 0x10E, "saved states hold these values");
};

/// `Joint` is one of Box2D's joint classes. A class with other impulses than the ones named here
/// does not compile, so no joint can be created that rollback does not save.
template <class Joint>
struct JointMembers : Joint {
  using Self = JointMembers;

  static b2Vec2& anchorA(b2Joint& joint) {
    return static_cast<Joint&>(joint).*&Self::m_localAnchorA;
  }

  static WarmStart warmStart(b2Joint& base) {
    auto& joint = static_cast<Joint&>(base);
    auto& impulse = joint.*&Self::m_impulse;
    if constexpr (std::is_same_v<Joint, b2WeldJoint>) {
      return {&impulse.x, &impulse.y, &impulse.z};
    } else if constexpr (std::is_same_v<decltype(impulse), float&>) {
      return {&impulse, &(joint.*&Self::m_lowerImpulse), &(joint.*&Self::m_upperImpulse)};
    } else {
      return {&impulse.x,
              &impulse.y,
              &(joint.*&Self::m_lowerImpulse),
              &(joint.*&Self::m_upperImpulse),
              &(joint.*&Self::m_motorImpulse),
              &(joint.*&Self::m_motorSpeed)};
    }
  }
};

/// A translation lock is a wheel joint for one axis, and a revolute joint for both.
inline WarmStart lockWarmStart(b2Joint& lock) {
  return lock.GetType() == e_wheelJoint ? JointMembers<b2WheelJoint>::warmStart(lock)
                                        : JointMembers<b2RevoluteJoint>::warmStart(lock);
}

/// The point in the world at which a translation lock holds its body.
inline b2Vec2& lockAnchor(b2Joint& lock) {
  return lock.GetType() == e_wheelJoint ? JointMembers<b2WheelJoint>::anchorA(lock)
                                        : JointMembers<b2RevoluteJoint>::anchorA(lock);
}

}  // namespace keel::box2d
