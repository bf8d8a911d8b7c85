// Box2D's contact callbacks: they apply `ContactRules`, record what touched, and notice what Box2D
// wakes. Nothing recorded here outlives the next step.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "box2d/common/state.hpp"
#include "keel/events.hpp"
#include "keel/solver/contact_rules.hpp"
#include "keel/solver/step_output.hpp"

namespace keel::box2d {

class Contacts final : public b2ContactListener, public b2ContactFilter {
 public:
  /// Installs this object as the world's contact listener and filter.
  Contacts(State& state, const ContactRules& rules);

  /// Box2D wakes both bodies of a contact that an edit ends. Waking is the core's decision, so call
  /// this after every such edit.
  void undoWakes();

  /// Call these before and after an `AwakeStep`. They fill `touching` and `waypoints`.
  void beginStep(StepOutput& output);
  void endStep();

  void describeContact(std::size_t index, ContactPhase phase, std::vector<ContactPoint>& points);

  void makeRoom(const Capacity& capacity);
  void shrinkToFit();

 private:
  /// One solve of one contact. A continuous sub-step may replace the contact's own manifold, and
  /// never stores its impulses there.
  struct Solve {
    b2Contact* contact;
    b2Manifold manifold;
  };

  /// Where two bodies were when they met, which after a bounce is not where the step leaves them.
  struct ImpactPose {
    const b2Contact* contact;
    std::size_t order;  ///< The index of this impact among the step's impacts.

    /// The pose applies to the contact's entries in `solves_` from this index on.
    std::size_t firstSolve;

    b2Transform a, b;
  };

  bool ShouldCollide(b2Fixture* a, b2Fixture* b) override;
  void BeginContact(b2Contact* contact) override { recordWakes(*contact); }
  void EndContact(b2Contact* contact) override { recordWakes(*contact); }
  void PreSolve(b2Contact* contact, const b2Manifold* oldManifold) override;
  void PostSolve(b2Contact* contact, const b2ContactImpulse* impulse) override;

  void updateEditedContacts();
  void recordWakes(b2Contact& contact);
  void applySurface(b2Contact& contact);
  void recordImpact(b2Contact& contact);
  b2Manifold& recordSolve(b2Contact& contact);
  void recordUnsolvedContacts();
  const ImpactPose* findImpact(std::size_t index);

  State& state_;
  const ContactRules& rules_;
  StepOutput* output_{};  ///< Null outside a step.
  std::size_t awakeBeforeStep_{};
  detail::Vector<Solve> solves_;  ///< One entry for each pair in `StepOutput::touching`.
  detail::Vector<ImpactPose> impacts_;
  bool impactsSorted_{};
  detail::Vector<std::uint32_t> wokenByEdit_;
  detail::Vector<const b2Contact*> solvedOfWoken_;
};

}  // namespace keel::box2d
