// A body's mass properties, as its colliders and settings change.
#pragma once

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// Sums the colliders that a body would have after a change, before anything has changed.
class MassTally {
 public:
  explicit MassTally(World& world);

  /// Adds one collider. `spec` must outlive the tally.
  void add(const ColliderSpec& spec);

  /// Adds the colliders that the body has now.
  void addAll(const BodyRecord& body);

  MassProperties total(const BodySettings& settings) const;

 private:
  World& world_;
};

/// Returns the mass properties that these settings give with the body's present colliders.
MassProperties derivedMass(World& world, const BodyRecord& body, const BodySettings& settings);

/// Returns `mass` in the shared form that a record holds. Equal masses that are made close together
/// are stored once.
SharedValue<MassProperties> shareMass(World& world, const MassProperties& mass);

/// Refuses a dynamic body whose mass is missing or out of range.
bool checkMass(const World& world, const BodySettings& settings, const MassProperties& mass,
               Checker& check);

/// Returns `mass`, or the body's present mass if the body is to be dynamic and `mass` is out of
/// range.
MassProperties usableMass(const BodyRecord& body, const BodySettings& settings,
                          const MassProperties& mass);

/// Stores `usableMass` in the record, with a warning if that is the old mass. Returns whether the
/// mass changed.
bool storeMass(World& world, Checker& call, BodyId body, const MassProperties& derived);

/// Stores a mass that the solver was already given with a change of colliders, and attaches the
/// body's joints again if they depend on it.
void adoptMass(World& world, Checker& check, BodyId body, const MassProperties& derived);

/// Stores a mass and sends it to the solver. `field` is the one that was edited. Returns whether
/// the mass changed.
bool tuneMass(World& world, Checker& call, BodyId body, const MassProperties& derived,
              const char* field);

}  // namespace keel::detail
