// Saving edits into the file that a level came from.
#include "keel/io/level_file.hpp"
#include "conformance/fixture.hpp"
#include "io/scratch_file.hpp"
#include "keel/difference.hpp"
#include "keel/io/scene_file.hpp"

namespace keel::conformance {
namespace {

class LevelFileTest : public WorldTest {
 protected:
  io::LevelFile load(const ScratchFile& file) {
    const io::Scene scene = io::readScene(file.path()).value();
    open(scene.options);
    ids = io::addScene(*world, scene).value();
    return io::LevelFile::track(file.path(), *world).value();
  }

  template <class Handle, class Edit>
  static void edit(const Handle& handle, const Edit& change) {
    auto desc = handle.desc();
    change(desc);
    ASSERT_TRUE(handle.update(desc));
  }

  io::SceneIds ids;
};

KEEL_SUITE_ON(LevelFiles, LevelFileTest);

TEST_P(LevelFiles, OnlyWhatWasEditedChanges) {
  KEEL_NEEDS(Dimension::Two);
  const ScratchFile file(
      "\xEF\xBB\xBF"
      R"(// In pixels.
{"units": {"metersPerLength": 1e-2}, "dimension": 2, "bodies": [
  {"position": [1.50, 20] /* "up, } */, "name": "a \" //", "type": "Dynamic", // heavy
   "mass": 70, "colliders": [{"friction": 0.1, "shape": {"type": "circle", "radius": 20}}]},
  {
    "name": "post"
  }, {}]})");
  const std::string original = file.text();
  io::LevelFile level = load(file);
  ASSERT_TRUE(level.save(*world));
  EXPECT_EQ(file.text(), original);

  const RigidBody stone = world->body(ids.bodies[0]);
  edit(stone, [](BodyDesc& desc) {
    desc.position.y = 25;
    desc.mass.reset();
    desc.linearDamping = 0.5F;
  });
  edit(colliderOf(stone), [](ColliderDesc& desc) {
    desc.shape = Circle{30};
    desc.friction.reset();
  });
  world->body(ids.bodies[1]).teleport({3, 4});
  edit(world->body(ids.bodies[2]), [](BodyDesc& desc) { desc.name = "new"; });
  EXPECT_EQ(level.lossOnSave(*world), "");
  ASSERT_TRUE(level.save(*world));
  EXPECT_EQ(file.text(),
            "\xEF\xBB\xBF"
            R"(// In pixels.
{"units": {"metersPerLength": 1e-2}, "dimension": 2, "bodies": [
  {"position": [1.50, 25] /* "up, } */, "name": "a \" //", "type": "Dynamic", // heavy
    "colliders": [{ "shape": {"type": "circle", "radius": 30}}], "linearDamping": 0.5},
  {
    "name": "post",
    "position": [3, 4]
  }, { "name": "new"}]})");
}

TEST_P(LevelFiles, EveryExampleReadsBackAsItWasEdited) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(KEEL_SCENES)) {
    if (!entry.path().string().ends_with(planar() ? "_2d.json" : "_3d.json")) continue;
    SCOPED_TRACE(entry.path());
    std::ifstream in(entry.path(), std::ios::binary);
    const ScratchFile file(std::string(std::istreambuf_iterator<char>(in), {}));
    io::LevelFile level = load(file);
    for (int round = 0; round < 2; ++round) {
      for (std::size_t at = 0; at < ids.bodies.size(); ++at) {
        edit(world->body(ids.bodies[at]), [&](BodyDesc& desc) {
          if (at % 3 == 0) desc.name += "'s \"twin\"";
          if (desc.type != BodyType::Dynamic || at % 2 != static_cast<std::size_t>(round)) return;
          desc.position.x += 0.25F;
          desc.rotation = Quat::fromAngle(0.3F) * desc.rotation;
        });
      }
      for (const MaterialId id : ids.materials)
        edit(world->material(id), [](MaterialDesc& desc) { desc.name += "!"; });
      for (const JointId id : ids.joints)
        edit(world->joint(id), [](JointDesc& desc) { desc.collide = !desc.collide; });
      for (const BodyId id : ids.vehicles)
        edit(world->vehicle(id), [](VehicleDesc& desc) { desc.wheels[0].radius *= 1.1F; });
      for (const BodyId id : ids.characters) world->character(id).teleport({1, 9});
      EXPECT_EQ(level.lossOnSave(*world), "");
      ASSERT_EQ(level.save(*world).error().message, "");
    }
    const Snapshot edited = *world->createSnapshot();
    load(file);
    for (const Difference& each : listDifferences(edited, *world->createSnapshot(), {1e-5F}))
      ADD_FAILURE() << toString(each);
    ++count;
  }
  EXPECT_GT(count, 4);
}

