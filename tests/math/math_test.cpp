// The value types that cross the API.
#include <cmath>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

constexpr float kExact = 1e-6F;  // A few roundings of a value near 1.

TEST(Vec3, ArithmeticIsRightHanded) {
  constexpr Vec3 kA{1, 2, 3};
  EXPECT_EQ(cross({1, 0, 0}, {0, 1, 0}), (Vec3{0, 0, 1}));
  EXPECT_EQ(cross(kA, {4, 5, 6}), (Vec3{-3, 6, -3}));
  EXPECT_EQ(dot(kA, {4, 5, 6}), 32);
  EXPECT_EQ(2 * kA - kA / 2 + -kA, kA * 0.5F);
  EXPECT_EQ(length({2, 3, 6}), 7);
}

TEST(Vec3, NormalizingWorksAtAnyMagnitudeAndKeepsZero) {
  for (const float size : {1e-40F, 1e-25F, 1.0F, 1e25F, 5e37F}) {
    EXPECT_THAT(normalized(Vec3{3, 0, -4} * size), isNear({0.6F, 0, -0.8F}, kExact)) << size;
  }
  EXPECT_EQ(normalized(Vec3{}), Vec3{});
}

TEST(Vec3, LerpIsExactAtBothEnds) {
  const Vec3 from{1e7F, 0.1F, -3.3F};
  const Vec3 to{0.1F, 1e-7F, 7.7F};
  EXPECT_EQ(lerp(from, to, 0), from);
  EXPECT_EQ(lerp(from, to, 1), to);
  EXPECT_EQ(lerp({0, 4}, {8, 0}, 0.25F), (Vec3{2, 3}));
}

TEST(Quat, TurnsCounterClockwiseAboutAnAxisOfAnyLength) {
  EXPECT_THAT((Quat::fromAxisAngle({0, 0, 5}, kPi / 2) * Vec3{1, 0}), isNear({0, 1}, kExact));
  EXPECT_THAT((Quat::fromAxisAngle({1, 1, 1}, 2 * kPi / 3) * Vec3{0, 1}),
              isNear({0, 0, 1}, kExact));
  EXPECT_EQ(Quat::fromAxisAngle({}, 1), Quat{});
}

TEST(Quat, AProductAppliesItsRightSideFirst) {
  const Quat aboutX = Quat::fromAxisAngle({1, 0, 0}, kPi / 2);
  const Quat aboutZ = Quat::fromAngle(kPi / 2);
  EXPECT_THAT((aboutX * aboutZ * Vec3{1, 0}), isNear({0, 0, 1}, kExact));
  EXPECT_NEAR(angleBetween(aboutX * inverse(aboutX), {}), 0, kExact);
}

TEST(Quat, AFlatRotationHasPositiveWAndWrapsItsAngle) {
  for (const float angle : {0.0F, 1e-6F, 1.0F, -3.0F, 4.0F, -4.0F, 7.0F}) {
    const Quat turn = Quat::fromAngle(angle);
    const float wrapped = std::remainder(angle, 2 * kPi);
    EXPECT_GE(turn.w, 0);
    EXPECT_NEAR(turn.angle(), wrapped, kExact);
    EXPECT_NEAR((Quat{0, 0, -turn.z, -turn.w}.angle()), wrapped, kExact);
  }
}

TEST(Quat, NormalizingLeavesAUnitQuaternionBitForBit) {
  const Quat unit = Quat::fromAxisAngle({1, 2, 3}, 0.7F);
  EXPECT_EQ(normalized(unit), unit);
  const Quat fixed = normalized(Quat{0, 0, 3, 4});
  EXPECT_NEAR(fixed.z, 0.6F, kExact);
  EXPECT_EQ(normalized(fixed), fixed);
}

TEST(Quat, SlerpTakesTheShortestArcAtAnEvenPace) {
  const Quat from = Quat::fromAngle(2.8F);
  const Quat to = Quat::fromAngle(-2.2F);
  EXPECT_EQ(slerp(from, to, 0), from);
  EXPECT_EQ(slerp(from, to, 1), to);
  EXPECT_NEAR(slerp(from, to, 0.25F).angle(), 2.8F + (2 * kPi - 5) / 4, kExact);
  EXPECT_NEAR(slerp(from, from, 0.5F).angle(), 2.8F, kExact);
}

