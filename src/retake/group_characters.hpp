// The characters in a group, as rows for its solver.
//
// A character is a body of its own mass that cannot turn. Its moves have already been swept through
// the level, so it has no contact with that. Instead it has a row for the ground under it, rows for
// the legs that brake it, and one for each wall that an earlier try has pushed it into.
#pragma once

#include <cstddef>
#include <span>

#include "events/held_contacts.hpp"
#include "kinds/characters/shoves.hpp"
#include "retake/group.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

class GroupCharacters {
 public:
  /// Gives the group's characters the flights of their moves, and sets their pulls.
  void begin(Group& group, std::span<const Wall> walls, std::span<Acceleration> pulls);

  bool empty() const { return members_.empty(); }

  /// A character brakes only in the solve that is `driven`, for all of `seconds`.
  void addVelocityRows(Group& group, ExactSolver& solver, float seconds, bool driven);

  /// Reads a solve that has become the group's velocities.
  void accept(Group& group, const ExactSolver& solver);

  void addPositionRows(Group& group, ExactSolver& solver);

  /// Returns what the step so far has done to each character, given the group's contacts.
  std::span<const Shove> finish(Group& group, const HeldContacts& contacts);

 private:
  // Rows give a little, so a character is at rest on its legs below this speed, in metres a second.
  static constexpr float kStill = 1e-3F;

  // A character that is going this much faster than it walks shoves other characters.
  static constexpr float kShovingSpeed = 0.1F;

  // The impulses that a character has taken from all that it touches.
  struct Pressure {
    void add(Vec3 impulse) {
      net += impulse;
      total += sizeOf(impulse);
    }

    Vec3 net;
    float total{};
  };

  struct Member {
    std::size_t index;
    const CharacterRecord* record;
    Up up;
    Vec3 target;   // where its moves end
    Vec3 drive;    // the velocity of its moves
    Vec3 stride;   // the velocity that its legs work for, relative to `ground`
    Vec3 plane{};  // the normal of the ground that it stands on, or else `up`
    std::size_t ground{Group::kWorld};
    bool stands{};
    bool holds{};     // its legs have kept it to its stride
    bool isCaught{};  // in the air, it has come to rest on a dynamic body that bears it
    Pressure pressure{};
  };

  // A row of the last solve that holds a member up, or keeps it out of a wall.
  struct Support {
    std::size_t member, row;
    Vec3 direction;
  };

  static Member describe(Group& group, std::size_t index);
  static float sinkingOf(Group& group, const Member& member);
  static Vec3 shiftOf(Group& group, const Member& member);
  static Vec3 slipOf(Group& group, const Member& member);
  static ExactSolver::Row rowOnGround(Group& group, const Member& member, Vec3 direction,
                                      float target);
  template <class Add>
  static void forEachWayToBrake(Group& group, const Member& member, Add add);
  static bool bears(Group& group, const Member& member, Vec3 impulse);
  static bool isBorneBy(Group& group, const Member& member, BodyId body, const ContactPoint& point,
                        Vec3 impulse);
  static void feel(Group& group, const HeldContacts& contacts, Member& member, Shove& shove);
  static void divideVelocity(Group& group, const Member& member, Shove& shove);

  Vector<Member> members_;
  std::span<const Wall> walls_;
  Vector<Support> supports_;
  Vector<Shove> shoves_;
};

}  // namespace keel::detail
