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
  /// Becomes the world's listener and filter.
  Contacts(State& state, const ContactRules& rules);

  /// Box2D leaves a contact alone while neither body is awake, yet solves it as it stands in the
  /// step that wakes one. This has the next step update the body's contacts first.
  void markEdited(b2Body& body);

  /// Box2D wakes both bodies of a contact that an edit ends. That is the core's decision, so every
  /// such edit is followed by this.
  void undoWakes();

  /// These two go around `b2World::Step`, and fill `touching` and `waypoints`.
  void beginStep(StepOutput& output);
  void endStep();

  void describe(std::size_t index, std::vector<ContactPoint>& points);

 private:
  /// One solve of one contact. A continuous sub-step may replace the contact's own manifold, and
  /// never stores its impulses there.
  struct Solve {
    b2Contact* contact;
    b2Manifold manifold;
  };

  /// Where two bodies were when they met, which after a bounce is not where the step leaves them.
  struct Meeting {
    const b2Contact* contact;
    std::size_t order;       ///< Its place among the step's meetings.
    std::size_t firstSolve;  ///< It holds for the contact's entries in `solves_` from here on.
    b2Transform a, b;
  };

  bool ShouldCollide(b2Fixture* a, b2Fixture* b) override;
  void BeginContact(b2Contact* contact) override { noteWakes(*contact); }
  void EndContact(b2Contact* contact) override { noteWakes(*contact); }
  void PreSolve(b2Contact* contact, const b2Manifold* oldManifold) override;
  void PostSolve(b2Contact* contact, const b2ContactImpulse* impulse) override;

  void updateEditedContacts();
  void noteWakes(b2Contact& contact);
  void applySurface(b2Contact& contact);
  void recordMeeting(b2Contact& contact);
  b2Manifold& recordSolve(b2Contact& contact);
  void recordUnsolvedContacts();
  const Meeting* findMeeting(std::size_t index);

  State& state_;
  const ContactRules& rules_;
  StepOutput* output_{};  ///< Null outside `b2World::Step`.
  std::size_t awakeBeforeStep_{};
  std::vector<Solve> solves_;  ///< One for each of `StepOutput::touching`.
  std::vector<Meeting> meetings_;
  bool meetingsSorted_{};
  std::vector<std::uint32_t> wokenByEdit_;
  std::vector<const b2Contact*> solvedOfWoken_;
};

}  // namespace keel::box2d
