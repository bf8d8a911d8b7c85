// Plays a recording between two peers with no window, and fails unless both reach every goal.
#include <cstdio>

#include "match.hpp"

int main(int argc, char** argv) {
  const std::optional<games::Recording> recording = games::readRecording(argc == 2 ? argv[1] : "");
  if (!recording) return 2;
  games::LocalMatch match;
  std::array<std::size_t, 2> next{};
  const auto read = [&](std::size_t seat) {
    return next[seat] < recording->size() ? (*recording)[next[seat]++][seat] : games::Buttons{};
  };
  while (match.timelines[0].confirmedFrame() < recording->size()) {
    if (!match.update(1.0 / 60, read)) return 1;
  }
  std::printf("%zu frames, %llu rollbacks\n", recording->size(),
              static_cast<unsigned long long>(match.sessions[0].statistics().rollbacks));
  return printGoals(match.caves[0].goals()) && printGoals(match.caves[1].goals()) ? 0 : 1;
}
