// References to the members of Box2D 2.4.1 that a restore writes. internals.cpp defines these.
#pragma once

#include <box2d/box2d.h>

#include <array>
#include <cstddef>
#include <span>

namespace keel::box2d {

struct WorldParts {
  b2Body*& bodies;
  b2Joint*& joints;
  float& inverseStep;
};

struct BroadPhaseParts {
  b2TreeNode*& nodes;  ///< From `b2Alloc`.
  int32 &capacity, &nodeCount, &root, &firstFree;
  int32*& moves;
  int32& moveCount;
};

struct BodyParts {
  b2Body *&previous, *&next;
  b2Fixture*& fixtures;
  b2JointEdge*& joints;
  b2ContactEdge*& contacts;
  b2Transform& transform;
  b2Sweep& sweep;
  b2Vec2 &velocity, &force;
  float &spin, &torque;
};

struct FixtureParts {
  b2Fixture*& next;
  std::span<b2FixtureProxy> proxies;
};

struct JointParts {
  b2Joint *&previous, *&next;
  b2JointEdge &edgeA, &edgeB;
};

struct ContactParts {
  b2Contact *&previous, *&next;
  b2ContactEdge &edgeA, &edgeB;
  b2Fixture *&fixtureA, *&fixtureB;
  int32 &childA, &childB;
  uint32& flags;
};

WorldParts partsOf(b2World& world);
BroadPhaseParts partsOf(b2BroadPhase& broadPhase);
BodyParts partsOf(b2Body& body);
FixtureParts partsOf(b2Fixture& fixture);
JointParts partsOf(b2Joint& joint);
ContactParts partsOf(b2Contact& contact);

/// A step clears a contact's other flags before it reads them.
inline constexpr uint32 kTouching = 0x2, kEnabled = 0x4, kNeedsFiltering = 0x8;
inline constexpr uint32 kLastingFlags = kTouching | kEnabled | kNeedsFiltering;

inline constexpr std::size_t kMostCarried = 6;

/// A joint's impulses and its motor's speed, and then nulls.
std::array<float*, kMostCarried> carriedBy(b2Joint& joint);

/// Where a lock holds its body.
b2Vec2& anchorOf(b2Joint& lock);

/// Neither links, unlinks or counts the contact, and neither wakes a body.
b2Contact& allocateContact(b2ContactManager& manager, const b2FixtureProxy& a,
                           const b2FixtureProxy& b);
void freeContact(b2ContactManager& manager, b2Contact& contact);

}  // namespace keel::box2d
