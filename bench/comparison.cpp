#include "comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>

#include "heap.hpp"
#include "timing.hpp"

namespace keel::bench {
namespace {

/// One side of a comparison, with totals over its frames so far.
class Run {
 public:
  explicit Run(const Contender& contender) : contender_(contender), scene_(contender.scene) {
    for (const BodyDesc& body : scene_.bodies)
      game_.poses.push_back({body.position, body.rotation});
  }

  /// Negative frames are the warm-up.
  void play(int frame) {
    if (!simulation_) {
      returnFreeMemory();
      const double loading = secondsFor([this] { simulation_ = contender_.make(scene_); });
      if (scene_.timesLoading) seconds += loading;
    }
    game_.starts.clear();
    game_.ends.clear();
    game_.hits.clear();
    const double taken = secondsFor([&] { work(frame); });
    if (frame >= 0) seconds += taken;
    tally();
  }

  /// Solvers count a swept hit as touching for different numbers of steps.
  bool comparesContacts() const { return !scene_.continuous; }

  bool failed{};
  double seconds{}, contacts{}, heights{}, hits{}, hitHeights{};

 private:
  void work(int frame) {
    if (frame >= 0 && !scene_.rays.empty()) return simulation_->cast(scene_.rays, game_);
    if (scene_.respawned > 0) {
      simulation_->respawn(std::span(scene_.bodies).subspan(oldest_, scene_.respawned));
      oldest_ = (oldest_ + scene_.respawned) % scene_.bodies.size();
    }
    failed = !simulation_->step(game_) || failed;
  }

  void tally() {
    const std::size_t compared = scene_.bodies.size() - scene_.sleepers;
    const auto counts = [compared](BodyPair pair) {
      return pair.a < compared && pair.b < compared;
    };
    touching_ +=
        std::ranges::count_if(game_.starts, counts) - std::ranges::count_if(game_.ends, counts);
    contacts += static_cast<double>(touching_);
    for (std::size_t at = 0; at < compared; ++at) {
      if (scene_.bodies[at].type == BodyType::Dynamic) heights += game_.poses[at].position.y;
    }
    hits += static_cast<double>(game_.hits.size());
    for (const RayHit& hit : game_.hits) hitHeights += hit.point.y + hit.normal.y;
  }

  const Contender& contender_;
  const Scene& scene_;
  std::unique_ptr<Simulation> simulation_;
  GameState game_;
  std::size_t oldest_{};
  std::ptrdiff_t touching_{};
};

// A pile is chaotic, so a difference in rounding moves single bodies far. Sums over every body and
// frame stay close, and they are what decides the solver's work.
std::string disagreementOf(const Run& a, const Run& b) {
  const auto differs = [&](std::string_view what, double Run::*sum, double share) -> std::string {
    if (std::abs(a.*sum - b.*sum) <= share * std::max(std::abs(a.*sum), std::abs(b.*sum)))
      return {};
    return fmt::format("The sum of {} is {:.6g} on one side and {:.6g} on another. ", what, a.*sum,
                       b.*sum);
  };
  if (b.failed) return "A step failed. ";
  return differs("heights", &Run::heights, 0.01) +
         (a.comparesContacts() ? differs("contacts", &Run::contacts, 0.05) : "") +
         differs("hits", &Run::hits, 0.01) + differs("the heights of hits", &Run::hitHeights, 0.05);
}

}  // namespace

Comparison compare(const std::vector<Contender>& contenders) {
  static std::size_t turn = 0;
  std::vector<Run> runs(contenders.begin(), contenders.end());
  const Scene& scene = contenders.front().scene;
  for (int frame = -scene.warmUp; frame < scene.frames; ++frame, ++turn) {
    for (std::size_t at = 0; at < runs.size(); ++at) runs[(at + turn) % runs.size()].play(frame);
  }

  Comparison result;
  for (const Run& run : runs) {
    result.seconds.push_back(run.seconds / scene.frames);
    result.disagreement += disagreementOf(runs.front(), run);
  }
  return result;
}

}  // namespace keel::bench
