// Writes edits into a scene's text, and changes nothing else in it.
#pragma once

#include <string>
#include <vector>

#include "keel/io/scene.hpp"

namespace keel::io::detail {

/// `sceneOf` a world, with the id of each of its objects.
struct IdentifiedScene {
  Scene scene;
  SceneIds ids;
  std::vector<std::vector<ColliderId>> colliders{};  ///< For each of the scene's bodies.
};

/// A world spells some of a file in its own way, so a level's edits are what differs from `loaded`,
/// and not from `authored`. The two list their objects in the same order.
struct LevelText {
  std::string text;
  Scene authored;          ///< What the text reads as.
  IdentifiedScene loaded;  ///< What a world made of that.
};

struct Revision {
  std::string text;
  bool dropsComments{};
};

Result<Revision> reviseScene(const LevelText& level, const IdentifiedScene& edited);

}  // namespace keel::io::detail
