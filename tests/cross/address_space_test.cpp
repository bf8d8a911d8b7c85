// What only a platform with 32-bit sizes refuses.
#include <gmock/gmock.h>

#include <cstdint>

#include "keel/box2d.hpp"
#include "keel/keel.hpp"

#if SIZE_MAX == UINT32_MAX
namespace keel {
namespace {

TEST(AddressSpace, RoomThatCannotBeAddressedIsRefused) {
  PhysicsWorld world = PhysicsWorld::create(makeBox2dAdapter()).value();
  for (const std::size_t bodies : {1U << 20, 1U << 22, 1U << 24}) {
    const Result<> reserved = world.reserve({.bodies = bodies});
    ASSERT_FALSE(reserved);
    EXPECT_EQ(reserved.error().code, ErrorCode::LimitExceeded);
    EXPECT_THAT(reserved.error().message, testing::HasSubstr("this platform can address"));
  }
  EXPECT_TRUE(world.reserve({.bodies = 1000}));
}

}  // namespace
}  // namespace keel
#endif
