#include "comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <string_view>

namespace keel::bench {
namespace {

/// One side of a comparison, with totals over its steps so far.
class Run {
 public:
  Run(const Scene& scene, Simulation& simulation) : simulation_(simulation) {
    for (const BodyDesc& body : scene.bodies) game_.poses.push_back({body.position, body.rotation});
  }

  bool step() {
    game_.starts.clear();
    game_.ends.clear();
    const auto begin = std::chrono::steady_clock::now();
    const bool stepped = simulation_.step(game_);
    seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();

    touching_ += static_cast<double>(game_.starts.size()) - static_cast<double>(game_.ends.size());
    contactSum_ += touching_;
    for (const Pose& pose : game_.poses) heightSum_ += pose.position.y;
    return stepped;
  }

  double seconds() const { return seconds_; }
  double contactSum() const { return contactSum_; }
  double heightSum() const { return heightSum_; }

 private:
  Simulation& simulation_;
  GameState game_;
  double seconds_{}, touching_{}, contactSum_{}, heightSum_{};
};

std::string differs(std::string_view what, double keel, double bare, double share) {
  if (std::abs(keel - bare) <= share * std::max(std::abs(keel), std::abs(bare))) return {};
  return fmt::format("{} is {:.6g} through Keel but {:.6g} on the bare solver. ", what, keel, bare);
}

}  // namespace

Comparison compare(const Scene& scene, Simulation& keel, Simulation& bare) {
  Run keelRun(scene, keel);
  Run bareRun(scene, bare);
  for (int step = 0; step < scene.steps; ++step) {
    Run& first = step % 2 == 0 ? keelRun : bareRun;
    Run& second = step % 2 == 0 ? bareRun : keelRun;
    if (!first.step() || !second.step()) return {.disagreement = "A step failed."};
  }

  // A pile is chaotic, so a difference in rounding moves single bodies far. Sums over every body
  // and step stay close, and they are what decides the solver's work.
  return {keelRun.seconds(), bareRun.seconds(),
          differs("The sum of heights", keelRun.heightSum(), bareRun.heightSum(), 0.01) +
              differs("The sum of contacts", keelRun.contactSum(), bareRun.contactSum(), 0.05)};
}

}  // namespace keel::bench
