// Buffers for what each thread gathers during a step, kept apart so that no thread waits for
// another.
//
// The buffers also count what Jolt is about to store, and request a checkpoint before it can run
// out of room. Until Jolt has found all of a step's contacts it has changed next to nothing, so
// that is not too late to save the state from which the step can be taken again.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <span>

#include "jolt/common/capacity.hpp"
#include "jolt/common/solver.hpp"
#include "jolt/step/contact.hpp"
#include "keel/solver/memory.hpp"

namespace keel::jolt {

struct alignas(JPH_CACHE_LINE_SIZE) ThreadBuffer {
  /// The contacts of one pair of bodies are next to each other.
  detail::Vector<Contact> contacts;

  std::uint32_t pairs{}, manifolds{};
};

/// `ThreadBuffers` is Jolt's layer filter because only that filter is told of every pair of bodies.
class ThreadBuffers final : public JPH::ObjectLayerPairFilter {
 public:
  explicit ThreadBuffers(int threads) : buffers_(static_cast<std::size_t>(threads)) {}

  /// `save` is called at most once in a step, on any of its threads.
  void onCheckpointRequest(std::function<void()> save) { save_ = std::move(save); }

  void makeRoom(std::size_t contacts);

  /// Also forgets the demand of the last step.
  void shrinkToFit();

  void beginStep(ContactRoom room);
  void requestCheckpoint() const;
  bool hasCheckpoint() const { return hasCheckpoint_; }

  /// An upper bound on the room that the last step needed.
  ContactRoom demand() const { return {.pairs = pairs_.load(), .contacts = manifolds_.load()}; }

  std::span<ThreadBuffer> all() { return buffers_; }
  ThreadBuffer& current() const { return buffers_.size() == 1 ? buffers_.front() : findCurrent(); }

  /// Gives the calling thread a buffer until it is given another, for a pool whose threads come and
  /// go. Only the stepping thread is then left to take a buffer for itself, and it gets the first.
  void assignThisThread(std::size_t buffer) const;

  void countManifold(ThreadBuffer& buffer) const {
    if (buffer.manifolds++ % kBlock == 0) reserveBlock(manifolds_, room_.contacts);
  }

  bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override;

 private:
  /// A buffer reserves this much room at a time, so that threads seldom touch the totals.
  static constexpr std::uint32_t kBlock = 32;

  ThreadBuffer& findCurrent() const;
  void reserveBlock(std::atomic<std::uint32_t>& taken, std::uint32_t room) const;

  std::function<void()> save_;
  ContactRoom room_{};
  std::uint64_t step_{};  ///< A stamp for the present step, unique among all worlds.

  // The members below are mutable because Jolt's filter callbacks are const.
  mutable detail::Vector<ThreadBuffer> buffers_;
  mutable std::atomic<std::size_t> buffersTaken_{};
  mutable std::atomic<std::uint32_t> pairs_{}, manifolds_{};
  mutable std::mutex mutex_;  ///< Held while a checkpoint is saved.
  mutable bool hasCheckpoint_{};
};

}  // namespace keel::jolt
