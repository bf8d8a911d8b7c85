#include "box2d3/tiles.hpp"

#include <array>

namespace keel::box2d3 {
namespace {

b2BodyId bodyForEdge(const State& state, const ColliderSlot& collider, TileShapes& map,
                     std::uint32_t piece) {
  const std::size_t bucket = map.edges.bucketOf(piece);
  if (bucket >= map.buckets.size()) map.buckets.resize(bucket + 1);
  if (map.buckets[bucket].index1 != 0) return map.buckets[bucket];
  b2BodyDef def = b2DefaultBodyDef();
  def.position = b2Body_GetPosition(collider.body);
  def.rotation = b2Body_GetRotation(collider.body);
  def.userData = toUserData(collider.owner);
  return map.buckets[bucket] = b2CreateBody(state.world.id(), &def);
}

}  // namespace

void changeTileEdges(State& state, const ColliderSlot& collider, const TileEdgeChanges& changes) {
  TileShapes& map = state.tileMaps.at(slotOf(collider.id));
  for (const std::uint32_t piece : changes.removed)
    b2DestroyChain(b2Shape_GetParentChain(map.edges.take(piece)));

  const auto place = [&collider](Vec3 point) {
    return b2TransformPoint(collider.offset, toB2(point));
  };
  b2ChainDef def = b2DefaultChainDef();
  def.materials = &map.material;
  def.filter = map.filter;
  for (const TileEdge& edge : changes.added) {
    const std::array path{place(edge.before), place(edge.from), place(edge.to), place(edge.after)};
    def.points = path.data();
    def.count = static_cast<int>(path.size());
    b2ShapeId shape{};
    b2Chain_GetSegments(b2CreateChain(bodyForEdge(state, collider, map, edge.piece), &def), &shape,
                        1);
    b2Shape_EnablePreSolveEvents(shape, true);
    state.pieces.make(static_cast<std::size_t>(shape.index1)) = {
        .collider = collider.id, .body = collider.owner, .segment = edge.piece & 0x7FFFFFFF};
    map.edges.insert(edge.piece, shape);
  }
}

void destroyTileEdges(State& state, const ColliderSlot& collider) {
  for (const b2BodyId body : state.tileMaps.at(slotOf(collider.id)).buckets) {
    if (body.index1 != 0) b2DestroyBody(body);
  }
  state.tileMaps.erase(slotOf(collider.id));
}

}  // namespace keel::box2d3
