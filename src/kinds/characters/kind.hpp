// Characters: kinematic bodies that the core sweeps through the world for the game.
#pragma once

#include "core/kind.hpp"
#include "core/operation.hpp"
#include "kinds/characters/saving.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

BodyId addCharacter(World& world, Checker& check, const CharacterDesc& desc);
void updateCharacter(World& world, Checker& check, BodyId id, const CharacterDesc& desc);

using AddCharacter = Add<27, addCharacter, CharacterDesc>;
using UpdateCharacter = Update<28, updateCharacter, BodyId, CharacterDesc>;
using RestoreCharacter = Update<40, restoreCharacter, BodyId, SavedCharacter>;

struct TeleportCharacter {
  BodyId id{};
  Vec3 position{};
  void run(World& world, Checker& check) const;
};
KEEL_OPERATION(29, TeleportCharacter, KEEL_ROW(id), KEEL_ROW(position));

struct MoveCharacter {
  BodyId id{};
  Vec3 velocity{};
  float dt{};
  MoveOptions options{};
  MoveResult run(World& world, Checker& check) const;
};
KEEL_OPERATION(30, MoveCharacter, KEEL_ROW(id), KEEL_ROW(velocity), KEEL_ROW(dt),
               KEEL_ROW(options));

struct TurnCharacter {
  BodyId id{};
  std::optional<Vec3> up{}, facing{};  ///< One that is omitted stays as it is.
  void run(World& world, Checker& check) const;
};
KEEL_OPERATION(33, TurnCharacter, KEEL_ROW(id), KEEL_ROW(up), KEEL_ROW(facing));

struct SetKnockback {
  BodyId id{};
  Vec3 velocity{};
  void run(World& world, Checker& check) const;
};
KEEL_OPERATION(34, SetKnockback, KEEL_ROW(id), KEEL_ROW(velocity));

struct SavedMoves {
  Vector<TickMove> tickMoves{};
};
KEEL_TABLE(SavedMoves, KEEL_ROW(tickMoves));

struct Characters : Kind<CharacterRecord> {
  static constexpr const char *kName = "character", *kPlural = "characters";
  static constexpr bool kGameSeesIds = false;
  using Operations = std::tuple<AddCharacter, UpdateCharacter, TeleportCharacter, MoveCharacter,
                                TurnCharacter, SetKnockback, RestoreCharacter>;

  static const Table<Record>& table(const State& state) { return charactersOf(state).table; }
  static Table<Record>& editTable(State& state) { return editCharacters(state).table; }

  using ExtraState = SavedMoves;
  static ExtraState saveExtraState(const State& state);
  static void hashExtraState(const State& state, StateSums& sums);
  static std::size_t extraStateBytes(const State& state, const State& sharedWith);

  static bool load(Loading& loading, const Saved& saved, Record& character);
  static bool loadExtraState(Loading& loading, const ExtraState& moves);

  static void bodyChanged(World& world, Checker& check, BodyId body, BodyChange change);
  static bool allowsEdit(const State& state, const BodyRecord& body, const BodyEdit& edit,
                         Checker& check);
  static void adjustSteppedPose(const State& state, BodyId body, Pose& pose);

  static void shift(World& world, Checker& check, Vec3 point);
  static void issueCommands(World& world);
  static void readContacts(World& world);
};

}  // namespace keel::detail
