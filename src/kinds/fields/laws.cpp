#include "kinds/fields/laws.hpp"

#include <algorithm>

#include "math/unit_pose.hpp"
#include "schema/check_rows.hpp"

namespace keel::detail {
namespace {

bool checkVolumeShape(const World& world, const Shape& shape, bool ofWater, Checker& check) {
  const Checker::Scope scope(check, "volume");
  const ShapeType type = shape.type();
  return prepareShape(shape, {1, 1, 1}, {world.si.length, kFieldSize.low}, check) &&
         (!ofWater || type == ShapeType::Rectangle || type == ShapeType::Box ||
          check.invalid("shape", "is a {}; water must be in a {}", toString(type),
                        check.planar() ? "Rectangle" : "Box")) &&
         (type == ShapeType::Circle || type == ShapeType::Sphere || type == ShapeType::Rectangle ||
          type == ShapeType::Box ||
          check.invalid("shape", "is a {}; it must be a {}", toString(type),
                        check.planar() ? "Circle or a Rectangle" : "Sphere or a Box"));
}

// Returns how far `point` is inside the shape's surface, which is negative outside.
float depthInside(const Shape& shape, Vec3 point) {
  if (const auto* circle = shape.as<Circle>()) return circle->radius - length(point);
  if (const auto* sphere = shape.as<Sphere>()) return sphere->radius - length(point);
  if (const auto* rectangle = shape.as<Rectangle>()) {
    const Vec3 room = rectangle->halfExtents - absolute(point);
    return std::min(room.x, room.y);
  }
  const Vec3 room = shape.as<Box>()->halfExtents - absolute(point);
  return std::min({room.x, room.y, room.z});
}

struct Evaluator {
  LawValue operator()(const UniformField& law) const { return {law.value}; }
  LawValue operator()(const DragField& law) const { return {.wind = {{}, law.coefficient}}; }
  LawValue operator()(const WindField& law) const { return {.wind = law}; }
  LawValue operator()(const RadialField& law) const {
    const Vec3 outward = flatLinear(sample.position - law.center, world.dimension);
    const float distance = floored(length(outward), law.minDistance);
    return {normalized(outward) * (law.strength / distance / distance)};
  }
  LawValue operator()(const VortexField& law) const {
    const Vec3 axis = normalized(flatAngular(law.axis, world.dimension));
    const Vec3 around = cross(axis, sample.position - law.center);
    return {normalized(around) * (law.strength / floored(length(around), law.minDistance))};
  }
  LawValue operator()(const TurbulenceField& law) const {
    const double size = law.wavelength.value_or(kFieldWavelength / world.si.length);
    const Vec3 at = sample.position;
    const Origin& origin = world.state.origin;
    return {noise(law.seed, {(at.x + origin.x) / size, (at.y + origin.y) / size,
                             (at.z + origin.z) / size, sample.time * law.frequency}) *
            law.amplitude};
  }
  LawValue operator()(const CustomField& law) const {
    return {world.fieldLaws.find(law.name)->second(sample)};
  }
  LawValue operator()(const WaterField& /*law*/) const { return {}; }  // see buoyancy.hpp

  float floored(float distance, std::optional<float> least) const {
    return std::max(distance, least.value_or(kFieldMinDistance / world.si.length));
  }

  const World& world;
  const FieldSample& sample;
};

}  // namespace

bool reaches(const State& state, std::uint64_t mask, const BodyRecord& body) {
  if (mask == kAllGroups) return true;
  if (body.colliders.empty()) return (Filter{}.groups & mask) != 0;
  return std::ranges::any_of(body.colliders, [&](ColliderId id) {
    return (state.colliders[id].desc().filter.groups & mask) != 0;
  });
}

Vec3 halfExtentsOf(const Shape& volume) {
  if (const auto* box = volume.as<Box>()) return box->halfExtents;
  if (const auto* flat = volume.as<Rectangle>()) return {flat->halfExtents.x, flat->halfExtents.y};
  const auto* ball = volume.as<Sphere>();
  const float radius = ball != nullptr ? ball->radius : volume.as<Circle>()->radius;
  return {radius, radius, radius};
}

bool checkField(const World& world, const FieldDesc& desc, Checker& check) {
  const auto* custom = desc.law.as<CustomField>();
  return checkRows(desc, world.si, check) &&
         (custom == nullptr || world.fieldLaws.contains(custom->name) ||
          check.invalid("law.name", "is \"{}\"; it must be that of a law given to registerFieldLaw",
                        custom->name)) &&
         (!desc.volume ||
          checkVolumeShape(world, desc.volume->shape, desc.law.type() == FieldType::Water, check));
}

float weightAt(const FieldVolume& volume, Vec3 point, Dimension dimension) {
  const Pose pose = flatPose(volume.pose, dimension);
  const float depth =
      depthInside(volume.shape, inverse(normalized(pose.rotation)) * (point - pose.position));
  if (depth < 0) return 0;
  return depth >= volume.falloff ? 1 : depth / volume.falloff;
}

Bounds boundsOf(const FieldVolume& volume, Dimension dimension) {
  constexpr float kRounding = 1e-5F;
  const Pose pose = flatPose(volume.pose, dimension);
  const Vec3 half = halfExtentsOf(volume.shape);
  return grown(transformed({-half, half}, unitPose(pose)),
               kRounding * (length(half) + length(pose.position)));
}

LawValue evaluate(const World& world, const FieldLaw& law, const FieldSample& sample) {
  const LawValue value = visitHeld(law, Evaluator{world, sample});
  return {flatLinear(value.push, world.dimension),
          {flatLinear(value.wind.velocity, world.dimension), value.wind.coefficient}};
}

float swingOf(const World& world, const FieldLaw& law, FieldSample sample, Vec3 now) {
  constexpr double kLeastHistory = 0.1;  // seconds
  constexpr double kMostHistory = 10;
  constexpr std::uint64_t kLags = 13;
  if (const auto* gusts = law.as<TurbulenceField>())
    return gusts->frequency != 0 ? gusts->amplitude : 0;
  if (sample.time < kLeastHistory) return 0;
  const double share = static_cast<double>(1 + world.state.stepCount % kLags) / kLags;
  sample.time -= share * std::min(sample.time, kMostHistory);
  return length(evaluate(world, law, sample).push - now);
}

}  // namespace keel::detail
