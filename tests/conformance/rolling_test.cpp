// Rolling and spinning friction, against the closed forms for a solid ball and a solid disc.
#include <algorithm>
#include <cmath>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

// A contact's load is known a step late, and an iterative solver gets it right to about 1%.
constexpr float kRate = 0.03F;

class RollingTest : public WorldTest {
 protected:
  // The moment of inertia over the mass times the square of the radius.
  static float roundness() { return planar() ? 0.5F : 0.4F; }

  // Opens a world whose gravity leans towards +X, as it does on a slope of that gradient.
  void openOn(const MaterialDesc& surface, float gradient = 0) {
    open({.gravity = normalized(Vec3{gradient, -1}) * kG});
    material = world->addMaterial(surface)->id();
    add(ground(200).with(&ColliderDesc::material, material).with(&ColliderDesc::friction, 1.0F));
  }

  RigidBody roll(float radius, float mass, float speed) {
    return add(ball({0, radius}, radius)
                   .with(&BodyDesc::mass, mass)
                   .sleepless()
                   .moving({speed, 0})
                   .spinning(-speed / radius));
  }

  // The mean acceleration along X over half a second, after a quarter to settle.
  float accelerationOf(RigidBody body, int rate = 60) {
    const float dt = 1 / static_cast<float>(rate);
    step(rate / 4, dt);
    const float before = body.linearVelocity().x;
    step(rate / 2, dt);
    return 2 * (body.linearVelocity().x - before);
  }

  MaterialId material;
};

KEEL_SUITE_ON(Rolling, RollingTest);

TEST_P(Rolling, ABallSlowsAtTheSameRateWhateverItsSizeMassAndStep) {
  for (const float coefficient : {0.01F, 0.15F}) {
    for (const float radius : {0.1F, 0.5F, 3.0F}) {
      for (const float mass : {0.05F, 900.0F}) {
        for (const int rate : {30, 60, 240}) {
          openOn({});  // a ball that turns far in a step may still be settling into soft ground
          const float drift = accelerationOf(roll(radius, mass, 2), rate);
          EXPECT_NEAR(drift, 0, 0.01F);
          openOn({.rollingFriction = coefficient});
          const float expected = -coefficient * kG / (1 + roundness());
          EXPECT_NEAR(accelerationOf(roll(radius, mass, 2), rate) - drift, expected,
                      -expected * kRate)
              << coefficient << ", " << radius << " m, " << mass << " kg, " << rate << " Hz";
        }
      }
    }
  }
}

TEST_P(Rolling, ABallStopsWhereItsEnergyRunsOutAndStaysThere) {
  for (const float coefficient : {0.05F, 0.3F}) {
    openOn({.rollingFriction = coefficient});
    const RigidBody body = roll(0.25F, 1, 2);
    float farthest = 0;
    for (int done = 0; done < 480; ++done) {
      step();
      farthest = std::max(farthest, body.position().x);
    }
    const float expected = 2 * (1 + roundness()) / (coefficient * kG);
    EXPECT_NEAR(farthest, expected, expected * kRate + 2 * kDt);  // it rolls free for a step
    EXPECT_NEAR(body.position().x, farthest, 0.005F);             // the give of the contact
    EXPECT_THAT(body.linearVelocity(), isNear({}));
  }
}

TEST_P(Rolling, ABallStaysOnAGentleSlopeAndRollsDownASteeperOne) {
  for (const float gradient : {0.02F, 0.09F}) {
    openOn({.rollingFriction = 0.1F}, gradient);
    const RigidBody body = roll(0.25F, 3, 0);
    run(2);
    const float held = body.position().x;
    EXPECT_LT(held, 0.02F);
    run(5);
    EXPECT_NEAR(body.position().x, held, 1e-4F);
  }
  openOn({.rollingFriction = 0.1F}, 0.2F);
  const float expected = (0.2F - 0.1F) * kG / std::hypot(1.0F, 0.2F) / (1 + roundness());
  EXPECT_NEAR(accelerationOf(roll(0.25F, 3, 0)), expected, expected * kRate);
}

TEST_P(Rolling, AMarbleOnALooseBoxDoesNotSetOffByItself) {
  KEEL_NEEDS(Need::Crates);
  for (const float radius : {0.01F, 0.03F, 0.1F}) {
    open();
    add(ground());
    add(crate({0, 0.5F}));
    const RigidBody marble = add(ball({0.3F, 1.02F + radius}, radius).derivingMass());
    run(10);
    EXPECT_THAT(marble.position(), isNear({0.3F, 1 + radius}, 2 * slop())) << radius;
  }
}

TEST_P(Rolling, ABallThatItStopsFallsAsleep) {
  KEEL_NEEDS(Feature::Sleep);
  openOn({.rollingFriction = 0.1F}, 0.05F);
  const RigidBody body = add(ball({0, 0.5F}).moving({1, 0}).spinning(-2));
  run(6);
  EXPECT_TRUE(body.sleeping());
}

