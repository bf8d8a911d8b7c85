// The adapter's saved state. It holds what Box2D and the adapter carry from one step to the next,
// and nothing that the core's records give. So it has no part for a static body, and no tree.
//
//   kVersion
//   Header
//   moves     the `LeafName` of each leaf that has yet to search for pairs, in ascending order
//   awake     body slots
//   edited    body slots
//   bodies    those that are not static: id, `BodyPose` and `BodyDynamics`; then its colliders,
//             ended by a null id: an id, and the box of each leaf
//   joints    a `JointRole`, an id, its `WarmStart` with zeros for the nulls, and a `Reaction`. A
//             lock has its body's id, and its anchor in place of the reaction.
//   contacts  the idle ones, then the active ones: `Pair`, and if it touches a `Manifold` and each
//             `b2ManifoldPoint`
//
// All but the moves are in the order of their lists, which decides Box2D's results. Ids are 64 bits
// wide. All else is little-endian 32-bit integers and floats, with no padding.
#pragma once

#include <box2d/box2d.h>

#include <cstdint>

#include "box2d/internals/leaves.hpp"
#include "box2d/internals/members.hpp"

namespace keel::box2d::saved {

/// version1.cpp describes the version before.
inline constexpr std::uint32_t kVersion = 2;

struct Header {
  std::uint32_t moveCount{}, awakeCount{}, editedCount{};
  std::uint32_t bodyCount{}, jointCount{}, contactCount{};
  float inverseStep{};  ///< 1 / dt of the last step, or 0 before the first.
};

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
  LeafName a, b;
  std::uint32_t flags{};  ///< A subset of `ContactMembers::kLastingFlags`.
};

/// A touching contact's surface and manifold. A contact that does not touch gets new ones when it
/// next does.
struct Manifold {
  float friction{}, restitution{}, tangentSpeed{};
  std::uint32_t type{}, pointCount{};
  b2Vec2 localNormal, localPoint;
};

static_assert(sizeof(Header) == 28 && sizeof(b2AABB) == 16 && sizeof(BodyPose) == 40 &&
              sizeof(BodyDynamics) == 28 && sizeof(Reaction) == 12 && sizeof(Pair) == 20 &&
              sizeof(Manifold) == 36 && sizeof(b2ManifoldPoint) == 20);

}  // namespace keel::box2d::saved
