// Files' names and their replacement, which Windows does its own way. Other platforms' builds run
// these too.
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>

#include "keel/io/gltf.hpp"
#include "keel/io/scene_file.hpp"

namespace keel::io {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class FileNames : public testing::Test {
 protected:
  // In no one code page, and partly beyond 16 bits.
  static constexpr char8_t kName[] = u8"caf\u00e9-\u65e5\u672c-\U0001f600";

  FileNames() { fs::create_directories(folder); }
  ~FileNames() override { fs::remove_all(folder); }

  static std::string narrowName() { return {std::begin(kName), std::end(kName) - 1}; }
  std::string narrowPath() const { return Path(folder).text() + '/' + narrowName(); }
  std::ptrdiff_t fileCount() const { return std::distance(fs::directory_iterator(folder), {}); }

  static Scene sceneWith(std::size_t bodies) {
    Scene scene;
    scene.options.dimension = Dimension::Two;
    scene.bodies.resize(bodies);
    return scene;
  }

  const fs::path folder =
      fs::temp_directory_path() / ("keel-" + std::to_string(std::random_device()()));
};

TEST_F(FileNames, NarrowTextIsUtf8) {
  ASSERT_TRUE(writeScene(narrowPath(), sceneWith(2)));
  EXPECT_TRUE(fs::exists(folder / kName));
  EXPECT_EQ(readScene(folder / kName)->bodies.size(), 2U);
  EXPECT_EQ(readScene(narrowPath().c_str())->bodies.size(), 2U);
  EXPECT_EQ(readScene(std::string_view(narrowPath()))->bodies.size(), 2U);
  EXPECT_EQ(readScene((folder / kName).u8string())->bodies.size(), 2U);
  EXPECT_EQ(readScene(*fs::directory_iterator(folder))->bodies.size(), 2U);
}

TEST_F(FileNames, AnErrorNamesTheFileInUtf8) {
  EXPECT_THAT(readScene(folder / kName).error().message, HasSubstr(narrowName()));
  EXPECT_THAT(readScene(Path(folder).text() + "/bad\xff").error().message, HasSubstr("/bad"));
}

TEST_F(FileNames, AGltfBufferMayHaveSuchAName) {
  std::ofstream(folder / kName) << "1234";
  const auto naming = [](const std::string& uri) {
    return R"({"asset": {"version": "2.0"}, "buffers": [{"byteLength": 4, "uri": ")" + uri +
           "\"}]}";
  };
  EXPECT_TRUE(parseGltf(naming(narrowName()), folder));
  EXPECT_TRUE(parseGltf(naming("caf%C3%A9-%E6%97%A5%E6%9C%AC-%F0%9F%98%80"), folder));
  EXPECT_THAT(parseGltf(naming("caf%E9"), folder).error().message, HasSubstr("a file that exists"));
  EXPECT_THAT(parseGltf(naming("..\\\\outside"), folder).error().message, HasSubstr("own folder"));
}

TEST_F(FileNames, ASaveReplacesTheOldFileAndSparesAnotherWritersPart) {
  std::ofstream(folder / "level.partial") << "another's";
  for (const std::size_t bodies : {3U, 1U}) {
    ASSERT_TRUE(writeScene(folder / "level", sceneWith(bodies)));
    EXPECT_EQ(readScene(folder / "level")->bodies.size(), bodies);
  }
  EXPECT_EQ(fs::file_size(folder / "level.partial"), 9U);
  EXPECT_EQ(fileCount(), 2);
}

// Windows does not replace a file that is open.
TEST_F(FileNames, ASaveOverAnOpenFileLeavesOneWholeFile) {
  ASSERT_TRUE(writeScene(folder / "level", sceneWith(3)));
  const std::ifstream reader(folder / "level");
  const Result<> written = writeScene(folder / "level", sceneWith(1));
  EXPECT_EQ(readScene(folder / "level")->bodies.size(), written ? 1U : 3U);
  EXPECT_EQ(fileCount(), 1);
}

}  // namespace
}  // namespace keel::io
