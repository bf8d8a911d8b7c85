#include "box2d3/tasks.hpp"

#include <algorithm>

namespace keel::box2d3 {

Tasks::Tasks(const SolverSettings& settings) : workers_(std::min(settings.threads, kMaxWorkers)) {
  if (workers_ == 1) return;
  const auto workers = static_cast<std::size_t>(workers_);
  const std::size_t capacity = 16 * workers;  // a task is split into at most 8 jobs a worker
  queue_ = detail::makeShared<JobQueue<Job>>(settings.jobs, workers, capacity);
}

void Tasks::attach(b2WorldDef& def) {
  if (!queue_) return;
  def.workerCount = workers_;
  def.userTaskContext = this;
  def.enqueueTask = [](b2TaskCallback* run, int count, int range, void* context,
                       void* self) -> void* {
    return count > 0 ? static_cast<Tasks*>(self)->enqueue(run, count, range, context) : nullptr;
  };
  def.finishTask = [](void* task, void* self) {
    const auto& itemsLeft = *static_cast<std::atomic<int>*>(task);
    static_cast<Tasks*>(self)->queue_->runUntil([&] { return itemsLeft == 0; });
  };
}

// Box2D enqueues only from the stepping thread.
std::atomic<int>* Tasks::enqueue(b2TaskCallback* run, int count, int minRange, void* context) {
  std::atomic<int>& itemsLeft = itemsLeft_[taskCount_++ % itemsLeft_.size()];
  itemsLeft = count;
  const int range = std::max(minRange, count / (4 * workers_));
  const int jobs = (count - 1) / range + 1;
  queue_->push(static_cast<std::size_t>(jobs), [&](std::size_t index) {
    const int first = static_cast<int>(index) * range;
    return Job{run, context, first, std::min(first + range, count), &itemsLeft};
  });
  return &itemsLeft;
}

}  // namespace keel::box2d3
