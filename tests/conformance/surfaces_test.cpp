// Bodies bounce without gaining energy, cross seams as if there were none, and rest where they
// should.
#include <algorithm>

#include "conformance/level_fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(Bounces, LevelTest);

TEST_P(Bounces, ALivelyBallRestsWhenItsBouncesRunOut) {
  for (const float dt : {1.0F / 30, kDt, 1.0F / 144}) {
    for (const float radius : {0.03F, 0.5F}) {
      for (const float restitution : {0.6F, 0.9F, 0.95F}) {
        open();
        add(ground());
        const RigidBody body =
            add(ball({0, 2 + radius}, radius).with(&ColliderDesc::restitution, restitution));
        float speed = std::sqrt(4 * kG);
        float expected = speed / kG;
        while (speed > 1) expected += 2 * (speed *= restitution) / kG;
        float lastMoved = 0;
        for (int done = 1; static_cast<float>(done) * dt < 1.3F * expected + 1; ++done) {
          step(1, dt);
          if (length(body.linearVelocity()) > 0.1F) lastMoved = static_cast<float>(done) * dt;
        }
        // A bounce may come a step early or late, which at 30 Hz is a sixth of the last ones.
        EXPECT_NEAR(lastMoved, expected, expected * (0.05F + 4 * dt))
            << dt << ' ' << radius << ' ' << restitution;
      }
    }
  }
}

TEST_P(Bounces, AnElasticBallKeepsItsHeightWhateverPullsIt) {
  for (const float pull : {3.0F, kG, 40.0F}) {
    for (const float radius : {0.03F, 0.5F}) {
      for (const char source : {'g', 'f', 'a'}) {
        open({.gravity = Vec3{0, source == 'g' ? -pull : 0}});
        add(ground());
        if (source == 'f') addField({.law = UniformField{{0, -pull}}});
        const RigidBody body =
            add(ball({0, 2 + radius}, radius).with(&ColliderDesc::restitution, 1.0F));
        float highest = 0;
        float lately = 0;
        for (int done = 0; done < 1800; ++done) {
          if (source == 'a') body.applyForce({0, -pull});
          step();
          highest = std::max(highest, body.position().y - radius);
          lately = done < 1600 ? 0 : std::max(lately, body.position().y - radius);
        }
        EXPECT_LT(highest, 2.05F) << pull << ' ' << radius << source;
        EXPECT_GT(lately, 1.8F) << pull << ' ' << radius << source;
      }
    }
  }
}

TEST_P(Bounces, AStrongPullBouncesNothingThatRests) {
  if (!capabilities().traits.locatesContacts) GTEST_SKIP() << "Needs: locatesContacts;";
  for (const float restitution : {0.5F, 1.0F}) {
    open(kWeightless);
    add(ground());
    addField({.law = UniformField{{0, -200}}});
    const RigidBody body = add(ball({0, 0.5F}).with(&ColliderDesc::restitution, restitution));
    for (int done = 0; done < 120; ++done) {
      step();
      ASSERT_LT(body.position().y, 0.51F) << restitution;
    }
  }
}

TEST_P(Bounces, ABoxOfElasticBallsDoesNotHeatUp) {
  add(ground().frictionless());
  for (const float side : {-3.0F, 1.0F}) add(wall(side).frictionless());
  std::vector<RigidBody> balls;
  balls.reserve(12);
  for (int count = 0; count < 12; ++count) {
    balls.push_back(add(ball({between(-0.7F, 0.7F), 0.3F + 0.45F * static_cast<float>(count)}, 0.2F)
                            .frictionless()
                            .with(&ColliderDesc::restitution, 1.0F)));
  }
  const auto energy = [&balls] {
    float sum = 0;
    for (const RigidBody each : balls)
      sum += lengthSquared(each.linearVelocity()) / 2 + kG * each.position().y;
    return sum;
  };
  const float start = energy();
  for (int second = 0; second < 30; ++second) {
    run(1);
    ASSERT_LT(energy(), 1.03F * start)
        << second;  // a velocity runs half a step ahead of its position
  }
}

