#include "retake/towers.hpp"

#include <algorithm>
#include <numeric>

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

void Towers::begin(const State& state) {
  parents_.resize(state.active.size());
  std::iota(parents_.begin(), parents_.end(), 0U);
  sizes_.assign(state.active.size(), 1);
  anyLarge_ = false;
}

std::uint32_t Towers::rootOf(std::uint32_t body) {
  while (parents_[body] != body) body = parents_[body] = parents_[parents_[body]];
  return body;
}

void Towers::join(std::size_t a, std::size_t b) {
  const std::uint32_t first = rootOf(static_cast<std::uint32_t>(a));
  const std::uint32_t second = rootOf(static_cast<std::uint32_t>(b));
  if (first == second) return;
  const auto [root, other] = std::minmax(first, second);
  parents_[other] = root;
  sizes_[root] += sizes_[other];
  anyLarge_ = anyLarge_ || sizes_[root] >= kLeastLayers;
}

void Towers::find(const SolvedStep& step, Vector<BodyId>& found) {
  const State& state = step.world().state;
  const Vec3 up = -normalized(state.gravity);
  if (!anyLarge_ || up == Vec3{}) return;
  stacks_.clear();
  for (const ActiveBody& entry : state.active) {
    const auto position = static_cast<std::uint32_t>(state.active.positionOf(entry));
    const std::uint32_t root = rootOf(position);
    if (sizes_[root] < kLeastLayers || sizes_[root] > kMostBodies) continue;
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
    const auto size = static_cast<float>(sizes_[stack.root]);
    const float layers = 1.5F + (stack.high - stack.low) / (2 * stack.thickness / size);
    const bool isWorthIt = step.world().settings.sleepEnabled ||
                           ((stack.sways || isSoft) && layers < kMostSleeplessLayers);
    if (isWorthIt && layers >= kLeastLayers && size <= kMostInLayer * layers)
      found.push_back(state.active.begin()[static_cast<std::ptrdiff_t>(stack.root)].id);
  }
}

}  // namespace keel::detail
