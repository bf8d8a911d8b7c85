// The sandbox's real window, on the X server that the test is run under. xdotool moves the pointer
// and presses the keys, and frames run until ImGui has seen each event, so nothing is timed.
#include <GLFW/glfw3.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <imgui.h>

#include <cstdlib>
#include <fstream>

#include "io/scratch_file.hpp"
#include "programs/sandbox/app.hpp"

namespace keel::sandbox {
namespace {

using testing::HasSubstr;

constexpr const char* kLevel = R"({"version": 2, "dimension": DIMENSION, "bodies": [
  // The way to the castle.
  {"name": "ground", "position": [0, -3.0, 0], "colliders": [{"shape": {"type": "capsule", "radius": 0.5, "halfHeight": 6}}], "rotation": [0, 0, 0.7071068, 0.7071068]},
  {"name": "boulder", "type": "dynamic", "position": [0, 2.0, 0], "colliders": [{"shape": {"type": "capsule", "radius": 1, "halfHeight": 0.1}}]}
]}
)";

struct Screen {
  int width{}, height{}, dimension{};
};

class SandboxWindow : public testing::TestWithParam<Screen> {
 protected:
  void SetUp() override {
    const Screen screen = GetParam();
    Result<std::unique_ptr<Session>> opened = Session::open(file.path(), {});
    if (opened.error().code == ErrorCode::Unsupported) GTEST_SKIP() << opened.error().message;
    ASSERT_TRUE(opened) << opened.error().message;
    (*opened)->panel.setPaused(true);
    window = Window::open(screen.width, screen.height).value();
    app.emplace(*window, *std::move(opened), Opening{});
    app->fit(static_cast<float>(screen.width), static_cast<float>(screen.height));
    frame();
  }

  void TearDown() override {
    if (!app) return;
    EXPECT_TRUE(window->writePng("window_" + std::to_string(GetParam().height) + ".png"));
    app.reset();
  }

  void frame() {
    window->present();
    window->beginFrame();
    app->frame(1.0 / 60);
    window->endFrame();
  }

  template <class F>
  void send(const std::string& command, const F& hasArrived) {
    // NOLINTNEXTLINE(bugprone-command-processor): the command is the test's own
    ASSERT_EQ(std::system(("xdotool " + command).c_str()), 0);
    for (int tries = 0; tries < 500 && !hasArrived(); ++tries) frame();
    ASSERT_TRUE(hasArrived()) << command;
    frame();
  }

  void point(ImVec2 at) {
    const ImVec2 whole{std::floor(at.x), std::floor(at.y)};
    send(
        "mousemove " + std::to_string(std::lround(whole.x)) + " " +
            std::to_string(std::lround(whole.y)),
        [whole] { return ImGui::GetMousePos().x == whole.x && ImGui::GetMousePos().y == whole.y; });
  }

  void button(bool down) {
    send(down ? "mousedown 1" : "mouseup 1", [down] { return ImGui::IsMouseDown(0) == down; });
  }

  void click() {
    button(true);
    button(false);
  }

  void press(const std::string& keys, int code) {
    send("keydown " + keys, [&] { return window->isDown(code); });
    send("keyup " + keys, [&] { return !window->isDown(code); });
  }

  /// Clicks the control, which it looks for to the right along a line.
  void click(std::string_view control, float y) {
    for (float x = ImGui::GetIO().DisplaySize.x - 380; x < ImGui::GetIO().DisplaySize.x; x += 30) {
      point({x, y});
      if (panel().hoveredControl() == control) return click();
    }
    ADD_FAILURE() << "the panel has no " << control;
  }

  ImVec2 pixelOf(Vec3 at) const {
    const auto row = [at, m = app->camera().load().worldToClip](std::size_t index) {
      return m[index] * at.x + m[4 + index] * at.y + m[8 + index] * at.z + m[12 + index];
    };
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    return {(display.x - 400) / 2 * (1 + row(0) / row(3)), display.y / 2 * (1 - row(1) / row(3))};
  }

  void dragWithSnapping(Vec3 from, Vec3 to) {
    point(pixelOf(from));
    send("keydown ctrl", [] { return ImGui::GetIO().KeyCtrl; });
    button(true);
    point(pixelOf(to));
    button(false);
    send("keyup ctrl", [] { return !ImGui::GetIO().KeyCtrl; });
  }

  TuningPanel& panel() { return app->session().panel; }
  PhysicsWorld& world() { return app->session().world(); }

  static std::string replaced(std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
  }

  const std::string original = replaced(kLevel, "DIMENSION", std::to_string(GetParam().dimension));
  conformance::ScratchFile file{original};
  std::unique_ptr<Window> window;
  std::optional<App> app;
};

INSTANTIATE_TEST_SUITE_P(Screens, SandboxWindow,
                         testing::Values(Screen{1280, 720, 3}, Screen{1920, 1080, 2}));

TEST_P(SandboxWindow, ADesignerEditsPlaysSavesAndReloads) {
  point(pixelOf({0, 2}));
  click();
  ASSERT_EQ(world().body(panel().selection().body).name(), "boulder");
  press("w", 'W');
  dragWithSnapping({0, 2}, {3, 2});
  press("ctrl+d", 'D');
  EXPECT_EQ(world().bodyCount(), 3U);
  press("Delete", GLFW_KEY_DELETE);
  EXPECT_EQ(world().bodyCount(), 2U);

  press("ctrl+p", 'P');
  while (world().stepCount() < 20) frame();
  press("ctrl+s", 'S');
  EXPECT_EQ(file.text(), replaced(original, "[0, 2.0, 0]", "[3, 2.0, 0]"));
  press("ctrl+z", 'Z');
  press("ctrl+s", 'S');
  EXPECT_THAT(file.text(),
              HasSubstr(R"({"name": "boulder 2", "type": "dynamic", "position": [5, 2)"));
  click("Stop", 70);
  EXPECT_EQ(world().stepCount(), 0U);

  std::ofstream(file.path()) << replaced(original, "dynamic", "dinamic");
  frame();
  EXPECT_EQ(world().bodyCount(), 3U);
  std::ofstream(file.path()) << original;
  frame();
  EXPECT_EQ(world().bodyCount(), 2U);

  point(pixelOf({0, 2}));
  dragWithSnapping({0, 2}, {-2, 2});
  glfwSetWindowShouldClose(glfwGetCurrentContext(), GLFW_TRUE);
  frame();
  frame();
  EXPECT_FALSE(app->isDone());
  click("Save them", 87);
  EXPECT_TRUE(app->isDone());
  EXPECT_THAT(file.text(), HasSubstr("[-2, 2.0, 0]"));
}

}  // namespace
}  // namespace keel::sandbox
