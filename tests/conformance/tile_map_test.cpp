// A TileMap: its surface, and edits that disturb nothing far from them.
#include <string>

#include "conformance/tile_map_fixture.hpp"
#include "keel/replay.hpp"

namespace keel::conformance {
namespace {

class TileMapTest : public DrawnMapTest {
 protected:
  Rows randomRows(std::size_t columns, std::size_t rows) {
    Rows all(rows, std::string(columns, '.'));
    for (std::string& row : all) {
      for (char& letter : row) letter = kLegend[randomTile()];
    }
    return all;
  }

  std::uint8_t randomTile() {
    return static_cast<std::uint8_t>(between(0, 1) < 0.4F ? 0 : between(1, 10));
  }
};

KEEL_SUITE_ON(TileMaps, TileMapTest);

TEST_P(TileMaps, EachKindHasItsSurfaceWhicheverWayIsDown) {
  for (const float flip : {1.0F, -1.0F}) {
    open({.units = {.metersPerLength = 1.0F / 16}});
    const Collider map = colliderOf(
        add(fixed(mapOf({"#/\\_=v[.", "########"}, 16)).with(&ColliderDesc::scale, {1, flip})));
    const std::array depths{0.0F, 12.0F, 4.0F, 8.0F, 0.0F, 0.0F, 0.0F, 16.0F};
    for (std::uint32_t column = 0; column < depths.size(); ++column) {
      const float x = 16 * static_cast<float>(column) + 4;
      const CastHit hit = world->raycast({{x, 20 * flip}, {0, -flip}}).value();
      EXPECT_THAT(hit.point, isNear({x, -depths[column] * flip})) << column;
      EXPECT_EQ(hit.triangle, column < 7 ? column : 15);
      EXPECT_EQ(map.cellAt({x, -4 * flip}), (TileCell{column, 0}));
      EXPECT_EQ(map.tile({column, 0}), (column + 1) % 8);
    }
    EXPECT_THAT(world->raycast({{127, -4 * flip}, {-1, 0}})->point, isNear({104, -4 * flip}));
    EXPECT_THAT(world->raycast({{92, -15 * flip}, {0, flip}})->point, isNear({92, -4 * flip}));
    EXPECT_EQ(map.cellAt({-1, -4 * flip}), std::nullopt);

    world->setGravity({0, -160 * flip});
    const RigidBody marble = add(ball({56, 10 * flip}, 4));
    runUntilAsleep(marble);
    EXPECT_THAT(marble.position(), isNear({56, -4 * flip}, 16 * slop()));
  }
}

TEST_P(TileMaps, NothingThatSlidesCatchesOrLosesItsContact) {
  for (const std::string pattern : {"##", "#=", "==#"}) {
    for (const float size : {0.25F, 1.0F}) {
      for (const Shape& shape : {box(0.3F, 0.3F), round(0.3F), Shape(Capsule{0.2F, 0.1F})}) {
        for (const float speed : {2.0F, -14.0F}) {
          open();
          std::string row;
          while (row.size() < 1200) row += pattern;
          addMap({row}, size);
          const RigidBody slider = add(dynamic(shape, {256 * size - 1.5F * speed, 0.33F})
                                           .frictionless()
                                           .with(&BodyDesc::lockRotation, {true, true, true}));
          run(0.2F);
          slider.setLinearVelocity({speed, 0});
          int events = 0;
          const Subscription ends = world->on<CollisionEnd>([&](const auto&) { ++events; });
          run(2.5F);
          SCOPED_TRACE(pattern + " " + nameOf(shape) + " " + std::to_string(size) + " " +
                       std::to_string(speed));
          EXPECT_THAT(slider.linearVelocity(), isNear({speed, 0}, 0.02F));
          EXPECT_EQ(events, 0);
        }
      }
    }
  }
}

TEST_P(TileMaps, ABlockSlidesDownALongSlopeAsOnAPlane) {
  Rows rows(12, std::string(12, '.'));
  for (std::size_t row = 0; row < rows.size(); ++row)
    rows[row].replace(0, row + 1, std::string(row, '#') + '\\');
  addMap(rows);
  const RigidBody block = add(dynamic(box(0.2F, 0.2F), {0.65F, 10.65F})
                                  .frictionless()
                                  .with(&BodyDesc::rotation, Quat::fromAngle(kPi / 4)));
  run(1.8F);
  EXPECT_THAT(block.linearVelocity(), isNear(Vec3{1, -1} * (kG * 1.8F / 2), 0.1F));
}

TEST_P(TileMaps, AnEditDisturbsOnlyWhatTouchesItsCell) {
  const Collider map = addMap({std::string(40, '.'), std::string(40, '#'), std::string(40, '#')});
  const RigidBody over = addBlock({10.5F, 1.32F});
  const RigidBody beside = addBlock({11.5F, 1.32F});
  const RigidBody far = addBlock({30.5F, 1.32F});
  const RigidBody restless = addBlock({9.5F, 1.32F});
  restless.update(Sketch{restless.desc()}.with(&BodyDesc::canSleep, false));
  runUntilAsleep(far);
  std::vector<BodyId> disturbed;
  const Subscription ends =
      world->on<CollisionEnd>([&](const auto& end) { disturbed.push_back(end.b.body); });
  const Subscription wakes =
      world->on<BodyWake>([&](const auto& wake) { disturbed.push_back(wake.body); });

  ASSERT_TRUE(map.setTile({10, 1}, 0));
  EXPECT_THAT(world->raycast({{10.1F, 5}, {0, -1}})->point, isNear({10.1F, 0}));
  runUntilAsleep(over);
  EXPECT_NEAR(over.position().y, 0.3F, 2 * slop());
  EXPECT_THAT(disturbed, testing::ElementsAre(over.id(), over.id()));

  beside.wake();
  run(1);
  EXPECT_NEAR(beside.position().y, 1.3F, 2 * slop());
  EXPECT_EQ(disturbed.size(), 3U);
}

TEST_P(TileMaps, ANewTileBuriesNothing) {
  const Collider map = addMap({"...#####", "...#####", "...#...#", "########"});
  const RigidBody inTheOpen = addBlock({1.5F, 0.32F});
  const RigidBody inATunnel = addBlock({4.6F, 0.32F});
  const Character walker = world->addCharacter({.position = {0.5F, 0.02F}}).value();
  runUntilAsleep(inATunnel);
  ASSERT_TRUE(map.setTiles({.column = 0, .row = 2, .columns = 5, .tiles = {1}}));
  run(1);
  EXPECT_THAT(inTheOpen.position(), isNear({1.5F, 1.3F}, 2 * slop()));
  EXPECT_NEAR(walker.position().y, 1, 0.05F);
  EXPECT_THAT(inATunnel.position(), isNear({5.4F, 0.3F}, 0.15F));
}

TEST_P(TileMaps, WhatIsLongerThanTheNewTileLeavesAlongItsTunnel) {
  for (const float half : {0.3F, 0.6F, 1.0F}) {
    for (const float x : {2.1F, 2.25F, 2.55F}) {
      open();
      const Collider map = addMap({"##########", "..........", "##########"}, 0.5F);
      const RigidBody plank = add(dynamic(box(half, 0.1F), {x, 0.11F}));
      run(0.2F);
      ASSERT_TRUE(map.setTile({4, 1}, 1));
      run(1);
      EXPECT_NEAR(std::abs(plank.position().x - 2.25F), 0.25F + half, 0.05F) << half << ", " << x;
      EXPECT_NEAR(plank.position().y, 0.1F, slop()) << half << ", " << x;
    }
  }
}

TEST_P(TileMaps, ABodyFarLargerThanItsTilesRisesOntoNewOnes) {
  constexpr std::uint32_t kSide = 200;
  for (const float half : {0.5F, 4.0F}) {
    open();
    Rows rows(kSide, std::string(kSide, '.'));
    rows.back() = std::string(kSide, '#');
    const Collider map = addMap(rows, 0.1F);
    const RigidBody slab = addBlock({10, half + 0.02F}, {}, half);
    runUntilAsleep(slab);
    ASSERT_TRUE(map.setTiles({.row = kSide - 31, .columns = kSide, .rows = 30, .tiles = {1}}));
    EXPECT_THAT(slab.position(), isNear({10, 3 + half}, 0.15F)) << half;
    run(1);
    EXPECT_THAT(slab.position(), isNear({10, 3 + half}, 2 * slop())) << half;
  }
}

TEST_P(TileMaps, ACharacterUnderARoofStepsAsideForANewTile) {
  KEEL_NEEDS(ShapeType::Capsule, QueryType::ShapeCast);
  for (const std::uint32_t row : {1U, 2U}) {
    for (const float x : {2.0F, 2.45F, 3.1F}) {
      open();
      const Collider map = addMap({"######", "......", "......", "######"});
      const Character walker = world->addCharacter({.position = {x, 0.02F}}).value();
      ASSERT_TRUE(map.setTile({2, row}, 1));
      const float away = x < 2.5F ? -1 : 1;
      for (int tick = 0; tick < 30; ++tick) {
        walker.moveAndSlide({2 * away, -1}, kDt);
        step();
      }
      EXPECT_THAT(walker.position(), isNear({2.5F + 1.8F * away, 0}, 0.1F)) << row << ", " << x;
    }
  }
}

TEST_P(TileMaps, NorDoesItBuryAConcaveBody) {
  KEEL_NEEDS(Feature::ConcavePolygons);
  const Collider map = addMap({"########", "#......#", "########"});
  const Polygon step{{{0, 0}, {0.6F, 0}, {0.6F, 0.2F}, {0.2F, 0.2F}, {0.2F, 0.5F}, {0, 0.5F}}};
  const RigidBody prop = add(dynamic(step, {2.3F, 0.02F}));
  runUntilAsleep(prop);
  ASSERT_TRUE(map.setTiles({.column = 1, .row = 1, .columns = 2, .tiles = {1}}));
  run(1);
  EXPECT_THAT(prop.position(), isNear({3.1F, 0}, 0.15F));
}

TEST_P(TileMaps, AnEditedMapIsTheSameAsOneMadeThatWay) {
  const Collider map = addMap(randomRows(12, 9));
  for (int edit = 0; edit < 150; ++edit) {
    ASSERT_TRUE(map.setTile(
        {static_cast<std::uint32_t>(between(0, 12)), static_cast<std::uint32_t>(between(0, 9))},
        randomTile()));
  }
  map.body().teleport({3, 1}, Quat::fromAngle(0.3F));
  std::vector<Ray> rays(400);
  for (Ray& ray : rays)
    ray = {{between(2, 17), between(-9, 5)}, Quat::fromAngle(between(0, 6.28F)) * Vec3{1, 0}};
  std::vector<std::optional<CastHit>> edited;
  std::vector<std::optional<CastHit>> fresh;
  world->raycastBatch(rays, edited);
  const BodyDesc desc = map.body().desc();
  open();
  add(desc);
  world->raycastBatch(rays, fresh);
  EXPECT_EQ(edited, fresh);
  EXPECT_GT(std::ranges::count_if(fresh, [](const auto& hit) { return hit.has_value(); }), 200);
}

TEST_P(TileMaps, NoBodyEndsInsideARandomMap) {
  for (int level = 0; level < 4; ++level) {
    open();
    Rows rows = randomRows(16, 8);
    rows.insert(rows.begin(), 4, std::string(16, '.'));
    for (std::string& row : rows) row.front() = row.back() = '#';
    rows.emplace_back(16, '#');
    const Collider map = addMap(rows);
    std::vector<RigidBody> bodies;
    for (const Shape& shape : {box(0.2F, 0.15F), round(0.1F), box(0.6F, 0.1F), round(0.35F)}) {
      for (int copy = 0; copy < 5; ++copy) {
        bodies.push_back(add(dynamic(shape, {between(2, 14), between(9, 11)})
                                 .with(&ColliderDesc::filter, kAlone)
                                 .moving({between(-6, 6), between(-30, 0)})));
      }
    }
    run(4);
    for (const RigidBody& body : bodies) {
      const std::optional<TileCell> cell = map.cellAt(body.position());
      ASSERT_TRUE(cell);
      EXPECT_NE(map.tile(*cell), 1);
    }
  }
}

TEST_P(TileMaps, DiggingRollsBackAndReplays) {
  const Collider map =
      addMap({std::string(12, '.'), "#//#__#\\\\#==", std::string(12, '#'), std::string(12, '#')});
  for (int at = 0; at < 10; ++at) add(ball({between(1, 11), between(3, 5)}, 0.3F));
  Recorder recorder = Recorder::start(*world).value();
  const auto dig = [&](std::uint32_t from) {
    for (std::uint32_t tick = from; tick < from + 60; ++tick) {
      if (tick % 4 == 0) map.setTile({tick / 4 * 5 % 12, 1 + tick / 4 % 2}, tick % 12 == 0 ? 4 : 0);
      world->step(kDt);
    }
    return world->stateHash();
  };
  dig(0);
  const Snapshot own = world->createSnapshot().value();
  const Shape then = map.desc().shape;
  const std::uint64_t expected = dig(60);
  ReplayPlayer player = ReplayPlayer::create(Replay::fromBytes(recorder.bytes()).value(),
                                             {.makeAdapter = GetParam().make})
                            .value();
  ASSERT_TRUE(player.seek(120));
  EXPECT_EQ(player.world().stateHash(), expected);

  KEEL_NEEDS(Feature::ExactRestore);
  for (const Snapshot& saved : {own, Snapshot::fromBytes(own.toBytes()).value()}) {
    ASSERT_TRUE(world->restoreSnapshot(saved));
    EXPECT_EQ(map.desc().shape, then);
    EXPECT_EQ(dig(60), expected);
  }
}

TEST_P(TileMaps, FollowsItsColliderAndItsBody) {
  const Collider map = addMap({"....", "####"});
  const RigidBody block = addBlock({2, 0.32F});
  runUntilAsleep(block);
  world->shiftOrigin({100, 7});
  block.wake();
  run(1);
  EXPECT_NEAR(block.position().y, -6.7F, 2 * slop());
  map.setFilter({.groups = 0});
  map.setTile({0, 0}, 1);
  run(0.5F);
  EXPECT_LT(block.position().y, -7.5F);
  map.setFilter({});
  block.teleport({-99.5F, -5});
  runUntilAsleep(block);
  EXPECT_NEAR(block.position().y, -5.7F, 2 * slop());
  world->removeCollider(map);
  run(0.5F);
  EXPECT_LT(block.position().y, -6.5F);
}

TEST_P(TileMaps, BadMapsAndEditsAreRefused) {
  const auto adding = [this](auto edit) {
    TileMap map = mapOf({"#/", "##"});
    edit(map);
    return world->addBody(fixed(map));
  };
  EXPECT_TRUE(invalid(adding([](TileMap& map) { map.rows = 3; }), {"tiles holds 4", "hold 6"}));
  EXPECT_TRUE(invalid(adding([](TileMap& map) { map.columns = 0; }), {"columns is 0"}));
  EXPECT_TRUE(invalid(adding([](TileMap& map) { map.kinds.resize(1); }), {"tiles[1] is 2"}));
  EXPECT_TRUE(invalid(adding([](TileMap& map) { map.kinds[1].end = kNan; }), {"kinds[1].end"}));
  EXPECT_TRUE(invalid(adding([](TileMap& map) { map.kinds[1].end = 0; }), {"no area"}));
  EXPECT_TRUE(invalid(adding([](TileMap& map) { map.tileSize.y = -1; }), {"tileSize.y"}));
  EXPECT_TRUE(refused(adding([](TileMap& map) { map.columns = map.rows = 5000; }),
                      ErrorCode::LimitExceeded));
  EXPECT_TRUE(invalid(world->addBody(fixed(mapOf({"#"})).as(BodyType::KinematicVelocity)),
                      {"static body"}));

  const Collider map = addMap({"#/", "##"});
  const Collider other = colliderOf(add(ground()));
  const std::uint64_t before = world->stateHash();
  EXPECT_TRUE(invalid(map.setTile({2, 0}, 1), {"column is 2"}));
  EXPECT_TRUE(invalid(map.setTile({0, 0}, 11), {"is 11", "at most 9"}));
  EXPECT_TRUE(invalid(map.setTiles({.row = 1, .rows = 2, .tiles = {1}}), {"rows is 2"}));
  EXPECT_TRUE(invalid(map.setTiles({.columns = 2, .tiles = {}}), {"tiles holds 0"}));
  EXPECT_TRUE(refused(other.setTile({}, 1), ErrorCode::InvalidState, {"must be a TileMap"}));
  EXPECT_EQ(world->stateHash(), before);
}

}  // namespace
}  // namespace keel::conformance
