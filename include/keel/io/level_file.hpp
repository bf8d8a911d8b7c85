// Saves edits of a level into the scene file that it came from, as an editor should: what was not
// edited keeps its text, its comments and its place. Link keel::io.
#pragma once

#include <string>

#include "keel/io/path.hpp"
#include "keel/io/scene.hpp"
#include "keel/result.hpp"

namespace keel::io {

class LevelFile {
 public:
  /// `level` must hold just what `addScene` made of the file, and not have been stepped. Fails as
  /// `readScene` and `sceneOf` do, and with `InvalidArgument` if the two have different objects.
  [[nodiscard]] static Result<LevelFile> track(const Path& file, const PhysicsWorld& level);

  /// Reads the file, and returns whether it differs from what this last read or wrote. One that
  /// cannot be read does not.
  bool changedOutside() const;

  /// Returns a sentence that says what `save` would lose, to ask the user with, or else nothing.
  std::string lossOnSave(const PhysicsWorld& level) const;

  /// Replaces the file atomically, with the text that this last read or wrote and the edits since
  /// then. A list that has gained or lost an object is written anew. Fails as `sceneOf` and
  /// `writeScene` do.
  [[nodiscard]] Result<> save(const PhysicsWorld& level);

 private:
  LevelFile() = default;
  Result<> adopt(std::string text, Scene loaded);

  Path file_;
  std::string text_;
  Scene authored_, loaded_;
};

}  // namespace keel::io
