// The shapes that a scene keeps in files of their own.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "keel/io/scene.hpp"

namespace keel::io::detail {

/// Reads each file within one folder once, however it is named.
class ShapeFolder {
 public:
  explicit ShapeFolder(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// A failure's message is worded to follow the path to the name.
  Result<Shape> open(const std::string& name);

  const std::vector<SceneShapeFile>& opened() const { return opened_; }

 private:
  std::filesystem::path folder_;
  std::map<std::filesystem::path, Shape> byPath_;
  std::vector<SceneShapeFile> opened_;
};

}  // namespace keel::io::detail