TEST_P(LevelFiles, ARenameReachesEitherSideOfAnIgnoredPair) {
  for (const std::size_t renamed : {0U, 1U}) {
    const ScratchFile file(
        std::string(
            R"({"bodies": [{"name": "a", "ignores": ["b"]}, {"name": "b"}], "dimension": )") +
        (planar() ? "2}" : "3}"));
    io::LevelFile level = load(file);
    edit(world->body(ids.bodies[renamed]), [](BodyDesc& desc) { desc.name = "c"; });
    ASSERT_TRUE(level.save(*world));
    load(file);
    EXPECT_EQ(world->body(ids.bodies[0]).ignoredBodies().size(), 1U);
  }
}

TEST_P(LevelFiles, ObjectsComeAndGoAndTheirNeighboursKeepTheirText) {
  KEEL_NEEDS(Dimension::Two);
  const ScratchFile file(R"({"dimension": 2, "bodies": [
  {"name": "a", "position": [1.0, 0]}, // first
  {"name": "b"},
  {"name": "c", "colliders": [{"shape": {"type": "circle", "radius": 1.0}}]} // last
]})");
  io::LevelFile level = load(file);
  const Snapshot whole = *world->createSnapshot();
  world->removeBody(ids.bodies[1]);
  world->addCollider(ids.bodies[2], {.shape = Rectangle{{1, 2}}});
  world->addBody({.name = "d", .position = {4, 5}});
  ASSERT_EQ(level.save(*world).error().message, "");
  EXPECT_EQ(file.text(), R"({"dimension": 2, "bodies": [
  {"name": "a", "position": [1.0, 0]}, // first
  {"name": "c", "colliders": [{"shape": {"type": "circle", "radius": 1.0}}, {"shape": {"type": "rectangle", "halfExtents": [1, 2]}}]}, // last
  {"name": "d", "position": [4, 5]}
]})");
  ASSERT_TRUE(world->restoreSnapshot(whole, {Restore::Portable, false}) && level.save(*world));
  EXPECT_EQ(file.text(), R"({"dimension": 2, "bodies": [
  {"name": "a", "position": [1.0, 0]}, // first
  {"name": "b"},
  {"name": "c", "colliders": [{"shape": {"type": "circle", "radius": 1.0}}]} // last
]})");
}

// Each bit of the two masks removes one of three bodies, in one save and then in the next.
TEST_P(LevelFiles, AnyBodiesMayBeRemovedAndBroughtBackInAnyLayout) {
  for (const std::string gap : {"", " ", "\r\n\t", " // note\n", " /* , */ "}) {
    for (unsigned masks = 0; masks < 64; ++masks) {
      std::string text = planar() ? R"({"dimension": 2)" : R"({"dimension": 3)";
      for (const char* part : {R"(, "bodies": [)", R"({"name": "a", "ignores": ["c"]},)",
                               R"({"name": "b"})", R"(, {"name": "c"})"})
        text.append(part).append(gap);
      const ScratchFile file(text + "]}");
      io::LevelFile level = load(file);
      world->addBody({.name = "d"});
      const Snapshot whole = *world->createSnapshot();
      for (const unsigned mask : {masks % 8, masks / 8}) {
        ASSERT_TRUE(world->restoreSnapshot(whole, {Restore::Portable, false}));
        for (std::size_t at = 0; at < 3; ++at) {
          if ((mask >> at & 1U) != 0) world->removeBody(ids.bodies[at]);
        }
        ASSERT_EQ(level.save(*world).error().message, "") << file.text();
      }
      const std::vector<io::SceneBody> edited = io::sceneOf(*world)->bodies;
      load(file);
      ASSERT_EQ(io::sceneOf(*world)->bodies, edited) << file.text();
    }
  }
}

