#include "events/event_queue.hpp"

#include <algorithm>

namespace keel::detail {

void EventQueue::beginBatch() {
  starts_.push_back(
      std::apply([](const auto&... list) { return std::array{list.size()...}; }, lists_));
  ++newestBatch_;
  points_.clear();
  runs_.clear();
}

void EventQueue::clear() {
  std::apply([](auto&... list) { (list.clear(), ...); }, lists_);
  starts_.clear();
  points_.clear();
  runs_.clear();
}

void EventQueue::reserve(std::size_t contacts) {
  constexpr std::size_t kPointsInAFace = 4;
  std::get<Vector<CollisionStart>>(lists_).reserve(contacts);
  std::get<Vector<CollisionEnd>>(lists_).reserve(contacts);
  points_.reserve(kPointsInAFace * contacts);
  runs_.reserve(contacts);
}

void EventQueue::addPoints(Pair pair, std::span<const ContactPoint> points) {
  runs_.push_back({pair, points_.size(), points.size()});
  points_.insert(points_.end(), points.begin(), points.end());
}

EventRange EventQueue::newest(EventKind kind) const {
  EventRange range;
  forEachKind(newestBatch_, [&]<class Event>(std::span<const Event> events) {
    if (EventTraits<Event>::kKind == kind) range = {events.data(), events.size()};
  });
  return range;
}

std::span<const ContactPoint> EventQueue::pointsOf(Pair pair) const {
  const auto run = std::ranges::lower_bound(runs_, pair, {}, &PointRun::pair);
  if (run == runs_.end() || run->pair != pair) return {};
  return std::span(points_).subspan(run->first, run->count);
}

}  // namespace keel::detail
