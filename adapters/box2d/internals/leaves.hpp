// The leaves of Box2D's tree, under names that do not depend on the tree.
//
// No result depends on the tree's shape or on its node indices, so they are never saved. What does
// count is each leaf's box, and which leaves have yet to search for pairs. A static body's boxes
// follow from its pose alone.
#pragma once

#include <compare>
#include <cstdint>

#include "box2d/common/state.hpp"

namespace keel::box2d {

/// The same in every world that holds the collider.
struct LeafName {
  std::uint32_t collider{};  ///< The collider's slot.
  std::uint32_t index{};     ///< Counts through its fixtures' leaves, or is `TileEdge::piece`.

  auto operator<=>(const LeafName&) const = default;
};

LeafName nameOfLeaf(const State& state, b2Fixture& fixture, int32 child);

/// Takes any name, and returns null if there is no such leaf.
const b2FixtureProxy* findLeaf(const State& state, LeafName name);

/// Moves a leaf in the tree, unless it already has this box. It does not search for pairs.
void setLeafBox(b2World& world, const b2FixtureProxy& leaf, const b2AABB& box);

/// Returns the box that Box2D gives the leaf when it is made.
b2AABB staticBoxOf(const b2FixtureProxy& leaf);

/// Gives a static body that has been moved the boxes that it would have had if it were made there.
/// Box2D keeps an old box for as long as the shape is inside it.
void refitStaticLeaves(b2Body& body);

/// Box2D searches its whole buffer of moved proxies for each one that it destroys, so destroying
/// many new bodies is quadratic. While this object lives Box2D skips the search, and nothing may be
/// created or moved. The functions below pass over the dead entries that this leaves.
class SkipMoveSearch {
 public:
  explicit SkipMoveSearch(b2World& world);
  SkipMoveSearch(const SkipMoveSearch&) = delete;
  SkipMoveSearch& operator=(const SkipMoveSearch&) = delete;
  ~SkipMoveSearch() { moveCount_ = saved_; }

 private:
  int32& moveCount_;
  int32 saved_;
};

/// Removes the dead and repeated entries from the buffer of moved proxies.
void tidyMoves(b2World& world);

/// Empties that buffer, so that the proxies in it do not search for pairs.
void forgetMoves(b2World& world);

/// Fills `names` with the leaves in that buffer, in ascending order and once each.
void listMoves(State& state, detail::Vector<LeafName>& names);

}  // namespace keel::box2d
