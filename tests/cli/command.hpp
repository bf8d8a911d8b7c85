// Runs the built `keel` command through a POSIX shell.
#pragma once

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "conformance/fixture.hpp"
#include "io/scratch_file.hpp"

namespace keel::conformance {

struct Outcome {
  int status{};
  std::string out, err;
};

inline std::string inQuotes(const std::filesystem::path& path) {
  return "\"" + path.string() + "\"";
}

inline Outcome command(const std::string& arguments) {
  const ScratchFile out("");
  const ScratchFile err("");
  const std::string line = inQuotes(KEEL_COMMAND) + " " + arguments + " >" + inQuotes(out.path()) +
                           " 2>" + inQuotes(err.path());
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, out.text(), err.text()};
}

inline void expectBadInput(const Outcome& outcome, const std::string& words) {
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err,
              testing::AllOf(testing::StartsWith("keel: error: "), testing::HasSubstr(words)));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
}

}  // namespace keel::conformance
