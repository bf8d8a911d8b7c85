// Shapes are filled in directly: Box2D 2.4.1's own setters weld points within 2.5 mm of each other,
// and assert on thin polygons and on segments under 5 mm, though its collision code takes them all.
#include "box2d/fixtures.hpp"

#include <algorithm>
#include <array>

#include "box2d/internals/borrowed_chain.hpp"
#include "box2d/internals/tile_fixtures.hpp"
#include "kit/planar/convex.hpp"
#include "kit/planar/polygons.hpp"
#include "kit/planar/search.hpp"

namespace keel::box2d {
namespace {

using planar::Vec2;

// Box2D 2.4.1 wraps polygons and chains in a skin, and rests two polygons 15 mm apart. Without the
// skin a stack never settles, so polygons shrink instead. `kInset` is the most that keeps a box's
// true corners within the skin, and so within the broad phase's boxes.
constexpr double kSkin = b2_polygonRadius;
constexpr double kInset = 0.7 * kSkin;

/// Makes one collider's fixtures.
class FixtureBuilder {
 public:
  FixtureBuilder(b2Body& body, const b2FixtureDef& def, const planar::Frame& offset,
                 detail::Vector<Vec2>& scratch)
      : body_(body), def_(def), offset_(offset), points_(scratch) {}

  std::uint32_t count() const { return count_; }

  /// Adds the shape's fixtures, and returns the collider's skin.
  double add(const Shape& shape) {
    if (const auto* circle = shape.as<Circle>()) {
      addCircle({}, circle->radius);
      return 0;
    }
    if (const auto* capsule = shape.as<Capsule>()) {
      addCapsule(*capsule);
      return 0;
    }
    if (const auto* polyline = shape.as<Polyline>()) return addOutline(polyline->points, false);
    if (const auto* chain = shape.as<Chain>()) return addOutline(chain->points, true);
    if (shape.type() == ShapeType::TileMap) return addAnchor();
    if (!planar::isOneConvex(shape)) return addParts(convexPartsOf(shape));
    if (const auto* box = shape.as<Rectangle>();
        box != nullptr && std::min(box->halfExtents.x, box->halfExtents.y) >= 2 * kInset)
      return addBox(box->halfExtents.x - kInset, box->halfExtents.y - kInset);
    return addPolygon(planar::Convex(shape));
  }

 private:
  b2Fixture& attach(const b2Shape& shape) {
    def_.shape = &shape;
    b2Fixture* fixture = body_.CreateFixture(&def_);
    def_.shape = nullptr;
    ++count_;
    return *fixture;
  }

  void addCircle(Vec2 center, float radius) {
    b2CircleShape circle;
    circle.m_p = toB2(offset_.toOuter(center));
    circle.m_radius = radius;
    attach(circle);
  }

  void addPiece(std::span<const Vec2> corners, double skin = kSkin) {
    b2PolygonShape piece;
    piece.m_radius = static_cast<float>(skin);
    piece.m_count = static_cast<int32>(corners.size());
    // Box2D uses the centroid only to tell which side of a chain the piece is on.
    piece.m_centroid = toB2(planar::fill(corners, offset_, [&](std::size_t i, Vec2 at, Vec2 out) {
      piece.m_vertices[i] = toB2(at);
      piece.m_normals[i] = toB2(out);
    }));
    attach(piece);
  }

  // Gives the same fixture as `addPolygon` would, without the square roots.
  double addBox(double x, double y) {
    const std::array<Vec2, 4> corners{{{-x, -y}, {x, -y}, {x, y}, {-x, y}}};
    const std::array<Vec2, 4> normals{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};
    b2PolygonShape box;
    box.m_count = 4;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      box.m_vertices[i] = toB2(offset_.toOuter(corners[i]));
      box.m_normals[i] = toB2(offset_.rotate(normals[i]));
    }
    box.m_centroid = toB2(offset_.origin);
    attach(box);
    return kSkin - kInset;
  }

  double addPolygon(const planar::Convex& polygon) {
    const double moved = planar::inset(polygon, kInset, kSkin, points_);
    planar::split<b2_maxPolygonVertices>(points_,
                                         [this](std::span<const Vec2> piece) { addPiece(piece); });
    return kSkin - moved;
  }