TEST(Quat, TheRotationBetweenTwoIsInWorldSpaceAndKeepsTinyTurns) {
  const Quat from = Quat::fromAxisAngle({1, 0, 0}, 1);
  EXPECT_THAT(rotationBetween(from, Quat::fromAxisAngle({0, 1, 0}, 2) * from),
              isNear({0, 2}, kExact));
  EXPECT_THAT(rotationBetween({}, Quat::fromAngle(1e-7F)), isNear({0, 0, 1e-7F}, 1e-12F));
  EXPECT_EQ(rotationBetween({}, {0, 0, 0, -1}), Vec3{});
}

TEST(Pose, ComposesInvertsAndInterpolates) {
  const Pose parent{{1, 2}, Quat::fromAngle(kPi / 2)};
  const Pose child{{3, 0}, Quat::fromAngle(kPi / 4)};
  EXPECT_THAT((parent * child).position, isNear({1, 5}, kExact));
  EXPECT_NEAR((parent * child).rotation.angle(), 0.75F * kPi, kExact);
  EXPECT_THAT((inverse(parent) * Vec3{1, 5}), isNear({3, 0}, 2 * kExact));
  const Pose halfway = interpolate({}, parent, 0.5F);
  EXPECT_EQ(halfway.position, (Vec3{0.5F, 1}));
  EXPECT_NEAR(halfway.rotation.angle(), kPi / 4, kExact);
}

TEST(SimulationPlane, ConvertsBothWaysAndDropsWhatIsOffThePlane) {
  const SimulationPlane table{.origin = {0, 1, 0}, .normal = {0, 2, 0}, .xAxis = {3, 9, 0}};
  Pose inHost = table.toHost({{1, 2}, Quat::fromAngle(0.5F)});
  EXPECT_THAT(inHost.position, isNear({1, 1, -2}, kExact));
  EXPECT_THAT((inHost.rotation * Vec3{0, 0, 1}), isNear({0, 1, 0}, kExact));

  inHost.position.y += 7;
  inHost.rotation = inHost.rotation * Quat::fromAxisAngle({1, 0, 0}, 0.3F);
  const Pose back = table.toPlane(inHost);
  EXPECT_THAT(back.position, isNear({1, 2}, 4 * kExact));
  EXPECT_NEAR(back.rotation.angle(), 0.5F, kExact);
  EXPECT_TRUE(back.position.z == 0 && back.rotation.x == 0 && back.rotation.y == 0);
  EXPECT_EQ(SimulationPlane{}.frame(), Pose{});
}

TEST(Result, HoldsAValueOrAnError) {
  const Error error{ErrorCode::Unsupported, "no such thing"};
  EXPECT_EQ(*Result<int>(3), 3);
  EXPECT_EQ(Result<int>(3).error().message, "");
  EXPECT_EQ(Result<>().error().message, "");
  EXPECT_FALSE(Result<int>(error).ok() || Result<>(error).ok());
  EXPECT_EQ(Result<>(error).error(), error);
  EXPECT_EQ(toString(error.code), "Unsupported");
}

TEST(ResultDeathTest, TakingTheValueOfAnErrorPrintsItAndAborts) {
  EXPECT_DEATH(Result<int>(Error{ErrorCode::Unsupported, "no such thing"}).value(),
               "no such thing");
  Result<>().value();
  EXPECT_DEATH(Result<>(Error{ErrorCode::Unsupported, "nor that"}).value(), "nor that");
}

TEST(EnumSet, HoldsWhatWasInsertedAndNotErased) {
  EnumSet<CcdMode> modes{CcdMode::Swept};
  modes.insert(CcdMode::Disabled);
  modes.erase(CcdMode::Swept);
  EXPECT_TRUE(modes == EnumSet<CcdMode>{CcdMode::Disabled});
  EXPECT_FALSE(modes.empty() || modes.contains(CcdMode::Swept));
  EXPECT_FALSE(modes.contains(static_cast<CcdMode>(64)));
}

}  // namespace
}  // namespace keel::conformance
