// The capabilities that a game can count on, whichever version of Box2D it is built with.
#pragma once

#include "keel/capabilities.hpp"

namespace keel::planar {

inline constexpr Capabilities kCommonCapabilities{
    .dimensions = {Dimension::Two},
    .shapes = {ShapeType::Circle, ShapeType::Rectangle, ShapeType::Polygon, ShapeType::Capsule,
               ShapeType::Polyline, ShapeType::Chain, ShapeType::TileMap},
    .dynamicShapes = {ShapeType::Circle, ShapeType::Rectangle, ShapeType::Polygon,
                      ShapeType::Capsule},
    .ccdModes = {CcdMode::Automatic, CcdMode::Speculative, CcdMode::Swept, CcdMode::Disabled},
    .queries = {QueryType::Raycast, QueryType::ShapeCast, QueryType::Overlap, QueryType::Point},
    .features = {Feature::Sleep, Feature::AxisLocks, Feature::ContactEditing,
                 Feature::SurfaceVelocity, Feature::JointReactions, Feature::ConcavePolygons,
                 Feature::PieceMaterials},
    .tuning = {Tuning::SleepLinearThreshold, Tuning::SleepAngularThreshold, Tuning::SleepSeconds,
               Tuning::BounceThreshold, Tuning::SolverIterations, Tuning::RollingFriction,
               Tuning::SpinningFriction, Tuning::CcdPredictionDistance},
    .determinism = Determinism::SamePlatform,
    .stayImpulses = Impulses::Solved,
    .traits = {.locatesContacts = true},
};

}  // namespace keel::planar
