// The pages whose code is not a program of its own quote one that the build compiles.
#include <filesystem>
#include <fstream>
#include <sstream>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

std::string squeezed(std::string text) {
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
  return text;
}

void expectQuotes(const char* page, const char* folder) {
  const std::filesystem::path docs = KEEL_DOCS;
  std::ostringstream sources;
  for (const auto& file : std::filesystem::directory_iterator(docs.parent_path() / folder))
    sources << std::ifstream(file.path()).rdbuf();
  const std::string compiled = squeezed(sources.str());

  std::ifstream text(docs / page);
  bool inCode = false;
  int quoted = 0;
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with("```")) {
      inCode = line == "```cpp";
    } else if (inCode) {
      EXPECT_NE(compiled.find(squeezed(line)), std::string::npos) << page << ": " << line;
      ++quoted;
    }
  }
  EXPECT_GT(quoted, 0);
}

TEST(Excerpts, AreFromProgramsThatAreBuilt) {
  expectQuotes("panel.md", "tests/package/editor");
  expectQuotes("writing-an-adapter.md", "examples/toy_adapter");
}

}  // namespace
}  // namespace keel::conformance
