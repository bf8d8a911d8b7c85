// The probe that refuses a Jolt whose saved contacts the adapter would misread.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "../../adapters/jolt/internals/layout_probe.hpp"
#include "keel/jolt.hpp"
#include "keel/keel.hpp"

namespace keel::jolt {
namespace {

class JoltLayoutProbe : public testing::Test {
 protected:
  // The probe's one contact point is followed only by the count of swept hits.
  static constexpr std::ptrdiff_t kCountSize = 4, kPointSize = 28, kFrictionSize = 8;

  void SetUp() override {
    ASSERT_TRUE(PhysicsWorld::create(makeJoltAdapter()));  // registers Jolt's types
    saved = saveProbeContacts();
    ASSERT_TRUE(checkProbeContacts(saved));
  }

  std::vector<std::byte>::iterator pointEnd() { return saved.end() - kCountSize; }

  std::vector<std::byte> saved;
};

// Jolt 5.5 saves two friction impulses for a point, and 5.6 three for a manifold.
TEST_F(JoltLayoutProbe, RefusesTheOtherVersionsFrictionAndNamesTheVersionsItNeeds) {
  constexpr std::size_t kSizeInJolt55 = 111;
  if (saved.size() == kSizeInJolt55) {
    saved.insert(pointEnd() - kPointSize - kFrictionSize, 3 * sizeof(float), std::byte{});
    saved.erase(pointEnd() - kFrictionSize, pointEnd());
  } else {
    saved.erase(pointEnd() - kPointSize - 3 * sizeof(float), pointEnd() - kPointSize);
    saved.insert(pointEnd(), kFrictionSize, std::byte{});
  }

  const Result<> checked = checkProbeContacts(saved);
  ASSERT_FALSE(checked);
  EXPECT_EQ(checked.error().code, ErrorCode::Incompatible);
  EXPECT_NE(checked.error().message.find("Jolt 5.5 or 5.6"), std::string::npos);
}

TEST_F(JoltLayoutProbe, RefusesTheSameFieldsInAnotherOrder) {
  std::rotate(pointEnd() - kPointSize - kFrictionSize, pointEnd() - kFrictionSize, pointEnd());
  EXPECT_FALSE(checkProbeContacts(saved));
}

TEST_F(JoltLayoutProbe, RefusesAnyOtherLength) {
  for (std::size_t size = 0; size < saved.size(); ++size)
    EXPECT_FALSE(checkProbeContacts(std::span(saved).first(size))) << size;
  saved.emplace_back();
  EXPECT_FALSE(checkProbeContacts(saved));
}

}  // namespace
}  // namespace keel::jolt
