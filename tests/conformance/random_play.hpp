// A seeded game: a busy scene, and edits of every kind that the adapter declares. What an edit does
// depends only on its seed and the world, so it can be made again after a rollback.
#pragma once

#include <cstdint>

#include "conformance/event_log.hpp"
#include "keel/keel.hpp"

namespace keel::conformance {

/// Some edits are refused, or warned of, so these worlds drop their diagnostics.
WorldOptions playOptions(Dimension dimension);

/// A floor, a stack that is asleep, loose bodies, a chain, a sensor, a lift and characters.
void buildPlayground(PhysicsWorld& world);

/// Makes up to three edits, and moves the characters.
void playInput(PhysicsWorld& world, std::uint64_t seed);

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
