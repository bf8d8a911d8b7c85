#include "kinds/fields/laws.hpp"

#include <algorithm>
#include <cmath>

#include "kinds/fields/noise.hpp"

namespace keel {
namespace detail {
namespace {

using namespace limits;

// In metres.
constexpr float kMinDistance = 0.1F;
constexpr float kWavelength = 1;
constexpr Range kSize{1e-6F, kMaxSize};

struct LawChecker {
  bool operator()(const UniformField& law) const {
    return check.linear("value", law.value, kMaxEffort);
  }
  bool operator()(const DragField& law) const {
    return check.number("coefficient", law.coefficient, nonNegative(kMaxEffort));
  }
  bool operator()(const WindField& law) const {
    return check.linear("velocity", law.velocity, kMaxSpeed, world.si.length) &&
           (*this)(DragField{law.coefficient});
  }
  bool operator()(const RadialField& law) const {
    return check.linear("center", law.center, kMaxCoordinate, world.si.length) &&
           check.number("strength", law.strength, within(kMaxEffort)) &&
           check.number("minDistance", law.minDistance, kSize, world.si.length);
  }
  bool operator()(const VortexField& law) const {
    return (*this)(RadialField{law.center, law.strength, law.minDistance}) &&
           check.spinAxis("axis", law.axis);
  }
  bool operator()(const TurbulenceField& law) const {
    return check.number("amplitude", law.amplitude, nonNegative(kMaxEffort)) &&
           check.number("wavelength", law.wavelength, kSize, world.si.length) &&
           check.number("frequency", law.frequency, nonNegative(kMaxFactor));
  }
  bool operator()(const CustomField& law) const {
    return world.fieldLaws.contains(law.name) ||
           check.invalid("name", "is \"{}\"; it must be that of a law given to registerFieldLaw",
                         law.name);
  }

  const World& world;
  Checker& check;
};

bool checkVolume(const World& world, const FieldVolume& volume, Checker& check) {
  const Checker::Scope scope(check, "volume");
  const ShapeType type = volume.shape.type();
  if (!prepareShape(volume.shape, {1, 1, 1}, {world.si.length, kSize.low}, check)) return false;
  if (type != ShapeType::Circle && type != ShapeType::Sphere && type != ShapeType::Rectangle &&
      type != ShapeType::Box) {
    return check.invalid("shape", "is a {}; it must be a {}", toString(type),
                         check.planar() ? "Circle or a Rectangle" : "Sphere or a Box");
  }
  return check.pose("pose", volume.pose, kMaxCoordinate, world.si.length) &&
         check.number("falloff", volume.falloff, nonNegative(kMaxSize), world.si.length);
}

// Negative outside.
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
    const double size = law.wavelength.value_or(kWavelength / world.si.length);
    const Vec3 at = sample.position;
    const Origin& origin = world.state.origin;
    return {noise(law.seed, {(at.x + origin.x) / size, (at.y + origin.y) / size,
                             (at.z + origin.z) / size, sample.time * law.frequency}) *
            law.amplitude};
  }
  LawValue operator()(const CustomField& law) const {
    return {world.fieldLaws.find(law.name)->second(sample)};
  }

  float floored(float distance, std::optional<float> least) const {
    return std::max(distance, least.value_or(kMinDistance / world.si.length));
  }

  const World& world;
  const FieldSample& sample;
};

}  // namespace

bool checkField(const World& world, const FieldDesc& desc, Checker& check) {
  {
    const Checker::Scope scope(check, "law");
    if (!visitLaw(desc.law, LawChecker{world, check})) return false;
  }
  return check.enumerator("effect", desc.effect, FieldEffect::Acceleration) &&
         (!desc.volume || checkVolume(world, *desc.volume, check));
}

float weightAt(const FieldVolume& volume, Vec3 point, Dimension dimension) {
  const Pose pose = flatPose(volume.pose, dimension);
  const float depth =
      depthInside(volume.shape, inverse(normalized(pose.rotation)) * (point - pose.position));
  if (depth < 0) return 0;
  return depth >= volume.falloff ? 1 : depth / volume.falloff;
}

LawValue evaluate(const World& world, const FieldLaw& law, const FieldSample& sample) {
  const LawValue value = visitLaw(law, Evaluator{world, sample});
  return {flatLinear(value.push, world.dimension),
          {flatLinear(value.wind.velocity, world.dimension), value.wind.coefficient}};
}

}  // namespace detail

bool FieldLaw::operator==(const FieldLaw& other) const {
  return type_ == other.type_ && detail::visitLaw(*this, [&other]<class Law>(const Law& law) {
           return law == *other.as<Law>();
         });
}

}  // namespace keel
