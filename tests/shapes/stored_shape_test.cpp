// Shapes as bytes: what comes back, and what is refused.
#include "keel/stored_shape.hpp"

#include <algorithm>

#include "conformance/fixture.hpp"
#include "shapes/samples.hpp"

namespace keel::conformance {
namespace {

class StoredShapeTest : public WorldTest {
 protected:
  std::vector<std::byte> sampleBytes() { return world->saveShape(patchedGround(planar())).value(); }

  // What rays find of the shape, and where balls that drop on it are after half a second.
  std::pair<std::vector<std::optional<CastHit>>, std::uint64_t> behaviourOf(const Shape& shape,
                                                                            float scale = 1) {
    open();
    add(fixed(shape).with(&ColliderDesc::scale, {scale, scale, scale}));
    std::vector<std::optional<CastHit>> hits;
    for (int at = 0; at < 8; ++at) {
      const Vec3 over{0.3F + static_cast<float>(at) * 0.45F, 1, planar() ? 0 : 0.7F};
      hits.push_back(world->raycast({over * scale, {0, -1}}));
      if (hits.back()) hits.back()->target = {};
      add(ball(over * scale, 0.2F));
    }
    step(30);
    return {hits, world->stateHash()};
  }
};

KEEL_SUITE_ON(StoredShapes, StoredShapeTest);

TEST_P(StoredShapes, EveryKindComesBackAsItWas) {
  const std::vector<Vec3> bend{{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};
  const ConvexHull corner{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const std::vector<Shape> flat{Polygon{bend}, Polyline{bend, {0, 0, 0, 0, 0}}, Chain{bend}};
  const std::vector<Shape> deep{corner, ConvexParts{{corner}}, HeightField{2, 2, {0, 1, 2, 3}}};
  std::vector<Shape> shapes = planar() ? flat : deep;
  shapes.insert(shapes.end(), {round(2), box(1, 2), patchedGround(planar())});
  for (const Shape& shape : shapes) {
    if (!capabilities().shapes.contains(shape.type())) continue;
    EXPECT_EQ(loadShape(world->saveShape(shape).value()).value(), shape) << toString(shape.type());
  }
  EXPECT_EQ(world->saveShape(round(-1)).error().code, ErrorCode::InvalidArgument);
}

TEST_P(StoredShapes, ALoadedOneBehavesAsItsSourceToTheBit) {
  KEEL_NEEDS(patchedGround(planar()).type(), Need::Determinism);
  const std::vector<std::byte> bytes = sampleBytes();
  for (const float scale : {1.0F, 3.0F}) {
    const auto expected = behaviourOf(patchedGround(planar()), scale);
    EXPECT_TRUE(expected.first.front());
    EXPECT_TRUE(behaviourOf(*loadShape(bytes), scale) == expected) << scale;
  }
  open();
  EXPECT_EQ(world->saveShape(*loadShape(bytes)).value(), bytes);
}

TEST_P(StoredShapes, CutOrDamagedBytesAreRefused) {
  KEEL_NEEDS(patchedGround(planar()).type());
  std::vector<std::byte> bytes = sampleBytes();
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    ASSERT_EQ(loadShape(std::span(bytes).first(at)).error().code, ErrorCode::CorruptData) << at;
    bytes[at] ^= std::byte{0x10};
    const bool inVersion = at >= 8 && at < 12;
    ASSERT_EQ(loadShape(bytes).error().code,
              inVersion ? ErrorCode::Incompatible : ErrorCode::CorruptData)
        << at;
    bytes[at] ^= std::byte{0x10};
  }
  const auto fails = [](std::span<std::byte> /*piece*/) { return false; };
  EXPECT_THAT(loadShape(bytes.size(), fails).error().message, testing::HasSubstr("truncated"));
  EXPECT_EQ(loadShape(kMaxStoredShapeBytes + 1, fails).error().code, ErrorCode::LimitExceeded);
  bytes.emplace_back();
  EXPECT_THAT(loadShape(bytes).error().message, testing::HasSubstr("too long"));
}

}  // namespace
}  // namespace keel::conformance
