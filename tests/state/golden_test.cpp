// The seeded game ends on the same bits under every compiler and optimisation level. A change to
// what Keel computes changes these hashes, and stops older replays from verifying: make it on
// purpose.
#include <map>

#include "conformance/play_fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(Golden, PlayTest);

TEST_P(Golden, TheSeededGameEndsOnAKnownHash) {
  const std::map<std::string, std::uint64_t> known{{"box2d 2.4.1", 6555564546083903730U},
                                                   {"box2d3 3.1.1", 7454276102853336460U},
                                                   {"jolt 5.5.0", 15199782305929880915U}};
  const SolverAdapter& adapter = world->adapter();
  const auto hash = known.find(std::string(adapter.name()).append(" ").append(adapter.version()));
#if !defined(__x86_64__) || !defined(__GLIBC__)
  GTEST_SKIP() << "Needs: x86-64 and glibc;";
#endif
  if (hash == known.end()) GTEST_SKIP() << "Needs: a solver version whose hash is known;";
  EXPECT_EQ(playground(600).stateHash(), hash->second) << hash->first;
}

}  // namespace
}  // namespace keel::conformance
