// A mesh's queries: their checks, and the conversion to and from mesh space.
#include "keel/nav/nav_mesh.hpp"

#include <utility>

#include "checks.hpp"
#include "keel/world.hpp"
#include "search.hpp"

namespace keel::nav {
namespace {

// Appends a polygon's detail triangles. Their first vertex indices are the polygon's own corners,
// and the rest are vertices that were added to follow the ground.
void addTriangles(const dtMeshTile& tile, int index, std::vector<Vec3>& corners) {
  const dtPoly& polygon = tile.polys[index];
  const dtPolyDetail& surface = tile.detailMeshes[index];
  for (std::size_t triangle = 0; triangle < surface.triCount; ++triangle) {
    for (std::size_t at = 0; at < 3; ++at) {
      const std::size_t corner = tile.detailTris[4 * (surface.triBase + triangle) + at];
      const float* v = corner < polygon.vertCount
                           ? &tile.verts[3 * std::size_t{polygon.verts[corner]}]
                           : &tile.detailVerts[3 * (surface.vertBase + corner - polygon.vertCount)];
      corners.push_back({v[0], v[1], v[2]});
    }
  }
}

std::optional<detail::Place> placeOf(const NavMesh& mesh, Vec3 point, std::optional<float> reach) {
  const detail::Baked& baked = detail::Access::bakedOf(mesh);
  const detail::FixedPoint fixed = detail::toFixed(point, detail::Access::originOf(mesh));
  return detail::locate(baked, baked.space.fromFixed(fixed), baked.reachOf(reach));
}

}  // namespace

NavMesh::NavMesh(std::shared_ptr<const detail::Baked> baked)
    : baked_(std::move(baked)), origin_(detail::Access::dataOf(baked_->level).origin) {}

BakeId NavMesh::id() const { return baked_->id; }

const Level& NavMesh::level() const { return baked_->level; }

std::size_t NavMesh::polygonCount() const { return baked_->polygons; }

TriangleMesh NavMesh::triangles() const {
  TriangleMesh surface;
  for (int at = 0; at < baked_->mesh.getMaxTiles(); ++at) {
    const dtMeshTile& tile = *baked_->mesh.getTile(at);
    for (int polygon = 0; tile.header != nullptr && polygon < tile.header->polyCount; ++polygon) {
      addTriangles(tile, polygon, surface.vertices);
    }
  }
  for (Vec3& vertex : surface.vertices) {
    vertex = baked_->space.toWorld(vertex, origin_);
    surface.indices.push_back(static_cast<std::uint32_t>(surface.indices.size()));
  }
  return surface;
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

  const std::optional<detail::Place> from = placeOf(*this, start, reach);
  const std::optional<detail::Place> to = placeOf(*this, goal, reach);
  if (!from || !to) return {};

  const detail::Route route = detail::findRoute(*baked_, *from, *to);
  out.status = route.complete ? PathStatus::Complete : PathStatus::Partial;
  out.gaveUp = route.gaveUp;
  const detail::Corners corners =
      detail::cornersOf(*baked_, from->point, route.end, route.corridor, route.corridor.size() + 2);
  for (const Vec3 corner : corners.points)
    out.points.push_back(baked_->space.toWorld(corner, origin_));
  return {};
}

}  // namespace keel::nav
