#include "retake/neighbours.hpp"

#include <algorithm>
#include <numeric>

#include "kinds/joints/joints.hpp"

namespace keel::detail {

void Neighbours::clear() {
  state_ = nullptr;
  ties_.clear();
}

void Neighbours::tie(BodyId a, BodyId b) {
  for (const std::pair<BodyId, BodyId>& each : {std::pair{a, b}, std::pair{b, a}}) {
    const auto place = std::ranges::lower_bound(ties_, each);
    if (place == ties_.end() || *place != each) ties_.insert(place, each);
  }
}

void Neighbours::listTouches(const World& world) {
  const State& state = *(state_ = &world.state);
  const auto forEachTouch = [&](auto visit) {
    for (const TouchingPair pair : world.scratch.output.touching) {
      const ActiveBody* a = state.active.find(state.colliders[pair.a].body);
      const ActiveBody* b = state.active.find(state.colliders[pair.b].body);
      if (a == nullptr || b == nullptr || a->mass == 0 || b->mass == 0) continue;
      visit(ends_[state.active.positionOf(*a)], b->id);
      visit(ends_[state.active.positionOf(*b)], a->id);
    }
  };
  ends_.assign(state.active.size(), 0);
  forEachTouch([](std::size_t& count, BodyId /*other*/) { ++count; });
  touches_.resize(std::accumulate(ends_.begin(), ends_.end(), std::size_t{}));
  std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), std::size_t{});
  forEachTouch([this](std::size_t& end, BodyId other) { touches_[end++] = other; });
}

std::span<const BodyId> Neighbours::touching(BodyId body) const {
  const ActiveBody* entry = state_->active.find(body);
  if (entry == nullptr) return {};
  const std::size_t position = state_->active.positionOf(*entry);
  return std::span(touches_).first(ends_[position]).subspan(position > 0 ? ends_[position - 1] : 0);
}

bool Neighbours::touched(BodyId a, BodyId b) const {
  const std::span others = touching(a);
  return std::ranges::find(others, b) != others.end();
}

// The reverse of a breadth-first order is Cuthill and McKee's, which keeps a skyline low.
bool Neighbours::gather(const World& world, BodyId seed, std::size_t mostTouched) {
  if (state_ == nullptr) listTouches(world);
  const State& state = world.state;
  const auto isNew = [&](BodyId body) {
    return body && state.bodies[body].yields() && seen_.find(body) == nullptr;
  };
  const auto add = [&](BodyId body) {
    if (isNew(body)) gathered_.push_back(seen_.insert({body}).id);
  };
  seen_.clear();
  gathered_.clear();
  add(seed);
  next_.clear();
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows
  for (std::size_t reached = 0; reached < gathered_.size(); ++reached) {
    const BodyId body = gathered_[reached];
    for (const JointId id : state.bodies[body].joints) {
      if (acts(state, *state.joints[id].spec)) forEachBodyOf(*state.joints[id].spec, add);
    }
    auto tied = std::ranges::lower_bound(ties_, std::pair{body, BodyId{}});
    for (; tied != ties_.end() && tied->first == body; ++tied) add(tied->second);

    next_.assign(touching(body).begin(), touching(body).end());
    std::ranges::sort(next_);  // the solver lists them in any order
    for (const BodyId other : next_) {
      if (mostTouched == 0 || !isNew(other)) continue;
      add(other);
      --mostTouched;
    }
  }
  std::ranges::reverse(gathered_);
  return std::ranges::none_of(
      gathered_, [&](BodyId body) { return std::ranges::any_of(touching(body), isNew); });
}

}  // namespace keel::detail
