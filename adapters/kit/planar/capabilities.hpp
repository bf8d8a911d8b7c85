// What a game can count on whichever version of Box2D it is built with.
#pragma once

#include "keel/capabilities.hpp"

namespace keel::planar {

inline constexpr EnumSet<ShapeType> kSolidShapes{ShapeType::Circle, ShapeType::Rectangle,
                                                 ShapeType::Polygon, ShapeType::Capsule};

inline constexpr EnumSet<ShapeType> kShapes{ShapeType::Circle,   ShapeType::Rectangle,
                                            ShapeType::Polygon,  ShapeType::Capsule,
                                            ShapeType::Polyline, ShapeType::Chain};

inline constexpr EnumSet<QueryType> kQueries{QueryType::Raycast, QueryType::ShapeCast,
                                             QueryType::Overlap, QueryType::Point};

inline constexpr EnumSet<Tuning> kTuning{Tuning::SleepLinearThreshold,
                                         Tuning::SleepAngularThreshold, Tuning::SleepSeconds,
                                         Tuning::BounceThreshold, Tuning::SolverIterations};

}  // namespace keel::planar
