// Where a character of full width fits, measured against the level's triangles.
//
// Voxels say which cells are blocked, but place a wall only to a cell, and shrinking the floor by
// whole cells shuts doors that the character fits through. So the part of each triangle that blocks
// a cell is kept as a segment, and clearance is the distance to those. All is in tile space.
#pragma once

#include <span>
#include <vector>

#include "floors.hpp"

namespace keel::nav::detail {

struct Wall {
  Vec2 a{}, b{};
  bool exact{};  ///< False for a ledge or a slope that is too steep, which is the side of a cell.
};

/// Where the character would stand to just touch the nearest wall.
struct Brink {
  Vec2 point{};
  bool exact{};  ///< As `Wall::exact`. If there is no wall near, false, and the point is unmoved.
};

class Walls {
 public:
  Walls(const Floors& floors, const Walker& walker, const TilePlan& tile);

  /// Returns whether the character fits at the middle of a floor, or the floor is on the centre
  /// line of a passage that it fits through. Such floors join side to side along any way that the
  /// character can walk, however little room it has to spare.
  bool fits(FloorId floor);

  /// Moves a corner of a floor to where the character touches the nearest wall. In a passage with
  /// little room to spare, it is put `widening` nearer still.
  Brink brinkNear(FloorId floor, Vec2 corner, float widening);

 private:
  struct Clearance {
    Vec2 away{};  // The unit vector from the nearest wall.
    float distance{kInfinity};
    bool exact{};
  };

  void markNear();
  void gather(FloorId floor);
  Clearance clearanceAt(Vec2 point) const;
  Vec2 centerLineBetween(Vec2 a, Vec2 awayAtA, Vec2 b) const;
  bool isInPassage(Vec2 center) const;

  const Floors& floors_;
  float radius_;
  int reach_;  // How many cells away a floor may be whose walls matter to another.

  std::vector<Wall> walls_;            // Floor by floor.
  std::vector<std::uint32_t> starts_;  // Where each floor's walls begin, and then the end.
  std::vector<bool> near_;             // Whether each floor may have walls within reach.

  std::vector<Wall> gathered_;  // The walls within reach of the floor in question.
  std::vector<FloorId> queue_;
  std::vector<std::uint32_t> visits_;  // The last search that visited each cell of the window.
  std::uint32_t search_{};
};

}  // namespace keel::nav::detail
