// The state of vehicles, in SI units. None of it is a position in world space, so a shift of the
// origin leaves it alone.
#pragma once

#include <algorithm>
#include <optional>

#include "core/loading.hpp"
#include "kinds/vehicles/spec.hpp"
#include "schema/tables/vehicles.hpp"

namespace keel::detail {

using VehicleId = Id<struct VehicleTag>;

struct VehicleRecord {
  VehicleId id{};
  std::shared_ptr<const VehicleSpec> spec{};
};

/// Something that a tyre has both along its way and to its right.
struct TirePair {
  float along{}, across{};
};

struct WheelMotion {
  float speed{};   ///< That of the tread, about the hub.
  float angle{};   ///< How far it has spun, within half a turn.
  float offset{};  ///< Along the suspension, upwards.

  ColliderId ground{};  ///< Null in the air. The collider may have been removed since.
  std::uint32_t piece{};
  Vec3 normal{};
  bool onEdge{};  ///< A ray would not have found where it touches.

  // The last step's forces, from which the next solve starts.
  float load{};
  TirePair force{};
  float coupling{};  ///< The force in the vehicle's coupling of the same index.

  TirePair slip{};  ///< The tread's speed over the ground, divided by the speed of travel.

  /// Where a tyre that hardly turns has taken hold, in the frame of its ground's body.
  std::optional<Vec3> anchor{};
};

/// What changes in every step, and so is kept in a dense list and not in the record.
struct VehicleMotion {
  BodyId id{};  ///< The chassis.
  VehicleId vehicle{};
  VehicleInput input{};

  /// The wheels have yet to take the chassis's speed: it is new, or has been teleported.
  bool fresh{true};
  int gear{1};
  float shiftSeconds{};  ///< For how much longer a change of gear interrupts the drive.
  float rpm{};
  float speed{};
  float steering{};   ///< The input, as far as the steering has followed it.
  float curvature{};  ///< Of the circle that the wheels point along, above 0 to the right.
  Vector<WheelMotion> wheels{};
};

struct VehicleMotions {
  Vector<VehicleMotion> motions{};  ///< In ascending chassis.
};

inline constexpr Range kAnyFloat = within(kFinite);

KEEL_CLOSED_TABLE(TirePair, KEEL_ROW(along, .range = kAnyFloat),
                  KEEL_ROW(across, .range = kAnyFloat));
KEEL_TABLE(WheelMotion, KEEL_ROW(speed, .range = kAnyFloat), KEEL_ROW(angle, .range = within(4)),
           KEEL_ROW(offset, .range = kOffset), KEEL_ROW(ground), KEEL_ROW(piece),
           KEEL_ROW(normal, .range = within(2)), KEEL_ROW(onEdge),
           KEEL_ROW(load, .range = nonNegative(kFinite)), KEEL_ROW(force),
           KEEL_ROW(coupling, .range = kAnyFloat), KEEL_ROW(slip),
           KEEL_ROW(anchor, .range = within(4 * limits::kMaxDistance)));

template <>
struct Schema<VehicleMotion> {
  static constexpr std::string_view kSubject = "the vehicle on";
  static constexpr bool kListed = true;
  KEEL_ROWS(VehicleMotion, KEEL_ROW(id, .required = true),
            KEEL_ROW(vehicle, .required = true, .hidden = true), KEEL_ROW(input),
            KEEL_ROW(fresh, .hidden = true), KEEL_ROW(gear, .range = Range{-1, kMaxCurvePoints}),
            KEEL_ROW(shiftSeconds, .range = kMultiple, .hidden = true),
            KEEL_ROW(rpm, .range = nonNegative(kRpm.high), .hidden = true),
            KEEL_ROW(speed, .range = kAnyFloat, .hidden = true),
            KEEL_ROW(steering, .range = within(1), .hidden = true),
            KEEL_ROW(curvature, .range = kOffset, .hidden = true),
            KEEL_ROW(wheels, .hidden = true));
};
KEEL_TABLE(VehicleMotions, KEEL_ROW(motions));

inline const Vector<VehicleMotion>& vehicleMotions(const State& state) {
  return state.otherKinds.get<VehicleMotions>().motions;
}

inline Vector<VehicleMotion>& editVehicleMotions(State& state) {
  return state.otherKinds.edit<VehicleMotions>().motions;
}

/// Returns the entry of `motions` for a chassis, or null.
auto* findVehicle(auto& motions, BodyId chassis) {
  const auto found = std::ranges::lower_bound(motions, chassis, {}, &VehicleMotion::id);
  return found != motions.end() && found->id == chassis ? &*found : nullptr;
}

inline const VehicleSpec& specOf(const State& state, const VehicleMotion& motion) {
  return *state.otherKinds.get<Table<VehicleRecord>>()[motion.vehicle].spec;
}

}  // namespace keel::detail
