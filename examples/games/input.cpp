#include "input.hpp"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <string_view>

namespace games {
namespace {

constexpr std::string_view kLetters = "LRUDJA";
constexpr std::array kButtons{&Buttons::left, &Buttons::right, &Buttons::up,
                              &Buttons::down, &Buttons::jump,  &Buttons::act};
constexpr std::size_t kMostFrames = std::size_t{60} * 60 * 60;

bool readLine(const std::string& line, Recording& recording) {
  std::istringstream words(line.substr(0, line.find('#')));
  if ((words >> std::ws).eof()) return true;
  std::size_t frames = 0;
  if (!(words >> frames) || frames > kMostFrames - recording.size()) return false;
  Pads pads;
  std::string letters;
  for (std::size_t player = 0; words >> letters; ++player) {
    if (player == pads.size()) return false;
    if (letters == "-") continue;
    for (const char letter : letters) {
      if (kLetters.find(letter) == std::string_view::npos) return false;
      pads[player].*kButtons[kLetters.find(letter)] = true;
    }
  }
  recording.insert(recording.end(), frames, pads);
  return true;
}

}  // namespace

std::optional<Recording> readRecording(const std::string& file) {
  std::ifstream stream(file);
  if (!stream) {
    std::fprintf(stderr, "%s cannot be read\n", file.c_str());
    return {};
  }
  Recording recording;
  int number = 1;
  for (std::string line; std::getline(stream, line); ++number) {
    if (number == 1 && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    if (readLine(line, recording)) continue;
    std::fprintf(stderr, "%s: line %d must be like `30 RJ -`, with an hour at most in all\n",
                 file.c_str(), number);
    return {};
  }
  if (!recording.empty()) return recording;
  std::fprintf(stderr, "%s has no frames; each line must be like `30 RJ -`\n", file.c_str());
  return {};
}

bool writeRecording(const std::string& file, const Recording& recording) {
  std::ofstream stream(file);
  for (auto first = recording.begin(); first != recording.end();) {
    const auto end =
        std::find_if(first, recording.end(), [&](const Pads& each) { return each != *first; });
    stream << end - first;
    for (const Buttons& buttons : *first) {
      stream << (buttons == Buttons{} ? " -" : " ");
      for (std::size_t at = 0; at < kButtons.size(); ++at) {
        if (buttons.*kButtons[at]) stream << kLetters[at];
      }
    }
    stream << '\n';
    first = end;
  }
  return stream.flush().good();
}

bool printGoals(const std::vector<Goal>& goals) {
  for (const Goal& goal : goals) std::printf("[%c] %s\n", goal.isDone ? 'x' : ' ', goal.text);
  return std::ranges::all_of(goals, &Goal::isDone);
}

}  // namespace games
