// Checks collider descriptions, and turns them into the immutable parts that records share. Each
// function returns null, or false, after refusing through `check`.
#include "kinds/colliders/colliders.hpp"

#include "core/access.hpp"
#include "schema/check_rows.hpp"
#include "schema/same_bits.hpp"
#include "shapes/shared_geometry.hpp"

namespace keel::detail {
namespace {

bool hasOneWayTiles(const Shape& shape) {
  const auto* map = shape.as<TileMap>();
  return map != nullptr && std::ranges::any_of(map->kinds, &TileKind::oneWay);
}

bool checkCollider(const World& world, const ColliderDesc& desc, Checker& check) {
  const Capabilities& can = world.capabilities;
  return checkRows(desc, world.si, check) &&
         checkDeclared(world, can.shapes.contains(desc.shape.type()), "shape",
                       toString(desc.shape.type()), check) &&
         checkDeclared(world, !desc.sensor || can.queries.contains(QueryType::Overlap), "sensor",
                       "set", check) &&
         checkFeatures(world, desc, check);
}

bool checkPrepared(const World& world, const ColliderDesc& desc, const PreparedShape& shape,
                   Checker& check) {
  if (desc.materials.size() > limits::kMaxColliderMaterials) {
    return check.invalid("materials", "holds {}; it must hold at most {}", desc.materials.size(),
                         limits::kMaxColliderMaterials);
  }
  if (!desc.materials.empty() && !isHollow(desc.shape.type())) {
    return check.invalid("materials", "is set; a {} has no pieces to give them to, so use material",
                         toString(desc.shape.type()));
  }
  if (!desc.materials.empty() && shape.highestMaterial >= desc.materials.size()) {
    return check.invalid("materials", "holds {}; the shape refers to materials[{}]",
                         desc.materials.size(), shape.highestMaterial);
  }
  const EnumSet<Feature>& features = world.capabilities.features;
  return checkDeclared(world,
                       desc.shape.type() != ShapeType::Polygon ||
                           !isConcave(shape.solver.geometry) ||
                           features.contains(Feature::ConcavePolygons),
                       "shape", "a concave Polygon", check) &&
         checkDeclared(world,
                       !hasOneWayTiles(desc.shape) || features.contains(Feature::ContactEditing),
                       "shape", "a TileMap with one-way tiles", check);
}

}  // namespace

// Points are compared by address: the game's shape must be the one that it reads back.
bool describes(const ColliderSpec& spec, const ColliderDesc& desc) {
  if (ShapeAccess::shared(spec.desc.shape) != ShapeAccess::shared(desc.shape)) return false;
  return sameButForLabels(spec.desc, desc);
}

bool checkMaterialsExist(const World& world, const State& state, const ColliderDesc& desc,
                         Checker& check) {
  const auto exists = [&](MaterialRef material, Field field) {
    return !material || require(state.materials, idIn(world, material), check, field) != nullptr;
  };
  for (std::size_t at = 0; at < desc.materials.size(); ++at) {
    if (!exists(desc.materials[at], {"materials", at})) return false;
  }
  return exists(desc.material, "material");
}

std::shared_ptr<const ColliderSpec> makeSpec(World& world, const ColliderDesc& desc,
                                             Checker& check) {
  return checkMaterialsExist(world, world.state, desc, check) ? prepareSpec(world, desc, check)
                                                              : nullptr;
}

std::shared_ptr<const ColliderSpec> prepareSpec(World& world, const ColliderDesc& desc,
                                                Checker& check) {
  auto known =
      world.recentSpecs.find([&desc](const ColliderSpec& other) { return describes(other, desc); });
  if (known) return known;

  ColliderSpec spec{.desc = desc};
  spec.desc.userData = 0;
  spec.desc.material = idIn(world, desc.material);  // a description that is read back has ids
  for (MaterialRef& material : spec.desc.materials) material = idIn(world, material);
  const ShapeRules rules = world.shapeRules();
  const std::optional<PreparedShape> shape = prepareShape(desc.shape, desc.scale, rules, check);
  if (!shape || !checkCollider(world, desc, check) || !checkPrepared(world, desc, *shape, check))
    return nullptr;
  spec.hasDecks = desc.oneWay || hasOneWayTiles(desc.shape);
  spec.dependsOnSite = spec.hasDecks || desc.surfaceVelocity != Vec3{} || desc.contactHook ||
                       !desc.materials.empty();
  world.hasHadSeams = world.hasHadSeams || isConcave(shape->solver.geometry);
  spec.shape = *shape;
  spec.offset = toSolverPose(desc.offset, world.dimension, world.si);
  spec.offset.rotation = flatRotation(spec.offset.rotation * shape->turn, world.dimension);
  spec.reach = length(spec.offset * shape->bounds.center()) + length(shape->bounds.halfExtents());
  return world.recentSpecs.add(std::move(spec));
}

bool checkFits(const World& world, const ColliderSpec& spec, BodyType type, Checker& check) {
  const ShapeType shape = spec.desc.shape.type();
  if (shape == ShapeType::TileMap && type != BodyType::Static)
    return check.invalid("shape", "is a TileMap; it must be on a static body");
  if (type != BodyType::Dynamic) return true;
  if (isHollow(shape)) {
    const char* remedy = shape == ShapeType::TriangleMesh
                             ? ". Use a ConvexHull, or the ConvexParts that `keel cook` or "
                               "keel::decompose makes of it"
                         : shape == ShapeType::Chain ? ". Use a Polygon, which may be concave"
                                                     : "";
    return check.invalid("shape",
                         "is a {}, which has no interior; it cannot be on a dynamic body{}",
                         toString(shape), remedy);
  }
  return world.capabilities.dynamicShapes.contains(shape) ||
         check.refuse(ErrorCode::Unsupported, "shape",
                      "is {}, which the {} adapter does not support on a dynamic body",
                      toString(shape), world.adapter->name());
}

}  // namespace keel::detail
