// A file in a folder of its own, both removed when it goes.
#pragma once

#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <string_view>

namespace keel::conformance {

class ScratchFile {
 public:
  explicit ScratchFile(std::string_view text, const std::filesystem::path& name = "scene.json") {
    std::random_device random;
    do {
      path_ = std::filesystem::temp_directory_path() / ("keel-" + std::to_string(random())) / name;
    } while (!std::filesystem::create_directory(path_.parent_path()));
    std::ofstream(path_, std::ios::binary) << text;
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { std::filesystem::remove_all(path_.parent_path()); }

  const std::filesystem::path& path() const { return path_; }

  std::string text() const {
    std::ifstream stream(path_, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
  }

 private:
  std::filesystem::path path_;
};

}  // namespace keel::conformance
