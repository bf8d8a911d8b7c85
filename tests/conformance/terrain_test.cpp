// Terrain on a solver: holes, edits, and whom an edit wakes.
#include "keel/terrain.hpp"

#include <array>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class TerrainTest : public WorldTest {
 protected:
  static ShapeType surface() { return planar() ? ShapeType::Polyline : ShapeType::HeightField; }

  // With cells of 1 m, so that column `c` is at x = c - (columns - 1) / 2.
  static HeightField flat(std::uint32_t columns, std::uint32_t rows) {
    if (planar()) rows = 1;
    return {columns,
            rows,
            std::vector<float>(std::size_t{columns} * rows),
            {static_cast<float>(columns - 1), 1, planar() ? 1 : static_cast<float>(rows - 1)}};
  }

  // Across every row.
  void fill(RigidBody terrain, std::uint32_t column, std::uint32_t columns, float height) {
    const std::uint32_t rows = terrainHeightField(*world, terrain)->rows;
    const Result<> edited = editTerrain(*world, terrain, {column, 0, columns, rows, {height}});
    ASSERT_TRUE(edited) << edited.error().message;
  }

  std::optional<CastHit> probe(float x, float z = 0) {
    return world->raycast({{x, 20, z}, {0, -1, 0}});
  }

  void expectRaysMatchTheSurface(RigidBody terrain, Vec3 from, int cells, float tolerance) {
    int hits = 0;
    int misses = 0;
    for (int at = 0; at < 2 * cells * (planar() ? 1 : cells); ++at) {
      const int column = at / 2 % cells;
      const int row = at / 2 / cells;
      const float x = from.x + static_cast<float>(column) + (at % 2 == 0 ? 0.3F : 0.7F);
      const float z = planar() ? 0 : from.z + static_cast<float>(row) + 0.5F;
      const auto expected = terrainSurface(*world, terrain, {x, 0, z}).value();
      const auto hit = probe(x, z);
      ASSERT_EQ(hit.has_value(), expected.has_value()) << x << ", " << z;
      ++(hit ? hits : misses);
      if (!hit) continue;
      EXPECT_THAT(hit->point, isNear(expected->point, tolerance));
      EXPECT_THAT(hit->normal, isNear(expected->normal, 2 * tolerance));
    }
    EXPECT_GT(hits, 0);
    EXPECT_GT(misses, 0);
  }
};

KEEL_SUITE_ON(Terrain, TerrainTest);

// Solvers may build a small field and a large one in different ways.
constexpr std::array<std::uint32_t, 2> kSides{13, 81};

// An adapter may move only the edited part. Near an end, or every 64 cells, it has joins to mend.
TEST_P(Terrain, EditedGroundHoldsBodiesAndRaysWhereverTheEditIsAndRollsBack) {
  KEEL_NEEDS(surface(), QueryType::Raycast, Need::Crates);
  constexpr std::uint32_t kColumns = 201;
  const RigidBody terrain = *addTerrain(*world, {.heightField = flat(kColumns, 5)});
  const std::array<std::uint32_t, 7> columns{0, 30, 62, 70, 127, 134, 198};
  std::vector<RigidBody> crates;
  crates.reserve(columns.size());
  for (const std::uint32_t column : columns)
    crates.push_back(add(crate({static_cast<float>(column) - 99, 0.5F})));
  const auto editAndSettle = [&](float height) {
    for (const std::uint32_t column : columns) fill(terrain, column, 3, height);
    run(1);
    for (const RigidBody body : crates) {
      EXPECT_NEAR(body.position().y, height + 0.5F, slop());
      const Vec3 beside = body.position() + Vec3{0.75F, 0};
      EXPECT_NEAR(probe(beside.x).value_or(CastHit{}).point.y, height, 0.01F);
    }
    return world->stateHash();
  };
  editAndSettle(3);
  const Snapshot saved = *world->createSnapshot();
  const std::uint64_t first = editAndSettle(2);
  if (!missing(Feature::ExactRestore).empty()) return;
  ASSERT_TRUE(world->restoreSnapshot(saved));
  EXPECT_EQ(editAndSettle(2), first);
}

TEST_P(Terrain, GroundBesideACliffIsWhereItWasAuthored) {
  KEEL_NEEDS(surface(), QueryType::Raycast);
  for (const std::uint32_t side : kSides) {
    for (const float cliff : {3.0F, 300.0F, 3000.0F}) {
      open();
      HeightField field = flat(side, side);
      for (std::size_t at = 0; at < field.heights.size(); ++at) {
        const bool isBelow = at % side > side / 2 + 2;
        field.heights[at] =
            at % 23 == 0 ? kHole : 0.11F * static_cast<float>(at * at % 7) - (isBelow ? cliff : 0);
      }
      if (planar()) field.heights[side / 2 - 2] = kHole;
      const RigidBody terrain = addTerrain(*world, {.heightField = field}).value();
      expectRaysMatchTheSurface(terrain, {-4, 0, -4}, 6, kRounding);
    }
  }
}

