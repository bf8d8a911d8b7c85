// The tables of a world's options. `jobs` and `onDiagnostic` are not data, and have no rows.
#pragma once

#include "keel/options.hpp"
#include "shapes.hpp"

namespace keel::detail {

inline constexpr int kMaxThreads = 256;
inline constexpr Range kSpeedThreshold = nonNegative(limits::kMaxSpeed);
inline constexpr Range kUnitSize{1 / limits::kMaxFactor, limits::kMaxFactor};

KEEL_ENUM(Determinism, "Off", "SameRuntime", "SamePlatform", "CrossPlatform");
KEEL_ENUM(CharacterMode, "Walking", "TopDown");
KEEL_ENUM(Dispatch, "InStep", "Manual");

KEEL_TABLE(Sleeping, KEEL_ROW(enabled),
           KEEL_ROW(linearThreshold, .unit = Unit::Length, .range = kSpeedThreshold),
           KEEL_ROW(angularThreshold, .range = kSpeedThreshold),
           KEEL_ROW(seconds, .range = kFactor));
KEEL_TABLE(Units, KEEL_ROW(metersPerLength, .range = kUnitSize),
           KEEL_ROW(kilogramsPerMass, .range = kUnitSize));
KEEL_TABLE(SimulationPlane,
           KEEL_ROW(origin, .unit = Unit::Length, .range = kCoordinate,
                    .form = VectorForm::HostPoint),
           KEEL_ROW(normal, .form = VectorForm::HostDirection),
           KEEL_ROW(xAxis, .form = VectorForm::HostDirection));

KEEL_TABLE(WorldOptions, KEEL_ROW(dimension, .required = true),
           KEEL_ROW(gravity, .unit = Unit::Length, .range = within(limits::kMaxAcceleration)),
           KEEL_ROW(sleeping, .disturbs = {Effect::Simulation}), KEEL_ROW(determinism),
           KEEL_ROW(units), KEEL_ROW(plane),
           KEEL_ROW(destroyBelowHeight, .unit = Unit::Length, .range = kCoordinate,
                    .disturbs = {Effect::Simulation}),
           KEEL_ROW(bounceThreshold, .unit = Unit::Length, .range = kSpeedThreshold,
                    .disturbs = {Effect::Simulation}),
           KEEL_ROW(solverIterations, .range = Range{1, 255}, .disturbs = {Effect::Simulation}),
           KEEL_ROW(dispatch), KEEL_ROW(threads, .range = Range{1, kMaxThreads}),
           KEEL_ROW(subSteps, .since = 2, .range = Range{1, 64}, .disturbs = {Effect::Simulation}),
           KEEL_ROW(up, .since = 2, .form = VectorForm::Direction)
               .before(2,
                       [] {
                         return std::optional(Vec3{0, 1});
                       }),
           KEEL_ROW(characterMode, .since = 2).before(2, [] {
             return std::optional(CharacterMode::Walking);
           }));

}  // namespace keel::detail
