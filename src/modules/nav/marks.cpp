// Adding, switching and removing a mesh's marks.
#include <algorithm>
#include <string>
#include <utility>

#include "baked.hpp"
#include "checks.hpp"
#include "keel/limits.hpp"
#include "keel/triangulate.hpp"

namespace keel::nav {
namespace detail {
namespace {

// Checks one mark, and converts it. `prefix` begins the name of each field in an error.
class MarkReader {
 public:
  MarkReader(const NavMesh& mesh, std::string prefix, Checks& check)
      : settings_(Access::dataOf(mesh.level()).settings),
        space_(Access::bakedOf(mesh).space),
        origin_(Access::originOf(mesh)),
        prefix_(std::move(prefix)),
        check_(check) {}

  std::optional<MarkData> operator()(const Obstacle& obstacle) const {
    return withShape({.kind = MarkKind::Obstacle, .enabled = obstacle.enabled}, obstacle.shape,
                     obstacle.pose);
  }

  std::optional<MarkData> operator()(const Area& area) const {
    if (!checkCost(area.cost)) return std::nullopt;
    return withShape({.kind = MarkKind::Area, .enabled = area.enabled, .cost = area.cost},
                     area.shape, area.pose);
  }

  std::optional<MarkData> operator()(const Link& link) const {
    if (!checkPlace("start", link.start) || !checkPlace("end", link.end) || !checkCost(link.cost)) {
      return std::nullopt;
    }
    const float span = norm(planOf(space_.upright.apply(link.end - link.start)));
    if (const float most = settings_.cellSize * kMaxLinkCells; span > most) {
      check_.invalid(
          fmt::format("{}end is {:g} from start, as seen from above; it must be at most {:g}",
                      prefix_, span, most));
      return std::nullopt;
    }
    return MarkData{.kind = MarkKind::Link,
                    .enabled = link.enabled,
                    .position = toFixed(link.start, origin_),
                    .cost = link.cost,
                    .end = toFixed(link.end, origin_),
                    .twoWay = link.twoWay,
                    .userData = link.userData};
  }

 private:
  bool checkCost(float cost) const { return check_.number(prefix_ + "cost", cost, 1, kMaxCost); }

  bool checkPlace(const std::string& field, Vec3 point) const {
    const float most = limits::kMaxDistance / settings_.units.metersPerLength;
    return check_.point(prefix_ + field, point) &&
           check_.number(prefix_ + field + ".x", point.x, -most, most) &&
           check_.number(prefix_ + field + ".y", point.y, -most, most) &&
           check_.number(prefix_ + field + ".z", point.z, -most, most);
  }

  bool checkRotation(Quat q) const {
    const float square = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    return std::isnormal(square) ||
           check_.invalid(
               fmt::format("{}pose.rotation is ({}, {}, {}, {}); it must be finite and not zero",
                           prefix_, q.x, q.y, q.z, q.w));
  }

  std::optional<MarkData> withShape(MarkData mark, const Shape& shape, const Pose& pose) const {
    if (!checkPlace("pose.position", pose.position) || !checkRotation(pose.rotation))
      return std::nullopt;
    if (isHollow(shape.type())) {
      check_.invalid(
          fmt::format("{}shape is a {}; it must be convex", prefix_, toString(shape.type())));
      return std::nullopt;
    }
    const Result<TriangleMesh> mesh =
        triangulate(shape, {.tolerance = settings_.cellSize / 8, .units = settings_.units});
    if (!mesh) {
      check_.invalid(fmt::format("{}shape is refused by {}", prefix_, mesh.error().message));
      return std::nullopt;
    }

    // Rounding makes the top and bottom corners of an upright shape one, and so spares a side.
    constexpr float kGrain = kCell / 64;
    const Quat rotation = normalized(pose.rotation);
    Bounds extent;
    for (const Vec3 vertex : mesh->vertices) {
      const Vec3 point = space_.vector(rotation * vertex);
      extent = merged(extent, point);
      const Vec2 corner{std::round(point.x / kGrain), std::round(point.z / kGrain)};
      mark.outline.push_back(corner * kGrain);
    }
    mark.outline = hullOf(std::move(mark.outline));
    if (mark.outline.size() < 3) mark.outline = thickened(mark.outline, kGrain);
    mark.position = toFixed(pose.position, origin_);
    mark.low = extent.low.y;
    mark.high = extent.high.y;
    return mark;
  }

