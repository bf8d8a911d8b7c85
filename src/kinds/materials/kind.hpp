// Materials: surface values that many colliders share.
#pragma once

#include "core/kind.hpp"
#include "core/operation.hpp"
#include "kinds/materials/rolling.hpp"

namespace keel::detail {

MaterialId addMaterial(World& world, Checker& check, const MaterialDesc& desc);
void updateMaterial(World& world, Checker& check, MaterialId id, const MaterialDesc& desc);
bool removeMaterial(World& world, Checker& check, MaterialId id);

using AddMaterial = Add<2, addMaterial, MaterialDesc>;
using UpdateMaterial = Update<3, updateMaterial, MaterialId, MaterialDesc>;
using RemoveMaterial = Remove<4, removeMaterial, MaterialId>;

template <>
inline constexpr bool kOnlyAdds<AddMaterial> = true;

KEEL_TABLE(MaterialRecord, KEEL_ROW(id, .required = true),
           KEEL_ROW(desc, .required = true, .flat = true));

struct Materials : Kind<MaterialRecord> {
  static constexpr const char *kName = "material", *kPlural = "materials";
  using Operations = std::tuple<AddMaterial, UpdateMaterial, RemoveMaterial>;

  static const Table<Record>& table(const State& state) { return state.materials; }
  static Table<Record>& editTable(State& state) { return state.materials; }

  static std::string_view nameOf(const Saved& saved) { return saved.desc->name; }

  using ExtraState = SavedRolling;
  static ExtraState saveExtraState(const State& state) { return {rollingOf(state).contacts}; }
  static void hashExtraState(const State& state, StateSums& sums);
  static std::size_t extraStateBytes(const State& state, const State& sharedWith);

  static bool load(Loading& loading, const Saved& saved, Record& material);
  static bool link(Loading& loading);
  static bool loadExtraState(Loading& loading, const ExtraState& saved);
  static void planRestore(const State& from, const State& to, RestorePlan& plan);

  static void addForces(World& world);
  static bool readsStays(const State& state) { return rollingOf(state).materials > 0; }
  static void readContacts(World& world);
};

}  // namespace keel::detail
