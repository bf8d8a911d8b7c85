// `keel cook`: concave props are cut up, and large meshes stored.
#include <cmath>
#include <fstream>

#include "cli/command.hpp"
#include "gltf/gltf_fixture.hpp"
#include "keel/io/scene_file.hpp"

namespace keel::conformance {
namespace {

using testing::HasSubstr;

// A closed mesh with `sides` sides. It is 2 m across and 1.5 m high, and its floor is 0.3 m thick.
TriangleMesh cup(std::uint32_t sides) {
  const Vec3 profile[] = {{1, 0}, {1, 1.5F}, {0.7F, 1.5F}, {0.7F, 0.3F}};
  TriangleMesh mesh{{{0, 0, 0}, {0, 0.3F, 0}}};
  for (std::uint32_t side = 0; side < sides; ++side) {
    const float angle = 2 * kPi * static_cast<float>(side) / static_cast<float>(sides);
    for (const Vec3 point : profile)
      mesh.vertices.push_back({point.x * std::cos(angle), point.y, point.x * std::sin(angle)});
    const std::uint32_t a = 2 + 4 * side;
    const std::uint32_t b = 2 + 4 * ((side + 1) % sides);
    mesh.indices.insert(mesh.indices.end(), {0, a, b, 1, b + 3, a + 3});
    for (std::uint32_t up = 0; up < 3; ++up) {
      mesh.indices.insert(mesh.indices.end(),
                          {a + up, a + up + 1, b + up + 1, a + up, b + up + 1, b + up});
    }
  }
  return mesh;
}

class CookTest : public WorldTest {
 protected:
  Outcome cook(const Shape& shape, BodyType type, const std::string& flags = "") {
    const io::Scene scene{.options = {.dimension = Dimension::Three},
                          .bodies = {{.desc = {.name = "cup", .type = type},
                                      .colliders = {{.desc = {.shape = shape}}}}}};
    EXPECT_TRUE(io::writeScene(source.path(), scene));
    return command("cook " + inQuotes(source.path()) + " -o " + inQuotes(cooked()) + flags);
  }

  std::filesystem::path cooked() const { return source.path().parent_path() / "cooked.json"; }

  void expectToHoldABall() {
    ASSERT_TRUE(io::addScene(*world, io::readScene(cooked()).value()));
    add(ground());
    const RigidBody marble = add(ball({0.1F, 2, 0.05F}, 0.25F));
    run(3);
    EXPECT_NEAR(marble.position().y, 0.55F, 0.12F);
    EXPECT_LT(std::hypot(marble.position().x, marble.position().z), 0.5F);
  }

  const ScratchFile source{""};
};

KEEL_SUITE_ON(Cook, CookTest);

TEST_P(Cook, ABallRestsInsideADynamicCup) {
  KEEL_NEEDS(ShapeType::ConvexParts);
  EXPECT_TRUE(invalid(world->addBody(dynamic(cup(6))), {"keel cook"}));
  const Outcome outcome = cook(cup(6), BodyType::Dynamic, " --effort 1 --concavity 0.1");
#ifdef KEEL_HAS_DECOMPOSE
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("mesh 1 of 1"));
  expectToHoldABall();
  const float volume = 1.5F * std::sqrt(3.0F) * (1.5F - 0.49F * 1.2F);
  const RigidBody prop = world->body(world->bodies().front());
  EXPECT_NEAR(
      prop.mass() / add(dynamic(box(0.5F, 0.5F)).with(&BodyDesc::mass, std::nullopt)).mass(),
      volume, volume / 5);
#else
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("without CoACD"));
#endif
}

#ifdef KEEL_HAS_DECOMPOSE
TEST_P(Cook, ABallRestsInsideADynamicCupFromGltf) {
  KEEL_NEEDS(ShapeType::ConvexParts);
  const TriangleMesh mesh = cup(4);
  GltfFile file{.nodes = gltfNode(R"("motion": {}, "collider": {"geometry": {"mesh": 0}})"),
                .meshes = R"({"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]})"};
  file.addPoints(mesh.vertices);
  file.addAccessor(mesh.indices, R"("componentType": 5125, "type": "SCALAR", "count": )" +
                                     std::to_string(mesh.indices.size()));
  const std::filesystem::path model = source.path().parent_path() / "cup.glb";
  std::ofstream(model, std::ios::binary) << file.glb();
  const Outcome outcome = command("cook " + inQuotes(model) + " -o " + inQuotes(cooked()) +
                                  " --effort 1 --concavity 0.1");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  expectToHoldABall();
}
#endif

TEST_P(Cook, ALargeStaticMeshGoesToAFileOfItsOwn) {
  KEEL_NEEDS(ShapeType::TriangleMesh);
  const Outcome outcome = cook(cup(128), BodyType::Static);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_LT(std::filesystem::file_size(cooked()), 1000U);
  expectToHoldABall();
}

TEST_P(Cook, BadInputWritesNothing) {
  KEEL_NEEDS(ShapeType::TriangleMesh);
  expectBadInput(cook(cup(6), BodyType::Dynamic, " --concavity 7"), "concavity");
  expectBadInput(cook(Sphere{-1}, BodyType::Dynamic), "radius");
  expectBadInput(command("cook " + inQuotes(source.path()) + " -o " + inQuotes(source.path())),
                 "--output");
  EXPECT_FALSE(exists(cooked()));
}

}  // namespace
}  // namespace keel::conformance
