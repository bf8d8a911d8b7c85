// The tables of materials and colliders.
#pragma once

#include "keel/collider.hpp"
#include "keel/material.hpp"
#include "shapes.hpp"

namespace keel::detail {

inline constexpr Range kDensity = nonNegative(limits::kMaxDensity);

KEEL_ENUM(Combine, "Average", "GeometricMean", "Minimum", "Multiply", "Maximum");

KEEL_TABLE(MaterialDesc, KEEL_ROW(name, .label = true),
           KEEL_ROW(friction, .range = kFactor, .disturbs = {Effect::Surface}),
           KEEL_ROW(restitution, .range = nonNegative(1), .disturbs = {Effect::Surface}),
           KEEL_ROW(density, .unit = Unit::Density, .range = kDensity, .omitted = 1,
                    .disturbs = {Effect::Density}),
           KEEL_ROW(frictionCombine, .disturbs = {Effect::Surface}),
           KEEL_ROW(restitutionCombine, .disturbs = {Effect::Surface}),
           KEEL_ROW(rollingFriction, .range = kFactor, .disturbs = {Effect::Surface}),
           KEEL_ROW(spinningFriction, .range = kFactor, .disturbs = {Effect::Surface}));

KEEL_TABLE(Filter, KEEL_ROW(groups, .bits = true), KEEL_ROW(mask, .bits = true));

KEEL_TABLE(
    ColliderDesc, KEEL_ROW(shape, .required = true, .disturbs = {Effect::Geometry}),
    KEEL_ROW(offset, .unit = Unit::Length, .range = kOffset, .disturbs = {Effect::Geometry}),
    KEEL_ROW(scale, .disturbs = {Effect::Geometry}),
    KEEL_ROW(material, .disturbs = {Effect::Surface, Effect::Density}),
    KEEL_ROW(friction, .range = kFactor, .disturbs = {Effect::Surface}),
    KEEL_ROW(restitution, .range = nonNegative(1), .disturbs = {Effect::Surface}),
    KEEL_ROW(density, .unit = Unit::Density, .range = kDensity, .disturbs = {Effect::Density}),
    KEEL_ROW(sensor, .disturbs = {Effect::Filter}), KEEL_ROW(filter, .disturbs = {Effect::Filter}),
    KEEL_ROW(oneWay, .form = VectorForm::Direction,
             .disturbs = {Effect::ContactSite, Effect::Sweeps}, .needs = Feature::ContactEditing),
    KEEL_ROW(surfaceVelocity, .unit = Unit::Length, .range = kSpeed,
             .disturbs = {Effect::ContactSite}, .needs = Feature::SurfaceVelocity),
    KEEL_ROW(userData, .label = true),
    KEEL_ROW(contactHook, .disturbs = {Effect::ContactSite}, .needs = Feature::ContactEditing),
    KEEL_ROW(materials, .since = 2, .disturbs = {Effect::Geometry},
             .needs = Feature::PieceMaterials));

}  // namespace keel::detail
