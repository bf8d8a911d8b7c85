// The buttons that both games use, and recordings of them.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace games {

struct Buttons {
  bool left{}, right{}, up{}, down{}, jump{}, act{};

  float sideways() const { return (right ? 1.0F : 0.0F) - (left ? 1.0F : 0.0F); }
  float upwards() const { return (up ? 1.0F : 0.0F) - (down ? 1.0F : 0.0F); }
  bool operator==(const Buttons&) const = default;
};

/// Two players' buttons, for each frame.
using Pads = std::array<Buttons, 2>;
using Recording = std::vector<Pads>;

/// A line of the file is a number of frames and then each player's buttons, as letters from
/// "LRUDJA" or a dash for none: `30 RJ -`. A `#` begins a comment. On failure it prints why.
std::optional<Recording> readRecording(const std::string& file);
bool writeRecording(const std::string& file, const Recording& recording);

/// Something for the players to do.
struct Goal {
  const char* text{};
  bool isDone{};
};

/// Prints the goals, and returns whether all are done.
bool printGoals(const std::vector<Goal>& goals);

}  // namespace games
