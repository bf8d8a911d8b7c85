// The fixture for tests that play the seeded game in several worlds.
#pragma once

#include <cstdint>
#include <vector>

#include <algorithm>

#include "conformance/fixture.hpp"
#include "conformance/random_play.hpp"

namespace keel::conformance {

class PlayTest : public WorldTest {
 protected:
  PhysicsWorld emptyWorld(int threads = 1) {
    WorldOptions options = playOptions(GetParam().dimension);
    options.threads = threads;
    options.determinism = std::min(options.determinism, capabilities().determinism);
    PhysicsWorld made = *PhysicsWorld::create(makeAdapter(), options);
    made.collectStayEvents(true);
    return made;
  }

  /// After `frames` frames of the game.
  PhysicsWorld playground(int frames = 0) {
    PhysicsWorld made = emptyWorld();
    buildPlayground(made);
    play(made, frames);
    return made;
  }

  /// Each frame's input depends on `game` and on the world's step count.
  static std::vector<Frame> play(PhysicsWorld& played, int frames, std::uint64_t game = 0) {
    std::vector<Frame> seen;
    seen.reserve(static_cast<std::size_t>(frames));
    for (int frame = 0; frame < frames; ++frame)
      seen.push_back(playFrame(played, game << 32 | played.stepCount()));
    return seen;
  }

  static Snapshot throughBytes(const Snapshot& snapshot) {
    return *Snapshot::fromBytes(snapshot.toBytes());
  }
};

}  // namespace keel::conformance
