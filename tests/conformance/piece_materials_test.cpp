// A material for each triangle, cell or segment: what it does, and who reports it.
#include "../../scenes/car.hpp"
#include "conformance/level_fixture.hpp"
#include "keel/terrain.hpp"

namespace keel::conformance {
namespace {

class PieceMaterialsTest : public LevelTest {
 protected:
  static constexpr std::uint32_t kCells = 20;
  static constexpr float kCell = 2;
  static constexpr float kGrip = 0.8F;

  void SetUp() override {
    LevelTest::SetUp();
    KEEL_NEEDS(Feature::PieceMaterials, Need::Crates, QueryType::Raycast, QueryType::Overlap);
  }

  /// Each flat ground, with material 0 where x is below 0 and material 1 elsewhere.
  std::vector<ColliderDesc> grounds() const {
    const auto halves = [](std::uint32_t perCell, std::uint32_t rows) {
      std::vector<std::uint8_t> materials;
      materials.reserve(std::size_t{kCells} * rows * perCell);
      for (std::uint32_t at = 0; at < kCells * rows * perCell; ++at)
        materials.push_back(at / perCell % kCells < kCells / 2 ? 0 : 1);
      return materials;
    };
    std::vector<ColliderDesc> all;
    for (const Shape& shape : surfaces(kCells, kCell)) {
      if (const auto* field = shape.as<HeightField>())
        all.push_back({HeightField{field->columns, field->rows, field->heights, field->scale,
                                   halves(1, kCells)}});
      if (const auto* mesh = shape.as<TriangleMesh>())
        all.push_back({TriangleMesh{mesh->vertices, mesh->indices, halves(2, kCells)}});
      if (const auto* line = shape.as<Polyline>()) {
        Polyline repeating{line->points, halves(1, 1)};  // a repeated point must not shift them
        repeating.points.insert(repeating.points.begin(), line->points.front());
        repeating.materials.insert(repeating.materials.begin(), 1);
        all.push_back({repeating});
      }
    }
    if (missing(ShapeType::TileMap).empty()) {
      std::vector<std::uint8_t> tiles = halves(1, 1);
      for (std::uint8_t& tile : tiles) ++tile;
      all.push_back({TileMap{kCells, 1, tiles, {kCell, 1}, {{}, {.material = 1}}},
                     {{-kCell * kCells / 2, 0}}});
    }
    return all;
  }

  /// Ice is on the left, and rubber on the right.
  Collider addGround(ColliderDesc desc, MaterialDesc right = {.friction = kGrip}) {
    open();
    right.frictionCombine = Combine::Minimum;
    ice = world->addMaterial({.friction = 0, .frictionCombine = Combine::Minimum})->id();
    rubber = world->addMaterial(right)->id();
    desc.materials = {ice, rubber};
    return colliderOf(add(Sketch{}.plus(desc)));
  }

  RigidBody addPuck(float x, float speed) {
    return add(dynamic(block({0.1F, 0.02F, 0.1F}), {x, 0.025F, planar() ? 0 : 0.7F})
                   .with(&ColliderDesc::friction, 1.0F)
                   .moving({speed, 0}));
  }

