// What each thread gathers during a step, kept apart so that none waits for another.
//
// The lanes also count what Jolt is about to store, and raise an alarm before it can run out of
// room. Until Jolt has found all of a step's contacts it has changed next to nothing, so the alarm
// is not too late to save the state from which the step can be taken again.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "jolt/common/capacity.hpp"
#include "jolt/common/solver.hpp"
#include "jolt/step/contact.hpp"

namespace keel::jolt {

struct alignas(JPH_CACHE_LINE_SIZE) Lane {
  /// Those of one pair of bodies are next to each other.
  std::vector<Contact> contacts;

  /// The hits of swept bodies, and the contacts of the sleepers that they woke.
  std::vector<Contact> late;

  std::uint32_t pairs{}, manifolds{};
  bool colliding{};   ///< Jolt is testing a swept body where it stands.
  bool sweeping{};    ///< Jolt has gone on to its sweeps.
  float timeOfHit{};  ///< Of the best so far in the present sweep, from the start of the step.
};

/// It is Jolt's layer filter because that alone hears of every pair of bodies.
class Lanes final : public JPH::ObjectLayerPairFilter {
 public:
  explicit Lanes(int threads) : lanes_(static_cast<std::size_t>(threads)) {}

  /// `alarm` is called at most once in a step, on any of its threads.
  void onAlarm(std::function<void()> alarm) { alarm_ = std::move(alarm); }

  void beginStep(const Capacity& capacity);
  void raiseAlarm() const;
  bool alarmed() const { return alarmed_; }

  /// Held during the alarm, and for any other rare write that threads could make at once.
  std::mutex& mutex() const { return mutex_; }

  /// What the last step needed, or more.
  Capacity demand() const { return {.pairs = pairs_.load(), .contacts = manifolds_.load()}; }

  std::span<Lane> all() { return lanes_; }
  Lane& mine() const { return lanes_.size() == 1 ? lanes_.front() : findMine(); }

  /// For a pool whose threads come and go: the lane that this one has until it is told another.
  /// Only the stepping thread is then left to take a lane, and gets the first.
  void seatThisThread(std::size_t lane) const;

  void countManifold(Lane& lane) const {
    if (lane.manifolds++ % kShare == 0) takeShare(manifolds_, capacity_.contacts);
  }

  bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override;

 private:
  /// A lane takes this much room at a time, so that threads seldom touch the totals.
  static constexpr std::uint32_t kShare = 32;

  Lane& findMine() const;
  void takeShare(std::atomic<std::uint32_t>& taken, std::uint32_t room) const;

  std::function<void()> alarm_;
  Capacity capacity_{};
  std::uint64_t step_{};  ///< Unique among all worlds.

  // Jolt's filters are const.
  mutable std::vector<Lane> lanes_;
  mutable std::atomic<std::size_t> lanesTaken_{};
  mutable std::atomic<std::uint32_t> pairs_{}, manifolds_{};
  mutable std::mutex mutex_;
  mutable bool alarmed_{};
};

}  // namespace keel::jolt
