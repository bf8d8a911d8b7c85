// The impulses of contacts, worked out only when they are asked for. Jolt tells its listener none.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "contact.hpp"
#include "space.hpp"
#include "state/saved_contacts.hpp"

namespace keel::jolt {

/// What it takes to stop two bodies from closing, with nothing else in the world.
///
/// That is the whole of an impact. What Jolt 5.5 solves in its first step is only a part, since the
/// bodies may still use up the gap between them.
class ImpulseEstimator {
 public:
  /// Sets the `estimate` of every point. `contacts` are all those of one pair of bodies.
  void estimate(const Space& space, std::span<Contact> contacts);

 private:
  struct Side {
    JPH::Vec3 lever;            ///< Takes the body's spin to its speed along the normal.
    JPH::Vec3 linear, angular;  ///< What a unit of impulse adds to the body's velocities.
  };

  struct Row {
    JPH::Vec3 normal;
    std::array<Side, 2> sides;
    float mass, speedToRemove;
    float* impulse;
  };

  std::vector<Row> rows_;
};

/// The impulses that Jolt applied, read from its saved contacts, which is the only way to them.
class SolvedImpulses {
 public:
  /// After each step.
  void forget() { loaded_ = false; }

  /// Along the normal, for each point of a contact that is `cached`.
  std::array<float, 4> of(const JPH::PhysicsSystem& system, const Contact& contact);

 private:
  struct Pair {
    JPH::BodyPair bodies;
    std::uint32_t count;
    ByteReader manifolds;
  };

  void load(const JPH::PhysicsSystem& system);

  std::vector<std::byte> saved_;
  std::vector<Pair> pairs_;  ///< In ascending order, as Jolt saves them.
  bool loaded_{};
};

}  // namespace keel::jolt
