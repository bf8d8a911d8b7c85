#include "programs/sandbox/window.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl2.h>
#include <stb_image_write.h>

#include <fstream>
#include <utility>
#include <vector>

#include "keel/io/path.hpp"

namespace keel::sandbox {
namespace {

void applyTheme() {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowBorderSize = 0;
  style.WindowPadding = {10, 10};
  style.FramePadding = {6, 3};
  style.ItemSpacing = {6, 4};
  style.FrameRounding = style.GrabRounding = style.ChildRounding = style.TabRounding = 3;
  style.ScrollbarSize = 10;
  const auto paint = [&style](ImVec4 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = color;
  };
  paint({0.125F, 0.14F, 0.175F, 1}, {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_ScrollbarBg});
  paint({0.18F, 0.205F, 0.255F, 1}, {ImGuiCol_FrameBg, ImGuiCol_Tab, ImGuiCol_Border});
  paint({0.22F, 0.27F, 0.36F, 1}, {ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_FrameBgHovered});
  paint({0.24F, 0.42F, 0.66F, 1},
        {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered, ImGuiCol_TabActive,
         ImGuiCol_FrameBgActive, ImGuiCol_SliderGrab, ImGuiCol_PlotHistogram});
  paint({1, 0.69F, 0.32F, 1}, {ImGuiCol_CheckMark, ImGuiCol_PlotLines});
  paint({0.56F, 0.6F, 0.67F, 1}, {ImGuiCol_TextDisabled});
}

}  // namespace

Result<std::unique_ptr<Window>> Window::open(int width, int height) {
  GLFWwindow* handle = nullptr;
  if (glfwInit() == GLFW_TRUE) {
    glfwWindowHint(GLFW_SAMPLES, 4);
    handle = glfwCreateWindow(width, height, "Keel", nullptr, nullptr);
  }
  if (handle != nullptr) return std::make_unique<Window>(handle);
  const char* cause = nullptr;
  glfwGetError(&cause);
  Error error{ErrorCode::InvalidState, std::string("no window can be opened: ") +
                                           (cause != nullptr ? cause : "GLFW gives no cause")};
  glfwTerminate();
  return error;
}

Window::Window(GLFWwindow* handle) : handle_(handle) {
  glfwMakeContextCurrent(handle);
  glfwSwapInterval(1);
  glfwSetWindowUserPointer(handle, this);
  glfwSetDropCallback(handle, [](GLFWwindow* window, int count, const char** paths) {
    if (count > 0)
      static_cast<Window*>(glfwGetWindowUserPointer(window))->dropped_ = io::Path(paths[0]).get();
  });
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  applyTheme();
  ImGui_ImplGlfw_InitForOpenGL(handle, true);
  ImGui_ImplOpenGL2_Init();
}

Window::~Window() {
  ImGui_ImplOpenGL2_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwTerminate();
}

bool Window::takeCloseRequest() {
  const bool asked = glfwWindowShouldClose(handle_) == GLFW_TRUE;
  glfwSetWindowShouldClose(handle_, GLFW_FALSE);
  return asked;
}

void Window::beginFrame() {
  glfwPollEvents();
  ImGui_ImplOpenGL2_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  glClearColor(0.086F, 0.102F, 0.133F, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void Window::endFrame() {
  ImGui::Render();
  ImGui_ImplOpenGL2_RenderDrawData(ImGui::GetDrawData());
}

void Window::present() { glfwSwapBuffers(handle_); }

Result<> Window::writePng(const std::string& file) const {
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(handle_, &width, &height);
  std::vector<unsigned char> pixels(3 * static_cast<std::size_t>(width) *
                                    static_cast<std::size_t>(height));
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
  stbi_flip_vertically_on_write(1);

  // stbi_write_png would not notice a write that failed.
  std::ofstream stream(io::Path(file).get(), std::ios::binary);
  const auto append = [](void* to, void* bytes, int size) {
    static_cast<std::ofstream*>(to)->write(static_cast<const char*>(bytes), size);
  };
  const int encoded =
      stbi_write_png_to_func(append, &stream, width, height, 3, pixels.data(), 3 * width);
  stream.close();
  if (encoded != 0 && stream) return {};
  return Error{ErrorCode::InvalidArgument, file + ": cannot be written"};
}

void Window::setTitle(const std::string& title) { glfwSetWindowTitle(handle_, title.c_str()); }
bool Window::isDown(int key) const { return glfwGetKey(handle_, key) == GLFW_PRESS; }
std::optional<std::filesystem::path> Window::takeDroppedFile() {
  return std::exchange(dropped_, {});
}

}  // namespace keel::sandbox
