// The laws of force fields, and their volumes. They work in the world's units.
#pragma once

#include "core/world.hpp"
#include "keel/field.hpp"
#include "support/checker.hpp"

namespace keel::detail {

template <class Visitor>
decltype(auto) visitLaw(const FieldLaw& law, Visitor&& visit) {
  switch (law.type()) {
    case FieldType::Uniform: break;
    case FieldType::Drag: return visit(*law.as<DragField>());
    case FieldType::Wind: return visit(*law.as<WindField>());
    case FieldType::Radial: return visit(*law.as<RadialField>());
    case FieldType::Vortex: return visit(*law.as<VortexField>());
    case FieldType::Turbulence: return visit(*law.as<TurbulenceField>());
    case FieldType::Custom: return visit(*law.as<CustomField>());
  }
  return visit(*law.as<UniformField>());
}

bool checkField(const World& world, const FieldDesc& desc, Checker& check);

/// How much of a field reaches `point`, from 0 to 1.
float weightAt(const FieldVolume& volume, Vec3 point, Dimension dimension);

/// Drag and wind give what they pull towards, so that the step can keep them from overshooting.
struct LawValue {
  Vec3 push{};
  WindField wind{};
};

LawValue evaluate(const World& world, const FieldLaw& law, const FieldSample& sample);

}  // namespace keel::detail
