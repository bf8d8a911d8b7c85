// All the work is on whole steps, with Y up and nothing mirrored. Only `pointOf` makes a point, so
// that a shared corner is bit-identical everywhere.
#include "shapes/tile_geometry.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "shapes/tile_array.hpp"
#include "support/vectors.hpp"

namespace keel::detail {
namespace {

struct Step {
  std::int64_t x{}, y{};

  bool operator==(const Step&) const = default;
  Step operator+(Step other) const { return {x + other.x, y + other.y}; }
  Step operator-(Step other) const { return {x - other.x, y - other.y}; }
  Step operator*(std::int64_t factor) const { return {x * factor, y * factor}; }
  std::int64_t along(Step other) const { return x * other.x + y * other.y; }
  std::int64_t across(Step other) const { return x * other.y - y * other.x; }
};

// A cell's sides are numbered counter-clockwise from the bottom. These point out of each.
constexpr std::array<Step, 4> kOutOfSide{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};

// The side that is opposite each `TileSide`.
constexpr std::array<std::size_t, 4> kFaceOfBase{2, 0, 1, 3};

constexpr TileKind kFullTile{};

std::size_t faceOf(const TileKind& kind) {
  return kFaceOfBase[static_cast<std::size_t>(kind.base)];
}

// Returns a tile's corners from its cell's lower left one. Edge `n` faces side `n`.
std::array<Step, 4> outlineOfKind(const TileKind& kind) {
  constexpr int kAll = kTileSteps;
  const auto steps = [](float share) { return static_cast<int>(share * kAll * 2 + 1) / 2; };
  const int a = steps(kind.start);
  const int b = steps(kind.end);
  switch (kind.base) {
    case TileSide::Bottom: break;
    case TileSide::Top: return {{{0, kAll - a}, {kAll, kAll - b}, {kAll, kAll}, {0, kAll}}};
    case TileSide::Left: return {{{0, 0}, {b, 0}, {a, kAll}, {0, kAll}}};
    case TileSide::Right: return {{{kAll - b, 0}, {kAll, 0}, {kAll, kAll}, {kAll - a, kAll}}};
  }
  return {{{0, 0}, {kAll, 0}, {kAll, b}, {0, a}}};
}

// A cell is named here by its column and its row, either of which may be off the map.
const TileKind* kindInCell(const TileMap& map, Step cell) {
  if (cell.x < 0 || cell.y < 0 || cell.x >= map.columns || cell.y >= map.rows) return nullptr;
  return kindOfTile(map, static_cast<std::uint32_t>(cell.y * map.columns + cell.x));
}

Step cellOfTile(const TileMap& map, std::uint32_t tile) {
  return {tile % map.columns, tile / map.columns};
}

Step cornerOfCell(Step cell) { return Step{cell.x, -cell.y - 1} * kTileSteps; }

struct Stretch {
  Step from, to;

