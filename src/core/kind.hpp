// What a kind of object provides. Each kind is a struct of static members that derives from `Kind`,
// in a folder of its own under src/kinds, and kinds/list.hpp lists them all.
//
// A kind must declare:
//
//   kName, kPlural    "joint" and "joints", for messages
//   Operations        a std::tuple of its writes; see core/operation.hpp
//   table, editTable  its Table<Record> within a State
//   load              checks a `Saved` as input from outside, and fills in the record
//
// A kind overrides a default below by declaring a static member of the same name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/body_changes.hpp"
#include "core/world.hpp"
#include "keel/snapshot.hpp"
#include "schema/encoder.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

struct Configuration;
struct Loading;

/// The parts of `stateHash` that are not tables. Each is a sum, so it has no order.
struct StateSums {
  // The hash of format version 1 had exactly these, in this order.
  std::uint64_t contacts{}, triggers{}, active{}, commands{}, tickMoves{};
  std::uint64_t edited{}, removedColliders{}, fallen{}, brokenJoints{};

  /// All newer state is added here, and adds nothing while it is unused.
  std::uint64_t newer{};
};

template <class Items, class F>
std::uint64_t sumOver(const Items& items, F&& hashItem) {
  std::uint64_t sum = 0;
  for (const auto& item : items) sum += hashItem(item);
  return sum;
}

KEEL_CLOSED_TABLE(Pair, KEEL_ROW(a), KEEL_ROW(b));

struct NoExtraState {};
KEEL_TABLE(NoExtraState, );

template <class RecordType, class SavedType = RecordType>
struct Kind {
  using Record = RecordType;
  static constexpr std::uint32_t kSince = 1;  ///< The format version that brought the kind.
  static constexpr bool kGameSeesIds = true;  ///< Whether `RestoreOptions::rewindIds` applies.

  // Saving. A field table drives the bytes, the hash and the comparison of `Saved` and
  // `ExtraState`.

  /// One object as it is stored. It has an `id`, and a `body` if it is part of one.
  using Saved = SavedType;
  static Record save(const State& /*state*/, const Record& record) { return record; }
  /// Appends the ids of the objects for which `save` reads more of the state than their record.
  static void listSavedBeyondRecord(const State& /*state*/, Vector<decltype(Record::id)>& /*ids*/) {
  }
  static std::string_view nameOf(const Saved& /*saved*/) { return {}; }

  // A kind whose record cannot be hashed as `Saved` declares `encodeForHash(Encoder&, record)`.

  /// The kind's state that is not in its table, such as what waits for the next step. If the table
  /// of a list's items has a `kSubject`, a difference names an item by that and by its body.
  using ExtraState = NoExtraState;
  static ExtraState saveExtraState(const State& /*state*/) { return {}; }
  static void hashExtraState(const State& /*state*/, StateSums& /*sums*/) {}
  static std::size_t extraStateBytes(const State& /*state*/, const State& /*sharedWith*/) {
    return 0;
  }

  // Loading. A snapshot may have come from anywhere, so each hook returns false after refusing.

  /// Returns how many points of shapes loading would build. A restore refuses too many beforehand.
  static std::uint64_t pointsToBuild(const Vector<Saved>& /*objects*/) { return 0; }
  /// Runs once the kind's own table is complete, and before the next kind's is loaded.
  static bool link(Loading& /*loading*/) { return true; }
  /// Runs once every kind's table is complete.
  static bool loadExtraState(Loading& /*loading*/, const ExtraState& /*extraState*/) {
    return true;
  }
  /// Runs once the loaded state is the world's, to do what adding the objects would have done.
  static void afterLoading(World&, Checker&, const Configuration& /*savedWith*/) {}

  // Restoring: taking the solver from the world's state to another.

  /// Lists what a restore would revive and discard.
  static void listChanges(const State& /*from*/, const State& /*to*/, Changes& /*changes*/) {}
  /// Adds to the plan whatever differs in a way that the solver would have to be told.
  static void planRestore(const State& /*from*/, const State& /*to*/, RestorePlan& /*plan*/) {}
  /// Takes the planned objects out of the solver, in reverse order of the kinds.
  static void withdraw(World& /*world*/, const State& /*to*/, RestorePlan& /*plan*/) {}
  /// Puts the planned objects into the solver, now that the world has the new state.
  static void submit(World& /*world*/, Checker& /*check*/, const RestorePlan& /*plan*/) {}
  /// Takes every object out of the solver, newest first and in reverse order of the kinds.
  static void dispose(World& /*world*/) {}

  /// Gives back what the kind keeps beside its table and beside the state, and does not need.
  static void shrinkToFit(World& /*world*/) {}

  // Hooks for changes to a body; see core/body_changes.hpp.

  static void bodyChanged(World&, Checker&, BodyId /*body*/, BodyChange /*change*/) {}
  static bool allowsEdit(const State&, const BodyRecord&, const BodyEdit&, Checker&) {
    return true;
  }
  /// Returns whether the kind has something in the solver that was built for the body's old mass,
  /// and so must be detached and attached again.
  static bool isAttachedByMass(const State&, const BodyRecord&, const MassProperties& /*oldMass*/) {
    return false;
  }
  /// Removes from `pose`, which is in game units, any move that belongs to the next step.
  static void adjustSteppedPose(const State& /*state*/, BodyId /*body*/, Pose& /*pose*/) {}
  /// Wakes the bodies that an edit of the collider may disturb, though no collider of theirs is
  /// near.
  static void wakeWhatRestsOn(World& /*world*/, const ColliderRecord& /*collider*/) {}

  // Shifting the origin to `point`, in game units.

  static bool checkShift(const World&, Vec3 /*point*/, Checker&) { return true; }
  static void beforeShift(World& /*world*/) {}
  static void shift(World& /*world*/, Checker& /*check*/, Vec3 /*point*/) {}

  // The phases of a step, in order. `State::lastDt` is the step's length.

  static void issueCommands(World& /*world*/) {}  ///< Runs before any command reaches the solver.
  static void addForces(World& /*world*/) {}      ///< Runs once sleep commands have been applied.
  static void beforeSolve(World& /*world*/) {}
  /// Returns whether `readContacts` will ask about contacts that are not new.
  static bool readsStays(const State& /*state*/) { return false; }
  /// Runs straight after the solve, while the adapter can still describe its contacts.
  static void readContacts(World& /*world*/) {}
  static void afterSolve(World& /*world*/) {}  ///< Runs once poses and events are published.
  static void afterStep(World&, Checker&) {}   ///< An edit made here belongs to the next step.
};

}  // namespace keel::detail
