// The laws of force fields, and their volumes. They work in the world's units.
#pragma once

#include <array>
#include <cstdint>

#include "core/world.hpp"
#include "keel/math.hpp"
#include "math/bounds.hpp"
#include "schema/tables/fields.hpp"
#include "support/checker.hpp"

namespace keel::detail {

bool checkField(const World& world, const FieldDesc& desc, Checker& check);

inline bool isWater(const FieldDesc& field) {
  return field.enabled && field.law.type() == FieldType::Water;
}

/// Returns whether a field with this mask acts on the body.
bool reaches(const State& state, std::uint64_t mask, const BodyRecord& body);

Vec3 halfExtentsOf(const Shape& volume);

/// Returns how much of a field reaches `point`, from 0 to 1.
float weightAt(const FieldVolume& volume, Vec3 point, Dimension dimension);

/// Returns a box outside which `weightAt` is 0, whatever the rounding.
Bounds boundsOf(const FieldVolume& volume, Dimension dimension);

/// The value of a law at one sample. Drag and wind give the velocity that they pull towards, so
/// that the step can keep them from overshooting.
struct LawValue {
  Vec3 push{};
  WindField wind{};
};

LawValue evaluate(const World& world, const FieldLaw& law, const FieldSample& sample);

inline bool mayChangeWithTime(const FieldLaw& law) {
  return law.type() == FieldType::Turbulence || law.type() == FieldType::Custom;
}

/// Returns about how far time alone takes the law's value from `now`, its value at the sample. The
/// game's own law is compared with an earlier time, which is another one in each step.
float swingOf(const World& world, const FieldLaw& law, FieldSample sample, Vec3 now);

/// Returns a noise vector. Each axis is from -1 to 1, and changes smoothly over about one unit of
/// `at`.
Vec3 noise(std::uint64_t seed, const std::array<double, 4>& at);

}  // namespace keel::detail
