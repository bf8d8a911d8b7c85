// Vehicles: wheels that are casts, and that push a dynamic chassis. No solver knows of them.
#pragma once

#include "core/kind.hpp"
#include "core/operation.hpp"
#include "kinds/vehicles/records.hpp"

namespace keel::detail {

// A game knows a vehicle by its chassis.
BodyId addVehicle(World& world, Checker& check, const VehicleDesc& desc);
void updateVehicle(World& world, Checker& check, BodyId chassis, const VehicleDesc& desc);
void setVehicleInput(World& world, Checker& check, BodyId chassis, const VehicleInput& input);
bool removeVehicle(World& world, Checker& check, BodyId chassis);

using AddVehicle = Add<35, addVehicle, VehicleDesc>;
using UpdateVehicle = Update<36, updateVehicle, BodyId, VehicleDesc>;
using SetVehicleInput = Update<37, setVehicleInput, BodyId, VehicleInput>;
using RemoveVehicle = Remove<38, removeVehicle, BodyId>;

struct SavedVehicle {
  VehicleId id{};
  VehicleDesc desc{};
};
KEEL_TABLE(SavedVehicle, KEEL_ROW(id, .required = true),
           KEEL_ROW(desc, .required = true, .flat = true));

struct Vehicles : Kind<VehicleRecord, SavedVehicle> {
  static constexpr const char *kName = "vehicle", *kPlural = "vehicles";
  static constexpr std::uint32_t kSince = 2;
  static constexpr bool kGameSeesIds = false;
  using Operations = std::tuple<AddVehicle, UpdateVehicle, SetVehicleInput, RemoveVehicle>;

  static const auto& table(const State& state) { return state.otherKinds.get<Table<Record>>(); }
  static auto& editTable(State& state) { return state.otherKinds.edit<Table<Record>>(); }

  static Saved save(const State& /*state*/, const Record& record) {
    return {record.id, record.spec->desc};
  }
  static std::string_view nameOf(const Saved& saved) { return saved.desc.name; }
  static bool load(Loading& loading, const Saved& saved, Record& vehicle);

  using ExtraState = VehicleMotions;
  static ExtraState saveExtraState(const State& state) { return {vehicleMotions(state)}; }
  static void hashExtraState(const State& state, StateSums& sums);
  static std::size_t extraStateBytes(const State& state, const State& sharedWith);
  static bool loadExtraState(Loading& loading, const ExtraState& saved);

  static void bodyChanged(World& world, Checker& check, BodyId body, BodyChange change);
  static void wakeWhatRestsOn(World& world, const ColliderRecord& collider);

  static void beforeSolve(World& world);  // adds the wheels' forces, once every other is known
};

}  // namespace keel::detail
