#include "retake/towers.hpp"

#include <algorithm>

namespace keel::detail {
namespace {

constexpr std::uint32_t kLeastLayers = 10;
constexpr float kMostInLayer = 4;
constexpr float kMostSpeed = 1;  // metres a second

// Where nothing sleeps, a tower would be retaken for ever. So it is then only while it sways this
// fast, and only up to a height at which that is seldom.
constexpr float kSway = 0.01F;
constexpr float kMostSleeplessLayers = 26;

}  // namespace

void Towers::find(const SolvedStep& step, Islands& islands, Vector<BodyId>& found) {
  const State& state = step.world().state;
  const Vec3 up = -normalized(state.gravity);
  if (islands.largest() < kLeastLayers || up == Vec3{}) return;
  stacks_.clear();
  for (const ActiveBody& entry : state.active) {
    const auto position = static_cast<std::uint32_t>(state.active.positionOf(entry));
    const std::uint32_t root = islands.rootOf(position);
    if (islands.size(root) < kLeastLayers || islands.size(root) > Islands::kMostRetaken) continue;
    if (root == position) stacks_.push_back({root});
    Stack& stack = *std::ranges::lower_bound(stacks_, root, {}, &Stack::root);
    const BodyMotion start = step.startOf(entry);
    stack.low = std::min(stack.low, dot(start.pose.position, up));
    stack.high = std::max(stack.high, dot(start.pose.position, up));
    stack.sways = stack.sways || sizeOf(cross(start.linearVelocity, up)) > kSway;
    stack.thickness += sizeOf(start.linearVelocity) > kMostSpeed ? kInfinity : entry.thickness;
  }
  const bool isSoft = step.world().capabilities.traits.subSteps;  // it leans before it sways
  for (const Stack& stack : stacks_) {
    const auto size = static_cast<float>(islands.size(stack.root));
    const float layers = 1.5F + (stack.high - stack.low) / (2 * stack.thickness / size);
    const bool isWorthIt = step.world().settings.sleepEnabled ||
                           ((stack.sways || isSoft) && layers < kMostSleeplessLayers);
    if (isWorthIt && layers >= kLeastLayers && size <= kMostInLayer * layers)
      found.push_back(state.active.begin()[static_cast<std::ptrdiff_t>(stack.root)].id);
  }
}

}  // namespace keel::detail
