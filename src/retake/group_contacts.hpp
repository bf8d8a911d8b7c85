// The contacts of a group at one moment, as rows for its solver.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "events/held_contacts.hpp"
#include "retake/manifold.hpp"
#include "retake/survey.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

class GroupContacts {
 public:
  /// Makes the contacts of the survey's near encounters. They last until it looks again.
  void find(Group& group, const Survey& survey);

  bool empty() const { return contacts_.empty(); }

  /// If something is about to bounce, leaves out the members' lively contacts that are not, so that
  /// the impact reaches them in turn. Returns whether there were any.
  bool deferRelays(Group& group);

  /// Adds rows that keep the bodies apart for `seconds`, with friction and bounces. The members'
  /// velocities already hold what `pulls` add in those seconds. `liveliness` scales each
  /// restitution.
  void addVelocityRows(Group& group, ExactSolver& solver, float seconds,
                       std::span<const Acceleration> pulls, float liveliness);

  /// Returns about how much less lively the solved bounces must be, to add no energy.
  float excessLiveliness(const ExactSolver& solver) const;

  /// Adds the solved contacts to `held`, and each dynamic body that a member pushed to `pushed`.
  void report(Group& group, const ExactSolver& solver, std::uint32_t moment, HeldContacts& held,
              Vector<std::pair<BodyId, BodyId>>& pushed);

  /// Brings the gaps up to date with a drift that the group is about to make.
  void drift(Group& group, float seconds);

  bool overlap() const;

  /// Adds rows that undo part of each overlap, and let no other gap close.
  void addPositionRows(Group& group, ExactSolver& solver);

  /// Brings the gaps up to date with a share of the move that those rows were solved for.
  void follow(const ExactSolver& solver, float share);

 private:
  struct Point {
    Vec3 position;
    jacobian::Row row;  // from the other body to the member; its value is the gap
    std::size_t solved;
  };

  struct Contact {
    const Encounter* met;
    std::size_t first, count;
    float skin;  // the gap at which the solver has been holding the two
  };

  // The speed along a row: before the solve, and what must be added to the solver's after it.
  struct Rate {
    std::size_t row;
    float before, unsolved;
    float restitution;  // 0 unless it bounces
  };

  static Manifold takePatch(Group& group, std::span<const Encounter*> pending);
  void add(Group& group, const Encounter& met, const Manifold& manifold);
  std::span<Point> pointsOf(const Contact& contact) {
    return std::span(points_).subspan(contact.first, contact.count);
  }
  void addFriction(Group& group, ExactSolver& solver, const Encounter& met,
                   std::span<const Point> points, std::size_t firstRow, float approach);

  Vector<const Encounter*> pending_;  // null once it is in a contact
  Vector<Contact> contacts_;
  Vector<Point> points_;
  Vector<Rate> rates_;
  Vector<ContactPoint> reported_;
};

}  // namespace keel::detail
