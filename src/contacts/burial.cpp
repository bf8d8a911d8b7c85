// A way out that passes only through the changed tiles is better than any that passes through the
// rest of the level, however much shorter that is.
#include "contacts/burial.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "contacts/lifting.hpp"
#include "contacts/neighbours.hpp"
#include "contacts/rises.hpp"
#include "contacts/rules.hpp"
#include "proximity/shape_pair.hpp"
#include "shapes/tile_geometry.hpp"

namespace keel::detail {
namespace {

// One body in one map. Moves are in metres, in the map's frame.
class Burial {
 public:
  Burial(const State& state, const ColliderRecord& ground, const Bounds& changed, BodyId body)
      : state_(state),
        ground_(ground),
        map_(*ground.spec->shape.solver.geometry.as<TileMap>()),
        changed_(changed),
        body_(state.bodies[body]),
        toMap_(inverse(state.poseOf(ground))) {}

  std::optional<Vec3> wayOut() const {
    if (!sunkAt({}).inChanged) return std::nullopt;
    const Vec3 size = absolute(map_.tileSize);
    const Vec3 up = normalized(Vec3{0, map_.tileSize.y});
    const std::array ways{up, Vec3{1, 0}, Vec3{-1, 0}, -up};
    const Vec3 start = toMap_ * state_.poseOf(state_.colliders[*body_.colliders.begin()]).position;

    std::array<bool, ways.size()> isWalled{};
    std::optional<Vec3> throughWall;

    // Strides grow far from the start, or a body much larger than a tile would take very many.
    float stride = std::min(size.x, size.y) / 4;
    for (float gone = 0; !throughWall || std::ranges::count(isWalled, false) > 0;) {
      stride = std::max(stride, gone / 32);
      gone += stride;
      for (std::size_t at = 0; at < ways.size(); ++at) {
        if (isWalled[at] && throughWall) continue;
        const Vec3 move = ways[at] * gone;
        const Sunk sunk = sunkAt(move);
        isWalled[at] = isWalled[at] || sunk.inOther;
        if (sunk.any()) continue;
        if (!isWalled[at]) return shortened(move, ways[at], stride);
        if (at == 0 || cellHolding(map_, start + move))
          throughWall = shortened(move, ways[at], stride);
      }
    }
    return throughWall;
  }

 private:
  struct Sunk {
    bool any() const { return inChanged || inOther; }

    bool inChanged{}, inOther{};
  };

  Sunk sunkAt(Vec3 move) const {
    Sunk sunk;
    const auto note = [&](TileCell cell) {
      const Vec3 middle = boundsOfCells(map_, cell, cell).center();
      (overlaps(changed_, {middle, middle}) ? sunk.inChanged : sunk.inOther) = true;
    };
    for (const ColliderId id : body_.colliders) {
      const ColliderRecord& own = state_.colliders[id];
      if (!mayBlock(state_, own, ground_)) continue;
      const PreparedShape& shape = own.spec->shape;
      Pose pose = toMap_ * state_.poseOf(own);
      pose.position += move;

      // What lies wholly inside the tiles meets none of their edges.
      const Piece first(shape.solver);
      Precise inner;
      for (const Precise& way : {Precise{1, 1, 0}, {1, -1, 0}, {-1, 1, 0}, {-1, -1, 0}})
        inner = inner + first.support(way) * 0.25;
      if (const Vec3 point = pose * toFloats(inner); isInSolidTile(map_, point))
        note(*cellHolding(map_, point));

      const double allowed = std::min(kRestingOverlap, shape.thickness / 2);
      ShapePair(ground_.spec->shape, {}, shape, pose, true)
          .search(0.0, {}, [&](const ConvexPair& pieces, std::uint32_t edge, std::uint32_t) {
            const std::uint32_t tile = edge / kPiecesPerTile;
            if (!solidSideOfTile(map_, tile) && pieces.separation().distance < -allowed)
              note({tile % map_.columns, tile / map_.columns});
          });
    }
    return sunk;
  }

  // Takes back what the last stride did not need, and leaves the body just clear if there is room.
  Vec3 shortened(Vec3 move, Vec3 way, float stride) const {
    for (int halving = 0; halving < 7; ++halving) {
      stride /= 2;
      if (!sunkAt(move - way * stride).any()) move -= way * stride;
    }
    const Vec3 clear = move + way * (1.5F * kRestingOverlap);
    return sunkAt(clear).any() ? move : clear;
  }

  const State& state_;
  const ColliderRecord& ground_;
  const TileMap& map_;
  Bounds changed_;
  const BodyRecord& body_;
  Pose toMap_;
};

}  // namespace

void freeFromTiles(World& world, Checker& check, ColliderId ground, const Bounds& changed) {
  const State& state = world.state;
  const ColliderRecord& tiles = state.colliders[ground];
  if (tiles.desc().shape.type() != ShapeType::TileMap ||
      !world.capabilities.queries.contains(QueryType::Overlap))
    return;
  Vector<ColliderId> found;
  findInBounds(world, tiles, changed, 0, canBeLifted, found);
  for (const ColliderId id : found) {
    const BodyId body = state.colliders[id].body;
    if (const std::optional<Vec3> move = Burial(state, tiles, changed, body).wayOut())
      moveBodyBy(world, check, body, state.poseOf(tiles).rotation * *move);
  }
}

}  // namespace keel::detail
