// Batches of casts give what a loop would, on however many threads.
#include <mutex>
#include <set>
#include <stdexcept>
#include <thread>

#include "conformance/level_fixture.hpp"

namespace keel::conformance {
namespace {

class BatchesTest : public LevelTest {
 protected:
  using Hits = std::vector<std::optional<CastHit>>;

  /// A pool that starts a thread for each job.
  struct Spawner final : JobSystem {
    int workerCount() const override { return 2; }
    void submit(Job job) override {
      const std::lock_guard lock(mutex);
      started.emplace_back(job);
    }
    ~Spawner() override {
      for (std::thread& thread : started) thread.join();
    }

    std::mutex mutex;
    std::vector<std::thread> started;
  };

  void SetUp() override {
    LevelTest::SetUp();
    KEEL_NEEDS(QueryType::Raycast, QueryType::ShapeCast);
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
    GTEST_SKIP() << "Needs: threads";
#endif
    for (int at = 0; at < 1000; ++at) {
      rays.push_back({{between(-9, 9), 9}, {between(-1, 1), -1}, between(5, 30)});
      casts.push_back({round(0.2F), {rays.back().origin}, rays.back().direction, 12});
    }
  }

  void openLevel(const WorldOptions& options) {
    open(options);
    if (!diagnostics.empty()) {
      EXPECT_TRUE(warned({"only for batches"}));
    }
    for (int at = 0; at < 30; ++at) add(fixed(round(0.5F), {between(-9, 9), between(-4, 4)}));
  }

  std::vector<Ray> rays;
  std::vector<ShapeCast> casts;
  Hits hits;
};

KEEL_SUITE_ON(Batches, BatchesTest);

TEST_P(Batches, GiveTheResultsOfALoopInItsOrder) {
  Spawner pool;
  for (const WorldOptions& options :
       {WorldOptions{}, WorldOptions{.threads = 3}, WorldOptions{.jobs = &pool}}) {
    openLevel(options);
    const QueryFilter filter{
        .predicate = [](const Party& party) { return serialOf(party.body) % 3 != 0; }};
    for (const std::size_t count : {0U, 1U, 65U, 1000U}) {
      Hits ofRays;
      Hits ofCasts;
      for (std::size_t at = 0; at < count; ++at) {
        ofRays.push_back(world->raycast(rays[at], filter));
        ofCasts.push_back(world->shapeCast(casts[at], filter));
      }
      ASSERT_TRUE(world->raycastBatch(std::span(rays).first(count), hits, filter));
      EXPECT_EQ(hits, ofRays);
      ASSERT_TRUE(world->shapeCastBatch(std::span(casts).first(count), hits, filter));
      EXPECT_EQ(hits, ofCasts);
    }
    EXPECT_THAT(hits, testing::AllOf(testing::Contains(std::nullopt),
                                     testing::Contains(testing::Ne(std::nullopt))));
  }
  EXPECT_FALSE(pool.started.empty());
  world->dispose();
}

TEST_P(Batches, UseTheWorldsThreadsEvenInsideAnother) {
  openLevel({.threads = 2});
  std::mutex mutex;
  std::set<std::thread::id> threads;
  const auto note = [&](const Party& /*party*/) {
    const std::lock_guard lock(mutex);
    Hits inner;
    if (threads.insert(std::this_thread::get_id()).second) {
      EXPECT_TRUE(world->raycastBatch(rays, inner));
    }
    return true;
  };
  for (int attempt = 0; attempt < 10'000 && threads.size() < 2; ++attempt)
    ASSERT_TRUE(world->raycastBatch(rays, hits, {.predicate = note}));
  EXPECT_EQ(threads.size(), 2U);
}

TEST_P(Batches, NameTheFirstCastThatIsRefused) {
  openLevel({.threads = 3});
  rays[700].direction = rays[123].direction = {};
  EXPECT_TRUE(invalid(world->raycastBatch(rays, hits), {"rays[123].direction"}));
  EXPECT_THAT(hits, testing::IsEmpty());
#ifdef __cpp_exceptions
  const auto fail = [](const Party& /*party*/) -> bool {
    throw std::runtime_error("from the game");
  };
  EXPECT_THROW(world->shapeCastBatch(casts, hits, {.predicate = fail}), std::runtime_error);
#endif
  EXPECT_TRUE(world->shapeCastBatch(casts, hits));
}

}  // namespace
}  // namespace keel::conformance
