// The edges of tile maps, which `TileShapes` describes.
#pragma once

#include "box2d3/state.hpp"
#include "keel/solver/tile_edges.hpp"

namespace keel::box2d3 {

/// Removes and adds edges of a collider whose entry in `State::tileMaps` has been made.
void changeTileEdges(State& state, const ColliderSlot& collider, const TileEdgeChanges& changes);

/// Destroys a tile map's edges, and its entry in `State::tileMaps`.
void destroyTileEdges(State& state, const ColliderSlot& collider);

}  // namespace keel::box2d3
