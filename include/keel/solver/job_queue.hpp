// Runs a solver's jobs on the host's `JobSystem`, or on threads of the queue's own.
//
// Jobs wait in this queue, and the host is asked only for helpers that empty it. The stepping
// thread runs whatever no helper has begun, so a step never waits for the host's pool. A helper
// that starts late finds nothing to do.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <numeric>
#include <thread>

#include "keel/job_system.hpp"
#include "keel/solver/memory.hpp"

namespace keel {

/// Jobs begin in the order in which they were pushed. Each is called as `job(worker)`, where
/// `worker` is an index that no other running job has: 0 on the stepping thread.
///
/// Create the queue with `std::make_shared`, so that a late helper can keep it alive.
template <class Job>
class JobQueue : public std::enable_shared_from_this<JobQueue<Job>> {
 public:
  /// `workers` counts the stepping thread. If `pool` is null, the queue starts a thread for each of
  /// the others. Up to `capacity` waiting jobs allocate nothing.
  JobQueue(JobSystem* pool, std::size_t workers, std::size_t capacity)
      : pool_(pool), maxHelpers_(workers - 1), freeWorkers_(maxHelpers_) {
    std::iota(freeWorkers_.begin(), freeWorkers_.end(), 1);
    jobs_.reserve(capacity);
    while (pool == nullptr && threads_.size() < maxHelpers_)
      threads_.emplace_back([this] { work(); });
  }

  ~JobQueue() {
    std::unique_lock lock(mutex_);
    closing_ = true;
    lock.unlock();
    jobQueued_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  /// Queues `makeJob(0)` to `makeJob(count - 1)`. A running job may call this too.
  template <class MakeJob>
  void push(std::size_t count, MakeJob makeJob) {
    std::unique_lock lock(mutex_);
    for (std::size_t i = 0; i < count; ++i) jobs_.push_back(makeJob(i));
    if (pool_ == nullptr) {
      lock.unlock();
      for (std::size_t i = 0; i < (std::min)(count, maxHelpers_); ++i) jobQueued_.notify_one();
      return;
    }
    const std::size_t wanted = (std::min)(count, maxHelpers_ - helpers_);
    helpers_ += wanted;
    if (wanted > 0) self_ = this->shared_from_this();
    lock.unlock();

    isSubmitting = true;
    for (std::size_t asked = 0; asked < wanted; ++asked)
      pool_->submit({[](void* queue) { static_cast<JobQueue*>(queue)->help(); }, this});
    isSubmitting = false;
  }

  /// Runs jobs on the stepping thread until `isDone()`, which is asked again after every job.
  template <class IsDone>
  void runUntil(IsDone isDone) {
    std::unique_lock lock(mutex_);
    while (!isDone()) {
      if (!runNext(lock, 0)) jobFinished_.wait(lock);
    }
  }

  /// Runs jobs on the stepping thread until none is waiting or running.
  void runAll() {
    runUntil([this] { return jobs_.empty() && freeWorkers_.size() == maxHelpers_; });
  }

 private:
  // Returns false if no job is waiting.
  bool runNext(std::unique_lock<std::mutex>& lock, std::uint32_t worker) {
    if (jobs_.empty()) return false;
    const Job job = jobs_[next_++];
    if (next_ == jobs_.size()) jobs_.resize(next_ = 0);
    lock.unlock();
    job(worker);
    lock.lock();
    jobFinished_.notify_one();
    return true;
  }

  void runAsHelper(std::unique_lock<std::mutex>& lock) {
    const std::uint32_t worker = freeWorkers_.back();
    freeWorkers_.pop_back();
    while (runNext(lock, worker)) continue;
    freeWorkers_.push_back(worker);
  }

  // The life of one of the queue's own threads.
  void work() {
    std::unique_lock lock(mutex_);
    for (runAsHelper(lock); !closing_; runAsHelper(lock)) jobQueued_.wait(lock);
  }

  // The job that the host's pool is given.
  void help() {
    std::shared_ptr<JobQueue> lastOwner;  // must outlive the lock
    std::unique_lock lock(mutex_);
    if (!isSubmitting) runAsHelper(lock);
    if (--helpers_ == 0) lastOwner = std::move(self_);
  }

  // A pool with no free worker may run a helper inside `submit`. That helper must take no job,
  // because a solver's jobs can wait for each other.
  static inline thread_local bool isSubmitting = false;

  JobSystem* pool_;
  const std::size_t maxHelpers_;
  std::mutex mutex_;  // guards the members below
  std::condition_variable jobQueued_, jobFinished_;
  detail::Vector<Job> jobs_;  // the jobs from `next_` on are waiting
  std::size_t next_{};
  detail::Vector<std::uint32_t> freeWorkers_;
  std::size_t helpers_{};           // submitted to the pool, and not yet returned
  std::shared_ptr<JobQueue> self_;  // set while `helpers_` is above 0
  bool closing_{};
  detail::Vector<std::thread> threads_;
};

}  // namespace keel