TEST_P(Rolling, WheelsResistWithTheWeightThatTheyCarry) {
  KEEL_NEEDS(JointType::Hinge, Need::Crates);
  openOn({.rollingFriction = 0.1F}, 0.05F);
  const RigidBody cart =
      add(dynamic(box(1, 0.1F), {0, 0.3F}).with(&BodyDesc::mass, 20.0F).sleepless());
  for (const float x : {-0.8F, 0.8F}) {
    const RigidBody wheel = add(ball({x, 0.3F}, 0.3F));
    join({.bodyA = wheel, .bodyB = cart, .kind = HingeJoint{}});
  }
  run(20);
  const float held = cart.position().x;
  EXPECT_LT(held, 0.1F);  // Without the cart's weight, it would be 50 m down the slope.
  run(5);
  EXPECT_NEAR(cart.position().x, held, 0.005F);
}

TEST_P(Rolling, AContactTakesTheGreaterValueAndFollowsAnEdit) {
  KEEL_NEEDS(Need::LiveProperties);
  openOn({.rollingFriction = 0.02F});
  const RigidBody body = roll(0.5F, 1, 5);
  const Material tyre = *world->addMaterial({.rollingFriction = 0.1F});
  ColliderDesc desc = colliderOf(body).desc();
  desc.material = tyre;
  colliderOf(body).update(desc);
  const float each = -kG / (1 + roundness());
  EXPECT_NEAR(accelerationOf(body) / each, 0.1F, 0.1F * kRate);
  tyre.update({});
  EXPECT_NEAR(accelerationOf(body) / each, 0.02F, 0.02F * kRate);
  world->material(material).update({});
  EXPECT_NEAR(accelerationOf(body) / each, 0, 0.02F * kRate);
}

TEST_P(Rolling, SpinningFrictionSlowsOnlyTheSpinAboutTheNormal) {
  KEEL_NEEDS(Dimension::Three);
  for (const float radius : {0.1F, 2.0F}) {
    const Sketch top =
        ball({0, radius}, radius).sleepless().with(&BodyDesc::angularVelocity, {0, 2 / radius, 0});
    openOn({.spinningFriction = 0.05F});
    const RigidBody spinner = add(top);
    run(0.25F);
    const float before = spinner.angularVelocity().y;
    run(0.5F);
    const float expected = 0.05F * kG / (roundness() * radius);
    EXPECT_NEAR(2 * (before - spinner.angularVelocity().y), expected, expected * kRate);
    run(2);
    EXPECT_THAT(spinner.angularVelocity(), isNear({}));

    openOn({.spinningFriction = 0.05F});
    EXPECT_NEAR(accelerationOf(roll(radius, 1, 2)), 0, 0.01F);
    openOn({.rollingFriction = 0.05F});
    const RigidBody free = add(top);
    run(1);
    EXPECT_NEAR(free.angularVelocity().y * radius, 2, 2 * kRate);
  }
}

TEST_P(Rolling, TheRadiusOfRoundGroundDoesNotHoldUpAPole) {
  KEEL_NEEDS(Need::Crates);
  material = world->addMaterial({.friction = 1, .rollingFriction = 0.02F})->id();
  add(fixed(round(50), {0, -50}).with(&ColliderDesc::material, material));
  const RigidBody pole =
      add(dynamic(box(0.1F, 1), {0, 1}).with(&BodyDesc::rotation, Quat::fromAngle(0.3F)));
  run(3);
  EXPECT_LT(pole.position().y, 0.2F);
}

TEST_P(Rolling, AHugeCoefficientAddsNoEnergyToAHeap) {
  openOn({.rollingFriction = 1000.0F, .spinningFriction = 1000.0F});
  std::vector<RigidBody> heap;
  for (int index = 0; index < 12; ++index) {
    const auto height = static_cast<float>(index);
    heap.push_back(add(ball({0.3F * static_cast<float>(index % 3), 0.5F + height})
                           .with(&ColliderDesc::material, material)
                           .spinning(5)));
  }
  const auto energy = [&heap] {
    float sum = 0;
    for (const RigidBody& body : heap) {
      sum += kG * body.position().y + lengthSquared(body.linearVelocity()) / 2 +
             roundness() * 0.25F * lengthSquared(body.angularVelocity()) / 2;
    }
    return sum;
  };
  const float first = energy();
  for (int done = 0; done < 300; ++done) {
    step();
    ASSERT_LT(energy(), first * 1.001F) << "step " << done;
  }
}

TEST_P(Rolling, WhatHoldsABallOnASlopeIsSavedAndHashed) {
  openOn({.rollingFriction = 0.1F}, 0.08F);
  const RigidBody body = roll(0.25F, 1, 0);
  run(3);
  const float held = body.position().x;
  const Snapshot saved = *Snapshot::fromBytes(world->createSnapshot()->toBytes());
  step(20);
  const std::uint64_t later = world->stateHash();

  const bool exact = capabilities().features.contains(Feature::ExactRestore);
  ASSERT_TRUE(world->restoreSnapshot(saved, {exact ? Restore::Exact : Restore::Portable}));
  EXPECT_EQ(world->stateHash(), saved.stateHash());
  step(20);
  EXPECT_NEAR(body.position().x, held, 5e-4F);  // A spring that began again would give by 2 mm.
  EXPECT_TRUE(!exact || world->stateHash() == later);
}

}  // namespace
}  // namespace keel::conformance
