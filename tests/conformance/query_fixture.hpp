// What the suites for queries share: each query as a function that returns its hits.
#pragma once

#include <vector>

#include "conformance/fixture.hpp"

namespace keel::conformance {

/// On where a cast meets a shape: solvers iterate to within a millimetre or two.
inline constexpr float kCastError = 0.003F;

inline constexpr Vec3 kDown{0, -1};
inline constexpr Vec3 kRight{1, 0};

class QueryTest : public WorldTest {
 protected:
  using Ids = std::vector<ColliderId>;

  template <class Hit>
  static Ids idsOf(const std::vector<Hit>& hits) {
    Ids ids;
    for (const Hit& hit : hits) ids.push_back(hit.target.collider);
    return ids;
  }

  ColliderId addOne(const BodyDesc& desc) { return colliderOf(add(desc)); }

  std::vector<CastHit> castAll(const Ray& ray, const QueryFilter& filter = {}) const {
    std::vector<CastHit> hits(1);
    world->raycastAll(ray, hits, filter);
    expectFirstIs(world->raycast(ray, filter), hits);
    return hits;
  }

  std::vector<CastHit> sweepAll(const ShapeCast& cast, const QueryFilter& filter = {}) const {
    std::vector<CastHit> hits(1);
    world->shapeCastAll(cast, hits, filter);
    expectFirstIs(world->shapeCast(cast, filter), hits);
    return hits;
  }

  Ids overlapping(const Shape& shape, const Pose& pose, const QueryFilter& filter = {}) const {
    std::vector<OverlapHit> hits(1);
    world->overlapShape(shape, pose, hits, filter);
    return idsOf(hits);
  }

  Ids containing(Vec3 point, const QueryFilter& filter = {}) const {
    std::vector<OverlapHit> hits(1);
    world->pointQuery(point, hits, filter);
    return idsOf(hits);
  }

  bool can(QueryType query) const { return capabilities().queries.contains(query); }

  /// Requires that each declared query, asked at or just around `point`, finds exactly these.
  void expectFound(Vec3 point, const Ids& expected, const QueryFilter& filter = {}) const {
    if (can(QueryType::Raycast)) {
      EXPECT_EQ(idsOf(castAll({point, kDown, 0.01F}, filter)), expected) << "raycast";
    }
    if (can(QueryType::ShapeCast)) {
      EXPECT_EQ(idsOf(sweepAll({round(0.05F), {point}, kDown, 0.01F}, filter)), expected)
          << "shapeCast";
    }
    if (can(QueryType::Overlap)) {
      EXPECT_EQ(overlapping(round(0.05F), {point}, filter), expected) << "overlapShape";
    }
    if (can(QueryType::Point)) {
      EXPECT_EQ(containing(point, filter), expected) << "pointQuery";
    }
  }

 private:
  static void expectFirstIs(const std::optional<CastHit>& nearest,
                            const std::vector<CastHit>& all) {
    ASSERT_EQ(nearest.has_value(), !all.empty()) << "the nearest hit must be the first of all";
    if (!nearest) return;
    EXPECT_EQ(nearest->target, all.front().target);
    EXPECT_NEAR(nearest->distance, all.front().distance, kCastError * (1 + nearest->distance));
  }
};

}  // namespace keel::conformance
