// Tasks wait in a queue here, and the pool is asked only for helpers that empty it. The stepping
// thread runs whatever no helper has begun, so a step never waits for the pool.
//
// They are begun strictly in order. Box2D's first solver task leads, and can do all the work alone;
// the others spin until it has finished.
#include "tasks.hpp"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <mutex>
#include <numeric>
#include <vector>

#include "own_threads.hpp"

namespace keel::box2d3 {

class Tasks::Queue : public std::enable_shared_from_this<Queue> {
 public:
  struct Task {
    b2TaskCallback* run{};
    void* context{};
    int count{}, range{};
    int begun{}, done{};
  };

  Queue(JobSystem& pool, int workers)
      : pool_(pool), workers_(workers), freeSeats_(static_cast<std::size_t>(workers - 1)) {
    std::iota(freeSeats_.begin(), freeSeats_.end(), 1);
  }

  int workers() const { return workers_; }

  Task* add(Task task) {
    task.range = std::max(task.range, task.count / (4 * workers_));
    std::unique_lock lock(mutex_);
    Task& added = tasks_[end_++ % tasks_.size()] = task;
    const int wanted = std::min((task.count - 1) / task.range + 1, workers_ - 1 - helpers_);
    helpers_ += wanted;
    if (wanted > 0) self_ = shared_from_this();
    lock.unlock();
    for (int asked = 0; asked < wanted; ++asked)
      pool_.submit({[](void* queue) { static_cast<Queue*>(queue)->help(); }, this});
    return &added;
  }

  void finish(const Task& task) {
    std::unique_lock lock(mutex_);
    while (task.done < task.count) {
      if (!runNext(lock, 0)) progress_.wait(lock);
    }
  }

 private:
  // False if there is nothing left to begin. Box2D keeps scratch space for each seat.
  bool runNext(std::unique_lock<std::mutex>& lock, std::uint32_t seat) {
    if (next_ == end_) return false;
    Task& task = tasks_[next_ % tasks_.size()];
    const int first = task.begun;
    const int last = task.begun = std::min(first + task.range, task.count);
    if (last == task.count) ++next_;
    lock.unlock();
    task.run(first, last, seat, task.context);
    lock.lock();
    task.done += last - first;
    progress_.notify_one();
    return true;
  }

  void help() {
    std::shared_ptr<Queue> lastHold;  // outlives the lock
    std::unique_lock lock(mutex_);
    const std::uint32_t seat = freeSeats_.back();
    freeSeats_.pop_back();
    while (runNext(lock, seat)) continue;
    freeSeats_.push_back(seat);
    if (--helpers_ == 0) lastHold = std::move(self_);
  }

  JobSystem& pool_;
  const int workers_;
  std::mutex mutex_;  // guards the rest
  std::condition_variable progress_;
  std::array<Task, std::size_t{2} * kMaxWorkers> tasks_{};  // more than a step has
  std::size_t next_{}, end_{};
  std::vector<std::uint32_t> freeSeats_;
  int helpers_{};                // asked for, and not yet gone
  std::shared_ptr<Queue> self_;  // for helpers that begin after the world has gone
};

Tasks::Tasks(const SolverSettings& settings) {
  const int workers = std::min(settings.threads, kMaxWorkers);
  if (workers == 1) return;
  if (settings.jobs == nullptr) ownThreads_ = makeOwnThreads(workers - 1);
  queue_ = std::make_shared<Queue>(ownThreads_ ? *ownThreads_ : *settings.jobs, workers);
}

void Tasks::serve(b2WorldDef& def) const {
  if (!queue_) return;
  def.workerCount = queue_->workers();
  def.userTaskContext = queue_.get();
  def.enqueueTask = [](b2TaskCallback* run, int count, int range, void* context, void* queue) {
    if (count <= 0) return static_cast<void*>(nullptr);
    return static_cast<void*>(static_cast<Queue*>(queue)->add({run, context, count, range}));
  };
  def.finishTask = [](void* task, void* queue) {
    static_cast<Queue*>(queue)->finish(*static_cast<Queue::Task*>(task));
  };
}

}  // namespace keel::box2d3
