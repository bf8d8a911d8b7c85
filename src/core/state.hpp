// All of the core's state that affects a world's future, as plain copyable data.
//
// What changes in every step is in dense arrays whose length follows activity. The rest is in
// tables whose pages are shared between copies. Listeners, scratch space and whatever can be
// derived from this live in World.
#pragma once

#include <cstdint>

#include "core/records.hpp"
#include "events/pair_set.hpp"
#include "keel/events.hpp"
#include "support/dense_set.hpp"
#include "support/serial_set.hpp"
#include "support/table.hpp"
#include "support/typed_store.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// Where the origin is in the frame that the world began with, in game units.
struct Origin {
  double x{}, y{}, z{};
};

/// Returns a level stamp that is unique within this process.
std::uint64_t newLevelStamp();

/// The values that belong to the world as a whole.
struct Globals {
  Vec3 gameGravity{};  ///< `gravity` in game units.
  Vec3 gravity{};
  Origin origin{};
  std::uint64_t stepCount{};
  double time{};
  float lastDt{};  ///< The length of the last step, or during a step that step's.
  std::uint64_t geometryRevision{};

  // These two are options, but the defaults depend on the gravity that the world was made with. So
  // like gravity they come back with a restore.
  Vec3 up{0, 1};
  CharacterMode characterMode{};
};

/// Sets the options that a restore brings back.
inline void copyToOptions(const Globals& globals, WorldOptions& options) {
  options.gravity = globals.gameGravity;
  options.up = globals.up;
  options.characterMode = globals.characterMode;
}

struct State : Globals {
  Table<MaterialRecord> materials;
  Table<BodyRecord> bodies;
  Table<ColliderRecord> colliders;
  Table<JointRecord> joints;
  SerialSet brokenJoints;

  /// The state of each kind that no solver holds, under a type that its own folder defines.
  TypedStore otherKinds;

  DenseSet<ActiveBody> active;
  DenseSet<Command> commands;

  // A pair is active while either of its colliders is edited or on an active body.
  PairSet contacts;  ///< Each pair has the lower id first.
  PairSet triggers;  ///< Each pair has the sensor first.

  /// The level stamp (see <keel/level_stamp.hpp>) does not affect the simulation, so it is neither
  /// hashed nor written to bytes.
  std::uint64_t levelStamp{newLevelStamp()};

  // What happened since the last step.
  Vector<ColliderId> edited;       ///< Colliders added, teleported, reshaped or refiltered.
  Vector<Party> removedColliders;  ///< Kept for the events that end their pairs.
  /// Bodies that slept or woke. One may repeat, or have changed back.
  Vector<BodyId> sleepChanges;
  Vector<BodyId> fallen;  ///< The bodies that the last step reported as fallen.

  std::uint32_t sleepers{};

  const Motion& motionOf(const BodyRecord& body) const {
    const ActiveBody* entry = active.find(body.id);
    return entry != nullptr ? entry->motion : body.rest;
  }

  bool isAwake(BodyId body) const {
    const ActiveBody* entry = active.find(body);
    return entry != nullptr && entry->awake;
  }

  bool isEdited(const ColliderRecord& collider) const {
    return collider.editedFor == stepCount + 1;
  }

  /// Returns the pose of the collider's prepared shape, in SI units and world space.
  Pose poseOf(const ColliderRecord& collider) const {
    return motionOf(bodies[collider.body]).frame() * collider.spec->offset;
  }

  Party partyOf(const ColliderRecord& collider) const {
    return {collider.body, collider.id, bodies[collider.body].userData, collider.userData};
  }
};

/// Returns the velocity of a point on a body as the solver has it. That is zero for a sleeper, even
/// if its record holds a velocity.
inline Vec3 solverVelocityAt(const State& state, BodyId body, Vec3 point) {
  const ActiveBody* entry = state.active.find(body);
  if (entry == nullptr || !entry->awake) return {};
  return velocityAt(state.bodies[body], entry->motion, point);
}

/// Returns a body's angular velocity as the solver has it. The body may be null.
inline Vec3 solverSpinOf(const State& state, BodyId body) {
  const ActiveBody* entry = body ? state.active.find(body) : nullptr;
  return entry != nullptr && entry->awake ? entry->motion.angular : Vec3{};
}

}  // namespace keel::detail
