// A shape cast ends where the two shapes touch, however they are turned.
#include "conformance/level_fixture.hpp"
#include "conformance/query_fixture.hpp"
#include "conformance/specimens.hpp"

namespace keel::conformance {
namespace {

class CastPointTest : public LevelTest {
 protected:
  Vec3 anyWay() { return anyTurn() * Vec3{1, 0}; }

  /// Returns the gap between a shape and a ball of the least size at the point.
  float gapFrom(const ShapeOrCollider& side, Vec3 point) const {
    return world->distance(side, {round(0.005F), {point}}).value().distance;
  }
};

KEEL_SUITE_ON(CastPoints, CastPointTest);

TEST_P(CastPoints, ThePointOfAHitIsOnBothShapes) {
  KEEL_NEEDS(QueryType::ShapeCast);
  for (const ShapeType type : typesIn(capabilities().shapes, planar())) {
    open();
    const Collider target =
        colliderOf(add(fixed(specimen(type)).with(&BodyDesc::rotation, anyTurn())));
    int hits = 0;
    for (const float size : {0.1F, 1.0F}) {
      for (const Shape& shape : solids(size)) {
        SCOPED_TRACE(testing::Message() << nameOf(shape) << ' ' << size << ' ' << toString(type));
        for (int attempt = 0; attempt < 60; ++attempt) {
          const Pose start{anyWay() * 15, anyTurn()};
          const Vec3 way = normalized(anyWay() * between(0, 2) - start.position);
          const std::optional<CastHit> hit = world->shapeCast({shape, start, way});
          if (!hit) continue;
          ++hits;
          const Pose met{start.position + way * hit->distance, start.rotation};
          ASSERT_LT(world->closestPointOn(target, hit->point)->distance, kCastError);
          ASSERT_EQ(gapFrom({shape, met}, hit->point), 0);
        }
      }
    }
    EXPECT_GT(hits, 20) << toString(type);
  }
}

}  // namespace
}  // namespace keel::conformance