TEST_P(LevelFiles, AnEditReachesTheRightVehicleWhateverTheirOrder) {
  KEEL_NEEDS(Dimension::Two);
  const auto car = [](const std::string& name) {
    return R"({"chassis": ")" + name + R"(", "wheels": [{"position": [0, 0], "radius": 1}]})";
  };
  const ScratchFile file(R"({"version": 2, "dimension": 2, "bodies": [
      {"name": "a", "type": "dynamic", "mass": 1}, {"name": "b", "type": "dynamic", "mass": 1}],
      "vehicles": [)" + car("b") +
                         "," + car("a") + "]}");
  io::LevelFile level = load(file);
  edit(world->vehicle(ids.bodies[0]), [](VehicleDesc& desc) { desc.wheels[0].radius = 2; });
  world->setGravity({9, 0});
  ASSERT_TRUE(level.save(*world));
  load(file);
  EXPECT_EQ(world->vehicle(ids.bodies[0]).desc().wheels[0].radius, 2);
  EXPECT_EQ(world->options().up, (Vec3{0, 1})) << "a new gravity does not turn the level's up";
}

TEST_P(LevelFiles, EachChangeFromOutsideIsReportedOnce) {
  const ScratchFile file(std::string(R"({"bodies": [{}], "dimension": )") +
                         (planar() ? "2}" : "3}"));
  io::OpenLevel level = io::openLevel(file.path(), GetParam().make).value();
  EXPECT_EQ(level.spare.bodyCount(), 0U);
  level.world.addBody({});
  ASSERT_TRUE(level.file.save(level.world));
  EXPECT_FALSE(level.file.takeChange());
  for (int round = 0; round < 2; ++round) {
    std::ofstream(file.path(), std::ios::app) << "\nwrong";
    EXPECT_TRUE(level.file.takeChange());
    EXPECT_FALSE(level.file.takeChange());
  }
  EXPECT_THAT(io::openLevel(file.path(), GetParam().make).error().message,
              testing::HasSubstr("line 2"));
}

TEST_P(LevelFiles, AValueThatAWorldRefusesIsGivenWithItsLine) {
  for (const char* wrong :
       {R"("bodies": [{},{"type": "dynamic",|"mass": -5}])",
        R"("bodies": [{"name": "a"}], "joints": [{"bodyA": "a",|"breakForce": -1}])",
        R"("joints": [|{"bodyA": "b"}])", R"("characters": [{|"radius": -1}])",
        R"(|"subSteps": 0)"}) {
    std::string text = std::string("{\"dimension\": ") + (planar() ? "2,|" : "3,|") + wrong + "}";
    std::ranges::replace(text, '|', '\n');
    const ScratchFile file(text);
    EXPECT_THAT(
        io::openLevel(file.path(), GetParam().make, [](const Diagnostic&) {}).error().message,
        testing::HasSubstr("scene.json: line 3: "));
  }
}

TEST_P(LevelFiles, ANewColliderSharesAShapeThatTheFileLists) {
  const ScratchFile file(std::string(R"({"version": 2, "dimension": )") + (planar() ? "2" : "3") +
                         R"(,
      "shapes": [{"type": "capsule", "radius": 1, "halfHeight": 1}], "bodies": [{"colliders": [{"shape": 0}]}]})");
  io::LevelFile level = load(file);
  world->addBody(world->body(ids.bodies[0]).desc());
  ASSERT_TRUE(level.save(*world));
  EXPECT_THAT(file.text(), testing::HasSubstr(R"(}]}, {"colliders": [{"shape": 0}]}]})"));
}

TEST_P(LevelFiles, ItSaysWhatASaveWouldLose) {
  const ScratchFile file(
      std::string(R"({"bodies": [{"rotation": [0, 0, 0, /* w */ 1]}], "dimension": )") +
      (planar() ? "2}" : "3}"));
  io::LevelFile level = load(file);
  edit(world->body(ids.bodies[0]), [](BodyDesc& desc) { desc.rotation = Quat::fromAngle(1); });
  EXPECT_THAT(level.lossOnSave(*world), testing::HasSubstr("comment"));
  ASSERT_TRUE(level.save(*world));
  EXPECT_FALSE(level.changedOutside());
  std::ofstream(file.path(), std::ios::app) << "// later";
  EXPECT_THAT(level.lossOnSave(*world), testing::HasSubstr("changed elsewhere"));
  add(ball());
  EXPECT_FALSE(io::LevelFile::track(file.path(), *world));
}

}  // namespace
}  // namespace keel::conformance
