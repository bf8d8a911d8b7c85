// Checks a character's description, and works out its collider and its values in SI units.
#include <algorithm>
#include <cmath>

#include "core/access.hpp"
#include "kinds/characters/characters.hpp"

namespace keel::detail {
namespace {

// Lets a slope that is exactly at the limit count as ground, however its normal was rounded.
constexpr float kSlopeTolerance = 1e-4F;

bool checkValues(const World& world, const CharacterDesc& desc, Checker& check) {
  const Range size{world.capabilities.limits.smallestFeature / 2, limits::kMaxSize};
  return check.number("radius", desc.radius, size, world.si.length) &&
         check.number("height", desc.height, size, world.si.length) &&
         checkRows(desc, world.si, check);
}

std::optional<Shape> shapeOf(const World& world, const CharacterDesc& desc, Checker& check) {
  if (!desc.shape) {
    const float radius = desc.radius.value_or(kCharacterRadius / world.si.length);
    const float height = desc.height.value_or(kCharacterHeight / world.si.length);
    if (height >= 2 * radius) return Capsule{radius, height / 2 - radius};
    check.invalid("height", "is {:g}; it must be at least twice the radius, which is {:g}", height,
                  radius);
  } else if (desc.radius || desc.height) {
    check.invalid(desc.radius ? "radius" : "height", "is set; it must be omitted if shape is set");
  } else if (isHollow(desc.shape->type())) {
    check.invalid("shape", "is a {}, which has no interior; it must be convex",
                  toString(desc.shape->type()));
  } else {
    return desc.shape;
  }
  return {};
}

}  // namespace

std::shared_ptr<const CharacterSpec> makeCharacterSpec(const World& world,
                                                       const CharacterDesc& desc, Checker& check) {
  const Capabilities& can = world.capabilities;
  if (!can.queries.contains(QueryType::ShapeCast) || !can.queries.contains(QueryType::Overlap)) {
    check.refuse(ErrorCode::Unsupported, {},
                 "a character needs shape casts and overlaps, and the {} adapter does not support "
                 "both",
                 world.adapter->name());
    return nullptr;
  }
  CharacterSpec spec{.desc = desc};
  spec.desc.name.clear();
  spec.desc.position = {};
  spec.desc.filter = {};
  spec.desc.userData = 0;
  if (!checkValues(world, spec.desc, check)) return nullptr;
  const std::optional<Shape> shape = shapeOf(world, desc, check);
  if (!shape) return nullptr;
  const SiFactors& si = world.si;
  const std::optional<PreparedShape> prepared =
      prepareShape(*shape, {1, 1, 1}, world.shapeRules(), check);
  if (!prepared || !checkDeclared(world, can.dynamicShapes.contains(shape->type()), "shape",
                                  toString(shape->type()), check)) {
    return nullptr;
  }

  spec.shape = *shape;
  spec.offset = {{0, -prepared->bounds.low.y / si.length}};
  spec.minGroundNormalUp =
      std::max(std::cos(desc.slopeLimit) - kSlopeTolerance, kMinGroundNormalUp);
  spec.stepHeight = siValue(desc, &CharacterDesc::stepHeight, si);
  spec.skin = siValue(desc, &CharacterDesc::skinWidth, si);
  spec.snap = siValue(desc, &CharacterDesc::groundSnap, si);
  spec.mass = siValue(desc, &CharacterDesc::mass, si);
  spec.maxPushForce = siValue(desc, &CharacterDesc::maxPushForce, si);
  return std::make_shared<const CharacterSpec>(std::move(spec));
}

}  // namespace keel::detail
