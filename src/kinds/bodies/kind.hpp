// Bodies: their settings, their motion, and the commands that wait for the next step.
#pragma once

#include "core/kind.hpp"
#include "kinds/bodies/operations.hpp"
#include "kinds/bodies/saved.hpp"

namespace keel::detail {

struct Bodies : Kind<BodyRecord, SavedBody> {
  static constexpr const char *kName = "body", *kPlural = "bodies";
  using Operations = std::tuple<AddBody, AddBodies, RemoveBodies, UpdateBody, UpdateWholeBody,
                                ConfigureBody, SetControlMode, IgnoreBody, Teleport, SetVelocity,
                                PushBody, CommandSleep, SetKinematicTarget>;

  static const Table<Record>& table(const State& state) { return state.bodies; }
  static Table<Record>& editTable(State& state) { return state.bodies; }

  using ExtraState = SavedActivities;
  static Saved save(const State& state, const Record& body);
  static void listSavedBeyondRecord(const State& state, Vector<BodyId>& ids);
  static std::string_view nameOf(const Saved& saved) { return saved.name; }
  static void encodeForHash(Encoder& encode, const Record& body);
  static ExtraState saveExtraState(const State& state);
  static void hashExtraState(const State& state, StateSums& sums);
  static std::size_t extraStateBytes(const State& state, const State& sharedWith);

  static bool load(Loading& loading, const Saved& saved, Record& body);
  static bool link(Loading& loading);
  static bool loadExtraState(Loading& loading, const ExtraState& extra);
  static void afterLoading(World& world, Checker& check, const Configuration& savedWith);

  static void listChanges(const State& from, const State& to, Changes& changes);
  static void planRestore(const State& from, const State& to, RestorePlan& plan);
  static void withdraw(World& world, const State& to, RestorePlan& plan);
  static void submit(World& world, Checker& check, const RestorePlan& plan);
  static void dispose(World& world);

  static bool checkShift(const World& world, Vec3 point, Checker& check);
  static void shift(World& world, Checker& check, Vec3 point);

  static void afterSolve(World& world);
};

}  // namespace keel::detail
