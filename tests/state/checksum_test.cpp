// The digest that peers compare, pinned to known values.
#include <cmath>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

std::uint32_t digestOf(std::initializer_list<double> values) {
  Checksum checksum;
  for (const double value : values) checksum.add(value);
  return checksum.digest();
}

TEST(Checksum, MatchesTheReferenceDigests) {
  EXPECT_EQ(digestOf({}), 2166136261U);
  EXPECT_EQ(digestOf({0}), 2615243109U);
  EXPECT_EQ(digestOf({-0.0}), 2615243109U);
  EXPECT_EQ(digestOf({1.5, -2.25}), 4216389416U);
  EXPECT_EQ(digestOf({1e5, -1e5, 1e-6}), 2854210778U);
  EXPECT_EQ(digestOf({403542284, 403542284}), 2410899385U);
  EXPECT_EQ(digestOf({-0.0234375}), 144028436U);
}

TEST(Checksum, RoundsTiesTowardsPositiveInfinity) {
  EXPECT_EQ(digestOf({0.0078125}), digestOf({0.007813}));
  EXPECT_EQ(digestOf({-0.0078125}), digestOf({-0.007812}));
  EXPECT_EQ(digestOf({0.0234375}), digestOf({0.023438}));
  EXPECT_EQ(digestOf({4e-7}), digestOf({0}));
}

TEST(Checksum, SaturatesAndCountsNanAsZero) {
  EXPECT_EQ(digestOf({1e13}), digestOf({HUGE_VAL}));
  EXPECT_EQ(digestOf({-1e13}), digestOf({-HUGE_VAL}));
  EXPECT_NE(digestOf({1e13}), digestOf({-1e13}));
  EXPECT_NE(digestOf({9e12}), digestOf({1e13}));
  EXPECT_EQ(digestOf({std::nan("")}), digestOf({0}));
}

KEEL_SUITE(WorldChecksum);

TEST_P(WorldChecksum, MatchesTheReferenceDigests) {
  EXPECT_EQ(world->checksum(), 2166136261U);
  const RigidBody body = add(ball());
  EXPECT_EQ(world->checksum(), 597171752U);
  world->removeBody(body);
  EXPECT_EQ(world->checksum(), 2166136261U);
}

TEST_P(WorldChecksum, CoversThirteenNumbersOfEveryBodyInAscendingId) {
  const RigidBody stale = add(ball());
  add(ground());
  add(ball({3, 4}).asleep());
  add(ball({6, 4}).moving({1, 2}).with(&BodyDesc::enabled, false));
  add(ball({9, 4}).as(BodyType::KinematicVelocity).spinning(2));
  world->removeBody(stale);
  add(ball({0, 1}).moving({1, 0}).spinning(30));
  step(30);

  Checksum expected;
  for (const BodyId id : world->bodies()) {
    const BodyDesc body = world->body(id).desc();
    const Vec3 p = body.position;
    const Quat q = body.rotation;
    const Vec3 v = body.linearVelocity;
    const Vec3 w = body.angularVelocity;
    for (const float value : {p.x, p.y, p.z, q.x, q.y, q.z, q.w, v.x, v.y, v.z, w.x, w.y, w.z}) {
      expected.add(value);
    }
  }
  EXPECT_EQ(world->checksum(), expected.digest());
}

TEST_P(WorldChecksum, SeesImmediateWritesButNotPendingCommandsOrTheSleepFlag) {
  const RigidBody body = add(ball().asleep());
  body.applyImpulse({1, 0});
  EXPECT_EQ(world->checksum(), 597171752U);
  body.teleport({1, 0});
  EXPECT_EQ(world->checksum(), digestOf({1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0}));
}

}  // namespace
}  // namespace keel::conformance
