// The threads that share the core's own work, such as a batch of casts.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

#include "keel/solver/job_queue.hpp"

namespace keel::detail {

class Helpers {
 public:
  /// `threads` counts the caller. With no `pool`, the others are started when they are first
  /// needed.
  Helpers(JobSystem* pool, int threads)
      : pool_(pool), threads_(static_cast<std::size_t>(threads)) {}

  /// Calls `work` on up to `most` threads at once, the caller's among them, and waits for every
  /// call. While the helpers have other work, only the caller does.
  template <class Work>
  void run(std::size_t most, Work& work) {
    if (most < 2 || !kCanStartThreads || busy_.exchange(true)) return work();
    if (!queue_) queue_ = makeShared<JobQueue<Job>>(pool_, threads_, threads_);
    const Job job{{[](void* context) { (*static_cast<Work*>(context))(); }, &work}};
    queue_->push(std::min(most, threads_), [job](std::size_t /*index*/) { return job; });
    queue_->runAll();
    busy_ = false;
  }

 private:
  struct Job {
    JobSystem::Job call;

    void operator()(std::uint32_t /*worker*/) const { call(); }
  };

#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
  static constexpr bool kCanStartThreads = false;
#else
  static constexpr bool kCanStartThreads = true;
#endif

  JobSystem* pool_;
  std::size_t threads_;
  std::atomic<bool> busy_{};
  std::shared_ptr<JobQueue<Job>> queue_;
};

}  // namespace keel::detail
