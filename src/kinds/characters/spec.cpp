// Checks a character's description, and works out its collider and its values in SI units.
#include <algorithm>
#include <cmath>

#include "core/access.hpp"
#include "kinds/characters/characters.hpp"

namespace keel::detail {
namespace {

// Metres. Solvers' searches are not much finer than this.
constexpr float kThinnestSkin = 0.0005F;

// Lets a slope that is exactly at the limit count as ground, however its normal was rounded.
constexpr float kSlopeTolerance = 1e-4F;

bool checkValues(const World& world, const CharacterDesc& desc, Checker& check) {
  using namespace limits;
  const SiFactors& si = world.si;
  const Range size{world.capabilities.limits.smallestFeature / 2, kMaxSize};
  return check.number("radius", desc.radius, size, si.length) &&
         check.number("height", desc.height, size, si.length) &&
         check.number("slopeLimit", desc.slopeLimit, nonNegative(kPi / 2)) &&
         check.number("stepHeight", desc.stepHeight, nonNegative(kMaxSize), si.length) &&
         check.number("skinWidth", desc.skinWidth, {kThinnestSkin, kMaxSize}, si.length) &&
         check.number("groundSnap", desc.groundSnap, nonNegative(kMaxSize), si.length) &&
         check.number("mass", desc.mass, nonNegative(kMaxMass), si.mass) &&
         check.number("maxPushForce", desc.maxPushForce, nonNegative(kMaxEffort), si.force);
}

std::optional<Shape> shapeOf(const World& world, const CharacterDesc& desc, Checker& check) {
  if (!desc.shape) {
    const float radius = desc.radius.value_or(0.3F / world.si.length);
    const float height = desc.height.value_or(1.8F / world.si.length);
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
  if (!checkValues(world, desc, check)) return nullptr;
  const std::optional<Shape> shape = shapeOf(world, desc, check);
  if (!shape) return nullptr;
  const SiFactors& si = world.si;
  const std::optional<PreparedShape> prepared =
      prepareShape(*shape, {1, 1, 1}, world.shapeRules(), check);
  if (!prepared || !checkDeclared(world, can.dynamicShapes.contains(shape->type()), "shape",
                                  toString(shape->type()), check)) {
    return nullptr;
  }

  const auto inSi = [](std::optional<float> value, float factor, float omitted) {
    return value ? *value * factor : omitted;
  };
  CharacterSpec spec{.desc = desc,
                     .shape = *shape,
                     .offset = {{0, -prepared->bounds.low.y / si.length}},
                     .minGroundNormalUp =
                         std::max(std::cos(desc.slopeLimit) - kSlopeTolerance, kMinGroundNormalUp),
                     .stepHeight = inSi(desc.stepHeight, si.length, 0.3F),
                     .skin = inSi(desc.skinWidth, si.length, 0.01F),
                     .snap = inSi(desc.groundSnap, si.length, 0.1F),
                     .mass = inSi(desc.mass, si.mass, 80),
                     .maxPushForce = inSi(desc.maxPushForce, si.force, 500)};
  spec.desc.name.clear();
  spec.desc.position = {};
  spec.desc.filter = {};
  spec.desc.userData = 0;
  return std::make_shared<const CharacterSpec>(std::move(spec));
}

}  // namespace keel::detail
