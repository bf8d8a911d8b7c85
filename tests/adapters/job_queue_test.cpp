// The queue that runs the jobs of both threaded adapters.
#include "keel/solver/job_queue.hpp"

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <functional>
#include <vector>

namespace keel {
namespace {

using Queue = JobQueue<std::function<void(std::uint32_t)>>;

// A pool whose workers are all busy. It keeps its jobs for later, or runs them inside `submit`.
struct BusyPool final : JobSystem {
  int workerCount() const override { return 3; }
  void submit(Job job) override { runsInline ? job() : kept.push_back(job); }

  bool runsInline{};
  std::vector<Job> kept;
};

TEST(KitJobQueue, TheSteppingThreadRunsEveryJobInOrderIfNoHelperComes) {
  for (const bool runsInline : {false, true}) {
    BusyPool pool;
    pool.runsInline = runsInline;
    auto queue = std::make_shared<Queue>(&pool, 4, 8);
    std::vector<std::size_t> order;
    queue->push(5, [&](std::size_t index) {
      return [&order, index](std::uint32_t worker) { order.push_back(index + 100 * worker); };
    });
    EXPECT_TRUE(order.empty());
    queue->runAll();
    EXPECT_EQ(order, (std::vector<std::size_t>{0, 1, 2, 3, 4}));
    for (const JobSystem::Job late : pool.kept) late();
  }
}

TEST(KitJobQueue, ALateHelperKeepsTheQueueAliveUntilItReturns) {
  BusyPool pool;
  auto queue = std::make_shared<Queue>(&pool, 3, 8);
  queue->push(5, [](std::size_t) { return [](std::uint32_t) {}; });
  queue->runAll();
  const std::weak_ptr<Queue> watched = queue;
  queue.reset();

  ASSERT_EQ(pool.kept.size(), 2U);
  pool.kept[0]();
  EXPECT_FALSE(watched.expired());
  pool.kept[1]();
  EXPECT_TRUE(watched.expired());
}

TEST(KitJobQueue, ItsOwnThreadsRunJobsAtOnceUnderDifferentWorkerIndices) {
  constexpr std::size_t kWorkers = 3;
  const auto queue = std::make_shared<Queue>(nullptr, kWorkers, 8);
  for (int round = 0; round < 20; ++round) {
    std::array<int, kWorkers> uses{};
    std::atomic<std::size_t> begun{};
    queue->push(kWorkers, [&](std::size_t) {
      return [&](std::uint32_t worker) {
        ++uses.at(worker);
        for (++begun; begun < kWorkers;) std::this_thread::yield();
      };
    });
    queue->runAll();
    EXPECT_EQ(uses, (std::array{1, 1, 1}));
  }
}

}  // namespace
}  // namespace keel
