// Crates: the bodies that move and are not in the crowd, and the way round them. All is in mesh
// space.
#pragma once

#include <span>
#include <vector>

#include "guide.hpp"
#include "keel/nav/crowd.hpp"

namespace keel::nav::detail {

/// One collider as seen from above: the convex hull of some points, grown by a radius.
struct Crate {
  std::span<const Vec2> corners() const { return {points.data(), count}; }

  std::array<Vec2, 8> points{};
  std::size_t count{};
  float radius{};
  Bounds bounds{};
  Vec2 velocity{};
};

/// Replaces `out` with the crates that reach into `bounds`, in order of collider.
void findCrates(const PhysicsWorld& world, const NavMesh& mesh, std::span<const Member> members,
                const Bounds& bounds, std::vector<Crate>& out);

/// Returns the heading that takes a member past the crates that are in its way, or its own if none
/// is or there is no way round. Crates with no room between them are passed as one.
Vec2 headingRound(std::span<const Crate* const> crates, Member& member, const Guidance& guidance,
                  const Baked& baked);

}  // namespace keel::nav::detail
