// Keel's trigonometry, against the C library's in double precision.
#include "keel/portable_math.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "keel/math.hpp"

namespace keel {
namespace {

constexpr float kNotANumber = std::numeric_limits<float>::quiet_NaN();

// Visits about 100,000 floats of each sign, evenly by their bits, from the least to `most`.
template <class Visit>
void sweepFloats(float most, Visit visit) {
  for (std::uint32_t bits = 0; bits <= std::bit_cast<std::uint32_t>(most); bits += 12'289) {
    visit(std::bit_cast<float>(bits));
    visit(-std::bit_cast<float>(bits));
  }
}

bool isWithinOneUnit(float found, double truth) {
  const auto nearest = static_cast<float>(truth);
  return found == nearest ||
         found == std::nextafter(nearest, truth > nearest ? kInfinity : -kInfinity);
}

TEST(PortableMath, SineCosineAndTangentAreRightToTheLastPlace) {
  const auto check = [](float x) {
    ASSERT_TRUE(isWithinOneUnit(portable::sin(x), std::sin(double{x}))) << x;
    ASSERT_TRUE(isWithinOneUnit(portable::cos(x), std::cos(double{x}))) << x;
    ASSERT_TRUE(isWithinOneUnit(portable::tan(x), std::tan(double{x}))) << x;
  };
  sweepFloats(1e6F, check);
  for (int quarters = 1; quarters < 600'000; quarters += 1 + quarters / 1000)
    check(static_cast<float>(quarters * 1.5707963267948966));  // where they cancel
}

TEST(PortableMath, TheInversesAreRightToTheLastPlace) {
  sweepFloats(1, [](float x) {
    ASSERT_TRUE(isWithinOneUnit(portable::asin(x), std::asin(double{x}))) << x;
    ASSERT_TRUE(isWithinOneUnit(portable::acos(x), std::acos(double{x}))) << x;
  });
  sweepFloats(3e38F, [](float y) {
    ASSERT_TRUE(isWithinOneUnit(portable::atan(y), std::atan(double{y}))) << y;
    for (const float x : {-3e30F, -0.7F, 1e-30F, 5.0F})
      ASSERT_TRUE(isWithinOneUnit(portable::atan2(y, x), std::atan2(double{y}, double{x}))) << y;
  });
}

TEST(PortableMath, ZerosAndInfinitiesAreAsInTheCLibrary) {
  const auto bitsOf = [](float x) { return std::bit_cast<std::uint32_t>(x); };
  for (const float y : {0.0F, -0.0F, 1.0F, -1.0F, kInfinity, -kInfinity}) {
    for (const float x : {0.0F, -0.0F, 1.0F, -1.0F, kInfinity, -kInfinity}) {
      EXPECT_EQ(bitsOf(portable::atan2(y, x)),
                bitsOf(static_cast<float>(std::atan2(double{y}, double{x}))))
          << y << ", " << x;
    }
  }
  EXPECT_EQ(bitsOf(portable::sin(-0.0F)), bitsOf(-0.0F));
  EXPECT_EQ(portable::cos(0), 1);
  EXPECT_EQ(portable::acos(-1), kPi);
  for (const float undefined :
       {portable::sin(kInfinity), portable::cos(-kInfinity), portable::tan(-kNotANumber),
        portable::asin(1.01F), portable::acos(-2), portable::atan2(1, kNotANumber)})
    EXPECT_EQ(bitsOf(undefined), bitsOf(kNotANumber));
}

TEST(PortableMath, AnyFiniteAngleIsOnTheUnitCircle) {
  sweepFloats(3e38F, [](float x) {
    ASSERT_NEAR(length(Vec3{portable::cos(x), portable::sin(x)}), 1, 2e-7F) << x;
  });
}

}  // namespace
}  // namespace keel
