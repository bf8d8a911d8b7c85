// Keel's characters beside Jolt's CharacterVirtual: how well they walk, and what they cost.
#include <cstdio>
#include <string_view>

#include "arena.hpp"

int main(int count, char** arguments) {
  const std::string_view part = count == 2 ? arguments[1] : "";
  if (part == "course") return keel::bench::runCourse() ? 0 : 1;
  if (part == "crowd") return keel::bench::timeCrowds() ? 0 : 1;
  std::fputs("usage: keel_bench_characters course|crowd\n", stderr);
  return 2;
}
