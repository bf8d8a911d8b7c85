// The tables of bodies.
#pragma once

#include "colliders.hpp"
#include "keel/body.hpp"

namespace keel::detail {

KEEL_ENUM(BodyType, "Static", "Dynamic", "KinematicPosition", "KinematicVelocity");
// The first mode is the default in every version of the binary formats, which store its number.
KEEL_ENUM(CcdMode, "Automatic", "Speculative", "Swept", "Disabled");
KEEL_TABLE(AxisLocks, KEEL_ROW(x), KEEL_ROW(y), KEEL_ROW(z));

KEEL_TABLE(
    BodyDesc, KEEL_ROW(name, .label = true), KEEL_ROW(type, .disturbs = {Effect::Rebuild}),
    KEEL_ROW(position, .unit = Unit::Length, .range = kCoordinate, .worldPoint = true,
             .disturbs = {Effect::Motion}),
    KEEL_ROW(rotation, .disturbs = {Effect::Motion}),
    KEEL_ROW(linearVelocity, .unit = Unit::Length, .range = kSpeed, .disturbs = {Effect::Motion}),
    KEEL_ROW(angularVelocity, .range = kSpeed, .form = VectorForm::Angular,
             .disturbs = {Effect::Motion}),
    KEEL_ROW(mass, .unit = Unit::Mass, .range = Range{limits::kMinMass, limits::kMaxMass},
             .disturbs = {Effect::Mass}),
    KEEL_ROW(centerOfMass, .unit = Unit::Length, .range = kOffset, .disturbs = {Effect::Mass}),
    KEEL_ROW(inertia, .unit = Unit::Torque, .disturbs = {Effect::Mass}),
    KEEL_ROW(linearDamping, .range = kFactor, .disturbs = {Effect::Damping}),
    KEEL_ROW(angularDamping, .range = kFactor, .disturbs = {Effect::Damping}),
    KEEL_ROW(gravityScale, .range = within(limits::kMaxFactor), .disturbs = {Effect::Gravity}),
    KEEL_ROW(ccd, .disturbs = {Effect::Ccd}),
    KEEL_ROW(ccdPredictionDistance, .unit = Unit::Length, .range = kDistance,
             .disturbs = {Effect::Ccd}),
    KEEL_ROW(lockTranslation, .disturbs = {Effect::RebuildIfDynamic}, .needs = Feature::AxisLocks),
    KEEL_ROW(lockRotation, .form = VectorForm::Angular, .disturbs = {Effect::RebuildIfDynamic},
             .needs = Feature::AxisLocks),
    KEEL_ROW(canSleep, .disturbs = {Effect::RebuildIfDynamic}),
    KEEL_ROW(sleeping, .disturbs = {Effect::Motion}),
    KEEL_ROW(enabled, .disturbs = {Effect::Rebuild}), KEEL_ROW(userData, .label = true),
    KEEL_ROW(colliders, .checkedApart = true));

/// Returns whether a world takes the mode even if its adapter does not list it.
constexpr bool isAlwaysTaken(CcdMode mode) {
  return mode == CcdMode::Automatic || mode == CcdMode::Disabled;
}

KEEL_TABLE(ControlModeOptions, KEEL_ROW(previousTarget), KEEL_ROW(currentTarget), KEEL_ROW(dt),
           KEEL_ROW(wake));

/// The fields of a description that only an edit changes. Its other fields keep their defaults.
struct BodySettings : BodyDesc {};

constexpr bool isMotion(const RowInfo& row) { return row.disturbs.contains(Effect::Motion); }
constexpr bool isSetting(const RowInfo& row) {
  return !row.label && !row.checkedApart && !isMotion(row);
}

KEEL_PARTIAL_TABLE(BodySettings, BodyDesc, isSetting);

}  // namespace keel::detail
