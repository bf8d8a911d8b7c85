// Gathers a level from a world, and compares it with that world later.
#include "keel/nav/level.hpp"

#include <algorithm>
#include <cmath>

#include "bytes.hpp"
#include "checks.hpp"
#include "keel/level_stamp.hpp"
#include "keel/limits.hpp"
#include "keel/portable_math.hpp"
#include "keel/triangulate.hpp"
#include "keel/world.hpp"
#include "level_data.hpp"
#include "math/unit_pose.hpp"

namespace keel::nav {
namespace detail {
namespace {

// A character's size in the world's units.
struct Size {
  float radius{}, height{};
};

std::optional<Size> sizeOfShape(const Shape& shape, const WorldOptions& world, Checks& check) {
  if (isHollow(shape.type())) {
    check.invalid(
        fmt::format("character.shape is a {}; it must be convex", toString(shape.type())));
    return std::nullopt;
  }
  Result<TriangleMesh> mesh = triangulate(shape, {.units = world.units});
  if (!mesh) {
    check.invalid("character.shape is refused by " + mesh.error().message);
    return std::nullopt;
  }

  // A shape with an axis is stood along up. Any other is already as it will be in the world.
  if (!shape.as<Capsule>() && !shape.as<Cylinder>() && !shape.as<Cone>()) {
    const Upright upright(*world.up);
    for (Vec3& vertex : mesh->vertices) vertex = upright.apply(vertex);
  }
  const auto [lowest, highest] = std::ranges::minmax(mesh->vertices, {}, &Vec3::y);
  Size size{.height = highest.y - lowest.y};
  for (const Vec3 vertex : mesh->vertices) {
    size.radius = std::max(size.radius, length(Vec3{vertex.x, 0, vertex.z}));
  }
  return size;
}

// Returns the character's size, including its skin.
std::optional<Size> sizeOf(const CharacterDesc& who, const PhysicsWorld& world, Checks& check) {
  const float most = world.fromSiLength(limits::kMaxSize);
  std::optional<Size> size = Size{who.radius.value_or(world.fromSiLength(0.3F)),
                                  who.height.value_or(world.fromSiLength(1.8F))};
  if (who.shape) size = sizeOfShape(*who.shape, world.options(), check);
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
bool measureWalker(const BakeDesc& desc, const PhysicsWorld& world, Settings& settings,
                   Checks& check) {
  const CharacterDesc& who = desc.character;
  const std::optional<Size> size = sizeOf(who, world, check);
  if (!size || !check.number("character.slopeLimit", who.slopeLimit, 0, kPi / 2) ||
      !check.number("character.stepHeight", who.stepHeight, 0)) {
    return false;
  }

  // A tile's border, and the search for walls round each cell, grow with the radius in cells.
  const float finest = std::max(size->height / 60, size->radius / 32);
  if (!check.number("cellSize", desc.cellSize, finest, std::max(finest, 4 * size->radius))) {
    return false;
  }
  const float step = std::min(who.stepHeight.value_or(world.fromSiLength(0.3F)), size->height);
  const float gradient = std::clamp(std::abs(portable::tan(who.slopeLimit)), 1e-3F, 1e3F);
  const float cells =
      std::clamp(std::ceil(size->radius * gradient / (step + finest / 100)), 2.0F, 4.0F);
  settings.cellSize = desc.cellSize.value_or(std::max(finest, size->radius / cells));

  // The voxel height is chosen so that the character's step height is a whole number of voxels.
  const float scale = kCell / settings.cellSize;
  const float rise = std::min(kCell * gradient, std::max(kCell, size->radius * scale));
  const float climb = std::max({step * scale, rise, kCell / 4});
  settings.walker = {.radius = size->radius * scale,
                     .height = size->height * scale,
                     .climb = climb,
                     .step = step * scale,
                     .voxel = climb / std::floor(climb / (kCell / 4)),
                     .minGroundNormalUp = std::max(1e-3F, portable::cos(who.slopeLimit) - 1e-4F)};
  return true;
}

bool checkRegion(const Aabb& region, Checks& check) {
  return check.point("region.low", region.low) &&
         check.number("region.high.x", region.high.x, region.low.x) &&
         check.number("region.high.y", region.high.y, region.low.y) &&
         check.number("region.high.z", region.high.z, region.low.z);
}

std::vector<Piece> piecesOf(const PhysicsWorld& world, Filter filter) {
  std::vector<Piece> pieces;
  for (const BodyId id : world.bodies()) {
    const RigidBodyView body = world.body(id);
    if (body.type() != BodyType::Static || !body.enabled()) continue;
    const Pose pose = keel::detail::unitPose(body.pose());
    for (const ColliderId collider : body.colliders()) {
      const ColliderDesc desc = world.collider(collider).desc();
      const bool meets =
          (desc.filter.groups & filter.mask) != 0 && (desc.filter.mask & filter.groups) != 0;
      if (!meets || desc.sensor) continue;
      pieces.push_back({.id = collider,
                        .shape = desc.shape,
                        .pose = pose * keel::detail::unitPose(desc.offset),
                        .origin = world.origin(),
                        .scale = desc.scale});
    }
  }
  return pieces;
}

bool differs(const LevelData& level, const PhysicsWorld& world) {
  const auto same = [&level](const Piece& then, const Piece& now) {
    return isSamePiece(then, now, level.settings.cellSize);
  };
  return world.options().up != level.settings.up ||
         !std::ranges::equal(level.pieces, piecesOf(world, level.settings.filter), same);
}

Level levelOf(const PhysicsWorld& world, const Settings& settings) {
  auto level = std::make_shared<LevelData>();
  level->settings = settings;
  level->pieces = piecesOf(world, settings.filter);
  level->origin = world.origin();
  level->stamp = levelStamp(world);
  return Access::levelOf(std::move(level));
}

}  // namespace

// A shift of the origin rounds positions, so they are compared to a hundredth of a cell.
bool isSamePiece(const Piece& then, const Piece& now, float cellSize) {
  const FixedPoint a = toFixed(then.pose.position, then.origin);
  const FixedPoint b = toFixed(now.pose.position, now.origin);
  const double rounding = 2.5e-7 * (length(then.pose.position) + length(now.pose.position));
  const auto apart = [&](std::size_t axis) { return static_cast<float>(a[axis] - b[axis]); };
  return length(Vec3{apart(0), apart(1), apart(2)}) <= cellSize / 100 + rounding &&
         then.pose.rotation == now.pose.rotation && then.scale == now.scale &&
         (then.shape.type() == ShapeType::Empty ? then.digest == digestOf(now.shape)
                                                : then.shape == now.shape);
}

}  // namespace detail

Result<Level> Level::gather(const PhysicsWorld& world, const BakeDesc& desc) {
  detail::Checks check("gather");
  if (!check.world(world)) return check.error();
  detail::Settings settings{
      .up = *world.options().up, .units = world.options().units, .filter = desc.character.filter};
  if (!detail::measureWalker(desc, world, settings, check) ||
      (desc.region && !detail::checkRegion(*desc.region, check))) {
    return check.error();
  }
  if (desc.region) {
    settings.region = {detail::toFixed(desc.region->low, world.origin()),
                       detail::toFixed(desc.region->high, world.origin())};
  }
  return detail::levelOf(world, settings);
}

Result<Level> Level::regather(const PhysicsWorld& world) const {
  detail::Checks check("regather");
  if (!check.world(world, data_->settings)) return check.error();
  return detail::levelOf(world, data_->settings);
}

std::size_t Level::colliderCount() const { return data_->pieces.size(); }

float Level::cellSize() const { return data_->settings.cellSize; }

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
