// Force fields: forces that the core adds to bodies in every step. No solver knows of them.
#pragma once

#include "core/kind.hpp"
#include "core/operation.hpp"
#include "kinds/fields/wet_bodies.hpp"
#include "schema/tables/fields.hpp"

namespace keel::detail {

FieldId addField(World& world, Checker& check, const FieldDesc& desc);
void updateField(World& world, Checker& check, FieldId id, const FieldDesc& desc);
bool removeField(World& world, Checker& check, FieldId id);

using AddField = Add<24, addField, FieldDesc>;
using UpdateField = Update<25, updateField, FieldId, FieldDesc>;
using RemoveField = Remove<26, removeField, FieldId>;

template <>
inline constexpr bool kOnlyAdds<AddField> = true;

struct FieldRecord {
  FieldId id{};
  std::shared_ptr<const FieldDesc> desc{};
  std::uint64_t editedFor{};  ///< The first step to see `desc`, counted from 1.
};
KEEL_TABLE(FieldRecord, KEEL_ROW(id, .required = true),
           KEEL_ROW(desc, .required = true, .flat = true), KEEL_ROW(editedFor, .hidden = true));

struct Fields : Kind<FieldRecord> {
  static constexpr const char *kName = "field", *kPlural = "fields";
  using Operations = std::tuple<AddField, UpdateField, RemoveField>;

  static const auto& table(const State& state) { return state.otherKinds.get<Table<Record>>(); }
  static auto& editTable(State& state) { return state.otherKinds.edit<Table<Record>>(); }

  static std::string_view nameOf(const Saved& saved) { return saved.desc->name; }
  static bool load(Loading& loading, const Saved& saved, Record& field);

  using ExtraState = WetBodies;
  static ExtraState saveExtraState(const State& state) { return {wetBodiesOf(state)}; }
  static void hashExtraState(const State& state, StateSums& sums);
  static std::size_t extraStateBytes(const State& state, const State& /*sharedWith*/) {
    return bytesOf(wetBodiesOf(state));
  }
  static bool loadExtraState(Loading& loading, const ExtraState& saved);

  static void bodyChanged(World& world, Checker& check, BodyId body, BodyChange change);

  static bool checkShift(const World& world, Vec3 point, Checker& check);
  static void shift(World& world, Checker& check, Vec3 point);

  static void addForces(World& world);
  static void afterSolve(World& world);
};

}  // namespace keel::detail
