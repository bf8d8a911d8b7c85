// Scenes with tile maps, parts, materials for each piece, and shapes in files of their own.
#include "keel/io/shape_files.hpp"

#include "conformance/fixture.hpp"
#include "io/scratch_file.hpp"
#include "keel/io/scene_file.hpp"
#include "shapes/samples.hpp"

namespace keel::conformance {
namespace {

using testing::HasSubstr;

class ShapeFileTest : public WorldTest {
 protected:
  static std::string sceneWith(const std::string& collider) {
    return std::string(R"({"dimension": )") + (planar() ? "2" : "3") +
           R"(, "materials": [{"name": "ice", "friction": 0}], "bodies": [{"colliders": [{)" +
           collider + "}]}]}";
  }

  static std::string naming(const std::string& file) {
    return sceneWith(R"("shape": {"file": ")" + file + R"("}, "materials": ["", "ice"])");
  }

  std::string materialUnder(Vec3 point) {
    const MaterialId found = world->raycast({point, {0, -1}}).value().material;
    return found ? world->material(found).desc().name : "none";
  }
};

KEEL_SUITE_ON(ShapeFiles, ShapeFileTest);

TEST_P(ShapeFiles, AWorldsNewestShapesAreTypedAndWrittenBack) {
  KEEL_NEEDS(Feature::PieceMaterials, planar() ? ShapeType::TileMap : ShapeType::ConvexParts);
  const std::string tiles = R"("materials": ["", "ice"], "shape": {"type": "tile-map",
      "columns": 2, "rows": 1, "tiles": [1, 2], "kinds": [{}, {"start": 0, "material": 1}]})";
  const std::string parts = R"("material": "ice", "shape": {"type": "convex-parts",
      "parts": [{"points": [[1, 0, -1], [3, 0, 0], [1, 0, 1], [1, -1, 0]]}]})";
  ASSERT_TRUE(io::addScene(*world, io::parseScene(sceneWith(planar() ? tiles : parts)).value()));
  if (planar()) {
    EXPECT_EQ(materialUnder({0.5F, 1}), "none");
    world->collider(world->colliders().front()).setTile({0, 0}, 2);
  }
  const std::string text = io::formatScene(io::sceneOf(*world).value()).value();
  open();
  ASSERT_TRUE(io::addScene(*world, io::parseScene(text).value()));
  EXPECT_EQ(materialUnder({planar() ? 0.5F : 1.5F, 1}), "ice");
  EXPECT_EQ(io::formatScene(io::sceneOf(*world).value()).value(), text);
}

TEST_P(ShapeFiles, ASceneNamesOneAndKeepsNamingIt) {
  const Shape ground = patchedGround(planar());
  KEEL_NEEDS(Feature::PieceMaterials, ground.type());
  const ScratchFile file(naming("my ground.keelshape"));
  const std::filesystem::path stored = file.path().parent_path() / "my ground.keelshape";
  ASSERT_TRUE(io::writeShape(stored, *world, ground));
  const io::Scene scene = io::readScene(file.path()).value();
  EXPECT_EQ(scene.bodies.at(0).colliders.at(0).desc.shape, ground);
  ASSERT_TRUE(io::addScene(*world, scene));
  EXPECT_EQ(materialUnder({2.7F, 1, planar() ? 0 : 0.2F}), "ice");

  ASSERT_TRUE(io::writeScene(file.path(), scene));
  EXPECT_THAT(file.text(), HasSubstr("my ground.keelshape"));

  // Where the file is not, or holds something else, the shape is written out.
  ASSERT_TRUE(io::writeShape(stored, *world, round(1)));
  const ScratchFile elsewhere("");
  for (const ScratchFile* copy : {&file, &elsewhere}) {
    ASSERT_TRUE(io::writeScene(copy->path(), scene));
    EXPECT_EQ(io::readScene(copy->path())->bodies.at(0).colliders.at(0).desc.shape, ground);
  }
}

TEST_P(ShapeFiles, OneThatIsMissingDamagedOrOutsideTheFolderIsRefused) {
  const ScratchFile other("not a shape, but long enough for a header", "bad.keelshape");
  const std::filesystem::path folder = other.path().parent_path();
  ASSERT_TRUE(io::writeShape(folder / "good.keelshape", *world, round(1)));
  std::filesystem::create_directory(folder / "inner");
  const auto refusal = [](const std::string& name, const io::Path& in) {
    return io::parseScene(naming(name), {}, in).error().message;
  };
  EXPECT_THAT(refusal("none.keelshape", folder), HasSubstr("a file that exists"));
  EXPECT_THAT(refusal("bad.keelshape", folder), HasSubstr("not a Keel shape"));
  EXPECT_THAT(refusal("../good.keelshape", folder / "inner"), HasSubstr("own folder"));
  EXPECT_THAT(refusal("good.keelshape", {}), HasSubstr("no folder"));
  EXPECT_THAT(io::parseScene(sceneWith(R"("shape": {"type": "capsule", "radius": 1,
      "halfHeight": 1}, "materials": ["mud"])"))
                  .error()
                  .message,
              HasSubstr("mud"));
}

}  // namespace
}  // namespace keel::conformance