TEST_P(Terrain, RaysMeetTheSurfaceAndPassThroughHoles) {
  KEEL_NEEDS(surface(), QueryType::Raycast);
  for (const std::uint32_t side : kSides) {
    open();
    HeightField field = flat(side, side);
    field.scale.y = 2;
    for (std::size_t at = 0; at < field.heights.size(); ++at) {
      field.heights[at] = at % 7 == 0 ? kHole : 0.05F * static_cast<float>(at * at % 11);
    }
    const RigidBody terrain =
        addTerrain(*world, {.position = {3, 1}, .heightField = field}).value();

    expectRaysMatchTheSurface(terrain, {-4, 0, -7}, 14, kRounding);
  }
}

TEST_P(Terrain, AHoleTakesOnlyItsOwnTrianglesAndRenumbersNone) {
  KEEL_NEEDS(ShapeType::HeightField, QueryType::Raycast);
  for (const std::uint32_t side : kSides) {
    open();
    HeightField field = flat(side, side);
    const std::uint32_t middle = side / 2;
    field.heights[middle * side + middle] = kHole;
    add(fixed(field));
    for (std::uint32_t at = 0; at < 32; ++at) {
      const std::uint32_t column = middle - 2 + at / 2 % 4;
      const std::uint32_t row = middle - 2 + at / 8;
      const bool second = at % 2 == 1;
      const auto isHole = [&](std::uint32_t right, std::uint32_t down) {
        return column + right == middle && row + down == middle;
      };
      const auto hit =
          probe(static_cast<float>(column) - static_cast<float>(middle) + (second ? 0.7F : 0.3F),
                static_cast<float>(row) - static_cast<float>(middle) + 0.5F);
      ASSERT_EQ(!hit, isHole(0, 0) || isHole(1, 1) || (second ? isHole(1, 0) : isHole(0, 1)));
      if (!hit) continue;
      EXPECT_EQ(hit->triangle / 2, row * (side - 1) + column);
    }
  }
}

TEST_P(Terrain, NothingButHolesHoldsNothingUntilItIsFilled) {
  KEEL_NEEDS(surface(), QueryType::Raycast);
  for (const std::uint32_t side : kSides) {
    open();
    HeightField field = flat(side, side);
    field.heights.assign(field.heights.size(), kHole);
    const RigidBody terrain = addTerrain(*world, {.heightField = field, .filter = {4, 7}}).value();
    const RigidBody lost = add(ball({0, 1}));
    run(1);
    EXPECT_LT(lost.position().y, -3);
    EXPECT_TRUE(log.starts.empty());
    EXPECT_FALSE(probe(2));

    fill(terrain, 0, side, 2);
    const RigidBody held = add(ball({0, 3}));
    run(1);
    EXPECT_NEAR(held.position().y, 2.5F, slop());
    ASSERT_TRUE(probe(2.25F));
    EXPECT_EQ(world->collider(probe(2.25F)->target.collider).desc().filter, (Filter{4, 7}));
  }
}

TEST_P(Terrain, AnEditWakesOnlyWhatRestsThere) {
  KEEL_NEEDS(surface(), Need::Crates, QueryType::Overlap);
  for (const std::uint32_t side : kSides) {
    for (const float height : {-1.0F, 0.1F, kHole}) {
      open();
      const RigidBody terrain = addTerrain(*world, {.heightField = flat(side, side)}).value();
      const RigidBody elsewhere = add(crate({-2, 0.5F}));
      const RigidBody there = add(crate({3, 0.5F}));
      runUntilAsleep(elsewhere);
      runUntilAsleep(there);
      const Pose rest = elsewhere.pose();
      log.clear();

      fill(terrain, side / 2 + 2, 3, height);
      EXPECT_FALSE(there.sleeping());
      run(2);
      EXPECT_EQ(elsewhere.pose(), rest);
      ASSERT_EQ(log.wakes.size(), 1U);
      EXPECT_EQ(log.wakes.front().body, there.id());
      if (height == kHole) {
        EXPECT_LT(there.position().y, -10);
      } else {
        EXPECT_NEAR(there.position().y, height + 0.5F, slop());
      }

      // Its contact neither ended with the edit, nor starts again when it wakes.
      elsewhere.wake();
      run(0.2F);
      const auto namesIt = [&](const auto& event) { return event.b.body == elsewhere.id(); };
      EXPECT_TRUE(std::ranges::none_of(log.ends, namesIt));
      EXPECT_TRUE(std::ranges::none_of(log.starts, namesIt));
    }
  }
}

