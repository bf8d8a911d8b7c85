// Polygons are filled in directly, because Box2D's hull builder welds points within 2 cm of each
// other. Sensors are ordinary shapes that `ContactRules` lets nothing touch: Box2D's own would
// search for overlaps on every step.
#include "box2d3/shapes.hpp"

#include <algorithm>
#include <vector>

#include "box2d3/surfaces.hpp"
#include "box2d3/tiles.hpp"
#include "kit/planar/bends.hpp"
#include "kit/planar/polygons.hpp"

namespace keel::box2d3 {
namespace {

using planar::SegmentRange;
using planar::Vec2;

// An outline is made of chains of this many segments, so that an edit can replace only some. Their
// ghost vertices hide the joins.
constexpr std::size_t kChainLength = 64;

// Box2D hides from queries a shape with no filter bits, so such shapes are left for `ContactRules`
// to reject.
b2Filter toFilter(bool sensor, Filter filter) {
  constexpr std::uint64_t kRareBit = std::uint64_t{1} << 63;
  if (sensor || filter.groups == 0 || filter.mask == 0) return {kRareBit, kRareBit, 0};
  return {filter.groups, filter.mask, 0};
}

// A chain snaps contacts to a segment's normal at any corner that is not convex. This neighbour
// for an open end folds back just behind the segment, so that the tip is solid all round.
Vec2 beyond(Vec2 tip, Vec2 inner, double side) {
  const Vec2 along = planar::normalized(inner - tip);
  return tip + along + Vec2{-along.y, along.x} * (0.05 * side);
}

/// Makes one collider's shapes.
class ShapeBuilder {
 public:
  /// `kept` is the first of the pieces that the collider already has.
  ShapeBuilder(State& state, std::uint32_t body, const SolverCollider& record, b2ShapeId kept = {})
      : state_(state),
        body_(body),
        offset_(planar::toFrame(record.offset)),
        collider_(state.colliders.make(slotOf(record.id))) {
    collider_ = {.id = record.id,
                 .shape = record.shape.geometry,
                 .offset = toTransform(record.offset),
                 .body = state.bodies[body].body,
                 .firstPiece = kept,
                 .owner = body};
    def_.material = toSurface(record.material);
    def_.density = 0;
    def_.filter = toFilter(record.sensor, record.filter);
    def_.enableContactEvents = true;
    def_.enablePreSolveEvents = record.material.needsResolve;
    def_.updateBodyMass = false;
    // A level that is loaded first has nothing to touch, and what comes later will find it.
    def_.invokeContactCreation = state.movableCount > 0;
  }

  void add(const Shape& shape) {
    if (const auto* circle = shape.as<Circle>()) {
      const b2Circle disc{place({}), fromMetres(circle->radius)};
      link(b2CreateCircleShape(collider_.body, &def_, &disc));
    } else if (const auto* capsule = shape.as<Capsule>()) {
      const double y = capsule->halfHeight;
      const b2Capsule pill{place({0, -y}), place({0, y}), fromMetres(capsule->radius)};
      link(b2CreateCapsuleShape(collider_.body, &def_, &pill));
    } else if (const auto* box = shape.as<Rectangle>()) {
      const b2Polygon polygon =
          b2MakeOffsetBox(fromMetres(box->halfExtents.x), fromMetres(box->halfExtents.y),
                          collider_.offset.p, collider_.offset.q);
      link(b2CreatePolygonShape(collider_.body, &def_, &polygon));
    } else if (const auto* polyline = shape.as<Polyline>()) {
      addOutline(polyline->points, false, {0, polyline->points.size() - 1});
    } else if (const auto* chain = shape.as<Chain>()) {
      addOutline(chain->points, true, {0, chain->points.size()});
    } else if (const auto* map = shape.as<TileMap>()) {
      state_.tileMaps[slotOf(collider_.id)] = {.material = def_.material, .filter = def_.filter};
      TileEdgeChanges all;
      findTileEdgeChanges(nullptr, *map, all);
      changeTileEdges(state_, collider_, all);
    } else if (const std::span parts = convexPartsOf(shape); !parts.empty()) {
      for (std::size_t part = 0; part < parts.size(); ++part)
        addPolygon(toPlane(parts[part].as<Polygon>()->points)).segment = part & 0x7FFFFFFF;
    } else {
      detail::Vector<Vec2>& corners = toPlane(shape.as<Polygon>()->points);
      planar::split<B2_MAX_POLYGON_VERTICES>(corners, [this](auto piece) { addPolygon(piece); });
    }
  }

