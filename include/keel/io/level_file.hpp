// Saves edits of a level into the scene file that it came from, as an editor should: what was not
// edited keeps its text, its comments and its place. Link keel::io.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "keel/io/path.hpp"
#include "keel/result.hpp"
#include "keel/world.hpp"

namespace keel::io {

namespace detail {
struct LevelText;
}

class LevelFile {
 public:
  /// `level` must hold just what `addScene` made of the file, and not have been stepped. Fails as
  /// `readScene` and `sceneOf` do, and with `InvalidArgument` if the two have different objects.
  [[nodiscard]] static Result<LevelFile> track(const Path& file, const PhysicsWorld& level);

  /// Reads the file, and returns whether it differs from what this last read or wrote. One that
  /// cannot be read does not.
  bool changedOutside() const;

  /// Returns true once for each time that something else has changed the file. It reads the file
  /// only if its time or size is new, so it may be called in every frame.
  bool takeChange();

  /// Returns a sentence that says what `save` would lose, to ask the user with, or else nothing.
  std::string lossOnSave(const PhysicsWorld& level) const;

  /// Replaces the file atomically, with the text that this last read or wrote and the edits since
  /// then. It tells the level's objects apart by their ids. Fails as `sceneOf` and `writeScene` do.
  [[nodiscard]] Result<> save(const PhysicsWorld& level);

 private:
  LevelFile() = default;

  Path file_;
  std::shared_ptr<const detail::LevelText> text_;
  std::string stamp_;
};

/// Takes a world's refusal of a scene that was read from the file. Returns it with the file's name,
/// and with the line of the value that it names if that can be found.
Error locateInFile(const Path& file, const Error& refusal);

/// All that an editor needs of a scene file.
struct OpenLevel {
  LevelFile file;
  PhysicsWorld world;
  PhysicsWorld spare;  ///< An empty world with the same options, for `TuningPanel::keepLevel`.
};

/// Reads a scene file, and builds it in a new world. `prepare` is called on each of the two worlds
/// while it is empty, to register field laws. Fails as `readScene`, `PhysicsWorld::create`,
/// `addScene` and `LevelFile::track` do.
[[nodiscard]] Result<OpenLevel> openLevel(
    const Path& file, const AdapterFactory& makeAdapter,
    const std::function<void(const Diagnostic&)>& onDiagnostic = {},
    const std::function<void(PhysicsWorld&)>& prepare = {});

}  // namespace keel::io
