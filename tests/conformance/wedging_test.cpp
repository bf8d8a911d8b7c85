// A body with no bounce that is driven into a notch is not thrown out of it again.
#include <algorithm>
#include <cmath>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class WedgingTest : public WorldTest {
 protected:
  /// Two faces that meet at the origin, each `lean` from the vertical.
  void addNotch(float lean) {
    for (const float side : {-1.0F, 1.0F}) {
      const Quat turn = Quat::fromAngle(-side * lean);
      add(fixed(box(2, 40), turn * Vec3{2 * side, 38}).with(&BodyDesc::rotation, turn));
    }
  }

  /// Returns the most that the body's energy rises above its lowest so far, for each kilogram.
  float mostGainOf(RigidBody body, float rate) {
    float least = kInfinity;
    float most = 0;
    for (int done = 0; static_cast<float>(done) < 0.7F * rate; ++done) {
      step(1, 1 / rate);
      const float spin = body.angularVelocity().z;
      const float energy = (lengthSquared(body.linearVelocity()) +
                            body.inertia().m[2][2] / body.mass() * spin * spin) /
                           2;
      least = std::min(least, energy);
      most = std::max(most, energy - least);
    }
    return most;
  }
};

KEEL_SUITE_ON(Wedging, WedgingTest);

TEST_P(Wedging, ASlabGainsNoEnergyFromHavingSunkIn) {
  KEEL_NEEDS(Need::Crates);
  for (const float rate : {30.0F, 60.0F, 120.0F}) {
    for (const float half : {1.0F, 5.0F}) {
      for (const float speed : {6.0F, 15.0F, 25.0F}) {
        for (const float lean : {0.3F, 0.5F, 0.8F}) {
          for (const float angle : {0.0F, 0.2F, 0.5F, 0.9F}) {
            open(kWeightless);
            addNotch(lean);
            const float height = 1.05F * half / std::sin(lean) + 0.5F;
            const RigidBody slab = add(dynamic(box(half, half / 4), {0, height})
                                           .with(&BodyDesc::rotation, Quat::fromAngle(angle))
                                           .moving({-speed / 2, -speed}));

            // That would lift it by 5 cm.
            EXPECT_LT(mostGainOf(slab, rate), 0.5F)
                << rate << " Hz, " << half << " m, " << speed << " m/s, " << lean << ", " << angle;
          }
        }
      }
    }
  }
}

}  // namespace
}  // namespace keel::conformance