TEST_P(Bounces, FrictionAddsNoEnergyToARodThatLandsAtAnAngle) {
  KEEL_NEEDS(Need::Crates, QueryType::Overlap);
  for (const float restitution : {0.9F, 1.0F}) {
    for (int slant = 1; slant < 30; ++slant) {
      open(kWeightless);
      add(ground());
      const RigidBody rod =
          add(dynamic(block({0.5F, 0.03F, 0.03F}), {0, 0.7F})
                  .with(&BodyDesc::rotation, Quat::fromAngle(0.1F * static_cast<float>(slant)))
                  .with(&ColliderDesc::restitution, restitution)
                  .moving({7, -8}));
      run(0.5F);
      const float spin = rod.angularVelocity().z;
      EXPECT_LT(lengthSquared(rod.linearVelocity()) + spin * spin / 12, 1.02F * (49 + 64))
          << restitution << ' ' << slant;
    }
  }
}

TEST_P(Bounces, AnImpactTravelsDownARowOfBallsToTheLast) {
  KEEL_NEEDS(QueryType::Overlap);
  for (const float radius : {0.0285F, 0.3F}) {
    for (const float gap : {0.0F, 0.002F, 0.01F, 0.05F}) {
      open(kWeightless);
      const auto addBall = [&](float x) {
        return add(ball({x, 0}, radius).frictionless().with(&ColliderDesc::restitution, 1.0F));
      };
      std::vector row{addBall(-1.37F)};
      row[0].setLinearVelocity({3, 0});
      for (const float place : {0.0F, 1.0F, 2.0F, 3.0F})
        row.push_back(addBall(place * (2 * radius + gap)));
      run(1);
      for (const RigidBody each : row) {
        EXPECT_NEAR(each.linearVelocity().x, each.id() == row.back().id() ? 3 : 0, 0.03F)  // 1%
            << radius << ' ' << gap;
      }
    }
  }
}

class SeamTest : public LevelTest {
 protected:
  void SetUp() override {
    LevelTest::SetUp();
    KEEL_NEEDS(QueryType::Overlap);
  }

  // Lays copies of a floor that is `width` across side by side, from x = -width / 2.
  void pave(Sketch tile, float width, float length) {
    for (; tile.position.x < length + width; tile.position.x += width) add(tile);
  }
};

KEEL_SUITE_ON(Seams, SeamTest);

TEST_P(Seams, ABallRollsFromOneFloorOntoTheNext) {
  for (const Sketch& tile : floors(4, 0.5F)) {
    for (const float radius : {0.05F, 0.25F, 1.0F}) {
      for (const float speed : {1.0F, 5.0F, 16.0F, 40.0F}) {
        open();
        pave(tile, 2, 3 * speed);
        const RigidBody body = add(ball({0, radius}, radius));
        run(0.3F);
        const float rest = body.position().y;
        body.setLinearVelocity({speed, 0});
        body.setAngularVelocity({0, 0, -speed / radius});
        float hop = 0;
        for (int done = 0; done < 150; ++done) {
          step();
          hop = std::max(hop, std::abs(body.position().y - rest));
        }
        SCOPED_TRACE(testing::Message() << nameOf(tile) << ' ' << radius << ' ' << speed);
        // The first bound is a solver's skin. In sub-steps, the point that a ball stands on rolls
        // up off the ground, so the ball ends each step a little sunk, and falling.
        const bool sinks = capabilities().traits.subSteps;
        EXPECT_LT(hop, sinks ? 0.02F : 0.011F);
        const Vec3 velocity = body.linearVelocity();
        EXPECT_THAT((Vec3{velocity.x, sinks ? 0 : velocity.y, velocity.z}),
                    isNear({speed, 0}, 0.03F * speed));
      }
    }
  }
}

TEST_P(Seams, ACrateSlidesOverTilesAsFarAsOverOneFloor) {
  KEEL_NEEDS(Need::Crates);
  for (const Sketch& tile : floors(2, 0.5F)) {
    for (const float half : {0.1F, 0.4F, 0.8F}) {
      for (const float speed : {2.0F, 4.3F, 9.0F}) {
        open();
        pave(tile.with(&ColliderDesc::friction, 0.1F), 1, speed * speed / 1.9F + 1);
        const RigidBody body =
            add(dynamic(box(half, half), {0, half + 0.03F}).with(&ColliderDesc::friction, 0.1F));
        run(0.3F);
        body.setLinearVelocity({speed, 0});
        run(speed / 0.981F + 0.2F);
        const float expected = speed * speed / (0.2F * kG);
        EXPECT_THAT(body.position(), isNear({expected, half}, 0.03F * expected))
            << nameOf(tile) << ' ' << half << ' ' << speed;
      }
    }
  }
}

