// Divides the floors on which the character fits into regions that can each be drawn flat.
//
// A region is a stack of runs, one to a row, so it has no hole and never lies over itself. Recast's
// watershed regions do both, and it then loses ground on spirals.
#pragma once

#include <cstdint>
#include <vector>

#include "floors.hpp"

namespace keel::nav::detail {

using RegionId = std::uint32_t;
inline constexpr RegionId kNoRegion = UINT32_MAX;

class Regions {
 public:
  /// `kept` says of each floor whether it is in the tile and the character fits there.
  Regions(const Floors& floors, const std::vector<bool>& kept);

  RegionId count() const { return static_cast<RegionId>(regions_.size()); }

  RegionId regionOf(FloorId floor) const {
    return floor == kNoFloor || runOf_[floor] == kNoRun ? kNoRegion : runs_[runOf_[floor]].region;
  }

  /// Returns the floor with the least X in the region's first row.
  FloorId firstFloorOf(RegionId region) const { return runs_[regions_[region].front()].first; }

  /// Returns the height of the region's floor at or near a point, in tile space.
  float heightAt(RegionId region, Vec2 point) const;

 private:
  static constexpr std::uint32_t kNoRun = UINT32_MAX;
  static constexpr std::uint32_t kManyRuns = UINT32_MAX - 1;

  // Floors that are linked along X.
  struct Run {
    FloorId first{};
    std::uint32_t heights{}, length{};            // The run's part of `heights_`.
    std::uint32_t before{kNoRun}, after{kNoRun};  // The runs that it touches in the rows beside it.
    RegionId region{};
  };

  void addRun(FloorId first, const std::vector<bool>& kept);

  const Floors& floors_;
  std::vector<std::uint32_t> runOf_;
  std::vector<Run> runs_;
  std::vector<std::int16_t> heights_;
  std::vector<std::vector<std::uint32_t>> regions_;  // The runs of each region, row by row.
};

}  // namespace keel::nav::detail
