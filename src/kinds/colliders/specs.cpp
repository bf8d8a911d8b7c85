// Checks collider descriptions, and turns them into the immutable parts that records share. Each
// function returns null, or false, after refusing through `check`.
#include "kinds/colliders/colliders.hpp"

#include "core/access.hpp"
#include "schema/check_rows.hpp"
#include "schema/same_bits.hpp"
#include "shapes/shared_geometry.hpp"

namespace keel::detail {
namespace {

bool checkCollider(const World& world, const ColliderDesc& desc, Checker& check) {
  const Capabilities& can = world.capabilities;
  return checkRows(desc, world.si, check) &&
         checkDeclared(world, can.shapes.contains(desc.shape.type()), "shape",
                       toString(desc.shape.type()), check) &&
         checkDeclared(world, !desc.sensor || can.queries.contains(QueryType::Overlap), "sensor",
                       "set", check) &&
         checkFeatures(world, desc, check);
}

}  // namespace

// Points are compared by address: the game's shape must be the one that it reads back.
bool describes(const ColliderSpec& spec, const ColliderDesc& desc) {
  if (ShapeAccess::shared(spec.desc.shape) != ShapeAccess::shared(desc.shape)) return false;
  return sameButForLabels(spec.desc, desc);
}

std::shared_ptr<const ColliderSpec> makeSpec(World& world, const ColliderDesc& desc,
                                             Checker& check) {
  if (desc.material &&
      require(world.state.materials, idIn(world, desc.material), check, "material") == nullptr) {
    return nullptr;
  }
  return prepareSpec(world, desc, check);
}

std::shared_ptr<const ColliderSpec> prepareSpec(World& world, const ColliderDesc& desc,
                                                Checker& check) {
  auto known =
      world.recentSpecs.find([&desc](const ColliderSpec& other) { return describes(other, desc); });
  if (known) return known;

  ColliderSpec spec{.desc = desc};
  spec.desc.userData = 0;
  spec.desc.material = idIn(world, desc.material);  // a description that is read back has ids
  const ShapeRules rules = world.shapeRules();
  const std::optional<PreparedShape> shape = prepareShape(desc.shape, desc.scale, rules, check);
  if (!shape || !checkCollider(world, desc, check)) return nullptr;
  spec.shape = *shape;
  spec.offset = toSolverPose(desc.offset, world.dimension, world.si);
  spec.offset.rotation = flatRotation(spec.offset.rotation * shape->turn, world.dimension);
  spec.reach = length(spec.offset * shape->bounds.center()) + length(shape->bounds.halfExtents());
  return world.recentSpecs.add(std::move(spec));
}

bool checkFits(const World& world, const ColliderSpec& spec, BodyType type, Checker& check) {
  if (type != BodyType::Dynamic) return true;
  const ShapeType shape = spec.desc.shape.type();
  if (isHollow(shape)) {
    return check.invalid("shape", "is a {}, which has no interior; it cannot be on a dynamic body",
                         toString(shape));
  }
  return world.capabilities.dynamicShapes.contains(shape) ||
         check.refuse(ErrorCode::Unsupported, "shape",
                      "is {}, which the {} adapter does not support on a dynamic body",
                      toString(shape), world.adapter->name());
}

}  // namespace keel::detail
