// Materials: surface values that many colliders share.
#pragma once

#include "core/kind.hpp"
#include "core/operation.hpp"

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
  static bool load(Loading& loading, const Saved& saved, Record& material);
  static void afterLoading(World& world, Checker& check, const Configuration& savedWith);
  static void planRestore(const State& from, const State& to, RestorePlan& plan);
};

}  // namespace keel::detail
