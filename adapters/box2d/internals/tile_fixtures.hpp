// The edges of tile maps, each a one-sided fixture of a static body.
//
// Box2D searches a body's list of fixtures to remove one, so these are kept out of that list, in
// `State::tileMaps`. The collider's only listed fixture is a chain with no segment. Whatever Box2D
// does for each listed fixture must therefore be done here for the edges.
#pragma once

#include "box2d/common/state.hpp"
#include "keel/solver/tile_edges.hpp"

namespace keel::box2d {

/// Removes and adds edges of the tile map in this slot.
void changeTileEdges(State& state, std::uint32_t slot, const TileEdgeChanges& changes);

/// Destroys the edges of the collider in this slot, if it is a tile map.
void destroyTileEdges(State& state, std::uint32_t slot);

/// Puts the edges of a body's tile maps where the body now is.
void refitTileEdges(State& state, const b2Body& body);

}  // namespace keel::box2d