  /// Adds a part of an outline, which begins where a chain does.
  void addOutline(std::span<const Vec3> points, bool closed, SegmentRange part) {
    const std::size_t last = points.size() - 1;
    const auto at = [points](std::size_t index) { return planar::toVec2(points[index]); };
    if (!closed && part.contains(0)) addCap(at(0), at(1), 0);
    if (!closed && part.contains(last - 1)) addCap(at(last), at(last - 1), last - 1);

    const std::size_t chains = (part.end - part.first + kChainLength - 1) / kChainLength;
    const auto chain = [part](std::size_t index) {
      const std::size_t first = part.first + index * kChainLength;
      return SegmentRange{first, std::min(first + kChainLength, part.end)};
    };
    for (std::size_t index = 0; index < chains; ++index)
      addChainOn(false, points, closed, chain(index));
    for (std::size_t left = chains; left > 0; --left)
      addChainOn(true, points, closed, chain(left - 1));
  }

 private:
  b2Vec2 place(Vec2 point) const { return toB2(offset_.toOuter(point)); }

  detail::Vector<Vec2>& toPlane(const std::vector<Vec3>& points) {
    detail::Vector<Vec2>& flat = state_.cornerScratch;
    flat.resize(points.size());
    std::ranges::transform(points, flat.begin(), [](Vec3 point) { return planar::toVec2(point); });
    return flat;
  }

  Piece& link(b2ShapeId shape) {
    Piece& piece = state_.pieces.make(static_cast<std::size_t>(shape.index1));
    return piece = {collider_.id, std::exchange(collider_.firstPiece, shape), body_};
  }

  Piece& addPolygon(std::span<const Vec2> corners) {
    b2Polygon polygon{};
    polygon.count = static_cast<int>(corners.size());
    polygon.centroid = toB2(planar::fill(corners, offset_, [&](std::size_t i, Vec2 at, Vec2 out) {
      polygon.vertices[i] = toB2(at);
      polygon.normals[i] = toB2Direction(out);
    }));
    return link(b2CreatePolygonShape(collider_.body, &def_, &polygon));
  }

  // Only chains hide the seams between segments, and they are one-sided, so each side gets its own.
  void addChainOn(bool backSide, std::span<const Vec3> points, bool closed, SegmentRange part) {
    const std::size_t segments = closed ? points.size() : points.size() - 1;
    const auto at = [&](std::size_t index) {
      return planar::toVec2(points[index % points.size()]);
    };
    const double side = backSide ? -1 : 1;
    detail::Vector<b2Vec2> path{place(closed || part.first > 0 ? at(part.first + points.size() - 1)
                                                               : beyond(at(0), at(1), side))};
    for (std::size_t index = part.first; index <= part.end; ++index)
      path.push_back(place(at(index)));
    path.push_back(place(closed || part.end < segments
                             ? at(part.end + 1)
                             : beyond(at(segments), at(segments - 1), -side)));
    if (backSide) std::ranges::reverse(path);
    addChain(path, backSide,
             [=](std::size_t i) { return backSide ? part.end - 1 - i : part.first + i; });
  }

  // A chain segment leaves a flat face that meets its tip squarely to the neighbouring segment.
  // This adds that neighbour, 1 mm wide, across an open end.
  void addCap(Vec2 tip, Vec2 inner, std::size_t segment) {
    const Vec2 back = planar::normalized(inner - tip);
    const Vec2 across = Vec2{back.y, -back.x} * 5e-4;
    const b2Vec2 path[] = {place(tip - across + back), place(tip - across), place(tip + across),
                           place(tip + across + back)};
    addChain(path, true, [segment](std::size_t) { return segment; });
  }

