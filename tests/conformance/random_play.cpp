#include "conformance/random_play.hpp"

#include "conformance/fixture.hpp"
#include "keel/difference.hpp"

namespace keel::conformance {
namespace {

template <class T>
std::vector<T> copyOfSpan(std::span<const T> items) {
  return {items.begin(), items.end()};
}

}  // namespace

Frame::Frame(const PhysicsWorld& world)
    : stateHash(world.stateHash()),
      geometryRevision(world.geometryRevision()),
      checksum(world.checksum()),
      moved(copyOfSpan(world.movedBodies())),
      starts(copyOfSpan(world.events<CollisionStart>())),
      stays(copyOfSpan(world.events<CollisionStay>())),
      ends(copyOfSpan(world.events<CollisionEnd>())),
      enters(copyOfSpan(world.events<TriggerEnter>())),
      exits(copyOfSpan(world.events<TriggerExit>())),
      sleeps(copyOfSpan(world.events<BodySleep>())),
      wakes(copyOfSpan(world.events<BodyWake>())),
      breaks(copyOfSpan(world.events<JointBreak>())),
      falls(copyOfSpan(world.events<FellOutOfWorld>())) {}

Frame playFrame(PhysicsWorld& world, std::uint64_t seed) {
  playInput(world, seed);
  EXPECT_TRUE(world.step(kDt));
  return Frame(world);
}

std::string differenceBetween(const PhysicsWorld& first, const PhysicsWorld& second) {
  const auto difference = firstDifference(*first.createSnapshot(), *second.createSnapshot());
  return difference ? toString(*difference) : "";
}

}  // namespace keel::conformance
