// The tables of force fields.
#pragma once

#include "colliders.hpp"
#include "keel/field.hpp"
#include "shapes.hpp"

namespace keel::detail {

// The values of an omitted `minDistance` and `wavelength`, in metres.
inline constexpr float kFieldMinDistance = 0.1F;
inline constexpr float kFieldWavelength = 1;

inline constexpr float kWaterDensity = 1000;

inline constexpr Range kFieldSize{1e-6F, limits::kMaxSize};
inline constexpr Range kStrength = within(limits::kMaxEffort);

KEEL_ENUM(FieldEffect, "Force", "Acceleration");

KEEL_TABLE(UniformField,
           KEEL_ROW(value, .required = true, .unit = Unit::FieldStrength, .range = kStrength));
KEEL_TABLE(DragField, KEEL_ROW(coefficient, .required = true, .range = kEffort));
KEEL_TABLE(WindField, KEEL_ROW(velocity, .required = true, .unit = Unit::Length, .range = kSpeed),
           KEEL_ROW(coefficient, .required = true, .range = kEffort));
KEEL_TABLE(RadialField,
           KEEL_ROW(center, .unit = Unit::Length, .range = kCoordinate, .worldPoint = true),
           KEEL_ROW(strength, .required = true, .unit = Unit::FieldStrength, .range = kStrength),
           KEEL_ROW(minDistance, .unit = Unit::Length, .range = kFieldSize,
                    .omitted = kFieldMinDistance));
KEEL_TABLE(VortexField,
           KEEL_ROW(center, .unit = Unit::Length, .range = kCoordinate, .worldPoint = true),
           KEEL_ROW(axis, .form = VectorForm::SpinAxis),
           KEEL_ROW(strength, .required = true, .unit = Unit::FieldStrength, .range = kStrength),
           KEEL_ROW(minDistance, .unit = Unit::Length, .range = kFieldSize,
                    .omitted = kFieldMinDistance));
KEEL_TABLE(TurbulenceField,
           KEEL_ROW(amplitude, .required = true, .unit = Unit::FieldStrength, .range = kEffort),
           KEEL_ROW(wavelength, .unit = Unit::Length, .range = kFieldSize,
                    .omitted = kFieldWavelength),
           KEEL_ROW(frequency, .range = kFactor), KEEL_ROW(seed));
KEEL_TABLE(CustomField, KEEL_ROW(name, .required = true));
KEEL_TABLE(WaterField,
           KEEL_ROW(density, .unit = Unit::Density, .range = kDensity, .omitted = kWaterDensity),
           KEEL_ROW(current, .unit = Unit::Length, .range = kSpeed),
           KEEL_ROW(linearDrag, .range = kFactor), KEEL_ROW(angularDrag, .range = kFactor));

template <>
struct Alternatives<FieldLaw> {
  using Types = std::tuple<UniformField, DragField, WindField, RadialField, VortexField,
                           TurbulenceField, CustomField, WaterField>;
  static constexpr std::string_view kSuffix = "Field";
};

KEEL_TABLE(FieldVolume, KEEL_ROW(shape, .required = true),
           KEEL_ROW(pose, .unit = Unit::Length, .range = kCoordinate, .worldPoint = true),
           KEEL_ROW(falloff, .unit = Unit::Length, .range = kDistance));
KEEL_TABLE(FieldDesc, KEEL_ROW(name, .label = true), KEEL_ROW(law, .required = true),
           KEEL_ROW(effect), KEEL_ROW(volume), KEEL_ROW(mask, .bits = true),
           KEEL_ROW(wakesSleepers), KEEL_ROW(enabled), KEEL_ROW(userData, .label = true));

}  // namespace keel::detail
