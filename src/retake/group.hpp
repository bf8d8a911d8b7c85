// The bodies whose step the core is taking, and those that they meet on the way.
#pragma once

#include <cstddef>
#include <span>

#include "keel/detail/joint_rows.hpp"
#include "retake/exact_solver.hpp"
#include "retake/solved_step.hpp"
#include "support/dense_set.hpp"

namespace keel::detail {

struct Participant {
  BodyId id{};
  const BodyRecord* record{};
  Flight flight{};  ///< As of `Group::time`.
  float reach{};    ///< No point of a body that moves is further from its pivot.
  Pose held{};      ///< Where the solver has the body, which is where its queries find it.
  const MassProperties* mass{};

  // These two are for a member that is a character.
  ColliderId ground{};  ///< A row of its own holds it on this, in place of a contact.
  bool shoves{};        ///< It is being knocked along, and so meets other characters.
};

/// Participants are named by index, and the members come first. Any other follows the path that the
/// solver gave it, whatever the members do to it.
class Group {
 public:
  static constexpr std::size_t kWorld = ExactSolver::kNone;

  /// Starts the members as they began the step.
  void begin(SolvedStep& step, std::span<const BodyId> members);

  SolvedStep& step() const { return *step_; }
  const World& world() const { return step_->world(); }
  float time() const { return time_; }  ///< The seconds since the step began.

  std::size_t memberCount() const { return members_; }
  bool isMember(std::size_t index) const { return index < members_; }
  bool isMember(BodyId body) const;
  std::span<Participant> members() { return all().first(members_); }
  std::span<Participant> all() { return {participants_.begin(), participants_.end()}; }
  Participant& operator[](std::size_t index) { return all()[index]; }

  /// Returns the body's index, or `kWorld` for a null id. Adding it invalidates references.
  std::size_t meet(BodyId body);

  /// Moves every participant on.
  void drift(float seconds);

  /// Moves every participant but the members on, to `time`.
  void wait(float time);

  /// The members' whole mass, and about their whole moment of inertia.
  float mass() const { return mass_; }
  float moment() const { return moment_; }

  /// Returns the greatest speed of any member.
  float fastest();

  /// Returns the stiffness at which a row gives by about a ten-thousandth of what it stops.
  double firmnessOf(const jacobian::Row& row) const;

  /// Returns a member as the solver takes it, with the velocities of its flight.
  ExactSolver::Body toBody(std::size_t member);

  /// Returns the row between two participants, with the rate that the non-members give it taken off
  /// its target if they `move`.
  ExactSolver::Row toRow(std::size_t a, std::size_t b, const jacobian::Row& row, double target,
                         bool move = true);

  /// Adds `angular` times the spin of a third participant to the rate of a row from `toRow`.
  void addSpinOf(std::size_t third, Vec3 angular, ExactSolver::Row& row, bool move = true);

 private:
  Participant& add(const BodyRecord& body, const Flight& flight);

  SolvedStep* step_{};
  DenseSet<Participant> participants_;
  std::size_t members_{};
  float time_{}, mass_{}, moment_{};
};

inline Flight flightOf(Group& group, std::size_t end) {
  return end == Group::kWorld ? Flight{} : group[end].flight;
}

}  // namespace keel::detail
