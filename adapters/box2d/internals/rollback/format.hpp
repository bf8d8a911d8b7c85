// The adapter's saved state. It holds what Box2D and the adapter carry from one step to the next,
// and nothing that the core's records give. Lists are in Box2D's order, which decides its results.
//
//   kVersion
//   Header
//   tree      its nodes, children first: a `NodeWord`, and for a leaf its box; then the indices of
//             the free nodes, in the order of reuse. Inner boxes and heights follow from these.
//   moves     the index of each moved leaf, or -1. It may name a node that has since been freed.
//   awake     body slots
//   edited    body slots
//   bodies    id, `BodyPose`, and unless it is static `BodyDynamics`; then its colliders, ended by
//             a null id: an id, and for each fixture its `kSurfaceEveryStep` and its leaf indices
//   joints    a `JointRole`, an id, its `WarmStart` with zeros for the nulls, and a `Reaction`. A
//             lock has its body's id, and its anchor in place of the reaction.
//   contacts  `Pair`, and if it touches a `Manifold` and each `b2ManifoldPoint`
//
// Ids are 64 bits wide. All else is little-endian 32-bit integers and floats, with no padding.
#pragma once

#include <box2d/box2d.h>

#include <cstdint>

#include "box2d/internals/members.hpp"

namespace keel::box2d::saved {

inline constexpr std::uint32_t kVersion = 1;

struct Header {
  std::uint32_t nodeCount{}, freeCount{}, moveCount{}, awakeCount{}, editedCount{};
  std::uint32_t bodyCount{}, jointCount{}, contactCount{};
  std::uint32_t forcesApplied{};
  float inverseStep{};  ///< 1 / dt of the last step, or 0 before the first.
};

/// A node's index, with these flags above it.
using NodeWord = std::uint32_t;
inline constexpr NodeWord kLeaf = 1U << 30;
inline constexpr NodeWord kMoved = 1U << 31;
inline constexpr NodeWord kNodeIndex = kLeaf - 1;

struct BodyPose {
  b2Transform transform;
  b2Vec2 startCenter, center;
  float startAngle{}, angle{};
};

struct BodyDynamics {
  b2Vec2 velocity{0, 0}, force{0, 0};
  float spin{}, torque{};
  float restSeconds{};
};

enum class JointRole : std::uint32_t { Joint, Lock };

struct Reaction {
  b2Vec2 force;
  float torque{};
};

struct Pair {
  std::uint32_t leafA{}, leafB{};
  std::uint32_t flags{};  ///< A subset of `ContactMembers::kLastingFlags`.
};

/// A touching contact's surface and manifold. A contact that does not touch gets new ones when it
/// next does.
struct Manifold {
  float friction{}, restitution{}, tangentSpeed{};
  std::uint32_t type{}, pointCount{};
  b2Vec2 localNormal, localPoint;
};

static_assert(sizeof(Header) == 40 && sizeof(b2AABB) == 16 && sizeof(BodyPose) == 40 &&
              sizeof(BodyDynamics) == 28 && sizeof(Reaction) == 12 && sizeof(Pair) == 12 &&
              sizeof(Manifold) == 36 && sizeof(b2ManifoldPoint) == 20);

}  // namespace keel::box2d::saved
