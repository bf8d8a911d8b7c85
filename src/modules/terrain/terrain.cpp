// The public terrain functions: their checks, and the collider edits that implement them.
#include "keel/terrain.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "keel/detail/binding.hpp"
#include "keel/world.hpp"
#include "modules/terrain/grid.hpp"
#include "modules/terrain/profile.hpp"
#include "support/checker.hpp"

namespace keel {
namespace {

using detail::Checker;
using detail::Grid;

// Beyond this many columns, single precision no longer places a column to a small part of a cell.
constexpr std::uint32_t kMaxProfileColumns = 100'000;

Checker checkerFor(const char* call, const PhysicsWorld& world) {
  return Checker(call, world.options().dimension.value_or(Dimension::Three));
}

std::optional<Grid> requireTerrain(const PhysicsWorld& world, BodyRef id, Checker& check) {
  const RigidBodyView body = world.body(id);
  if (!body.valid()) {
    check.refuse(ErrorCode::StaleHandle, "terrain", "is {}; it must be a body of this world",
                 id ? "a body that was removed, or another world's" : "null");
    return std::nullopt;
  }
  check.about(body.name());
  std::optional<Grid> grid;
  if (body.type() == BodyType::Static && !body.colliders().empty()) {
    grid = Grid::of(world.collider(body.colliders().front()).desc());
  }
  if (!grid) {
    check.refuse(ErrorCode::InvalidState, "terrain", "is not one; it must be a static body {}",
                 check.planar() ? "from addTerrain" : "whose first collider is a HeightField");
  }
  return grid;
}

bool checkHeights(std::span<const float> heights, float toSi, Checker& check) {
  for (std::size_t at = 0; at < heights.size(); ++at) {
    if (heights[at] != kHole &&
        !check.number({"heights", at}, heights[at], detail::within(limits::kMaxSize), toSi)) {
      return false;
    }
  }
  return true;
}

bool checkCellMaterials(std::span<const std::uint8_t> materials, std::size_t cells,
                        Checker& check) {
  return materials.empty() || materials.size() == cells ||
         check.invalid("materials", "holds {}; it must be empty, or hold {}, one for each cell",
                       materials.size(), cells);
}

// The world checks a 3D height field itself. A 2D one reaches the world as polylines, so it is
// checked here.
bool checkProfile(const PhysicsWorld& world, const HeightField& field, Checker& check) {
  const Checker::Scope scope(check, "heightField");
  if (field.rows != 1) return check.invalid("rows", "is {}; it must be 1 in 2D", field.rows);
  if (field.columns < 2 || field.columns > kMaxProfileColumns) {
    return check.invalid("columns", "is {}; it must be from 2 to {}", field.columns,
                         kMaxProfileColumns);
  }
  if (field.heights.size() != field.columns) {
    return check.invalid("heights", "holds {}; it must hold {}, one for each column",
                         field.heights.size(), field.columns);
  }

  if (!checkCellMaterials(field.materials, field.columns - 1, check)) return false;

  // The factor leaves a margin for the rounding of the far end's points.
  const float minSpan =
      1.02F * world.capabilities().limits.smallestFeature * static_cast<float>(field.columns - 1);
  const float toSi = world.toSiLength(1);
  return check.number("scale.x", field.scale.x, {minSpan, limits::kMaxSize / 2, true}, toSi) &&
         check.number("scale.y", field.scale.y, detail::positive(limits::kMaxFactor)) &&
         checkHeights(field.heights, field.scale.y * toSi, check);
}

bool checkHulls(std::span<const ColliderDesc> hulls, Checker& check) {
  for (std::size_t at = 0; at < hulls.size(); ++at) {
    const ShapeType type = hulls[at].shape.type();
    if (!isHollow(type)) continue;
    return check.invalid({"hulls", at}, ".shape is a {}, which is hollow; it must be solid",
                         toString(type));
  }
  return true;
}

bool checkIndex(const char* name, std::uint32_t index, std::uint32_t count, Checker& check) {
  return index < count ||
         check.invalid(name, "is {}; it must be below {}, the terrain's {}s", index, count, name);
}

bool checkRegion(const PhysicsWorld& world, const Grid& grid, const TerrainRegion& region,
                 Checker& check) {
  const Checker::Scope scope(check, "region");
  const auto fits = [&check](const char* name, std::uint32_t count, std::uint32_t room) {
    return (count >= 1 && count <= room) ||
           check.invalid(name, "is {}; it must be from 1 to {}, to stay on the terrain", count,
                         room);
  };
  const std::uint64_t samples = std::uint64_t{region.columns} * region.rows;
  const auto* field = grid.collider().shape.as<HeightField>();
  const float scale = std::abs(grid.collider().scale.y) * (field != nullptr ? field->scale.y : 1);
  return checkIndex("column", region.column, grid.columns(), check) &&
         checkIndex("row", region.row, grid.rows(), check) &&
         fits("columns", region.columns, grid.columns() - region.column) &&
         fits("rows", region.rows, grid.rows() - region.row) &&
         (region.heights.size() == samples || region.heights.size() == 1 ||
          check.invalid("heights", "holds {}; it must hold {}, for {} columns by {} rows, or 1",
                        region.heights.size(), samples, region.columns, region.rows)) &&
         checkHeights(region.heights, world.toSiLength(scale), check);
}

void paste(const TerrainRegion& region, HeightField& field) {
  for (std::size_t row = 0; row < region.rows; ++row) {
    float* target = &field.heights[(region.row + row) * field.columns + region.column];
    if (region.heights.size() == 1) {
      std::fill_n(target, region.columns, region.heights.front());
    } else {
      std::copy_n(&region.heights[row * region.columns], region.columns, target);
    }
  }
}

Result<> writeField(PhysicsWorld& world, RigidBody terrain, HeightField field) {
  if (field.rows == 1) return detail::writeProfile(world, terrain, field);
  return world.collider(terrain.colliders().front()).setShape(std::move(field));
}

}  // namespace

Result<RigidBody> addTerrain(PhysicsWorld& world, const TerrainDesc& desc) {
  Checker check = checkerFor("addTerrain", world);
  check.about(desc.name);
  if ((check.planar() && !checkProfile(world, desc.heightField, check)) ||
      !checkHulls(desc.hulls, check)) {
    return detail::reportError(world, check.error());
  }

  ColliderDesc ground{.material = desc.material,
                      .friction = desc.friction,
                      .restitution = desc.restitution,
                      .filter = desc.filter,
                      .materials = desc.materials};
  BodyDesc body{.name = desc.name,
                .position = desc.position,
                .rotation = desc.rotation,
                .userData = desc.userData};
  if (check.planar()) {
    body.colliders = detail::profileColliders(desc.heightField, ground);
  } else {
    ground.shape = desc.heightField;
    body.colliders = {ground};
  }
  body.colliders.insert(body.colliders.begin() + 1, desc.hulls.begin(), desc.hulls.end());
  return world.addBody(body);
}

Result<HeightField> terrainHeightField(const PhysicsWorld& world, BodyRef terrain) {
  Checker check = checkerFor("terrainHeightField", world);
  const std::optional<Grid> grid = requireTerrain(world, terrain, check);
  if (!grid) return detail::reportError(world, check.error());
  return grid->field();
}

Result<float> terrainSample(const PhysicsWorld& world, BodyRef terrain, std::uint32_t column,
                            std::uint32_t row) {
  Checker check = checkerFor("terrainSample", world);
  const std::optional<Grid> grid = requireTerrain(world, terrain, check);
  if (!grid || !checkIndex("column", column, grid->columns(), check) ||
      !checkIndex("row", row, grid->rows(), check)) {
    return detail::reportError(world, check.error());
  }
  return grid->sample(column, row);
}

Result<std::optional<TerrainSurface>> terrainSurface(const PhysicsWorld& world, BodyRef terrain,
                                                     Vec3 point) {
  Checker check = checkerFor("terrainSurface", world);
  const std::optional<Grid> grid = requireTerrain(world, terrain, check);
  if (!grid || !check.linear("point", point, limits::kMaxCoordinate, world.toSiLength(1))) {
    return detail::reportError(world, check.error());
  }
  return grid->surfaceAt(world.body(terrain).pose(), point);
}

Result<> editTerrain(PhysicsWorld& world, BodyRef terrain, const TerrainRegion& region) {
  Checker check = checkerFor("editTerrain", world);
  const std::optional<Grid> grid = requireTerrain(world, terrain, check);
  if (!grid || !checkRegion(world, *grid, region, check))
    return detail::reportError(world, check.error());

  HeightField field = grid->field();
  paste(region, field);
  return writeField(world, world.body(terrain), std::move(field));
}

Result<> paintTerrain(PhysicsWorld& world, BodyRef terrain,
                      std::span<const std::uint8_t> materials) {
  Checker check = checkerFor("paintTerrain", world);
  const std::optional<Grid> grid = requireTerrain(world, terrain, check);
  if (!grid ||
      !checkCellMaterials(materials,
                          std::size_t{grid->columns() - 1} * std::max(grid->rows() - 1, 1U), check))
    return detail::reportError(world, check.error());

  HeightField field = grid->field();
  field.materials.assign(materials.begin(), materials.end());
  return writeField(world, world.body(terrain), std::move(field));
}

// The new hulls are added first. Adding fails whenever removing would, even with nothing to add.
Result<std::vector<ColliderId>> setTerrainHulls(PhysicsWorld& world, BodyRef terrain,
                                                std::span<const ColliderDesc> hulls) {
  Checker check = checkerFor("setTerrainHulls", world);
  if (!requireTerrain(world, terrain, check) || !checkHulls(hulls, check))
    return detail::reportError(world, check.error());

  std::vector<ColliderId> old;
  for (const ColliderId id : world.body(terrain).colliders()) {
    if (!isHollow(world.collider(id).desc().shape.type())) old.push_back(id);
  }
  Result<std::vector<ColliderId>> added = world.addColliders(terrain, hulls);
  if (added) world.removeColliders(old);
  return added;
}

}  // namespace keel
