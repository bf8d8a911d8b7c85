// The end of a run: how each adapter did, and what it was not tested for.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <ostream>
#include <set>
#include <string>

namespace keel::conformance {

class Summary : public testing::EmptyTestEventListener {
 public:
  void OnTestEnd(const testing::TestInfo& test) override;
  void print(std::ostream& out) const;

 private:
  struct Skipped {
    int count{};
    std::set<std::string> suites{};
  };

  struct Tally {
    int passed{}, failed{}, skipped{};
    std::map<std::string, Skipped> byNeed{};  ///< A test counts under each need that is unmet.
  };

  std::map<std::string, Tally> bySolver_;
};

}  // namespace keel::conformance
