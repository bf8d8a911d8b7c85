// A world waits at its diagnostic sink only for the worlds that share that sink.
#include <chrono>
#include <future>
#include <thread>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class SinkTest : public WorldTest {
 protected:
  using Sink = std::function<void(const Diagnostic&)>;

  // Whether a world with `sink` can report while another world is inside a sink of its own.
  bool reportsPastABlockedSink(const Sink& sink) {
    std::promise<void> entered;
    std::promise<void> sent;
    bool passed = false;
    PhysicsWorld blocked = worldWith([&](const Diagnostic&) {
      entered.set_value();
      // The limit only ends the test if the other world is stuck.
      passed = sent.get_future().wait_for(std::chrono::seconds(20)) == std::future_status::ready;
    });
    const PhysicsWorld other = worldWith(sink);
    std::thread thread([&blocked] { blocked.step(kNan); });
    entered.get_future().wait();
    other.report({Severity::Warning, {}, "a test of worlds on two threads"});
    sent.set_value();
    thread.join();
    return passed;
  }

  PhysicsWorld worldWith(const Sink& sink) {
    return *PhysicsWorld::create(makeAdapter(),
                                 {.dimension = GetParam().dimension, .onDiagnostic = sink});
  }
};

KEEL_SUITE_ON(Sinks, SinkTest);

TEST_P(Sinks, AWorldWithoutOneWaitsForNobody) { EXPECT_TRUE(reportsPastABlockedSink({})); }

TEST_P(Sinks, AWorldWithItsOwnDoesNotWaitForAnother) {
#if defined(_LIBCPP_VERSION) || !defined(__cpp_rtti)
  GTEST_SKIP() << "Needs: a standard library whose functions can be told apart;";
#endif
  int calls = 0;
  EXPECT_TRUE(reportsPastABlockedSink([&calls](const Diagnostic&) { ++calls; }));
  EXPECT_EQ(calls, 1);
}

}  // namespace
}  // namespace keel::conformance
