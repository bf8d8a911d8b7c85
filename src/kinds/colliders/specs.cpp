#include "kinds/colliders/specs.hpp"

#include "core/access.hpp"
#include "core/locks.hpp"
#include "world/record_members.hpp"

namespace keel::detail {
namespace {

using namespace limits;

constexpr Range kFactor = nonNegative(kMaxFactor);

bool checkSurface(const World& world, std::optional<float> friction,
                  std::optional<float> restitution, std::optional<float> density, Checker& check) {
  return check.number("friction", friction, kFactor) &&
         check.number("restitution", restitution, nonNegative(1)) &&
         check.number("density", density, nonNegative(kMaxDensity), world.si.density);
}

bool checkColliderFeatures(const World& world, const ColliderDesc& desc, Checker& check) {
  const Capabilities& can = world.capabilities;
  return checkDeclared(world, can.shapes.contains(desc.shape.type()), "shape",
                       toString(desc.shape.type()), check) &&
         checkDeclared(world, !desc.sensor || can.queries.contains(QueryType::Overlap), "sensor",
                       "set", check) &&
         checkDeclared(world, !desc.oneWay || can.features.contains(Feature::ContactEditing),
                       "oneWay", "set", check) &&
         checkDeclared(world, !desc.contactHook || can.features.contains(Feature::ContactEditing),
                       "contactHook", "set", check) &&
         checkDeclared(
             world,
             desc.surfaceVelocity == Vec3{} || can.features.contains(Feature::SurfaceVelocity),
             "surfaceVelocity", "set", check);
}

bool checkColliderValues(const World& world, const ColliderDesc& desc, Checker& check) {
  return check.pose("offset", desc.offset, kMaxSize, world.si.length) &&
         checkSurface(world, desc.friction, desc.restitution, desc.density, check) &&
         (!desc.oneWay || check.direction("oneWay", *desc.oneWay)) &&
         check.linear("surfaceVelocity", desc.surfaceVelocity, kMaxSpeed, world.si.length);
}

bool checkSettings(const World& world, const BodySettings& settings, Checker& check) {
  const SiFactors& si = world.si;
  const Capabilities& can = world.capabilities;
  const bool canLock = can.features.contains(Feature::AxisLocks);
  return check.enumerator("type", settings.type, BodyType::KinematicVelocity) &&
         check.number("mass", settings.mass, {kMinMass, kMaxMass}, si.mass) &&
         (!settings.centerOfMass ||
          check.linear("centerOfMass", *settings.centerOfMass, kMaxSize, si.length)) &&
         (!settings.inertia || checkInertia(*settings.inertia, si.torque, check)) &&
         check.number("linearDamping", settings.linearDamping, kFactor) &&
         check.number("angularDamping", settings.angularDamping, kFactor) &&
         check.number("gravityScale", settings.gravityScale, within(kMaxFactor)) &&
         check.enumerator("ccd", settings.ccd, CcdMode::Swept) &&
         check.number("ccdPredictionDistance", settings.ccdPredictionDistance,
                      nonNegative(kMaxSize), si.length) &&
         checkDeclared(world,
                       settings.ccd == CcdMode::Disabled || can.ccdModes.contains(settings.ccd),
                       "ccd", toString(settings.ccd), check) &&
         checkDeclared(world, canLock || translationLocks(settings, world.dimension) == AxisLocks{},
                       "lockTranslation", "set", check) &&
         checkDeclared(world, canLock || rotationLocks(settings, world.dimension) == AxisLocks{},
                       "lockRotation", "set", check);
}

// BodyDesc and BodySettings give these fields the same names.
template <class From, class To>
void copyFields(const From& from, To& to) {
  to.type = from.type;
  to.mass = from.mass;
  to.centerOfMass = from.centerOfMass;
  to.inertia = from.inertia;
  to.linearDamping = from.linearDamping;
  to.angularDamping = from.angularDamping;
  to.gravityScale = from.gravityScale;
  to.ccd = from.ccd;
  to.ccdPredictionDistance = from.ccdPredictionDistance;
  to.lockTranslation = from.lockTranslation;
  to.lockRotation = from.lockRotation;
  to.canSleep = from.canSleep;
  to.enabled = from.enabled;
}

}  // namespace

bool checkMaterial(const World& world, const MaterialDesc& desc, Checker& check) {
  const auto checkCombine = [&check](const char* field, std::optional<Combine> mode) {
    return !mode || check.enumerator(field, *mode, Combine::Maximum);
  };
  return checkSurface(world, desc.friction, desc.restitution, desc.density, check) &&
         checkCombine("frictionCombine", desc.frictionCombine) &&
         checkCombine("restitutionCombine", desc.restitutionCombine) &&
         check.number("rollingFriction", desc.rollingFriction, kFactor) &&
         check.number("spinningFriction", desc.spinningFriction, kFactor);
}

// Points are compared by address: the game's shape must be the one that it reads back.
bool describes(const ColliderSpec& spec, const ColliderDesc& desc) {
  if (ShapeAccess::shared(spec.desc.shape) != ShapeAccess::shared(desc.shape)) return false;
  if (desc.userData == 0) return sameBits(spec.desc, desc);
  ColliderDesc bare = desc;
  bare.userData = 0;
  return sameBits(spec.desc, bare);
}

std::shared_ptr<const ColliderSpec> makeSpec(World& world, const ColliderDesc& desc,
                                             Checker& check) {
  if (desc.material &&
      require(world.state.materials, desc.material, check, "material") == nullptr) {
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
  const ShapeRules rules = world.shapeRules();
  const std::optional<PreparedShape> shape = prepareShape(desc.shape, desc.scale, rules, check);
  if (!shape || !checkColliderValues(world, desc, check) ||
      !checkColliderFeatures(world, desc, check)) {
    return nullptr;
  }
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

BodySettings settingsOf(const BodyDesc& desc) {
  BodySettings settings;
  copyFields(desc, settings);
  return settings;
}

void copySettings(const BodySettings& settings, BodyDesc& desc) { copyFields(settings, desc); }

std::shared_ptr<const BodySettings> makeSettings(World& world, const BodySettings& settings,
                                                 Checker& check) {
  auto known = world.recentSettings.find(
      [&settings](const BodySettings& other) { return sameBits(other, settings); });
  if (known) return known;
  return checkSettings(world, settings, check) ? world.recentSettings.add(settings) : nullptr;
}

bool checkMotion(const World& world, const BodyDesc& desc, Checker& check) {
  return check.linear("position", desc.position, kMaxCoordinate, world.si.length) &&
         check.rotation("rotation", desc.rotation) &&
         check.linear("linearVelocity", desc.linearVelocity, kMaxSpeed, world.si.length) &&
         check.angular("angularVelocity", desc.angularVelocity, kMaxSpeed);
}

}  // namespace keel::detail
