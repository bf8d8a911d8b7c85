// The impulses that Jolt applied. Jolt tells its listener none, so they are read from its saved
// contacts, and only in a step in which they are asked for.
#pragma once

#include <array>
#include <cstddef>

#include "jolt/internals/saved_contacts.hpp"

namespace keel::jolt {

class SolvedImpulses {
 public:
  void makeRoom(ContactRoom room) {
    saved_.reserve(savedSizeOf(room));
    pairs_.reserve(room.pairs);
  }

  /// Call this after each step.
  void forget() { loaded_ = false; }

  /// Returns the normal impulse of each point of the manifold `key`.
  std::array<float, 4> of(const JPH::PhysicsSystem& system, const JPH::SubShapeIDPair& key);

 private:
  struct Pair {
    JPH::BodyPair bodies;
    std::uint32_t count;
    ByteReader manifolds;
  };

  void load(const JPH::PhysicsSystem& system);

  detail::Vector<std::byte> saved_;
  detail::Vector<Pair> pairs_;  ///< Sorted by bodies, as Jolt saves them.
  bool loaded_{};
};

}  // namespace keel::jolt
