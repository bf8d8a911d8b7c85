// A body that lands by a vertex of smooth ground is stopped as it is anywhere else.
#include <algorithm>
#include <array>
#include <cmath>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

/// Ground that rises by `slope` up to x = 0, and by `bend` less from there on.
struct Hillside {
  float heightAt(float x) const { return x * (x < 0 ? slope : slope - bend); }

  Polyline outline() const {
    Polyline line;
    for (int point = -6; point <= 6; ++point) {
      const float x = static_cast<float>(point) / 2;
      line.points.push_back({x, heightAt(x)});
    }
    return line;
  }

  float slope, bend;
};

class LandingTest : public WorldTest {
 protected:
  static constexpr float kHalf = 0.4F;
  static constexpr float kSpeed = 6;

  static std::array<Vec3, 4> cornersAt(Pose pose) {
    return {pose * Vec3{-kHalf, -kHalf}, pose * Vec3{kHalf, -kHalf}, pose * Vec3{kHalf, kHalf},
            pose * Vec3{-kHalf, kHalf}};
  }

  /// Throws a box down so that its first corner meets the ground at `x`. Returns how deep it gets.
  float depthOfLanding(Hillside hill, float angle, float x) {
    open();
    add(fixed(hill.outline()));
    const Quat turn = Quat::fromAngle(angle);
    const Vec3 first = std::ranges::min(cornersAt({{}, turn}), {},
                                        [&](Vec3 at) { return at.y - hill.slope * at.x; });
    const RigidBody body = add(dynamic(box(kHalf, kHalf), Vec3{x, hill.heightAt(x) + 0.04F} - first)
                                   .with(&BodyDesc::rotation, turn)
                                   .moving({0, -kSpeed}));
    float depth = 0;
    for (int frame = 0; frame < 5; ++frame) {
      step();
      for (const Vec3 corner : cornersAt(body.pose()))
        depth = std::max(depth, hill.heightAt(corner.x) - corner.y);
    }
    return depth;
  }
};

KEEL_SUITE_ON(Landing, LandingTest);

TEST_P(Landing, ABoxSinksNoMoreThanAStepsTravelBesideAVertex) {
  KEEL_NEEDS(ShapeType::Polyline, Need::Crates);
  for (const float slope : {-0.3F, -0.1F, 0.0F, 0.2F}) {
    for (const float bend : {-0.05F, 0.0F, 0.008F, 0.015F, 0.05F, 0.2F}) {
      for (const float angle : {0.0F, 0.1F, 0.4F, 0.78F, 1.2F}) {
        for (int place = -8; place <= 8; ++place) {
          const float x = static_cast<float>(place) / 150;
          EXPECT_LT(depthOfLanding({slope, bend}, angle, x), 1.1F * kSpeed * kDt)
              << "slope " << slope << ", bend " << bend << ", angle " << angle << ", x " << x;
        }
      }
    }
  }
}

}  // namespace
}  // namespace keel::conformance
