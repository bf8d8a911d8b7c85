// The tables of characters.
#pragma once

#include "colliders.hpp"
#include "keel/character.hpp"
#include "options.hpp"

namespace keel::detail {

// The capsule of a character whose size is omitted, in metres.
inline constexpr float kCharacterRadius = 0.3F;
inline constexpr float kCharacterHeight = 1.8F;

KEEL_TABLE(CharacterDesc, KEEL_ROW(name, .label = true),
           KEEL_ROW(position, .unit = Unit::Length, .range = kCoordinate, .worldPoint = true),
           KEEL_ROW(radius, .unit = Unit::Length, .range = positive(limits::kMaxSize),
                    .omitted = kCharacterRadius),
           KEEL_ROW(height, .unit = Unit::Length, .range = positive(limits::kMaxSize),
                    .omitted = kCharacterHeight),
           KEEL_ROW(shape),
           KEEL_ROW(slopeLimit, .unit = Unit::Angle, .range = nonNegative(kPi / 2)),
           KEEL_ROW(stepHeight, .unit = Unit::Length, .range = kDistance, .omitted = 0.3F),
           // Solvers' searches are not much finer than half a millimetre.
           KEEL_ROW(skinWidth, .unit = Unit::Length, .range = Range{0.0005F, limits::kMaxSize},
                    .omitted = 0.01F),
           KEEL_ROW(groundSnap, .unit = Unit::Length, .range = kDistance, .omitted = 0.1F),
           KEEL_ROW(mass, .unit = Unit::Mass, .range = nonNegative(limits::kMaxMass),
                    .omitted = 80),
           KEEL_ROW(maxPushForce, .unit = Unit::Force, .range = kEffort, .omitted = 500),
           KEEL_ROW(ridePlatforms), KEEL_ROW(filter), KEEL_ROW(userData, .label = true),
           KEEL_ROW(mode, .since = 2),
           KEEL_ROW(crushForce, .since = 2, .unit = Unit::Force, .range = kEffort),
           KEEL_ROW(up, .since = 2, .form = VectorForm::Direction),
           KEEL_ROW(facing, .since = 2, .form = VectorForm::Direction),
           KEEL_ROW(hitBoxes, .since = 2, .checkedApart = true));

KEEL_TABLE(MoveOptions, KEEL_ROW(dropThroughOneWay), KEEL_ROW(snapToGround));

}  // namespace keel::detail
