// The fuzzer's targets reach a step from their starting inputs, and survive what it has found.
#include <filesystem>
#include <fstream>
#include <iterator>

#include "conformance/fixture.hpp"
#include "fuzz/targets.hpp"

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
  EXPECT_FALSE(feed("scene", "{"));
}

TEST(FuzzTargets, GetAlteredFilesPastTheirSeals) {
  for (const std::string kind : {"snapshot", "replay"}) {
    std::string input = contentsOf(kRoot / ("tests/formats/v1_3d." + kind));
    input.at(input.find("floor")) = 'F';
    EXPECT_TRUE(feed(kind, input)) << kind;
  }
}

}  // namespace
}  // namespace keel::fuzz
