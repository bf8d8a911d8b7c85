// Scenes larger than any solver's default buffers.
#include <algorithm>
#include <cmath>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class PileTest : public WorldTest {
 protected:
  // Drops a block of crates, 5 cm apart, on a thick floor.
  void expectNoneIsLost(int across, int deep, int high, float seconds) {
    add(fixed(box(1000, 5), {0, -5}));
    std::vector<BodyDesc> descs;
    for (int index = 0; index < across * deep * high; ++index) {
      const int x = index % across - across / 2;
      const int z = index / across % deep - deep / 2;
      const int y = index / (across * deep);
      const Vec3 cell{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
      descs.push_back(crate(cell * 1.05F + Vec3{0, 0.6F}));
    }
    const std::vector<BodyId> crates = *world->addBodies(descs);
    run(seconds);
    const auto lost = [this](BodyId id) { return !(world->body(id).position().y > 0); };
    EXPECT_EQ(std::count_if(crates.begin(), crates.end(), lost), 0);
    EXPECT_GE(log.starts.size(), crates.size()) << "every crate has landed on something";
  }
};

KEEL_SUITE_ON(Piles, PileTest);

TEST_P(Piles, FiveThousandCratesStayAboveTheFloor) {
  KEEL_NEEDS(Need::Crates);
  expectNoneIsLost(planar() ? 250 : 25, planar() ? 1 : 20, planar() ? 20 : 10, 2);
}

TEST_P(Piles, EightThousandCratesStayAboveTheFloor) {
  KEEL_NEEDS(Need::Crates);
  expectNoneIsLost(planar() ? 200 : 20, planar() ? 1 : 20, planar() ? 40 : 20, 2);
}

TEST_P(Piles, GrowingOneBodyAtATimeDisturbsNoContact) {
  add(ground());
  const RigidBody resting = add(ball({0, 0.5F}).sleepless());
  step(10);
  log.clear();
  for (int index = 0; index < 3000; ++index) {
    add(fixed(round(0.5F), {2 * static_cast<float>(index), 10}));
    if (index % 500 == 0) step();
  }
  step();
  EXPECT_TRUE(log.pairsUnchanged());
  EXPECT_THAT(resting.position(), isNear({0, 0.5F}, slop()));
}

}  // namespace
}  // namespace keel::conformance
