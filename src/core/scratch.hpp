// Buffers that a world keeps only for their capacity, so that steps and spawns do not allocate.
// Each is filled and used up within one write or step.
#pragma once

#include <cstddef>
#include <vector>

#include "core/state.hpp"
#include "events/dispatcher.hpp"
#include "events/held_contacts.hpp"
#include "keel/solver/step_output.hpp"
#include "shapes/mass.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// One entry of `StepOutput::touching` that an event needs the points of.
struct WantedContact {
  Pair pair;
  std::size_t index{};
  ContactPhase phase{};

  /// Two colliders may touch in several pieces.
  std::pair<Pair, std::size_t> rank() const { return {pair, index}; }
};

/// The buffers behind a RestoreReport.
struct Changes {
  template <class Key>
  void addSources(const Vector<Key>& back, const Vector<Key>& gone) {
    for (const Key id : back) revivedSources.push_back(sourceOf(id));
    for (const Key id : gone) discardedSources.push_back(sourceOf(id));
  }

  Vector<BodyId> revived, discarded, moved;
  Vector<JointId> revivedJoints, discardedJoints;
  Vector<ColliderId> revivedColliders, discardedColliders;
  Vector<Source> revivedSources, discardedSources;  ///< Those that could have listeners.
};

/// What must be done to the solver, and to what the core derives, to go from one state to another.
/// An id may name an object of either state, or of both.
struct RestorePlan {
  /// Adds to `ids` the members of `list` for each planned body, from both states, and sorts them.
  template <class Key>
  void addAttached(const State& from, const State& to, SharedArray<Key> BodyRecord::*list,
                   Vector<Key>& ids) const {
    for (const State* state : {&from, &to}) {
      for (const BodyId id : bodies) {
        if (const BodyRecord* body = state->bodies.find(id))
          ids.insert(ids.end(), (body->*list).begin(), (body->*list).end());
      }
    }
    sortUnique(ids);
  }

  bool everything{};             ///< The solver starts afresh, whatever differs.
  bool includesMotion{};         ///< No solver part will follow, to put the bodies in motion.
  Vector<BodyId> bodies;         ///< The bodies to destroy and create again.
  Vector<JointId> joints;        ///< The joints to destroy and create again.
  Vector<ColliderId> colliders;  ///< The colliders that differ.
  Vector<ColliderId> retiled;    ///< The tile maps that differ in nothing but their tiles.
  Vector<BodyId> placed;         ///< The bodies in both states, at different poses.
};

struct Scratch {
  StepOutput output;

  // Once the core has edited `output.touching`, it ends with the pairs of `held`, and these are the
  // adapter's own indexes of the rest.
  HeldContacts held;
  Vector<std::size_t> solverTouches;

  Vector<BodyId> driven;         ///< Position-driven bodies that moved in the last step.
  Vector<BodyId> nonFinite;      ///< Bodies whose solved motion is invalid, in ascending id.
  Vector<Waypoint> sweptStarts;  ///< Where each swept body began the step.
  Vector<WantedContact> wantedContacts;
  std::vector<ContactPoint> points;
  Vector<Pair> begun, ended;
  Vector<ColliderId> neighbours;
  Vector<JointId> joints;
  Vector<MassPart> massParts;
  TypedStore otherKinds;  ///< The buffers of kinds whose types the core cannot name.
  Vector<BodyId> walk;    ///< The ids of body walks, stacked because walks may nest.

  std::vector<std::byte> hashed;
  std::vector<std::byte> solverPart;  ///< The seam fills this, and a snapshot copies it.
  RestorePlan restorePlan;
  Changes changes;

  // The following buffers are empty outside a BatchScope.

  Vector<ColliderRecord> newColliders;
  Vector<SolverBody> solverBodies;
  Vector<SolverCollider> solverColliders;
  Vector<ColliderId> colliderIds;
  Vector<BodyId> bodyIds;
};

/// Empties the buffers of a batch when it ends, and gives back the memory of one as large as a
/// level.
class BatchScope {
 public:
  explicit BatchScope(Scratch& scratch) : scratch_(scratch) {}
  BatchScope(const BatchScope&) = delete;
  BatchScope& operator=(const BatchScope&) = delete;
  ~BatchScope() {
    releaseScratch(scratch_.newColliders);
    releaseScratch(scratch_.solverColliders);
    releaseScratch(scratch_.colliderIds);
    releaseScratch(scratch_.bodyIds);
  }

 private:
  Scratch& scratch_;
};

}  // namespace keel::detail
