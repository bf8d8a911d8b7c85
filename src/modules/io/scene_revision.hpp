// Writes edits into a scene's text, and changes nothing else in it.
#pragma once

#include <string>
#include <string_view>

#include "keel/io/scene.hpp"

namespace keel::io::detail {

struct Revision {
  std::string text;
  bool dropsComments{};
};

/// `authored` is what `text` reads as. A world spells some of that in its own way, so the edits are
/// what differs between `loaded` and `edited`, which are `sceneOf` that world before and after
/// them.
Result<Revision> reviseScene(std::string_view text, const Scene& authored, Scene loaded,
                             const Scene& edited);

}  // namespace keel::io::detail
