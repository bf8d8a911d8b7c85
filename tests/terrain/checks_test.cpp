// Reading and writing a terrain's samples, and what is refused.
#include "conformance/fixture.hpp"
#include "keel/terrain.hpp"
#include "support/allocation_counter.hpp"

namespace keel::conformance {
namespace {

class TerrainCallsTest : public WorldTest {
 protected:
  // Five columns 2 m apart, and in 3D three rows 1 m apart that are all alike.
  static HeightField ridge(const std::vector<float>& row = {0, 1, 2, 1, kHole}) {
    HeightField field{5, planar() ? 1U : 3U, {}, {8, 0.5F, planar() ? 1.0F : 2.0F}};
    for (std::uint32_t at = 0; at < field.rows; ++at) {
      field.heights.insert(field.heights.end(), row.begin(), row.end());
    }
    return field;
  }

  template <class T>
  void expectRefused(const Result<T>& result, std::string_view words,
                     ErrorCode code = ErrorCode::InvalidArgument) {
    EXPECT_TRUE(refused(result, code, {words}));
  }
};

KEEL_SUITE_ON(TerrainCalls, TerrainCallsTest);

TEST_P(TerrainCalls, SamplesReadBackAsWrittenThroughEditsAndBytes) {
  open({.units = {.metersPerLength = 0.3F}});
  HeightField field = ridge({0.1F, kHole, 0.7F, kHole, kHole});
  const BodyId terrain = addTerrain(*world, {.heightField = field}).value();
  EXPECT_EQ(terrainHeightField(*world, terrain).value(), field);
  EXPECT_EQ(terrainSample(*world, terrain, 2).value(), 0.7F);
  EXPECT_EQ(terrainSample(*world, terrain, 3).value(), kHole);

  const TerrainRegion region{3, field.rows / 2, 2, planar() ? 1U : 2U,
                             planar() ? std::vector{1.F, 2.F} : std::vector{1.F, 2.F, 3.F, kHole}};
  ASSERT_TRUE(editTerrain(*world, terrain, region));
  for (std::size_t at = 0; at < region.heights.size(); ++at) {
    field.heights[(region.row + at / 2) * 5 + 3 + at % 2] = region.heights[at];
  }
  const std::vector<std::byte> bytes = world->createSnapshot()->toBytes();
  open({.units = {.metersPerLength = 0.3F}});
  ASSERT_TRUE(world->restoreSnapshot(Snapshot::fromBytes(bytes).value(), {Restore::Portable}));
  EXPECT_EQ(terrainHeightField(*world, terrain).value(), field);

  const std::uint64_t revision = world->geometryRevision();
  ASSERT_TRUE(editTerrain(*world, terrain, region));
  EXPECT_EQ(world->geometryRevision(), revision);
}

TEST_P(TerrainCalls, TheSurfaceIsAlongTheTerrainsOwnUp) {
  const Pose pose{{10, 3}, Quat::fromAngle(0.5F)};
  const BodyId terrain =
      addTerrain(*world,
                 {.position = pose.position, .rotation = pose.rotation, .heightField = ridge()})
          .value();
  const auto at = [&](float x) {
    return terrainSurface(*world, terrain, pose * Vec3{x, 7}).value();
  };
  ASSERT_TRUE(at(-1) && at(-4) && at(2));
  EXPECT_THAT(at(-1)->point, isNear(pose * Vec3{-1, 0.75F}));
  EXPECT_THAT(at(-1)->normal, isNear(pose.rotation * normalized(Vec3{-1, 4})));
  EXPECT_THAT(at(2)->point, isNear(pose * Vec3{2, 0.5F}));
  EXPECT_FALSE(at(2.1F));
  EXPECT_FALSE(at(-4.1F));
  EXPECT_EQ(allocationsIn([&] { at(1); }), 0U);
}

TEST_P(TerrainCalls, AnyHeightFieldIsATerrainHoweverItIsPlaced) {
  KEEL_NEEDS(ShapeType::HeightField);
  const RigidBody level =
      add(fixed(ridge(), {1, 2, 3})
              .with(&ColliderDesc::scale, {-2, 3, 1})
              .with(&ColliderDesc::offset, {{0, 1, 0}, Quat::fromAxisAngle({0, 1, 0}, 0.1F)}));
  const Vec3 above{4, 10, 3};
  const CastHit hit = world->raycast({above, {0, -1, 0}}).value();
  const TerrainSurface surface = terrainSurface(*world, level, above).value().value();
  EXPECT_THAT(surface.point, isNear(hit.point));
  EXPECT_THAT(surface.normal, isNear(hit.normal));
}

TEST_P(TerrainCalls, ABadEditIsExplainedAndChangesNothing) {
  const ColliderDesc rock{.shape = round(1)};
  const BodyId terrain =
      addTerrain(*world, {.name = "hill", .heightField = ridge(), .hulls = {rock}}).value();
  const std::uint64_t before = world->stateHash();
  const auto edit = [&](const TerrainRegion& region) {
    return editTerrain(*world, terrain, region);
  };
  expectRefused(edit({5, 0, 1, 1, {0}}), "editTerrain \"hill\": region.column is 5");
  expectRefused(edit({0, 3, 1, 1, {0}}), "region.row is 3");
  expectRefused(edit({3, 0, UINT32_MAX, 1, {0}}), "it must be from 1 to 2");
  expectRefused(edit({0, 0, 1, 0, {0}}), "region.rows is 0");
  expectRefused(edit({0, 0, 3, 1, {0, 0}}), "region.heights holds 2; it must hold 3");
  expectRefused(edit({0, 0, 2, 1, {5, kNan}}), "region.heights[1] is nan");
  expectRefused(edit({0, 0, 2, 1, {5, 3e6F}}), "at most 2e+06");
  expectRefused(terrainSample(*world, terrain, 5), "column is 5; it must be below 5");
  expectRefused(terrainSurface(*world, terrain, {kInfinity, 0}), "point.x");

  std::vector<ColliderDesc> hulls{rock, {.shape = ridge()}};
  expectRefused(setTerrainHulls(*world, terrain, hulls), "hulls[1].shape is a HeightField");
  hulls.back().shape = round(-1);
  EXPECT_TRUE(invalid(setTerrainHulls(*world, terrain, hulls), {"[1].shape.radius is -1"}));
  EXPECT_EQ(world->stateHash(), before);
}

TEST_P(TerrainCalls, NothingChangesFromAQuerysPredicate) {
  const BodyId terrain =
      addTerrain(*world, {.heightField = ridge(), .hulls = {{.shape = round(1)}}}).value();
  const std::uint64_t before = world->stateHash();
  int refusals = 0;
  const auto meddle = [&](const Party& /*party*/) {
    EXPECT_TRUE(
        refused(editTerrain(*world, terrain, {.heights = {kHole}}), ErrorCode::InvalidState));
    EXPECT_TRUE(refused(setTerrainHulls(*world, terrain, {}), ErrorCode::InvalidState));
    return ++refusals > 0;
  };
  world->raycast({{0, 5}, {0, -1}}, {.predicate = meddle});
  EXPECT_GT(refusals, 0);
  EXPECT_EQ(world->stateHash(), before);
}

TEST_P(TerrainCalls, OnlyATerrainIsOne) {
  const RigidBody floor = add(ground());
  expectRefused(terrainHeightField(*world, floor), "terrain is not one", ErrorCode::InvalidState);
  world->removeBody(floor);
  expectRefused(terrainHeightField(*world, floor), "was removed", ErrorCode::StaleHandle);
  expectRefused(editTerrain(*world, {}, {}), "is null", ErrorCode::StaleHandle);
}

TEST_P(TerrainCalls, ARowOfHeightsIsChecked) {
  KEEL_NEEDS(Dimension::Two);
  const auto tryAdd = [&](const HeightField& field) {
    return addTerrain(*world, {.heightField = field});
  };
  expectRefused(tryAdd({2, 2, {0, 0, 0, 0}}), "heightField.rows is 2; it must be 1 in 2D");
  expectRefused(tryAdd({1, 1, {0}}), "heightField.columns is 1");
  expectRefused(tryAdd({3, 1, {0, 0}}), "heightField.heights holds 2");
  expectRefused(tryAdd({2, 1, {0, kNan}}), "heightField.heights[1]");
  expectRefused(tryAdd({2, 1, {0, 0}, {0, 1, 1}}), "heightField.scale.x is 0");
  expectRefused(tryAdd({2, 1, {0, 0}, {1, -1, 1}}), "heightField.scale.y is -1");
  EXPECT_EQ(world->bodyCount(), 0U);
}

TEST_P(TerrainCalls, AMillionSamplesHoldABallAndThenDropIt) {
  KEEL_NEEDS(ShapeType::HeightField);
  const HeightField field{1025, 1025, std::vector(std::size_t{1025} * 1025, 3.0F), {1024, 1, 1024}};
  const BodyId terrain = addTerrain(*world, {.heightField = field}).value();
  const RigidBody marble = add(ball({500, 3.6F, -500}));
  runUntilAsleep(marble);
  EXPECT_NEAR(marble.position().y, 3.5F, slop());
  ASSERT_TRUE(editTerrain(*world, terrain, {1011, 11, 3, 3, {kHole}}));
  run(1);
  EXPECT_LT(marble.position().y, 0);
}

}  // namespace
}  // namespace keel::conformance
