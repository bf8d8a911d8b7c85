// A mesh's queries: their checks, and the conversion to and from mesh space.
#include "keel/nav/nav_mesh.hpp"

#include <utility>

#include "checks.hpp"
#include "keel/world.hpp"
#include "route.hpp"

namespace keel::nav {
namespace {

// Appends a polygon as a fan of triangles.
void addTriangles(const dtMeshTile& tile, const dtPoly& polygon, std::vector<Vec3>& corners) {
  for (std::size_t last = 2; last < polygon.vertCount; ++last) {
    for (const std::size_t at : {std::size_t{0}, last - 1, last}) {
      corners.push_back(detail::toVec3(&tile.verts[3 * std::size_t{polygon.verts[at]}]));
    }
  }
}

std::optional<detail::Place> placeOf(const NavMesh& mesh, Vec3 point, std::optional<float> reach) {
  const detail::Baked& baked = detail::Access::bakedOf(mesh);
  const Vec3 inMesh = baked.space.fromWorld(point, detail::Access::originOf(mesh));
  return detail::locate(baked, inMesh, baked.reachOf(reach));
}

}  // namespace

NavMesh::NavMesh(std::shared_ptr<const detail::Baked> baked, const Level& level)
    : baked_(std::move(baked)), level_(level), origin_(detail::Access::dataOf(level).origin) {}

BakeId NavMesh::id() const { return baked_->id; }

const Level& NavMesh::level() const { return level_; }

std::size_t NavMesh::polygonCount() const { return baked_->polygons; }

TriangleMesh NavMesh::triangles() const {
  TriangleMesh surface;
  for (int at = 0; at < baked_->mesh.getMaxTiles(); ++at) {
    const dtMeshTile& tile = *baked_->mesh.getTile(at);
    for (int polygon = 0; tile.header != nullptr && polygon < tile.header->polyCount; ++polygon) {
      addTriangles(tile, tile.polys[polygon], surface.vertices);
    }
  }
  for (Vec3& vertex : surface.vertices) {
    vertex = baked_->space.toWorld(vertex, origin_);
    surface.indices.push_back(static_cast<std::uint32_t>(surface.indices.size()));
  }
  return surface;
}

std::vector<Warning> NavMesh::warnings() const {
  std::vector<Warning> all;
  for (const detail::Tile& tile : baked_->tiles) {
    for (const Vec3 loss : tile.baked->losses) {
      const Vec3 position = baked_->space.toWorld(tile.key().toMesh(loss), origin_);
      all.push_back({position,
                     {},
                     fmt::format("some ground at {} could not be made into polygons",
                                 detail::describe(position))});
    }
  }
  for (const detail::LooseEnd& end : baked_->looseEnds) {
    const Vec3 position = detail::fromFixed(end.position, origin_);
    all.push_back(
        {position, end.link,
         fmt::format("link {} is left out; its {}, at {}, has no ground within reach",
                     end.link.bits(), end.isStart ? "start" : "end", detail::describe(position))});
  }
  return all;
}

bool NavMesh::stale(const PhysicsWorld& world) const {
  return world.origin() != origin_ || level().changed(world);
}

Result<> NavMesh::setOrigin(const std::array<double, 3>& origin) {
  for (std::size_t axis = 0; axis < origin.size(); ++axis) {
    if (std::isfinite(origin[axis])) continue;
    return Error{ErrorCode::InvalidArgument,
                 fmt::format("setOrigin: origin[{}] is {}; it must be finite", axis, origin[axis])};
  }
  origin_ = origin;
  return {};
}

Result<std::optional<NavPoint>> NavMesh::nearest(Vec3 point, std::optional<float> reach) const {
  detail::Checks check("nearest");
  if (!check.point("point", point) || !check.number("reach", reach, 0, kInfinity)) {
    return check.error();
  }
  const auto place = placeOf(*this, point, reach);
  if (!place) return std::optional<NavPoint>();
  return std::optional(
      NavPoint{baked_->space.toWorld(place->point, origin_), {id(), place->polygon}});
}

Result<> NavMesh::findPath(Vec3 start, Vec3 goal, Path& out, std::optional<float> reach) const {
  detail::Checks check("findPath");
  if (!check.point("start", start) || !check.point("goal", goal) ||
      !check.number("reach", reach, 0, kInfinity)) {
    return check.error();
  }
  out.status = PathStatus::NoPath;
  out.points.clear();
  out.gaveUp = false;
  out.links.clear();

  const std::optional<detail::Place> from = placeOf(*this, start, reach);
  const std::optional<detail::Place> to = placeOf(*this, goal, reach);
  if (!from || !to) return {};

  const detail::Route route = detail::findRoute(*baked_, *from, *to);
  out.status = route.complete ? PathStatus::Complete : PathStatus::Partial;
  out.gaveUp = route.gaveUp;
  const auto toWorld = [this](Vec3 point) { return baked_->space.toWorld(point, origin_); };
  Vec3 legStart = from->point;
  for (std::span<const dtPolyRef> rest = route.corridor; !rest.empty();) {
    const detail::Leg leg = detail::firstLegOf(*baked_, rest, route.end);
    const detail::Corners corners =
        detail::cornersOf(*baked_, legStart, leg.end, leg.corridor, leg.corridor.size() + 2);
    for (const Vec3 corner : corners.points) out.points.push_back(toWorld(corner));
    if (leg.link == nullptr) break;
    out.links.push_back(
        {out.points.size() - 1,
         {leg.link->id, leg.link->userData, out.points.back(), toWorld(leg.linkEnd)}});
    legStart = leg.linkEnd;
    rest = rest.subspan(leg.corridor.size() + 1);
  }
  return {};
}

}  // namespace keel::nav
