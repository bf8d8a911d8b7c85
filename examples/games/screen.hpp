// The window that both games are played in. It borrows the sandbox's camera and renderer.
#pragma once

#include <algorithm>
#include <functional>
#include <keel/world.hpp>
#include <memory>
#include <string>

#include "input.hpp"
#include "programs/sandbox/camera.hpp"
#include "programs/sandbox/renderer.hpp"
#include "programs/sandbox/window.hpp"

namespace games {

class Screen {
 public:
  struct View {
    keel::Vec3 focus;
    float halfHeight{};
    std::vector<Goal> goals;
    const char* help{};
    std::function<void()> drawBackground{};
  };

  /// Reads the command line, and opens the window. A game that can be played over a network gives
  /// `network`, for the words that say how. Returns an exit status if there is nothing to play.
  std::optional<int> open(const char* name, int argc, char** argv,
                          std::vector<std::string>* network = nullptr);

  /// Returns the time since the last frame.
  double beginFrame();
  void endFrame(keel::PhysicsWorld& world, const View& view);

  /// Returns a player's next buttons, from the file that is played and after it from the keyboard.
  Buttons read(std::size_t player, std::size_t keys);

  bool isDone() const { return isDone_; }

  /// Writes the recording, and returns the program's exit status.
  int close() const;

 private:
  bool isSkipping() const {
    return !pictureFile_.empty() && std::ranges::max(frames_) < played_.size();
  }
  static void drawGoals(const View& view);

  std::string playFile_, recordFile_, pictureFile_;
  Recording played_, recorded_;
  std::array<std::size_t, 2> frames_{};
  std::unique_ptr<keel::sandbox::Window> window_;
  keel::sandbox::Camera camera_;
  keel::sandbox::Renderer renderer_;
  std::optional<keel::Vec3> focus_;
  int framesDrawn_{};
  bool isDone_{}, hasFailed_{};
};

}  // namespace games
