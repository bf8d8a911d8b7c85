// Files as they are really saved, broken files, and files that ask too much.
#include <filesystem>
#include <fstream>

#include "gltf/gltf_fixture.hpp"
#include "io/scratch_file.hpp"

namespace keel::conformance {
namespace {

namespace fs = std::filesystem;

testing::AssertionResult failsWith(const Result<io::Gltf>& result, std::string_view words,
                                   ErrorCode code = ErrorCode::InvalidArgument) {
  if (result) return testing::AssertionFailure() << "it was read";
  if (result.error().code == code && result.error().message.find(words) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << toString(result.error().code) << ": " << result.error().message;
}

GltfFile level() {
  GltfFile file = GltfFile::withMeshes();
  file.nodes = R"({"mesh": 0}, {"mesh": 1})";
  return file;
}

Result<io::Gltf> levelWith(std::string_view from, std::string_view to) {
  std::string text = level().json();
  return io::parseGltf(
      GltfFile::glbOf(text.replace(text.find(from), from.size(), to), level().binary));
}

Result<io::Gltf> withNodes(const std::string& nodes) {
  return io::parseGltf(GltfFile{nodes}.json());
}

TEST(GltfFiles, ReadAlikeHoweverTheyAreSaved) {
  const Shape expected =
      io::parseGltf(level().glb()).value().scene.bodies[1].colliders[0].desc.shape;
  const ScratchFile file("\xEF\xBB\xBF// exported\r\n" + level().json(R"(dätä\\a%20b+c.bin)"),
                         u8"рівень.GLTF");
  fs::create_directory(file.path().parent_path() / u8"dätä");
  std::ofstream(file.path().parent_path() / u8"dätä/a b+c.bin", std::ios::binary)
      << level().binary << "more";
  EXPECT_TRUE(io::isGltfFile(file.path()));
  const Result<io::Gltf> read = io::readGltf(file.path());
  ASSERT_TRUE(read) << read.error().message;
  EXPECT_EQ(read->scene.bodies[1].colliders[0].desc.shape, expected);
  EXPECT_THAT(io::readScene(file.path()).error().message, testing::HasSubstr("looks like glTF"));
}

TEST(GltfFiles, ABufferMayBeInTheTextAndImagesAreNeverOpened) {
  GltfFile file{.nodes = R"({"mesh": 0})",
                .meshes = R"({"primitives": [{"attributes": {"POSITION": 0}}]})",
                .more = R"("images": [{"uri": "missing.png"}, {}],)"};
  file.addAccessor<std::uint8_t>({0, 0, 0, 0, 0, 1, 1, 0, 0},
                                 R"("componentType": 5121, "type": "VEC3", "count": 3)");
  const Result<io::Gltf> read =
      io::parseGltf(file.json("data:application/gltf-buffer;base64,AAAAAAABAQAAAAAA"));
  ASSERT_TRUE(read) << read.error().message;
  EXPECT_THAT(read->scene.bodies[0].colliders[0].desc.shape.as<TriangleMesh>()->vertices,
              testing::UnorderedElementsAre(Vec3{}, Vec3{0, 0, 1}, Vec3{1, 0, 0}));
  EXPECT_TRUE(failsWith(io::parseGltf(file.json("data:;base64,AAAA")),
                        "byteLength is 12; it must be at most 3"));
  EXPECT_TRUE(failsWith(io::parseGltf(file.json("data:;base64,AAAA!!!!AAAAAAAA")), "not base64"));
  EXPECT_TRUE(io::parseGltf(file.json("data:;base64,AAAAAAABAQAAAAAAAA==")));
}

TEST(GltfFiles, CannotReachOutsideTheirFolderUnlessAllowed) {
  const ScratchFile outside(level().binary, "mesh.bin");
  const fs::path folder = outside.path().parent_path() / "levels";
  fs::create_directory(folder);
  fs::create_symlink(outside.path(), folder / "link.bin");
  for (const std::string& uri :
       {std::string("../mesh.bin"), std::string("%2E%2E/mesh.bin"),
        std::string("none/../../mesh.bin"), std::string("link.bin"), outside.path().string()}) {
    EXPECT_TRUE(failsWith(io::parseGltf(level().json(uri), folder), "inside the file's own folder"))
        << uri;
    EXPECT_TRUE(io::parseGltf(level().json(uri), folder, {.allowOutsideFolder = true})) << uri;
  }
  EXPECT_TRUE(failsWith(io::parseGltf(level().json("mesh.bin")), "no folder was given"));
  EXPECT_TRUE(
      failsWith(io::parseGltf(level().json("scheme://mesh.bin"), folder), "a path or a data URI"));
}

TEST(GltfFiles, ABufferIsLookedForOnlyInTheFilesFolder) {
  const ScratchFile buffer(level().binary, "100%.bin");
  const fs::path folder = buffer.path().parent_path();
  EXPECT_TRUE(io::parseGltf(level().json("100%25.bin"), folder));
  EXPECT_TRUE(io::parseGltf(level().json("100%.bin"), folder));  // as a careless exporter has it
  EXPECT_TRUE(failsWith(io::parseGltf(level().json("100%25.bin%00"), folder), "a path or a data"));

  fs::create_directory(folder / "levels");
  const fs::path working = fs::current_path();
  fs::current_path(folder);
  EXPECT_TRUE(failsWith(io::parseGltf(level().json("100%25.bin"), "levels"), "a file that exists"));
  fs::current_path(working);
}

TEST(GltfFiles, AMissingOrShortBufferIsNamed) {
  const ScratchFile small("1234", "small.bin");
  const fs::path folder = small.path().parent_path();
  EXPECT_TRUE(
      failsWith(io::parseGltf(level().json("gone.bin"), folder),
                R"(buffers[0].uri is "gone.bin"; it must be the path of a file that exists)"));
  EXPECT_TRUE(failsWith(io::parseGltf(level().json("."), folder), "a file that exists"));
  EXPECT_TRUE(failsWith(io::parseGltf(level().json("small.bin"), folder),
                        "byteLength is 144; it must be at most 4"));
  EXPECT_TRUE(failsWith(io::parseGltf(GltfFile::glbOf(level().json(), "1234")), "at most 4"));
  EXPECT_TRUE(failsWith(io::parseGltf(level().json()), R"(buffers[0] has no "uri")"));
  EXPECT_TRUE(failsWith(io::readGltf(folder / "none.glb"), "none.glb: cannot be read"));
}

TEST(GltfFiles, WhatIsOutOfRangeIsNamed) {
  EXPECT_TRUE(failsWith(
      levelWith(R"("count": 12)", R"("count": 13)"),
      "accessors[2] is out of range: it ends at byte 146 of bufferViews[0], which has 144"));
  EXPECT_TRUE(failsWith(levelWith(R"("count": 4)", R"("count": 3)"),
                        "names vertex 3 of a primitive with 3"));
  EXPECT_TRUE(failsWith(levelWith(R"("buffer": 0,)", R"("buffer": 0, "byteOffset": 4,)"),
                        "bufferViews[0] is out of range"));
  EXPECT_TRUE(failsWith(levelWith(R"("buffer": 0,)", R"("buffer": 0, "byteStride": 7,)"),
                        "bad byteStride"));
  EXPECT_TRUE(failsWith(levelWith(R"("byteOffset": 0)", R"("byteOffset": -4)"),
                        "accessors[0].byteOffset is -4"));
  EXPECT_TRUE(failsWith(levelWith(R"("indices": 2)", R"("indices": 9)"),
                        "below 3, the number of accessors"));
  EXPECT_TRUE(failsWith(levelWith(R"("POSITION": 0)", R"("POSITION": 2)"), "it must be VEC3"));
  EXPECT_TRUE(failsWith(levelWith(R"("mesh": 1)", R"("mesh": 2)"), "nodes[1].mesh is 2"));
  EXPECT_TRUE(failsWith(
      withNodes(gltfNode(gltfCollider(3))),
      "line 3: nodes[0].extensions.KHR_physics_rigid_bodies.collider.geometry.shape is 3"));

  GltfFile file = level();
  std::memcpy(file.binary.data(), &kNan, sizeof kNan);
  EXPECT_TRUE(
      failsWith(io::parseGltf(file.glb()), "accessors[0] holds a number that is not finite"));
}

TEST(GltfFiles, AValueOfTheWrongKindIsNeverPassedOver) {
  EXPECT_TRUE(failsWith(withNodes(R"({"translation": [1, 2]})"), "an array of 3 numbers"));
  EXPECT_TRUE(failsWith(withNodes(R"({"scale": [1, "2", 3]})"), R"(nodes[0].scale[1] is "2")"));
  EXPECT_TRUE(failsWith(withNodes(R"({"rotation": [0, 0, 0, 0]})"), "unit quaternion"));
  EXPECT_TRUE(failsWith(withNodes(R"({"matrix": [1,0,0,5, 0,1,0,6, 0,0,1,7, 0,0,0,1]})"),
                        "column by column"));
  EXPECT_TRUE(failsWith(withNodes(gltfNode(R"("motion": {"mass": -1})")), "mass is -1"));
  EXPECT_TRUE(failsWith(withNodes(gltfNode(R"("motion": {"mass": 1, "mass": 2})")), "given twice"));
  EXPECT_TRUE(failsWith(withNodes(gltfNode(R"("motion": true)")), "it must be an object"));
  EXPECT_TRUE(failsWith(withNodes(gltfNode(R"("collider": {"geometry": {}})")), "exactly one of"));
  EXPECT_TRUE(failsWith(io::parseGltf("[]"), "the file is an array of 0"));
}

TEST(GltfFiles, ACycleOrASecondParentIsRefused) {
  EXPECT_TRUE(failsWith(withNodes(R"({"children": [0]})"), "nodes[0] is its own ancestor"));
  EXPECT_TRUE(failsWith(withNodes(R"({}, {"children": [0, 2]}, {"children": [1]})"),
                        "nodes[1] is its own ancestor"));
  EXPECT_TRUE(failsWith(withNodes(R"({"children": [2]}, {"children": [2]}, {})"),
                        "already a child of node 0"));
}

TEST(GltfFiles, AHierarchyMayBeVeryDeep) {
  std::string nodes;
  constexpr int kDepth = 50'000;
  for (int at = 1; at <= kDepth; ++at)
    nodes += R"({"translation": [0, 1, 0], "children": [)" + std::to_string(at) + "]},";
  EXPECT_EQ(withNodes(nodes + gltfNode(gltfCollider(0))).value().scene.bodies.at(0).desc.position.y,
            kDepth);
}

TEST(GltfFiles, AnotherVersionOrAnUnknownRequiredExtensionIsRefused) {
  EXPECT_TRUE(failsWith(levelWith("2.0", "1.0"), "Keel reads glTF 2", ErrorCode::Incompatible));
  const auto needing = [](GltfFile file, const std::string& name) {
    file.more = R"("extensionsRequired": [")" + name + "\"],";
    return io::parseGltf(file.glb());
  };
  EXPECT_TRUE(needing(level(), "KHR_lights_punctual"));
  EXPECT_TRUE(failsWith(needing(level(), "ACME_voxels"), "ACME_voxels", ErrorCode::Unsupported));
  EXPECT_TRUE(failsWith(needing(level(), "KHR_draco_mesh_compression"), "compressed",
                        ErrorCode::Unsupported));
  EXPECT_TRUE(needing({gltfFloor()}, "KHR_draco_mesh_compression"));
}

TEST(GltfFiles, EveryTruncationIsRefused) {
  const std::string whole = level().glb();
  for (std::size_t size = 0; size < whole.size(); ++size)
    EXPECT_FALSE(io::parseGltf(std::string_view(whole).substr(0, size))) << size;
}

TEST(GltfFiles, WhatAsksTooMuchIsRefusedBeforeItIsMade) {
  constexpr ErrorCode kLimit = ErrorCode::LimitExceeded;
  EXPECT_TRUE(
      failsWith(levelWith(R"("byteLength": 144)", R"("byteLength": 2000000000)"), "limit", kLimit));
  EXPECT_TRUE(failsWith(withNodes(std::string(100'000, '[')), "levels of nesting", kLimit));
  EXPECT_TRUE(failsWith(io::parseGltf(level().glb(), {}, {.limits = {.maxBytes = 100}}),
                        "100 bytes", kLimit));
  EXPECT_TRUE(
      failsWith(io::parseGltf(level().glb(), {}, {.maxElements = 20}), "limit of 20", kLimit));

  // An accessor with no view stands for zeros, and costs the file nothing.
  GltfFile zeros{.nodes = R"({"mesh": 0})",
                 .meshes = R"({"primitives": [{"attributes": {"POSITION": 0}}]})",
                 .accessors = R"({"componentType": 5126, "type": "VEC3", "count": 2000000000})"};
  EXPECT_TRUE(failsWith(io::parseGltf(zeros.json()), "vertices, indices and nodes", kLimit));
  zeros.accessors = R"({"componentType": 5126, "type": "VEC3", "count": 90000000})";
  EXPECT_TRUE(failsWith(io::parseGltf(zeros.json()), "more elements than"));

  std::string systems = "\"0\"";
  for (int at = 1; at < 64; ++at) systems += ",\"" + std::to_string(at) + "\"";
  EXPECT_TRUE(failsWith(
      io::parseGltf(GltfFile{.filters = R"({"collisionSystems": [)" + systems + "]}"}.json()),
      "63 collision systems", kLimit));
}

}  // namespace
}  // namespace keel::conformance
