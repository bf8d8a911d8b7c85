// Colliders: the shapes of bodies, the mass that they give, and the pairs that they form.
#pragma once

#include <span>

#include "core/kind.hpp"
#include "core/operation.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

ColliderId addCollider(World& world, Checker& check, BodyId body, const ColliderDesc& desc);
std::size_t removeColliders(World& world, Checker& check, std::span<const ColliderId> ids);
void updateCollider(World& world, Checker& check, ColliderId id, const ColliderDesc& desc);

using AddCollider = Update<8, addCollider, BodyId, ColliderDesc>;
using RemoveColliders = Remove<10, removeColliders, std::span<const ColliderId>>;
using UpdateCollider = Update<11, updateCollider, ColliderId, ColliderDesc>;

struct AddColliders {
  BodyId body{};
  std::span<const ColliderDesc> descs{};
  std::vector<ColliderId> run(World& world, Checker& check) const;
};
KEEL_OPERATION(9, AddColliders, KEEL_ROW(body), KEEL_ROW(descs));

void setTiles(World& world, Checker& check, ColliderId id, const TileRegion& region);
using SetTiles = Update<39, setTiles, ColliderId, TileRegion>;
KEEL_TABLE(TileRegion, KEEL_ROW(column), KEEL_ROW(row), KEEL_ROW(columns), KEEL_ROW(rows),
           KEEL_ROW(tiles));

struct SavedCollider {
  ColliderId id{};
  BodyId body{};
  ColliderDesc desc{};
};
KEEL_TABLE(SavedCollider, KEEL_ROW(id, .required = true), KEEL_ROW(body),
           KEEL_ROW(desc, .flat = true, .checkedApart = true));

/// Each list is the one of that name in `State`.
struct SavedPairs {
  Vector<Pair> contacts{}, triggers{};
  Vector<ColliderId> edited{};
  Vector<Party> removedColliders{};
};
KEEL_TABLE(Party, KEEL_ROW(body), KEEL_ROW(collider), KEEL_ROW(bodyUserData, .label = true),
           KEEL_ROW(colliderUserData, .label = true));
KEEL_TABLE(SavedPairs, KEEL_ROW(contacts), KEEL_ROW(triggers), KEEL_ROW(edited),
           KEEL_ROW(removedColliders));

struct Colliders : Kind<ColliderRecord, SavedCollider> {
  static constexpr const char *kName = "collider", *kPlural = "colliders";
  using Operations =
      std::tuple<AddCollider, AddColliders, RemoveColliders, UpdateCollider, SetTiles>;

  static const Table<Record>& table(const State& state) { return state.colliders; }
  static Table<Record>& editTable(State& state) { return state.colliders; }

  using ExtraState = SavedPairs;
  static Saved save(const State& state, const Record& collider);
  static ExtraState saveExtraState(const State& state);
  static void hashExtraState(const State& state, StateSums& sums);
  static std::size_t extraStateBytes(const State& state, const State& sharedWith);

  static std::uint64_t pointsToBuild(const Vector<Saved>& all);
  static bool load(Loading& loading, const Saved& saved, Record& collider);
  static bool link(Loading& loading);
  static bool loadExtraState(Loading& loading, const ExtraState& pairs);

  static void listChanges(const State& from, const State& to, Changes& changes);
  static void planRestore(const State& from, const State& to, RestorePlan& plan);
  static void withdraw(World& world, const State& to, RestorePlan& plan);
  static void submit(World& world, Checker& check, const RestorePlan& plan);

  static void shrinkToFit(World& world);
  static void bodyChanged(World& world, Checker& check, BodyId body, BodyChange change);
};

}  // namespace keel::detail
