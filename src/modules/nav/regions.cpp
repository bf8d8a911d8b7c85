#include "regions.hpp"

#include <algorithm>

namespace keel::nav::detail {
namespace {

// No region crosses a multiple of this many cells. Detour measures a path between the middles of
// edges, and long edges would mislead it.
constexpr int kBlockCells = 64;

}  // namespace

Regions::Regions(const Floors& floors, const std::vector<bool>& kept)
    : floors_(floors), runOf_(floors.all.size(), kNoRun) {
  for (FloorId id = 0; id < floors.count(); ++id) {
    if (kept[id] && runOf_[id] == kNoRun) addRun(id, kept);
  }
  for (std::uint32_t at = 0; at < runs_.size(); ++at) {
    Run& run = runs_[at];
    const bool continues = run.before < kManyRuns && runs_[run.before].after == at;
    run.region = continues ? runs_[run.before].region : count();
    if (!continues) regions_.emplace_back();
    regions_[run.region].push_back(at);
  }
}

void Regions::addRun(FloorId first, const std::vector<bool>& kept) {
  const auto touch = [](std::uint32_t& touched, std::uint32_t other) {
    touched = touched == kNoRun || touched == other ? other : kManyRuns;
  };
  const auto index = static_cast<std::uint32_t>(runs_.size());
  Run run{first, static_cast<std::uint32_t>(heights_.size())};
  for (FloorId id = first; id != kNoFloor && kept[id];) {
    const Floor& floor = floors_.all[id];
    runOf_[id] = index;
    heights_.push_back(floor.y);
    ++run.length;
    if (const FloorId behind = floor.next[3];
        floor.z % kBlockCells != 0 && behind != kNoFloor && kept[behind]) {
      touch(run.before, runOf_[behind]);
      touch(runs_[runOf_[behind]].after, index);
    }
    id = (floor.x + 1) % kBlockCells == 0 ? kNoFloor : floor.next[2];
  }
  runs_.push_back(run);
}

float Regions::heightAt(RegionId region, Vec2 point) const {
  const auto nearest = [](float place, int first, std::size_t count) {
    const float offset = place - static_cast<float>(first);
    return static_cast<std::size_t>(std::clamp(offset, 0.0F, static_cast<float>(count - 1)));
  };
  const std::vector<std::uint32_t>& rows = regions_[region];
  const Run& run = runs_[rows[nearest(point.z, floors_.all[firstFloorOf(region)].z, rows.size())]];
  return floors_.heightOf(
      heights_[run.heights + nearest(point.x, floors_.all[run.first].x, run.length)]);
}

}  // namespace keel::nav::detail
