// Joints: constraints between two bodies, or between a body and the world.
#pragma once

#include "core/kind.hpp"
#include "core/operation.hpp"
#include "kinds/joints/joints.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

JointId addJoint(World& world, Checker& check, const JointDesc& desc);
void updateJoint(World& world, Checker& check, JointId id, const JointDesc& desc);
bool removeJoint(World& world, Checker& check, JointId id);

using AddJoint = Add<21, addJoint, JointDesc>;
using UpdateJoint = Update<22, updateJoint, JointId, JointDesc>;
using RemoveJoint = Remove<23, removeJoint, JointId>;

KEEL_ENUM(NearLimit, "Neither", "Min", "Max");
KEEL_TABLE(JointSpec, KEEL_ROW(desc, .required = true, .flat = true));
KEEL_TABLE(JointReaction, KEEL_ROW(force, .range = within(kMostReaction)),
           KEEL_ROW(torque, .range = within(kMostReaction), .form = VectorForm::Angular));
KEEL_TABLE(JointRecord, KEEL_ROW(id, .required = true),
           KEEL_ROW(spec, .required = true, .flat = true),
           KEEL_ROW(nearAngle, .range = within(1e12F), .hidden = true),
           KEEL_ROW(nearLimit, .hidden = true), KEEL_ROW(reaction, .since = 2, .hidden = true),
           KEEL_ROW(strainSeconds, .since = 2, .range = nonNegative(1), .hidden = true),
           KEEL_ROW(slip, .since = 2, .range = within(kPi), .hidden = true));

struct SavedBreaks {
  Vector<SerialSet::Word> brokenJoints{};
};
KEEL_CLOSED_TABLE(SerialSet::Word, KEEL_ROW(index), KEEL_ROW(bits));
KEEL_TABLE(SavedBreaks, KEEL_ROW(brokenJoints));

struct Joints : Kind<JointRecord> {
  static constexpr const char *kName = "joint", *kPlural = "joints";
  using Operations = std::tuple<AddJoint, UpdateJoint, RemoveJoint>;

  static const Table<Record>& table(const State& state) { return state.joints; }
  static Table<Record>& editTable(State& state) { return state.joints; }

  using ExtraState = SavedBreaks;
  static std::string_view nameOf(const Saved& saved) { return saved.spec->desc.name; }
  static ExtraState saveExtraState(const State& state);
  static void hashExtraState(const State& state, StateSums& sums);

  static bool load(Loading& loading, const Saved& saved, Record& joint);
  static bool link(Loading& loading);
  static bool loadExtraState(Loading& loading, const ExtraState& breaks);

  static void listChanges(const State& from, const State& to, Changes& changes);
  static void planRestore(const State& from, const State& to, RestorePlan& plan);
  static void withdraw(World& world, const State& to, RestorePlan& plan);
  static void submit(World& world, Checker& check, const RestorePlan& plan);
  static void dispose(World& world);

  static void bodyChanged(World& world, Checker& check, BodyId body, BodyChange change);
  static bool isAttachedByMass(const State& state, const BodyRecord& body,
                               const MassProperties& oldMass);

  static bool checkShift(const World& world, Vec3 point, Checker& check);
  static void beforeShift(World& world);
  static void shift(World& world, Checker& check, Vec3 point);

  static void beforeSolve(World& world);                // drives motors
  static void afterSolve(World& world);                 // counts hinges' turns
  static void afterStep(World& world, Checker& check);  // breaks overloaded joints
};

}  // namespace keel::detail