  /// The first and last points of `path` are ghost vertices, which make no segment.
  template <class SegmentOf>
  void addChain(std::span<const b2Vec2> path, bool extra, SegmentOf segmentOf) {
    b2ChainDef def = b2DefaultChainDef();
    def.points = path.data();
    def.count = static_cast<int>(path.size());
    def.materials = &def_.material;
    def.filter = def_.filter;
    detail::Vector<b2ShapeId> segments(path.size() - 3);
    b2Chain_GetSegments(b2CreateChain(collider_.body, &def), segments.data(), def.count - 3);

    for (std::size_t i = 0; i < segments.size(); ++i) {
      b2Shape_EnablePreSolveEvents(segments[i], true);
      Piece& piece = link(segments[i]);
      piece.segment = segmentOf(i) & 0x7FFFFFFF;
      piece.extra = extra;
    }
  }

  State& state_;
  std::uint32_t body_;
  planar::Frame offset_;
  ColliderSlot& collider_;
  b2ShapeDef def_{b2DefaultShapeDef()};
};

// Box2D ends a shape's contacts only if its filter changes. Toggling a group that is unique to the
// body changes the filter, and rejects nothing new.
void refilter(const State& state, b2ShapeId shape, b2Filter filter) {
  const bool grouped = b2Shape_GetFilter(shape).groupIndex != 0;
  filter.groupIndex = grouped ? 0 : -1 - static_cast<int>(state.pieceOf(shape).body);
  b2Shape_SetFilter(shape, filter);
}

}  // namespace

void addCollider(State& state, std::uint32_t body, const SolverCollider& collider) {
  ShapeBuilder(state, body, collider).add(collider.shape.geometry);
}

void removeCollider(State& state, ColliderSlot& collider) {
  if (collider.shape.type() == ShapeType::TileMap)
    return destroyTileEdges(state, std::exchange(collider, {}));
  state.forEachPiece(collider, [hollow = isHollow(collider.shape.type())](b2ShapeId shape) {
    if (!hollow) {
      b2DestroyShape(shape, false);
    } else if (b2Shape_IsValid(shape)) {
      b2DestroyChain(b2Shape_GetParentChain(shape));
    }
  });
  collider = {};
}

bool bendInPlace(State& state, const ColliderChange& change) {
  if (!change.onlyPointsDiffer) return false;
  const SolverCollider& record = change.added.front();
  ColliderSlot& collider = state.colliders[slotOf(record.id)];
  const std::optional<SegmentRange> bent = planar::bentSegments(collider.shape, change);
  if (!bent) return false;

  const std::span<const Vec3> points = record.shape.geometry.as<Polyline>()->points;
  const SegmentRange chains{
      bent->first / kChainLength * kChainLength,
      std::min((bent->end + kChainLength - 1) / kChainLength * kChainLength, points.size() - 1)};
  for (b2ShapeId* link = &collider.firstPiece; link->index1 != 0;) {
    Piece& piece = state.pieces[static_cast<std::size_t>(link->index1)];
    if (!chains.contains(piece.segment)) {
      link = &piece.next;
      continue;
    }
    if (b2Shape_IsValid(*link)) b2DestroyChain(b2Shape_GetParentChain(*link));
    *link = piece.next;
  }
  ShapeBuilder(state, slotOf(change.body), record, collider.firstPiece)
      .addOutline(points, false, chains);
  return true;
}

void forgetColliders(State& state, b2BodyId body) {
  for (auto map = state.tileMaps.begin(); map != state.tileMaps.end();) {
    ColliderSlot& collider = state.colliders[(map++)->first];
    if (collider.body.index1 == body.index1) removeCollider(state, collider);
  }
  for (const b2ShapeId shape : state.shapesOf(body))
    state.colliders[slotOf(state.pieceOf(shape).collider)] = {};
}

void setFilter(State& state, const ColliderSlot& collider, bool sensor, Filter filter) {
  if (collider.shape.type() == ShapeType::TileMap)
    state.tileMaps.at(slotOf(collider.id)).filter = toFilter(sensor, filter);
  state.forEachPiece(collider,
                     [&](b2ShapeId shape) { refilter(state, shape, toFilter(sensor, filter)); });
}

void renewContacts(const State& state, const ColliderSlot& collider) {
  state.forEachPiece(collider,
                     [&](b2ShapeId shape) { refilter(state, shape, b2Shape_GetFilter(shape)); });
}

}  // namespace keel::box2d3