  // Parts that shrank one by one would no longer be flush, so they get a thinner skin instead. Two
  // of these skins keep resting parts just far enough apart not to count as a continuous collision.
  double addParts(std::span<const Shape> parts) {
    constexpr double kPartSkin = 0.65 * kSkin;
    for (const Shape& part : parts) {
      points_.clear();
      for (const Vec3 point : part.as<Polygon>()->points) points_.push_back(planar::toVec2(point));
      def_.filter = numbered(count_);
      addPiece(points_, kPartSkin);
    }
    return kPartSkin;
  }

  // Adds a fixture with no leaf, which stands for a tile map in its body's list.
  double addAnchor() {
    attach(BorrowedChain(std::array<Vec2, 1>{}, {}, {}));
    return kSkin;
  }

  // Box2D 2.4.1 has no capsule, and a rounded polygon of two points gets sideways normals at its
  // ends. The box is narrower by its skin, so that it lies flush with the circles.
  void addCapsule(const Capsule& capsule) {
    const double x = std::max(capsule.radius - kSkin, capsule.radius / 4.0);
    const double y = capsule.halfHeight;
    addCircle({0, -y}, capsule.radius);
    addCircle({0, y}, capsule.radius);
    addPiece(std::array<Vec2, 4>{{{-x, -y}, {x, -y}, {x, y}, {-x, y}}});
  }

  // Only chains hide the seams between segments, and in Box2D 2.4.1 they are one-sided, so each
  // side gets its own. The first keeps the authored order of the segments.
  double addOutline(const std::vector<Vec3>& points, bool closed) {
    points_.clear();
    for (const Vec3 point : points) points_.push_back(offset_.toOuter(planar::toVec2(point)));
    if (closed) points_.push_back(points_.front());
    addSide(closed);
    std::ranges::reverse(points_);
    addSide(closed).GetUserData().pointer |= kBackSide;
    return kSkin;
  }

  // An open end continues into the other side, which makes its tip solid all round.
  b2Fixture& addSide(bool closed) {
    const Vec2 second = points_[1];
    const Vec2 secondLast = points_[points_.size() - 2];
    return attach(closed ? BorrowedChain(points_, secondLast, second)
                         : BorrowedChain(points_, second, secondLast));
  }

  b2Body& body_;
  b2FixtureDef def_;
  planar::Frame offset_;
  detail::Vector<Vec2>& points_;
  std::uint32_t count_{};
};

std::size_t mostLeavesIn(const Shape& shape) {
  if (const auto* polyline = shape.as<Polyline>()) return 2 * polyline->points.size();
  if (const auto* chain = shape.as<Chain>()) return 2 * chain->points.size();
  if (const auto* map = shape.as<TileMap>()) return countTileEdges(*map);
  if (const auto* polygon = shape.as<Polygon>()) return polygon->points.size() - 2;
  return shape.type() == ShapeType::Capsule ? 3 : 1;
}

}  // namespace

void addCollider(State& state, b2Body& body, const SolverCollider& collider,
                 detail::Vector<Vec2>& scratch) {
  const std::uint32_t slot = slotOf(collider.id);
  const planar::Frame offset = planar::toFrame(collider.offset);

  // Materials, filters and the sensor flag all come from `ContactRules`.
  b2FixtureDef def;
  def.userData.pointer = slot;
  def.restitutionThreshold = state.settings.bounceThreshold;
  FixtureBuilder builder(body, def, offset, scratch);
  const double skin = builder.add(collider.shape.geometry);

  state.colliders.make(slotOf(collider.id)) = {.id = collider.id,
                                               .shape = collider.shape.geometry,
                                               .offset = toTransform(offset),
                                               .skin = static_cast<float>(skin),
                                               .fixtureCount = builder.count(),
                                               .firstFixture = body.GetFixtureList()};
  if (const auto* map = collider.shape.geometry.as<TileMap>()) {
    TileEdgeChanges all;
    findTileEdgeChanges(nullptr, *map, all);
    changeTileEdges(state, slot, all);
  }
}

std::size_t mostLeavesOf(std::span<const SolverCollider> colliders) {
  std::size_t leaves = 0;
  for (const SolverCollider& collider : colliders) leaves += mostLeavesIn(collider.shape.geometry);
  return leaves;
}

}  // namespace keel::box2d
