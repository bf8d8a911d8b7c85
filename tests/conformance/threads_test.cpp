// Results do not depend on how many threads solve, or on whose they are.
#include <atomic>
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <mutex>
#include <set>
#include <thread>

#include "conformance/play_fixture.hpp"

namespace keel::conformance {
namespace {

// It declares `workers`, and has `threads`. With none, jobs wait until it is destroyed.
class Pool final : public JobSystem {
 public:
  Pool(int workers, int threads) : workers_(workers) {
    for (int count = 0; count < threads; ++count) threads_.emplace_back([this] { work(); });
  }

  ~Pool() override {
    submit({});
    for (std::thread& thread : threads_) thread.join();
    work();
  }

  int workerCount() const override { return workers_; }

  void submit(Job job) override {
    const std::lock_guard lock(mutex_);
    queue_.push_back(job);
    ++submitted;
    ready_.notify_all();
  }

  std::atomic<int> submitted{};

 private:
  // An empty job ends it, and stays for the others to see.
  void work() {
    std::unique_lock lock(mutex_);
    while (true) {
      ready_.wait(lock, [this] { return !queue_.empty(); });
      const Job job = queue_.front();
      if (job.function == nullptr) return;
      queue_.pop_front();
      lock.unlock();
      job();
      lock.lock();
    }
  }

  int workers_;
  std::mutex mutex_;
  std::condition_variable ready_;
  std::deque<Job> queue_;
  std::vector<std::thread> threads_;
};

struct InlinePool final : JobSystem {
  int workerCount() const override { return 3; }
  void submit(Job job) override { job(); }
};

class ThreadTest : public PlayTest {
 protected:
  // The crowd gives every thread some work, and makes a solver with fixed buffers grow them.
  std::vector<Frame> playOn(int threads, JobSystem* jobs = nullptr) {
    WorldOptions options = playOptions(GetParam().dimension);
    options.threads = threads;
    options.jobs = jobs;
    PhysicsWorld game = *PhysicsWorld::create(makeAdapter(), options);
    game.collectStayEvents(true);
    buildPlayground(game);
    for (float y = 0.3F; y < 5; y += 0.5F) {
      for (float x = -7; x < 7; x += 0.45F) game.addBody(ball({x + y / 50, y}, 0.25F));
    }
    return play(game, 60);
  }
};

KEEL_SUITE_ON(Threading, ThreadTest);

TEST_P(Threading, HashesAndEventsAreTheSameOnOneTwoAndFourThreadsAndOnAnyPool) {
  KEEL_NEEDS(Feature::Threads, Need::Determinism);
  const std::vector<Frame> expected = playOn(1);
  for (const int threads : {2, 4}) EXPECT_TRUE(playOn(threads) == expected) << threads;
  for (const auto& [workers, threads] : {std::pair{1, 1}, {3, 3}, {2, 6}, {3, 0}, {0, 0}}) {
    Pool pool(workers, threads);
    EXPECT_TRUE(playOn(1, &pool) == expected) << workers << " workers on " << threads << " threads";
    EXPECT_EQ(pool.submitted > 0, workers > 0);
  }
  InlinePool immediate;
  EXPECT_TRUE(playOn(1, &immediate) == expected);
}

TEST_P(Threading, AWorldOnTheHostsPoolStartsNoThread) {
  KEEL_NEEDS(Feature::Threads);
  const std::filesystem::path tasks = "/proc/self/task";
  if (!exists(tasks)) GTEST_SKIP() << "Needs: a system that lists a process's threads;";
  const auto listThreads = [&tasks] {
    return std::set<std::filesystem::path>(std::filesystem::directory_iterator(tasks), {});
  };
  Pool pool(2, 2);
  const auto before = listThreads();
  open({.threads = 4, .jobs = &pool});
  add(ball());
  step(3);
  EXPECT_THAT(listThreads(), testing::IsSubsetOf(before));
  world.reset();
}

TEST_P(Threading, APoolThatTheAdapterCannotUseDrawsAWarning) {
  if (missing(Feature::Threads).empty()) GTEST_SKIP() << "Needs: an adapter without threads;";
  InlinePool pool;
  open({.jobs = &pool});
  EXPECT_TRUE(warned({"jobs", "one thread"}));
}

TEST_P(Threading, AShapeCanBeCookedWhileTheWorldStepsAndThenActsLikeAnyOther) {
  KEEL_NEEDS(planar() ? ShapeType::Polyline : ShapeType::HeightField, QueryType::Raycast);
  const auto makeLevel = [] {
    HeightField hills{.columns = 129, .rows = 129, .scale = {64, 1, 64}};
    Polyline line;
    for (std::uint32_t index = 0; index < 129 * 129; ++index) {
      hills.heights.push_back(std::sin(static_cast<float>(index % 129) / 9));
      if (index < 129)
        line.points.push_back({static_cast<float>(index) - 64, hills.heights.back()});
    }
    return planar() ? Shape(line) : Shape(hills);
  };
  const Shape level = makeLevel();
  const Vec3 scale{2, 1, 2};
  PhysicsWorld cooking = playground();
  PhysicsWorld plain = playground();
  std::thread cook([&] { EXPECT_TRUE(cooking.cookShape(level, scale)); });
  EXPECT_TRUE(play(cooking, 30) == play(plain, 30));
  cook.join();

  cooking.addBody({.colliders = {{.shape = level, .scale = scale}}});
  plain.addBody({.colliders = {{.shape = makeLevel(), .scale = scale}}});
  EXPECT_TRUE(cooking.raycast({{40, 9}, {0, -1}}));
  EXPECT_TRUE(play(cooking, 30) == play(plain, 30));
}

TEST_P(Threading, CookingABadShapeFailsWithoutADiagnostic) {
  EXPECT_THAT(world->cookShape(round(-1)).error().message,
              testing::HasSubstr("shape.radius is -1"));
  EXPECT_EQ(world->cookShape(round(1), {0, 0, 0}).error().code, ErrorCode::InvalidArgument);
  world->dispose();
  EXPECT_EQ(world->cookShape(round(1)).error().code, ErrorCode::InvalidState);
}

}  // namespace
}  // namespace keel::conformance
