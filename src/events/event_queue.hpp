// The events of the last step, and of earlier ones that are still to be dispatched.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>

#include "events/pair_set.hpp"
#include "keel/detail/listening.hpp"
#include "keel/events.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

class EventQueue {
  // One list per event type, in the order of EventKind, which is the order of dispatch.
  using Lists = std::tuple<Vector<CollisionEnd>, Vector<TriggerExit>, Vector<CollisionStart>,
                           Vector<TriggerEnter>, Vector<CollisionStay>, Vector<BodyWake>,
                           Vector<BodySleep>, Vector<JointBreak>, Vector<FellOutOfWorld>,
                           Vector<Crushed>, Vector<WaterExit>, Vector<WaterEnter>>;

 public:
  static constexpr std::size_t kKinds = std::tuple_size_v<Lists>;

  /// Opens the batch that `add` fills. A batch is one step's events.
  void beginBatch();

  /// Forgets every batch.
  void clear();

  /// Makes room for a step in which this many contacts begin, and as many end.
  void reserve(std::size_t contacts);

  template <class Event>
  void add(const Event& event) {
    std::get<Vector<Event>>(lists_).push_back(event);
  }

  /// Stores the contact points of a start or stay event. Pairs must come in ascending order.
  void addPoints(Pair pair, std::span<const ContactPoint> points);

  /// Returns the newest batch's number, or 0 if there has been none. Batches are numbered from 1,
  /// and no number is used twice.
  std::uint64_t newestBatch() const { return newestBatch_; }

  /// The events of one kind in a batch, which is empty if it has been forgotten.
  template <class Event>
  std::span<const Event> inBatch(std::uint64_t batch) const {
    const std::uint64_t age = newestBatch_ - batch;
    if (age >= starts_.size()) return {};
    const auto kind = static_cast<std::size_t>(EventTraits<Event>::kKind);
    const auto& list = std::get<Vector<Event>>(lists_);
    const std::size_t index = starts_.size() - 1 - static_cast<std::size_t>(age);
    const std::size_t end = age == 0 ? list.size() : starts_[index + 1][kind];
    return std::span(list).first(end).subspan(starts_[index][kind]);
  }

  /// Calls `visit` with a batch's span of each kind, in the order of dispatch.
  template <class F>
  void forEachKind(std::uint64_t batch, F&& visit) const {
    std::apply(
        [&]<class... Event>(const Vector<Event>&...) { (visit(inBatch<Event>(batch)), ...); },
        lists_);
  }

  EventRange newest(EventKind kind) const;
  std::span<const ContactPoint> pointsOf(Pair pair) const;

 private:
  struct PointRun {
    Pair pair;
    std::size_t first{}, count{};
  };

  Lists lists_;
  Vector<std::array<std::size_t, kKinds>> starts_;  // Where each batch starts in each list.
  std::uint64_t newestBatch_{};
  Vector<ContactPoint> points_;  // The contact points of the newest batch.
  Vector<PointRun> runs_;
};

}  // namespace keel::detail