  MaterialId ice, rubber;
};

KEEL_SUITE_ON(PieceMaterials, PieceMaterialsTest);

TEST_P(PieceMaterials, APuckGlidesOnIceAndStopsOnRubber) {
  for (const ColliderDesc& desc : grounds()) {
    for (const float speed : {3.0F, 8.0F}) {
      SCOPED_TRACE(nameOf(desc.shape) + " at " + std::to_string(speed));
      addGround(desc);
      const RigidBody puck = addPuck(-speed, speed);
      run(0.8F);
      EXPECT_NEAR(puck.linearVelocity().x, speed, 0.02F);
      runUntilAsleep(puck);
      // It is seen to reach the rubber up to one step late, and a step brakes before it moves.
      EXPECT_NEAR(puck.position().x, speed * speed / (2 * kGrip * kG), 0.05F + speed * kDt);
    }
  }
}

TEST_P(PieceMaterials, RestitutionAndRollingFrictionAreThePiecesToo) {
  for (const ColliderDesc& desc : grounds()) {
    SCOPED_TRACE(nameOf(desc.shape));
    addGround(desc, {.restitution = 0.8F, .rollingFriction = 0.2F});
    const RigidBody dead = add(ball({-5.3F, 1}, 0.2F).moving({0, -4}));
    const RigidBody lively = add(ball({5.3F, 1}, 0.2F).moving({0, -4}));
    const RigidBody roller = add(ball({11, 0.2F}, 0.2F).moving({2, 0}).spinning(-10));
    run(0.5F);
    EXPECT_LT(dead.position().y, 0.25F);
    EXPECT_GT(lively.position().y, 0.9F);
    run(2);
    EXPECT_NEAR(roller.linearVelocity().x, 0, 0.05F);
  }
}

TEST_P(PieceMaterials, ContactsHitsAndFeetReportIt) {
  KEEL_NEEDS(QueryType::ShapeCast, ShapeType::Capsule);
  for (const ColliderDesc& desc : grounds()) {
    for (const float x : {-5.3F, 0.9F, 17.1F}) {
      SCOPED_TRACE(nameOf(desc.shape) + " at " + std::to_string(x));
      const Collider floor = addGround(desc);
      const MaterialId expected = x < 0 ? ice : rubber;
      const Vec3 above{x, 0.6F, planar() ? 0 : 0.3F};
      const CastHit hit = world->raycast({above, {0, -1}}).value();
      EXPECT_EQ(hit.material, expected);
      EXPECT_EQ(floor.materialAt(hit.triangle), expected);
      EXPECT_EQ(world->shapeCast({round(0.1F), {above}, {0, -1}})->material, expected);
      EXPECT_EQ(world->closestPoint(above)->material, expected);
      EXPECT_EQ(world->closestPoint(above)->triangle, hit.triangle);

      for (const float speed : {1.0F, 90.0F}) {
        const RigidBody dropped = add(ball(above, 0.1F).moving({0, -speed}));
        runUntilStart();
        const CollisionStart start = world->events<CollisionStart>().front();
        EXPECT_EQ(start.materialA, expected);
        EXPECT_EQ(start.materialB, MaterialId{});
        EXPECT_EQ(start.contact.triangle, hit.triangle);
        world->removeBody(dropped);
      }

      const Character walker = world->addCharacter({.position = above}).value();
      const MoveResult landing = walker.moveAndSlide({0, -60}, kDt).value();
      EXPECT_EQ(landing.ground.material, expected);
      ASSERT_EQ(landing.hits.size(), 1U);
      EXPECT_EQ(landing.hits[0].material, expected);
      step();
      EXPECT_EQ(walker.ground()->material, expected);
    }
  }
}

TEST_P(PieceMaterials, AContactHookIsToldIt) {
  KEEL_NEEDS(Feature::ContactEditing);
  for (ColliderDesc desc : grounds()) {
    desc.contactHook = true;
    addGround(desc);
    world->setContactHook({.name = "thin ice", .call = [this](PendingContact& contact) {
                             contact.enabled = contact.materialA != ice;
                           }});
    const RigidBody onIce = add(ball({-5, 0.6F, planar() ? 0 : 0.7F}));
    const RigidBody onRubber = add(ball({5, 0.6F, planar() ? 0 : 0.7F}));
    run(1);
    EXPECT_LT(onIce.position().y, -2) << toString(desc.shape.type());
    EXPECT_NEAR(onRubber.position().y, 0.5F, slop()) << toString(desc.shape.type());
  }
}

TEST_P(PieceMaterials, WheelsReportItAndGripByIt) {
  for (const ColliderDesc& desc : grounds()) {
    for (const float x : {-10.0F, 10.0F}) {
      SCOPED_TRACE(nameOf(desc.shape) + " at " + std::to_string(x));
      addGround(desc);
      const Vehicle car =
          *world->addVehicle(scenes::car(add(scenes::carBody(GetParam().dimension, {x, 0}))));
      run(1);
      car.setInput({.throttle = 1});
      run(1);
      EXPECT_EQ(car.wheel(0).contact->material, x < 0 ? ice : rubber);
      EXPECT_EQ(car.speed() > 1, x > 0) << car.speed();
    }
  }
}

TEST_P(PieceMaterials, AnEditOfOneReachesWhatLiesOnItAndRollsBack) {
  KEEL_NEEDS(Need::LiveProperties, Feature::Sleep);
  for (const ColliderDesc& desc : grounds()) {
    SCOPED_TRACE(nameOf(desc.shape));
    addGround(desc);
    world->setGravity({3, -kG});
    const RigidBody puck = addPuck(5, 0);
    runUntilAsleep(puck);
    const Snapshot before = Snapshot::fromBytes(world->createSnapshot()->toBytes()).value();
    world->material(rubber).update({.friction = 0, .frictionCombine = Combine::Minimum});
    run(1);
    EXPECT_NEAR(puck.linearVelocity().x, 3, 0.1F);

    const bool isExact = missing(Feature::ExactRestore).empty();
    ASSERT_TRUE(world->restoreSnapshot(before, {isExact ? Restore::Exact : Restore::Portable}));
    puck.wake();
    run(1);
    EXPECT_NEAR(puck.position().x, 5, 0.05F);
    EXPECT_FALSE(world->removeMaterial(rubber));
    EXPECT_TRUE(reported(ErrorCode::InvalidState, {"is used by 1"}));
  }
}

TEST_P(PieceMaterials, ATerrainKeepsThemThroughHolesAndCanBePainted) {
  KEEL_NEEDS(planar() ? ShapeType::Polyline : ShapeType::HeightField);
  const MaterialId sand = world->addMaterial({})->id();
  const std::uint32_t rows = planar() ? 1 : 2;
  const HeightField field{
      5, rows, std::vector<float>(std::size_t{5} * rows), {4, 1, 4}, {0, 1, 1, 0}};
  const RigidBody terrain =
      addTerrain(*world, {.heightField = field, .materials = {{}, sand}}).value();
  const auto under = [this](float x) { return world->raycast({{x, 1}, {0, -1}})->material; };
  ASSERT_TRUE(editTerrain(*world, terrain, {.column = 2, .heights = {kHole}}));
  EXPECT_EQ(terrainHeightField(*world, terrain)->materials, field.materials);
  EXPECT_EQ(terrainSample(*world, terrain, 2).value(), kHole);
  ASSERT_TRUE(editTerrain(*world, terrain, {.column = 2, .heights = {0.1F}}));
  EXPECT_EQ(under(0.4F), sand);
  EXPECT_EQ(under(1.4F), MaterialId{});

  ASSERT_TRUE(paintTerrain(*world, terrain, std::vector<std::uint8_t>{0, 0, 0, 1}));
  EXPECT_EQ(under(0.4F), MaterialId{});
  EXPECT_EQ(under(1.4F), sand);
  EXPECT_TRUE(
      invalid(paintTerrain(*world, terrain, std::vector<std::uint8_t>{0}), {"holds 1", "hold 4"}));
  EXPECT_TRUE(invalid(paintTerrain(*world, terrain, std::vector<std::uint8_t>{0, 0, 0, 2}),
                      {"materials[2]"}));
  EXPECT_EQ(under(1.4F), sand);
}

TEST_P(PieceMaterials, AListThatDoesNotFitIsRefused) {
  const MaterialId gone = world->addMaterial({})->id();
  world->removeMaterial(gone);
  for (const ColliderDesc& desc : grounds()) {
    const Sketch level = Sketch{}.plus(desc);
    EXPECT_TRUE(invalid(world->addBody(level.with(&ColliderDesc::materials, {{}})),
                        {"refers to materials[1]"}));
    EXPECT_TRUE(refused(world->addBody(level.with(&ColliderDesc::materials, {{}, gone})),
                        ErrorCode::StaleHandle, {"materials[1]"}));
  }
  const Shape odd = planar() ? Shape(Polyline{{{0, 0}, {1, 0}}, {0, 0}})
                             : Shape(TriangleMesh{{{0, 0}, {1, 0}, {0, 1}}, {0, 1, 2}, {0, 0}});
  EXPECT_TRUE(invalid(world->addBody(fixed(odd)), {"shape.materials holds 2", "hold 1"}));
  EXPECT_TRUE(
      invalid(world->addBody(ball().with(&ColliderDesc::materials, {{}})), {"has no pieces"}));
}

}  // namespace
}  // namespace keel::conformance
