// Runs Box2D's tasks on the host's `JobSystem`, or on threads of the world's own.
//
// Tasks must begin in order, as `JobQueue` has them do. Box2D's first solver task leads, and
// can do all the work alone; the others spin until it has finished.
#pragma once

#include <box2d/box2d.h>

#include <array>
#include <atomic>
#include <memory>

#include "box2d3/internals/assertions.hpp"
#include "keel/solver/job_queue.hpp"
#include "keel/solver/memory.hpp"
#include "keel/solver/records.hpp"

namespace keel::box2d3 {

inline constexpr int kMaxWorkers = 64;  ///< Box2D's limit.

class Tasks {
 public:
  explicit Tasks(const SolverSettings& settings);

  /// Sets the world's task callbacks, unless it has one thread.
  void attach(b2WorldDef& def);

 private:
  /// A part of one task's range of items.
  struct Job {
    b2TaskCallback* run;
    void* context;
    int first, last;
    std::atomic<int>* itemsLeft;

    void operator()(std::uint32_t worker) const {
      const Tolerance tolerance;
      run(first, last, worker, context);
      *itemsLeft -= last - first;
    }
  };

  std::atomic<int>* enqueue(b2TaskCallback* run, int count, int minRange, void* context);

  int workers_;
  std::shared_ptr<JobQueue<Job>> queue_;

  /// A ring with a counter for each task, and with more counters than a step has tasks.
  std::array<std::atomic<int>, std::size_t{2} * kMaxWorkers> itemsLeft_{};
  std::size_t taskCount_{};
};

}  // namespace keel::box2d3
