// Plays a recording with no window, and fails unless it reaches every goal.
#include "yard.hpp"

int main(int argc, char** argv) {
  const std::optional<games::Recording> recording = games::readRecording(argc == 2 ? argv[1] : "");
  if (!recording) return 2;
  games::Yard yard;
  for (const games::Pads& pads : *recording) yard.advance(pads[0]);
  return printGoals(yard.goals()) ? 0 : 1;
}
