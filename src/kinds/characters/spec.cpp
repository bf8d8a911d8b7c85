// Checks a character's description, and works out its collider and its values in SI units.
#include <algorithm>
#include <cmath>

#include "core/access.hpp"
#include "keel/portable_math.hpp"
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

// Puts the shape's lowest point at the feet, and measures it.
void standUp(CharacterSpec& spec, Bounds bounds, Vec3 up, const World& world) {
  const ShapeType type = spec.shape.type();
  const bool hasAxis = type == ShapeType::Capsule || type == ShapeType::Cylinder;
  if (type == ShapeType::Cone || (hasAxis && up.y == 0)) spec.offset.rotation = turnFromY(up);
  if (spec.offset.rotation != Quat{}) bounds = transformed(bounds, spec.offset);
  spec.offset.position =
      up * (-std::min(dot(bounds.low, up), dot(bounds.high, up)) / world.si.length);

  Vec3 half = bounds.halfExtents();
  spec.halfHeight = dot(half, absolute(up));
  if (world.dimension == Dimension::Two) half.z = kInfinity;
  spec.halfWidth = std::min({up.x == 0 ? half.x : kInfinity, up.y == 0 ? half.y : kInfinity,
                             up.z == 0 ? half.z : kInfinity});
  const bool hasCorners = type == ShapeType::Box || type == ShapeType::ConvexHull;
  spec.outerRadius = hasCorners ? length(Up{up}.horizontal(half)) : spec.halfWidth;
}

void weigh(CharacterSpec& spec, const SiFactors& si) {
  constexpr float kImmovable = 1e6F;    // kilograms
  constexpr float kLeastBraking = 5;    // metres a second squared
  constexpr float kBearableLoad = 100;  // likewise: about ten times its weight
  const float given = siValue(spec.desc, &CharacterDesc::mass, si);
  spec.weighs = given > 0;
  const float mass = spec.weighs ? std::max(given, 1e-6F) : kImmovable;
  const float moment = mass * spec.halfHeight * spec.halfHeight;
  spec.mass = {.mass = mass, .moments = {moment, moment, moment}};
  spec.brakingForce = std::max(spec.maxPushForce, kLeastBraking * mass);
  spec.crushForce = spec.desc.crushForce ? *spec.desc.crushForce * si.force : kBearableLoad * mass;
}

}  // namespace

std::shared_ptr<const CharacterSpec> makeCharacterSpec(const World& world, const Globals& globals,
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
  spec.desc.hitBoxes.clear();
  if (!checkValues(world, spec.desc, check)) return nullptr;
  spec.desc.up = spec.desc.facing = std::nullopt;
  const std::optional<Shape> shape = shapeOf(world, desc, check);
  if (!shape) return nullptr;
  const SiFactors& si = world.si;
  const std::optional<PreparedShape> prepared =
      prepareShape(*shape, {1, 1, 1}, world.shapeRules(), check);
  if (!prepared || !checkDeclared(world, can.dynamicShapes.contains(shape->type()), "shape",
                                  toString(shape->type()), check)) {
    return nullptr;
  }

  if (isConcave(prepared->solver.geometry)) {
    check.invalid("shape", "is a concave {}; it must be convex", toString(shape->type()));
    return nullptr;
  }

  spec.shape = *shape;
  spec.topDown = desc.mode.value_or(globals.characterMode) == CharacterMode::TopDown;
  standUp(spec, prepared->bounds, globals.up, world);
  spec.minGroundNormalUp =
      std::max(portable::cos(desc.slopeLimit) - kSlopeTolerance, kMinGroundNormalUp);
  spec.stepHeight = siValue(desc, &CharacterDesc::stepHeight, si);
  spec.skin = siValue(desc, &CharacterDesc::skinWidth, si);
  spec.snap = siValue(desc, &CharacterDesc::groundSnap, si);
  spec.maxPushForce = siValue(desc, &CharacterDesc::maxPushForce, si);
  weigh(spec, si);
  return makeShared<const CharacterSpec>(std::move(spec));
}

}  // namespace keel::detail
