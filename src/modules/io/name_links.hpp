// Resolves the names by which a scene's parts refer to each other.
#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "keel/io/scene.hpp"
#include "keel/result.hpp"

namespace keel::io::detail {

/// A scene's references by name, resolved to indices into its lists. A character counts as
/// a body, after all the others.
struct NameLinks {
  struct JointEnds {
    std::optional<std::size_t> bodyA, bodyB;
  };

  /// The `material` and then the `materials` of every `SceneCollider` of every body, in order.
  std::vector<std::optional<std::size_t>> materials;
  std::vector<std::pair<std::size_t, std::size_t>> ignoredPairs;
  std::vector<JointEnds> joints;
  std::vector<std::optional<std::size_t>> chassis;
};

/// Fails if a name that is referred to is missing or shared.
Result<NameLinks> followNames(const Scene& scene);

}  // namespace keel::io::detail
