// Reads and writes scenes as JSON, in the format of docs/scene-files.md. Link keel::io.
//
//     auto scene = keel::io::readScene("level.json");
//     auto world = keel::PhysicsWorld::create(keel::makeJoltAdapter(), scene->options);
//     auto ids = keel::io::addScene(*world, *scene);
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "keel/body_desc.hpp"
#include "keel/io/path.hpp"
#include "keel/io/scene.hpp"
#include "keel/limits.hpp"
#include "keel/result.hpp"

namespace keel::io {

/// The limits bound the time and memory that a file can take. By default they grow with the file,
/// as docs/scene-files.md lists, and hold every scene that `writeScene` writes.
struct ReadOptions {
  /// Never more than 4 GiB, whatever this says.
  std::size_t maxBytes{limits::kInProportion};
  /// Every JSON value counts, so a 3D point counts as four.
  std::size_t maxValues{limits::kInProportion};
  /// JSON objects: a body with one collider counts as three.
  std::size_t maxObjects{limits::kInProportion};
  /// The deepest nesting of arrays and objects.
  std::size_t maxDepth{32};
  /// The points of the shared hulls and 2D outlines, counted once for each use.
  std::size_t maxPoints{limits::kInProportion};
};

/// Reads UTF-8 text. It checks the syntax, keys, types and names; whether a value is in range is
/// for the world to say, in `PhysicsWorld::create` and `addScene`. Safe on any thread.
///
/// Fails with `LimitExceeded` past a limit, with `Incompatible` on a later version of the format,
/// with `CorruptData` on a damaged shape file, and otherwise with `InvalidArgument`. The message
/// gives the line, the path to the value, or both. A shape's file must be within `folder`, and with
/// an empty `folder` no file is opened.
[[nodiscard]] Result<Scene> parseScene(std::string_view text, const ReadOptions& options = {},
                                       const Path& folder = {});

/// Reads a file and parses it with `parseScene`. Any message starts with the file's path. A file
/// that cannot be read is an `InvalidArgument`.
[[nodiscard]] Result<Scene> readScene(const Path& file, const ReadOptions& options = {});

/// Returns text that `parseScene` reads back as the same scene, bit for bit. Bytes of a name that
/// are not UTF-8 become U+FFFD. Fails with `InvalidArgument` on what a file cannot express: a value
/// that is not finite, an empty shape, a reference by id, or a name that refers to nothing.
/// Fails with `LimitExceeded` if the text would pass 4 GiB.
[[nodiscard]] Result<std::string> formatScene(const Scene& scene);

/// Replaces the file atomically with the text of `formatScene`. Comments in the old file are not
/// kept. One of `Scene::shapeFiles` is named instead of written out, if that file holds the shape.
[[nodiscard]] Result<> writeScene(const Path& file, const Scene& scene);

/// Returns the body type's name in a scene file, such as "kinematic-position".
std::string_view spelling(BodyType type);

}  // namespace keel::io