TEST_P(Terrain, ANewShapeSparesWhatLiesBetweenTwoChanges) {
  KEEL_NEEDS(surface(), Need::Crates, QueryType::Overlap);
  const auto shape = [](float dip) -> Shape {
    HeightField field = flat(21, 3);
    Polyline line;
    for (std::size_t at = 0; at < field.heights.size(); ++at) {
      if (at % 21 == 2 || at % 21 == 16) field.heights[at] = dip;
      line.points.push_back({static_cast<float>(at) - 10, field.heights[at]});
    }
    return planar() ? Shape(line) : Shape(field);
  };

  // Mirrored, stretched and moved, the changes are at x = 19 and -9.
  const RigidBody level = add(fixed(shape(0), {2, 0})
                                  .with(&ColliderDesc::scale, {-2, 1, 1})
                                  .with(&ColliderDesc::offset, {{1, 0}}));
  const std::array crates{add(crate({-9, 0.5F})), add(crate({15, 0.5F})), add(crate({21, 0.5F}))};
  for (const RigidBody each : crates) runUntilAsleep(each);
  colliderOf(level).setShape(shape(-0.5F));
  EXPECT_FALSE(crates[0].sleeping());
  EXPECT_TRUE(crates[1].sleeping());
  EXPECT_FALSE(crates[2].sleeping());

  // Anything more than a new shape reaches the whole surface.
  ColliderDesc slippery = colliderOf(level).desc();
  slippery.shape = shape(0);
  slippery.friction = 0;
  colliderOf(level).update(slippery);
  EXPECT_FALSE(crates[1].sleeping());
}

TEST_P(Terrain, AnotherGridWakesWhatTheOldOneHeld) {
  KEEL_NEEDS(surface(), Need::Crates);
  const auto level = [](float y) {
    return planar() ? Shape(Polyline{{{-4, y}, {4, y}}})
                    : Shape(HeightField{2, 2, {y, y, y, y}, {8 - y, 1, 8}});
  };
  const RigidBody floor = add(fixed(level(0)));
  const RigidBody held = add(crate({0, 0.5F}));
  runUntilAsleep(held);
  colliderOf(floor).setShape(level(-1));
  run(2);
  EXPECT_NEAR(held.position().y, -0.5F, slop());
}

TEST_P(Terrain, NewHullsReplaceTheOldAndLeaveTheGroundAlone) {
  KEEL_NEEDS(surface(), Need::Crates, QueryType::Overlap);
  const ColliderDesc rock{.shape = box(1, 1), .offset = {{3, 1}}};
  const RigidBody terrain =
      addTerrain(*world, {.heightField = flat(13, 13), .hulls = {rock}}).value();
  const RigidBody onGround = add(crate({-3, 0.5F}));
  const RigidBody onRock = add(crate({3, 2.5F}));
  runUntilAsleep(onGround);
  runUntilAsleep(onRock);

  const ColliderDesc slab{.shape = box(1, 0.25F), .offset = {{3, 0.25F}}};
  EXPECT_EQ(setTerrainHulls(*world, terrain, {&slab, 1})->size(), 1U);
  EXPECT_TRUE(onGround.sleeping());
  run(2);
  EXPECT_NEAR(onRock.position().y, 1, slop());
  EXPECT_TRUE(setTerrainHulls(*world, terrain, {}));
  run(2);
  EXPECT_NEAR(onRock.position().y, 0.5F, slop());
}

TEST_P(Terrain, AnEditRollsBackExactly) {
  KEEL_NEEDS(surface(), Need::Crates, Feature::ExactRestore);
  HeightField field = flat(81, 81);
  field.heights[3] = kHole;
  const RigidBody terrain = addTerrain(*world, {.heightField = field}).value();
  add(crate({-3, 0.5F}));
  add(crate({3, 0.5F}));
  run(2);
  const Snapshot before = world->createSnapshot().value();
  const auto play = [&] {
    fill(terrain, 43, 1, kHole);
    fill(terrain, 37, 2, 0.2F);
    for (int tick = 0; tick < 40; ++tick) world->step(kDt);
    return world->stateHash();
  };
  const std::uint64_t first = play();
  ASSERT_TRUE(world->restoreSnapshot(before));
  EXPECT_EQ(terrainHeightField(*world, terrain).value(), field);
  EXPECT_EQ(play(), first);
}

}  // namespace
}  // namespace keel::conformance
