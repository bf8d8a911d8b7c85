// What a bake makes of a level, and the paths over it.
#include <thread>

#include "keel/terrain.hpp"
#include "nav/nav_fixture.hpp"
#include "support/allocation_counter.hpp"

namespace keel::nav {
namespace {

using conformance::isNear;
using conformance::kNan;
using testing::HasSubstr;

KEEL_SUITE_ON(NavBake, NavTest);

TEST_P(NavBake, APathIsCompletePartialOrNone) {
  EXPECT_EQ(bake().polygonCount(), 0U);
  EXPECT_EQ(pathOn(bake()), Path{});
  addFloor();
  const Path straight = pathOn(bake(), {-5, 0, -3}, {6, 0, 5});
  EXPECT_EQ(straight.status, PathStatus::Complete);
  EXPECT_THAT(straight.points,
              testing::ElementsAre(isNear({-5, 0, -3}, 0.1F), isNear({6, 0, 5}, 0.1F)));

  add(divider(5));
  const Path around = pathOn(bake());
  EXPECT_EQ(around.status, PathStatus::Complete);
  EXPECT_NEAR(lengthOf(around), 2 * std::hypot(4.5F, 5.3F) + 1, 2 * kTwoCells);

  add(divider(8));
  const NavMesh cut = bake();
  const Path partial = pathOn(cut);
  EXPECT_EQ(partial.status, PathStatus::Partial);
  EXPECT_FALSE(partial.gaveUp);
  EXPECT_NEAR(partial.points.back().x, -0.51F, kTwoCells);
  EXPECT_EQ(pathOn(cut, {-5, 0, 0}, {20, 0, 0}), Path{});
  EXPECT_EQ(pathOn(cut, {-5, 9, 0}, {-3, 0, 0}), Path{});
}

TEST_P(NavBake, TheNearestPointIsWithinReach) {
  addFloor();
  const NavMesh mesh = bake();
  EXPECT_THAT(mesh.nearest({1, 1, 2})->value().position, isNear({1, 0, 2}, 0.1F));
  EXPECT_EQ(mesh.nearest({1, 1, 2})->value().polygon.bake, mesh.id());
  EXPECT_FALSE(mesh.nearest({9, 1.5F, 0}).value());
  EXPECT_THAT(mesh.nearest({500, 0, 1}, kInfinity)->value().position,
              isNear({7.69F, 0, 1}, kTwoCells));
  EXPECT_FALSE(mesh.nearest({3e38F, 0, 0}, 1e6F).value());
  for (const Vec3 vertex : mesh.triangles().vertices) EXPECT_NEAR(vertex.y, 0, 0.1F);
}

TEST_P(NavBake, EverySolidBlocksAndHasNoFloorInside) {
  const ConvexHull tent{{{-3, -2, -3}, {3, -2, -3}, {-3, -2, 3}, {3, -2, 3}, {0, 6, 0}}};
  for (const Shape& shape : {Shape(Box{{3, 3, 3}}), Shape(Sphere{3}), Shape(Capsule{3, 1}),
                             Shape(Cylinder{3, 3}), Shape(Cone{4, 6}), Shape(tent)}) {
    SCOPED_TRACE(toString(shape.type()));
    open();
    add(fixed(shape, {0, 1, 0}));
    addFloor();
    const NavMesh mesh = bake();
    EXPECT_FALSE(mesh.nearest({0, 0, 0}, 1.5F).value());
    const Path path = pathOn(mesh);
    ASSERT_EQ(path.status, PathStatus::Complete);

    // A character that is thinner by what an outline may be off by meets nothing on the way.
    for (std::size_t at = 1; at < path.points.size(); ++at) {
      const Vec3 way = path.points[at] - path.points[at - 1];
      EXPECT_FALSE(world->shapeCast(
          {Capsule{0.15F, 0.6F}, {path.points[at - 1] + Vec3{0, 1, 0}}, way, length(way)}));
    }
  }
}

TEST_P(NavBake, AMeshIsPlacedScaledAndMirroredAsItsColliderIs) {
  const TriangleMesh square{{{0, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0, 0}}, {0, 1, 2, 0, 2, 3}};
  const RigidBody deck = add(fixed(square, {10, 2, 0})
                                 .with(&BodyDesc::rotation, Quat::fromAxisAngle({0, 1, 0}, kPi / 2))
                                 .with(&ColliderDesc::offset, {{-1, 1, 0}})
                                 .with(&ColliderDesc::scale, {-6, 1, 3}));
  const NavMesh mesh = bake();
  EXPECT_TRUE(canStand(mesh, {10.6F, 3, 1.6F}) && canStand(mesh, {12.4F, 3, 6.4F}));
  EXPECT_FALSE(canStand(mesh, {11, 3, 0.5F}) || canStand(mesh, {13.5F, 3, 4}));

  ColliderDesc upsideDown = colliderOf(deck).desc();
  upsideDown.scale.y = -1;
  colliderOf(deck).update(upsideDown);
  EXPECT_EQ(bake().polygonCount(), 0U);
}

TEST_P(NavBake, OnlyWhatWouldAlwaysBlockTheCharacterCounts) {
  addFloor();
  add(divider(8).as(BodyType::KinematicPosition));
  add(divider(8).as(BodyType::Dynamic));
  add(divider(8).with(&BodyDesc::enabled, false));
  add(divider(8).with(&ColliderDesc::sensor, true));
  add(divider(8).with(&ColliderDesc::filter, {2, 4}));
  EXPECT_EQ(pathOn(bake()).status, PathStatus::Complete);
  EXPECT_EQ(pathOn(bake({{.filter = {4, 1}}})).status, PathStatus::Complete);
  EXPECT_EQ(pathOn(bake({{.filter = {4, 3}}})).status, PathStatus::Partial);
}

TEST_P(NavBake, ADoorFitsOnlyWhatIsSmallEnoughInAnyUnits) {
  for (const float unit : {1.0F, 100.0F, 0.01F}) {
    open({.units = {.metersPerLength = 1 / unit}});
    const auto put = [&](Vec3 low, Vec3 high) { add(block(low * unit, high * unit)); };
    put({-8, -1, -8}, {8, 0, 8});
    put({-0.2F, 0, -8}, {0.2F, 3, -0.6F});
    put({-0.2F, 0, 0.6F}, {0.2F, 3, 8});
    put({-0.2F, 2, -1}, {0.2F, 3, 1});
    const auto fits = [&](const CharacterDesc& who) {
      return pathOn(bake({who}), {-5 * unit, 0, 0}, {5 * unit, 0, 0}).status ==
             PathStatus::Complete;
    };
    EXPECT_TRUE(fits({}));
    EXPECT_FALSE(fits({.radius = 0.65F * unit}));
    EXPECT_FALSE(fits({.height = 2.1F * unit}));
    EXPECT_TRUE(fits({.shape = Box{Vec3{0.2F, 0.9F, 0.2F} * unit}}));
    EXPECT_FALSE(fits({.shape = Cylinder{0.2F * unit, 1.1F * unit}}));
  }
}

TEST_P(NavBake, StepsAndSlopesAreClimbedUpToTheCharactersLimits) {
  const auto climbs = [&](float rise, float run, const CharacterDesc& who) {
    open();
    addFloor();
    add(block({run, -1, -8}, {8, rise, 8}));
    if (run > 0) add(fixed(HeightField{2, 2, {0, rise, 0, rise}, {run, 1, 16}}, {run / 2, 0, 0}));
    return pathOn(bake({who}), {-5, 0, 0}, {6, rise, 0}).status == PathStatus::Complete;
  };
  EXPECT_TRUE(climbs(0.3F, 0, {}));
  EXPECT_FALSE(climbs(0.35F, 0, {}));
  EXPECT_TRUE(climbs(0.5F, 0, {.stepHeight = 0.5F}));
  EXPECT_FALSE(climbs(0.15F, 0, {.stepHeight = 0.0F}));
  EXPECT_TRUE(climbs(2.9F, 3, {}));
  EXPECT_TRUE(climbs(2.9F, 3, {.stepHeight = 0.0F}));
  EXPECT_FALSE(climbs(3.2F, 3, {}));
  EXPECT_TRUE(climbs(4.5F, 3, {.slopeLimit = 1}));
}

TEST_P(NavBake, AStepHasAPathJustIfTheCharacterCanClimbIt) {
  for (const float limit : {0.05F, 0.3F, 0.5F}) {
    for (const float floor : {0.0F, 0.013F, 0.031F}) {
      for (const float gradient : {0.0F, 0.2F}) {
        for (const float excess : {-0.01F, 0.005F, 0.03F}) {
          SCOPED_TRACE(testing::Message() << limit << " and " << excess << ", from " << floor
                                          << ", tilted by " << gradient);
          open();
          for (const float side : {-1.0F, 1.0F}) {
            const float height = floor + (side > 0 ? limit + excess : 0);
            add(fixed(HeightField{2, 2, {-gradient, -gradient, gradient, gradient}, {4, 1, 2}},
                      {2 * side, height, 0}));
          }
          const Path path = pathOn(bake({CharacterDesc{.stepHeight = limit}}), {-2, floor, 0},
                                   {2, floor + limit, 0});
          EXPECT_EQ(path.status == PathStatus::Complete, excess < 0);
        }
      }
    }
  }
}

// The step's edge crosses the cells at any angle, and the ground slopes up it or along it.
TEST_P(NavBake, AStepOnASlopeHasAPathJustIfTheCharacterCanClimbIt) {
  for (const float limit : {0.0F, 0.05F, 0.3F}) {
    for (const float gradient : {0.1F, 0.4F, -0.4F}) {
      for (const bool isAlong : {false, true}) {
        for (const float excess : {-0.02F, 0.02F, 0.04F, 0.08F}) {
          const Pose frame = anyFrame();
          const float rise = std::max(limit + excess, 0.0F);
          const float x = isAlong ? 0 : 2 * gradient;
          const float z = isAlong ? gradient : 0;
          open();
          for (const float side : {-1.0F, 1.0F}) {
            add(fixed(HeightField{2, 2, {-x - z, x - z, z - x, x + z}, {4, 1, 2}},
                      frame * Vec3{2 * side, side * x + (side > 0 ? rise : 0), 0})
                    .with(&BodyDesc::rotation, frame.rotation));
          }
          const Path path = pathOn(bake({CharacterDesc{.stepHeight = limit}}),
                                   frame * Vec3{-2, -x, 0}, frame * Vec3{2, x + rise, 0});
          EXPECT_EQ(path.status == PathStatus::Complete, excess < 0)
              << limit << " and " << excess << ", tilted by " << x / 2 << " and " << z;
        }
      }
    }
  }
}

TEST_P(NavBake, RoughGroundHasNoStepsInIt) {
  for (const std::uint32_t samples : {9U, 41U, 121U}) {
    open();
    HeightField field{samples, samples, {}, {4, 1, 4}};
    const float spacing = 4 / static_cast<float>(samples - 1);
    for (std::uint32_t at = 0; at < samples * samples; ++at)
      field.heights.push_back(0.3F * spacing * static_cast<float>(at * at % 11) / 10);
    add(fixed(field));
    const Path path =
        pathOn(bake({CharacterDesc{.stepHeight = 0.0F}}), {-1.4F, 0, 0}, {1.4F, 0, 0});
    ASSERT_EQ(path.status, PathStatus::Complete) << samples;
    EXPECT_LT(lengthOf(path), 3) << samples;
  }
}

TEST_P(NavBake, APathCrossesTilesOfHillsAndGoesRoundAHole) {
  HeightField field{81, 41, {}, {80, 1, 40}};
  for (int row = 0; row < 41; ++row) {
    for (int column = 0; column < 81; ++column) {
      const float hill = 2 * std::sin(0.25F * static_cast<float>(column)) *
                         std::cos(0.2F * static_cast<float>(row));
      field.heights.push_back(column == 40 && row < 34 ? kHole : hill);
    }
  }
  const Vec3 middle{5000, 300, -2000};
  const BodyId terrain = addTerrain(*world, {.position = middle, .heightField = field}).value();
  const auto on = [&](float x, float z) {
    return terrainSurface(*world, terrain, middle + Vec3{x, 0, z})->value().point;
  };
  const NavMesh mesh = bake();
  const Path path = pathOn(mesh, on(-38, -10), on(38, -10));
  ASSERT_EQ(path.status, PathStatus::Complete);
  const float shortest = 2 * std::hypot(37.0F, 24.3F) + 2;
  EXPECT_GT(lengthOf(path), shortest - 2 * kTwoCells);
  EXPECT_LT(lengthOf(path), 1.1F * shortest);  // hills, and a search between the middles of edges
  for (float x = 3; x < 39; x += 2.5F) {
    EXPECT_THAT(mesh.nearest(on(x, x - 20))->value().position, isNear(on(x, x - 20), 0.5F));
  }
}

TEST_P(NavBake, ALevelIsBakedAndSearchedOnAnotherThread) {
  addFloor();
  add(divider(5));
  const Path expected = pathOn(bake());
  const Level level = Level::gather(*world).value();
  EXPECT_EQ(level.colliderCount(), 2U);
  std::optional<NavMesh> mesh;
  Path path;
  std::thread baker([&] { path = pathOn(mesh.emplace(NavMesh::bake(level).value())); });
  open();
  baker.join();
  EXPECT_EQ(path, expected);
  EXPECT_EQ(conformance::allocationsIn([&] {
              (void)mesh->findPath({-5, 0, 0}, {5, 0, 0}, path);
            }),
            0U);
}

TEST_P(NavBake, TooLargeALevelIsRefusedUnlessARegionIsGiven) {
  const auto refusal = [&] {
    const Result<NavMesh> mesh = NavMesh::bake(*world);
    EXPECT_EQ(mesh.error().code, ErrorCode::LimitExceeded);
    return mesh.error().message;
  };
  addFloor();
  add(block({6, 0, 6}, {8, 400, 8}));
  EXPECT_THAT(refusal(), HasSubstr("has heights 400 apart"));
  add(block({-2000, -1, -2000}, {2000, 0, 2000}));
  EXPECT_THAT(refusal(), HasSubstr("over 16384 tiles"));
  add(block({-2e4F, -1000, -2e4F}, {2e4F, 0, 2e4F}));
  EXPECT_THAT(refusal(), HasSubstr("40000 across"));

  const NavMesh part = bake({.region = Aabb{{-10, -1, -10}, {10, 5, 10}}});
  EXPECT_EQ(pathOn(part).status, PathStatus::Complete);
  EXPECT_TRUE(canStand(part, {9.8F, 0, 0}));
  EXPECT_FALSE(canStand(part, {10.5F, 0, 0}) || canStand(part, {7, 0, 7}));

  const Shape field = HeightField{257, 257, std::vector<float>(257 * 257), {256, 1, 256}};
  for (int copy = 0; copy < 129; ++copy) add(fixed(field));
  EXPECT_THAT(refusal(), HasSubstr("over 16777216 triangles"));
}

TEST_P(NavBake, BadInputIsExplained) {
  const auto refusal = [&](const BakeDesc& desc) {
    return Level::gather(*world, desc).error().message;
  };
  EXPECT_EQ(refusal({{.radius = -1.0F}}),
            "gather: character.radius is -1; it must be at least 0.001");
  EXPECT_THAT(refusal({{.height = 0.5F}}), HasSubstr("character.height is 0.5"));
  EXPECT_THAT(refusal({{.shape = Sphere{0}}}), HasSubstr("shape.radius is 0"));
  EXPECT_THAT(refusal({{.shape = HeightField{}}}), HasSubstr("must be convex"));
  EXPECT_THAT(refusal({{.slopeLimit = 45}}), HasSubstr("character.slopeLimit is 45"));
  EXPECT_THAT(refusal({{.stepHeight = kNan}}), HasSubstr("must be finite"));
  EXPECT_THAT(refusal({.cellSize = 0.0F}), HasSubstr("cellSize is 0"));
  EXPECT_THAT(refusal({.region = Aabb{{0, 1, 0}, {}}}), HasSubstr("region.high.y is 0"));

  NavMesh mesh = bake();
  Path path{.points = {{}}};
  EXPECT_THAT(mesh.findPath({}, {kNan, 0, 0}, path).error().message, HasSubstr("goal is (nan"));
  EXPECT_EQ(path.points.size(), 1U);
  EXPECT_THAT(mesh.nearest({}, -1.0F).error().message, HasSubstr("reach is -1"));
  EXPECT_THAT(mesh.setOrigin({0, kNan, 0}).error().message, HasSubstr("origin[1]"));
  world->dispose();
  EXPECT_EQ(Level::gather(*world).error().code, ErrorCode::InvalidState);
}

KEEL_SUITE(NavWorlds);

TEST_P(NavWorlds, APlanarOneIsRefused) {
  KEEL_NEEDS(Dimension::Two);
  EXPECT_EQ(NavMesh::bake(*world).error().code, ErrorCode::Unsupported);
}

}  // namespace
}  // namespace keel::nav
