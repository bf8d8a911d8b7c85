// Bytes that are cut short, damaged, foreign or forged are refused, and the world is untouched.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cmath>
#include <cstring>
#include <random>

#include "conformance/play_fixture.hpp"
#include "keel/replay.hpp"

namespace keel::conformance {
namespace {

using Bytes = std::vector<std::byte>;

KEEL_SUITE_ON(SnapshotBytes, PlayTest);

// As docs/formats.md describes.
Bytes resealed(Bytes bytes) {
  const std::uint64_t length = bytes.size();
  std::memcpy(&bytes[12], &length, sizeof length);
  const std::uint64_t seal = XXH3_64bits(bytes.data(), bytes.size() - 8);
  std::memcpy(&bytes[bytes.size() - 8], &seal, sizeof seal);
  return bytes;
}

// With `value` replaced wherever it is stored.
Snapshot forgedFrom(Bytes bytes, float value, float forged) {
  const auto sought = std::as_bytes(std::span(&value, 1));
  const auto next = [&] {
    return std::search(bytes.begin(), bytes.end(), sought.begin(), sought.end());
  };
  for (auto at = next(); at != bytes.end(); at = next()) std::memcpy(&*at, &forged, sizeof forged);
  return *Snapshot::fromBytes(resealed(std::move(bytes)));
}

testing::AssertionResult unreadable(std::span<const std::byte> bytes, ErrorCode code,
                                    std::string_view words = {}) {
  const Result<Snapshot> read = Snapshot::fromBytes(bytes);
  if (!read && read.error().code == code && read.error().message.find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "got \"" << read.error().message << '"';
}

TEST_P(SnapshotBytes, ReadBackAsTheSameBytes) {
  const Bytes bytes = playground(50).createSnapshot()->toBytes();
  EXPECT_TRUE(Snapshot::fromBytes(bytes)->toBytes() == bytes);
}

TEST_P(SnapshotBytes, AreRefusedAtEveryTruncationAndEveryFlippedByte) {
  add(ground());
  add(crate({0, 0.5F}));
  step();
  Bytes bytes = world->createSnapshot()->toBytes();
  for (std::size_t at = 1; at < bytes.size(); ++at) {
    ASSERT_TRUE(unreadable(std::span(bytes).first(at), ErrorCode::CorruptData, "truncated")) << at;
    bytes[at] ^= std::byte{0x10};
    ASSERT_TRUE(
        unreadable(bytes, ErrorCode::CorruptData, at < 8 ? "not a Keel snapshot" : "damaged"))
        << at;
    bytes[at] ^= std::byte{0x10};
  }
  bytes.emplace_back();
  EXPECT_TRUE(unreadable(bytes, ErrorCode::CorruptData, "too long"));
}

TEST_P(SnapshotBytes, SayWhenTheyAreEmptyForeignOversizedOrFromALaterVersion) {
  EXPECT_TRUE(unreadable({}, ErrorCode::CorruptData, "empty"));
  EXPECT_TRUE(unreadable(std::as_bytes(std::span("{\"version\": 1}")), ErrorCode::CorruptData,
                         "not a Keel snapshot"));
  Bytes bytes = world->createSnapshot()->toBytes();

  // It is never written to, and only its size is read, so it takes no memory.
  const auto huge = std::make_unique_for_overwrite<std::byte[]>(Snapshot::kMaxBytes + 1);
  EXPECT_TRUE(
      unreadable({huge.get(), Snapshot::kMaxBytes + 1}, ErrorCode::LimitExceeded, "at most"));
  bytes[8] = std::byte{99};
  EXPECT_TRUE(unreadable(resealed(bytes), ErrorCode::Incompatible, "version 99"));
}

TEST_P(SnapshotBytes, HoldEqualShapesOnce) {
  std::vector<Vec3> points;
  for (float x = 0; x < 3000; x += 3) points.insert(points.end(), {{x, 0}, {x + 1, 1}, {x + 2, 0}});
  const auto level = [&] {
    return fixed(planar() ? Shape(Polyline{points}) : Shape(TriangleMesh{points, {0, 1, 2}}));
  };
  add(level());
  const std::size_t once = world->createSnapshot()->toBytes().size();
  add(level().with(&BodyDesc::enabled, false));
  EXPECT_LT(world->createSnapshot()->toBytes().size(), once + 1000);
}

TEST_P(SnapshotBytes, ThatAskForTooManyPointsAreRefused) {
  const std::vector<Vec3> corners{{0, 0}, {1, 0}, {0, 1}, planar() ? Vec3{-1, 1} : Vec3{0, 0, 1}};
  const Shape shape = planar() ? Shape(Polyline{corners}) : Shape(ConvexHull{corners});
  for (const float scale : {1.0F, 2.0F, 2.0F})
    add(fixed(shape).with(&ColliderDesc::scale, {scale, scale, scale}));
  const Snapshot snapshot = throughBytes(*world->createSnapshot());
  const std::size_t points = planar() ? 12 : 8;
  EXPECT_TRUE(refused(world->restoreSnapshot(snapshot, {Restore::Portable, true, points - 1}),
                      ErrorCode::LimitExceeded, {"maxPoints"}));
  EXPECT_TRUE(world->restoreSnapshot(snapshot, {Restore::Portable, true, points}));
}

TEST_P(SnapshotBytes, OfManyCopiesOfOneShapeLoadButAreRefusedIfForgedSmaller) {
  // 4.25 million points are built from 5,000. Those of the hull are inside it, to keep this quick.
  std::vector<Vec3> points{{0, 0}, {1, 0}, {0, 1}, planar() ? Vec3{-1, 1} : Vec3{0, 0, 1}};
  for (float x = 2; points.size() < 5000; ++x)
    points.push_back(planar() ? Vec3{-x, std::fmod(x, 2.0F)} : Vec3{0.1F, 0.1F, 0.1F});
  const Shape shape = planar() ? Shape(Polyline{points}) : Shape(ConvexHull{points});
  for (float count = 0; count < 850; ++count) {
    const float scale = planar() ? 1 : 1 + count / 1000;
    add(fixed(shape).with(&ColliderDesc::scale, {scale, 1, 1}).with(&BodyDesc::enabled, false));
  }
  const std::uint64_t hash = world->stateHash();
  Bytes bytes = world->createSnapshot()->toBytes();
  const Snapshot start = Replay::fromBytes(Recorder::start(*world)->bytes())->start();
  EXPECT_TRUE(Snapshot::fromBytes(bytes)->toBytes() == bytes);
  for (const Snapshot& stored : {*Snapshot::fromBytes(bytes), start}) {
    open();
    ASSERT_TRUE(world->restoreSnapshot(stored, {Restore::Portable}));
    EXPECT_EQ(world->stateHash(), hash);
  }

  // The definitions begin at byte 24. They are the shape's type, mask, count and points, and then
  // the padding.
  const auto shapeBytes = static_cast<std::uint32_t>(6 + points.size() * sizeof(Vec3));
  std::uint32_t definitionBytes = 0;
  std::memcpy(&definitionBytes, &bytes[20], sizeof definitionBytes);
  std::memcpy(&bytes[20], &shapeBytes, sizeof shapeBytes);
  bytes.erase(bytes.begin() + 24 + shapeBytes, bytes.begin() + 24 + definitionBytes);
  EXPECT_TRUE(
      refused(world->restoreSnapshot(*Snapshot::fromBytes(resealed(bytes)), {Restore::Portable}),
              ErrorCode::LimitExceeded, {"4250000 points", "maxPoints"}));
}

TEST_P(SnapshotBytes, WithAPushOrAPositionThatWouldOverflowAreRefused) {
  open({.units = {0.5F}});
  add(ball({1234.5F, 0})).applyAngularImpulse({0, 0, 4 * 6789.5F});
  const Bytes genuine = world->createSnapshot()->toBytes();
  for (const auto& [value, field] : {std::pair{1234.5F, "position"}, {6789.5F, "angularImpulse"}}) {
    EXPECT_TRUE(refused(
        world->restoreSnapshot(forgedFrom(genuine, value, 3e38F), {.mode = Restore::Portable}),
        ErrorCode::CorruptData, {field}));
  }
}

TEST_P(SnapshotBytes, HoldNoBodyFartherThanTheWorldCanSaveAgain) {
  constexpr float kHeight = 1234.5F;
  add(ball({0, kHeight}).as(BodyType::Static));
  add(ball({0.75F, kHeight}));
  add(ball({-5, kHeight})).sleep();
  join({.bodyA = add(ball({5, kHeight})), .bodyB = add(ball({7, kHeight})), .kind = HingeJoint{}});
  const Bytes genuine = world->createSnapshot()->toBytes();
  const auto loadAt = [&](float height) {
    return world->restoreSnapshot(forgedFrom(genuine, kHeight, height), {Restore::Portable});
  };
  for (const float tooFar : {2 * limits::kMaxDistance, -1e11F})
    EXPECT_TRUE(refused(loadAt(tooFar), ErrorCode::CorruptData, {"siPosition"}));

  ASSERT_TRUE(loadAt(0.99F * limits::kMaxDistance));
  step(2);
  EXPECT_TRUE(warned({"10 km"}));
  const Restore best = missing(Feature::ExactRestore).empty() ? Restore::Exact : Restore::Portable;
  EXPECT_TRUE(world->restoreSnapshot(throughBytes(*world->createSnapshot()), {best}));
}

TEST_P(SnapshotBytes, ThatAreForgedAreRefusedWithoutATraceOrElseStep) {
  PhysicsWorld source = playground(45);
  playInput(source, 11);
  const Bytes genuine = source.createSnapshot()->toBytes();
  const Restore best = missing(Feature::ExactRestore).empty() ? Restore::Exact : Restore::Portable;
  PhysicsWorld target = playground(20);
  const Snapshot before = *target.createSnapshot();
  const Bytes bytesBefore = before.toBytes();

  constexpr std::array<std::uint32_t, 6> kNasty{0,          1,          0x7FC00000,
                                                0x7F7FFFFF, 0xFFFFFFFF, 0x00FFFFFF};
  std::mt19937 random(static_cast<std::uint32_t>(
      GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 1));
  int refusals = 0;
  for (int trial = 0; trial < 300; ++trial) {
    Bytes forged = genuine;
    const std::size_t at = 20 + random() % (forged.size() - 32);
    if (trial % 2 == 0) {
      forged[at] ^= std::byte{1} << random() % 8;
    } else {
      std::memcpy(&forged[at], &kNasty[random() % kNasty.size()], 4);
    }
    const Result<Snapshot> read = Snapshot::fromBytes(resealed(forged));
    if (!read) continue;
    if (target.restoreSnapshot(*read, {.mode = trial % 5 == 0 ? Restore::Portable : best})) {
      for (int count = 0; count < 2; ++count) target.step(kDt);
      ASSERT_TRUE(target.restoreSnapshot(before, {.mode = best}));
    } else {
      ++refusals;
      ASSERT_EQ(target.stateHash(), before.stateHash());
      ASSERT_TRUE(best == Restore::Portable || target.createSnapshot()->toBytes() == bytesBefore)
          << at;
    }
  }
  EXPECT_GT(refusals, 10);
}

TEST_P(SnapshotBytes, WithABadSolverPartStillLoadPortably) {
  KEEL_NEEDS(Feature::ExactRestore);
  add(ground());
  add(crate({0, 0.5F}));
  step(3);
  Bytes forged = world->createSnapshot()->toBytes();
  std::fill(forged.end() - 80, forged.end() - 8, std::byte{0xFF});
  const Snapshot snapshot = *Snapshot::fromBytes(resealed(forged));

  open();
  add(ball());
  step();
  EXPECT_TRUE(refused(world->restoreSnapshot(snapshot), ErrorCode::CorruptData,
                      {"solver part", "Restore::Portable"}));
  EXPECT_EQ(world->bodyCount(), 1U);
  EXPECT_EQ(world->movedBodies().size(), 1U);
  EXPECT_TRUE(world->restoreSnapshot(snapshot, {.mode = Restore::Portable}));
  EXPECT_EQ(world->bodyCount(), 2U);
}

}  // namespace
}  // namespace keel::conformance
