// Jolt solves on the engine's own thread pool, and gives the same bits as on one thread.
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <keel/jolt.hpp>
#include <keel/keel.hpp>
#include <mutex>
#include <thread>
#include <vector>

// Stands in for the pool that an engine already has.
class EnginePool final : public keel::JobSystem {
 public:
  explicit EnginePool(int workers) {
    for (int count = 0; count < workers; ++count) workers_.emplace_back([this] { work(); });
  }

  // An empty job ends a worker, once the real ones before it have run.
  ~EnginePool() override {
    for (std::size_t count = 0; count < workers_.size(); ++count) submit({});
    for (std::thread& worker : workers_) worker.join();
  }

  int workerCount() const override { return static_cast<int>(workers_.size()); }

  void submit(Job job) override {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(job);
    ready_.notify_one();
  }

 private:
  Job next() {
    std::unique_lock lock(mutex_);
    ready_.wait(lock, [this] { return !jobs_.empty(); });
    const Job job = jobs_.front();
    jobs_.pop_front();
    return job;
  }

  void work() {
    for (Job job = next(); job.function != nullptr; job = next()) job();
  }

  std::mutex mutex_;
  std::condition_variable ready_;
  std::deque<Job> jobs_;
  std::vector<std::thread> workers_;
};

std::uint64_t simulate(keel::JobSystem* jobs) {
  keel::PhysicsWorld world = *keel::PhysicsWorld::create(keel::makeJoltAdapter(), {.jobs = jobs});
  world.addBody({.position = {0, -1, 0}, .colliders = {{.shape = keel::Box{{50, 1, 50}}}}});
  for (int index = 0; index < 200; ++index) {
    world.addBody({.type = keel::BodyType::Dynamic,
                   .position = {static_cast<float>(index % 7) * 0.9F,
                                1 + static_cast<float>(index) * 0.2F, 0},
                   .colliders = {{.shape = keel::Box{{0.4F, 0.4F, 0.4F}}}}});
  }
  for (int step = 0; step < 120; ++step) world.step(1.0F / 60);
  return world.stateHash();
}

int main() {
  EnginePool pool(3);
  const bool same = simulate(&pool) == simulate(nullptr);
  std::puts(same ? "The pool and one thread agree." : "They differ.");
  return same ? 0 : 1;
}
