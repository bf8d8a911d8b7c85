// A GLFW window with an OpenGL context and a Dear ImGui context.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "keel/result.hpp"

struct GLFWwindow;

namespace keel::sandbox {

class Window {
 public:
  static Result<std::unique_ptr<Window>> open(int width, int height);

  explicit Window(GLFWwindow* handle);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  void beginFrame();

  /// Draws the interface over whatever has been drawn.
  void endFrame();
  void present();

  /// Saves the frame as a PNG. Call it between `endFrame` and `present`.
  Result<> writePng(const std::string& file) const;

  void setTitle(const std::string& title);
  bool isDown(int key) const;
  std::optional<std::filesystem::path> takeDroppedFile();
  bool takeCloseRequest();

 private:
  GLFWwindow* handle_;
  std::optional<std::filesystem::path> dropped_;
};

}  // namespace keel::sandbox