  // Gives some area to the outline of a shape that is too thin to have any.
  static std::vector<Vec2> thickened(const std::vector<Vec2>& outline, float by) {
    std::vector<Vec2> points;
    for (const Vec2 point : outline) {
      points.insert(points.end(), {point, point + Vec2{by, 0}, point + Vec2{0, by}});
    }
    return hullOf(std::move(points));
  }

  const Settings& settings_;
  const MeshSpace& space_;
  const FixedPoint& origin_;
  std::string prefix_;
  Checks& check_;
};

// Has the tiles that a mark cuts carved again.
void touch(Parts& parts, const MarkData& mark) {
  parts.invalidate(tilesCutBy(mark, parts.space, parts.walker));
}

std::optional<MarkId> addTo(Parts& parts, const Mark& mark, const MarkReader& reader) {
  std::optional<MarkData> data = std::visit(reader, mark);
  if (!data) return std::nullopt;
  data->id = MarkId::fromBits(++parts.lastMark);
  touch(parts, *data);
  return parts.marks.emplace_back(std::make_shared<const MarkData>(std::move(*data)))->id;
}

std::optional<std::size_t> indexOf(const Parts& parts, MarkId id, Checks& check) {
  const auto found = std::ranges::lower_bound(parts.marks, id, {}, &MarkData::id);
  if (found != parts.marks.end() && (*found)->id == id) return found - parts.marks.begin();
  check.fail(ErrorCode::StaleHandle, fmt::format("mark {} is not one of this mesh's", id.bits()));
  return std::nullopt;
}

bool commit(Parts parts, const FixedPoint& origin, std::shared_ptr<const Baked>& baked,
            Checks& check) {
  const auto assembled = assemble(std::move(parts), origin);
  if (assembled) baked = *assembled;
  return check.step(assembled);
}

}  // namespace
}  // namespace detail

Result<MarkId> NavMesh::add(const Mark& mark) {
  detail::Checks check("add");
  detail::Parts parts = baked_->parts();
  const std::optional<MarkId> id = detail::addTo(parts, mark, detail::MarkReader(*this, "", check));
  if (!id || !detail::commit(std::move(parts), origin_, baked_, check)) return check.error();
  return *id;
}

Result<std::vector<MarkId>> NavMesh::addAll(std::span<const Mark> marks) {
  detail::Checks check("addAll");
  detail::Parts parts = baked_->parts();
  std::vector<MarkId> ids;
  for (const Mark& mark : marks) {
    const detail::MarkReader reader(*this, fmt::format("marks[{}].", ids.size()), check);
    const std::optional<MarkId> id = detail::addTo(parts, mark, reader);
    if (!id) return check.error();
    ids.push_back(*id);
  }
  if (!ids.empty() && !detail::commit(std::move(parts), origin_, baked_, check))
    return check.error();
  return ids;
}

Result<> NavMesh::setEnabled(MarkId mark, bool enabled) {
  detail::Checks check("setEnabled");
  const std::optional<std::size_t> index = detail::indexOf(*baked_, mark, check);
  if (!index) return check.error();
  if (baked_->marks[*index]->enabled == enabled) return {};

  detail::Parts parts = baked_->parts();
  auto switched = std::make_shared<detail::MarkData>(*parts.marks[*index]);
  switched->enabled = enabled;
  detail::touch(parts, *switched);
  parts.marks[*index] = std::move(switched);
  return detail::commit(std::move(parts), origin_, baked_, check) ? Result<>() : check.error();
}

Result<> NavMesh::remove(MarkId mark) {
  detail::Checks check("remove");
  const std::optional<std::size_t> index = detail::indexOf(*baked_, mark, check);
  if (!index) return check.error();

  detail::Parts parts = baked_->parts();
  detail::touch(parts, *parts.marks[*index]);
  parts.marks.erase(parts.marks.begin() + static_cast<std::ptrdiff_t>(*index));
  return detail::commit(std::move(parts), origin_, baked_, check) ? Result<>() : check.error();
}

}  // namespace keel::nav
