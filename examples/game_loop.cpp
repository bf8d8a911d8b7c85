// Steps at a fixed rate under frames of uneven length, and draws smoothly between the steps.
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <keel/box2d.hpp>
#include <keel/keel.hpp>

int main() {
  constexpr float kSpeed = 3;
  keel::PhysicsWorld world =
      keel::PhysicsWorld::create(keel::makeBox2dAdapter(), {.gravity = keel::kNoGravity}).value();

  // The renderer's transforms. A body's `userData` says which one is its own.
  std::array<keel::Pose, 1> sprites{};
  world.addBody({.name = "puck",
                 .type = keel::BodyType::Dynamic,
                 .linearVelocity = {kSpeed, 0},
                 .userData = 0,
                 .colliders = {{.shape = keel::Circle{.radius = 0.25F}}}});

  keel::FixedStepper stepper(1.0 / 60);
  keel::PoseInterpolator interpolator;
  double clock = 0;
  bool smooth = true;

  for (const double frameSeconds : {0.020, 0.004, 0.004, 0.055, 0.016, 0.007, 0.033}) {
    const int steps = stepper.advance(frameSeconds, [&](float dt) {
      world.step(dt);
      interpolator.record(world.movedBodies());
    });
    interpolator.present(stepper.alpha(), [&](keel::BodyId, std::uint64_t sprite, keel::Pose pose) {
      sprites[sprite] = pose;
    });

    // However many steps the frame took, the puck is drawn where it was one step's time ago.
    clock += frameSeconds;
    const float drawn = sprites[0].position.x;
    smooth = smooth && std::abs(drawn - kSpeed * (clock - stepper.dt())) < 1e-4;
    std::printf("%2.0f ms frame, %d steps, drawn at x = %.3f\n", frameSeconds * 1000, steps, drawn);
  }
  return smooth ? 0 : 1;
}
