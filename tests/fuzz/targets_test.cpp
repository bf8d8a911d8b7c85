// The fuzzer's targets reach a step from their starting inputs, and survive what it has found.
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>

#include "conformance/fixture.hpp"
#include "fuzz/targets.hpp"
#include "keel/box2d.hpp"

namespace keel::fuzz {
namespace {

const std::filesystem::path kRoot = KEEL_SOURCE_FOLDER;

std::string contentsOf(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

bool feed(std::string_view target, const std::string& input) {
  return findTarget(target)(std::as_bytes(std::span(input)));
}

TEST(FuzzTargets, SimulateSoundFiles) {
  EXPECT_TRUE(feed("scene", contentsOf(kRoot / "tests/formats/v1_2d.json")));
  EXPECT_TRUE(feed("gltf", contentsOf(kRoot / "examples/scenes/playground_3d.gltf")));
  EXPECT_TRUE(feed("shape", contentsOf(kRoot / "tests/formats/v2_2d.keelshape")));
  EXPECT_TRUE(feed("script", contentsOf(kRoot / "examples/scripts/course_3d.json")));
  EXPECT_FALSE(feed("scene", "{"));
}

TEST(FuzzTargets, GetAlteredFilesPastTheirSeals) {
  for (const std::string kind : {"snapshot", "replay"}) {
    std::string input = contentsOf(kRoot / ("tests/formats/v1_3d." + kind));
    input.at(input.find("floor")) = 'F';
    EXPECT_TRUE(feed(kind, input)) << kind;
  }
}

TEST(FuzzTargets, CookAShapeAgainForAnotherSolverOrVersion) {
  const std::string stored = contentsOf(kRoot / "tests/formats/v2_3d.keelshape");
  for (const std::size_t offset : {0U, 8U}) {  // in the solver's name, and then in its version
    std::string input = stored;
    input.at(input.find("jolt") + offset) = '9';
    input.replace(input.size() - 208, 200, 200, '\xff');
    EXPECT_TRUE(feed("shape", input)) << offset;
  }
}

TEST(FuzzTargets, SurviveEditsOfWhatComesOverANetwork) {
  if (!makeBox2dAdapter()->capabilities().features.contains(Feature::ExactRestore))
    GTEST_SKIP() << "Needs: Feature::ExactRestore;";
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (const char* target : {"delta", "character", "match", "packet"}) {
    EXPECT_TRUE(feed(target, "")) << target;
    for (int round = 0; round < 40; ++round) {
      std::string edits(10, '\0');
      for (char& each : edits) each = static_cast<char>(random());
      feed(target, edits);
    }
  }
}

// A seal shows damage, but anyone can make one.
TEST(FuzzTargets, SurviveACookedFormThatIsForged) {
  const std::string stored = contentsOf(kRoot / "tests/formats/v2_3d.keelshape");
  std::uint32_t formBytes = 0;
  std::memcpy(&formBytes, &stored.at(28), sizeof formBytes);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 150; ++round) {
    std::string input = stored;
    input.at(input.size() - 9 - random() % formBytes) = static_cast<char>(random());
    EXPECT_TRUE(feed("shape", input)) << round;
  }
}

}  // namespace
}  // namespace keel::fuzz
