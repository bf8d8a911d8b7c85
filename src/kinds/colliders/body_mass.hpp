// A body's mass properties, as its colliders and settings change.
#pragma once

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// Sums the colliders that a body would have after a change, before anything has changed.
class MassTally {
 public:
  explicit MassTally(World& world);

  /// `spec` must outlive the tally.
  void add(const ColliderSpec& spec);

  /// The colliders that the body has now.
  void addAll(const BodyRecord& body);

  MassProperties total(const BodySettings& settings) const;

 private:
  World& world_;
};

/// From the colliders that the body has now.
MassProperties derivedMass(World& world, const BodyRecord& body, const BodySettings& settings);

/// For a record. Equal masses that are made close together are stored once.
SharedValue<MassProperties> shareMass(World& world, const MassProperties& mass);

/// Refuses a dynamic body whose mass is missing or out of range.
bool checkMass(const World& world, const BodySettings& settings, const MassProperties& mass,
               Checker& check);

/// For an edit of an existing body: `mass`, unless that is dynamic and could not move with it.
MassProperties usableMass(const BodyRecord& body, const BodySettings& settings,
                          const MassProperties& mass);

/// Keeps `usableMass`, with a warning if that is the old one. Returns whether the mass changed.
bool storeMass(World& world, Checker& call, BodyId body, const MassProperties& derived);

/// The same, for a mass that the solver was given along with a change of colliders.
void adoptMass(World& world, Checker& check, BodyId body, const MassProperties& derived);

/// The same, and also sees that it reaches the solver. `field` is the one that was edited.
bool tuneMass(World& world, Checker& call, BodyId body, const MassProperties& derived,
              const char* field);

}  // namespace keel::detail