  bool exists() const { return from != to; }
  Step way() const { return to - from; }
};

Stretch edgeOfKind(const TileKind& kind, Step cell, std::size_t side) {
  const std::array<Step, 4> corners = outlineOfKind(kind);
  return {cornerOfCell(cell) + corners[side], cornerOfCell(cell) + corners[(side + 1) % 4]};
}

// Returns what is left of one of a tile's edges, on either side of what its neighbour covers.
std::array<Stretch, 2> exposedParts(const TileMap& map, const TileKind& kind, Step cell,
                                    std::size_t side) {
  if (kind.oneWay && side != faceOf(kind)) return {};
  const Stretch edge = edgeOfKind(kind, cell, side);
  const Step out = kOutOfSide[side];
  const Step beyond = cell + Step{out.x, -out.y};
  const TileKind* other = kindInCell(map, beyond);
  if (other == nullptr || other->oneWay) return {edge};

  const Stretch cover = edgeOfKind(*other, beyond, (side + 2) % 4);
  const std::int64_t level = out.along(edge.from);
  const Step way{-out.y, out.x};
  if (!cover.exists() || out.along(edge.to) != level || out.along(cover.from) != level ||
      out.along(cover.to) != level || way.along(cover.from) <= way.along(edge.from) ||
      way.along(cover.to) >= way.along(edge.to))
    return {edge};
  const bool hasHead = way.along(cover.to) > way.along(edge.from);
  const bool hasTail = way.along(cover.from) < way.along(edge.to);
  return {hasHead ? Stretch{edge.from, cover.to} : Stretch{},
          hasTail ? Stretch{cover.from, edge.to} : Stretch{}};
}

// Calls `visit(kind, number within the tile, edge)` for each exposed edge in the cell.
template <class Visit>
void forEachEdgeInCell(const TileMap& map, Step cell, const Visit& visit) {
  const TileKind* kind = kindInCell(map, cell);
  for (std::uint32_t side = 0; kind != nullptr && side < 4; ++side) {
    const std::array<Stretch, 2> parts = exposedParts(map, *kind, cell, side);
    for (std::uint32_t part = 0; part < 2; ++part) {
      if (parts[part].exists()) visit(*kind, 2 * side + part, parts[part]);
    }
  }
}

// Visits every cell that reaches the point.
template <class Visit>
void forEachCellAround(Step at, const Visit& visit) {
  const std::int64_t down = -at.y;
  for (std::int64_t row = (down - 1) / kTileSteps; row <= down / kTileSteps; ++row) {
    for (std::int64_t column = (at.x - 1) / kTileSteps; column <= at.x / kTileSteps; ++column)
      visit(Step{column, row});
  }
}

Stretch stretchOf(const TileMap& map, std::uint32_t piece) {
  const TileKind* kind = kindOfTile(map, piece / kPiecesPerTile);
  if (kind == nullptr) return {};
  return exposedParts(map, *kind, cellOfTile(map, piece / kPiecesPerTile),
                      piece % kPiecesPerTile / 2)[piece % 2];
}

// Returns the far end of the edge that follows this one, or with `back` of the one before it. Of
// several, the one that turns most to the right closes the gap between tiles that meet at a corner.
// A solid goes on into a one-way tile only where both face the same way.
Step ghostOf(const TileMap& map, const TileKind& own, const Stretch& edge, bool back) {
  const Step at = back ? edge.from : edge.to;
  const Step way = edge.way();
  std::optional<Step> best;
  const auto offer = [&](const TileKind& kind, std::uint32_t /*number*/, const Stretch& other) {
    if ((back ? other.to : other.from) != at) return;
    const Step next = other.way();
    const Step normal{way.y, -way.x};
    const Step up = kOutOfSide[faceOf(kind)];
    if (kind.oneWay && normal.along(up) < std::abs(normal.across(up))) return;
    if (way.across(next) == 0 && way.along(next) < 0) return;
    const std::int64_t sign = back ? -1 : 1;
    const bool turnsRight = sign * way.across(next) < 0;
    const bool bestTurnsRight = best && sign * way.across(*best) < 0;
    if (!best || (turnsRight != bestTurnsRight ? turnsRight : sign * best->across(next) < 0))
      best = next;
  };
  forEachCellAround(at, [&](Step cell) { forEachEdgeInCell(map, cell, offer); });
  if (!best) return at - kOutOfSide[faceOf(own)] * kTileSteps;  // the open end of a one-way tile
  return back ? at - *best : at + *best;
}

Vec3 pointOf(const TileMap& map, Step step) {
  const auto along = [](double size, std::int64_t steps) {
    return static_cast<float>(static_cast<double>(steps) / kTileSteps * size);
  };
  return {along(map.tileSize.x, step.x), along(map.tileSize.y, step.y)};
}

bool isMirrored(const TileMap& map) { return (map.tileSize.x < 0) != (map.tileSize.y < 0); }

void appendEdgesOfTile(const TileMap& map, std::uint32_t tile, Vector<TileEdge>& edges) {
  const auto append = [&](const TileKind& kind, std::uint32_t number, const Stretch& edge) {
    TileEdge made{tile * kPiecesPerTile + number, pointOf(map, edge.from), pointOf(map, edge.to),
                  pointOf(map, ghostOf(map, kind, edge, true)),
                  pointOf(map, ghostOf(map, kind, edge, false))};
    if (isMirrored(map)) made = {made.piece, made.to, made.from, made.after, made.before};
    edges.push_back(made);
  };
  forEachEdgeInCell(map, cellOfTile(map, tile), append);
}

// A tile decides its neighbours' edges, and those decide the ghosts of their own neighbours.
Vector<std::uint32_t> tilesAffected(const TileMap& before, const TileMap& after) {
  constexpr std::uint32_t kReach = 2;
  Vector<std::uint32_t> changed;
  findDifferences(before.tiles, after.tiles, changed);
  Vector<std::uint32_t> inRows;
  for (const std::uint32_t tile : changed) {
    const std::uint32_t column = tile % after.columns;
    const std::uint32_t first = tile - std::min(column, kReach);
    for (std::uint32_t each = inRows.empty() ? first : std::max(first, inRows.back() + 1);
         each <= tile + std::min(after.columns - 1 - column, kReach); ++each)
      inRows.push_back(each);
  }
  changed.clear();
  for (const std::uint32_t tile : inRows) {
    const std::uint32_t row = tile / after.columns;
    for (std::uint32_t each = row - std::min(row, kReach);
         each <= std::min(row + kReach, after.rows - 1); ++each)
      changed.push_back(each * after.columns + tile % after.columns);
  }
  sortUnique(changed);
  return changed;
}

}  // namespace

const TileKind* kindOfTile(const TileMap& map, std::uint32_t tile) {
  const std::size_t number = map.tiles[tile];
  if (number == 0) return nullptr;
  return map.kinds.empty() ? &kFullTile : &map.kinds[number - 1];
}

unsigned exposedEdgesOf(const TileMap& map, std::uint32_t tile) {
  unsigned bits = 0;
  forEachEdgeInCell(
      map, cellOfTile(map, tile),
      [&bits](const TileKind&, std::uint32_t number, const Stretch&) { bits |= 1U << number; });
  return bits;
}

Bounds boundsOfCells(const TileMap& map, TileCell first, TileCell last) {
  const Vec3 a = pointOf(map, cornerOfCell({first.column, last.row}));
  const Vec3 b = pointOf(map, cornerOfCell(Step{last.column, first.row} + Step{1, -1}));
  return {lesser(a, b), greater(a, b)};
}

std::optional<TileCell> cellHolding(const TileMap& map, Vec3 point) {
  const double column = double{point.x} / map.tileSize.x;
  const double row = -double{point.y} / map.tileSize.y;
  if (!(column >= 0 && column < map.columns && row >= 0 && row < map.rows)) return std::nullopt;
  return TileCell{static_cast<std::uint32_t>(column), static_cast<std::uint32_t>(row)};
}

bool isInSolidTile(const TileMap& map, Vec3 point) {
  const std::optional<TileCell> found = cellHolding(map, point);
  const Step cell = found ? Step{found->column, found->row} : Step{-1, -1};
  const TileKind* kind = kindInCell(map, cell);
  if (kind == nullptr || kind->oneWay) return false;
  const Stretch face = edgeOfKind(*kind, cell, faceOf(*kind));
  const Vec3 from = pointOf(map, face.from);
  return (cross(pointOf(map, face.to) - from, point - from).z > 0) != isMirrored(map);
}

std::optional<Vec3> solidSideOfTile(const TileMap& map, std::uint32_t tile) {
  const TileKind* kind = kindOfTile(map, tile);
  if (kind == nullptr || !kind->oneWay) return std::nullopt;
  return normalized(pointOf(map, kOutOfSide[faceOf(*kind)] * kTileSteps));
}

// Edges run counter-clockwise, so such a wall and its deck both end at their corner, or both start.
std::optional<DeckEnd> deckOverWall(const TileMap& map, std::uint32_t piece) {
  const Stretch wall = stretchOf(map, piece);
  std::optional<DeckEnd> found;
  for (const bool atEnd : {false, true}) {
    const Step corner = atEnd ? wall.to : wall.from;
    forEachCellAround(corner, [&](Step cell) {
      const TileKind* kind = kindInCell(map, cell);
      if (kind == nullptr || !kind->oneWay) return;
      const Stretch deck = edgeOfKind(*kind, cell, faceOf(*kind));
      const std::int64_t turn = wall.way().across(deck.way());
      if ((atEnd ? deck.to : deck.from) != corner || (atEnd ? turn : -turn) <= 0) return;
      const Vec3 way = normalized(pointOf(map, deck.way())) * (isMirrored(map) ? -1.0F : 1.0F);
      found = {pointOf(map, corner), {way.y, -way.x}};
    });
  }
  return found;
}

}  // namespace keel::detail

