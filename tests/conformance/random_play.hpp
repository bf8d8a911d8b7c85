// Plays the seeded game a frame at a time, and keeps all that each frame shows.
#pragma once

#include <cstdint>

#include "conformance/event_log.hpp"
#include "conformance/random_input.hpp"
#include "keel/keel.hpp"

namespace keel::conformance {

/// All that a game can observe of the last step.
struct Frame {
  explicit Frame(const PhysicsWorld& world);

  bool operator==(const Frame&) const = default;

  std::uint64_t stateHash{}, geometryRevision{};
  std::uint32_t checksum{};
  std::vector<MovedBody> moved;
  std::vector<CollisionStart> starts;
  std::vector<CollisionStay> stays;
  std::vector<CollisionEnd> ends;
  std::vector<TriggerEnter> enters;
  std::vector<TriggerExit> exits;
  std::vector<BodySleep> sleeps;
  std::vector<BodyWake> wakes;
  std::vector<JointBreak> breaks;
  std::vector<FellOutOfWorld> falls;
};

/// Makes the edits of `seed`, and steps.
Frame playFrame(PhysicsWorld& world, std::uint64_t seed);

/// What first differs between two worlds, in words. Empty if nothing.
std::string differenceBetween(const PhysicsWorld& first, const PhysicsWorld& second);

}  // namespace keel::conformance
