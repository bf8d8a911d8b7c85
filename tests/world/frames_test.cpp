// Turning frames into steps, and steps back into frames. None of it needs a world.
#include <cmath>
#include <map>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

int stepsIn(FixedStepper& stepper, double frameSeconds) {
  int calls = 0;
  const int steps = stepper.advance(frameSeconds, [&](float dt) {
    EXPECT_EQ(dt, stepper.dt());
    ++calls;
  });
  EXPECT_EQ(steps, calls);
  EXPECT_TRUE(stepper.alpha() >= 0 && stepper.alpha() < 1) << stepper.alpha();
  return steps;
}

TEST(FixedStepper, StepsWhileAWholeStepHasAccumulated) {
  FixedStepper stepper(0.25);
  EXPECT_EQ(stepsIn(stepper, 0.125), 0);
  EXPECT_EQ(stepper.alpha(), 0.5F);
  EXPECT_EQ(stepsIn(stepper, 0.6875), 3);
  EXPECT_EQ(stepper.alpha(), 0.25F);
  EXPECT_EQ(stepper.droppedTime(), 0);
}

TEST(FixedStepper, DropsWholeStepsBeyondTheCapAndKeepsTheRemainder) {
  FixedStepper stepper(0.25, 2);
  EXPECT_EQ(stepsIn(stepper, 1.375), 2);
  EXPECT_EQ(stepper.droppedTime(), 0.75);
  EXPECT_EQ(stepper.alpha(), 0.5F);
  EXPECT_EQ(stepsIn(stepper, 0), 0);
  EXPECT_EQ(stepsIn(stepper, 1e300), 2);
}

TEST(FixedStepper, EachFrameOfOneStepGivesOneStepWhicheverWasRoundedToAFloat) {
  for (const double dt : {1.0 / 60, static_cast<double>(kDt)}) {
    for (const double frame : {1.0 / 60, static_cast<double>(kDt)}) {
      FixedStepper stepper(dt);
      for (int done = 0; done < 36'000; ++done) ASSERT_EQ(stepsIn(stepper, frame), 1) << done;
    }
  }
}

TEST(FixedStepper, LosesNoTimeAtOtherFrameRates) {
  for (const int rate : {24, 30, 59, 144, 240}) {
    FixedStepper stepper;
    int steps = 0;
    for (int done = 0; done < 10 * rate; ++done) steps += stepsIn(stepper, 1.0 / rate);
    EXPECT_EQ(steps, 600) << rate;
  }
}

TEST(FixedStepper, ABadFrameTimeCountsAsZero) {
  FixedStepper stepper(0.25);
  stepsIn(stepper, 0.125);
  for (const double bad : {-1.0, HUGE_VAL, std::nan("")}) EXPECT_EQ(stepsIn(stepper, bad), 0);
  EXPECT_EQ(stepsIn(stepper, 0.125), 1);
  EXPECT_EQ(stepper.droppedTime(), 0);
}

TEST(FixedStepper, WithABadDtOrCapItNeverSteps) {
  for (FixedStepper stepper : {FixedStepper(0), FixedStepper(-1), FixedStepper(HUGE_VAL),
                               FixedStepper(std::nan("")), FixedStepper(0.25, 0)}) {
    EXPECT_EQ(stepsIn(stepper, 1), 0);
  }
}

using Drawn = std::map<std::uint64_t, float>;

MovedBody slid(std::uint64_t body, float from, float to) {
  return {BodyId::fromBits(body), 10 * body, {{from, 0}}, {{to, 0}}};
}

Drawn present(PoseInterpolator& interpolator, float alpha) {
  Drawn drawn;
  interpolator.present(alpha, [&](BodyId body, std::uint64_t userData, Pose pose) {
    EXPECT_EQ(userData, 10 * body.bits());
    EXPECT_TRUE(drawn.emplace(body.bits(), pose.position.x).second) << "visited twice";
  });
  return drawn;
}

TEST(PoseInterpolator, AMovingBodyIsDrawnInEveryFrameWithinItsLastStep) {
  PoseInterpolator interpolator;
  interpolator.record(std::vector{slid(1, 0, 4)});
  interpolator.record(std::vector{slid(1, 4, 8)});
  EXPECT_EQ(present(interpolator, 0.25F), (Drawn{{1, 5}}));
  EXPECT_EQ(present(interpolator, 0.75F), (Drawn{{1, 7}}));
}

TEST(PoseInterpolator, ABodyThatStoppedInAnyStepOfTheFrameIsDrawnOnceAtItsFinalPose) {
  PoseInterpolator interpolator;
  interpolator.record(std::vector{slid(1, 0, 1), slid(2, 0, 2), slid(3, 0, 3)});
  interpolator.record(std::vector{slid(1, 1, 4), slid(2, 2, 4)});
  interpolator.record(std::vector{slid(2, 4, 6)});
  EXPECT_EQ(present(interpolator, 0.5F), (Drawn{{1, 4}, {2, 5}, {3, 3}}));
  interpolator.record({});
  EXPECT_EQ(present(interpolator, 0.5F), (Drawn{{2, 6}}));
  EXPECT_EQ(present(interpolator, 0.5F), Drawn{});
}

TEST(PoseInterpolator, ABodyThatStopsAndMovesAgainWithinAFrameIsDrawnOnce) {
  PoseInterpolator interpolator;
  interpolator.record(std::vector{slid(1, 0, 1), slid(2, 0, 1)});
  interpolator.record({});
  interpolator.record(std::vector{slid(1, 1, 3), slid(2, 1, 3)});
  interpolator.record(std::vector{slid(2, 3, 5)});
  EXPECT_EQ(present(interpolator, 0.5F), (Drawn{{1, 3}, {2, 4}}));
}

TEST(PoseInterpolator, FollowsAShiftOfTheOrigin) {
  PoseInterpolator interpolator;
  interpolator.record(std::vector{slid(1, 100, 101), slid(2, 100, 102)});
  interpolator.record(std::vector{slid(2, 102, 104)});
  interpolator.shiftOrigin({100, 0, 0});
  EXPECT_EQ(present(interpolator, 0.5F), (Drawn{{1, 1}, {2, 3}}));
}

}  // namespace
}  // namespace keel::conformance