TEST_P(Seams, ParcelsRideFromBeltToBelt) {
  KEEL_NEEDS(Need::Crates, Feature::SurfaceVelocity);
  for (const float speed : {0.1F, 0.5F, 3.0F}) {
    for (const float half : {0.05F, 0.3F}) {
      open();
      pave(fixed(block({0.25F, 0.1F, 1}), {0, -0.1F})
               .with(&ColliderDesc::surfaceVelocity, {speed, 0}),
           0.5F, 3);
      const RigidBody parcel =
          add(dynamic(block({half, half / 2, half}), {0, half / 2 + 0.02F}).moving({speed, 0}));
      run(2.5F / speed);
      EXPECT_THAT(parcel.position(), isNear({2.5F, half / 2}, 0.04F)) << speed << ' ' << half;
    }
  }
}

TEST_P(Seams, ABallThatLandsOnASeamBouncesStraight) {
  for (const Sketch& tile : floors(4, 0.5F)) {
    for (int place = -4; place <= 4; ++place) {
      open();
      pave(tile, 2, 2);
      const Vec3 above{1 + 0.03F * static_cast<float>(place), 1.5F};
      const RigidBody body = add(ball(above, 0.25F).with(&ColliderDesc::restitution, 0.7F));
      run(3);
      EXPECT_NEAR(body.position().x, above.x, 0.01F) << nameOf(tile) << ' ' << place;
    }
  }
}

TEST_P(Seams, AKerbIsStillAKerb) {
  KEEL_NEEDS(Need::Crates);
  add(ground().frictionless());
  add(fixed(block({1, 0.03F, 1}), {3, 0}).frictionless());
  const RigidBody body =
      add(dynamic(block({0.5F, 0.1F, 0.5F}), {0, 0.1F}).frictionless().moving({1.5F, 0}));
  run(2);
  EXPECT_NEAR(body.position().x, 1.5F, 0.1F);
}

KEEL_SUITE_ON(Resting, LevelTest);

TEST_P(Resting, ATallColumnStandsAndSleeps) {
  KEEL_NEEDS(Need::Crates, QueryType::Overlap);
  for (const int count : {10, 14, 20, 35}) {
    for (const float half : {0.1F, 0.5F}) {
      for (const float gap : {0.0F, 0.02F, count <= 20 ? 0.2F : 0.01F}) {
        open();
        add(ground());
        RigidBody top;
        for (int at = 0; at < count; ++at)
          top = add(dynamic(box(half, half), {0, half * (1 + (2 + gap) * static_cast<float>(at))}));
        run(6);
        SCOPED_TRACE(testing::Message() << count << " of " << half << ", " << gap);
        const auto boxes = static_cast<float>(count);
        EXPECT_NEAR(top.position().y, half * (2 * boxes - 1), 0.003F * boxes);  // a skin for each
        EXPECT_LT(length({top.position().x, 0, top.position().z}), half / 2);
        EXPECT_TRUE(top.sleeping() || !missing(Feature::Sleep).empty());
      }
    }
  }
}

TEST_P(Resting, AColumnOfTwentyStandsWhereNothingSleeps) {
  KEEL_NEEDS(Need::Crates, QueryType::Overlap);
  for (const float half : {0.1F, 0.5F}) {
    open({.sleeping = {.enabled = false}});
    add(ground());
    RigidBody top;
    for (int at = 0; at < 20; ++at)
      top = add(dynamic(box(half, half), {0, half * static_cast<float>(1 + 2 * at)}));
    run(20);
    EXPECT_THAT(top.position(), isNear({0, 39 * half}, 0.9F * half + 0.07F))
        << half;  // it may lean as far as it sways
  }
}

TEST_P(Resting, ACentimetreCubeSinksUnderAMillimetre) {
  KEEL_NEEDS(Need::Crates);
  for (const Sketch& floor : floors(20, 1)) {
    for (const float drop : {0.0F, 0.003F, 0.05F, 1.0F}) {
      open();
      add(floor);
      const RigidBody cube =
          add(dynamic(box(0.005F, 0.005F), {0.3F, 0.005F + drop}).derivingMass());
      run(3);
      EXPECT_GT(cube.position().y, 0.004F) << nameOf(floor) << ' ' << drop;
      EXPECT_LT(cube.position().y, 0.005F + 0.015F);  // Box2D 2.4 keeps a skin
      EXPECT_TRUE(cube.sleeping() || !missing(Feature::Sleep).empty());
    }
  }
}

}  // namespace
}  // namespace keel::conformance
