// Gathers a level from a world, and compares it with that world later.
#include "keel/nav/level.hpp"

#include <algorithm>
#include <cmath>

#include "checks.hpp"
#include "keel/level_stamp.hpp"
#include "keel/limits.hpp"
#include "keel/triangulate.hpp"
#include "keel/world.hpp"
#include "level_data.hpp"

namespace keel::nav {
namespace detail {
namespace {

// A character's size in the world's units.
struct Size {
  float radius{}, height{};
};

std::optional<Size> sizeOfShape(const Shape& shape, Units units, Checks& check) {
  if (isHollow(shape.type())) {
    check.invalid(
        fmt::format("character.shape is a {}; it must be convex", toString(shape.type())));
    return std::nullopt;
  }
  const Result<TriangleMesh> mesh = triangulate(shape, {.units = units});
  if (!mesh) {
    check.invalid("character.shape is refused by " + mesh.error().message);
    return std::nullopt;
  }
  const auto [lowest, highest] = std::ranges::minmax(mesh->vertices, {}, &Vec3::y);
  Size size{.height = highest.y - lowest.y};
  for (const Vec3 vertex : mesh->vertices) {
    size.radius = std::max(size.radius, std::hypot(vertex.x, vertex.z));
  }
  return size;
}

// Returns the character's size, including its skin.
std::optional<Size> sizeOf(const CharacterDesc& who, const PhysicsWorld& world, Checks& check) {
  const float most = world.fromSiLength(limits::kMaxSize);
  std::optional<Size> size = Size{who.radius.value_or(world.fromSiLength(0.3F)),
                                  who.height.value_or(world.fromSiLength(1.8F))};
  if (who.shape) size = sizeOfShape(*who.shape, world.options().units, check);
  const float least = world.fromSiLength(1e-3F);
  if (!size || !check.number("character.radius", size->radius, least, most) ||
      !check.number("character.height", size->height, who.shape ? least : 2 * size->radius, most) ||
      !check.number("character.skinWidth", who.skinWidth, 0, most)) {
    return std::nullopt;
  }
  const float skin = who.skinWidth.value_or(world.fromSiLength(0.01F));
  return Size{size->radius + skin, size->height + skin};
}

// Recast knows a slope only as a step from each cell to the next. So the cell is kept small enough
// for the steepest slope to be a step that the character can take, as far as that is affordable.
bool measureWalker(const BakeDesc& desc, const PhysicsWorld& world, LevelData& level,
                   Checks& check) {
  const CharacterDesc& who = desc.character;
  const std::optional<Size> size = sizeOf(who, world, check);
  if (!size || !check.number("character.slopeLimit", who.slopeLimit, 0, kPi / 2) ||
      !check.number("character.stepHeight", who.stepHeight, 0)) {
    return false;
  }

  // Recast counts clearance and the distance to a wall in 8 bits.
  const float finest = std::max(size->height / 60, size->radius / 32);
  if (!check.number("cellSize", desc.cellSize, finest, std::max(finest, 4 * size->radius))) {
    return false;
  }
  const float step = std::min(who.stepHeight.value_or(world.fromSiLength(0.3F)), size->height);
  const float gradient = std::clamp(std::abs(std::tan(who.slopeLimit)), 1e-3F, 1e3F);
  const float cells =
      std::clamp(std::ceil(size->radius * gradient / (step + finest / 100)), 2.0F, 4.0F);
  level.cellSize = desc.cellSize.value_or(std::max(finest, size->radius / cells));

  // The voxel height is chosen so that the character's step height is a whole number of voxels.
  const float scale = kCell / level.cellSize;
  const float rise = std::min(kCell * gradient, std::max(kCell, size->radius * scale));
  const float climb = std::max({step * scale, rise, kCell / 4});
  level.walker = {.radius = size->radius * scale,
                  .height = size->height * scale,
                  .climb = climb,
                  .voxel = climb / std::floor(climb / (kCell / 4)),
                  .minGroundNormalUp = std::max(1e-3F, std::cos(who.slopeLimit) - 1e-4F)};
  return true;
}

bool checkRegion(const Aabb& region, Checks& check) {
  return check.point("region.low", region.low) &&
         check.number("region.high.x", region.high.x, region.low.x) &&
         check.number("region.high.y", region.high.y, region.low.y) &&
         check.number("region.high.z", region.high.z, region.low.z);
}

Pose unit(const Pose& pose) { return {pose.position, normalized(pose.rotation)}; }

std::vector<Piece> piecesOf(const PhysicsWorld& world, Filter filter) {
  std::vector<Piece> pieces;
  for (const BodyId id : world.bodies()) {
    const RigidBodyView body = world.body(id);
    if (body.type() != BodyType::Static || !body.enabled()) continue;
    const Pose pose = unit(body.pose());
    for (const ColliderId collider : body.colliders()) {
      const ColliderDesc desc = world.collider(collider).desc();
      const bool meets =
          (desc.filter.groups & filter.mask) != 0 && (desc.filter.mask & filter.groups) != 0;
      if (!meets || desc.sensor) continue;
      pieces.push_back({desc.shape, pose * unit(desc.offset), desc.scale});
    }
  }
  return pieces;
}

// A shift of the origin rounds positions, so they are compared to a hundredth of a cell.
bool differs(const LevelData& level, const PhysicsWorld& world) {
  const FixedPoint origin = world.origin();
  const auto same = [&](const Piece& then, const Piece& now) {
    const FixedPoint a = toFixed(then.pose.position, level.origin);
    const FixedPoint b = toFixed(now.pose.position, origin);
    const double rounding = 2.5e-7 * (length(then.pose.position) + length(now.pose.position));
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) <= level.cellSize / 100 + rounding &&
           then.pose.rotation == now.pose.rotation && then.scale == now.scale &&
           then.shape == now.shape;
  };
  return !std::ranges::equal(level.pieces, piecesOf(world, level.filter), same);
}

}  // namespace
}  // namespace detail

Result<Level> Level::gather(const PhysicsWorld& world, const BakeDesc& desc) {
  if (world.disposed()) return Error{ErrorCode::InvalidState, "gather: the world is disposed"};
  if (world.options().dimension != Dimension::Three) {
    return Error{ErrorCode::Unsupported, "gather: the world is 2D; navigation needs a 3D one"};
  }
  detail::Checks check("gather");
  auto level = std::make_shared<detail::LevelData>();
  if (!detail::measureWalker(desc, world, *level, check) ||
      (desc.region && !detail::checkRegion(*desc.region, check))) {
    return check.error();
  }
  level->pieces = detail::piecesOf(world, desc.character.filter);
  level->origin = world.origin();
  level->units = world.options().units;
  level->filter = desc.character.filter;
  level->region = desc.region;
  level->stamp = levelStamp(world);
  return Level(std::move(level));
}

std::size_t Level::colliderCount() const { return data_->pieces.size(); }

float Level::cellSize() const { return data_->cellSize; }

bool Level::changed(const PhysicsWorld& world) const {
  const std::uint64_t stamp = levelStamp(world);
  if (stamp == data_->stamp) return false;
  std::uint64_t lastComparison = data_->lastComparison;
  if (lastComparison / 2 != stamp) {
    lastComparison = 2 * stamp + (detail::differs(*data_, world) ? 1 : 0);
    data_->lastComparison = lastComparison;
  }
  return lastComparison % 2 == 1;
}

}  // namespace keel::nav
