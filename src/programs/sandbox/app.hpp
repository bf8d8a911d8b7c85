// One frame of the sandbox: input, the step, the view and the side bar.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "programs/sandbox/camera.hpp"
#include "programs/sandbox/renderer.hpp"
#include "programs/sandbox/session.hpp"
#include "programs/sandbox/window.hpp"

namespace keel::sandbox {

class App {
 public:
  App(Window& window, std::unique_ptr<Session> session, Opening opening);

  /// Runs one frame. Call it between the window's `beginFrame` and `endFrame`.
  void frame(double seconds);

  /// Fits the camera to the world as it is now, in a view of this size.
  void fit(float width, float height);

  Session& session() { return *session_; }
  const Camera& camera() const { return camera_; }

  /// Whether the user has closed the window, and has no edits left to save.
  bool isDone() const { return isDone_; }

 private:
  void askToOpen(const std::filesystem::path& file);
  void open(const std::filesystem::path& file);
  void drawSideBar();
  void drawFileChooser();
  void drawReplayPosition();
  void drawOverlay();
  void moveCamera();
  void useKeys();
  void drawView();

  Window& window_;
  std::unique_ptr<Session> session_;
  Opening opening_;
  std::string error_;
  std::optional<std::filesystem::path> wanted_;
  bool isDone_{};
  Camera camera_;
  Renderer renderer_;
};

}  // namespace keel::sandbox
