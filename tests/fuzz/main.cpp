// keel_fuzzer --TARGET [libFuzzer's flags and folders]
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "fuzz/targets.hpp"

namespace {

keel::fuzz::Target target;

}  // namespace

// libFuzzer passes over arguments that begin with two dashes, and hands them on to its children.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {  // NOLINT(*-identifier-naming)
  for (const std::string_view argument : std::span(*argv, static_cast<std::size_t>(*argc))) {
    if (argument.starts_with("--")) target = keel::fuzz::findTarget(argument.substr(2));
  }
  if (target != nullptr) return 0;
  std::fputs("Name a target, such as --snapshot. ./dev help lists them.\n", stderr);
  std::_Exit(2);
}

// NOLINTNEXTLINE(*-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  target(std::as_bytes(std::span(data, size)));
  return 0;
}
