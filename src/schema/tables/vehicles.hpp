// The tables of vehicles.
#pragma once

#include "keel/vehicle_desc.hpp"
#include "shapes.hpp"

namespace keel::detail {

inline constexpr Range kZeroToOne = nonNegative(1);
inline constexpr Range kMultiple = nonNegative(100);
inline constexpr Range kWheelSize{0.001F, 1000};
inline constexpr Range kGearRatio{0.001F, 1000};
inline constexpr Range kRpm{1, 1e6F};

KEEL_TABLE(CurvePoint, KEEL_ROW(x, .required = true, .range = kMultiple),
           KEEL_ROW(y, .required = true, .range = kMultiple));
KEEL_TABLE(Suspension,
           KEEL_ROW(frequency, .range = Range{0.01F, 1000}, .omitted = 1.5F, .derived = true),
           KEEL_ROW(dampingRatio, .range = kMultiple),
           KEEL_ROW(travel, .unit = Unit::Length, .range = nonNegative(kWheelSize.high),
                    .derived = true),
           KEEL_ROW(antiRoll, .range = kMultiple));
KEEL_TABLE(Tire, KEEL_ROW(grip, .range = kMultiple), KEEL_ROW(forwardCurve),
           KEEL_ROW(sidewaysCurve), KEEL_ROW(rollingResistance, .range = kZeroToOne));
KEEL_TABLE(WheelDesc,
           KEEL_ROW(position, .required = true, .unit = Unit::Length, .range = within(1e4F),
                    .form = VectorForm::Projected),
           KEEL_ROW(radius, .required = true, .unit = Unit::Length, .range = kWheelSize),
           KEEL_ROW(driven), KEEL_ROW(steered), KEEL_ROW(handbraked),
           KEEL_ROW(torqueShare, .range = kGearRatio),
           KEEL_ROW(width, .unit = Unit::Length, .range = kWheelSize, .derived = true),
           KEEL_ROW(brakeTorque, .unit = Unit::Torque, .range = kEffort, .derived = true),
           KEEL_ROW(inertia, .unit = Unit::Torque,
                    .range = Range{limits::kMinMass, limits::kMaxMass}, .derived = true),
           KEEL_ROW(suspension), KEEL_ROW(tire));
KEEL_TABLE(Engine, KEEL_ROW(maxTorque, .unit = Unit::Torque, .range = kEffort, .derived = true),
           KEEL_ROW(torqueCurve), KEEL_ROW(idleRpm, .range = nonNegative(kRpm.high)),
           KEEL_ROW(maxRpm, .range = kRpm), KEEL_ROW(braking, .range = kMultiple));
KEEL_TABLE(Gearbox, KEEL_ROW(ratios, .range = kGearRatio),
           KEEL_ROW(reverseRatio, .range = kGearRatio),
           KEEL_ROW(finalDrive, .range = kGearRatio, .derived = true),
           KEEL_ROW(shiftSeconds, .range = kMultiple));
KEEL_TABLE(Differentials, KEEL_ROW(axleLock, .range = kZeroToOne),
           KEEL_ROW(centerLock, .range = kZeroToOne));
KEEL_TABLE(DrivingAids, KEEL_ROW(antiLock), KEEL_ROW(tractionControl), KEEL_ROW(steering),
           KEEL_ROW(autoHold));
KEEL_TABLE(VehicleInput, KEEL_ROW(throttle, .range = within(1)),
           KEEL_ROW(brake, .range = kZeroToOne), KEEL_ROW(handbrake, .range = kZeroToOne),
           KEEL_ROW(steering, .range = within(1)),
           KEEL_ROW(gear, .range = Range{-1, kMaxCurvePoints}));
KEEL_TABLE(VehicleDesc, KEEL_ROW(name, .label = true), KEEL_ROW(chassis, .required = true),
           KEEL_ROW(forward, .form = VectorForm::Direction),
           KEEL_ROW(up, .form = VectorForm::Direction), KEEL_ROW(wheels, .required = true),
           KEEL_ROW(suspension), KEEL_ROW(tire), KEEL_ROW(engine), KEEL_ROW(gearbox),
           KEEL_ROW(differentials), KEEL_ROW(aids),
           KEEL_ROW(maxSteeringAngle, .unit = Unit::Angle, .range = nonNegative(1.5F)),
           KEEL_ROW(steeringSeconds, .range = kMultiple), KEEL_ROW(tracked), KEEL_ROW(balances),
           KEEL_ROW(maxLean, .unit = Unit::Angle, .range = nonNegative(1.2F)), KEEL_ROW(input));

}  // namespace keel::detail