namespace keel {

void findTileEdgeChanges(const TileMap* before, const TileMap& after, TileEdgeChanges& changes) {
  changes.removed.clear();
  changes.added.clear();
  if (before == nullptr) {
    for (std::uint32_t tile = 0; tile < after.tiles.size(); ++tile)
      detail::appendEdgesOfTile(after, tile, changes.added);
    return;
  }
  detail::Vector<TileEdge> old;
  detail::Vector<TileEdge> now;
  for (const std::uint32_t tile : detail::tilesAffected(*before, after)) {
    old.clear();
    now.clear();
    detail::appendEdgesOfTile(*before, tile, old);
    detail::appendEdgesOfTile(after, tile, now);
    for (const TileEdge& edge : old) {
      if (std::ranges::find(now, edge) == now.end()) changes.removed.push_back(edge.piece);
    }
    for (const TileEdge& edge : now) {
      if (std::ranges::find(old, edge) == old.end()) changes.added.push_back(edge);
    }
  }
}

std::uint32_t countTileEdges(const TileMap& map) {
  std::uint32_t count = 0;
  for (std::uint32_t tile = 0; tile < map.tiles.size(); ++tile)
    count += static_cast<std::uint32_t>(std::popcount(detail::exposedEdgesOf(map, tile)));
  return count;
}

std::array<Vec3, 2> tileSegment(const TileMap& map, std::uint32_t piece) {
  using namespace detail;
  const Stretch edge = stretchOf(map, piece);
  const Vec3 from = pointOf(map, edge.from);
  const Vec3 to = pointOf(map, edge.to);
  return isMirrored(map) ? std::array{to, from} : std::array{from, to};
}

}  // namespace keel
