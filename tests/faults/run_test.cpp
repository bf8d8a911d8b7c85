// The kit refuses to start on adapters that would let it pass without testing them.
#include <iostream>
#include <sstream>

#include "support/tapped_test.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(KitInput, TappedTest);

// Returns the message of `run`, which must be a refusal.
std::string complaintAbout(const AdapterFactory& factory) {
  std::ostringstream said;
  std::streambuf* const usual = std::cerr.rdbuf(said.rdbuf());
  const int status = run(0, nullptr, {factory});
  std::cerr.rdbuf(usual);
  EXPECT_EQ(status, 2);
  return said.str();
}

TEST_P(KitInput, AnAdapterMustExistAndHaveADimensionAndANameOfItsOwn) {
  using testing::HasSubstr;
  EXPECT_THAT(complaintAbout({}), HasSubstr("adapters[0] is empty or returns null"));
  EXPECT_THAT(complaintAbout([] { return nullptr; }), HasSubstr("returns null"));
  EXPECT_THAT(complaintAbout(GetParam().make), HasSubstr("is a second"));
  tap->editCapabilities = [](Capabilities& can) { can.dimensions = {}; };
  EXPECT_THAT(complaintAbout([this] { return makeAdapter(); }), HasSubstr("no dimension"));
}

}  // namespace
}  // namespace keel::conformance
