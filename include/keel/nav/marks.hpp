// What a game lays on a baked mesh, with no new bake: obstacles and doors, areas and links.
// Everything is in world space and in the world's units.
#pragma once

#include <cstdint>
#include <variant>

#include "keel/ids.hpp"
#include "keel/math.hpp"
#include "keel/shapes.hpp"

namespace keel::nav {

/// Identifies an obstacle, area or link of one mesh. It holds in that mesh's copies, through
/// updates, and through saving and loading.
using MarkId = Id<struct MarkTag>;

/// Ground that no path crosses. A door is an obstacle that is enabled while it is shut.
///
/// It blocks its outline as seen from above, grown by the character's radius, on each floor where
/// it is above a step and below the character's head.
struct Obstacle {
  Shape shape{};  ///< Any convex 3D shape.
  Pose pose{};
  bool enabled{true};

  bool operator==(const Obstacle&) const = default;
};

/// Ground that paths avoid if the way round is short enough, such as mud. It covers its outline as
/// seen from above, on each floor that is within a step of it. Where areas overlap, the dearest
/// counts.
struct Area {
  Shape shape{};  ///< Any convex 3D shape.
  Pose pose{};
  float cost{1};  ///< Multiplies the distance walked. From 1, as for plain ground, to 1,000,000.
  bool enabled{true};

  bool operator==(const Area&) const = default;
};

/// A way that is not walked, such as a jump, a ladder or a lift. The game moves the character
/// along it. Each end is put on the nearest ground within the character's height.
struct Link {
  Vec3 start{}, end{};       ///< Seen from above, they must be at most `kMaxLinkCells` apart.
  bool twoWay{};             ///< Whether it also leads from `end` to `start`.
  float cost{1};             ///< Multiplies its length, as `Area::cost` does.
  std::uint64_t userData{};  ///< Given back with the link, to say what kind it is.
  bool enabled{true};

  bool operator==(const Link&) const = default;
};

using Mark = std::variant<Obstacle, Area, Link>;

/// A link as a path takes it.
struct Crossing {
  MarkId link{};
  std::uint64_t userData{};
  Vec3 from{}, to{};  ///< The link's ends on the ground, in the order of travel.

  bool operator==(const Crossing&) const = default;
};

}  // namespace keel::nav
