// Worker threads, for a world that was given no `JobSystem`.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "keel/job_system.hpp"

namespace keel::kit {

/// Allocates nothing while it holds no more jobs than threads. Its destructor finishes the jobs.
class ThreadPool final : public JobSystem {
 public:
  explicit ThreadPool(int count) {
    jobs_.reserve(static_cast<std::size_t>(count));
    for (int made = 0; made < count; ++made) threads_.emplace_back([this] { work(); });
  }

  ~ThreadPool() override {
    {
      const std::lock_guard lock(mutex_);
      closing_ = true;
    }
    ready_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  int workerCount() const override { return static_cast<int>(threads_.size()); }

  void submit(Job job) override {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(job);
    ready_.notify_one();
  }

 private:
  void work() {
    std::unique_lock lock(mutex_);
    while (true) {
      ready_.wait(lock, [this] { return closing_ || !jobs_.empty(); });
      if (jobs_.empty()) return;
      const Job job = jobs_.back();
      jobs_.pop_back();
      lock.unlock();
      job();
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable ready_;
  std::vector<Job> jobs_;
  bool closing_{};
  std::vector<std::thread> threads_;
};

}  // namespace keel::kit
