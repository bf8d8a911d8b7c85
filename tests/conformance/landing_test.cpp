// A body that lands by a vertex of smooth ground is stopped as it is anywhere else.
#include <algorithm>
#include <array>
#include <cmath>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

/// Ground that rises by `slope` up to x = 0, and by `bend` less from there on. Tiles can follow it
/// exactly if both are whole 240ths.
struct Hillside {
  float heightAt(float x) const { return x * (x < 0 ? slope : slope - bend); }

  Sketch outline(float reach) const {
    Polyline line;
    for (int point = -6; point <= 6; ++point) {
      const float x = reach * static_cast<float>(point) / 6;
      line.points.push_back({x, heightAt(x)});
    }
    return {{.colliders = {{.shape = line}}}};
  }

  Sketch tiles(float reach) const {
    const TileKind left{.start = 0.5F + heightAt(-1), .end = 0.5F};
    const TileKind right{.start = 0.5F, .end = 0.5F + heightAt(1)};
    const TileMap map{2, 1, {1, 2}, {reach, reach}, {left, right}};
    return {{.position = {-reach, reach / 2}, .colliders = {{.shape = map}}}};
  }

  float slope, bend;
};

struct Drop {
  float half, speed, dt;
};

class LandingTest : public WorldTest {
 protected:
  using Builder = Sketch (Hillside::*)(float) const;

  static std::array<Vec3, 4> cornersAt(Pose pose, float half) {
    return {pose * Vec3{-half, -half}, pose * Vec3{half, -half}, pose * Vec3{half, half},
            pose * Vec3{-half, half}};
  }

  /// Throws a box down so that its first corner meets the ground at `x`. Returns how deep it gets.
  float depthOfLanding(Builder build, Hillside hill, Drop drop, float angle, float x) {
    open();
    add((hill.*build)(std::max(3.0F, 8 * drop.half)));
    const auto depthOf = [&](Pose pose) {
      float depth = 0;
      for (const Vec3 corner : cornersAt(pose, drop.half))
        depth = std::max(depth, hill.heightAt(corner.x) - corner.y);
      return depth;
    };
    const Quat turn = Quat::fromAngle(angle);
    const Vec3 first = std::ranges::min(cornersAt({{}, turn}, drop.half), {},
                                        [&](Vec3 at) { return at.y - hill.slope * at.x; });
    Vec3 start = Vec3{x, hill.heightAt(x)} - first;
    start.y += depthOf({start, turn}) + 0.4F * drop.speed * drop.dt;
    const RigidBody body = add(dynamic(box(drop.half, drop.half), start)
                                   .with(&BodyDesc::rotation, turn)
                                   .moving({0, -drop.speed}));
    float depth = 0;
    for (int frame = 0; frame < 5; ++frame) {
      step(1, drop.dt);
      depth = std::max(depth, depthOf(body.pose()));
    }
    return depth;
  }

  /// Tries every `stride`th of 17 places by the vertex, on each of many hills.
  void expectStopped(Builder build, Drop drop, float most, int stride) {
    int place = 0;
    for (const float slope : {-60.0F, -24.0F, 0.0F, 48.0F}) {
      for (const float bend : {-12.0F, 0.0F, 2.0F, 4.0F, 12.0F, 48.0F}) {
        for (const float angle : {0.0F, 0.1F, 0.4F, 0.78F, 1.2F}) {
          for (place %= 17; place < 17; place += stride) {
            const float x = static_cast<float>(place - 8) / 150;
            EXPECT_LT(depthOfLanding(build, {slope / 240, bend / 240}, drop, angle, x), most)
                << "half " << drop.half << ", speed " << drop.speed << ", dt " << drop.dt
                << ", slope " << slope << ", bend " << bend << ", angle " << angle << ", x " << x;
          }
        }
      }
    }
  }

  /// No box may sink further than it travels in this many steps.
  void expectAllStopped(Builder build, float steps) {
    expectStopped(build, {0.4F, 6, kDt}, steps * 6 * kDt, 1);
    for (const float half : {0.05F, 0.4F, 3.0F}) {
      for (const float speed : {2.0F, 8.0F, 25.0F}) {
        for (const float rate : {30.0F, 60.0F, 144.0F}) {
          const float travel = std::min((speed + kG / rate) / rate, half);
          expectStopped(build, {half, speed, 1 / rate}, steps * travel, 15);
        }
      }
    }
  }
};

KEEL_SUITE_ON(Landing, LandingTest);

TEST_P(Landing, ABoxSinksNoMoreThanAStepsTravelBesideAVertex) {
  KEEL_NEEDS(ShapeType::Polyline, Need::Crates);
  expectAllStopped(&Hillside::outline, 1.1F);
}

// These edges are long, so a solver may hold a flat box only at the crest for a step. It has
// sunk by 0.6 of a step's travel, and its far corner then swings down by 0.75 more.
TEST_P(Landing, ABoxSinksLittleMoreWhereTwoTilesMeet) {
  KEEL_NEEDS(ShapeType::TileMap, Need::Crates);
  expectAllStopped(&Hillside::tiles, 1.4F);
}

}  // namespace
}  // namespace keel::conformance
